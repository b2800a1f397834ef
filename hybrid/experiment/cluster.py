"""Running steps on a Dask cluster, whose workers share the output folder."""

import logging
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hybrid.core.atomic import SCRATCH_PREFIX
from hybrid.core.budget import stated_memory
from hybrid.core.errors import ToolError
from hybrid.core.extras import optional
from hybrid.experiment.store import Finished, Work
lazy from hybrid.experiment.workers import Needs, Orders, perform

_CONNECTING, _FIRST_WORKER = 10, 60  # seconds to wait

log = logging.getLogger(__name__)


class ClusterRunner:
    def __init__(self, client: Any, orders: Orders) -> None:
        self._client, self._orders = client, orders
        self._running, self._works = _dask().as_completed(loop=client.loop), dict[str, Work]()

    @property
    def is_full(self) -> bool:
        return False

    def start(self, work: Work) -> None:
        key = f"{work.folder.name}-{self._orders.needs.witness.name}"
        self._works[key] = work
        self._running.add(self._client.submit(partial(perform, self._orders, work), key=key))

    def wait(self) -> tuple[Work, Finished]:
        future = next(self._running)
        work = self._works.pop(future.key)
        try:
            finished, said = future.result()
        except _dask().KilledWorker:
            raise ToolError(
                f"workers died again and again in the step '{work.name}'; give them more memory, "
                "or a lower --memory"
            ) from None
        except CancelledError:
            raise ToolError("the scheduler was lost; run again, to go on from here") from None
        future.release()  # else it would be redone if its worker died
        for level, message in said:
            log.log(level, "%s", message)
        return work, finished


@contextmanager
def cluster_runner(
    address: str, store: Path, inputs: Iterable[Path], plugins: Iterable[str], threads: int
) -> Iterator[ClusterRunner]:
    """Connect, and check that each worker has the folder `store`, the inputs and the same code."""
    dask = _dask()
    try:
        client = dask.Client(address, timeout=_CONNECTING, set_as_default=False)
    except OSError, ValueError, TypeError, RuntimeError:
        raise ToolError(
            f"{address}: no Dask scheduler answers there; start one with `dask scheduler`, and "
            "give its address, as in tcp://127.0.0.1:8786"
        ) from None
    with client, TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=store.absolute()) as witness:
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER)
        except TimeoutError:
            raise ToolError(f"{address}: has no worker; start some with `dask worker`") from None
        needs = Needs.here(Path(witness), inputs, plugins)
        for worker, lack in client.run(Needs.lack, needs, on_error="return").items():
            if isinstance(lack, Exception):
                lack = f"cannot run hybrid ({lack}); install the same release there"
            if lack:
                raise ToolError(f"the worker {worker} {lack}")
        yield ClusterRunner(client, Orders(needs, threads, stated_memory()))


def _dask() -> Any:
    return optional("distributed", "--scheduler")
