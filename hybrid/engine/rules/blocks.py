"""Blocks: pairs of spans that translate each other. A rule is a block with others cut out of it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of, owners_of, ranges
from hybrid.core.sentences import Sentences
from hybrid.engine.tables.extract import Spans, extract_phrases
from hybrid.engine.tables.linkage import Linkage
from hybrid.formats.markup import Constituent
from hybrid.formats.rules import ANY

SYNTACTIC = -1
# Positions count tokens through the whole corpus. Ends are exclusive.
BLOCK = np.dtype(
    [
        *((name, "i4") for name in ("source_start", "source_end", "target_start", "target_end")),
        *((name, "i4") for name in ("first_reading", "end_reading")),
        ("weight", "f4"),
    ]
)
# One way to label a block. A semantic one belongs to a frame: a predicate and its roles.
READING = np.dtype([("labels", "i4"), ("frame", "i4"), ("is_predicate", "?")], align=True)

type Trees = Sequence[Iterable[Constituent]]  # by sentence


class Blocks(NamedTuple):
    blocks: Array  # BLOCK, by source start
    readings: Array  # READING; a block's first is syntactic
    labels: list[tuple[str, str]]  # source and target

    @classmethod
    def of(cls, blocks: Array, readings: Array, labels: Iterable[tuple[str, str]]) -> Blocks:
        order = np.lexsort((blocks["source_end"], blocks["source_start"]))
        return cls(blocks[order], readings, list(labels))


class _Labelled(NamedTuple):
    """For each span, a range of `labels`."""

    first: Array
    counts: Array
    labels: Array
    names: list[str]


def consistent_blocks(
    linkage: Linkage, texts: Sequence[Sentences], trees: Sequence[Trees | None], max_span: int
) -> Blocks:
    """Return the phrase pairs. On a side that has trees, they must be constituents."""
    found = extract_phrases(linkage, max_span)
    source, target = map(_labelled, texts, trees, (found.source, found.target), strict=True)
    kept = np.flatnonzero((source.counts > 0) & (target.counts > 0))
    counts = (source.counts * target.counts)[kept]
    blocks = np.empty(len(kept), BLOCK)
    for side, spans in ("source", found.source.take(kept)), ("target", found.target.take(kept)):
        blocks[f"{side}_start"], blocks[f"{side}_end"] = spans.start, spans.start + spans.length
    offsets, owner = offsets_of(counts), kept[owners_of(counts)]
    blocks["first_reading"], blocks["end_reading"], blocks["weight"] = offsets[:-1], offsets[1:], 1
    given, made = np.divmod(ranges(np.zeros_like(counts), counts), target.counts[owner])
    pairs = source.labels[source.first[owner] + given] * len(target.names)
    pairs += target.labels[target.first[owner] + made]
    readings = np.zeros(len(pairs), READING)
    distinct, readings["labels"] = np.unique(pairs, return_inverse=True)
    readings["frame"] = SYNTACTIC
    named = (divmod(pair, len(target.names)) for pair in distinct.tolist())
    return Blocks.of(blocks, readings, ((source.names[f], target.names[e]) for f, e in named))


def _labelled(text: Sentences, trees: Trees | None, spans: Spans) -> _Labelled:
    if trees is None:
        zeros = np.zeros(len(spans.start), np.int64)
        return _Labelled(zeros, zeros + 1, np.zeros(1, np.int64), [ANY])
    numbers: dict[str, int] = defaultdict(count().__next__)
    rows = (
        ((first + start) << 32 | end - start, numbers[label])
        for first, tree, length in zip(text.offsets.tolist(), trees, text.lengths, strict=False)
        for start, end, label in (tree if length else ())
    )
    keys, labels = np.fromiter(rows, np.dtype((np.int64, 2))).T
    order = np.argsort(keys, kind="stable")
    wanted = spans.start.astype(np.int64) << 32 | spans.length
    first, end = (np.searchsorted(keys[order], wanted, side) for side in ("left", "right"))
    return _Labelled(first, end - first, labels[order], list(numbers))
