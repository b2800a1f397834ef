"""`hybrid trees`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

import hybrid
from hybrid.cli import options
from hybrid.cli.scores import print_accuracies
from hybrid.core import progress
lazy from hybrid.cli.streams import check_output, write_output
lazy from hybrid.formats.trees.stockholm import format_stockholm
lazy from hybrid.formats.trees.tiger import format_tiger
lazy from hybrid.linguistics.tree_alignment.pairs import named

app = App(name="trees", help="Align parallel treebanks; train, score and draw such alignments.")

Treebank = Annotated[
    Path,
    Parameter(help="CoNLL, Universal Propositions, Penn brackets, or TIGER, Alpino or Moses XML."),
]
Stockholm = Annotated[Path, Parameter(help="Links in the Stockholm TreeAligner's format.")]


@Parameter(name="*", group="Evidence")
@dataclass(kw_only=True)
class EvidenceFlags(options.Flags):
    alignment: Path | None = None
    "In Pharaoh or Stockholm format. By default they are computed."
    lexicon: Path | None = None
    "A lex.f2e, with its lex.e2f beside it. By default, chances come from the word links."
    source_roles: Path | None = None
    "A file of the same words, whose roles are taken over."
    target_roles: Path | None = None
    "Likewise."
    inventory: str | None = None
    """Of roles: propbank, nombank, framenet, simplified or untyped. In training, it adds semantic
    features."""
    threads: int | None = None
    "Cores to use; by default all that are allowed."


@app.command
def align(
    source: Treebank,
    target: Treebank,
    /,
    *,
    method: str | None = None,
    model: Path | None = None,
    output: options.OptionalOutput = None,
    flags: EvidenceFlags | None = None,
) -> None:
    """Print the links between the nodes of two treebanks, as Stockholm XML.

    Parameters
    ----------
    method
        leng (the default), subtree, serlino, projection, projection+serlino or serlino+leng.
    model
        From `hybrid trees train`. It selects the trained aligner.
    """
    given = options.given(flags)
    check_output(output, source, target, model, *given.values())
    with progress.shown():
        pairs = hybrid.align_trees(source, target, method=method, model=model, **given)  # type: ignore[arg-type]
    write_output(output, format_stockholm(named(pairs), source.name, target.name))


@app.command
def train(
    source: Treebank,
    target: Treebank,
    /,
    *,
    gold: Stockholm,
    output: options.Output,
    flags: EvidenceFlags | None = None,
) -> None:
    """Train an aligner on gold links between phrases."""
    print(hybrid.train_tree_aligner(source, target, gold, output, **options.given(flags)))


@app.command
def score(
    source: Treebank,
    target: Treebank,
    links: Stockholm,
    /,
    *,
    gold: Stockholm,
    format: options.Style = "table",
) -> None:
    """Print precision, recall and F1: of links between phrases, of all, and leniently."""
    print_accuracies(hybrid.score_trees(source, target, links, gold), "Links", format)


@app.command
def show(
    source: Treebank,
    target: Treebank,
    links: Path | None = None,
    /,
    *,
    sentence: list[str] | None = None,
    format: Literal["svg", "html"] | None = None,
    output: options.OptionalOutput = None,
) -> None:
    """Draw pairs of trees, with their roles and links.

    Parameters
    ----------
    links
        In the Stockholm TreeAligner's format.
    sentence
        The id of a source tree. Repeat the option for several; by default, the first 50.
    format
        By default that of the output's suffix, or SVG.
    """
    check_output(output, source, target, links)
    html = (
        format == "html" if format else bool(output and output.suffix.lower() in (".html", ".htm"))
    )
    pairs = hybrid.read_aligned_trees(source, target, links)
    write_output(output, [hybrid.draw_trees(pairs, sentences=sentence or (), html=html)])


@app.command
def convert(treebank: Treebank, /, *, output: options.OptionalOutput = None) -> None:
    """Print a treebank as TIGER-XML, with the node ids that its alignments use."""
    check_output(output, treebank)
    write_output(output, format_tiger(hybrid.read_treebank(treebank, phrases=True)))
