"""Pairs of spans in a corpus: a sentence, then a source and a target span, all counted from 0."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from hybrid.core.arrays import Array
from hybrid.formats.text import write_lines


def write_span_pairs(path: Path, rows: Iterable[Sequence[int]]) -> None:
    write_lines(path, (" ".join(map(str, row)) for row in rows))


def read_span_pairs(path: Path) -> Array:
    """Return rows of five numbers. Ends are exclusive."""
    return np.fromfile(path, np.int64, sep=" ").reshape(-1, 5)
