"""Arrays that grow in place, where joining parts at the end would need their memory twice."""

import numpy as np
from numpy.typing import DTypeLike

from hybrid.core.arrays import Array
from hybrid.core.ragged import Ragged


class Growing:
    """It cannot grow while a view from `array` is alive."""

    def __init__(self, kind: DTypeLike, *row_shape: int) -> None:
        self._bytes, self._kind, self._shape = bytearray(), np.dtype(kind), row_shape

    @property
    def array(self) -> Array:
        return np.frombuffer(self._bytes, self._kind).reshape(-1, *self._shape)

    def extend(self, values: Array) -> None:
        self._bytes += np.ascontiguousarray(values, self._kind).reshape(-1).view(np.uint8).data


class GrowingRows:
    def __init__(self, kind: DTypeLike, *value_shape: int) -> None:
        self._values, self._offsets = Growing(kind, *value_shape), Growing(np.int64)
        self._offsets.extend(np.zeros(1))

    @property
    def rows(self) -> Ragged:
        return Ragged(self._values.array, self._offsets.array)

    def extend(self, rows: Ragged) -> None:
        self._values.extend(rows.values)
        self._offsets.extend(rows.offsets[1:] + self._offsets.array[-1])
