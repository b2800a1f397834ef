"""Gathering occurrences into distinct phrase pairs, in the order of Moses's tables."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, dense_ranks, group
from hybrid.core.threads import map_in_threads
from hybrid.engine.tables.phrases import Phrases, Vocabulary


class PhrasePairs(NamedTuple):
    occurrences: Array  # int64, the occurrences of the first pair, then of the second...
    offsets: Array  # int64 (n_pairs + 1,), into `occurrences`
    source: Array  # int32 (n_pairs,), the same number for the same source phrase; ascending

    @property
    def counts(self) -> Array:
        return np.diff(self.offsets)

    def sums(self, weights: Array) -> Array:
        """Add up each pair's occurrences."""
        return np.add.reduceat(weights[self.occurrences], self.offsets[:-1], dtype=np.float64)


def count_pairs(
    vocabularies: Sequence[Vocabulary],
    sides: Sequence[Phrases],
    threads: int,
    kinds: Array | None = None,
) -> PhrasePairs:
    """Occurrences of different `kinds` are different pairs."""
    ranks = map_in_threads(lambda side: vocabularies[side].rank(sides[side]), (0, 1), threads)
    return ranked_pairs(*ranks, kinds=kinds)


def ranked_pairs(source: Array, target: Array, *, kinds: Array | None) -> PhrasePairs:
    keys = source.astype(np.int64) << 32 | target
    order, offsets = group(
        keys if kinds is None else dense_ranks(keys)[0].astype(np.int64) << 32 | kinds
    )
    return PhrasePairs(order, offsets, source[order[offsets[:-1]]])
