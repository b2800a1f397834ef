"""Words as bags of parts, so that a rare word shares what is learned of similar ones."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.sentences import Sentences

CLASS, ENDING, WORD, STEM = range(PARTS := 4)
MARGIN = 8  # sentence edges on each side of a coded sentence
_ENDING_LETTERS, _STEM_LETTERS = 2, 5
_EDGES = ("<s>", "</s>")


class Coded(NamedTuple):
    """Some sentences in one stream of symbols, with margins."""

    parts: Array  # int32 (n_symbols, PARTS)
    stream: Array  # int32
    starts: Array  # of each sentence in the stream
    lengths: Array

    def places(self, sentence: Array, positions: Array) -> Array:
        return self.starts[sentence] + positions


class Vocabulary(NamedTuple):
    classes: dict[str, int]  # of the lower-case words that were seen more than once
    parts: dict[str, int]  # numbered from 1. Classes and endings come first
    coarse: int  # a number above those of the classes and endings

    @classmethod
    def of(cls, words: Iterable[str], classes: Mapping[str, int]) -> Vocabulary:
        known = dict(classes) | {edge: -2 - at for at, edge in enumerate(_EDGES)}
        columns = list(zip(*(_parts(word, known) for word in [*_EDGES, *words]), strict=True))
        names = dict.fromkeys(name for column in columns for name in column)
        coarse = len({*columns[CLASS], *columns[ENDING]}) + 1
        return cls(known, {name: at for at, name in enumerate(names, 1)}, coarse)

    @property
    def size(self) -> int:
        return len(self.parts) + 1

    def parts_of(self, words: list[str]) -> Array:
        """Return a row for each word, and then for the two edges of a sentence."""
        names = (_parts(word, self.classes) for word in [*words, *_EDGES])
        return np.array([[self.parts.get(name, 0) for name in each] for each in names], np.int32)


def coded(text: Sentences, parts: Array) -> Coded:
    lengths, margins = text.lengths, 2 * MARGIN * np.arange(len(text.lengths))
    starts = text.offsets[:-1] + margins + MARGIN
    stream = np.full(len(text.tokens) + 2 * MARGIN * len(lengths), len(parts) - 1, np.int32)
    stream[starts[:, None] - np.arange(1, MARGIN + 1)] = len(parts) - 2
    stream[np.arange(len(text.tokens)) + np.repeat(margins + MARGIN, lengths)] = text.tokens
    return Coded(parts, stream, starts, lengths)


def _parts(word: str, classes: Mapping[str, int]) -> tuple[str, str, str, str]:
    lower = word.lower()
    is_known, ending = lower in classes, lower[-_ENDING_LETTERS:] * lower.isalpha()
    return (
        f"c {classes.get(lower, -1)}",
        f"e {_shape(word)} {ending}",
        f"w {lower * is_known}",
        f"s {lower[:_STEM_LETTERS] * (is_known or len(lower) > _STEM_LETTERS)}",
    )


def _shape(word: str) -> str:
    if word[0].isalpha():
        return "A" if word.isupper() else "Aa" if word[0].isupper() else "a"
    return "0" if word[0].isdigit() else "."
