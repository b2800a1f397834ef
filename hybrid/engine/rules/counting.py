"""Counting rules as they stream past, in memory that grows with the distinct ones alone."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.numbering import Numbering
from hybrid.core.ragged import Ragged
from hybrid.core.strings import extend_key
from hybrid.engine.rules.extraction import Extracted, Extraction

MOST_MIN_COUNT = 255
# A rule with one way of linking its words.
VARIANT = np.dtype(
    [
        *((name, "i4") for name in ("source", "target", "links", "gaps")),
        ("lexical", "f4", (2,)),
        ("block", "i4"),  # where it first occurs
    ]
)
_SKETCH_BITS = range(16, 29)
_COUNTERS_PER_BLOCK = 128


class Counted(NamedTuple):
    sources: Ragged
    targets: Ragged
    links: Ragged
    variants: Array  # VARIANT
    weights: Array  # float64, by variant
    occurrences: Array  # by variant
    source_totals: Array  # float64, by source
    target_totals: Array


class _Tally:
    """Numbers keys, and sums a weight for each."""

    def __init__(self) -> None:
        self.numbering, self._sums = Numbering(), np.zeros(0)

    @property
    def sums(self) -> Array:
        return self._sums[: self.numbering.size]

    def add(self, keys: Array, weights: Array) -> tuple[Array, Array]:
        numbers, new = self.numbering.add(keys)
        if self.numbering.size > len(self._sums):
            self._sums = np.append(self._sums, np.zeros(self.numbering.size))
        np.add.at(self._sums, numbers, weights)
        return numbers, new

    def add_if_known(self, keys: Array, weights: Array) -> None:
        numbers = self.numbering.find(keys)
        np.add.at(self._sums, numbers[numbers >= 0], weights[numbers >= 0])


class _Counter:
    def __init__(self) -> None:
        self._sides, self._variants = (_Tally(), _Tally()), _Tally()
        self._links, self._gaps = Numbering(), Numbering()
        self._occurrences = np.zeros(0, np.int32)
        empty = Ragged(np.empty(0, np.int32), np.zeros(1, np.int64))
        self._rows = [[empty], [empty], [empty._replace(values=np.empty((0, 2), np.uint16))]]
        self._records = [np.empty(0, VARIANT)]

    def add(self, found: Extracted) -> None:
        rules, weights = found.rules, found.rules["weight"].astype(np.float64)
        numbered = [
            self._sides[0].add(rules["source_key"], weights),
            self._sides[1].add(rules["target_key"], weights),
            self._links.add(rules["links_key"]),
        ]
        numbers, new = self._variants.add(extend_key(found.keys, rules["links_key"]), weights)
        if len(self._variants.sums) > len(self._occurrences):
            self._occurrences = np.append(
                self._occurrences, np.zeros_like(self._variants.sums, "i4")
            )
        np.add.at(self._occurrences, numbers, np.int32(1))
        records = np.empty(len(new), VARIANT)
        for at, (own, fresh) in enumerate(numbered):
            records[("source", "target", "links")[at]] = own[new]
            self._rows[at].append(found[at + 1].take(fresh))
        records["gaps"] = self._gaps.add(rules["gaps_key"][new])[0]
        records["lexical"], records["block"] = rules["lexical"][new], rules["block"][new]
        self._records.append(records)

    def add_to_totals(self, rules: Array) -> None:
        for side, name in zip(self._sides, ("source_key", "target_key"), strict=True):
            side.add_if_known(rules[name], rules["weight"].astype(np.float64))

    def result(self) -> Counted:
        weights, totals = self._variants.sums, [side.sums for side in self._sides]
        del self._variants, self._sides  # their hash tables are large
        rows = [Ragged.join(self._rows.pop(0)) for _ in range(3)]
        records = np.concatenate(self._records)
        return Counted(
            rows[0], rows[1], rows[2], records, weights, self._occurrences[: len(records)], *totals
        )


def count_all(extraction: Iterable[Extracted]) -> Counted:
    counter = _Counter()
    for found in extraction:
        counter.add(found)
    return counter.result()


def count_frequent(extraction: Extraction, min_count: int, reordering_only: bool) -> Counted:
    """Count the rules that may reach `min_count`, and all that their sources and targets have.

    A first pass fills a sketch of bounded size that can only overestimate counts, so that the many
    rare rules are never held.
    """
    wanted = (len(extraction.blocks) * _COUNTERS_PER_BLOCK).bit_length()
    bits = min(max(wanted, _SKETCH_BITS[0]), _SKETCH_BITS[-1])
    sketch, counter = np.zeros(1 << bits, np.uint8), _Counter()

    def slots(found: Extracted) -> Array:
        return found.keys >> np.uint64(64 - bits)

    def is_wanted(found: Extracted) -> Array:
        return found.rules["reorders"] | (not reordering_only)

    for found in extraction:
        used, counts = np.unique(slots(found)[is_wanted(found)], return_counts=True)
        sketch[used] = np.minimum(sketch[used] + counts, MOST_MIN_COUNT)
    for found in extraction:
        counter.add(found.where(is_wanted(found) & (sketch[slots(found)] >= min_count)))
    for found in extraction:
        counter.add_to_totals(found.rules[~is_wanted(found) | (sketch[slots(found)] < min_count)])
    return counter.result()
