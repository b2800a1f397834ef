"""Rows of unequal length, and the trie of their prefixes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, dense_ranks, offsets_of, ranges


class Ragged(NamedTuple):
    values: Array
    offsets: Array  # int64 (n_rows + 1,)

    @classmethod
    def join(cls, parts: Sequence[Ragged]) -> Ragged:
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.values for part in parts]), offsets_of(lengths))

    @property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    def row(self, index: int) -> list:
        return self.values[self.offsets[index] : self.offsets[index + 1]].tolist()

    def take(self, rows: Array) -> Ragged:
        starts = self.offsets[rows]
        lengths = self.offsets[rows + 1] - starts
        return Ragged(self.values.take(ranges(starts, lengths), axis=0), offsets_of(lengths))


class Trie(NamedTuple):
    """Nodes are numbered level by level from the root, 0. Siblings ascend by symbol."""

    first_child: Array  # int32 (n_nodes + 1,)
    symbol: Array  # int32 (n_nodes,), on the way into each


def build_trie(rows: Ragged) -> tuple[Trie, Array]:
    """Return the trie of rows of int32 symbols, and the node at which each row ends."""
    lengths = rows.lengths
    node, active = np.zeros(len(lengths), np.int64), np.arange(len(lengths))
    levels, count = [np.zeros(1, np.int64)], 1
    for depth in range(lengths.max(initial=0)):
        active = active[lengths[active] > depth]
        keys = node[active] << 32 | rows.values[rows.offsets[active] + depth]
        ranks, examples = dense_ranks(keys)
        levels.append(keys[examples])
        node[active] = count + ranks
        count += len(examples)
    edges = np.concatenate(levels)
    first_child = 1 + offsets_of(np.bincount(edges[1:] >> 32, minlength=count))
    return Trie(first_child.astype(np.int32), edges.astype(np.int32)), node
