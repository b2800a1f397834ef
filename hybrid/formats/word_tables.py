"""Lexical and generation tables: two words and their probabilities on each line."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.errors import InputError
from hybrid.core.sentences import Sentences, split_words
from hybrid.core.strings import Strings
from hybrid.core.tape import blocks_of
from hybrid.formats.columns import choice_column, join_columns, picked
from hybrid.formats.extract_files import parse_amounts
from hybrid.formats.text import read_lines, write_blocks

DECIMALS = 7
_ROWS_AT_ONCE = 1 << 18


class WordPairs(NamedTuple):
    first_words: list[str]
    second_words: list[str]
    first: Array  # indices into `first_words`
    second: Array

    def swapped(self) -> WordPairs:
        return WordPairs(self.second_words, self.first_words, self.second, self.first)


def read_lexical_table(path: Path) -> tuple[WordPairs, Array]:
    """Return the pairs, and the number that follows each."""
    rows = [split_words(line) or ["\0", "\0", "0"] for line in read_lines(path)]
    for number, row in enumerate(rows, 1):
        if len(row) != 3:
            raise InputError(f"{path}:{number}: expected two words and a number; correct the line")
    first, second = (Sentences.encode([" ".join([row[at] for row in rows])]) for at in (0, 1))
    pairs = WordPairs(first.words, second.words, first.tokens, second.tokens)
    return pairs, parse_amounts([row[2] for row in rows], path)


def write_word_table(path: Path, pairs: WordPairs, *probabilities: Array) -> None:
    spellings = Strings.pack(pairs.first_words), Strings.pack(pairs.second_words)
    separators = [" ", " ", *["  "] * (len(probabilities) - 1), "\n"]  # spaced as Moses does

    def render(rows: Array) -> memoryview:
        columns = list(map(picked, spellings, (pairs.first[rows], pairs.second[rows]), strict=True))
        for column in probabilities:
            values, index = np.unique(column[rows], return_inverse=True)
            columns.append(choice_column([f"{x:.{DECIMALS}f}" for x in values.tolist()], index))
        return join_columns(list(zip(columns, separators, strict=True)))

    write_blocks(path, map(render, blocks_of(np.arange(len(pairs.first)), _ROWS_AT_ONCE)))
