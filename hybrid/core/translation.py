"""What the decoder returns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple


class TableEntry(NamedTuple):
    table: str  # the feature's name
    line: int  # in its file; 0 in an on-disk table
    scores: tuple[float, ...]  # natural logarithms
    frequency: float | None = None  # of a rule in training, if its table says


class Phrase(NamedTuple):
    """One step of a derivation. Positions count tokens of the sentence from 0."""

    source: range
    target: range
    origin: str  # the name of the table that supplied it, "xml" or "unknown"; or empty
    links: tuple[tuple[int, int], ...]  # (source, target)
    entries: tuple[TableEntry, ...] = ()  # one from each phrase table of its path
    # In a chart derivation it is a rule. Its spans take in its gaps, whose rules follow it.
    rule: str = ""  # such as `NP: [NP,1] of [NP,2] -> X: [X,2] [X,1]`
    depth: int = 0


@dataclass(frozen=True)
class Translation:
    words: tuple[str, ...]
    score: float  # the weighted sum of the features
    features: dict[str, tuple[float, ...]]  # by name, in the order of Moses's n-best lists
    phrases: tuple[Phrase, ...] = ()  # in target order, if they were asked for

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def links(self) -> list[tuple[int, int]]:
        return [link for phrase in self.phrases for link in phrase.links]

    def with_links(self, links: Iterable[tuple[int, int]], source_length: int) -> Translation:
        """Return it as one phrase, for when only its word links are known."""
        whole = Phrase(range(source_length), range(len(self.words)), "", tuple(links))
        return replace(self, phrases=(whole,))


class FiredRule(NamedTuple):
    """One use of a rule, with what training knew of it."""

    rule: str
    origin: str  # its table or file
    source: str  # the words that it applied to
    target: str  # what it made of them
    frequency: float | None = None
    example: str = ""
