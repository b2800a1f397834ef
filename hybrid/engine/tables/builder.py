"""Writing Moses's tables from an aligned corpus."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.sentences import Links, Sentences
from hybrid.core.strings import Strings
from hybrid.engine.tables.counting import PhrasePairs, count_pairs
from hybrid.engine.tables.extract import Spans, extract_phrases
from hybrid.engine.tables.given_pairs import with_pairs_appended, with_whole_pairs
from hybrid.engine.tables.inner_links import commonest_linking, links_inside
from hybrid.engine.tables.lexical import count_word_pairs, estimate_lexicon, lexical_weights
from hybrid.engine.tables.linkage import link_corpus
from hybrid.engine.tables.orientation import classify
from hybrid.engine.tables.reordering import write_reordering
from hybrid.engine.tables.settings import FactorMap, Smoothing
from hybrid.engine.tables.smoothing import smoothed_counts
from hybrid.formats.columns import link_column, number_column, phrase_column
from hybrid.formats.factors import select_factors
from hybrid.formats.reordering_type import ReorderingType
from hybrid.formats.table_writer import PHRASE_TABLE_ENDING, write_table
from hybrid.formats.word_tables import WordPairs, write_word_table

SURFACE = FactorMap()


class _View(NamedTuple):
    """The corpus and its phrase pairs, seen through one choice of factors."""

    source: Sentences
    target: Sentences
    pairs: PhrasePairs


class TableBuilder:
    """Extracts phrase pairs once, for any number of tables. `links` lie inside their sentences."""

    def __init__(
        self,
        source: Sentences,
        target: Sentences,
        links: Links,
        *,
        max_phrase_length: int = 7,
        threads: int = 1,
        given_pairs: Array | None = None,
    ) -> None:
        """`given_pairs` are further phrase pairs: rows of a sentence and two spans."""
        sentences = len(source.lengths)
        if given_pairs is not None:
            source, target, links = with_pairs_appended(
                source, target, links, given_pairs, max_phrase_length
            )
        self._source, self._target = source, target
        self._max_length, self._threads = max_phrase_length, threads
        self._linkage = link_corpus(source, target, links)
        self._found = extract_phrases(self._linkage, max_phrase_length)
        if given_pairs is not None:
            self._found = with_whole_pairs(self._found, source, target, sentences)
        self._observed = self._found.sentence_offsets[sentences]  # the others have no neighbours
        self._weights = np.broadcast_to(1.0, len(self._found.source.start))
        self._view = cache(self._make_view)
        self._lexicon = cache(
            lambda factors: estimate_lexicon(*self._view(factors)[:2], self._linkage)
        )

    def write_lexical_tables(self, e2f: Path, f2e: Path, factors: FactorMap = SURFACE) -> None:
        lexicon = self._lexicon(factors)
        write_word_table(e2f, lexicon.pairs, lexicon.source_given_target)
        write_word_table(f2e, lexicon.pairs.swapped(), lexicon.target_given_source)

    def write_phrase_table(
        self,
        path: Path,
        factors: FactorMap = SURFACE,
        smoothing: Smoothing = "none",
        more_scores: Callable[[Spans, Spans], Array] | None = None,
        single_words: bool = False,
    ) -> None:
        """`more_scores` gives further columns for source and target spans of the corpus.

        With `single_words`, longer sources count towards the scores but get no row.
        """
        source, target, pairs = self._view(factors)
        lexicon, found, linkage = self._lexicon(factors), self._found, self._linkage
        direct = commonest_linking(pairs, linkage.target, found.target, found.source, self._weights)
        inverse = commonest_linking(
            pairs, linkage.source, found.source, found.target, self._weights
        )
        counts, numerators = (
            pairs.counts,
            smoothed_counts(pairs.counts, pairs.source, pairs.target, smoothing),
        )
        source_counts = np.bincount(pairs.source, counts)
        target_counts = np.bincount(pairs.target, counts)
        spell_source, spell_target = speller(source), speller(target)

        kept = np.flatnonzero(found.source.length[direct] == 1) if single_words else None

        def fields_of(block: slice) -> list[Strings]:
            rows = block if kept is None else kept[block]
            sources, targets = found.source.take(direct[rows]), found.target.take(direct[rows])
            totals = target_counts[pairs.target[rows]], source_counts[pairs.source[rows]]
            scores = [
                numerators[rows] / totals[0],
                lexical_weights(lexicon.source_weights, *found.source.take(inverse[rows])),
                numerators[rows] / totals[1],
                lexical_weights(lexicon.target_weights, *targets),
                *([more_scores(sources, targets)] if more_scores else []),
            ]
            return [
                spell_source(sources),
                spell_target(targets),
                number_column(np.column_stack(scores)),
                link_column(links_inside(linkage.target, sources, targets)),
                number_column(np.column_stack([*totals, counts[rows]])),
            ]

        write_table(
            path,
            len(counts if kept is None else kept),
            fields_of,
            self._threads,
            PHRASE_TABLE_ENDING,
        )

    def write_reordering_table(
        self, path: Path, kind: ReorderingType, factors: FactorMap = SURFACE
    ) -> None:
        source, target, pairs = self._view(factors)
        orientations = classify(self._linkage, self._found, kind.unit, self._max_length)
        phrases = [(speller(source), self._found.source), (speller(target), self._found.target)]
        weights = np.arange(len(orientations)) < self._observed
        write_reordering(path, kind, phrases, pairs, orientations, weights, self._threads)

    def write_generation_table(self, path: Path, factors: FactorMap) -> None:
        """Both of `factors` are target factors."""
        given, generated = (select_factors(self._target, side, "target") for side in factors)
        events = WordPairs(given.words, generated.words, given.tokens, generated.tokens)
        pairs, _, forward, backward = count_word_pairs(events)
        write_word_table(path, pairs, forward, backward)

    def _make_view(self, factors: FactorMap) -> _View:
        source = select_factors(self._source, factors.input, "source")
        target = select_factors(self._target, factors.output, "target")
        return _View(source, target, count_pairs(source, target, self._found, self._threads))


def speller(text: Sentences) -> Callable[[Spans], Strings]:
    words = Strings.pack(text.words)
    return lambda spans: phrase_column(words, text.tokens, *spans)
