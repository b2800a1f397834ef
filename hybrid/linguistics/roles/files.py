"""`hybrid roles`: training, labelling and scoring, on files."""

import logging
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from hybrid.core.atomic import atomic_file, check_writable
from hybrid.core.collector import without_collecting
from hybrid.core.errors import InputError, ModelError, suggest
from hybrid.core.names import Name
from hybrid.core.threads import thread_count
from hybrid.formats.text import require_file
from hybrid.formats.trees.model import Tree
from hybrid.linguistics.accuracy import Accuracy, accuracies
from hybrid.linguistics.roles import coarse
from hybrid.linguistics.roles.inventory import Inventory
from hybrid.linguistics.trees.shape import with_role_words
from hybrid.linguistics.trees.treebank import read_treebank, require_same_words
lazy from hybrid.linguistics.roles.labeller import Labeller
lazy from hybrid.linguistics.roles.sermano_labeller import Sermano

FORMAT_VERSION = 1
Method = Literal["classifier", "sermano"]
_NOT_SCORED = ("C-V",)  # a particle, which is part of its verb

log = logging.getLogger(__name__)


def train_roles(
    file: Name,
    output: Name,
    *,
    method: Method = "classifier",
    roles: Name | None = None,
    inventory: str = "propbank",
) -> Path:
    """Train a labeller on a treebank with roles, which may also be in a second file, `roles`."""
    if method not in ("classifier", "sermano"):
        raise InputError(
            f"there is no labeller '{method}'; {suggest(method, ['classifier', 'sermano'])}"
        )
    check_writable(Path(output), map(Path, filter(None, [file, roles])))
    classes = Inventory.named(inventory)
    trees = [tree for tree in read_treebank(file, roles=roles) if tree.predicates is not None]
    if not any(each.roles for tree in trees for each in tree.predicates or ()):
        raise InputError(
            f"{roles or file}: has no roles to learn; label it, or project some onto it"
        )
    model = Sermano.train(trees, classes) if method == "sermano" else Labeller.train(trees)
    with atomic_file(Path(output)) as scratch, scratch.open("wb") as stream:
        about = {"format": np.array(FORMAT_VERSION), "method": np.array(method)}
        np.savez_compressed(stream, allow_pickle=False, **about, **model.arrays())
    return Path(output)


def load_labeller(path: Path) -> Labeller | Sermano:
    try:
        with np.load(require_file(path), allow_pickle=False) as arrays:
            if arrays["format"] != FORMAT_VERSION:
                raise ModelError(f"{path}: has format {arrays['format']}; upgrade hybrid")
            return (Sermano if arrays["method"] == "sermano" else Labeller).restore(arrays)
    except ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error:
        raise ModelError(
            f"{path}: is no role labeller; make one with `hybrid roles train`"
        ) from None


@without_collecting()
def label_roles(
    file: Name,
    model: Name | None = None,
    *,
    given_predicates: bool = False,
    threads: int | None = None,
) -> list[Tree]:
    """Return the trees of a file with predicates and roles. Without a `model`, they are coarse."""
    labeller, trees = load_labeller(Path(model)) if model else None, read_treebank(file)
    if given_predicates and all(tree.predicates is None for tree in trees):
        raise InputError(f"{file}: marks no predicates; put them in column 11, or have them found")
    if labeller:
        return labeller.label(trees, given_predicates, thread_count(threads))
    return with_coarse_roles(trees, file, given_predicates)


def with_coarse_roles(
    trees: Sequence[Tree], name: Name, given_predicates: bool = False
) -> list[Tree]:
    log.warning("%s: with no trained labeller, coarse roles are derived from dependencies.", name)
    return [coarse.label(tree, given_predicates) for tree in trees]


def score_roles(
    gold: Name,
    labelled: Name,
    *,
    roles: Name | None = None,
    inventory: str = "propbank",
    spans: bool = False,
) -> dict[str, Accuracy]:
    """Score a file against `gold`, whose roles may be in a second file, `roles`.

    A role is right if its predicate, label and head are; with `spans`, all its words.
    """
    wanted, found = read_treebank(gold, roles=roles), read_treebank(labelled)
    require_same_words(wanted, found, gold, labelled)
    if not any(tree.predicates for tree in wanted):
        raise InputError(f"{gold}: has no predicates; name the file with the right roles first")
    if spans:  # a file of heads has no constituents of its own to take spans from
        found = [
            tree._replace(nodes=tree.nodes or other.nodes)
            for tree, other in zip(found, wanted, strict=True)
        ]
    return compare_roles(wanted, found, Inventory.named(inventory), spans)


def compare_roles(
    wanted: Sequence[Tree], found: Sequence[Tree], inventory: Inventory, spans: bool = False
) -> dict[str, Accuracy]:
    """Score "labelled" and "unlabelled" roles, "predicates", and each label."""

    def facts(tree: Tree) -> Iterator[tuple]:
        for predicate in (with_role_words(tree) if spans else tree).predicates or ():
            yield "predicates", predicate.word
            for role in predicate.roles:
                place = predicate.word, tuple(role.words) if spans else role.head
                if role.label not in _NOT_SCORED:
                    label = inventory.label(role.label)
                    yield from (("labelled", place, label), ("unlabelled", place), (label, place))

    pairs = (pair for pair in zip(wanted, found, strict=True) if pair[0].predicates is not None)
    sentences = ((set(facts(own)), set(facts(other))) for own, other in pairs)
    return accuracies(sentences, ["labelled", "unlabelled", "predicates"])
