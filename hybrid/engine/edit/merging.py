"""Two phrase tables as one. The first is streamed, and the second is held in memory."""

from bisect import bisect_right
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np

from hybrid.core.arrays import Array, find_sorted
from hybrid.core.atomic import check_writable
from hybrid.core.errors import InputError, suggest
from hybrid.core.names import Name
from hybrid.core.threads import thread_count
from hybrid.formats.table_kind import INDICATOR, TableKind, inspect_table
from hybrid.formats.table_reader import TableBlock, read_table
from hybrid.formats.text import create

Method = Literal["fill-up", "interpolate"]


class _Index(NamedTuple):
    """The second table's keys of one kind, and which of them the first table has too."""

    keys: Array  # ascending, distinct
    row: Array  # one that has each key
    of_row: Array  # each row's key, as an index
    shared: Array  # bool, by key

    @classmethod
    def of(cls, keys: Array) -> _Index:
        distinct, row, of_row = np.unique(keys, return_index=True, return_inverse=True)
        return cls(distinct, row, of_row, np.zeros(len(distinct), bool))


def merge_tables(
    first: Name,
    second: Name,
    output: Name,
    *,
    method: Method = "fill-up",
    weight: float = 0.5,
    threads: int | None = None,
) -> None:
    """Write the pairs of both tables; in order, if the first is in order.

    "fill-up" keeps the first table's scores wherever it has the pair, and adds a score that is
    1 for its pairs and 2.718 for the others (Bisazza et al., 2011). "interpolate" mixes
    the probabilities, giving the second table this `weight`. A table that lacks the phrase that a
    probability is conditioned on has no say in it.
    """
    paths, threads = (Path(first), Path(second)), thread_count(threads)
    if method not in get_args(Method):
        raise InputError(f"the method is '{method}'; {suggest(method, get_args(Method))}")
    if not 0 < weight < 1:
        raise InputError(f"the weight is {weight}; give the second table's share, between 0 and 1")
    check_writable(Path(output), inputs=paths)
    kind, other = map(inspect_table, paths)
    added = list(read_table(paths[1], other.shape, "the table", threads))
    scores = [_conformed(block.scores, other, kind, paths) for block in added]
    indexes = [_Index.of(np.concatenate(keys)) for keys in zip(*map(_keys, added), strict=True)]
    for block in read_table(paths[0], kind.shape, "the table", threads):
        for index, keys in zip(indexes, _keys(block), strict=True):
            found = find_sorted(index.keys, keys)
            index.shared[found[found >= 0]] = True
    merger = _Merger(method, weight, kind, indexes, np.concatenate(scores))
    pending = sorted(merger.new_lines(added))
    with create(Path(output)) as stream:
        done = 0
        for block in read_table(paths[0], kind.shape, "the table", threads):
            lines = _lines(block.text_with(merger.first_scores(block)))
            due = bisect_right(pending, lines[-1], done) if lines else done
            stream.write(b"\n".join([*sorted(lines + pending[done:due]), b""]))
            done = due
        stream.write(b"\n".join([*pending[done:], b""]))


class _Merger(NamedTuple):
    method: Method
    weight: float
    kind: TableKind
    indexes: list[_Index]  # of pairs, sources and targets
    scores: Array  # of the second table

    def first_scores(self, block: TableBlock) -> Array:
        if self.method == "fill-up":
            return np.column_stack([block.scores, np.ones(len(block.rows))])
        pair, *sides = map(
            find_sorted, (index.keys for index in self.indexes), _keys(block), strict=True
        )
        others = self.scores[self.indexes[0].row[pair]] * (pair >= 0)[:, None]
        share = self.weight * self._has_say(pair >= 0, sides[0] >= 0, sides[1] >= 0)
        return (1 - share) * block.scores + share * others

    def new_lines(self, blocks: list[TableBlock]) -> list[bytes]:
        """Return the second table's rows whose pairs the first lacks."""
        shared = [index.shared[index.of_row] for index in self.indexes]
        scores = np.column_stack([self.scores, np.full(len(self.scores), INDICATOR)])
        if self.method == "interpolate":
            scores = self.scores * np.where(self._has_say(*shared), self.weight, 1)
        bounds = np.cumsum([len(block.rows) for block in blocks])[:-1]
        parts = zip(blocks, np.split(scores, bounds), np.split(~shared[0], bounds), strict=True)
        return [
            line
            for block, own, new in parts
            for line in _lines(block._replace(rows=block.rows[new]).text_with(own[new]))
        ]

    def _has_say(self, pair: Array, source: Array, target: Array) -> Array:
        """Mark the scores for which the other table has what they are conditioned on."""
        columns = [target, target, source, source] if self.kind.scores >= 4 else [source] * 3
        columns = (columns + [pair] * self.kind.scores)[: self.kind.scores]
        return np.column_stack(
            [pair if at in self.kind.penalties else each for at, each in enumerate(columns)]
        )


def _keys(block: TableBlock) -> tuple[Array, Array, Array]:
    return block.pair_keys(), block.rows["source_key"], block.rows["target_key"]


def _lines(text: memoryview) -> list[bytes]:
    return text.tobytes().split(b"\n")[:-1]


def _conformed(scores: Array, own: TableKind, wanted: TableKind, paths: tuple[Path, Path]) -> Array:
    """Give the second table's scores the columns of the first. A lone probability is repeated,
    and scores beyond the usual four are dropped."""
    if own[:2] != wanted[:2] or own.has_rules != wanted.has_rules:
        raise InputError(
            f"{paths[1]}: its factors or its kind of rows differ from those of {paths[0]}; "
            "add it as an alternative table instead"
        )
    if own.scores == wanted.scores:
        return scores
    has_others = len(wanted.probabilities) + len(wanted.penalties) < wanted.scores
    if has_others or len(own.probabilities) not in (1, len(wanted.probabilities)):
        raise InputError(
            f"{paths[1]} has {own.scores} scores but {paths[0]} has {wanted.scores}; "
            "add it as an alternative table instead"
        )
    conformed = np.empty((len(scores), wanted.scores), np.float32)
    conformed[:, wanted.probabilities] = scores[:, own.probabilities]
    conformed[:, list(wanted.penalties)] = list(wanted.penalties.values())
    return conformed
