"""Numbering hashes as they stream past, in memory that grows with the distinct ones alone."""

import numpy as np

from hybrid.core.arrays import Array, Hash, Record, int64
from hybrid.core.kernels import inline, kernel

_SLOT = np.dtype([("key", "u8"), ("number", "i4")])  # from 1, so that zeros are empty slots
_MOST_LOAD = 0.75


class Numbering:
    """Numbers uint64 hashes from 0, in order of first appearance."""

    def __init__(self) -> None:
        self._slots = np.zeros(1 << 10, _SLOT)
        self.size = 0

    def add(self, keys: Array) -> tuple[Array, Array]:
        """Return the number of each key, and the places in `keys` that brought a new one."""
        self._make_room(self.size + len(keys))
        numbers, new = np.empty(len(keys), np.int32), np.empty(len(keys), np.int64)
        count = _add_all(self._slots, np.ascontiguousarray(keys), self.size, numbers, new)
        self.size += count
        return numbers, new[:count]

    def find(self, keys: Array) -> Array:
        """Return the number of each key, or -1."""
        numbers = np.empty(len(keys), np.int32)
        _find_all(self._slots, np.ascontiguousarray(keys), numbers)
        return numbers

    def _make_room(self, count: int) -> None:
        if count > _MOST_LOAD * len(self._slots):
            old, self._slots = (
                self._slots,
                np.zeros(1 << int(count / _MOST_LOAD).bit_length(), _SLOT),
            )
            _move_all(old, self._slots)


@inline
def _slot_of(slots: Array, key: Hash) -> Record:
    mask = len(slots) - 1
    at = int64(key) & mask
    while slots[at].number and slots[at].key != key:
        at = (at + 1) & mask
    return slots[at]


@kernel
def _add_all(slots: Array, keys: Array, size: int, numbers: Array, new: Array) -> int:
    count = 0
    for at in range(len(keys)):
        slot = _slot_of(slots, keys[at])
        if not slot.number:
            new[count] = at
            count += 1
            slot.key, slot.number = keys[at], size + count
        numbers[at] = slot.number - 1
    return count


@kernel
def _find_all(slots: Array, keys: Array, numbers: Array) -> None:
    for at in range(len(keys)):
        numbers[at] = _slot_of(slots, keys[at]).number - 1


@kernel
def _move_all(old: Array, slots: Array) -> None:
    for kept in old:
        if kept.number:
            slot = _slot_of(slots, kept.key)
            slot.key, slot.number = kept.key, kept.number
