"""The trie of more rows than memory holds: built for one range of rows at a time, then joined."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of
from hybrid.core.budget import room_for
from hybrid.core.by_hash import dealt
from hybrid.core.mappings import release
from hybrid.core.ragged import Ragged, Trie, build_trie
from hybrid.core.shelf import Kept, Shelf, new_shelf
from hybrid.core.tape import Tape, blocks_of

_NODE = np.dtype([("symbol", "i4"), ("children", "i4"), ("records", "i4")])
_BYTES_PER_ROW, _COPIES_OF_RECORDS = 150, 3
_MOST_ROWS = 2_000_000  # in a range; small ones sort faster
_ROWS_AT_ONCE, _SAMPLES = 1 << 18, 256  # from each block


class TapedRows(NamedTuple):
    """Any of these may be mapped files."""

    values: Array
    lengths: Array
    records: Array  # one for each row
    symbols: Array  # int32, for each value

    def blocks(self) -> Iterator[tuple[Ragged, Array]]:
        start = 0
        each = (blocks_of(array, _ROWS_AT_ONCE) for array in (self.lengths, self.records))
        for lengths, records in zip(*each, strict=True):
            offsets = offsets_of(lengths)
            yield Ragged(self.symbols[self.values[start : start + offsets[-1]]], offsets), records
            start += offsets[-1]
            release(self.values)


class _Range(NamedTuple):
    least: list[int]  # the first symbols of its first row, and of its last
    greatest: list[int]
    nodes: list[Kept[Array]]  # by depth
    records: list[Kept[Array]]


def taped_trie(rows: TapedRows, take: Callable[[Array], None]) -> tuple[Trie, Array]:
    """Return the trie, and where each node's records start. `take` gets those, in that order."""
    size = _BYTES_PER_ROW + _COPIES_OF_RECORDS * rows.records.itemsize
    count = max(1, math.ceil(len(rows.lengths) / min(room_for(size), _MOST_ROWS)))
    keys = _Keys(len(rows.symbols))
    with new_shelf(count > 1) as shelf:
        ranges = [
            _build(pieces, keys, shelf) for pieces in _deal(rows, keys, count, shelf) if pieces
        ]
        symbols, first_child, first_record = Tape("i4"), Tape("i4"), Tape("i4")
        children, records = 1, 0
        for nodes in _joined(ranges, take) if ranges else [np.zeros(1, _NODE)]:
            symbols.extend(nodes["symbol"])
            first_child.extend((ends := children + offsets_of(nodes["children"]))[:-1])
            first_record.extend((stops := records + offsets_of(nodes["records"]))[:-1])
            children, records = ends[-1], stops[-1]
    first_child.extend(np.array([children]))
    first_record.extend(np.array([records]))
    return Trie(first_child.finished(), symbols.finished()), first_record.finished()


class _Keys:
    """A key holds a row's first symbols, each plus one, and so sorts as the row does."""

    def __init__(self, symbol_count: int) -> None:
        self._bits = max(symbol_count.bit_length(), 1)
        self._shifts = range(63 // self._bits * self._bits - self._bits, -1, -self._bits)

    def of(self, rows: Ragged) -> Array:
        keys, lengths = np.zeros(len(rows.offsets) - 1, np.int64), rows.lengths
        for depth, shift in enumerate(self._shifts[: lengths.max(initial=0)]):
            symbols = rows.values.take(rows.offsets[:-1] + depth, mode="clip").astype(np.int64)
            keys |= (symbols + 1) * (lengths > depth) << shift
        return keys

    def symbols(self, key: int) -> list[int]:
        return [key >> shift & (1 << self._bits) - 1 for shift in self._shifts]


def _deal(
    rows: TapedRows, keys: _Keys, count: int, shelf: Shelf
) -> list[list[Kept[tuple[Ragged, Array]]]]:
    if count == 1:
        return [shelf.put_each(rows.blocks())]
    samples = [
        keys.of(block.take(np.linspace(0, len(records) - 1, _SAMPLES * count, dtype=int)))
        for block, records in rows.blocks()
    ]
    sample = np.sort(np.concatenate(samples))
    bounds = sample[np.arange(1, count) * len(sample) // count]
    pieces: list[list[Kept[tuple[Ragged, Array]]]] = [[] for _ in range(count)]
    for block, records in rows.blocks():
        order, places = dealt(np.searchsorted(bounds, keys.of(block)), count)
        filled = {at: order[own] for at, own in enumerate(places) if own.stop > own.start}
        kept = shelf.put_each((block.take(own), records.take(own)) for own in filled.values())
        for at, piece in zip(filled, kept, strict=True):
            pieces[at].append(piece)
    return pieces


def _build(pieces: list[Kept[tuple[Ragged, Array]]], keys: _Keys, shelf: Shelf) -> _Range:
    blocks, parts = zip(*(piece.get() for piece in pieces), strict=True)
    rows, records = Ragged.join(blocks), np.concatenate(parts)
    del blocks, parts
    own, (trie, node) = keys.of(rows), build_trie(rows)
    nodes = np.empty(len(trie.symbol), _NODE)
    nodes["symbol"], nodes["children"] = trie.symbol, np.diff(trie.first_child)
    nodes["records"] = np.bincount(node, minlength=len(nodes))
    levels = [0]
    while levels[-1] < len(nodes):
        levels.append(int(trie.first_child[levels[-1]]))
    order, starts = np.argsort(node, kind="stable"), offsets_of(nodes["records"])[levels]
    return _Range(
        keys.symbols(int(own.min())),
        keys.symbols(int(own.max())),
        shelf.put_each(nodes[start:stop] for start, stop in pairwise(levels)),
        shelf.put_each(records.take(order[start:stop]) for start, stop in pairwise(starts)),
    )


def _joined(ranges: list[_Range], take: Callable[[Array], None]) -> Iterator[Array]:
    """Yield nodes level by level. Neighbouring ranges both have the nodes of a common prefix."""
    shared = [-1] + [
        next(at for at, symbol in enumerate(after.least) if symbol != before.greatest[at])
        for before, after in pairwise(ranges)
    ]
    for depth in range(max(len(each.nodes) for each in ranges)):
        last = np.empty(0, _NODE)
        for each, prefix in zip(ranges, shared, strict=True):
            if depth < len(each.nodes):
                nodes = each.nodes[depth].get()
                take(each.records[depth].get())
                if depth <= prefix:
                    nodes[:1]["children"] += last["children"] - (depth < prefix)
                    nodes[:1]["records"] += last["records"]
                else:
                    yield last
                yield nodes[:-1]
                last = nodes[-1:].copy()
        yield last
