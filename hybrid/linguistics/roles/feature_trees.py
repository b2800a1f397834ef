"""Sermano's syntactic feature trees (section 4.2.1), as hashes.

The thesis counts every partial subtree, on a cluster. Here a tree is a word that may be a
predicate, a line of its ancestors, and one or two further children of those: the *sides*.
"""

from collections.abc import Container, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of
from hybrid.core.strings import extend_key
from hybrid.formats.conllu import ROOT
from hybrid.linguistics.roles.evidence import hashed
from hybrid.linguistics.trees.shape import Shape

MOST_ANCESTORS = 6
_PAIRED_BELOW = 3  # two sides together are taken only this near to the word
_MOST_SIDES = 24
NONE = -1
# What may extend a tree: an attribute of the word (0) or of a side (1 or 2), in this order.
EXTENSIONS = [(0, "lemma"), (0, "features"), (0, "relation")]
EXTENSIONS += [(side, name) for side in (1, 2) for name in ("relation", "lemma", "first")]


def simplified_tag(shape: Shape, node: int) -> str:
    """The thesis's best setting makes VBZ and VBD one tag, for example."""
    label = shape.tree.nodes[node].label
    return label[:2] if label.startswith(("VB", "NN", "JJ", "RB")) else label


class Occurrences(NamedTuple):
    nodes: Array  # (n, 3): the word and the sides, numbered throughout; the last may be NONE
    keys: Array  # of the tree with its core attributes
    sizes: Array  # its nodes
    attributes: dict[str, Array]  # of each node, and last of NONE
    starts: Array  # the first node of each tree

    def extended(self, rows: Array, keys: Array, extension: int) -> Array:
        slot, name = EXTENSIONS[extension]
        return extend_key(
            keys + np.uint64(extension + 1), self.attributes[name][self.nodes[rows, slot]]
        )


def find_occurrences(shapes: Sequence[Shape], anchors: Sequence[Container[int]]) -> Occurrences:
    """`anchors` are the words of each tree that may be predicates."""
    starts = offsets_of([len(shape.parents) for shape in shapes])
    rows, patterns = [], []
    for shape, own, start in zip(shapes, anchors, starts.tolist(), strict=False):
        for word in (at for at in range(shape.size) if at in own):
            for first, second, size, pattern in _around(shape, word):
                rows.append(
                    (start + word, start + first, NONE if second == NONE else start + second, size)
                )
                patterns.append(pattern)
    nodes = [
        (shape, at, shape.tree.words[shape.heads[at]])
        for shape in shapes
        for at in range(len(shape.parents))
    ]
    attributes = {
        "lemma": [word.base for *_, word in nodes],
        "features": [f"{word.xpos} {word.features}" for *_, word in nodes],
        "relation": [word.relation for *_, word in nodes],
        "first": [
            s.tree.words[(s.yields[at] & -s.yields[at]).bit_length() - 1].base for s, at, _ in nodes
        ],
    }
    table = np.array(rows, np.int64).reshape(-1, 4)
    known = {name: hashed([*texts, ""]) for name, texts in attributes.items()}
    return Occurrences(table[:, :3], hashed(patterns), table[:, 3], known, starts)


def _around(shape: Shape, word: int) -> Iterator[tuple[int, int, int, str]]:
    """Yield the sides of each tree, its number of nodes, and a spelling of it."""
    below, spines, sides = word, [simplified_tag(shape, word)], []
    while (above := shape.parents[below]) != ROOT and len(spines) <= MOST_ANCESTORS:
        spines.append(f"{spines[-1]} {shape.tree.nodes[above].label}")
        place, level = shape.children[above].index(below), len(spines) - 1
        for at, side in enumerate(shape.children[above]):
            if at != place:
                sides.append(
                    (
                        side,
                        level,
                        f"{level}{'<' if at < place else '>'}{simplified_tag(shape, side)}",
                    )
                )
        below = above
    sides = sides[:_MOST_SIDES]
    for side, level, spelling in sides:
        yield side, NONE, level + 2, f"{spines[level]} {spelling}"
    near = [each for each in sides if each[1] <= _PAIRED_BELOW]
    for (first, _, spelling), (second, level, other) in combinations(near, 2):
        yield first, second, level + 3, f"{spines[level]} {spelling} {other}"
