"""Cutting a step's work into shards, which run here, or on a cluster."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import pairwise
from typing import Protocol

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.shelf import Kept, Shelf
from hybrid.core.threads import map_in_threads


class Cluster(Protocol):
    @property
    def size(self) -> int:
        """How many tasks it runs at once."""

    def map[Item, Result](
        self, function: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]: ...


_cluster = ContextVar[Cluster | None]("cluster", default=None)


@contextmanager
def spread_over(cluster: Cluster) -> Iterator[None]:
    token = _cluster.set(cluster)
    try:
        yield
    finally:
        _cluster.reset(token)


def shard_count(size: float, most: float, least: float) -> int:
    """Return enough shards for none to be over `most`, and more for a cluster, down to `least`."""
    cluster = _cluster.get()
    return max(1, math.ceil(size / most), min(cluster.size if cluster else 1, int(size / least)))


def cut(sizes: Array, count: int) -> list[slice]:
    """Cut items into at most `count` runs of about equal size."""
    ends = np.cumsum(sizes)
    marks = np.arange(1, count) * sizes.sum() / count
    inner = sorted({end for end in (np.searchsorted(ends, marks) + 1).tolist() if end < len(ends)})
    return [slice(*bounds) for bounds in pairwise([0, *inner, len(sizes)])]


def map_shards[Item, Result](
    function: Callable[[Item], Result], items: list[Item], threads: int = 1
) -> Iterator[Result]:
    """Like `map`. `function` may run twice for an item. Pass large values through a shelf."""
    if (cluster := _cluster.get()) and len(items) > 1:
        return cluster.map(function, items)
    return map_in_threads(function, items, max(1, min(threads, len(items))))


def text_of_shards[Item](
    function: Callable[[Item], Iterable[bytes | memoryview]], items: list[Item], shelf: Shelf
) -> Iterator[bytes | memoryview]:
    """Yield all that `function` yields, item by item."""
    if _cluster.get() and len(items) > 1:
        for blocks in map_shards(partial(_shelved, function, shelf), items):
            yield from (block.get() for block in blocks)
    else:
        for item in items:
            yield from function(item)


def _shelved[Item](
    function: Callable[[Item], Iterable[bytes | memoryview]], shelf: Shelf, item: Item
) -> list[Kept[bytes]]:
    return shelf.put_each(map(bytes, function(item)))
