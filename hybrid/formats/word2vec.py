"""Word vectors as text: a word and its numbers on each line, as word2vec and GloVe write them."""

from pathlib import Path

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.errors import InputError
from hybrid.core.sentences import split_words
from hybrid.formats.text import open_bytes, stream_lines, write_lines


def read_word2vec(path: Path) -> tuple[list[str], Array]:
    words, rows = [], list[Array]()
    with open_bytes(path) as stream:
        lines = (line for block in stream_lines(stream, str(path)) for line in block)
        for number, fields in enumerate(map(split_words, lines), 1):
            if not fields or (not rows and len(fields) == 2 and "".join(fields).isdecimal()):
                continue  # word2vec begins with the number of words and of dimensions
            try:
                rows.append(np.array(fields[1:], np.float32))
                if not 0 < len(rows[-1]) == len(rows[0]) or not np.isfinite(rows[-1]).all():
                    raise ValueError
            except ValueError:
                raise InputError(
                    f"{path}:{number}: expected a word and as many numbers as on the other lines; "
                    "save the vectors in word2vec's text format"
                ) from None
            words.append(fields[0])
    if not rows:
        raise InputError(f"{path}: holds no vectors; give word2vec's text format")
    return words, np.vstack(rows)


def write_word2vec(path: Path, words: list[str], matrix: Array) -> None:
    numbers = (" ".join(f"{each:.4g}" for each in row) for row in matrix.tolist())
    rows = map("{} {}".format, words, numbers, strict=True)
    write_lines(path, [f"{len(words)} {matrix.shape[1]}", *rows])
