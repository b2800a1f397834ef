"""N-best lists as arrays, and what scores them after decoding."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from hybrid.core.arrays import Array
from hybrid.core.sentences import Links, Sentences

LENGTH = "Length"  # a score that every hypothesis has: the number of its words


class Lists(NamedTuple):
    """The hypotheses of some sentences, those of each together. Words have no further factors."""

    sources: Sentences  # one for each sentence
    sentence: Array  # of each hypothesis, ascending
    targets: Sentences  # one for each hypothesis
    links: Links  # likewise


class Scorer(Protocol):
    """Threads may share it."""

    list_size: int  # how many translations of a sentence it wants to choose from
    # By score, before tuning, beside decoder weights whose absolute values sum to 1. That of
    # LENGTH makes up for a liking of short or long translations.
    weights: Mapping[str, float]

    def scores(self, lists: Lists) -> dict[str, Array]:
        """Return a number for each hypothesis under each name, which is letters and digits."""
