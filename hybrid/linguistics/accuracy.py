"""Precision, recall and F1."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple


class Accuracy(NamedTuple):
    """In percent."""

    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, right: int, proposed: int, found: int, wanted: int) -> Accuracy:
        precision, recall = 100 * right / max(proposed, 1), 100 * found / max(wanted, 1)
        return cls(precision, recall, 2 * precision * recall / (precision + recall or 1))


def accuracies(
    sentences: Iterable[tuple[set[tuple], set[tuple]]], first: Iterable[str]
) -> dict[str, Accuracy]:
    """Score each sentence's facts, gold and then proposed, under the name that each starts with."""
    right, proposed, needed = Counter[str](), Counter[str](), Counter[str]()
    for gold, ours in sentences:
        for counter, facts in (right, gold & ours), (proposed, ours), (needed, gold):
            counter.update(fact[0] for fact in facts)
    return {
        name: Accuracy.of(right[name], proposed[name], right[name], needed[name])
        for name in dict.fromkeys([*first, *sorted(needed | proposed)])
    }
