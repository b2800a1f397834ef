"""Prepared text as integers, and word links between two such texts."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, count, pairwise
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of, owners_of, ranges

# In prepared text and in model files, only ASCII white space separates words, as in `bytes.split`.
# Preparation has turned every other kind into a space.
_WORD = re.compile(r"\S+", re.ASCII)
_BLOCK_LINES = 10_000


def split_words(line: str) -> list[str]:
    return _WORD.findall(line)


def _line_blocks(offsets: Array) -> Iterator[Array]:
    lines = np.arange(len(offsets) - 1)
    return (lines[at : at + _BLOCK_LINES] for at in lines[::_BLOCK_LINES])


class Sentences(NamedTuple):
    words: list[str]  # the vocabulary
    tokens: Array  # int32, indices into `words`
    offsets: Array  # int64 (n_sentences + 1,)

    @classmethod
    def encode(cls, lines: Iterable[str]) -> Sentences:
        """Number the words in order of first appearance."""
        ids: dict[bytes, int] = defaultdict(count().__next__)
        tokens, offsets = array("i"), array("q", [0])
        for line in lines:
            tokens.fromlist([*map(ids.__getitem__, line.encode().split())])
            offsets.append(len(tokens))
        arrays = np.frombuffer(tokens, np.int32), np.frombuffer(offsets, np.int64)
        return cls([word.decode() for word in ids], *arrays)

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
        tokens = self.tokens if len(ids) == len(self.words) else new_id[self.tokens]
        return Sentences(list(ids), tokens, self.offsets)

    def only(self, kept: Array) -> Sentences:
        """Empty the sentences that are not `kept`, so that line numbers stay."""
        tokens = self.tokens[np.repeat(kept, self.lengths)]
        return Sentences(self.words, tokens, offsets_of(self.lengths * kept))

    def take(self, lines: Array) -> Sentences:
        lengths = self.offsets[lines + 1] - self.offsets[lines]
        tokens = self.tokens[ranges(self.offsets[lines], lengths)]
        return Sentences(self.words, tokens, offsets_of(lengths))

    def in_blocks(self) -> Iterator[Sentences]:
        """For work whose temporary arrays would dwarf the text."""
        return map(self.take, _line_blocks(self.offsets))

    def counts(self) -> Array:
        """Count each word. `bincount` would first make a copy of twice the size."""
        counts = np.zeros(len(self.words), np.int64)
        np.add.at(counts, self.tokens, 1)
        return counts

    def compacted(self) -> Sentences:
        """Drop the words that do not occur."""
        is_used = self.counts() > 0
        words = [*compress(self.words, is_used.tolist())]
        return Sentences(words, (np.cumsum(is_used, dtype=np.int32) - 1)[self.tokens], self.offsets)

    def line_of(self, word: int) -> int:
        """Return the number, from 1, of the first line that holds a word of the vocabulary."""
        return int(np.searchsorted(self.offsets, np.argmax(self.tokens == word), side="right"))


class Links(NamedTuple):
    source: Array  # int32, position in the sentence
    target: Array  # int32
    offsets: Array  # int64 (n_sentences + 1,)

    @classmethod
    def join(cls, parts: Sequence[Links]) -> Links:
        none = np.empty(0, np.int32)
        columns = ((part.source, part.target, np.diff(part.offsets)) for part in parts)
        source, target, counts = map(np.concatenate, zip((none,) * 3, *columns, strict=True))
        return cls(source, target, offsets_of(counts))

    @property
    def sentence(self) -> Array:
        return owners_of(np.diff(self.offsets))

    def only(self, kept: Array) -> Links:
        """Remove the links of the sentences that are not `kept`."""
        counts = np.diff(self.offsets)
        mask = np.repeat(kept, counts)
        return Links(self.source[mask], self.target[mask], offsets_of(counts * kept))

    def take(self, lines: Array) -> Links:
        counts = self.offsets[lines + 1] - self.offsets[lines]
        own = ranges(self.offsets[lines], counts)
        return Links(self.source[own], self.target[own], offsets_of(counts))

    def in_blocks(self) -> Iterator[Links]:
        return map(self.take, _line_blocks(self.offsets))

    def swapped(self) -> Links:
        return Links(self.target, self.source, self.offsets)

    def first(self, count: int) -> Links:
        end = self.offsets[count]
        return Links(self.source[:end], self.target[:end], self.offsets[: count + 1])

    def pairs(self, sentence: int) -> list[tuple[int, int]]:
        span = slice(self.offsets[sentence], self.offsets[sentence + 1])
        return list(zip(self.source[span].tolist(), self.target[span].tolist(), strict=True))


class AlignedCorpus(NamedTuple):
    """A corpus whose links lie inside their sentences."""

    source: Sentences
    target: Sentences
    links: Links

    def take(self, lines: Array) -> AlignedCorpus:
        return AlignedCorpus(
            self.source.take(lines), self.target.take(lines), self.links.take(lines)
        )

    def in_blocks(self) -> Iterator[AlignedCorpus]:
        return map(self.take, _line_blocks(self.links.offsets))
