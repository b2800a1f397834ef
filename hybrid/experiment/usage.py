"""Watching how much memory a process and its children hold."""

import ctypes
import platform
import sys
from contextlib import suppress
from threading import Event, Thread
from time import thread_time

import psutil

_INTERVAL = 0.05  # seconds between samples
_SHARE = 0.01  # of a core, at most: finding children reads every process of the machine


def release_freed_memory() -> None:
    """Idle taggers hold their models, and glibc keeps what a step's threads freed. Both would count
    against every later step."""
    if loky := sys.modules.get("joblib.externals.loky"):
        loky.get_reusable_executor(reuse=True).shutdown()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


class PeakMemory:
    """Samples resident memory while the block runs. `pid` defaults to this process."""

    def __init__(self, pid: int | None = None) -> None:
        self.megabytes = 0.0
        self._process = psutil.Process(pid)
        self._finished = Event()
        self._watcher = Thread(target=self._watch, daemon=True)

    def __enter__(self) -> PeakMemory:
        self._watcher.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._finished.set()
        self._watcher.join()
        self._sample()

    def _watch(self) -> None:
        pause = 0.0
        while not self._finished.wait(pause):
            start = thread_time()
            self._sample()
            pause = max(_INTERVAL, (thread_time() - start) / _SHARE)

    def _sample(self) -> None:
        with suppress(psutil.Error):  # a child ended meanwhile
            family = [self._process, *self._process.children(recursive=True)]
            resident = sum(process.memory_info().rss for process in family)
            self.megabytes = max(self.megabytes, resident / 1e6)
