"""Discounting phrase pair counts (Foster, Kuhn and Johnson, 2006), with Moses's constants."""

import numpy as np

from hybrid.core.arrays import Array
from hybrid.engine.lm.estimate import FALLBACK_DISCOUNTS, kneser_ney_discounts
from hybrid.engine.tables.settings import Smoothing

_GOOD_TURING_MAX_COUNT = 8
_KNESER_NEY_CAPS = (0.9, 1.9, 2.9)


def count_counts(counts: Array) -> Array:
    """Return how many pairs have each count. The last number is for all higher ones."""
    highest = _GOOD_TURING_MAX_COUNT + 2
    return np.bincount(np.ceil(counts).clip(max=highest).astype(np.int64), minlength=highest + 1)


def smoothed_counts(
    counts: Array,
    source_partners: Array,
    target_partners: Array,
    with_count: Array,
    smoothing: Smoothing,
) -> Array:
    """Return what stands for each pair's count in the numerators of its two probabilities.

    A phrase's partners are the pairs that have it. `with_count` is `count_counts` of all pairs.
    """
    if smoothing == "good-turing":
        return _good_turing(counts, with_count + 0.1)
    if smoothing == "kneser-ney":
        discount = _kneser_ney_discount(counts, with_count)
        return counts - discount + discount * source_partners * target_partners / with_count.sum()
    return counts


def _good_turing(counts: Array, with_count: Array) -> Array:
    factors = [0.01]
    for count in range(1, _GOOD_TURING_MAX_COUNT + 1):
        estimate = (count + 1) / count * with_count[count + 1] / with_count[count]
        factors.append(max(factors[-1], min(1, estimate)))
    return counts * np.array([*factors, 1]).take(np.ceil(counts).astype(np.int64), mode="clip")


def _kneser_ney_discount(counts: Array, with_count: Array) -> Array:
    discounts = np.minimum(kneser_ney_discounts(with_count) or FALLBACK_DISCOUNTS, _KNESER_NEY_CAPS)
    discount = discounts.take(counts.astype(np.int64) - 1, mode="clip")
    return np.where(discount > counts, counts - 0.01, discount)
