"""`hybrid project`."""

from pathlib import Path
from typing import Annotated, Literal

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
Entities = Annotated[
    list[str] | None,
    Parameter(
        consume_multiple=True, help="Classes to keep, with any new name, as in ORG PERSON=PER."
    ),
]
Format = Annotated[
    Literal["conllu", "conll", "iob2"] | None,
    Parameter(help="conll has words and tags, and iob2 numbers too. By default, as the input."),
]


@app.command
def parallel(
    labelled: Labelled,
    translation: Text,
    /,
    *,
    source: Annotated[str | None, Parameter(alias="-s")] = None,
    target: Annotated[str | None, Parameter(alias="-t")] = None,
    model: Path | None = None,
    alignment: options.Alignment = None,
    entities: Entities = None,
    format: Format = None,
    output: options.OptionalOutput = None,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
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
    check_output(output, labelled, translation, alignment)
    with progress.shown():
        carried = hybrid.project_parallel(
            labelled,
            translation,
            source=source,
            target=target,
            model=model,
            alignment=alignment,
            entities=_names(entities),
            encoding=encoding,
            threads=threads,
        )
    write_output(output, carried.lines(format))


@app.command
def translate(
    labelled: Labelled,
    /,
    *,
    model: Model,
    source: options.OwnSource = None,
    target: options.OwnTarget = None,
    entities: Entities = None,
    format: Format = None,
    output: options.OptionalOutput = None,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
) -> None:
    """Translate a labelled corpus, and print the translation with its labels, to train on."""
    check_output(output, labelled)
    with progress.shown():
        carried = hybrid.project_translated(
            labelled,
            model,
            source=source,
            target=target,
            entities=_names(entities),
            encoding=encoding,
            threads=threads,
        )
    write_output(output, carried.lines(format))


@app.command
def tag(
    text: Text,
    /,
    *,
    model: Model,
    source: options.OwnSource = None,
    target: options.OwnTarget = None,
    labels: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None,
    labeller: Path | None = None,
    tagger: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    timeout: float | None = None,
    entities: Entities = None,
    format: Format = None,
    output: options.OptionalOutput = None,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
) -> None:
    """Translate a text, tag the translation, and print the text with the labels carried back.

    Parameters
    ----------
    labels
        What the built-in taggers find: any of entities (the default), senses and roles.
    labeller
        From `hybrid roles train`. Without one, roles are coarse.
    tagger
        A shell command to use instead. It reads lines of tokens, and prints CoNLL or CoNLL-U.
    timeout
        Seconds that the tagger may take.
    """
    check_output(output, text, labeller)
    with progress.shown():
        carried = hybrid.project_tagged(
            text,
            model,
            source=source,
            target=target,
            labels=labels or (),
            labeller=labeller,
            tagger=tagger,
            timeout=timeout,
            entities=_names(entities),
            encoding=encoding,
            threads=threads,
        )
    write_output(output, carried.lines(format))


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


def _names(entities: list[str] | None) -> dict[str, str]:
    pairs = (
        each.partition("=") for text in entities or () for each in text.replace(",", " ").split()
    )
    return {old: new or old for old, _, new in pairs}
