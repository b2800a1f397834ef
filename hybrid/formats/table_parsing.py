"""The kernel that parses a block of a table's rows, with words as hashes."""

from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, Hash, Record, int64
from hybrid.core.kernels import inline, kernel
from hybrid.core.strings import EMPTY_KEY, extend_key, hash_bytes
from hybrid.formats.scanning import MINUS, PIPE, next_line, next_word, read_digits, read_number

UNSPLIT = -1  # as a factor count: a word is one string, whatever it holds
ABSENT = 0  # as a factor count: there is no such field

ROW = np.dtype(
    [
        ("source_key", "u8"),
        ("target_key", "u8"),
        ("line", "u4"),
        ("start", "i4"),  # of its bytes in the block
        ("scores_start", "i4"),
        ("scores_end", "i4"),
        ("end", "i4"),
        ("source_length", "i4"),
        ("target_length", "i4"),
        ("link_count", "i4"),
        ("sparse_count", "i4"),
        ("counts", "f4", (3,)),  # c(e), c(f), c(f,e); NaN where they are not given
    ],
    align=True,
)
SPARSE = np.dtype([("name", "u8"), ("value", "f4")], align=True)
_TALLY = np.dtype(
    [(name, "i8") for name in ("rows", "hashes", "links", "sparse", "spellings", "fault_at")]
)
_MAX_POSITION = 65535
SOUND, FEW_FIELDS, FEW_FACTORS, BAD_SCORE, SCORE_COUNT, BAD_LINK, BAD_SPARSE = range(7)


class TableShape(NamedTuple):
    source_factors: int
    target_factors: int
    scores: int
    one_word_fields: bool = False  # a generation table: no ||| between the fields
    symbols: bool = False  # a rule table: keep the hash and spelling of every word of both sides


class Buffers(NamedTuple):
    rows: Array
    scores: Array
    hashes: Array
    links: Array
    sparse: Array
    spellings: Array  # int64 (n, 3): a hash, and the start and end of its word in the text
    recent: Array  # uint64, a lossy set of the hashes that have been spelt
    tally: Array  # one _TALLY

    @classmethod
    def create(cls, size: int, line_count: int, shape: TableShape, recent: Array) -> Buffers:
        return cls(
            np.zeros(line_count, ROW),
            np.empty((line_count, shape.scores), np.float32),
            np.empty(size // 2, np.uint64),
            np.empty((size // 4, 2), np.uint16),
            np.empty(size // 4, SPARSE),
            np.empty((size // 2, 3), np.int64),
            recent,
            np.zeros(1, _TALLY),
        )


@kernel
def parse_rows(text: Array, line: int, shape: TableShape, out: Buffers) -> int:
    """Return a fault or SOUND. `line` is the number of the first."""
    tally, at = out.tally[0], 0
    while at < len(text):
        start, end = next_word(text, at)
        if start < end:
            fault, at = _parse_row(text, start, shape, out)
            if fault:
                tally.fault_at = at
                return fault
            row = out.rows[tally.rows]
            row.line, row.start, row.end = line, start, next_line(text, at)
            tally.rows += 1
        at = next_line(text, at)
        line += 1
    return SOUND


@inline
def _parse_row(text: Array, at: int, shape: TableShape, out: Buffers) -> tuple[int, int]:
    """Like each parser below, return a fault or SOUND, and the position reached."""
    row = out.rows[out.tally[0].rows]
    for side in range(1 if shape.target_factors == ABSENT else 2):
        fault, at = _parse_phrase(text, at, side == 1, shape, out)
        if fault:
            return fault, at
    fault, at = _parse_scores(text, at, row, out.scores[out.tally[0].rows], shape.one_word_fields)
    if fault or shape.one_word_fields or shape.target_factors == ABSENT:
        return fault, at
    fault, at = _parse_links(text, at, row, out)
    if fault:
        return fault, at
    row.counts[0] = row.counts[1] = row.counts[2] = np.nan
    return _parse_sparse(text, _parse_counts(text, at, row), row, out)


@inline
def _is_separator(text: Array, start: int, end: int) -> bool:
    return end - start == 3 and text[start] == text[start + 1] == text[start + 2] == PIPE


@inline
def _parse_phrase(
    text: Array, at: int, is_target: bool, shape: TableShape, out: Buffers
) -> tuple[int, int]:
    factors = shape.target_factors if is_target else shape.source_factors
    key, length = EMPTY_KEY, 0
    while not (shape.one_word_fields and length == 1):
        start, at = next_word(text, at)
        if start == at:
            return FEW_FIELDS, at
        if _is_separator(text, start, at):
            break
        first = start
        for _ in range(abs(factors)):
            end = at if factors == UNSPLIT else first
            while end < at and text[end] != PIPE:
                end += 1
            if end == first:
                return FEW_FACTORS, start
            word = hash_bytes(text, first, end)
            key = extend_key(key, word)
            if shape.symbols or (is_target and factors != UNSPLIT):
                _spell(word, first, end, out)
                out.hashes[out.tally[0].hashes] = word
                out.tally[0].hashes += 1
            first = end + 1
        length += 1
    row = out.rows[out.tally[0].rows]
    if is_target:
        row.target_key, row.target_length = key, length
    else:
        row.source_key, row.source_length = key, length
    return SOUND, at


@inline
def _spell(word: Hash, start: int, end: int, out: Buffers) -> None:
    tally, slot = out.tally[0], word & np.uint64(len(out.recent) - 1)
    if out.recent[slot] != word:
        out.recent[slot] = word
        out.spellings[tally.spellings, 0] = int64(word)
        out.spellings[tally.spellings, 1], out.spellings[tally.spellings, 2] = start, end
        tally.spellings += 1


@inline
def _parse_scores(
    text: Array, at: int, row: Record, scores: Array, surplus_allowed: bool
) -> tuple[int, int]:
    end = at
    for index in range(len(scores)):
        start, end = next_word(text, end)
        if start == end or _is_separator(text, start, end):
            return SCORE_COUNT, at
        scores[index] = read_number(text, start, end)
        if not 0 <= scores[index] < np.inf:
            return BAD_SCORE, start
    row.scores_start, row.scores_end = at, end
    start, end = next_word(text, end)
    if start == end or surplus_allowed or _is_separator(text, start, end):
        return SOUND, end
    return SCORE_COUNT, at


@inline
def _parse_links(text: Array, at: int, row: Record, out: Buffers) -> tuple[int, int]:
    tally = out.tally[0]
    start, end = next_word(text, at)
    while start < end and not _is_separator(text, start, end):
        source, hyphen = read_digits(text, start, 0.0)
        if hyphen == start or text[hyphen] != MINUS:
            return BAD_LINK, start
        target, after = read_digits(text, hyphen + 1, 0.0)
        inside = source < row.source_length and target < row.target_length
        if after != end or after == hyphen + 1 or not inside or max(source, target) > _MAX_POSITION:
            return BAD_LINK, start
        out.links[tally.links, 0], out.links[tally.links, 1] = source, target
        tally.links += 1
        row.link_count += 1
        start, end = next_word(text, end)
    return SOUND, end


@inline
def _parse_counts(text: Array, at: int, row: Record) -> int:
    """Moses does not read this field, so nothing in it is a fault."""
    start, end = next_word(text, at)
    index = 0
    while start < end and not _is_separator(text, start, end):
        if index < 3:
            row.counts[index] = read_number(text, start, end)
        index += 1
        start, end = next_word(text, end)
    return end


@inline
def _parse_sparse(text: Array, at: int, row: Record, out: Buffers) -> tuple[int, int]:
    tally = out.tally[0]
    start, end = next_word(text, at)
    while start < end and not _is_separator(text, start, end):
        first, at = next_word(text, end)
        score = out.sparse[tally.sparse]
        score.name, score.value = hash_bytes(text, start, end), read_number(text, first, at)
        if not abs(score.value) < np.inf:
            return BAD_SPARSE, start
        _spell(score.name, start, end, out)
        tally.sparse += 1
        row.sparse_count += 1
        start, end = next_word(text, at)
    return SOUND, end
