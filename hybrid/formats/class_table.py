"""The generation table that gives each target word two more factors: its class and its ending."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from hybrid.core.errors import ModelError
from hybrid.core.sentences import split_words
from hybrid.formats.text import read_lines, write_lines

CLASS_TABLE = "word-classes.gz"
FACTORS = (1, 2)
_ENDING_LETTERS = 2


def ending_of(word: str) -> str:
    return f"{'C' * word[0].isupper()}-{word[-_ENDING_LETTERS:]}"


class ClassTable:
    def __init__(self, factors: Mapping[str, str]) -> None:
        """`factors` are written `class|ending`."""
        self.factors = factors

    @classmethod
    def read(cls, path: Path) -> ClassTable:
        rows = list(map(split_words, read_lines(path)))
        for number, row in enumerate(rows, 1):
            if len(row) != 3 or row[1].count("|") != 1:
                raise ModelError(f"{path}:{number}: is not `word class|ending 1`; correct it")
        return cls({word: factors for word, factors, _ in rows})

    def write(self, path: Path) -> None:
        write_lines(path, (f"{word} {factors} 1" for word, factors in self.factors.items()))

    def of(self, word: str) -> str:
        """A new word has the class that is commonest among words with its ending."""
        if word in self.factors:
            return self.factors[word]
        return self._by_ending.get(ending_of(word)) or f"UNK|{ending_of(word)}"

    def extended(self, words: Iterable[str]) -> ClassTable:
        return ClassTable({**self.factors, **{word: self.of(word) for word in words}})

    @cached_property
    def _by_ending(self) -> dict[str, str]:
        rarest_first = reversed(Counter(self.factors.values()).most_common())
        return {factors.partition("|")[2]: factors for factors, _ in rarest_first}
