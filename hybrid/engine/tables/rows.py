"""Scoring the rows of a phrase or rule table, and writing them as Moses does."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.strings import Strings
from hybrid.engine.tables.phrases import Phrases, Vocabulary
from hybrid.engine.tables.settings import Smoothing
from hybrid.engine.tables.smoothing import smoothed_counts
from hybrid.formats.columns import number_column, picked
from hybrid.formats.table_writer import PHRASE_TABLE_ENDING, rendered_rows


class Rows(NamedTuple):
    """Distinct pairs in the table's order. Of any source, they are all that there are."""

    source: Phrases
    target: Phrases
    linking: Array  # an index into `linkings`
    linkings: Strings
    counts: Array  # float64
    scores: Array  # float32: lex(f|e), lex(e|f), and any further ones
    same_source: Array  # ascending numbers
    source_totals: Array  # by that number

    def fields(self, vocabularies: Sequence[Vocabulary], rows: Array | slice) -> list[Strings]:
        """Return the sources, targets and links."""
        source, target = self.source.take(rows), self.target.take(rows)
        links = picked(self.linkings, self.linking[rows])
        return [vocabularies[0].spell(source), vocabularies[1].spell(target), links]


class Scoring(NamedTuple):
    smoothing: Smoothing = "none"
    lexical: bool = True  # whether to write the lexical weights
    single_words: bool = False  # longer sources count towards the scores, but get no row


class Totals(NamedTuple):
    """What rows need to know of the whole table."""

    target: Array  # by row: the count of its target
    target_partners: Array  # by row: the sources that its target has
    with_count: Array  # how many rows have each count


def scored_text(
    rows: Rows, totals: Totals, scoring: Scoring, vocabularies: Sequence[Vocabulary], threads: int
) -> Iterator[memoryview]:
    kept = np.flatnonzero(rows.source.length == 1) if scoring.single_words else None
    source_partners = np.bincount(rows.same_source)

    def fields_of(block: slice) -> list[Strings]:
        own = block if kept is None else kept[block]
        counts, source, lexical = rows.counts[own], rows.same_source[own], rows.scores[own]
        partners = source_partners[source], totals.target_partners[own]
        numerators = smoothed_counts(counts, *partners, totals.with_count, scoring.smoothing)
        sums = totals.target[own], rows.source_totals[source]
        scores = [numerators / sums[0], lexical[:, 0], numerators / sums[1], lexical[:, 1:]]
        *phrases, links = rows.fields(vocabularies, own)
        return [
            *phrases,
            number_column(np.column_stack(scores if scoring.lexical else scores[::2])),
            links,
            number_column(np.column_stack([*sums, counts])),
        ]

    count = len(rows.counts if kept is None else kept)
    return rendered_rows(count, fields_of, threads, PHRASE_TABLE_ENDING)
