"""Finding each entity in a translation.

Names are rare words, whose links are the least reliable. So a span is weighed by its spelling and
capitals too. `benchmarks/projection.py` fits the weights.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from math import log, sumprod
from typing import NamedTuple

from anyascii import anyascii

from hybrid.formats.entities import Entity

type WordLinks = Sequence[tuple[int, int]]

_LEAST_LIKENESS = 0.45
_SHORTEST_STEM = 4  # letters, of a name that is found at the start of a longer word
_MOST_ADDED_WORDS = 3
_FEW_LOST = 0.05  # capitals, where names have one on each word


class Measures(NamedTuple):
    """Of a span. The first five are sums over its words."""

    linked: float
    linked_elsewhere: float
    spelt_alike: float
    common: float  # how rarely, elsewhere in the text, a word is linked to an entity
    lower_case: float
    added_words: float
    covered: float  # the share of the entity's words that are linked to it or spelt like it
    needless_edges: float  # first and last words without which as much is covered
    unspelt: float  # whether none is spelt like it
    lower_start: float
    lower_end: float
    cut_name: float  # neighbours with a capital that nothing accounts for
    cut_compound: float
    initials: float  # whether it spells out an acronym
    bias: float = 1


WEIGHTS = Measures(
    linked=1.4,
    linked_elsewhere=-1.1,
    spelt_alike=1.5,
    common=-0.5,
    lower_case=-1.1,
    added_words=-0.3,
    covered=3.2,
    needless_edges=0.4,
    unspelt=-0.5,
    lower_start=-5.2,
    lower_end=-3.7,
    cut_name=-1.5,
    cut_compound=-1.4,
    initials=2.7,
    bias=-1.9,
)


class Pair(NamedTuple):
    entities: Sequence[Entity]  # of the source
    source: Sequence[str]
    target: Sequence[str]
    links: WordLinks


def carry_entities(pairs: Sequence[Pair]) -> list[list[Entity]]:
    """The best spans are placed first. An entity for which too little speaks is dropped."""
    return [placed(options, WEIGHTS) for options in options_of(pairs)]


def placed(options: Sequence[tuple[Entity, range, Measures]], weights: Measures) -> list[Entity]:
    found: dict[Entity, Entity] = {}
    taken: set[int] = set()
    scored = [(sumprod(measures, weights), entity, span) for entity, span, measures in options]
    for score, entity, span in sorted(scored, key=lambda option: -option[0]):
        if score > 0 and entity not in found and taken.isdisjoint(span):
            found[entity] = Entity(span.start, span.stop, entity.label)
            taken.update(span)
    return sorted(found.values())


def options_of(pairs: Sequence[Pair]) -> Iterator[list[tuple[Entity, range, Measures]]]:
    """Yield, for each pair, the spans that each of its entities could have."""
    lower = {word for pair in pairs for word in pair.target if word.islower()}
    pairs = [pair._replace(target=_truecased(pair.target, lower)) for pair in pairs]
    plain = Counter[str]()
    for pair in pairs:
        named = {at for entity in pair.entities for at in range(*entity[:2])}
        linked = {made for given, made in pair.links if given in named}
        plain.update({word.lower() for at, word in enumerate(pair.target) if at not in linked})
    strictness = _strictness(pairs)
    for pair in pairs:
        yield list(_Spans(pair, plain, strictness).options()) if pair.entities else []


def _truecased(words: Sequence[str], lower: set[str]) -> Sequence[str]:
    return [words[0].lower(), *words[1:]] if words and words[0].lower() in lower else words


def _strictness(pairs: Sequence[Pair]) -> float:
    """How surely a name's later words keep their capitals: 1 in German, less in French."""
    kept = Counter[bool]()
    for pair in pairs:
        ends = {stop - 1 for start, stop, _ in pair.entities if stop - start > 1}
        kept.update(
            not pair.target[made].islower()
            for given, made in pair.links
            if given in ends and _has_capital(pair.source[given])
        )
    lost = (kept[False] + 1) / (kept.total() + 1 / _FEW_LOST)
    return min(1, max(0, log(lost / (1 - lost)) / log(_FEW_LOST / (1 - _FEW_LOST))))


class _Spans:
    def __init__(self, pair: Pair, plain: Mapping[str, int], strictness: float) -> None:
        self._pair, self._target = pair, pair.target
        self._partners: list[set[int]] = [set() for _ in pair.target]
        for given, made in pair.links:
            self._partners[made].add(given)
        self._has_capitals = any(map(_has_capital, pair.target))
        self._strictness = strictness * self._has_capitals
        names = {at for entity in pair.entities for at in range(*entity[:2])}
        self._likenesses = [
            {at: alike for at in names if (alike := _likeness(pair.source[at], made))}
            for made in pair.target
        ]
        self._commonness = [1 - 1 / max(plain[word.lower()], 1) for word in pair.target]

    def options(self) -> Iterator[tuple[Entity, range, Measures]]:
        for entity in self._pair.entities:
            own = range(entity.start, entity.stop)
            forms = self._pair.source[entity.start : entity.stop]
            ties = [
                {given for given in (*partners, *alike) if given in own}
                for partners, alike in zip(self._partners, self._likenesses, strict=True)
            ]
            rows = [self._word_measures(own, at) for at in range(len(ties))]
            for span in self._spans(forms, ties):
                sums = [sum(column) for column in zip(*rows[span.start : span.stop], strict=True)]
                inside = ties[span.start : span.stop]
                whole, *parts = (
                    len(set().union(*each)) for each in (inside, inside[1:], inside[:-1])
                )
                added = abs(sum(map(_is_word, self._words(span))) - sum(map(_is_word, forms)))
                rest = (
                    added,
                    whole / len(own),
                    parts.count(whole),
                    not sums[2],
                    *self._edge_measures(forms, span),
                )
                yield entity, span, Measures(*sums, *rest)

    def _words(self, span: range) -> Sequence[str]:
        return self._target[span.start : span.stop]

    def _spans(self, forms: Sequence[str], ties: list[set[int]]) -> list[range]:
        """Those that hold a word with a tie to the entity, and do not end in punctuation."""
        longest, target = len(forms) + _MOST_ADDED_WORDS, self._target
        bounds = {
            (start, last)
            for tied in (at for at, own in enumerate(ties) if own)
            for start in range(max(tied - longest + 1, 0), tied + 1)
            if _is_word(target[start]) or target[start] == forms[0]
            for last in range(tied, min(start + longest, len(target)))
            if _is_word(target[last]) or target[last] == forms[-1]
        }
        return [range(start, last + 1) for start, last in sorted(bounds)]

    def _word_measures(self, own: range, at: int) -> tuple[float, ...]:
        likenesses, partners, word = self._likenesses[at], self._partners[at], self._target[at]
        alike = max((value for given, value in likenesses.items() if given in own), default=0)
        is_linked = not partners.isdisjoint(own)
        return (
            is_linked,
            bool(partners) and not is_linked,
            alike,
            self._commonness[at] * (word != "-"),
            self._strictness * word.islower(),
        )

    def _edge_measures(self, forms: Sequence[str], span: range) -> tuple[float, ...]:
        words, target = self._words(span), self._target
        sides = (span.start - 1, span.start - 2), (span.stop, span.stop + 1)
        is_acronym = len(forms) == 1 < len(forms[0]) and forms[0].isupper()
        return (
            self._has_capitals and _has_capital(forms[0]) and words[0].islower(),
            self._strictness * (_has_capital(forms[-1]) and words[-1].islower()),
            sum(self._is_stray(near) for near, _ in sides),
            sum(self._is_stray(far) and target[near] == "-" for near, far in sides),
            is_acronym and forms[0] == "".join(word[0] for word in words if word[0].isupper()),
        )

    def _is_stray(self, at: int) -> bool:
        is_inside = 0 <= at < len(self._target)
        return is_inside and _has_capital(self._target[at]) and not self._partners[at]


def _has_capital(word: str) -> bool:
    return word != word.lower()


def _is_word(token: str) -> bool:
    return token.isalnum() or any(map(str.isalnum, token))


@lru_cache(1 << 16)
def _spelling(word: str) -> tuple[str, frozenset[tuple[str, str]]]:
    plain = anyascii(word).lower()
    return plain, frozenset(pairwise(f" {plain} "))


def _likeness(given: str, made: str) -> float:
    """Dice's coefficient of pairs of letters, in any script."""
    (first, first_pairs), (second, second_pairs) = _spelling(given), _spelling(made)
    dice = 2 * len(first_pairs & second_pairs) / (len(first_pairs) + len(second_pairs))
    if len(first) >= _SHORTEST_STEM and second.startswith(first):
        return (1 + dice) / 2
    return dice if dice >= _LEAST_LIKENESS and _is_word(given) else 0.0
