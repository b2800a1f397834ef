"""Gathering occurrences into distinct phrase pairs, in the order of Moses's tables."""

from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, dense_ranks, group, rank_rows
from hybrid.core.sentences import Sentences
from hybrid.core.threads import map_in_threads
from hybrid.engine.tables.extract import Occurrences, Spans


class PhrasePairs(NamedTuple):
    occurrences: Array  # int64, the occurrences of the first pair, then of the second...
    offsets: Array  # int64 (n_pairs + 1,), into `occurrences`
    source: Array  # int32 (n_pairs,), the same number for the same source phrase; ascending
    target: Array  # int32 (n_pairs,)

    @property
    def counts(self) -> Array:
        return np.diff(self.offsets)


def count_pairs(
    source: Sentences,
    target: Sentences,
    found: Occurrences,
    threads: int,
    kinds: Array | None = None,
) -> PhrasePairs:
    """Occurrences of different `kinds` are different pairs."""
    sides = [(source, found.source), (target, found.target)]
    source_rank, target_rank = map_in_threads(lambda side: rank_phrases(*side), sides, threads)
    keys = source_rank.astype(np.int64) << 32 | target_rank
    order, offsets = group(
        keys if kinds is None else dense_ranks(keys)[0].astype(np.int64) << 32 | kinds
    )
    example = order[offsets[:-1]]
    return PhrasePairs(order, offsets, source_rank[example], target_rank[example])


def rank_phrases(text: Sentences, spans: Spans) -> Array:
    """Number the phrases in the byte order of whole lines, where `|||` follows the last word."""
    spellings = [f"{word} " for word in [*text.words, "|||"]]  # UTF-8 keeps code point order
    word_rank = np.argsort(sorted(range(len(spellings)), key=spellings.__getitem__))
    ranks = word_rank.astype(np.int32)[text.tokens]
    separator = np.int32(word_rank[-1])
    columns = (
        np.where(spans.length > index, ranks[index:].take(spans.start, mode="clip"), separator)
        for index in range(spans.length.max(initial=0))
    )
    return rank_rows(columns, len(spans.start), len(spellings))
