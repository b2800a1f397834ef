"""Interpolated modified Kneser-Ney estimation (Chen and Goodman, 1998), equal to lmplz's."""

import logging
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, dense_ranks, offsets_of, ranges
from hybrid.core.errors import InputError
from hybrid.core.sentences import Sentences
from hybrid.formats.arpa import BEGIN, END, MAX_ORDER, UNKNOWN, NgramModel, Ngrams

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)
_SYMBOLS = [UNKNOWN, BEGIN, END]
_BEGIN_ID, _END_ID = 1, 2

log = logging.getLogger(__name__)


class Counted(NamedTuple):
    """The distinct n-grams of one order, sorted with the last word most significant."""

    words: Array  # int32 (n, order)
    occurrences: Array
    suffix: Array  # the row, one order down, without the first word
    prefix: Array  # the row, one order down, without the last word


def estimate(text: Sentences, order: int, name: str = "text") -> NgramModel:
    """Estimate a model of `text`, which `name` stands for in messages."""
    check_order(order)
    check_text(text, name)
    words, counted = ngrams_of(text, order)
    adjusted = _adjust(counted)
    probability = np.array([1 / (len(counted[0].words) - 1)])  # uniform, without <s>
    probabilities, backoffs = [], []
    for ngrams, counts, discounts in zip(
        counted, adjusted, _discounts(counted, adjusted, name), strict=True
    ):
        discount = np.array([0, *discounts])[np.minimum(counts, 3)]
        total = np.bincount(ngrams.prefix, counts, len(probability))
        freed = np.bincount(ngrams.prefix, discount, len(probability))
        backoff = np.divide(freed, total, out=np.ones(len(total)), where=total > 0)
        probability = (counts - discount) / total[ngrams.prefix] + (
            backoff[ngrams.prefix] * probability[ngrams.suffix]
        )
        probabilities.append(probability)
        backoffs.append(backoff)
    probabilities[0][_BEGIN_ID] = 1
    backoffs = [*backoffs[1:], np.ones(len(probability))]
    orders = [
        Ngrams(ngrams.words, _log10(np.minimum(probability, 1)), _log10(backoff))
        for ngrams, probability, backoff in zip(counted, probabilities, backoffs, strict=True)
    ]
    return NgramModel(words, orders)


def ngrams_of(text: Sentences, order: int) -> tuple[list[str], list[Counted]]:
    """Return a model's vocabulary, and its n-grams of each order."""
    return _SYMBOLS + text.words, list(_count(text, order))


def check_order(order: int) -> None:
    if not 1 <= order <= MAX_ORDER:
        raise InputError(f"the language model's order is {order}; give 1 to {MAX_ORDER}")


def check_text(text: Sentences, name: str) -> None:
    if not len(text.tokens):
        raise InputError(f"{name}: holds no words; give one sentence per line")
    for symbol in _SYMBOLS:
        if symbol in text.words:
            raise InputError(
                f"{name}:{text.line_of(text.words.index(symbol))}: {symbol} is reserved in "
                "prepared text; remove it, or escape < and > as &lt; and &gt;"
            )


def _log10(values: Array) -> Array:
    return np.log10(np.maximum(values, 1e-99)).astype(np.float32)  # -99 is ARPA's "never"


def _count(text: Sentences, order: int) -> Iterator[Counted]:
    offsets = offsets_of(text.lengths + 2)
    tokens = np.full(offsets[-1], _END_ID, np.int32)
    tokens[offsets[:-1]] = _BEGIN_ID
    tokens[ranges(offsets[:-1] + 1, text.lengths)] = text.tokens + len(_SYMBOLS)
    size = len(text.words) + len(_SYMBOLS)
    words = np.arange(size, dtype=np.int32)[:, None]
    count = np.bincount(tokens, minlength=size)
    count[_BEGIN_ID] = 0
    yield Counted(words, count, np.zeros(size, np.int32), np.zeros(size, np.int32))

    row_ending_at = tokens.copy()
    ends = np.arange(len(tokens))
    for length in range(2, order + 1):
        ends = ends[tokens[ends - (length - 2)] != _BEGIN_ID]
        first_word = tokens[ends - (length - 1)]
        rows, example = dense_ranks(row_ending_at[ends] * np.int64(size) + first_word)
        suffix, prefix = row_ending_at[ends[example]], row_ending_at[ends[example] - 1]
        words = np.column_stack([first_word[example], words[suffix]])
        yield Counted(words, np.bincount(rows), suffix, prefix)
        row_ending_at[ends] = rows


def _adjust(counted: list[Counted]) -> list[Array]:
    """Below the highest order, count the distinct words to the left, unless there can be none."""
    adjusted = []
    for ngrams, longer in pairwise(counted):
        extensions = np.bincount(longer.suffix, minlength=len(ngrams.words))
        adjusted.append(np.where(ngrams.words[:, 0] == _BEGIN_ID, ngrams.occurrences, extensions))
    return [*adjusted, counted[-1].occurrences]


def _discounts(counted: list[Counted], adjusted: list[Array], name: str) -> list[tuple[float, ...]]:
    discounts, fallen_back = [], []
    in_last_ngram = True
    for order, (ngrams, counts) in enumerate(zip(counted, adjusted, strict=True), 1):
        capped = np.minimum(counts, 5)
        if in_last_ngram:  # lmplz tallies the suffixes of its last n-gram by their raw counts
            capped[-1] = min(ngrams.occurrences[-1], 5)
            in_last_ngram = ngrams.words[-1, 0] != _BEGIN_ID
        found = kneser_ney_discounts(np.bincount(capped, minlength=5))
        discounts.append(found or FALLBACK_DISCOUNTS)
        if found is None:
            fallen_back.append(str(order))
    if fallen_back:
        orders = ", ".join(fallen_back)
        log.info("%s: too few rare n-grams at order %s; using fallback discounts", name, orders)
    return discounts


def kneser_ney_discounts(with_count: Array) -> tuple[float, ...] | None:
    """Return D1, D2 and D3+ from how many events have each count, or None if they are unsound."""
    if not with_count[1:4].all():
        return None
    y = with_count[1] / (with_count[1] + 2 * with_count[2])
    discounts = tuple(float(k - (k + 1) * y * with_count[k + 1] / with_count[k]) for k in (1, 2, 3))
    return discounts if min(discounts) >= 0 else None
