"""Outputs that appear whole or not at all."""

import atexit
import errno
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count, takewhile
from pathlib import Path

from hybrid.core.errors import InputError

SCRATCH_PREFIX = ".partial-"


def scratch_beside(path: Path) -> Path:
    """Return an unused name in the same folder, with the same suffixes."""
    return path.with_name(f"{SCRATCH_PREFIX}{uuid.uuid4().hex[:8]}-{path.name}")


def check_writable(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Fail now, rather than after long work, if the file `path` cannot or must not be made."""
    if path.is_file() and any(each.exists() and path.samefile(each) for each in inputs):
        raise InputError(f"{path}: is also an input; write to another file")
    if path.is_dir():
        raise InputError(f"{path}: is a folder; name a file to write")
    if not path.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist; create it first")


def require_new_folder(path: Path) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path}: exists already; name a new folder, or remove this one")


def keep_copy(path: Path) -> Path:
    """Copy a file that is about to be replaced to the first free `NAME.old1`, `NAME.old2`..."""
    names = (path.with_name(f"{path.name}.old{number}") for number in count(1))
    copy = next(name for name in names if not name.exists())
    with atomic_file(copy) as scratch:
        shutil.copyfile(path, scratch)
    return copy


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a path to write, which replaces `path` if the block succeeds."""
    check_writable(path)
    if path.exists() and not path.is_file():  # a pipe or a device must be written, not replaced
        yield path
        return
    scratch = scratch_beside(path.resolve())
    with _tidying(path, lambda: scratch.unlink(missing_ok=True)):
        yield scratch
        scratch.replace(path.resolve())


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder, which replaces the folder `path` if the block succeeds."""
    path = path.resolve()
    scratch, retired = scratch_beside(path), scratch_beside(path)

    def tidy() -> None:
        if retired.exists() and not path.exists():
            retired.rename(path)
        shutil.rmtree(scratch, ignore_errors=True)
        shutil.rmtree(retired, ignore_errors=True)

    with _tidying(path, tidy):
        scratch.mkdir(parents=True)
        yield scratch
        if path.exists():
            path.rename(retired)
        scratch.rename(path)


@contextmanager
def _tidying(path: Path, tidy: Callable[[], None]) -> Iterator[None]:
    """Tidy up when the block ends, or when the program is made to end inside it."""
    atexit.register(tidy)
    try:
        with writing_in(path.parent):
            yield
    finally:
        tidy()
        atexit.unregister(tidy)


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    """The system does not say which disk is full."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        parts = takewhile(lambda part: not part.startswith(SCRATCH_PREFIX), folder.absolute().parts)
        raise InputError(
            f"{Path(*parts)}: no room to write there ({error.strerror}); free some space, or "
            "use another folder"
        ) from None
