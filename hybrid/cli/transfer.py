"""`hybrid transfer`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

import hybrid
from hybrid.cli import options
from hybrid.core import progress
lazy from hybrid.cli.streams import check_output, read_whole, write_output
lazy from hybrid.linguistics.transfer.showing import format_trees
lazy from hybrid.plugins.transfer.system import SOURCE, TARGET, Transferred

app = App(name="transfer", help="A deep-transfer system, learned from a corpus and its parses.")

Text = Annotated[
    Path | None,
    Parameter(alias="-i", help="By default standard input. INPUT.conllu beside it is its parse."),
]


@Parameter(name="*", group="Transfer")
@dataclass(kw_only=True)
class TransferFlags(options.Flags):
    dictionary: Path | None = None
    "Lemmas and terms with their translations, which are inflected: TSV, CSV or TBX."
    gazetteer: Path | None = None
    "Names and labels with their translations, which are used as they are typed."
    lexical_choice: Literal["first", "frequent", "triples", "tree"] | None = None
    "Take lemmas from wordnet synsets, by this method."
    lexical_choice_for: Literal["unknown", "all"] | None = None
    "By default only for unknown words."
    menus: Literal["keep", "translate"] | None = None
    "What to do with a path such as File > Save. By default keep it."


@app.command(sort_key=0)
def train(
    corpus: Path,
    /,
    *,
    source: options.Source,
    target: options.Target,
    output: options.Output,
    alignment: Path | None = None,
    tokenized: options.Tokenized = False,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
    flags: TransferFlags | None = None,
    aligner: options.AlignmentFlags | None = None,
) -> None:
    """Train a system into a model folder.

    Parameters
    ----------
    corpus
        A stem. CORPUS.en.conllu beside CORPUS.en is used instead of a parser.
    alignment
        Word links in Pharaoh format, instead of aligning.
    """
    text = {"alignment": alignment, "tokenized": tokenized, "encoding": encoding}
    with progress.shown():
        keys = text | options.given(flags, aligner)
        print(hybrid.train_transfer(corpus, source, target, output, threads=threads, **keys))


@Parameter(name="*")
@dataclass(kw_only=True)
class Streams:
    input: Text = None
    output: options.OptionalOutput = None
    tokenized: options.Tokenized = False
    encoding: options.Encoding = "utf-8"
    threads: options.Threads = None


@app.command(sort_key=1)
def translate(
    model: Path, /, *, streams: Streams | None = None, flags: TransferFlags | None = None
) -> None:
    """Translate ordinary text, line by line."""
    streams = streams or Streams()
    write_output(streams.output, [e.translation for e in _run(model, streams, flags, SOURCE)])


@app.command(sort_key=2)
def show(
    model: Path, /, *, streams: Streams | None = None, flags: TransferFlags | None = None
) -> None:
    """Print each line's deep tree beside that of its translation, and the translation."""
    streams = streams or Streams()
    done = list(_run(model, streams, flags, SOURCE))
    write_output(
        streams.output,
        (r for e in done for r in [*format_trees(e.source, e.target), e.translation, ""]),
    )


@app.command(sort_key=3)
def regenerate(
    model: Path, /, *, streams: Streams | None = None, flags: TransferFlags | None = None
) -> None:
    """Analyse text in the target language, and generate it again from its deep trees.

    With --lexical-choice, each lemma goes by way of its commonest synset.
    """
    streams = streams or Streams()
    write_output(streams.output, [e.translation for e in _run(model, streams, flags, TARGET)])


def _run(
    model: Path, streams: Streams, flags: TransferFlags | None, side: int
) -> Iterator[Transferred]:
    chosen = options.given(flags)
    check_output(streams.output, streams.input, *chosen.values(), *model.glob("*"))
    system = hybrid.load_transfer(model, threads=streams.threads, **chosen)
    given = read_whole(streams.input, streams.encoding)
    with progress.shown():
        yield from system.process(given, streams.tokenized, side)
