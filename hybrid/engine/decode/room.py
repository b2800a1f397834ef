"""Kernels never allocate, so a search that outgrows an array says which, and is run again."""

from typing import Any

from hybrid.core.arrays import Record
from hybrid.core.kernels import inline


@inline
def has_room(tally: Record, field: int, needed: int, available: int) -> bool:
    if needed > available:
        tally.outgrown = field
    return needed <= available


def grown[Room: Any](shared: Room, used: Room, field: int) -> Room:
    """Return the sizes that threads share, once one has outgrown a field of those that it used."""
    sizes = (size * 4 if at == field else size for at, size in enumerate(used))
    return type(shared)(*map(max, shared, sizes, strict=True))
