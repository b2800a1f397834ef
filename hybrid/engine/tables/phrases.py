"""Many phrases as spans of one array of tokens, and their order in a table."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of, rank_rows
from hybrid.core.kernels import kernel
from hybrid.core.ragged import Ragged, gathered
from hybrid.core.strings import EMPTY_KEY, Strings, extend_key
from hybrid.formats.columns import phrase_column


class Phrases(NamedTuple):
    tokens: Array  # int32
    start: Array
    length: Array  # int32

    @classmethod
    def of(cls, rows: Ragged) -> Phrases:
        return cls(rows.values, rows.offsets[:-1], rows.lengths.astype(np.int32))

    @classmethod
    def join(cls, parts: Sequence[Phrases]) -> Phrases:
        firsts = offsets_of([len(part.tokens) for part in parts])
        shifted = (p._replace(start=p.start + at) for p, at in zip(parts, firsts, strict=False))
        return cls(*map(np.concatenate, zip(*shifted, strict=True)))

    def take(self, rows: Array | slice) -> Phrases:
        return Phrases(self.tokens, self.start[rows], self.length[rows])

    def copied(self) -> Phrases:
        """Return them with just their own tokens."""
        return Phrases.of(gathered(self.tokens, self.start, self.length))

    def keys(self) -> Array:
        keys = np.empty(len(self.start), np.uint64)
        _hash_each(self._replace(start=self.start.astype(np.int64, copy=False)), keys)
        return keys


class Vocabulary(NamedTuple):
    words: Strings
    ranks: Array  # int32, in the byte order of whole lines; the last is that of `|||`

    @classmethod
    def of(cls, words: list[str]) -> Vocabulary:
        spellings = [f"{word} " for word in [*words, "|||"]]  # UTF-8 keeps code point order
        ranks = np.argsort(sorted(range(len(spellings)), key=spellings.__getitem__))
        return cls(Strings.pack(words), ranks.astype(np.int32))

    def spell(self, phrases: Phrases) -> Strings:
        return phrase_column(self.words, *phrases)

    def rank(self, phrases: Phrases) -> Array:
        """Number the distinct phrases in their order."""
        columns = self._columns(phrases, phrases.length.max(initial=0))
        return rank_rows(columns, len(phrases.start), len(self.ranks))

    def beginnings(self, phrases: Phrases) -> Array:
        """Return keys that order any phrases by their first few words."""
        bits, keys = len(self.ranks).bit_length(), np.zeros(len(phrases.start), np.int64)
        for column in self._columns(phrases, min(63 // bits, 3) * bool(len(keys))):
            keys = keys << bits | column
        return keys

    def _columns(self, phrases: Phrases, count: int) -> Iterator[Array]:
        ranks = np.pad(self.ranks.take(phrases.tokens), (0, count))
        for index in range(count):
            own = ranks[index:].take(phrases.start)
            yield np.where(phrases.length > index, own, self.ranks[-1])


@kernel
def _hash_each(phrases: Phrases, keys: Array) -> None:
    for row in range(len(keys)):
        key, start = EMPTY_KEY, phrases.start[row]
        for token in phrases.tokens[start : start + phrases.length[row]]:
            key = extend_key(key, np.uint64(token))
        keys[row] = key
