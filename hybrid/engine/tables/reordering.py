"""Lexicalised reordering probabilities."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, owners_of, run_offsets
from hybrid.core.strings import Strings
from hybrid.engine.tables.phrases import Phrases, Vocabulary
from hybrid.formats.columns import number_column
from hybrid.formats.reordering_type import ReorderingType
from hybrid.formats.table_writer import rendered_rows

_SMOOTHING = 0.5  # added to the count of each class


class Observations(NamedTuple):
    offsets: Array  # by pair
    orientations: Array  # (n, 2): previous and next
    weights: Array


def reordering_text(
    kind: ReorderingType,
    vocabularies: Sequence[Vocabulary],
    sides: Sequence[Phrases],
    same_source: Array,
    seen: Observations,
    threads: int,
) -> Iterator[memoryview]:
    """`sides` are those of distinct pairs, in order, and `same_source` numbers their sources."""
    offsets = seen.offsets
    if kind.condition == "f":
        runs = run_offsets(same_source)
        sides, offsets = [sides[0].take(runs[:-1])], offsets[runs]

    def fields_of(rows: slice) -> list[Strings]:
        bounds = offsets[rows.start : rows.stop + 1]
        own = slice(bounds[0], bounds[-1])
        scores = _scores(seen.orientations[own], seen.weights[own], np.diff(bounds), kind)
        phrases = (
            each.spell(side.take(rows)) for each, side in zip(vocabularies, sides, strict=False)
        )
        return [*phrases, number_column(scores)]

    return rendered_rows(len(offsets) - 1, fields_of, threads)


def _scores(orientations: Array, weights: Array, sizes: Array, kind: ReorderingType) -> Array:
    """Return a row of probabilities for each run of `sizes` consecutive `orientations`."""
    row = owners_of(sizes)
    total = np.bincount(row, weights)[:, None] + _SMOOTHING * kind.class_count
    scores = np.empty((len(sizes), len(kind.directions), kind.class_count))
    for index, direction in enumerate(kind.directions):
        classes = np.array(kind.classes, np.int8)[orientations[:, direction]]
        cells = row * np.int64(kind.class_count) + classes
        tally = np.bincount(cells, weights, len(sizes) * kind.class_count)
        scores[:, index] = (tally.reshape(-1, kind.class_count) + _SMOOTHING) / total
    return scores.reshape(-1, kind.score_count)
