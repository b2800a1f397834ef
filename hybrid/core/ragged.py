"""Rows of unequal length, and the trie of their prefixes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, dense_ranks, int64, offsets_of
from hybrid.core.kernels import inline, kernel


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
        return gathered(self.values, starts, self.offsets[rows + 1] - starts)


def gathered(values: Array, starts: Array, lengths: Array) -> Ragged:
    """Copy the rows `values[start : start + length]`."""
    offsets = offsets_of(lengths)
    copy = np.empty((offsets[-1], *values.shape[1:]), values.dtype)
    width = np.int64(values.itemsize * math.prod(values.shape[1:]))
    _copy_rows(_bytes_of(values), starts * width, offsets * width, _bytes_of(copy))
    return Ragged(copy, offsets)


def _bytes_of(values: Array) -> Array:
    return values.reshape(-1).view(np.uint8)


@kernel
def _copy_rows(data: Array, starts: Array, offsets: Array, out: Array) -> None:
    for row in range(len(starts)):
        copy_bytes(
            data, starts[row], starts[row] + offsets[row + 1] - offsets[row], out, offsets[row]
        )


@inline
def copy_bytes(source: Array, start: int, end: int, out: Array, at: int) -> int:
    # Unsigned indices spare Numba's test for negative ones, which blocks vectorisation.
    for offset in range(end - start):
        out[np.uint64(at + offset)] = source[np.uint64(start + offset)]
    return at + end - start


class Trie(NamedTuple):
    """Nodes are numbered level by level from the root, 0. Siblings ascend by symbol."""

    first_child: Array  # int32 (n_nodes + 1,)
    symbol: Array  # int32 (n_nodes,), on the way into each


def build_trie(rows: Ragged) -> tuple[Trie, Array]:
    """Return the trie of rows of int32 symbols, and the node at which each row ends."""
    node = np.zeros(len(rows.offsets) - 1, np.int32)
    symbols, children = [np.zeros(1, np.int32)], []
    keys, places = np.empty(len(node), np.int64), np.empty(len(node), np.int32)
    first, count = 0, 1  # the nodes of the last level
    for depth in range(rows.lengths.max(initial=0)):
        edges = keys[: _list_edges(rows, depth, node, keys, places)]
        ranks, examples = dense_ranks(edges)
        _follow_edges(rows.offsets, depth, places, ranks + np.int32(count), node)
        edges = edges[examples]
        symbols.append(edges.astype(np.int32))
        children.append(
            np.bincount((edges >> 32) - first, minlength=count - first).astype(np.int32)
        )
        first, count = count, count + len(edges)
    sizes = np.concatenate([np.ones(1, np.int32), *children, np.zeros(count - first, np.int32)])
    return Trie(np.cumsum(sizes, dtype=np.int32), np.concatenate(symbols)), node


@kernel
def _list_edges(rows: Ragged, depth: int, node: Array, keys: Array, places: Array) -> int:
    """List each row's (node, next symbol). Neighbours share one, so sorted rows give few."""
    count = 0
    for row in range(len(node)):
        at = rows.offsets[row] + depth
        if at < rows.offsets[row + 1]:
            key = int64(node[row]) << 32 | rows.values[at]
            if count == 0 or key != keys[count - 1]:
                keys[count] = key
                count += 1
            places[row] = count - 1
    return count


@kernel
def _follow_edges(offsets: Array, depth: int, places: Array, children: Array, node: Array) -> None:
    for row in range(len(node)):
        if offsets[row] + depth < offsets[row + 1]:
            node[row] = children[places[row]]
