"""Standard input and output, or the files that stand in for them."""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, cast

from hybrid.core.atomic import check_writable
from hybrid.engine.decode.source import Input
from hybrid.formats.conllu import conllu_beside
from hybrid.formats.text import create, encode_lines, open_bytes, require_file, stream_lines


def read_input(path: Path | None, encoding: str) -> Iterator[Input]:
    """Return the input in blocks as it arrives. A missing file is an error at once."""
    name = str(require_file(path)) if path else "standard input"

    def blocks() -> Iterator[Input]:
        standard = nullcontext(cast(io.BufferedIOBase, sys.stdin.buffer))
        with open_bytes(path) if path else standard as stream:
            lines_before = 0
            for lines in stream_lines(stream, name, encoding):
                yield Input(lines, name, lines_before)
                lines_before += len(lines)

    return blocks()


def read_whole(path: Path | None, encoding: str) -> Input:
    """Return all the input, with any CoNLL-U that lies beside it."""
    lines = [line for block in read_input(path, encoding) for line in block.lines]
    return Input(lines, str(path or "standard input"), conllu=conllu_beside(path) if path else None)


def check_output(output: Path | None, *inputs: object) -> None:
    """Refuse now an output that cannot be written, or that is one of the paths in `inputs`."""
    if output:
        check_writable(output, [each for each in inputs if isinstance(each, Path)])


def write_output(path: Path | None, lines: Iterable[str]) -> None:
    with open_output(path) as stream:
        stream.write(encode_lines(lines))


def open_output(path: Path | None) -> AbstractContextManager[IO[bytes]]:
    return create(path) if path and str(path) != "-" else nullcontext(sys.stdout.buffer)
