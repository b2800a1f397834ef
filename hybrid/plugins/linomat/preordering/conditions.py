"""What a rule may ask about two units under one head, such as `1.relation=obj 2.tag=VB`."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of
from hybrid.core.sentences import Sentences
from hybrid.core.strings import EMPTY_KEY, extend_key, hash_words
from hybrid.formats.conllu import ROOT
from hybrid.plugins.linomat.preordering.units import Forest, Units

_OF_A_UNIT = ("relation", "tag", "word", "first", "last", "size", "before", "after")
_OF_THE_HEAD = ("relation", "tag", "word", "above", "marker", "auxiliary", "subject", "opening")
_OF_THE_PAIR = ("distance", "head", "punctuation")
NAMES = frozenset(
    [
        *(f"{unit}.{name}" for unit in "12" for name in _OF_A_UNIT),
        *(f"head.{name}" for name in _OF_THE_HEAD),
        *_OF_THE_PAIR,
    ]
)
_SIZES = {1: "1", 2: "2", 3: "3-4", 5: "5-8", 9: "9+"}  # by the least of each
_DEPENDENTS = {
    "marker": ("mark",),
    "auxiliary": ("aux", "cop"),
    "subject": ("nsubj", "csubj", "expl"),
}


class _Values(NamedTuple):
    """Choice -1 means that there is no such thing."""

    spellings: Sequence[str]
    chosen: Array


class Conditions:
    def __init__(self, forest: Forest, units: Units) -> None:
        self._forest, self._units = forest, units
        self._values = cache(self._find_values)
        self._hashes = cache(lambda name: hash_words(self._spellings(name)))

    def keys(self, names: Sequence[str], pairs: Array) -> Array:
        """Return, for some pairs, the key of the phrase that spells these conditions."""
        keys = np.full(len(pairs), EMPTY_KEY)
        for name in names:
            keys = extend_key(keys, self._hashes(name)[self._values(name).chosen[pairs]])
        return keys

    def spell(self, names: Sequence[str], pairs: Array) -> list[str]:
        columns = (
            np.array(self._spellings(name), object)[self._values(name).chosen[pairs]]
            for name in names
        )
        return list(map(" ".join, zip(*columns, strict=True)))

    def _spellings(self, name: str) -> list[str]:
        return [f"{name}={value}" for value in [*self._values(name).spellings, "none"]]

    def _find_values(self, name: str) -> _Values:
        units = self._units
        owner, _, attribute = name.rpartition(".")
        if not owner:
            spellings, chosen = self._of_pairs(attribute)
        elif owner == "head":
            spellings, chosen = self._of_heads(attribute)
            chosen = chosen[units.head[units.first]]
        else:
            spellings, chosen = self._of_units(attribute)
            chosen = chosen[units.first if owner == "1" else units.second]
        return _Values(spellings, chosen.astype(np.int32))

    def _of_units(self, attribute: str) -> _Values:
        forest, units = self._forest, self._units
        if attribute == "size":
            return _sizes(units.ends - units.starts)
        if attribute in ("relation", "before", "after"):
            names, shift = forest.relations.words, {"before": 1, "after": -1}.get(attribute, 0)
            own = np.where(
                units.word == units.head, len(names), forest.relations.tokens[units.word]
            )
            is_sibling = np.roll(units.head, shift) == units.head
            return _Values([*names, "head"], np.where(is_sibling, np.roll(own, shift), -1))
        places = {"first": units.starts, "last": units.ends - 1}.get(attribute, units.word)
        return _at(forest.tags if attribute == "tag" else forest.forms, places)

    def _of_heads(self, attribute: str) -> _Values:
        forest = self._forest
        if attribute in _DEPENDENTS:
            is_wanted = [name.startswith(_DEPENDENTS[attribute]) for name in forest.relations.words]
            wanted = np.array(is_wanted, bool)[forest.relations.tokens] & (forest.heads != ROOT)
            words, places = np.flatnonzero(wanted), np.full(len(forest.heads), len(forest.heads))
            np.minimum.at(places, forest.heads[words], words)
            places[places == len(places)] = -1
            return _at(forest.tags if attribute == "subject" else forest.forms, places)
        if attribute in ("above", "opening"):
            return (
                _at(forest.tags, forest.heads)
                if attribute == "above"
                else _at(forest.forms, forest.starts)
            )
        text = {"relation": forest.relations, "tag": forest.tags, "word": forest.forms}[attribute]
        return _Values(text.words, text.tokens)

    def _of_pairs(self, attribute: str) -> _Values:
        forest, units = self._forest, self._units
        first, second = units.first, units.second
        if attribute == "distance":
            return _sizes(second - first)
        if attribute == "head":
            head = units.head[first]
            side = (head > units.word[first]).astype(int) + (head > units.word[second])
            return _Values(["before", "between", "after"], side)
        is_mark = np.array(
            [not any(map(str.isalnum, word)) or word[0] == "&" for word in forest.forms.words], bool
        )
        marks = offsets_of(is_mark[forest.forms.tokens])
        return _Values(["no", "yes"], marks[units.starts[second]] > marks[units.ends[first]])


def _at(text: Sentences, places: Array) -> _Values:
    return _Values(text.words, np.where(places >= 0, text.tokens[places], -1))


def _sizes(counts: Array) -> _Values:
    return _Values(list(_SIZES.values()), np.searchsorted(list(_SIZES), counts, "right") - 1)
