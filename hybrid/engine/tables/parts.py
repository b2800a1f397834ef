"""Making a table that may not fit in memory, on any number of machines.

Each shard of the corpus deals its pairs to the table's parts, which are ranges of sources. A part
is sorted and counted alone; only the totals of targets reach across parts. The table is the same
for any number of them.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol, Self

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.budget import room_for
from hybrid.core.by_hash import Question, dealt, sums_by_key
from hybrid.core.shards import cut, map_shards, shard_count, text_of_shards
from hybrid.core.shelf import Kept, Shelf, new_shelf
from hybrid.engine.tables.phrases import Phrases, Vocabulary
from hybrid.engine.tables.rows import Rows, Scoring, Totals, scored_text
from hybrid.engine.tables.smoothing import count_counts
from hybrid.formats.text import write_blocks

_FEWEST, _MOST = 2000, 10**8  # occurrences in a shard
_HANDY, _MOST_HANDY_PARTS = 3 * 10**6, 200  # even with memory to spare, larger parts are slower
_MOST_PER_TOKEN = 200  # occurrences; a corpus that fits at this rate is not sampled
_FEWEST_SAMPLED, _SAMPLE_SHARE, _MOST_SAMPLED = 100, 0.01, 20_000  # lines


class Found(Protocol):
    """Occurrences of phrase pairs or rules."""

    @property
    def sources(self) -> Phrases: ...

    def take(self, rows: Array) -> Self:
        """Return a copy that stands alone."""


class Method[Shard, Some: Found, More](Protocol):
    @property
    def vocabularies(self) -> Sequence[Vocabulary]: ...

    @property
    def bytes_each(self) -> int:
        """What an occurrence takes, while its shard or its part is worked on."""

    def extract(self, shard: Shard, threads: int) -> Iterable[Some]: ...

    def condensed(self, found: Iterable[Some]) -> Some: ...

    def rows(self, found: Iterable[Some], threads: int) -> tuple[Rows, More]:
        """Return a part's rows, and whatever else is wanted of them."""


class _Part[More](NamedTuple):
    counted: Kept[tuple[Rows, More]]
    targets: Question
    with_count: Array


type Render[More] = Callable[[Rows, More, Sequence[Vocabulary], int], Iterable[memoryview]]


class Table[More]:
    def __init__(
        self, parts: list[_Part[More]], words: Sequence[Vocabulary], shelf: Shelf, threads: int
    ) -> None:
        self.parts = [part.counted for part in parts]
        self._words, self._shelf, self._threads = shelf.put(words), shelf, threads
        self._targets = sums_by_key([part.targets for part in parts], shelf, threads)
        self._with_count = np.sum([part.with_count for part in parts], axis=0)

    def write(self, path: Path, scoring: Scoring) -> None:
        text_of = partial(_scored, self._words, self._with_count, scoring, self._threads)
        parts = list(zip(self.parts, self._targets, strict=True))
        write_blocks(path, text_of_shards(text_of, parts, self._shelf))

    def write_other(self, path: Path, render: Render[More]) -> None:
        text_of = partial(_rendered, self._words, render, self._threads)
        write_blocks(path, text_of_shards(text_of, self.parts, self._shelf))


@contextmanager
def counted_table[Shard, Some: Found, More](
    method: Method[Shard, Some, More],
    shard_of: Callable[[Array], Shard],
    lengths: Array,
    threads: int,
) -> Iterator[Table[More]]:
    """`shard_of` takes lines of the corpus, whose sources have these `lengths`."""
    lines, bounds = np.arange(len(lengths)), _bounds(method, shard_of, lengths, threads)
    count = len(bounds) + 1
    with new_shelf(count > 1) as shelf:
        if count == 1:
            parts = [_counted(method, method.extract(shard_of(lines), threads), 1, shelf, threads)]
        else:
            kept = shelf.put(method)
            with new_shelf(True) as between:
                shards = between.put_each(shard_of(lines[run]) for run in cut(lengths, count))
                pieces = map_shards(partial(_deal, kept, bounds, between), shards, threads)
                gather = partial(_gather, kept, count, shelf)
                parts = list(map_shards(gather, list(zip(*pieces, strict=True)), threads))
        table = Table(parts, method.vocabularies, shelf, threads)
        del parts
        yield table


def _bounds[Shard](
    method: Method, shard_of: Callable[[Array], Shard], lengths: Array, threads: int
) -> Array:
    """Return the beginnings at which each part but the first starts, judging by a sample."""
    room, tokens, keys = (
        min(room_for(method.bytes_each), _MOST),
        lengths.sum(),
        [np.empty(0, np.int64)],
    )
    if shard_count(tokens * _MOST_PER_TOKEN, min(room, _HANDY), _FEWEST) == 1:
        return keys[0]
    size = min(len(lengths), _FEWEST_SAMPLED + int(_SAMPLE_SHARE * len(lengths)), _MOST_SAMPLED)
    lines = np.sort(np.random.default_rng(0).choice(len(lengths), size, replace=False))
    for found in method.extract(shard_of(lines), threads):
        keys.append(method.vocabularies[0].beginnings(found.sources))
    sample = np.sort(np.concatenate(keys))
    expected = len(sample) * tokens / max(1, lengths[lines].sum())
    most = min(room, max(_HANDY, expected / _MOST_HANDY_PARTS))
    count = shard_count(expected, most if expected <= most else min(most, room / threads), _FEWEST)
    return np.unique(sample[np.arange(1, count) * len(sample) // count])


def _deal(kept: Kept[Method], bounds: Array, shelf: Shelf, shard: Kept) -> list[Kept[Found]]:
    method = kept.get()
    found = method.condensed(method.extract(shard.get(), 1))
    owners = np.searchsorted(bounds, method.vocabularies[0].beginnings(found.sources), "right")
    order, places = dealt(owners, len(bounds) + 1)
    return shelf.put_each(found.take(order[place]) for place in places)


def _gather(kept: Kept[Method], count: int, shelf: Shelf, pieces: Sequence[Kept[Found]]) -> _Part:
    return _counted(kept.get(), (piece.get() for piece in pieces), count, shelf, 1)


def _counted(
    method: Method, found: Iterable[Found], count: int, shelf: Shelf, threads: int
) -> _Part:
    rows, _ = counted = method.rows(found, threads)
    values = np.stack([rows.counts, np.broadcast_to(1.0, len(rows.counts))])
    targets = Question.of(rows.target.keys(), values, count, shelf)
    return _Part(shelf.put(counted), targets, count_counts(rows.counts))


def _scored(
    words: Kept, with_count: Array, scoring: Scoring, threads: int, part: tuple[Kept, Kept[Array]]
) -> Iterator[memoryview]:
    (rows, _), (counts, partners) = part[0].get(), part[1].get()
    return scored_text(rows, Totals(counts, partners, with_count), scoring, words.get(), threads)


def _rendered(words: Kept, render: Render, threads: int, part: Kept) -> Iterable[memoryview]:
    rows, more = part.get()
    return render(rows, more, words.get(), threads)
