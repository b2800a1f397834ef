"""How much memory work may take, and where it puts what does not fit."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

lazy import psutil

from hybrid.core.errors import InputError

type Memory = int | str | None  # bytes, or a size such as "8G"

LEAST_MEMORY = 400 * 10**6  # Python and the compiler take over half of this
USUAL_SHARE = 0.7  # of what the system offers
_LEAST_SPARE = 1 / 16  # of the limit, so that work goes on even when the corpus alone fills it
_SIZE = re.compile(r"(\d{1,15}(?:\.\d+)?)\s*(?:([KMGT])(I?)B?|B?)", re.ASCII)
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


class Budget(NamedTuple):
    memory: int | None = None  # bytes
    folder: Path | None = None  # by default, the system's for temporary files


_current = ContextVar("budget", default=Budget())  # noqa: B039 (it is immutable)


@contextmanager
def limited(memory: Memory = None, folder: Path | None = None) -> Iterator[None]:
    """Set the budget of this thread's work. What is not given stays as it is."""
    outer = _current.get()
    token = _current.set(Budget(bytes_of(memory) or outer.memory, folder or outer.folder))
    try:
        yield
    finally:
        _current.reset(token)


def bytes_of(memory: Memory, name: str = "memory") -> int | None:
    if memory is None:
        return None
    match = _SIZE.fullmatch(str(memory).strip().upper())
    if not match:
        raise InputError(f"{name} is '{memory}'; give a size such as 8G or 500M")
    number, unit, is_binary = match.groups()
    size = int(float(number) * (1024 if is_binary else 1000) ** " KMGT".index(unit or " "))
    if size < LEAST_MEMORY:
        raise InputError(f"{name} is '{memory}'; give {LEAST_MEMORY // 10**6}M or more, as in 8G")
    return size


def stated_memory() -> int | None:
    stated = os.environ.get("HYBRID_MEMORY") or None
    return _current.get().memory or bytes_of(stated, "HYBRID_MEMORY")


def used_memory() -> int:
    return psutil.Process().memory_info().rss


def memory_limit() -> float:
    return stated_memory() or USUAL_SHARE * _offered()


def spare_memory() -> int:
    """Return the bytes that this process may still take."""
    limit = memory_limit()
    return int(max(limit - used_memory(), limit * _LEAST_SPARE))


def room_for(item_bytes: float) -> int:
    """Return how many items of this size there is room for."""
    return max(1, int(spare_memory() / item_bytes))


def spill_folder() -> Path | None:
    return _current.get().folder


def folder_beside(output: Path) -> Path | None:
    """Return where to spill for an output: on its disk, unless it is a pipe or a device."""
    return None if output.exists() and not output.is_file() else output.resolve().parent


def _offered() -> int:
    offered = psutil.virtual_memory().available + used_memory()
    with suppress(OSError, ValueError):  # there is no such file, or it says "max"
        return min(offered, int(_CONTAINER_LIMIT.read_text()))
    return offered
