"""Word order: for each two units of a node, the chance that one goes before the other.

A node's units are its own words, by role, and its children's subtrees. Of a tree's own order the
model learns only that of children with the same relation, such as conjuncts. A translation also
shows it the order of the source.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of, owners_of, ranges
from hybrid.linguistics.transfer.analysis import spans_of
from hybrid.linguistics.transfer.forest import NO_NODE, Columns, Forest, hashed, with_views
from hybrid.linguistics.transfer.maxent import Candidates, Maxent
from hybrid.linguistics.transfer.tree import PARTICLE, WORD

_UNWRITTEN = -1
_MOST_EXAMPLES = 5_000_000
_ROLES = "a.role b.role"
_EACH = ["word", "marker", "size", "grammatemes", "casing", "first.lemma", "article", "shape"]
_TEMPLATES = [
    _ROLES,
    *(f"{_ROLES} {side}.{name}" for name in _EACH for side in "ab"),
    *(f"{_ROLES} a.{name} b.{name}" for name in ("word", "marker", "size", "word_class", "casing")),
    *(f"{_ROLES} {name}" for name in ("lemma", "grammatemes relation", "auxiliary", "casing")),
    f"{_ROLES} marker infinitive relation",
    f"{_ROLES} relation subject.relation auxiliary",
    f"{_ROLES} first.relation grammatemes",
    *("a.word b.word", "a.role b.word lemma", "a.word b.role lemma"),
    *("a.role b.marker lemma", "a.marker b.role lemma", "a.marker b.marker"),
    f"{_ROLES} hint",
    *(f"{_ROLES} hint {name}" for name in ("a.word", "b.word", "a.marker b.marker", "lemma")),
    f"{_ROLES} hint a.size b.size",
    f"{_ROLES} hint grammatemes marker",
    f"{_ROLES} hint a.source.tag b.source.tag source.tag",
    f"{_ROLES} hint a.source.casing b.source.casing source.casing",
    f"{_ROLES} hint a.source.side b.source.side source.relation",
    *("hint", "hint a.word_class b.word_class", "hint a.word", "hint b.word"),
]


class Units(NamedTuple):
    """Sorted by node, and within one by role, with the node's word first."""

    offsets: Array  # by node
    children: Array  # the node that each stands for, or NO_NODE
    roles: list[str]  # a child's is its relation
    words: list[str]
    origins: Array  # positions in the source, if it is a translation

    @classmethod
    def of(cls, forest: Forest, own: Iterable[Mapping[str, str]]) -> Units:
        """`own` has each node's words by role."""
        below: list[list[tuple[str, int]]] = [[] for _ in range(len(forest) + 1)]
        for at, (node, head) in enumerate(zip(forest.nodes, forest.heads.tolist(), strict=True)):
            below[head].append((node.relation, at))
        children, roles, words, origins, sizes = [], [], [], [], []
        for node, by_role, under in zip(forest.nodes, own, below, strict=False):
            source = node.origin.written if node.origin else None
            for role in [WORD, *sorted(by_role.keys() - {WORD})]:
                children.append(NO_NODE)
                roles.append(role)
                words.append(by_role.get(role, ""))
                origins.append(source.get(role, source[WORD]).position if source else _UNWRITTEN)
            for relation, at in sorted(under):
                child = forest.nodes[at]
                children.append(at)
                roles.append(relation)
                words.append(child.lemma)
                origins.append(child.origin.written[WORD].position if child.origin else _UNWRITTEN)
            sizes.append(len(by_role) + (WORD not in by_role) + len(under))
        return cls(
            offsets_of(sizes),
            np.array(children, np.int64),
            roles,
            words,
            np.array(origins, np.int64),
        )

    def pairs(self) -> tuple[Array, Array]:
        """Return each unit with each later one of its node."""
        numbers = np.arange(len(self.roles))
        later = self.offsets[1:][owners_of(np.diff(self.offsets))] - numbers - 1
        return np.repeat(numbers, later), ranges(numbers + 1, later)

    def columns(self, forest: Forest, first: Array, second: Array) -> Columns:
        own = {"role": hashed(self.roles), "word": hashed(self.words)}

        def view(units: Array) -> Columns:
            child = forest.at(self.children[units])
            return lambda name: own[name][units] if name in own else child(name)

        distances = np.clip(self.origins[second] - self.origins[first], -2, 2)
        hints = np.where(self.origins[first] == _UNWRITTEN, 0, distances + 3).astype(np.uint32)
        node = forest.at(owners_of(np.diff(self.offsets))[first])
        return with_views(node, a=view(first), b=view(second), hint=lambda _: hints)


class Ordering(NamedTuple):
    maxent: Maxent

    @classmethod
    def fit(cls, forest: Forest) -> Ordering:
        own = (
            {role: node.folded.get(role, node.lemma) for role in node.written}
            | ({PARTICLE: node.written[PARTICLE].form} if PARTICLE in node.written else {})
            for node in forest.nodes
        )
        units = Units.of(forest, own)
        first, second = units.pairs()
        places = _places(forest, units)
        known = np.flatnonzero((places[first] != _UNWRITTEN) & (places[second] != _UNWRITTEN))
        known = known[:: len(known) // _MOST_EXAMPLES + 1]
        first, second = first[known], second[known]
        right = 2 * np.arange(len(known)) + (places[second] < places[first])
        columns = units.columns(forest, first, second)
        return cls(Maxent.fit(_TEMPLATES, columns, _either_way(len(known)), right))

    def chances(self, forest: Forest, units: Units) -> Array:
        """Return, for each of `units.pairs()`, the chance that it is in that order."""
        first, second = units.pairs()
        return self.maxent.chances(units.columns(forest, first, second), _either_way(len(first)))[
            ::2
        ]


def _either_way(count: int) -> Candidates:
    labels = np.tile(np.array([[0], [1]], np.uint32), (count, 1))  # neighbours in the weights
    return Candidates(2 * np.arange(count + 1), labels, np.zeros(2 * count))


def _places(forest: Forest, units: Units) -> Array:
    """Return where each unit is written. A child with no word of its own is where it starts."""
    starts: list[int] = []
    for tree in forest.trees:
        spans = spans_of(tree) if not all(node.lemma for node in tree) else [None] * len(tree)
        for node, span in zip(tree, spans, strict=True):
            starts.append(
                node.written[WORD].position if node.lemma else span[0] if span else _UNWRITTEN
            )
    owners = owners_of(np.diff(units.offsets)).tolist()
    return np.array(
        [
            starts[child]
            if child != NO_NODE
            else forest.nodes[at].written.get(role, ("", _UNWRITTEN))[1]
            for at, child, role in zip(owners, units.children.tolist(), units.roles, strict=True)
        ],
        np.int64,
    )
