"""Rendering rows of text a column at a time, for the files that have millions of lines."""

from collections.abc import Sequence

import numpy as np

from hybrid.core.arrays import Array, offsets_of
from hybrid.core.kernels import inline, kernel
from hybrid.core.memory import CHUNK, copy_chunk
from hybrid.core.ragged import copy_bytes
from hybrid.core.sentences import Links
from hybrid.core.strings import EMPTY_KEY, Strings, extend_key
from hybrid.formats.scanning import LETTER_E, MINUS, PLUS, POINT, SPACE, ZERO

ROWS_PER_BLOCK = 1 << 15  # what a writer renders at once

_NUMBER_BYTES = 17  # "-0.000123456789 "
_LINK_BYTES = 22  # two int32, a hyphen and a space
_RECENT = 1 << 11
_WRITTEN = np.dtype([("value", "f8"), ("start", "i8"), ("end", "i8")])
_LOWEST_POWER = -330
_POWERS_OF_TEN = np.array([float(f"1e{power}") for power in range(_LOWEST_POWER, 309)])


def phrase_column(words: Strings, tokens: Array, starts: Array, lengths: Array) -> Strings:
    """Row i holds the words of `tokens[starts[i]:][:lengths[i]]`, separated by spaces."""
    starts, lengths = starts.astype(np.int64), lengths.astype(np.int64)
    size = _phrase_bytes(words, tokens, starts, lengths)
    column = _empty_column(len(starts), size)
    _render_phrases(words, tokens, starts, lengths, column)
    return column


def choice_column(texts: Sequence[str], chosen: Array) -> Strings:
    """Row i holds `texts[chosen[i]]`."""
    return picked(Strings.pack(texts), chosen)


def picked(texts: Strings, chosen: Array) -> Strings:
    rows = np.arange(len(chosen))
    return phrase_column(texts, chosen.astype(np.int32), rows, np.ones_like(rows))


def number_column(values: Array, *, exact: bool = False) -> Strings:
    """Row i holds the finite `values[i]` as C's `%g`, or with `exact` as float32 needs."""
    column = _empty_column(len(values), values.size * _NUMBER_BYTES)
    _render_numbers(
        np.ascontiguousarray(values, np.float64), exact, np.zeros(_RECENT, _WRITTEN), column
    )
    return column


def link_column(links: Links) -> Strings:
    """Row i holds the links of sentence i, as `source-target`."""
    column = _empty_column(len(links.offsets) - 1, len(links.source) * _LINK_BYTES)
    _render_links(links, column)
    return column


def join_columns(columns: Sequence[tuple[Strings, str]]) -> memoryview:
    """Return the rows as text. Each column comes with the text that follows it."""
    widths = sum(np.diff(column.offsets) + len(after) for column, after in columns)
    cursors = offsets_of(widths)
    text = np.empty(cursors[-1], np.uint8)
    for column, after in columns:
        _paste(column, np.frombuffer(after.encode(), np.uint8), text, cursors)
    return text.data


def _empty_column(rows: int, size: int) -> Strings:
    return Strings(np.empty(size, np.uint8), np.zeros(rows + 1, np.int64))


@inline
def _put(out: Array, at: int, byte: int) -> int:
    out[at] = byte
    return at + 1


@inline
def _append(source: Array, start: int, end: int, out: Array, at: int) -> int:
    """Like `copy_bytes`, but it may spoil what follows, and so needs no loop for a short text."""
    if end - start <= CHUNK and start + CHUNK <= len(source) and at + CHUNK <= len(out):
        copy_chunk(source, start, out, at)
        return at + end - start
    return copy_bytes(source, start, end, out, at)


@inline
def _end_row(column: Strings, row: int, at: int) -> int:
    """Close a row, dropping the space that follows its last item."""
    column.offsets[row + 1] = max(column.offsets[row], at - 1)
    return column.offsets[row + 1]


@kernel
def _paste(column: Strings, after: Array, text: Array, cursors: Array) -> None:
    for row in range(len(column.offsets) - 1):
        at = copy_bytes(
            column.data, column.offsets[row], column.offsets[row + 1], text, cursors[row]
        )
        cursors[row] = copy_bytes(after, 0, len(after), text, at)


@kernel
def _phrase_bytes(words: Strings, tokens: Array, starts: Array, lengths: Array) -> int:
    size = 0
    for row in range(len(starts)):
        for word in tokens[starts[row] : starts[row] + lengths[row]]:
            size += words.offsets[word + 1] - words.offsets[word] + 1
    return size


@kernel
def _render_phrases(
    words: Strings, tokens: Array, starts: Array, lengths: Array, column: Strings
) -> None:
    at = 0
    for row in range(len(starts)):
        for word in tokens[starts[row] : starts[row] + lengths[row]]:
            start, end = words.offsets[word], words.offsets[word + 1]
            at = _append(words.data, start, end, column.data, at)
            at = _put(column.data, at, SPACE)
        at = _end_row(column, row, at)


@kernel
def _render_links(links: Links, column: Strings) -> None:
    at = 0
    for row in range(len(links.offsets) - 1):
        for link in range(links.offsets[row], links.offsets[row + 1]):
            at = _put(column.data, _put_integer(column.data, at, links.source[link], 1), MINUS)
            at = _put(column.data, _put_integer(column.data, at, links.target[link], 1), SPACE)
        at = _end_row(column, row, at)


@kernel
def _render_numbers(values: Array, exact: bool, recent: Array, column: Strings) -> None:
    """Most numbers of a table recur, so they are copied from where they were last written."""
    at = 0
    for row in range(len(values)):
        for value in values[row]:
            seen = recent[
                extend_key(EMPTY_KEY, np.float64(value).view(np.uint64)) % np.uint64(_RECENT)
            ]
            if seen.value == value and seen.end > 0:
                at = _append(column.data, seen.start, seen.end, column.data, at)
            else:
                seen.value, seen.start = value, at
                if value < 0:
                    at = _put(column.data, at, MINUS)
                seen.end = at = _put_magnitude(column.data, at, abs(value), exact)
            at = _put(column.data, at, SPACE)
        at = _end_row(column, row, at)


@inline
def _put_integer(out: Array, at: int, value: int, width: int) -> int:
    """Write a non-negative integer, padded with zeros to `width`."""
    while value >= _power_of_ten(width):
        width += 1
    rest = np.uint64(value)
    for place in range(at + width - 1, at - 1, -1):
        out[place] = np.uint64(ZERO) + rest % np.uint64(10)
        rest //= np.uint64(10)
    return at + width


@inline
def _power_of_ten(power: int) -> float:
    return _POWERS_OF_TEN[power - _LOWEST_POWER]


@inline
def _round_to_digits(value: float, digits: int) -> tuple[int, int]:
    """Return the leading `digits` digits of a positive value, and its decimal exponent."""
    binary_exponent = (int(np.float64(value).view(np.int64)) >> 52) - 1023
    exponent = (binary_exponent * 78913) >> 18  # times log10(2), rounded down
    exponent += value >= _power_of_ten(exponent + 1)
    leading = int(np.rint(value * _power_of_ten(digits - 1 - exponent)))
    if leading >= _power_of_ten(digits):
        return leading // 10, exponent + 1
    return leading, exponent


@inline
def _put_magnitude(out: Array, at: int, value: float, exact: bool) -> int:
    if value < 1e-300:
        return _put(out, at, ZERO)
    digits = 6
    leading, exponent = _round_to_digits(value, digits)
    while exact and digits < 9:
        if np.float32(leading / _power_of_ten(digits - 1 - exponent)) == np.float32(value):
            break
        digits += 1
        leading, exponent = _round_to_digits(value, digits)
    if -4 <= exponent < digits:
        return _put_decimal(out, at, leading, digits - 1 - exponent)
    at = _put(out, _put_decimal(out, at, leading, digits - 1), LETTER_E)
    return _put_integer(out, _put(out, at, MINUS if exponent < 0 else PLUS), abs(exponent), 2)


@inline
def _put_decimal(out: Array, at: int, scaled: int, decimals: int) -> int:
    """Write `scaled / 10 ** decimals` without trailing zeros."""
    while decimals > 0 and scaled % 10 == 0:
        scaled //= 10
        decimals -= 1
    whole = int(scaled / _power_of_ten(decimals))
    at = _put_integer(out, at, whole, 1)
    if decimals == 0:
        return at
    fraction = scaled - whole * int(_power_of_ten(decimals))
    return _put_integer(out, _put(out, at, POINT), fraction, decimals)
