"""KenLM's probing binary (format version 5): its layout, and finding entries in it.

After a header come a vocabulary hash table, an array of unigrams, one linear-probing hash table
for each higher order, and the words. The decoder queries this layout directly. Sign bits are
flags: a probability's is clear if some longer n-gram ends in this one, and a backoff of -0.0
says that none starts with it.
"""

import mmap
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, Hash, int64
from hybrid.core.errors import ModelError, NeedsMoses
from hybrid.core.kernels import inline
from hybrid.core.mappings import watched
from hybrid.core.memory import load_uint64
from hybrid.formats.arpa import MAX_ORDER
from hybrid.formats.text import require_file

WORD_ENTRY = np.dtype([("key", "u8"), ("id", "u4")])
UNIGRAM_ENTRY = np.dtype([("log_prob", "f4"), ("backoff", "f4")])
MIDDLE_ENTRY = np.dtype([("key", "u8"), ("log_prob", "f4"), ("backoff", "f4")])
LONGEST_ENTRY = np.dtype([("key", "u8"), ("log_prob", "f4")])

_MAGIC = b"mmap lm http://kheafield.com/code"
_SIGNATURE = struct.pack(
    "=56s3f3IQ", _MAGIC + b" format version 5\n", 0, 1, -0.5, 1, 0xFFFFFFFF, 0, 1
)
_PARAMETERS = struct.Struct("=B3xfIB3xI")  # order, multiplier, type, has words, version
_COUNTS_AT = len(_SIGNATURE) + _PARAMETERS.size
_VOCABULARY_HEADER = struct.Struct("=II")  # version, number of ids
_MULTIPLIER = 1.5

_KEY_FACTOR = np.uint64(8978948897894561157)
_WORD_FACTOR = np.uint64(17894857484156487943)


class ProbingImage(NamedTuple):
    """The bytes of a binary model, and views of its parts."""

    data: Array  # uint8
    vocabulary: Array  # WORD_ENTRY
    tables: list[Array]  # by order: UNIGRAM_ENTRY, MIDDLE_ENTRY..., LONGEST_ENTRY
    spelling: Array  # uint8, the words in order of id, each ending in NUL


def is_binary(path: Path) -> bool:
    with require_file(path).open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def read_probing(path: Path) -> ProbingImage:
    with path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return open_image(watched(np.frombuffer(data, np.uint8)), str(path))


def open_image(data: Array, name: str) -> ProbingImage:
    """Check all that kernels rely on, since they read the image by address."""
    damaged = ModelError(f"{name}: the binary model is truncated or damaged; rebuild it")
    if len(data) < _COUNTS_AT + 8 * MAX_ORDER:
        raise damaged
    order, multiplier, kind, _, _ = _PARAMETERS.unpack_from(data.data, len(_SIGNATURE))
    if data[: len(_SIGNATURE)].tobytes() != _SIGNATURE or kind != 0:
        raise NeedsMoses(
            f"{name}: only KenLM's probing binary, version 5, can be read, not a trie; "
            "name the ARPA file that it was built from"
        )
    if not (2 <= order <= MAX_ORDER and 1 <= multiplier <= 1000):
        raise damaged
    counts = struct.unpack_from(f"={order}Q", data.data, _COUNTS_AT)
    parts = _layout(counts, multiplier)
    if parts[-1].end > len(data):
        raise damaged
    vocabulary, *tables = (data[part.start : part.end].view(part.entry) for part in parts)
    if vocabulary["id"].max() > counts[0]:
        raise damaged
    return ProbingImage(data, vocabulary, tables, data[parts[-1].end :])


def image_header(counts: Sequence[int]) -> bytes:
    """Return all that precedes the vocabulary's table."""
    header = _SIGNATURE + _PARAMETERS.pack(len(counts), _MULTIPLIER, 0, True, 0)
    header += struct.pack(f"={len(counts)}Q", *counts)
    size = _layout(counts, _MULTIPLIER)[0].start - _VOCABULARY_HEADER.size
    return header.ljust(size, b"\0") + _VOCABULARY_HEADER.pack(0, counts[0])


def table_shapes(counts: Sequence[int]) -> list[tuple[int, np.dtype]]:
    """Return the size and the entry of the vocabulary's table, and then of each order's."""
    parts = _layout(counts, _MULTIPLIER)
    return [((part.end - part.start) // part.entry.itemsize, part.entry) for part in parts]


class _Part(NamedTuple):
    entry: np.dtype
    start: int
    end: int


def _layout(counts: Sequence[int], multiplier: float) -> list[_Part]:
    buckets = [max(n + 1, int(np.float32(multiplier) * np.float32(n))) for n in counts]
    shapes = [(WORD_ENTRY, buckets[0]), (UNIGRAM_ENTRY, counts[0] + 1)]
    shapes += [(MIDDLE_ENTRY, size) for size in buckets[1:-1]]
    shapes.append((LONGEST_ENTRY, buckets[-1]))
    at = -(-(_COUNTS_AT + 8 * len(counts)) // 8) * 8 + _VOCABULARY_HEADER.size
    parts = []
    for entry, size in shapes:
        parts.append(_Part(entry, at, at + entry.itemsize * size))
        at = parts[-1].end
    return parts


@inline
def prepend_word(key: Hash, word: Hash) -> Hash:
    """Extend an n-gram's key leftwards. Python may call it on uint64 arrays."""
    return (key * _KEY_FACTOR) ^ ((word + np.uint64(1)) * _WORD_FACTOR)


@inline
def probe(table: int, buckets: int, entry_size: int, key: Hash) -> int:
    """Return the address of the entry that holds `key`, else of the empty one where it belongs."""
    at = table + entry_size * int64(key % np.uint64(buckets))
    for _ in range(buckets):  # bounded, because a damaged table may have no empty bucket
        found = load_uint64(at)
        if found == key or found == 0:
            break
        at += entry_size
        if at == table + entry_size * buckets:
            at = table
    return at
