"""Running a graph of steps, each as soon as its inputs are ready and there is room for it."""

import logging
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from hybrid.core import progress
from hybrid.core.errors import ToolError
from hybrid.core.fingerprint import file_fingerprint
from hybrid.core.step import File, Product, Step, map_files
from hybrid.experiment.graph import StepGraph, step_key
from hybrid.experiment.store import Finished, Work, find_finished
from hybrid.experiment.usage import release_freed_memory

log = logging.getLogger(__name__)


class Runner(Protocol):
    @property
    def is_full(self) -> bool: ...

    def start(self, work: Work) -> None: ...

    def wait(self) -> tuple[Work, Finished]:
        """Return any of the works that were started, once it is finished."""


class LocalRunner:
    """One step at a time, on every core."""

    def __init__(self, threads: int) -> None:
        self._threads, self._started = threads, list[Work]()

    @property
    def is_full(self) -> bool:
        return bool(self._started)

    def start(self, work: Work) -> None:
        self._started.append(work)

    def wait(self) -> tuple[Work, Finished]:
        work = self._started.pop()
        with progress.task(work.name):
            finished = work.perform(self._threads)
        release_freed_memory()
        return work, finished


class Executor:
    """A step is reused when its inputs have the same content, however they came about."""

    def __init__(self, wanted: Iterable[File], store: Path) -> None:
        self._graph, self._store = StepGraph(wanted), store
        self._finished: dict[str, Finished] = {}
        self._hash_input = cache(file_fingerprint)

    def survey(self) -> list[dict[str, Any]]:
        """Say which steps are finished, without doing or writing anything."""
        return [{"name": step.name, "reused": self._reuse(step)} for step in self._graph.in_order()]

    def inputs(self) -> set[Path]:
        """Return the user's files that steps read."""
        found = set[File]()
        map_files([step.arguments for step in self._graph.in_order()], found.add)
        return {file.absolute() for file in found if isinstance(file, Path)}

    def run(self, runner: Runner, absolute: bool = False) -> list[dict[str, Any]]:
        """Finish every step. Return the time and memory that each took, whenever it ran.

        Steps that run elsewhere need `absolute` paths.
        """
        steps, reused = self._graph.in_order(), dict[Step, bool]()
        running: dict[Path, Step] = {}
        locate = Path.absolute if absolute else Path
        with progress.task("steps", len(steps)) as advance:
            while len(self._finished) < len(steps):
                ready = (each for each in steps if each not in reused and self._is_ready(each))
                # Different steps may turn out to have equal inputs. The second waits, and reuses.
                step = next(
                    (each for each in ready if locate(self._folder(each)) not in running), None
                )
                if step is None or runner.is_full:
                    work, finished = runner.wait()
                    self._finished[self._graph.node(running.pop(work.folder))] = finished
                    advance(1)
                    continue
                reused[step] = self._reuse(step)
                log.info(
                    "[%d/%d] %s%s", len(reused), len(steps), step.name, ": reused" * reused[step]
                )
                advance(reused[step])
                if not reused[step]:
                    arguments = map_files(step.arguments, lambda file: locate(self.path(file)))
                    running[folder := locate(self._folder(step))] = step
                    runner.start(Work(step.name, folder, step.action, arguments))
        return [self._record(step, reused[step]) for step in steps]

    def _record(self, step: Step, reused: bool) -> dict[str, Any]:
        finished = self._finished[self._graph.node(step)]
        usage = {"seconds": finished.seconds, "peak_memory_mb": finished.peak_memory_mb}
        return {"name": step.name, "reused": reused, **usage}

    def path(self, file: File) -> Path:
        return self._made(file).folder / file.file if isinstance(file, Product) else file

    def content_hash(self, file: File) -> str:
        if isinstance(file, Product):
            return self._made(file).files[file.file]
        return self._hash_input(file)

    def _made(self, product: Product) -> Finished:
        finished = self._finished[self._graph.node(product.step)]
        if product.file not in finished.files:
            raise ToolError(f"the step '{product.step.name}' did not write '{product.file}'")
        return finished

    def _folder(self, step: Step) -> Path:
        return self._store / f"{step.action.__name__}-{step_key(step, self.content_hash)}"

    def _is_ready(self, step: Step) -> bool:
        return all(node in self._finished for node in self._graph.needs(step))

    def _reuse(self, step: Step) -> bool:
        finished = find_finished(self._folder(step)) if self._is_ready(step) else None
        if finished:
            self._finished[self._graph.node(step)] = finished
        return finished is not None
