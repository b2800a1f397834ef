"""Counting a text's n-grams, and making a back-off model of them, in parts that fit in memory.

A part has the n-grams that end in a range of words, and so it has all their suffixes too. Only
sums over the n-grams of a context reach across parts.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, pairwise
from typing import NamedTuple, Protocol

import numpy as np

from hybrid.core.arrays import Array, dense_ranks
from hybrid.core.budget import room_for
from hybrid.core.by_hash import Question, sums_by_key
from hybrid.core.sentences import Sentences
from hybrid.core.shards import cut
from hybrid.core.shelf import Kept, Shelf, new_shelf
from hybrid.core.strings import EMPTY_KEY, extend_key
from hybrid.core.tape import blocks_of
from hybrid.formats.arpa import BEGIN, END, UNKNOWN, NgramModel, NgramTapes

SYMBOLS = [UNKNOWN, BEGIN, END]
_BEGIN_ID, _END_ID = 1, 2
_BYTES_PER_TOKEN, _BYTES_PER_ORDER = 200, 8  # while its part is worked on
_TOKENS_AT_ONCE = 1 << 22


class Counted(NamedTuple):
    """Distinct n-grams of one order, sorted with the last word most significant."""

    words: Array  # int32 (n, order)
    counts: Array  # below the highest order, of the distinct words to the left, if there can be any
    suffix: Array  # the row, one order down, without the first word
    keys: Array  # uint64
    context_keys: Array  # those of the n-grams without their last words


class Estimator(Protocol):
    """`lower` is the probability that each n-gram's suffix has."""

    def shares(self, ngrams: Counted, lower: Array) -> Array:
        """Return two rows of numbers, which are summed over the n-grams of each context."""

    def backoffs(self, sums: Array) -> Array: ...

    def probabilities(self, shares: Array, sums: Array, lower: Array) -> Array: ...


@contextmanager
def counted_ngrams(text: Sentences, order: int) -> Iterator[NgramCounts]:
    sizes = np.concatenate([[0, *[len(text.lengths)] * 2], text.counts()])
    tokens = np.insert(text.tokens, np.repeat(text.offsets, 2)[1:-1], 0)
    tokens += len(SYMBOLS)
    starts = text.offsets + 2 * np.arange(len(text.offsets))
    tokens[starts[:-1]], tokens[starts[1:] - 1] = _BEGIN_ID, _END_ID
    room = room_for(_BYTES_PER_TOKEN + _BYTES_PER_ORDER * order)
    parts = cut(sizes, math.ceil(len(tokens) / room))
    with new_shelf(len(parts) > 1) as shelf:
        counts = NgramCounts(SYMBOLS + text.words, order, shelf)
        for part in parts:
            counts.add(tokens, part)
        del tokens
        yield counts


class NgramCounts:
    def __init__(self, words: list[str], order: int, shelf: Shelf) -> None:
        self.words, self._shelf = words, shelf
        self._parts: list[list[Kept[Counted]]] = [[] for _ in range(order)]
        self.with_count = np.zeros((order, 6), np.int64)  # by order: n-grams seen 0 to 5+ times

    def add(self, tokens: Array, last_words: slice) -> None:
        in_last_ngram = last_words.stop == len(self.words)
        levels = _count(tokens, last_words, len(self.words), len(self._parts))
        for order, (ngrams, longer) in enumerate(pairwise(chain(levels, [None]))):
            assert ngrams
            seen = ngrams.counts
            if longer:
                extensions = np.bincount(longer.suffix, minlength=len(seen)).astype(np.int32)
                ngrams = ngrams._replace(
                    counts=np.where(ngrams.words[:, 0] == _BEGIN_ID, seen, extensions)
                )
            capped = np.minimum(ngrams.counts, 5)
            if in_last_ngram and len(seen):  # lmplz tallies its suffixes by their raw counts
                capped[-1], in_last_ngram = min(seen[-1], 5), ngrams.words[-1, 0] != _BEGIN_ID
            self.with_count[order] += np.bincount(capped, minlength=6)
            self._parts[order].append(self._shelf.put(ngrams))

    def model(self, estimator: Estimator) -> NgramModel:
        """Call it once."""
        tapes = [NgramTapes.of(order + 1) for order in range(len(self._parts))]
        uniform = np.array([1 / (len(self.words) - 1)])  # without <s>
        start = self._shelf.put(_Estimated(np.empty(0, np.uint64), uniform))
        shorter = [start] * len(self._parts[0])
        for order in range(len(tapes)):
            shorter = self._estimate(self._parts.pop(0), shorter, estimator, tapes[: order + 1])
        for zeros in blocks_of(np.broadcast_to(np.float32(0), tapes[-1].words.size)):
            tapes[-1].backoff.extend(zeros)
        orders = [each.finished() for each in tapes]
        orders[0].log_prob[_BEGIN_ID] = 0
        return NgramModel(self.words, orders)

    def _estimate(
        self,
        parts: list[Kept[Counted]],
        shorter: list[Kept[_Estimated]],
        estimator: Estimator,
        tapes: list[NgramTapes],
    ) -> list[Kept[_Estimated]]:
        """Record the probabilities of the last tape's order, and the backoffs of the one before."""
        with new_shelf(len(parts) > 1) as shelf:

            def ask(part: Kept[Counted], below: Kept[_Estimated]) -> tuple[Question, Kept[Array]]:
                ngrams, (contexts, lower) = part.get(), below.get()
                shares = estimator.shares(ngrams, lower[ngrams.suffix])
                # The shorter n-grams add nothing, and learn the sums that they have as contexts.
                keys = np.concatenate([ngrams.context_keys, contexts])
                values = np.pad(shares, [(0, 0), (0, len(contexts))])
                return Question.of(keys, values, len(parts), shelf), shelf.put(shares)

            def record(
                part: Kept[Counted], below: Kept[_Estimated], shares: Kept[Array], sums: Kept[Array]
            ) -> Kept[_Estimated]:
                ngrams, lower = part.get(), below.get().probabilities
                own, as_contexts = np.split(sums.get(), [len(ngrams.words)], axis=1)
                found = estimator.probabilities(shares.get(), own, lower[ngrams.suffix])
                tapes[-1].words.extend(ngrams.words)
                tapes[-1].log_prob.extend(_log10(np.minimum(found, 1)))
                for before in tapes[-2:-1]:
                    before.backoff.extend(_log10(estimator.backoffs(as_contexts)))
                return self._shelf.put(_Estimated(ngrams.keys, found))

            questions, shares = zip(*map(ask, parts, shorter, strict=True), strict=True)
            sums = sums_by_key(list(questions), shelf)
            return list(map(record, parts, shorter, shares, sums, strict=True))


class _Estimated(NamedTuple):
    keys: Array
    probabilities: Array


def _count(tokens: Array, last_words: slice, size: int, order: int) -> Iterator[Counted]:
    """Yield the n-grams of each order with their plain counts."""
    first, end = last_words.start, last_words.stop
    blocks = enumerate(blocks_of(tokens, _TOKENS_AT_ONCE))
    ends = np.concatenate(
        [np.flatnonzero((first <= own) & (own < end)) + at * _TOKENS_AT_ONCE for at, own in blocks]
    )
    rows, ids = tokens[ends] - first, np.arange(first, end, dtype=np.int32)
    counts = np.bincount(rows, minlength=len(ids)).astype(np.int32) * (ids != _BEGIN_ID)
    contexts = np.full(len(ids), EMPTY_KEY)
    keys = extend_key(contexts, ids.astype(np.uint64))
    yield (ngrams := Counted(ids[:, None], counts, np.zeros_like(ids), keys, contexts))

    for length in range(2, order + 1):
        reaches = tokens[ends - (length - 2)] != _BEGIN_ID
        ends, shorter = ends[reaches], rows[reaches]
        added = tokens[ends - (length - 1)]
        rows, example = dense_ranks(shorter * np.int64(size) + added)
        suffix, added = shorter[example], added[example]
        words = np.column_stack([added, ngrams.words.take(suffix, axis=0)])
        keys, contexts = (extend_key(each[suffix], added.astype(np.uint64)) for each in ngrams[3:])
        yield (ngrams := Counted(words, np.bincount(rows).astype(np.int32), suffix, keys, contexts))


def _log10(values: Array) -> Array:
    return np.log10(np.maximum(values, 1e-99)).astype(np.float32)  # -99 is ARPA's "never"
