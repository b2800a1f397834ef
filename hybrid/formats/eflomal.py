"""eflomal's input. A text is a header, then each sentence as its length and its word ids."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.sentences import Sentences
from hybrid.core.strings import Strings
from hybrid.core.tape import blocks_of
from hybrid.formats.columns import join_columns, phrase_column
from hybrid.formats.text import write_lines


class Priors(NamedTuple):
    """Counts that sampling starts from."""

    source: Array  # word ids
    target: Array
    counts: Array  # of each such pair
    jumps: Sequence[dict[int, float]]  # for each direction
    fertilities: dict[int, float]  # of every word


def write_eflomal_text(path: Path, text: Sentences) -> None:
    numerals = Strings.pack(map(str, range(max(len(text.words), text.lengths.max() + 1))))
    with path.open("wb") as file:
        file.write(b"%d %d\n" % (len(text.lengths), len(text.words)))
        for block in text.in_blocks():
            numbers = np.insert(block.tokens, block.offsets[:-1], block.lengths)
            starts = block.offsets[:-1] + np.arange(len(block.lengths))
            column = phrase_column(numerals, numbers, starts, block.lengths + 1)
            file.write(join_columns([(column, "\n")]))


def write_priors(path: Path, priors: Priors, source_words: int, target_words: int) -> None:
    """Here word ids start at 1, after NULL. Both directions get the same fertilities."""
    pairs = np.column_stack([priors.source + 1, priors.target + 1, priors.counts])
    fertilities, sizes = priors.fertilities.items(), (source_words, target_words)
    counts = [len(pairs), *map(len, priors.jumps), *(size * len(fertilities) for size in sizes)]
    lines = chain(
        [" ".join(map(str, [source_words + 1, target_words + 1, *counts]))],
        (f"{f:.0f} {e:.0f} {n:g}" for rows in blocks_of(pairs) for f, e, n in rows.tolist()),
        (f"{jump} {count:g}" for own in priors.jumps for jump, count in own.items()),
        (
            f"{at + 1} {n} {count:g}"
            for size in sizes
            for at in range(size)
            for n, count in fertilities
        ),
    )
    write_lines(path, lines)
