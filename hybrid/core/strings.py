"""Many strings in two arrays, and the 64-bit hashes that stand for words and phrases."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, Hash, offsets_of
from hybrid.core.kernels import inline, kernel

EMPTY_KEY = np.uint64(0x243F6A8885A308D3)  # the key of a phrase of no words

_MURMUR = np.uint64(0xC6A4A7935BD1E995)
_MURMUR_SHIFT = np.uint64(47)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)
_GUESSES = 3  # at the place of a hash; each leaves the square root of the error


class Strings(NamedTuple):
    data: Array  # uint8, UTF-8
    offsets: Array  # int64 (n + 1,)

    @classmethod
    def pack(cls, strings: Iterable[str]) -> Strings:
        encoded = [string.encode() for string in strings]
        data = np.frombuffer(bytearray().join(encoded), np.uint8)
        return cls(data, offsets_of(np.fromiter(map(len, encoded), np.int64, len(encoded))))

    def pick(self, indices: Array) -> list[str]:
        data = self.data.data
        bounds = zip(
            self.offsets[indices].tolist(), self.offsets[indices + 1].tolist(), strict=True
        )
        return [str(data[start:end], "utf-8") for start, end in bounds]


def hash_words(words: Iterable[str]) -> Array:
    strings = Strings.pack(words)
    hashes = np.empty(len(strings.offsets) - 1, np.uint64)
    _hash_each(strings, hashes)
    return hashes


def phrase_keys(hashes: Array, offsets: Array) -> Array:
    """Return the key of each run of words `hashes[offsets[i] : offsets[i + 1]]`."""
    keys, lengths = np.full(len(offsets) - 1, EMPTY_KEY), np.diff(offsets)
    rows = np.arange(len(keys))
    for position in range(lengths.max(initial=0)):
        rows = rows[lengths[rows] > position]
        keys[rows] = extend_key(keys[rows], hashes[offsets[rows] + position])
    return keys


def find_hashes(sorted_hashes: Array, wanted: Array) -> Array:
    """Return the index of each wanted hash, or -1. It touches fewer pages than bisection."""
    found = np.empty(len(wanted), np.int64)
    _find_each(sorted_hashes, np.ascontiguousarray(wanted), found)
    return found


@kernel
def _find_each(hashes: Array, wanted: Array, found: Array) -> None:
    """Hashes are spread evenly, so a difference of two tells how far apart they lie."""
    density = len(hashes) / 2.0**64
    for index in range(len(wanted)):
        found[index] = wanted[index] * density
    for _ in range(_GUESSES * (len(hashes) > 0)):  # key by key, so that the reads overlap
        for index in range(len(wanted)):
            at = min(max(found[index], 0), len(hashes) - 1)
            found[index] = at + (np.float64(wanted[index]) - np.float64(hashes[at])) * density
    for index in range(len(wanted)):
        found[index] = _find_near(hashes, wanted[index], found[index])


@inline
def _find_near(hashes: Array, key: Hash, guess: int) -> int:
    low, high, step = 0, len(hashes), 1
    while low < high:
        at = guess if low <= guess < high else (low + high) // 2
        if hashes[at] == key:
            return at
        low, high, guess = (at + 1, high, at + step) if hashes[at] < key else (low, at, at - step)
        step *= 2
    return -1


@kernel
def _hash_each(strings: Strings, hashes: Array) -> None:
    for index in range(len(hashes)):
        hashes[index] = hash_bytes(strings.data, strings.offsets[index], strings.offsets[index + 1])


@inline
def hash_bytes(data: Array, start: int, end: int) -> Hash:
    """MurmurHash64A with seed 0: KenLM's word hash, so that its vocabulary can be searched."""
    value = np.uint64(end - start) * _MURMUR
    while end - start >= 8:
        block = _little_endian(data, start, 8) * _MURMUR
        value = (value ^ ((block ^ (block >> _MURMUR_SHIFT)) * _MURMUR)) * _MURMUR
        start += 8
    if start < end:
        value = (value ^ _little_endian(data, start, end - start)) * _MURMUR
    value = (value ^ (value >> _MURMUR_SHIFT)) * _MURMUR
    return value ^ (value >> _MURMUR_SHIFT)


@inline
def _little_endian(data: Array, start: int, count: int) -> Hash:
    value = np.uint64(0)
    for index in range(count):
        value |= np.uint64(data[start + index]) << np.uint64(8 * index)
    return value


@inline
def extend_key(key: Hash, value: Hash) -> Hash:
    """Return the key of a sequence with `value` appended. Python may call it on uint64 arrays."""
    mixed = (key * _MURMUR + value) * _GOLDEN
    return mixed ^ (mixed >> _HALF)
