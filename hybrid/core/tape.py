"""Long arrays that move to disk as they outgrow the memory budget."""

import math
import mmap
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO

import numpy as np
from numpy.typing import DTypeLike

from hybrid.core.arrays import Array
from hybrid.core.atomic import writing_in
from hybrid.core.budget import room_for, spill_folder
from hybrid.core.mappings import release

_TAPES = 48  # that may be filling at once, with room left to work in
_BLOCK_BYTES = 1 << 22


class Tape:
    """Rows are appended, and then read as one array, which may be a mapped file."""

    def __init__(self, kind: DTypeLike, *row_shape: int) -> None:
        self._parts = [np.empty((0, *row_shape), kind)]
        self._room, self._folder = room_for(_TAPES), spill_folder() or Path(gettempdir())
        self._file: IO[bytes] | None = None
        self.size = 0

    def extend(self, rows: Array) -> None:
        """`rows` must not change afterwards."""
        self._parts.append(np.ascontiguousarray(rows, self._parts[0].dtype))
        self.size += len(rows)
        self._room -= self._parts[-1].nbytes
        if self._room < 0:
            self._file = self._file or TemporaryFile(dir=self._folder)  # noqa: SIM115
            with writing_in(self._folder):
                self._file.writelines(part.reshape(-1).view(np.uint8) for part in self._parts)
                self._file.flush()
            del self._parts[1:]

    def finished(self) -> Array:
        """Call it once."""
        (empty, *parts), self._parts = self._parts, []
        if not self._file:
            return parts[0] if len(parts) == 1 else np.concatenate([empty, *parts])
        with self._file:
            mapped = mmap.mmap(self._file.fileno(), 0)
        return np.frombuffer(mapped, empty.dtype).reshape(-1, *empty.shape[1:])


def blocks_of(array: Array, rows: int = 0) -> Iterator[Array]:
    """Yield it in slices. The pages of a mapped array do not stay behind in memory."""
    rows = rows or max(1, _BLOCK_BYTES // max(1, array.itemsize * math.prod(array.shape[1:])))
    for start in range(0, len(array), rows):
        yield array[start : start + rows]
        release(array)


def write_array(stream: IO[bytes], array: Array) -> None:
    for block in blocks_of(array):
        stream.write(np.ascontiguousarray(block).reshape(-1).view(np.uint8).data)
