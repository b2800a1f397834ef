"""`hybrid project`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import App, Parameter

import hybrid
from hybrid.cli import options
from hybrid.cli.scores import print_accuracies
from hybrid.core import progress
lazy from hybrid.cli.streams import check_output, write_output

app = App(name="project", help="Carry entities, senses, roles and labels to another language.")

Labelled = Annotated[
    Path, Parameter(help="CoNLL-U, Universal Propositions, or a word and its tag on each line.")
]
Text = Annotated[Path, Parameter(help="Raw text with a sentence on each line, CoNLL or CoNLL-U.")]
Model = Annotated[Path, Parameter(help="The model folder or moses.ini that translates.")]


@Parameter(name="*")
@dataclass(kw_only=True)
class Common(options.Flags):
    entities: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None
    "The classes to keep, with any new name, as in ORG PERSON=PER."
    format: Literal["conllu", "conll", "iob2"] | None = None
    "conll has words and tags, and iob2 numbers too. By default, as the input."
    output: options.OptionalOutput = None
    encoding: options.Encoding = "utf-8"


@app.command(sort_key=0)
def parallel(
    labelled: Labelled,
    translation: Text,
    /,
    *,
    source: Annotated[str | None, Parameter(alias="-s")] = None,
    target: Annotated[str | None, Parameter(alias="-t")] = None,
    model: Path | None = None,
    alignment: options.Alignment = None,
    threads: options.Threads = None,
    common: Common | None = None,
) -> None:
    """Print an existing translation with the labels of its original.

    Parameters
    ----------
    source
        The language of the labelled text. By default the model's source.
    target
        The language of the translation, which is needed if that is raw text.
    model
        A model of the two languages, in either direction. What it has learnt guides the links.
    """
    given = {"source": source, "target": target, "model": model, "alignment": alignment}
    _print(hybrid.project_parallel, common, labelled, translation, threads=threads, **given)


@app.command(sort_key=1)
def translate(
    labelled: Labelled,
    /,
    *,
    model: Model,
    common: Common | None = None,
    flags: options.LoadFlags | None = None,
) -> None:
    """Translate a labelled corpus, and print the translation with its labels, to train on."""
    _print(hybrid.project_translated, common, labelled, model, **options.given(flags))


@app.command(sort_key=2)
def tag(
    text: Text,
    /,
    *,
    model: Model,
    labels: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None,
    labeller: Path | None = None,
    tagger: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    common: Common | None = None,
    flags: options.LoadFlags | None = None,
) -> None:
    """Translate a text, tag the translation, and print the text with the labels carried back.

    Parameters
    ----------
    labels
        What the built-in taggers find: any of entities (the default), senses and roles.
    labeller
        From `hybrid roles train`. Without one, roles are coarse.
    tagger
        A shell command to use instead. It reads lines of tokens, and prints CoNLL or CoNLL-U
        within any --timeout.
    """
    given = {"labels": labels or (), "labeller": labeller, "tagger": tagger}
    _print(hybrid.project_tagged, common, text, model, **given, **options.given(flags))


@app.command
def score(
    gold: Labelled,
    labelled: Labelled,
    /,
    *,
    format: options.Style = "table",
    encoding: options.Encoding = "utf-8",
) -> None:
    """Print precision, recall and F1 of each kind of label, and of each class of entity."""
    print_accuracies(hybrid.score_labels(gold, labelled, encoding=encoding), "Labels", format)


def _print(project: Callable[..., Any], common: Common | None, *files: Path, **given: Any) -> None:
    common = common or Common()
    check_output(common.output, *files, *given.values())
    classes = (
        each.partition("=") for each in " ".join(common.entities or ()).replace(",", " ").split()
    )
    entities = {old: new or old for old, _, new in classes}
    with progress.shown():
        carried = project(*files, entities=entities, encoding=common.encoding, **given)
    write_output(common.output, carried.lines(common.format))
