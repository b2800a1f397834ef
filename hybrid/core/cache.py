"""Compiled copies of files: named arrays, keyed by content and mapped into memory."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from filelock import FileLock

from hybrid.core.arrays import Array
from hybrid.core.atomic import atomic_folder
from hybrid.core.fingerprint import code_fingerprint, file_fingerprint, fingerprint
from hybrid.core.home import home

SIZE_LIMIT = 8 << 30  # bytes; past it, the copies used longest ago are deleted
_INDEX = "arrays.txt"
_transient: set[Path] = set()


@contextmanager
def transient_folder() -> Iterator[Path]:
    """Yield a folder for files that are used once, and so get no lasting compiled copy."""
    with TemporaryDirectory(prefix="hybrid-") as name:
        _transient.add(Path(name))
        try:
            yield Path(name)
        finally:
            _transient.remove(Path(name))


def compiled(
    compile_file: Callable[..., Mapping[str, Array]], path: Path, *settings: Any, **means: Any
) -> dict[str, Array]:
    """Return `compile_file(path, *settings)` as read-only mapped arrays, compiling only once.

    `means` are passed on too, but must not affect the result.
    """
    if path.parent in _transient:
        arrays = {name: np.array(a) for name, a in compile_file(path, *settings, **means).items()}
        for array in arrays.values():
            array.flags.writeable = False  # else kernels would be compiled again for this type
        return arrays
    return cached(compile_file, [file_fingerprint(path), settings], path, *settings, **means)


def cached(
    build: Callable[..., Mapping[str, Array]], key: object, *arguments: Any, **means: Any
) -> dict[str, Array]:
    """Return `build(*arguments)` as read-only mapped arrays. `key` stands for the arguments."""
    code = code_fingerprint(build.__module__)
    folder = home() / "compiled" / fingerprint(code, build.__name__, key)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        with suppress(OSError, ValueError, EOFError):  # absent or damaged: compile it again
            return _open(folder)
        arrays = dict(build(*arguments, **means))
        with atomic_folder(folder) as scratch:
            for name, array in arrays.items():
                np.save(scratch / f"{name}.npy", array)
            (scratch / _INDEX).write_text(" ".join(arrays), "utf-8")
        _evict(keep=folder)
        return _open(folder)


def _open(folder: Path) -> dict[str, Array]:
    names = (folder / _INDEX).read_text("utf-8").split()
    arrays = {name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in names}
    (folder / _INDEX).touch()
    return arrays


def _evict(keep: Path) -> None:
    with suppress(FileNotFoundError):  # another process is evicting too
        indexes = keep.parent.glob(f"[!.]*/{_INDEX}")
        total = 0
        for index in sorted(indexes, key=lambda file: -file.stat().st_mtime):
            total += sum(file.stat().st_size for file in index.parent.iterdir())
            if total > SIZE_LIMIT and index.parent != keep:
                shutil.rmtree(index.parent)


def pack_lines(lines: Iterable[str]) -> Array:
    """Return strings without line ends as one array, which can be cached."""
    return np.frombuffer("".join([f"{line}\n" for line in lines]).encode(), np.uint8)


def unpack_lines(packed: Array) -> list[str]:
    return str(packed.data, "utf-8").split("\n")[:-1]
