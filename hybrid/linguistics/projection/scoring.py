"""Comparing labels with gold ones."""

from collections.abc import Iterator
from pathlib import Path

from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.formats.entities import entities_of
from hybrid.formats.labelled import labels_of, read_labelled
from hybrid.formats.text import UTF8
from hybrid.formats.trees.model import Tree
from hybrid.linguistics.accuracy import Accuracy, accuracies
from hybrid.linguistics.trees.completing import with_dependencies
from hybrid.linguistics.trees.shape import with_role_heads
from hybrid.linguistics.trees.treebank import require_same_words

_KINDS = "entities", "entity spans", "senses", "roles", "sentence labels"


def score_labels(gold: Name, labelled: Name, *, encoding: str = UTF8) -> dict[str, Accuracy]:
    """Score each kind of label that `gold` has, and then each class of entity.

    An entity is right if its class and all its words are, as in CoNLL-2003, and its span if its
    words are.
    """
    wanted, found = (read_labelled(Path(file), encoding).sentences for file in (gold, labelled))
    require_same_words(wanted, found, gold, labelled)
    facts = [
        (set(_facts(own)), set(_facts(other))) for own, other in zip(wanted, found, strict=True)
    ]
    present = {fact[0] for own, _ in facts for fact in own}
    if not present:
        raise InputError(f"{gold}: has no labels; name the file with the right ones first")
    scores = accuracies(facts, _KINDS)
    return {name: score for name, score in scores.items() if name in present}


def _facts(tree: Tree) -> Iterator[tuple]:
    for entity in entities_of(tree.words):
        yield from (("entities", entity), ("entity spans", *entity[:2]), (entity.label, entity))
    yield from (("senses", at, word.sense) for at, word in enumerate(tree.words) if word.sense)
    for predicate in with_role_heads(with_dependencies(tree)).predicates or ():
        yield from (("roles", predicate.word, role.head, role.label) for role in predicate.roles)
    yield from (("sentence labels", *label) for label in labels_of(tree).items())
