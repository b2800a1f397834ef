"""The one reader of text files, compressed or not. Only LF ends a line."""

import codecs
import io
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import batched, chain, islice
from pathlib import Path
from typing import IO, cast

from xopen import xopen

from hybrid.core.atomic import atomic_file
from hybrid.core.errors import HybridError, InputError

UTF8 = "utf-8"
COMPRESSIONS = ("", ".gz", ".xz", ".bz2", ".zst")
_BLOCK_BYTES, _BLOCK_LINES = 1 << 20, 1 << 12
# To Moses a no-break space is a letter. It is a space only in a file with no other, or beside |||.
_NO_BREAK = "\N{NO-BREAK SPACE}".encode()
_ANY_NO_BREAK = re.compile(_NO_BREAK)
_NO_BREAK_BETWEEN_FIELDS = re.compile(rb"\xc2\xa0(?:(?<=\|\|\|..)|(?=\|\|\|))")


def without_compression(path: Path) -> Path:
    return path.with_suffix("") if path.suffix in COMPRESSIONS else path


def require_file(path: Path) -> Path:
    if path.is_dir():
        raise InputError(f"{path}: is a folder; name a file")
    if not path.exists():
        raise InputError(f"{path}: no such file; check the path")
    return path


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedIOBase]:
    """Open a file for a block that does nothing but read it."""
    try:
        with xopen(require_file(path), "rb", threads=0) as stream:
            yield cast(io.BufferedIOBase, stream)
    except Exception as error:  # each decompressor has exceptions of its own
        if isinstance(error, HybridError | MemoryError) or getattr(error, "errno", None):
            raise
        raise InputError(f"{path}: the compressed file is damaged ({error}); restore it") from None


@contextmanager
def create(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that appears only when complete, compressed as its suffix says."""
    with atomic_file(path) as scratch, xopen(scratch, "wb", compresslevel=1, threads=0) as stream:
        yield stream


def stream_lines(stream: io.BufferedIOBase, name: str, encoding: str = UTF8) -> Iterator[list[str]]:
    """Yield lines in blocks, each as soon as it has arrived, so that a pipe can be a dialogue."""
    decoder = _decoder(encoding)
    lines_read, unfinished, at_end = 0, "", False
    while not at_end:
        block = stream.read1(_BLOCK_BYTES)
        at_end = not block
        try:
            text = unfinished + decoder.decode(block, final=at_end)
        except UnicodeError as error:
            line = lines_read + _lines_before(error, encoding) + 1
            raise InputError(
                f"{name}:{line}: not {encoding} text; convert it, or name its encoding with "
                "--encoding (`encoding` in an experiment file)"
            ) from None
        *lines, unfinished = (text + "\n" if at_end and text else text).split("\n")
        lines_read += len(lines)
        if lines:
            # A byte-order mark can start any line of files that were concatenated.
            yield [line.removeprefix("\ufeff").removesuffix("\r") for line in lines]


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # refuses codecs that are not text encodings, such as base64
        return codecs.getincrementaldecoder(encoding)()
    except LookupError:
        raise InputError(f"unknown encoding '{encoding}'; use a name such as cp1252") from None


def _lines_before(error: UnicodeError, encoding: str) -> int:
    if not isinstance(error, UnicodeDecodeError):
        return 0
    return error.object[: error.start].decode(encoding, "ignore").count("\n")


def line_blocks(path: Path, encoding: str = UTF8) -> Iterator[list[str]]:
    with open_bytes(path) as stream:
        yield from stream_lines(stream, str(path), encoding)


def each_line(path: Path, encoding: str = UTF8) -> Iterator[str]:
    return chain.from_iterable(line_blocks(path, encoding))


def read_lines(path: Path, encoding: str = UTF8) -> list[str]:
    return list(each_line(path, encoding))


def each_record(path: Path, encoding: str = UTF8) -> Iterator[str]:
    """Read a file whose lines nothing counts. If lone CRs ended them, they would pass for one."""
    lines = each_line(path, encoding)
    first = [*islice(lines, 2)]
    if len(first) == 1 and "\r" in first[0]:
        raise InputError(f"{path}:1: its lines end in a lone CR; save it with LF or CRLF")
    return chain(first, lines)


def read_records(path: Path, encoding: str = UTF8) -> list[str]:
    return list(each_record(path, encoding))


def encode_lines(lines: Iterable[str]) -> bytes:
    return "\n".join(chain(lines, [""])).encode()


def write_lines(path: Path, lines: Iterable[str]) -> None:
    write_blocks(path, map(encode_lines, batched(lines, _BLOCK_LINES, strict=False)))


def write_blocks(path: Path, blocks: Iterable[bytes | memoryview]) -> None:
    """The compressor gets pieces of one size, so that the file is the same for any blocks."""
    with create(path) as stream:
        waiting = bytearray()
        for block in blocks:
            waiting += block
            while len(waiting) >= _BLOCK_BYTES:
                stream.write(waiting[:_BLOCK_BYTES])
                del waiting[:_BLOCK_BYTES]
        stream.write(waiting)


def byte_blocks(path: Path, size: int = 4 << 20) -> Generator[bytes]:
    """Yield a UTF-8 model file in blocks of whole lines, each ending in LF, for a kernel."""
    with open_bytes(path) as stream:
        block = stream.read(size).removeprefix(codecs.BOM_UTF8)
        separating = _ANY_NO_BREAK if b" " not in block else _NO_BREAK_BETWEEN_FIELDS
        while block:
            block += stream.readline()
            if _NO_BREAK[-1] in block and _NO_BREAK in block:  # one byte is found much faster
                block = separating.sub(b" ", block)
            yield block if block.endswith(b"\n") else block + b"\n"
            block = stream.read(size)


def require_same_length(
    first: object, first_count: int, second: object, second_count: int, unit: str = "line"
) -> None:
    if first_count != second_count:
        raise InputError(
            f"{first} has {first_count} {unit}s but {second} has {second_count}; "
            f"they must match {unit} by {unit}"
        )


def as_lines(lines: Iterable[str]) -> list[str]:
    """Return a caller's lines as a list, refusing a lone string, which would be read as letters."""
    if isinstance(lines, str | bytes):
        raise InputError("expected a list of lines but got one string; wrap it as [text]")
    return list(lines)
