"""Operations on ragged and sorted arrays."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Array = NDArray[Any]
type Record = Any  # one element of a structured array, inside a kernel
type Hash = Any  # a uint64 inside a kernel; mixed with a signed integer it becomes a float

# A cast for kernels. Numba's `int()` keeps a narrow type, which would compile a callee twice.
int64: Callable[[Any], int] = np.int64  # type: ignore[assignment]


def offsets_of(lengths: ArrayLike) -> Array:
    """Return where each row of a ragged array starts, and where the last one ends."""
    offsets = np.zeros(np.size(lengths) + 1, np.int64)
    np.add.accumulate(np.asarray(lengths, np.int64), out=offsets[1:])
    return offsets


def owners_of(lengths: Array) -> Array:
    """Return the row of each element of a ragged array."""
    return np.arange(len(lengths), dtype=np.int32).repeat(lengths)


def ranges(starts: Array, lengths: Array) -> Array:
    """Concatenate `range(start, start + length)` for each start and length."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + (starts - offsets[:-1]).repeat(lengths)


def run_offsets(sorted_keys: Array) -> Array:
    """Return where each run of equal keys starts, and where the last one ends."""
    boundary = np.ones(len(sorted_keys) + 1, bool)
    np.not_equal(sorted_keys[1:], sorted_keys[:-1], out=boundary[1:-1])
    return np.flatnonzero(boundary)


def find_sorted(sorted_keys: Array, wanted: Array) -> Array:
    """Return the index of each wanted key, or -1."""
    found = np.full(len(wanted), -1)
    if len(sorted_keys):
        order = np.argsort(wanted)  # searches in order share their cache lines
        at = np.minimum(np.searchsorted(sorted_keys, wanted[order]), len(sorted_keys) - 1)
        found[order] = np.where(sorted_keys[at] == wanted[order], at, -1)
    return found


def group(keys: Array) -> tuple[Array, Array]:
    """Return an order that sorts `keys`, and the offsets of the runs of equal keys in it."""
    order = np.argsort(keys)
    return order, run_offsets(keys[order])


def dense_ranks(keys: Array) -> tuple[Array, Array]:
    """Number the distinct keys in order. Return each key's number, and an index of each number."""
    order, offsets = group(keys)
    ranks = np.empty(len(keys), np.int32)
    ranks[order] = owners_of(np.diff(offsets))
    return ranks, order[offsets[:-1]]


def rank_rows(columns: Iterable[Array], row_count: int, bound: int) -> Array:
    """Number the distinct rows in lexicographic order. Every value is in `range(bound)`."""
    keys, key_bound = np.zeros(row_count, np.int64), 1
    for column in columns:
        if key_bound * bound >= 1 << 63:  # sort only when no further column fits in the key
            ranks, distinct = dense_ranks(keys)
            keys, key_bound = ranks.astype(np.int64), len(distinct)
        keys *= bound
        keys += column
        key_bound *= bound
    return dense_ranks(keys)[0]


def count_keys(blocks: Iterable[Array]) -> tuple[Array, Array]:
    """Return the distinct int64 keys in order, and their counts. Only they are held."""

    def merged(parts: list[tuple[Array, Array]]) -> tuple[Array, Array]:
        keys, counts = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(keys, kind="stable")  # which finds the sorted runs
        firsts = run_offsets(keys := keys[order])[:-1]
        return keys[firsts], np.add.reduceat(counts[order], firsts)

    parts = [(np.empty(0, np.int64), np.empty(0, np.int64))]
    for block in blocks:
        parts.append(np.unique_counts(block))
        if sum(len(keys) for keys, _ in parts) > 2 * len(parts[0][0]):
            parts = [merged(parts)]
    return merged(parts)
