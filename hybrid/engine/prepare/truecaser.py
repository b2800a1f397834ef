"""Truecasing as Moses does it, with Moses's model file.

sacremoses has a truecaser too, but it recases differently and takes longer than alignment does.
"""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.sentences import Sentences
from hybrid.formats.truecase import read_casings, write_casings

BEFORE_A_CAPITAL = frozenset(".:?!")
_DELAYS_START = frozenset(["(", "[", '"', "'", "&apos;", "&quot;", "&#91;", "&#93;"])


class Truecaser:
    """Gives the first word of a sentence, and any word in an unseen casing, its usual casing."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self.counts = Counter(counts)
        self._usual = {word.lower(): word for word, _ in reversed(self.counts.most_common())}

    @classmethod
    def train(cls, text: Sentences) -> Truecaser:
        """Count the casings of words that do not start a sentence."""
        counts = np.zeros(len(text.words), np.int64)
        is_end = np.array([word in BEFORE_A_CAPITAL for word in text.words], bool)
        is_delay = np.array([word in _DELAYS_START for word in text.words], bool)
        for block in text.in_blocks():
            np.add.at(counts, block.tokens[~_starts_sentence(block, is_end, is_delay)], 1)
        pairs = zip(text.words, counts.tolist(), strict=True)
        return cls({word: n for word, n in pairs if n and word.lower() != word.upper()})

    @classmethod
    def load(cls, path: Path) -> Truecaser:
        return cls(read_casings(path))

    def save(self, path: Path) -> None:
        write_casings(path, self.counts)

    def truecase(self, line: str) -> str:
        words = line.split()
        at_start = True
        for index, word in enumerate(words):
            if at_start or word not in self.counts:
                words[index] = self._usual.get(word.lower(), word)
                at_start = word in BEFORE_A_CAPITAL or (at_start and word in _DELAYS_START)
        return " ".join(words)


def _starts_sentence(text: Sentences, is_end: Array, is_delay: Array) -> Array:
    """Mark the tokens whose casing Moses does not learn from."""
    ends, delays = is_end[text.tokens], is_delay[text.tokens]
    proper = np.append(np.flatnonzero(~delays), len(delays))
    starts = np.zeros(len(delays) + 1, bool)
    starts[1:] = ends
    starts[proper[np.searchsorted(proper, text.offsets[:-1])]] = True
    return starts[:-1]
