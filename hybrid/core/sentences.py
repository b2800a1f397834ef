"""Prepared text as integers, and word links between two such texts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of, owners_of, ranges

# In prepared text and in model files, only ASCII white space separates words, as in `bytes.split`.
# Preparation has turned every other kind into a space.
_WORD = re.compile(r"\S+", re.ASCII)


def split_words(line: str) -> list[str]:
    return _WORD.findall(line)


class Sentences(NamedTuple):
    words: list[str]  # the vocabulary
    tokens: Array  # int32, indices into `words`
    offsets: Array  # int64 (n_sentences + 1,)

    @classmethod
    def encode(cls, lines: Iterable[str]) -> Sentences:
        """Number the words in order of first appearance."""
        ids: dict[bytes, int] = defaultdict(count().__next__)
        tokens: list[int] = []
        offsets = [0]
        for line in lines:
            tokens.extend(map(ids.__getitem__, line.encode().split()))
            offsets.append(len(tokens))
        return cls([word.decode() for word in ids], np.array(tokens, np.int32), np.array(offsets))

    def decode(self) -> list[str]:
        words = np.array(self.words, object)[self.tokens].tolist()
        return [" ".join(words[start:end]) for start, end in pairwise(self.offsets.tolist())]

    @property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    def map_words(self, function: Callable[[str], str]) -> Sentences:
        """Respell every word, merging those that become equal."""
        ids: dict[str, int] = defaultdict(count().__next__)
        new_id = np.array([ids[function(word)] for word in self.words], np.int32)
        return Sentences(list(ids), new_id[self.tokens], self.offsets)

    def only(self, kept: Array) -> Sentences:
        """Empty the sentences that are not `kept`, so that line numbers stay."""
        tokens = self.tokens[np.repeat(kept, self.lengths)]
        return Sentences(self.words, tokens, offsets_of(self.lengths * kept))

    def take(self, lines: Array) -> Sentences:
        lengths = self.lengths[lines]
        tokens = self.tokens[ranges(self.offsets[lines], lengths)]
        return Sentences(self.words, tokens, offsets_of(lengths))

    def line_of(self, word: int) -> int:
        """Return the number, from 1, of the first line that holds a word of the vocabulary."""
        return int(np.searchsorted(self.offsets, np.argmax(self.tokens == word), side="right"))


class Links(NamedTuple):
    source: Array  # int32, position in the sentence
    target: Array  # int32
    offsets: Array  # int64 (n_sentences + 1,)

    @property
    def sentence(self) -> Array:
        return owners_of(np.diff(self.offsets))

    def only(self, kept: Array) -> Links:
        """Remove the links of the sentences that are not `kept`."""
        counts = np.diff(self.offsets)
        mask = np.repeat(kept, counts)
        return Links(self.source[mask], self.target[mask], offsets_of(counts * kept))

    def take(self, lines: Array) -> Links:
        counts = np.diff(self.offsets)[lines]
        own = ranges(self.offsets[lines], counts)
        return Links(self.source[own], self.target[own], offsets_of(counts))

    def swapped(self) -> Links:
        return Links(self.target, self.source, self.offsets)

    def first(self, count: int) -> Links:
        end = self.offsets[count]
        return Links(self.source[:end], self.target[:end], self.offsets[: count + 1])

    def pairs(self, sentence: int) -> list[tuple[int, int]]:
        span = slice(self.offsets[sentence], self.offsets[sentence + 1])
        return list(zip(self.source[span].tolist(), self.target[span].tolist(), strict=True))
