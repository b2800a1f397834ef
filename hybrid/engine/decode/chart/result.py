"""A batch that the chart has decoded: arrays for tuning, and words for everyone else."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of, ranges
from hybrid.core.translation import Phrase, TableEntry, Translation
from hybrid.engine.decode.chart.derivations import Derivations
from hybrid.engine.decode.chart.model import ChartModel
from hybrid.engine.decode.chart.source import ChartBatch
from hybrid.formats.rules import rule_text

_WORD = 0  # in place of any word's symbol


class _Step(NamedTuple):
    """A STEP."""

    table: int
    rule: int
    depth: int
    start: int
    end: int
    first_word: int
    end_word: int


class _Rule(NamedTuple):
    origin: str
    source: list[int]  # with gaps as ~n
    target: list[int]
    links: list[list[int]]
    text: str = ""
    entries: tuple[TableEntry, ...] = ()


@dataclass
class DecodedChart:
    model: ChartModel
    source: ChartBatch
    derivations: Derivations

    @cached_property
    def _printed(self) -> tuple[Array, Array]:
        """The words between <s> and </s>, and where each derivation's start."""
        offsets = self.derivations.word_offsets
        lengths = np.maximum(np.diff(offsets) - 2, 0)
        return self.derivations.words[ranges(offsets[:-1] + 1, lengths)], offsets_of(lengths)

    def word_keys(self) -> tuple[Array, Array]:
        """Return a hash of every printed word, and where each derivation's words start."""
        return self.source.own.vocabulary.printed[self._printed[0]], self._printed[1]

    def translations(self, with_phrases: bool) -> list[list[Translation]]:
        """Return each sentence's translations, best first."""
        found, spelt = self.derivations, self.model.words + self.source.own.words
        words = [spelt[symbol] for symbol in self._printed[0].tolist()]
        lists: list[list[Translation]] = [[] for _ in range(len(self.source.text.offsets) - 1)]
        columns = found.sentence.tolist(), found.scores.tolist(), found.features.tolist()
        bounds = (pairwise(each.tolist()) for each in (self._printed[1], found.step_offsets))
        describe = cache(self._describe)
        for sentence, score, features, own, steps in zip(*columns, *bounds, strict=True):
            rows = (
                list(map(_Step._make, found.steps[slice(*steps)].tolist())) if with_phrases else []
            )
            phrases = tuple(_phrases(rows, [describe(row.table, row.rule) for row in rows]))
            named = self.model.features.named(features)
            lists[sentence].append(Translation(tuple(words[slice(*own)]), score, named, phrases))
        return lists

    def _describe(self, index: int, rule: int) -> _Rule:
        if index == len(self.model.tables):
            words = [_WORD] * len(self.source.own.rules[rule].words)
            if self.source.own.is_copy[rule]:
                return _Rule("unknown", [_WORD], words, [[0, 0]] * len(words))
            return _Rule("xml", [], words, [])
        table = self.model.tables[index]
        source, target = table.sides(rule)
        name, count = table.feature.name, float(table.counts[rule])
        scores = tuple(table.scores[rule].tolist())
        entry = TableEntry(
            name, int(table.lines[rule]), scores, None if math.isnan(count) else count
        )
        gaps = iter(range(len(source)))
        numbered = [~next(gaps) if symbol < table.first_word else _WORD for symbol in source[:-1]]
        text = rule_text(table.symbols, source, target)
        return _Rule(name, numbered, target[:-1], table.links(rule), text, (entry,))


def _phrases(steps: list[_Step], rules: list[_Rule]) -> Iterator[Phrase]:
    fillers: list[list[_Step]] = [[] for _ in steps]  # in target order
    latest: dict[int, int] = {}  # by depth
    for at, step in enumerate(steps):
        latest[step.depth] = at
        if at:
            fillers[latest[step.depth - 1]].append(step)
    for step, rule, own in zip(steps, rules, fillers, strict=True):
        source = _inside(step.start, step.end, steps[0].end)
        target = _inside(step.first_word, step.end_word, steps[0].end_word)
        links = sorted(
            (f, e) for f, e in _word_links(step, rule, own) if f in source and e in target
        )
        yield Phrase(source, target, rule.origin, tuple(links), rule.entries, rule.text, step.depth)


def _word_links(step: _Step, rule: _Rule, fillers: list[_Step]) -> list[tuple[int, int]]:
    gaps = dict(zip((symbol for symbol in rule.target if symbol < 0), fillers, strict=True))
    given = _positions(rule.source, step.start, {gap: own.end for gap, own in gaps.items()})
    made = _positions(
        rule.target, step.first_word, {gap: own.end_word for gap, own in gaps.items()}
    )
    return [(given[f] - 1, made[e] - 1) for f, e in rule.links if rule.target[e] >= 0]


def _positions(side: list[int], start: int, gap_ends: dict[int, int]) -> list[int]:
    positions = [start]
    for symbol in side:
        positions.append(gap_ends.get(symbol, positions[-1] + 1))
    return positions


def _inside(start: int, end: int, length: int) -> range:
    """Leave <s> and </s> out of a span."""
    return range(max(start, 1) - 1, min(end, length - 1) - 1)
