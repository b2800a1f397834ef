"""Summing and sorting by 64-bit hash, for more rows than memory holds."""

import math
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from hybrid.core.arrays import Array, offsets_of
from hybrid.core.budget import room_for
from hybrid.core.growing import Growing
from hybrid.core.mappings import release
from hybrid.core.numbering import Numbering
from hybrid.core.shards import cut, map_shards
from hybrid.core.shelf import Kept, Shelf
from hybrid.core.tape import Tape

_RANGE_BITS = 8
_COPIES_IN_SORTING = 5


def dealt(owners: Array, count: int) -> tuple[Array, list[slice]]:
    """Return a stable order of rows by owner, and the place of each owner's rows in it."""
    owners = owners.astype(np.min_scalar_type(count - 1))  # NumPy sorts narrow types by radix
    offsets = offsets_of(np.bincount(owners, minlength=count)).tolist()
    return np.argsort(owners, kind="stable"), [slice(*each) for each in pairwise(offsets)]


class _Rows(NamedTuple):
    keys: Array
    values: Array  # (n_columns, n_rows)


class Question(NamedTuple):
    """One shard's rows, dealt by key into as many buckets as there are shards."""

    order: Kept[Array] | None
    buckets: list[Kept[_Rows]]

    @classmethod
    def of(cls, keys: Array, values: Array, shards: int, shelf: Shelf) -> Question:
        """`values` has a row for each thing that is summed, with a number for each key."""
        if shards == 1:
            return cls(None, [shelf.put(_Rows(keys, values))])
        order, places = dealt((keys >> np.uint64(32)) % np.uint64(shards), shards)
        pieces = (_Rows(keys[order[at]], values.take(order[at], axis=1)) for at in places)
        return cls(shelf.put(order.astype(np.int32)), shelf.put_each(pieces))


class Sums(NamedTuple):
    order: Kept[Array] | None
    buckets: list[Kept[Array]]

    def get(self) -> Array:
        """Return the question's values, each replaced by the sum of all that have its key."""
        if self.order is None:
            return self.buckets[0].get()
        found = np.concatenate([bucket.get() for bucket in self.buckets], axis=1)
        sums, order = np.empty_like(found), self.order.get()
        for row, own in zip(sums, found, strict=True):
            row[order] = own
        return sums


def sums_by_key(questions: list[Question], shelf: Shelf, threads: int = 1) -> list[Sums]:
    """Values are added in the order of shards and rows, so sums do not depend on the sharding."""
    buckets = list(zip(*(each.buckets for each in questions), strict=True))
    replies = zip(*map_shards(partial(_sum_bucket, shelf), buckets, threads), strict=True)
    return [Sums(each.order, list(own)) for each, own in zip(questions, replies, strict=True)]


def _sum_bucket(shelf: Shelf, kept: tuple[Kept[_Rows], ...]) -> list[Kept[Array]]:
    pieces = [each.get() for each in kept]
    numbers = Numbering().add(np.concatenate([piece.keys for piece in pieces]))[0].astype(np.intp)
    sums = np.empty((len(pieces[0].values), len(numbers)))
    for at, row in enumerate(sums):
        values = np.concatenate([piece.values[at] for piece in pieces])
        row[:] = np.bincount(numbers, values)[numbers]
    offsets = offsets_of([len(piece.keys) for piece in pieces])
    return shelf.put_each(sums[:, start:end] for start, end in pairwise(offsets))


def sorted_by_key(blocks: Iterable[Array], kind: DTypeLike) -> Iterator[Array]:
    """Sort records by their field "key", stably. All that have one key come in one array.

    `blocks` are read at once.
    """
    tape, bounds = Tape(kind), [np.zeros((1 << _RANGE_BITS) + 1, np.int64)]
    for block in blocks:
        order, places = dealt(block["key"] >> np.uint64(64 - _RANGE_BITS), 1 << _RANGE_BITS)
        bounds.append(tape.size + np.array([0, *(place.stop for place in places)]))
        tape.extend(block.take(order))
    count = math.ceil(tape.size / room_for(np.dtype(kind).itemsize * _COPIES_IN_SORTING))
    return map(partial(_sorted, tape.finished(), bounds), cut(np.diff(bounds).sum(axis=0), count))


def _sorted(rows: Array, bounds: list[Array], ranges: slice) -> Array:
    gathered = Growing(rows.dtype)
    for each in bounds:
        gathered.extend(rows[each[ranges.start] : each[ranges.stop]])
        release(rows)
    return gathered.array.take(np.argsort(gathered.array["key"], kind="stable"))
