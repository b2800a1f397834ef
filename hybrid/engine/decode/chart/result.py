"""A batch that the chart has decoded: arrays for tuning, and words for everyone else."""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from hybrid.core.arrays import Array, offsets_of, ranges
from hybrid.core.translation import Phrase, TableEntry, Translation
from hybrid.engine.decode.chart.derivations import Derivations
from hybrid.engine.decode.chart.model import ChartModel
from hybrid.engine.decode.chart.source import ChartBatch
from hybrid.formats.rules import rule_text

type _Rule = tuple[str, str, tuple[TableEntry, ...], list[int], list[int], list[list[int]]]
_WORD = 0  # in place of any word's symbol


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
        return self.source.vocabulary.printed[self._printed[0]], self._printed[1]

    def translations(self, with_phrases: bool) -> list[list[Translation]]:
        """Return each sentence's translations, best first."""
        found, spelt = self.derivations, self.model.words + self.source.words
        words = [spelt[symbol] for symbol in self._printed[0].tolist()]
        lists: list[list[Translation]] = [[] for _ in range(len(self.source.text.offsets) - 1)]
        columns = found.sentence.tolist(), found.scores.tolist(), found.features.tolist()
        bounds = (pairwise(each.tolist()) for each in (self._printed[1], found.step_offsets))
        describe = cache(self._describe)
        for sentence, score, features, own, steps in zip(*columns, *bounds, strict=True):
            rows = found.steps[slice(*steps)].tolist() if with_phrases else []
            phrases = tuple(_phrases(rows, [describe(*row[:2]) for row in rows]))
            named = self.model.features.named(features)
            lists[sentence].append(Translation(tuple(words[slice(*own)]), score, named, phrases))
        return lists

    def _describe(self, index: int, rule: int) -> _Rule:
        """Return its origin, text and table entries, its two sides with gaps as ~n, and links."""
        if index == len(self.model.tables):
            words = [_WORD] * len(self.source.rules[rule].words)
            if self.source.text.is_copy[rule]:
                return "unknown", "", (), [_WORD], words, [[0, 0]] * len(words)
            return "xml", "", (), [], words, []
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
        return name, text, (entry,), numbered, target[:-1], table.links(rule)


def _phrases(steps: list[tuple[int, ...]], rules: list[_Rule]) -> list[Phrase]:
    fillers: list[list[tuple[int, ...]]] = [[] for _ in steps]  # in target order
    parents: dict[int, int] = {}
    for at, step in enumerate(steps):
        parents[step[2]] = at
        if at:
            fillers[parents[step[2] - 1]].append(step)
    phrases = []
    for step, own, (origin, text, entries, source, target, links) in zip(
        steps, fillers, rules, strict=True
    ):
        ends = (steps[0][4], steps[0][6])
        gaps = dict(zip((symbol for symbol in target if symbol < 0), own, strict=True))
        given = _positions(source, step[3], {gap: each[4] for gap, each in gaps.items()})
        made = _positions(target, step[5], {gap: each[6] for gap, each in gaps.items()})
        pairs = ((given[one], made[other]) for one, other in links if target[other] >= 0)
        inner = tuple(
            sorted((f - 1, e - 1) for f, e in pairs if 0 < f < ends[0] - 1 and 0 < e < ends[1] - 1)
        )
        spans = _inside(step[3], step[4], ends[0]), _inside(step[5], step[6], ends[1])
        phrases.append(Phrase(*spans, origin, inner, entries, text, step[2]))
    return phrases


def _positions(side: list[int], start: int, gap_ends: dict[int, int]) -> list[int]:
    positions = [start]
    for symbol in side:
        positions.append(gap_ends.get(symbol, positions[-1] + 1))
    return positions


def _inside(start: int, end: int, length: int) -> range:
    """Leave <s> and </s> out of a span."""
    return range(max(start, 1) - 1, min(end, length - 1) - 1)
