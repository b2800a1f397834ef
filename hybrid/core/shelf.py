"""Where the stages of one piece of work leave values for each other: in memory, or on disk."""

import pickle
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from hybrid.core.atomic import SCRATCH_PREFIX, writing_in
from hybrid.core.budget import spill_folder


class Kept[Value](Protocol):
    def get(self) -> Value: ...


@dataclass(frozen=True)
class _Held[Value]:
    value: Value

    def get(self) -> Value:
        return self.value


@dataclass(frozen=True, slots=True)
class _Spilled[Value]:
    path: Path
    offset: int

    def get(self) -> Value:
        with self.path.open("rb") as file:
            file.seek(self.offset)
            return pickle.load(file)


@dataclass(frozen=True)
class Shelf:
    """The folder is private and ends with the work, so only our own pickles are ever read."""

    folder: Path | None

    def put[Value](self, value: Value) -> Kept[Value]:
        return self.put_each([value])[0]

    def put_each[Value](self, values: Iterable[Value]) -> list[Kept[Value]]:
        """Each call has a new file, so a task that is run twice cannot spoil its first result."""
        if self.folder is None:
            return list(map(_Held, values))
        path, kept = self.folder / uuid.uuid4().hex, list[Kept[Value]]()
        with path.open("wb") as file:
            for value in values:
                kept.append(_Spilled(path, file.tell()))
                pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
                del value  # before the next is made
        return kept


@contextmanager
def new_shelf(on_disk: bool) -> Iterator[Shelf]:
    if not on_disk:
        yield Shelf(None)
        return
    with (
        TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=spill_folder()) as folder,
        writing_in(Path(folder)),
    ):
        yield Shelf(Path(folder))
