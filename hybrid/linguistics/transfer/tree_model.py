"""The target tree language model, and tree-Viterbi over it (Oele, 2018, 8.3).

A hidden state is a lemma with the marker of its formeme. Given its head's lemma and the relation,
the marker is drawn first and then the lemma.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, find_sorted, offsets_of, owners_of
from hybrid.core.strings import EMPTY_KEY, extend_key
from hybrid.linguistics.transfer.chooser import Ranked
from hybrid.linguistics.transfer.forest import NO_NODE, Forest, hashed
from hybrid.linguistics.transfer.tree import MARKER

IMPOSSIBLE = -1e6
_SMOOTHING = 20.0  # uses of a context at which it counts as much as no context
_NOMINAL = ("obj", "iobj", "obl", "nmod", "compound")  # a marker tells these apart
_LEMMA, _TRIPLE, _FORMEME, _FRAME, _LINK, _RELATION = range(6)


class States(NamedTuple):
    """Each node's candidates, padded to one length."""

    hashes: Array  # uint32 (n_nodes, width)
    scores: Array  # float64, IMPOSSIBLE in the padding

    @classmethod
    def of(cls, lists: Sequence[Ranked], weight: float = 1.0) -> States:
        lengths = np.array(list(map(len, lists)), np.int64)
        rows = owners_of(lengths)
        places = rows, np.arange(len(rows)) - offsets_of(lengths)[rows]
        shape = len(lists), lengths.max(initial=1)
        states = cls(np.zeros(shape, np.uint32), np.full(shape, IMPOSSIBLE))
        states.hashes[places] = hashed(value for each in lists for value, _ in each)
        states.scores[places] = [weight * score for each in lists for _, score in each]
        return states


class TreeModel(NamedTuple):
    keys: Array  # uint64, sorted
    counts: Array
    size: int  # nodes

    @classmethod
    def learn(cls, forest: Forest) -> TreeModel:
        head, lemma, marker = (forest.column(name)[:-1] for name in ("head.lemma", "lemma", MARKER))
        relation = _relations(forest)
        events = [
            _key(_LEMMA, lemma),
            _key(_TRIPLE, head, relation, marker, lemma),
            _key(_FORMEME, head, relation, marker),
            _key(_FRAME, head, relation),
            _key(_LINK, relation, marker),
            _key(_RELATION, relation),
        ]
        keys, counts = np.unique(np.concatenate(events), return_counts=True)
        return cls(keys, counts.astype(np.int32), len(forest))

    def _count(self, kind: int, *parts: Array) -> Array:
        keys = _key(kind, *parts)
        found = find_sorted(self.keys, keys.ravel())
        return np.where(found < 0, 0, self.counts[found]).reshape(keys.shape)

    def frequencies(self, lemmas: Array) -> Array:
        return self._count(_LEMMA, lemmas)

    def chances(self, lemmas: Array) -> Array:
        return (self.frequencies(lemmas) + 0.5) / self.size

    def triples(self, forest: Forest, lemmas: States, markers: States) -> Array:
        """Return how often each edge was seen, by node, head's lemma, lemma and marker."""
        return self._count(_TRIPLE, *_axes(forest, lemmas, markers))

    def transitions(self, forest: Forest, lemmas: States, markers: States) -> tuple[Array, Array]:
        """Return how much likelier its context makes each lemma, and each marker, as logarithms."""
        head, relation, marker, lemma = _axes(forest, lemmas, markers)
        formemes = self._count(_FORMEME, head, relation, marker)
        usual = (self._count(_LINK, relation, marker) + 0.5) / (
            self._count(_RELATION, relation) + 1
        )
        triples = self.triples(forest, lemmas, markers)
        return (
            _lift(triples, formemes, self.chances(lemma)),
            _lift(formemes, self._count(_FRAME, head, relation), usual),
        )


def _lift(joint: Array, context: Array, usual: Array) -> Array:
    return np.log((joint / usual + _SMOOTHING) / (context + _SMOOTHING))


def _relations(forest: Forest) -> Array:
    bases = (relation.partition(":")[0] for relation in forest.values("relation"))
    return hashed(_NOMINAL[0] if base in _NOMINAL else base for base in bases)


def _axes(forest: Forest, lemmas: States, markers: States) -> tuple[Array, Array, Array, Array]:
    heads = np.where((forest.heads == NO_NODE)[:, None], 0, lemmas.hashes[forest.heads])
    return (
        heads[:, :, None, None],
        _relations(forest)[:, None, None, None],
        markers.hashes[:, None, None, :],
        lemmas.hashes[:, None, :, None],
    )


def _key(kind: int, *parts: Array) -> Array:
    key = np.array([EMPTY_KEY + np.uint64(kind)])
    for part in parts:
        key = extend_key(key, part.astype(np.uint64))
    return key


def tree_viterbi(forest: Forest, emissions: Array, edges: Array) -> Array:
    """Return, by node, lemma and marker, how far the best tree with that state is below the best.

    `emissions` score each node's lemmas. `edges` are by node, head's lemma, lemma and marker; a
    root reads the first of its head's.
    """
    inside, messages = emissions.copy(), np.zeros_like(emissions)
    for level in reversed(forest.levels[1:]):
        messages[level] = (edges[level] + inside[level, None, :, None]).max(axis=(2, 3))
        np.add.at(inside, forest.heads[level], messages[level])
    best = edges[:, 0] + inside[:, :, None]
    for level in forest.levels[1:]:
        outside = best[forest.heads[level]].max(axis=2) - messages[level]
        best[level] = (outside[:, :, None, None] + edges[level]).max(axis=1) + inside[
            level, :, None
        ]
    return best - best.max(axis=(1, 2), keepdims=True)
