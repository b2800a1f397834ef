"""What a Dask worker does: check that it fits the run, and perform steps and shards."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, NamedTuple

import distributed

from hybrid.core.budget import LEAST_MEMORY, USUAL_SHARE, limited, stated_memory
from hybrid.core.errors import ToolError
from hybrid.core.fingerprint import code_fingerprint, file_fingerprint, fingerprint
from hybrid.core.shards import spread_over
from hybrid.experiment.store import Finished, Work, find_finished
from hybrid.plugins.registry import GROUP

type Said = list[tuple[int, str]]  # log messages, each with its level


class Needs(NamedTuple):
    """What every worker must have."""

    witness: Path  # a folder that the run has just made in its output folder
    inputs: dict[Path, int]  # with their sizes
    code: str
    plugins: dict[str, str | None]

    @classmethod
    def here(cls, witness: Path, inputs: Iterable[Path], plugins: Iterable[str]) -> Needs:
        sizes = {path: path.stat().st_size for path in inputs}
        return cls(witness, sizes, _own_code(), {name: _plugin_code(name) for name in plugins})

    def lack(self) -> str | None:
        """Say what this process lacks, and what to do."""
        if self.code != _own_code():
            return "has other code of hybrid; install the same release there, and restart it"
        for name, code in self.plugins.items():
            if (own := _plugin_code(name)) != code:
                problem = "has another version of" if own else "lacks"
                return f"{problem} the plugin '{name}'; install the same one there, and restart it"
        try:
            (self.witness / "worker").touch()
        except OSError as error:
            return (
                f"cannot write in {self.witness.parents[1]} ({error.strerror}); choose an output "
                "folder that all machines share under one path"
            )
        for path, size in self.inputs.items():
            if not path.is_file() or path.stat().st_size != size:
                return f"does not see {path}; put it where all machines share it under one path"
        return None


class Orders(NamedTuple):
    needs: Needs
    threads: int
    memory: int | None


def perform(orders: Orders, work: Work) -> tuple[Finished, Said]:
    """A worker may have finished the step already, and died before it could say so."""
    with _following(orders), spread_over(_Cluster(orders)), _listening() as said:
        return find_finished(work.folder) or work.perform(orders.threads), said


def _perform_shard(orders: Orders, function: Callable[[Any], Any], item: Any) -> Any:
    with _following(orders):
        return function(item)


class _Cluster(NamedTuple):
    orders: Orders

    @property
    def size(self) -> int:
        return sum(distributed.get_client().nthreads().values())

    def map(self, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        # While a step waits for its shards, its thread is free to run them.
        with distributed.worker_client() as client:
            tasks = (partial(_perform_shard, self.orders, function, item) for item in items)
            futures = [client.submit(task, pure=False) for task in tasks]
            return iter([future.result() for future in futures])


@contextmanager
def _following(orders: Orders) -> Iterator[None]:
    worker = distributed.get_worker()
    if lack := orders.needs.lack():  # it may have joined after the start
        raise ToolError(f"the worker {worker.address} {lack}")
    share = USUAL_SHARE * (worker.memory_manager.memory_limit or 0) / worker.state.nthreads
    memory = orders.memory or stated_memory() or (max(int(share), LEAST_MEMORY) if share else None)
    with limited(memory):
        yield


@contextmanager
def _listening() -> Iterator[Said]:
    """Gather this thread's messages, which the user would otherwise never see."""
    said, thread, log = list[tuple[int, str]](), threading.get_ident(), logging.getLogger("hybrid")

    class Listener(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                said.append((record.levelno, record.getMessage()))

    log.setLevel(logging.INFO)
    log.addHandler(listener := Listener())
    try:
        yield said
    finally:
        log.removeHandler(listener)


@cache
def _own_code() -> str:
    sources = Path(__file__).parents[1].rglob("*.py")
    return fingerprint(sorted(map(file_fingerprint, sources)))


@cache
def _plugin_code(name: str) -> str | None:
    installed = entry_points(group=GROUP)
    return code_fingerprint(installed[name].load().__module__) if name in installed.names else None
