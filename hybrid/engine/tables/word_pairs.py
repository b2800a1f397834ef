"""What a finished phrase table says about single words: which it knows, and how they translate."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.cache import compiled
from hybrid.core.sentences import Sentences
from hybrid.core.strings import Strings
from hybrid.formats.table_kind import inspect_table
from hybrid.formats.table_reader import read_table
from hybrid.formats.word_tables import WordPairs

_SIDES = ("source", "target")


def read_word_pairs(table: Path, threads: int = 1) -> tuple[WordPairs, Array]:
    """Return the rows with one word a side, by first factor, and their counts.

    A row without a count has its p(e|f) instead.
    """
    arrays = compiled(_compile_word_pairs, table, threads=threads)
    packed = (Strings(arrays[f"{side}_letters"], arrays[f"{side}_offsets"]) for side in _SIDES)
    words = [strings.pick(np.arange(len(strings.offsets) - 1)) for strings in packed]
    return WordPairs(words[0], words[1], arrays["source"], arrays["target"]), arrays["counts"]


def word_counts(tables: list[Path], side: int, threads: int = 1) -> Counter[str]:
    """Count the source words (side 0) or target words (side 1) that the tables translate alone."""
    found: Counter[str] = Counter()
    for table in tables:
        pairs, counts = read_word_pairs(table, threads)
        pairs = pairs.swapped() if side else pairs
        totals = np.ceil(np.bincount(pairs.first, counts)).astype(int).tolist()
        found.update(dict(zip(pairs.first_words, totals, strict=True)))
    return found


def word_translations(tables: Iterable[Path]) -> Iterator[tuple[str, str, float]]:
    """Yield word pairs, each with the chance of the second given the first."""
    for pairs, counts in map(read_word_pairs, tables):
        chances = counts / np.maximum(np.bincount(pairs.first, counts)[pairs.first], 1e-9)
        for first, second, chance in zip(
            pairs.first.tolist(), pairs.second.tolist(), chances.tolist(), strict=True
        ):
            yield pairs.first_words[first], pairs.second_words[second], chance


def _compile_word_pairs(path: Path, threads: int) -> dict[str, Array]:
    kind = inspect_table(path)
    length = 1 + kind.has_rules  # a rule's sides end in a label
    rows: list[list[str]] = []
    counts = [np.empty(0, np.float32)]
    for block in read_table(path, kind.shape, "the table", threads):
        single = (block.rows["source_length"] == length) & (block.rows["target_length"] == length)
        lines = block.text_of(single).tobytes().decode(errors="replace").split("\n")[:-1]
        rows += [line.split("|||", 2) for line in lines]
        stated = block.rows["counts"][single, 2]
        counts.append(np.where(stated >= 0, stated, block.scores[single, 2 * (kind.scores > 2)]))
    arrays = {"counts": np.concatenate(counts)}
    for at, side in enumerate(_SIDES):
        firsts = (row[at].encode().split()[0].partition(b"|")[0].decode() or "|" for row in rows)
        text = Sentences.encode([" ".join(firsts)])
        letters = Strings.pack(text.words)
        arrays |= {side: text.tokens, f"{side}_letters": letters.data}
        arrays[f"{side}_offsets"] = letters.offsets
    return arrays
