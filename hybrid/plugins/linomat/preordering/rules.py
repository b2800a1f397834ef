"""Weighted rules that vote on swapping two units, and their file.

A line is `conditions ||| weight ||| times swapped, times seen ||| example`.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.errors import ModelError
from hybrid.core.numbering import Numbering
from hybrid.core.sentences import Sentences
from hybrid.core.strings import hash_words, phrase_keys
from hybrid.core.translation import FiredRule
from hybrid.formats.text import read_lines, write_lines
from hybrid.plugins.linomat.preordering.conditions import NAMES, Conditions


class SwapRule(NamedTuple):
    conditions: str
    weight: float  # for swapping, as a share of the log odds
    swapped: int
    seen: int
    example: str


def write_swap_rules(path: Path, rules: list[SwapRule]) -> None:
    write_lines(path, ("{} ||| {:.3g} ||| {} {} ||| {}".format(*rule) for rule in rules))


class SwapRules:
    def __init__(self, path: Path) -> None:
        self._path, self._rows = path, [line.split("|||") for line in read_lines(path)]
        text = Sentences.encode(row[0] for row in self._rows)
        names = text.map_words(lambda condition: condition.partition("=")[0])
        for at in (at for at, name in enumerate(names.words) if name not in NAMES):
            raise self._error(names.line_of(at), f"'{names.words[at]}' is no condition")
        self._templates = [line.split() for line in dict.fromkeys(names.decode()) if line]
        self._numbering = Numbering()
        numbers, self._row = self._numbering.add(
            phrase_keys(hash_words(text.words)[text.tokens], text.offsets)
        )
        weights = list(map(self._weight, range(len(self._rows))))
        self._weights = np.append(np.bincount(numbers, weights), 0)  # the last is for no rule

    def _error(self, line: int, problem: str) -> ModelError:
        return ModelError(
            f"{self._path}:{line}: {problem}; write `1.tag=VB 2.relation=obj ||| 1.5`"
        )

    def _weight(self, at: int) -> float:
        row = self._rows[at]
        try:
            weight = float(row[1]) if row[0].strip() else 0.0
        except IndexError, ValueError:
            weight = np.nan
        if not abs(weight) < np.inf:
            raise self._error(at + 1, "the rule has no weight")
        return weight

    def vote(self, conditions: Conditions, pairs: Array) -> tuple[Array, Array]:
        """Return each pair's log odds of a swap, and the rule that speaks most for it, or -1."""
        totals, strongest = np.zeros(len(pairs)), np.full(len(pairs), -1)
        for names in self._templates:
            found = self._numbering.find(conditions.keys(names, pairs))
            weights = self._weights[found]
            totals += weights
            strongest = np.where(weights > self._weights[strongest], found, strongest)
        return totals, strongest

    def fired(self, rule: int, source: str, target: str) -> FiredRule:
        conditions, _, counts, example, *_ = [*map(str.strip, self._rows[self._row[rule]]), "", ""]
        swapped = counts.partition(" ")[0]
        count = float(swapped) if swapped.isdecimal() else None
        return FiredRule(f"swap if {conditions}", self._path.name, source, target, count, example)
