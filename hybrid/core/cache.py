"""Compiled copies of files: named arrays, keyed by content and mapped into memory."""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.lib import format as npy

from hybrid.core.arrays import Array
from hybrid.core.atomic import atomic_folder
from hybrid.core.budget import limited
from hybrid.core.fingerprint import code_fingerprint, file_fingerprint, fingerprint
from hybrid.core.home import home, note_use, trim_caches
from hybrid.core.mappings import watched
from hybrid.core.tape import write_array

_CHECKSUMS = "checksums.json"
_LARGE = 1 << 27  # bytes
_SETTLED = 3  # seconds; a further change within the tick of a coarse clock would go unseen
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
    return cached(compile_file, [_content_hash(path), settings], path, *settings, **means)


def cached(
    build: Callable[..., Mapping[str, Array]], key: object, *arguments: Any, **means: Any
) -> dict[str, Array]:
    """Return `build(*arguments)` as read-only mapped arrays. `key` stands for the arguments."""

    def save(folder: Path) -> None:
        with limited(folder=folder):
            arrays = build(*arguments, **means)
        for name, array in arrays.items():
            with (folder / f"{name}.npy").open("wb") as file:
                header = npy.header_data_from_array_1_0(array) | {"fortran_order": False}
                npy.write_array_header_1_0(file, header)
                write_array(file, np.atleast_1d(array))

    folder = _filled(build, key, save)
    files = (folder / name for name in _checksums(folder))
    return {file.stem: watched(np.asarray(np.load(file, mmap_mode="r"))) for file in files}


def cached_folder(write: Callable[..., None], key: object, *arguments: Any) -> Path:
    """Return a folder filled by `write(folder, *arguments)`. `key` stands for the arguments."""
    return _filled(write, key, lambda folder: write(folder, *arguments))


def _filled(maker: Callable, key: object, fill: Callable[[Path], None]) -> Path:
    """Kernels trust what they read, so every byte is checked first."""
    folder = (
        home() / "compiled" / fingerprint(code_fingerprint(maker.__module__), maker.__name__, key)
    )
    if not _is_whole(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not _is_whole(folder):  # else another process has just filled it
                with atomic_folder(folder) as scratch:
                    fill(scratch)
                    sums = {file.name: file_fingerprint(file) for file in scratch.iterdir()}
                    (scratch / _CHECKSUMS).write_text(json.dumps([sums, fingerprint(sums)]))
                trim_caches(keep=folder)
    note_use(folder)
    return folder


def _content_hash(path: Path) -> str:
    """A large file is read again only if the system says that it has changed."""
    facts = path.stat()
    if facts.st_size < _LARGE or time.time() - facts.st_ctime < _SETTLED:
        return file_fingerprint(path)
    identity = facts.st_dev, facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns
    note = home() / "hashes" / fingerprint(identity)
    with suppress(OSError, ValueError):
        found, check = note.read_text().split()
        if fingerprint(found) == check:
            return found
    found = file_fingerprint(path)
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(f"{found} {fingerprint(found)}")
    return found


def _checksums(folder: Path) -> dict[str, str]:
    sums, own = json.loads((folder / _CHECKSUMS).read_bytes())
    if fingerprint(sums) != own:
        raise ValueError(folder)
    return sums


def _is_whole(folder: Path) -> bool:
    with suppress(OSError, ValueError, TypeError):
        return all(_content_hash(folder / name) == own for name, own in _checksums(folder).items())
    return False


def pack_lines(lines: Iterable[str]) -> Array:
    """Return strings without line ends as one array, which can be cached."""
    return np.frombuffer("".join([f"{line}\n" for line in lines]).encode(), np.uint8)


def unpack_lines(packed: Array) -> list[str]:
    return str(packed.data, "utf-8").split("\n")[:-1]
