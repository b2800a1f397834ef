"""Keeping mapped files within the memory budget.

The system could drop their pages at any time, but Dask and batch systems count them against a
process, and one lookup may map megabytes. Letting go is safe even under a running kernel, since a
page comes back from the system's cache when it is touched.
"""

import mmap
import time
from threading import Lock, Thread
from weakref import WeakKeyDictionary

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.budget import LEAST_MEMORY, memory_limit, used_memory

_SHARE = 0.5  # of the limit; between two looks, a search maps much more
_INTERVAL = 0.01  # seconds

_sizes = WeakKeyDictionary[mmap.mmap, int]()
_changing, _watching = Lock(), Lock()


def release(array: Array) -> None:
    """If it is mapped from a file, let go of the pages that have been touched."""
    if mapping := _mapping_of(array):
        mapping.madvise(mmap.MADV_DONTNEED)


def watched(array: Array) -> Array:
    """Return it. While mapped files are large, they are released whenever memory fills up."""
    if mapping := _mapping_of(array):
        with _changing:
            _sizes[mapping] = len(mapping)
        is_large = _total() > _SHARE * LEAST_MEMORY and _total() > (most := _SHARE * memory_limit())
        if is_large and _watching.acquire(blocking=False):
            Thread(target=_watch, args=[most], daemon=True).start()
    return array


def _watch(most: float) -> None:
    released = 0  # what was in use after the last release, and so is not the files'
    while _total() > most:
        time.sleep(_INTERVAL)
        if used_memory() > max(most, released + most / 2):
            _release_all()
            released = used_memory()
    _watching.release()


def _release_all() -> None:
    with _changing:
        for mapping in _sizes:
            mapping.madvise(mmap.MADV_DONTNEED)


def _total() -> int:
    with _changing:
        return sum(_sizes.values())


def _mapping_of(array: Array) -> mmap.mmap | None:
    base: object = array
    while isinstance(base, np.ndarray | memoryview):
        base = base.base if isinstance(base, np.ndarray) else base.obj
    return base if isinstance(base, mmap.mmap) else None
