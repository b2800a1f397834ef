"""Pruning a phrase table by count, significance and rank, in bounded memory."""

import math
from pathlib import Path

import numpy as np

from hybrid.core.arrays import Array, run_offsets
from hybrid.core.atomic import check_writable
from hybrid.core.errors import InputError
from hybrid.core.kernels import inline, kernel
from hybrid.core.names import Name
from hybrid.core.threads import thread_count
from hybrid.engine.decode.options import ranks_within
from hybrid.engine.edit.selecting import Selected, select_rows
from hybrid.formats.table_kind import inspect_table
from hybrid.formats.table_reader import TableBlock, read_table

_MARGINS = {"a+e": 0.001, "a-e": -0.001}  # around the significance of a pair of singletons
_REMEMBERED_SOURCES = 1 << 22


def prune_table(
    table: Name,
    output: Name,
    *,
    min_count: float | None = None,
    significance: float | str | None = None,
    top: int | None = None,
    column: int | None = None,
    threads: int | None = None,
) -> Selected:
    """Apply the given tests in this order, and write the rows that pass.

    `significance` is the least -ln p of Fisher's exact test on a row's counts (Johnson et al.,
    2007). "a+e" just removes pairs whose three counts are 1, and "a-e" just keeps them. `top`
    keeps that many rows of each source, by the score in `column`: from 0, by default p(e|f).
    """
    path, threads = Path(table), thread_count(threads)
    check_writable(Path(output), inputs=[path])
    kind = inspect_table(path)
    if min_count is None and significance is None and top is None:
        raise InputError("nothing to prune by; give --min-count, --significance or --top")
    column = (2 if kind.scores > 2 else 0) if column is None else column
    if not 0 <= column < kind.scores or (top is not None and top < 1):
        raise InputError(f"give a top of 1 or more, and a column from 0 to {kind.scores - 1}")
    threshold, total = _threshold(significance), 0.0
    if significance is not None:
        blocks = read_table(path, kind.shape, "the table", threads)
        total = sum(float(_counts(block, path)[:, 2].sum()) for block in blocks)
        threshold += math.log(max(total, 1)) * (significance in _MARGINS)
    seen = np.zeros(_REMEMBERED_SOURCES, np.uint64)

    def keep(block: TableBlock) -> Array:
        kept = np.ones(len(block.rows), bool)
        if min_count is not None:
            kept &= _counts(block, path)[:, 2] >= np.float32(min_count)
        if significance is not None:
            kept &= significances(_counts(block, path), total) >= threshold
        if top is not None:
            _require_grouping(block.rows, seen, path)
            kept[kept] = (
                ranks_within(block.rows["source_key"][kept], block.scores[kept, column]) < top
            )
        return kept

    return select_rows(path, kind.shape, keep, Path(output), threads)


def _threshold(significance: float | str | None) -> float:
    try:
        return float(_MARGINS.get(str(significance), significance or 0))
    except ValueError:
        raise InputError(f"significance is '{significance}'; give a+e, a-e or a number") from None


def _counts(block: TableBlock, path: Path) -> Array:
    counts = block.rows["counts"].astype(np.float64)
    for line in block.rows["line"][~(np.isfinite(counts) & (counts >= 0)).all(axis=1)][:1]:
        raise InputError(
            f"{path}:{line}: the fifth field lacks the counts c(e) c(f) c(f,e); prune with --top"
        )
    return counts


def _require_grouping(rows: Array, seen: Array, path: Path) -> None:
    """`seen` is a lossy set of the sources so far."""
    firsts = rows[run_offsets(rows["source_key"])[:-1]]
    keys = firsts["source_key"]
    repeated = np.ones(len(keys), bool)
    repeated[np.unique(keys, return_index=True)[1]] = False
    for line in firsts["line"][repeated | (seen[keys % len(seen)] == keys)][:1]:
        raise InputError(
            f"{path}:{line}: this source also stands earlier; sort the table with `LC_ALL=C sort`"
        )
    seen[keys % len(seen)] = keys


def significances(counts: Array, total: float) -> Array:
    """Return -ln of the chance that each pair occurs at least as often as it does."""
    out = np.empty(len(counts))
    _test_all(np.ceil(counts), math.ceil(total), out)
    return out


@kernel
def _test_all(counts: Array, total: int, out: Array) -> None:
    for row in range(len(out)):
        both = counts[row, 2]
        first, second = max(counts[row, 0], both), max(counts[row, 1], both)
        size = max(total, first + second - both)  # more only if the table was pruned before
        exact = _ln_choose(first, both) + _ln_choose(size - first, second - both)
        term = tail = 1.0
        while both < min(first, second) and 1e-12 * tail < term < 1e200:
            term *= (first - both) * (second - both)
            term /= (both + 1) * (size - first - second + both + 1)
            tail, both = tail + term, both + 1
        out[row] = 0.0 if term >= 1e200 else _ln_choose(size, second) - exact - math.log(tail)


@inline
def _ln_choose(count: float, chosen: float) -> float:
    return math.lgamma(count + 1) - math.lgamma(chosen + 1) - math.lgamma(count - chosen + 1)
