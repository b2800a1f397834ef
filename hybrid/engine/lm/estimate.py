"""Interpolated modified Kneser-Ney estimation (Chen and Goodman, 1998), equal to lmplz's."""

import logging

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.errors import InputError
from hybrid.core.sentences import Sentences
from hybrid.engine.lm.counting import SYMBOLS, Counted, NgramCounts, counted_ngrams
from hybrid.formats.arpa import MAX_ORDER, NgramModel

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)

log = logging.getLogger(__name__)


def estimate(text: Sentences, order: int, name: str = "text") -> NgramModel:
    """Estimate a model of `text`, which `name` stands for in messages."""
    check_order(order)
    check_text(text, name)
    with counted_ngrams(text, order) as counts:
        return counts.model(_KneserNey(counts, name))


class _KneserNey:
    def __init__(self, counts: NgramCounts, name: str) -> None:
        found = list(map(kneser_ney_discounts, counts.with_count))
        self._discounts = np.array([(0, *(each or FALLBACK_DISCOUNTS)) for each in found])
        if orders := ", ".join(str(at) for at, each in enumerate(found, 1) if each is None):
            log.info("%s: too few rare n-grams at order %s; using fallback discounts", name, orders)

    def shares(self, ngrams: Counted, lower: Array) -> Array:
        """Return each n-gram's count, and what is taken off it."""
        discounts = self._discounts[ngrams.words.shape[1] - 1]
        return np.stack([ngrams.counts, discounts.take(ngrams.counts, mode="clip")])

    def backoffs(self, sums: Array) -> Array:
        total, freed = sums
        return np.divide(freed, total, out=np.ones(len(total)), where=total > 0)

    def probabilities(self, shares: Array, sums: Array, lower: Array) -> Array:
        return (shares[0] - shares[1]) / sums[0] + self.backoffs(sums) * lower


def check_order(order: int) -> None:
    if not 1 <= order <= MAX_ORDER:
        raise InputError(f"the language model's order is {order}; give 1 to {MAX_ORDER}")


def check_text(text: Sentences, name: str) -> None:
    if not len(text.tokens):
        raise InputError(f"{name}: holds no words; give one sentence per line")
    for symbol in SYMBOLS:
        if symbol in text.words:
            raise InputError(
                f"{name}:{text.line_of(text.words.index(symbol))}: {symbol} is reserved in "
                "prepared text; remove it, or escape < and > as &lt; and &gt;"
            )


def kneser_ney_discounts(with_count: Array) -> tuple[float, ...] | None:
    """Return D1, D2 and D3+ from how many events have each count, or None if they are unsound."""
    if not with_count[1:4].all():
        return None
    y = with_count[1] / (with_count[1] + 2 * with_count[2])
    discounts = tuple(float(k - (k + 1) * y * with_count[k + 1] / with_count[k]) for k in (1, 2, 3))
    return discounts if min(discounts) >= 0 else None
