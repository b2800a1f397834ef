"""From counted rules to a table, in the order and with the scores of Moses's."""

from pathlib import Path

import numpy as np

from hybrid.core.arrays import Array, group, owners_of, run_offsets
from hybrid.core.ragged import Ragged
from hybrid.core.sentences import Sentences
from hybrid.core.strings import Strings
from hybrid.core.threads import map_in_threads
from hybrid.engine.rules.counting import Counted
from hybrid.engine.rules.extraction import Extraction
from hybrid.engine.tables.counting import rank_phrases
from hybrid.engine.tables.extract import Spans
from hybrid.engine.tables.settings import Smoothing
from hybrid.engine.tables.smoothing import smoothed_counts
from hybrid.formats.columns import number_column, phrase_column
from hybrid.formats.rules import links_text
from hybrid.formats.table_writer import PHRASE_TABLE_ENDING, write_table

_TIE = 1e-6  # Moses adds fractions in single precision


class ScoredRules:
    """`direct` and `inverse` are the variants whose links each of Moses's two passes chooses."""

    def __init__(
        self, counted: Counted, extraction: Extraction, threads: int, min_count: int = 1
    ) -> None:
        self._counted, self._threads, self._words = (
            counted,
            threads,
            Strings.pack(extraction.symbols),
        )
        self._extraction, variants = extraction, counted.variants

        def rank(side: Ragged) -> Array:
            text = Sentences(extraction.symbols, side.values, side.offsets)
            return rank_phrases(text, Spans(side.offsets[:-1], side.lengths.astype(np.int32)))

        sources, targets = map_in_threads(rank, counted[:2], threads)
        keys = sources[variants["source"]] * np.int64(len(targets)) + targets[variants["target"]]
        order, offsets = group(keys * (variants["gaps"].max(initial=0) + 1) + variants["gaps"])
        kept = np.add.reduceat(counted.occurrences[order], offsets[:-1]) >= min_count
        self.counts = np.add.reduceat(counted.weights[order], offsets[:-1])[kept]
        self.direct, self.inverse = (
            _commonest(counted, order, offsets, side)[kept] for side in (1, 0)
        )
        self._links = Strings.pack(
            links_text(counted.links.row(at)) for at in range(len(counted.links.lengths))
        )

    def write(self, path: Path, *, smoothing: Smoothing = "none", lexical: bool = True) -> None:
        counted, variants = self._counted, self._counted.variants
        sides = variants["source"][self.direct], variants["target"][self.direct]
        numerators = smoothed_counts(self.counts, *sides, smoothing)

        def fields_of(rows: slice) -> list[Strings]:
            totals = counted.target_totals[sides[1][rows]], counted.source_totals[sides[0][rows]]
            scores = [
                numerators[rows] / totals[0],
                variants["lexical"][self.inverse[rows], 0],
                numerators[rows] / totals[1],
                variants["lexical"][self.direct[rows], 1],
            ]
            source, target, links = self._rule_fields(rows)
            counts = number_column(np.column_stack([*totals, self.counts[rows]]))
            return [
                source,
                target,
                number_column(np.column_stack(scores[:: 2 - lexical])),
                links,
                counts,
            ]

        write_table(path, len(self.counts), fields_of, self._threads, PHRASE_TABLE_ENDING)

    def write_examples(self, path: Path) -> None:
        """Write each rule with its count, and the words from which it was first cut."""

        def fields_of(rows: slice) -> list[Strings]:
            examples = self._extraction.spell(
                self._counted.variants["block"][self.direct[rows]], self._words
            )
            return [*self._rule_fields(rows), number_column(self.counts[rows, None]), *examples]

        write_table(path, len(self.counts), fields_of, self._threads)

    def _rule_fields(self, rows: slice) -> list[Strings]:
        counted, chosen = self._counted, self._counted.variants[self.direct[rows]]
        fields = []
        for side, row in (counted.sources, chosen["source"]), (counted.targets, chosen["target"]):
            starts = side.offsets[row]
            fields.append(
                phrase_column(self._words, side.values, starts, side.offsets[row + 1] - starts)
            )
        each = np.arange(len(chosen))
        return [
            *fields,
            phrase_column(self._links, chosen["links"].copy(), each, np.ones_like(each)),
        ]


def _commonest(counted: Counted, order: Array, offsets: Array, side: int) -> Array:
    """Return each rule's heaviest variant. As in Moses, a tie goes to the greatest list, by
    position on `side`, of partner lists."""
    weights, rule = counted.weights[order], owners_of(np.diff(offsets))
    tied = np.flatnonzero(weights >= np.maximum.reduceat(weights, offsets[:-1])[rule] * (1 - _TIE))
    runs = run_offsets(rule[tied])
    contested = np.flatnonzero(np.repeat(np.diff(runs) > 1, np.diff(runs)))
    linkings, which = np.unique(
        counted.variants["links"][order[tied[contested]]], return_inverse=True
    )

    def partner_lists(at: int) -> list[list[int]]:
        links = sorted(counted.links.row(linkings[at]))
        positions = range(max((link[side] + 1 for link in links), default=0))
        return [[link[1 - side] for link in links if link[side] == place] for place in positions]

    ranks = np.argsort(sorted(range(len(linkings)), key=partner_lists))
    tied[contested] = tied[contested[np.lexsort((-ranks[which], rule[tied[contested]]))]]
    return order[tied[runs[:-1]]]
