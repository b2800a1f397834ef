"""Byte-pair encoding (Sennrich, Haddow and Birch, 2016), by subword-nmt."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import redirect_stderr
from pathlib import Path

from subword_nmt.apply_bpe import BPE
lazy from subword_nmt.learn_bpe import learn_bpe

from hybrid.core.errors import ModelError
from hybrid.core.sentences import split_words
from hybrid.formats.text import read_lines

MARK = "@@"  # ends a piece that the next one continues


class Subwords:
    def __init__(self, codes: Sequence[str]) -> None:
        """`codes` are the lines of subword-nmt's file: a version, and then the merges."""
        self.codes = list(codes)
        self._encoder = BPE(io.StringIO("\n".join(codes)), separator=MARK) if codes[1:] else None

    @classmethod
    def learn(cls, words: Counter[str], merges: int) -> Subwords:
        counts = [f"{word} {count}" for word, count in words.items()]
        codes = io.StringIO("#version: 0.2\n")
        if any(len(word) > 1 for word in words):
            with redirect_stderr(io.StringIO()):  # its progress bar
                learn_bpe(counts, codes, merges, is_dict=True)
        return cls(codes.getvalue().removesuffix("\n").split("\n"))

    @classmethod
    def load(cls, path: Path) -> Subwords:
        codes = read_lines(path)
        for number, line in enumerate(codes, 1):
            if len(line.split(" ")) != 2:
                raise ModelError(f"{path}:{number}: is not a pair of subwords; restore the file")
        return cls(codes)

    def pieces(self, word: str) -> list[str]:
        return self._encoder.segment_tokens([word]) if self._encoder else [word]


def word_counts(lines: Iterable[str]) -> Counter[str]:
    return Counter(word for line in lines for word in split_words(line))


def joined(pieces: Sequence[str]) -> tuple[list[str], list[int]]:
    """Return the words, and the word of each piece."""
    words: list[str] = []
    owners, is_open = [], False
    for piece in pieces:
        text = piece.removesuffix(MARK) or piece
        if is_open:
            words[-1] += text
        else:
            words.append(text)
        owners.append(len(words) - 1)
        is_open = text != piece
    return words, owners
