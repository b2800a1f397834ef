"""Back-off language models in ARPA's text format."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from hybrid.core.arrays import Array, find_sorted
from hybrid.core.errors import ModelError
from hybrid.core.kernels import inline, kernel
from hybrid.core.strings import Strings, hash_bytes, hash_words
from hybrid.core.tape import Tape, blocks_of
from hybrid.core.threads import map_in_threads
from hybrid.formats.columns import ROWS_PER_BLOCK, join_columns, number_column, phrase_column
from hybrid.formats.scanning import next_word, read_number
from hybrid.formats.text import byte_blocks

MAX_ORDER = 9
UNKNOWN, BEGIN, END = "<unk>", "<s>", "</s>"
_MISSING_UNKNOWN = -100.0  # KenLM's log probability for a model that lacks <unk>

_HEADING = re.compile(rb"\\(data\\|end\\|\d+-grams:)\s*?\n")
_COUNT = re.compile(rb"ngram\s+(\d+)\s*=\s*(\d+)")


class Ngrams(NamedTuple):
    words: Array  # int32 (n, order), indices into the vocabulary
    log_prob: Array  # float32 (n,), base 10
    backoff: Array  # float32 (n,), base 10

    def blocks(self, rows: int) -> Iterator[Ngrams]:
        return map(Ngrams, *(blocks_of(column, rows) for column in self), strict=True)


class NgramTapes(NamedTuple):
    """`Ngrams` in the making."""

    words: Tape
    log_prob: Tape
    backoff: Tape

    @classmethod
    def of(cls, order: int) -> NgramTapes:
        return cls(Tape(np.int32, order), Tape(np.float32), Tape(np.float32))

    def finished(self) -> Ngrams:
        return Ngrams(*(tape.finished() for tape in self))


class NgramModel(NamedTuple):
    words: list[str]  # <unk> first; unigram i is word i
    orders: list[Ngrams]


def write_arpa(stream: IO[bytes], model: NgramModel, threads: int = 1) -> None:
    spelling = Strings.pack(model.words)

    def render(block: Ngrams) -> memoryview:
        count, order = block.words.shape
        starts, lengths = np.arange(count) * order, np.full(count, order)
        words = phrase_column(spelling, block.words.ravel(), starts, lengths)
        log_prob = number_column(block.log_prob[:, None], exact=True)
        if order == len(model.orders):
            return join_columns([(log_prob, "\t"), (words, "\n")])
        backoff = number_column(block.backoff[:, None], exact=True)
        return join_columns([(log_prob, "\t"), (words, "\t"), (backoff, "\n")])

    stream.write(b"\\data\\\n")
    for order, ngrams in enumerate(model.orders, 1):
        stream.write(b"ngram %d=%d\n" % (order, len(ngrams.words)))
    for order, ngrams in enumerate(model.orders, 1):
        stream.write(b"\n\\%d-grams:\n" % order)
        for text in map_in_threads(render, ngrams.blocks(ROWS_PER_BLOCK), threads):
            stream.write(text)
    stream.write(b"\n\\end\\\n")


class _Piece(NamedTuple):
    heading: bytes
    line: int  # of the first line of `text`
    text: bytes


class _Entries(NamedTuple):
    hashes: Array  # uint64 (n, order)
    numbers: Array  # float32 (n, 2): log probability, backoff
    starts: Array  # int64 (n,), where each entry's line starts


def read_arpa(path: Path) -> NgramModel:
    declared: list[int] = []
    words: list[str] = []
    tapes = [NgramTapes.of(order) for order in range(1, MAX_ORDER + 1)]
    vocabulary = None
    heading = b""
    for piece in _pieces(path):
        heading = piece.heading
        if heading == b"data\\":
            declared += [int(count) for _, count in _COUNT.findall(piece.text)]
        elif heading.endswith(b"-grams:"):
            order = int(heading.split(b"-")[0])
            if not 1 <= order <= min(len(declared), MAX_ORDER):
                raise ModelError(
                    f"{path}:{piece.line - 1}: {order}-grams, but the header declares "
                    f"{len(declared)} orders and the limit is {MAX_ORDER}; rebuild the model"
                )
            entries = _parse_piece(path, piece, order)
            if order == 1:
                words += _spell_unigrams(path, piece, entries)
                ids = np.empty((len(entries.starts), 1), np.int32)  # numbered once all are read
            else:
                vocabulary = vocabulary or _index(words)
                ids = _look_up(path, piece, entries, *vocabulary)
            for tape, column in zip(tapes[order - 1], (ids, *entries.numbers.T), strict=True):
                tape.extend(column)
    if heading != b"end\\" or not declared:
        raise ModelError(f"{path}: not a whole ARPA file, from \\data\\ to \\end\\; rebuild it")
    orders = [each.finished() for each in tapes][: len(declared)]
    found = [len(ngrams.words) for ngrams in orders]
    for order, (count, own) in enumerate(zip_longest(declared, found, fillvalue=-1), 1):
        if count != own:
            raise ModelError(
                f"{path}: the header declares {count} {order}-grams but there are "
                f"{max(own, 0)}; rebuild the model"
            )
    return _with_unknown_first(path, words, orders)


def _pieces(path: Path) -> Iterator[_Piece]:
    """Cut the file at its headings, and wherever a block ends."""
    heading, line = b"", 1
    for block in byte_blocks(path):
        start = 0
        for match in _HEADING.finditer(block):
            line_start = block.rfind(b"\n", 0, match.start()) + 1
            if not block[line_start : match.start()].strip():
                yield _Piece(heading, line, block[start:line_start])
                line += block.count(b"\n", start, match.end())
                heading, start = match[1], match.end()
        yield _Piece(heading, line, block[start:])
        line += block.count(b"\n", start)


def _place(path: Path, piece: _Piece, at: int) -> str:
    line = piece.line + piece.text.count(b"\n", 0, at)
    return f"{path}:{line}"


def _parse_piece(path: Path, piece: _Piece, order: int) -> _Entries:
    room = piece.text.count(b"\n")
    entries = _Entries(
        np.empty((room, order), np.uint64),
        np.empty((room, 2), np.float32),
        np.empty(room, np.int64),
    )
    count, at = _parse_entries(np.frombuffer(piece.text, np.uint8), entries)
    if at < len(piece.text):
        raise ModelError(
            f"{_place(path, piece, at)}: expected a log probability of at most 0, {order} word(s) "
            "and an optional backoff; correct the line"
        )
    return _Entries(*(column[:count] for column in entries))


@kernel
def _parse_entries(text: Array, entries: _Entries) -> tuple[int, int]:
    """Return the number of entries, and where parsing stopped: early if a line is malformed."""
    count, at = 0, 0
    while at < len(text):
        start, end = next_word(text, at)
        if start < end:
            end = _parse_entry(text, start, end, entries.hashes[count], entries.numbers[count])
            if end < 0:
                break
            entries.starts[count] = at
            count += 1
        at = end + 1
    return count, at


@inline
def _parse_entry(text: Array, start: int, end: int, hashes: Array, numbers: Array) -> int:
    """Parse a line whose first word is `start:end`. Return the position of its LF, or -1."""
    numbers[0], numbers[1] = read_number(text, start, end), 0.0
    for index in range(len(hashes)):
        start, end = next_word(text, end)
        if start == end:
            return -1
        hashes[index] = hash_bytes(text, start, end)
    start, end = next_word(text, end)
    if start < end:
        numbers[1] = read_number(text, start, end)
        start, end = next_word(text, end)
    sound = start == end and -np.inf < numbers[0] <= 0 and abs(numbers[1]) < np.inf
    return end if sound else -1


def _spell_unigrams(path: Path, piece: _Piece, entries: _Entries) -> list[str]:
    try:
        piece.text.decode()
    except UnicodeDecodeError as error:
        raise ModelError(f"{_place(path, piece, error.start)}: not UTF-8; convert it") from None
    text = piece.text
    return [text[at : text.index(b"\n", at)].split()[1].decode() for at in entries.starts.tolist()]


def _index(words: list[str]) -> tuple[Array, Array]:
    hashes = hash_words(words)
    order = np.argsort(hashes).astype(np.int32)
    return hashes[order], order


def _look_up(path: Path, piece: _Piece, entries: _Entries, hashes: Array, ids: Array) -> Array:
    found = find_sorted(hashes, entries.hashes.ravel()).reshape(entries.hashes.shape)
    if (found < 0).any():
        place = _place(path, piece, entries.starts[np.argmax((found < 0).any(axis=1))])
        raise ModelError(f"{place}: a word here is not among the unigrams; rebuild the model")
    return ids[found]


def _with_unknown_first(path: Path, words: list[str], orders: list[Ngrams]) -> NgramModel:
    if len(set(words)) < len(words) or BEGIN not in words or END not in words:
        raise ModelError(f"{path}: unigrams must be distinct and include <s> and </s>; rebuild it")
    _, log_prob, backoff = orders[0]
    if UNKNOWN not in words:
        words = [*words, UNKNOWN]
        log_prob = np.append(log_prob, np.float32(_MISSING_UNKNOWN))
        backoff = np.append(backoff, np.float32(0))
    ids = np.arange(len(words), dtype=np.int32)
    old_ids = np.argsort(ids != words.index(UNKNOWN), kind="stable")
    new_ids = np.argsort(old_ids).astype(np.int32)
    unigrams = Ngrams(ids[:, None], log_prob[old_ids], backoff[old_ids])

    def renumbered(ngrams: Ngrams) -> Ngrams:
        tape = Tape(np.int32, ngrams.words.shape[1])
        for block in blocks_of(ngrams.words):
            tape.extend(new_ids[block])
        return ngrams._replace(words=tape.finished())

    longer = orders[1:] if words[0] == UNKNOWN else map(renumbered, orders[1:])
    return NgramModel([words[old] for old in old_ids.tolist()], [unigrams, *longer])
