"""`hybrid roles`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import App, Parameter

import hybrid
from hybrid.cli import options
from hybrid.cli.scores import print_accuracies
from hybrid.cli.trees import EvidenceFlags, Treebank
from hybrid.core import progress
lazy from hybrid.cli.streams import check_output, write_output
lazy from hybrid.formats.trees.columns import format_propositions

app = App(name="roles", help="Semantic roles: train a labeller, label, project and score.")

Roles = Annotated[Path | None, Parameter(help="A second file with the treebank's roles.")]
Inventory = Annotated[str, Parameter(help="propbank, nombank, framenet, simplified or untyped.")]


@app.command
def train(
    file: Treebank,
    /,
    *,
    output: options.Output,
    method: Literal["classifier", "sermano"] = "classifier",
    roles: Roles = None,
    inventory: Inventory = "propbank",
) -> None:
    """Train a labeller on a treebank with roles, whether gold or projected."""
    print(hybrid.train_roles(file, output, method=method, roles=roles, inventory=inventory))


@app.command
def label(
    file: Treebank,
    /,
    *,
    model: Path | None = None,
    given_predicates: bool = False,
    output: options.OptionalOutput = None,
    threads: options.Threads = None,
) -> None:
    """Print a treebank with predicates and roles, in the format of Universal Propositions.

    Parameters
    ----------
    model
        From `hybrid roles train`. Without one, coarse roles are derived from dependencies.
    given_predicates
        Column 11 marks the predicates.
    """
    check_output(output, file, model)
    _write(
        output, hybrid.label_roles(file, model, given_predicates=given_predicates, threads=threads)
    )


@app.command
def project(
    source: Treebank,
    target: Treebank,
    /,
    *,
    links: Path | None = None,
    model: Path | None = None,
    output: options.OptionalOutput = None,
    flags: EvidenceFlags | None = None,
) -> None:
    """Print the target treebank with the source's roles, carried over links between nodes.

    Parameters
    ----------
    links
        In the Stockholm TreeAligner's format. By default the trees are aligned by LENG.
    model
        A trained tree aligner to use instead.
    """
    given = options.given(flags)
    check_output(output, source, target, links, model, *given.values())
    with progress.shown():
        trees = hybrid.project_roles(source, target, links=links, model=model, **given)
    _write(output, trees)


@app.command
def score(
    gold: Treebank,
    labelled: Treebank,
    /,
    *,
    roles: Roles = None,
    spans: bool = False,
    inventory: Inventory = "propbank",
    format: options.Style = "table",
) -> None:
    """Print precision, recall and F1 of roles, of predicates, and of each label.

    Parameters
    ----------
    spans
        Compare all of a role's words, not only its head.
    """
    scores = hybrid.score_roles(gold, labelled, roles=roles, inventory=inventory, spans=spans)
    print_accuracies(scores, "Roles", format)


def _write(output: Path | None, trees: Iterable[Any]) -> None:
    write_output(
        output, (line for tree in trees if tree.words for line in format_propositions(tree))
    )
