"""`hybrid rules`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

import hybrid
from hybrid.cli import options
from hybrid.cli.options import Memory, OptionalOutput, Output, Source, Target, Threads
from hybrid.cli.trees import Treebank
from hybrid.core import progress
lazy from hybrid.cli.streams import check_output, write_output

app = App(name="rules", help="Extract rule tables for the chart decoder, and convert them.")


@Parameter(name="*", group="Rules")
@dataclass(kw_only=True)
class LinomatFlags(options.Flags):
    variant: Literal["synt", "sem", "syntsem"] | None = None
    "Rules with categories only, with roles only, or both (the default)."
    min_count: int | None = None
    "The least number of times that a rule must occur; by default 3."
    reordering_only: Annotated[bool | None, Parameter(negative="--all-orders")] = None
    "Keep only rules that reorder, which is the default."
    max_symbols: int | None = None
    "Words and gaps in a source; by default 7."
    max_gaps: int | None = None
    "By default 5."
    alignment: Path | None = None
    "In Pharaoh or Stockholm format. By default they are computed."
    links: Path | None = None
    "Links between nodes, from `hybrid trees align`. By default they are computed."
    aligner: Path | None = None
    "For the synt variant: a model from `hybrid trees train`. By default LENG aligns."
    source_roles: Path | None = None
    "A file of the same words, whose roles are taken over."
    target_roles: Path | None = None
    "Likewise."
    examples: Path | None = None
    "Write each rule's count and an example here."
    truecase: Annotated[bool | None, Parameter(negative="--keep-case")] = None
    "Truecase the words, which is the default."


@app.command
def linomat(
    source: Treebank,
    target: Treebank,
    /,
    *,
    output: Output,
    flags: LinomatFlags | None = None,
    threads: Threads = None,
) -> None:
    """Write tree-to-string rules from two parallel treebanks."""
    with progress.shown():
        count = hybrid.linomat_rules(
            source, target, output, threads=threads, **options.given(flags)
        )
    print(f"{count} rules")


@app.command
def extract(
    corpus: Path,
    /,
    *,
    source: Source,
    target: Target,
    alignment: Path,
    output: Output,
    source_syntax: bool = False,
    target_syntax: bool = False,
    glue: Path | None = None,
    smoothing: Literal["none", "good-turing", "kneser-ney"] = "none",
    memory: Memory = None,
    threads: Threads = None,
) -> None:
    """Write a scored hierarchical or syntactic rule table, as Moses's training does.

    Parameters
    ----------
    corpus
        The stem of a prepared corpus.
    alignment
        Its word links, in Pharaoh format.
    source_syntax
        The source is in Moses's tree markup, and rules must fit its constituents.
    target_syntax
        Likewise.
    glue
        Write the glue grammar here.
    """
    syntax = {"source_syntax": source_syntax, "target_syntax": target_syntax}
    with progress.shown():
        hybrid.extract_rules(
            corpus,
            source,
            target,
            alignment,
            output,
            glue=glue,
            smoothing=smoothing,
            memory=memory,
            threads=threads,
            **syntax,
        )


@app.command(name="input")
def input_(
    trees: Treebank,
    /,
    *,
    roles: Path | None = None,
    truecaser: Path | None = None,
    output: OptionalOutput = None,
) -> None:
    """Print trees as the decoder's input, with categories and roles on their nodes.

    Parameters
    ----------
    roles
        A file of the same words, whose roles are taken over.
    truecaser
        A model's truecase-model file.
    """
    check_output(output, trees, roles, truecaser)
    write_output(output, hybrid.tree_input(trees, roles=roles, truecaser=truecaser))


@app.command
def pack(table: Path, /, *, output: Output, threads: Threads = None) -> None:
    """Write a rule table as an on-disk folder, the only form whose source labels are checked."""
    hybrid.pack_rules(table, output, threads=threads)


@app.command
def unpack(folder: Path, /, *, output: Output, threads: Threads = None) -> None:
    """Write an on-disk rule table as text."""
    hybrid.unpack_rules(folder, output, threads=threads)


@app.command
def flat(table: Path, /, *, output: Output) -> None:
    """Write a phrase table as rules without gaps."""
    hybrid.flatten_phrases(table, output)
