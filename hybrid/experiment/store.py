"""Finished steps on disk, each in a folder named by a hash of its code, settings and inputs."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from hybrid.core.atomic import atomic_folder
from hybrid.core.budget import limited
from hybrid.core.errors import HybridError
from hybrid.core.fingerprint import file_fingerprint
from hybrid.core.step import Job
from hybrid.experiment.usage import PeakMemory
from hybrid.formats.json_file import read_json, write_json

_RECORD = "step.json"


class Finished(NamedTuple):
    folder: Path
    files: dict[str, str]  # the content hash of each
    seconds: float
    peak_memory_mb: float


def files_in(folder: Path) -> dict[str, Path]:
    """Return them by name, with those one level down, as an on-disk table has them."""
    paths = sorted([*folder.glob("*"), *folder.glob("*/*")])
    return {path.relative_to(folder).as_posix(): path for path in paths if path.is_file()}


def find_finished(folder: Path) -> Finished | None:
    """Return the step in `folder`, unless it is absent or its files have changed since."""
    with suppress(HybridError, OSError, TypeError):
        finished = Finished(folder, **read_json(folder / _RECORD))
        if finished.files == {name: file_fingerprint(folder / name) for name in finished.files}:
            return finished
    return None


class Work(NamedTuple):
    """A step whose inputs are ready."""

    name: str
    folder: Path
    action: Callable[..., None]
    arguments: dict[str, Any]

    def perform(self, threads: int) -> Finished:
        """It runs in a scratch folder, which becomes `folder` only once it is complete."""
        with atomic_folder(self.folder) as scratch:
            start = perf_counter()
            with PeakMemory() as memory, limited(folder=self.folder.parent):
                self.action(Job(scratch, threads), **self.arguments)
            record = {
                "seconds": round(perf_counter() - start, 3),
                "peak_memory_mb": round(memory.megabytes),
                "files": {name: file_fingerprint(file) for name, file in files_in(scratch).items()},
            }
            write_json(scratch / _RECORD, record)
        return Finished(self.folder, **record)  # type: ignore[arg-type]
