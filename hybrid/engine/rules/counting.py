"""Counting rules as they stream past, in memory that grows with the distinct ones alone."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, dense_ranks
from hybrid.core.growing import Growing, GrowingRows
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
        self._numbering, self.sums = Numbering(), Growing(np.float64)

    def add(self, keys: Array, weights: Array) -> tuple[Array, Array]:
        numbers, new = self._numbering.add(keys)
        self.sums.extend(np.zeros(len(new)))
        np.add.at(self.sums.array, numbers, weights)
        return numbers, new

    def add_if_known(self, keys: Array, weights: Array) -> None:
        numbers = self._numbering.find(keys)
        np.add.at(self.sums.array, numbers[numbers >= 0], weights[numbers >= 0])


class _Counter:
    def __init__(self) -> None:
        self._sides, self._weights = (_Tally(), _Tally()), _Tally()
        self._links, self._gaps = Numbering(), Numbering()
        self._rows = GrowingRows("i4"), GrowingRows("i4"), GrowingRows("u2", 2)
        self._variants, self._occurrences = Growing(VARIANT), Growing(np.int32)
        self._gaps_keys = Growing(np.uint64)

    def add(self, found: Extracted) -> None:
        rules, weights = found.rules, found.rules["weight"].astype(np.float64)
        numbers, new = self._weights.add(extend_key(found.keys, rules["links_key"]), weights)
        self._occurrences.extend(np.zeros(len(new)))
        np.add.at(self._occurrences.array, numbers, np.int32(1))
        numbered = {
            "source": self._sides[0].add(rules["source_key"], weights),
            "target": self._sides[1].add(rules["target_key"], weights),
            "links": self._links.add(rules["links_key"]),
        }
        variants = np.empty(len(new), VARIANT)
        for (name, (own, fresh)), rows in zip(numbered.items(), self._rows, strict=True):
            variants[name] = own[new]
            rows.extend(getattr(found, name).take(fresh))
        variants["gaps"], fresh = self._gaps.add(gaps := rules["gaps_key"][new])
        self._gaps_keys.extend(gaps[fresh])
        variants["lexical"], variants["block"] = rules["lexical"][new], rules["block"][new]
        self._variants.extend(variants)

    def add_to_totals(self, rules: Array) -> None:
        for side, name in zip(self._sides, ("source_key", "target_key"), strict=True):
            side.add_if_known(rules[name], rules["weight"].astype(np.float64))

    def result(self) -> Counted:
        gaps = self._variants.array["gaps"]
        gaps[:] = dense_ranks(self._gaps_keys.array)[0][gaps]  # an order that all parts agree on
        sources, targets, links = (each.rows for each in self._rows)
        columns = self._variants, self._weights.sums, self._occurrences
        totals = (side.sums for side in self._sides)
        return Counted(sources, targets, links, *(each.array for each in (*columns, *totals)))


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
