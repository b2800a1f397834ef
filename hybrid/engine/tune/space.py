"""The weights that tuning moves, as a point in a space of few dimensions."""

import numpy as np

from hybrid.core.arrays import Array
from hybrid.engine.decode.decoder import Decoded
from hybrid.engine.decode.model import BaseModel
from hybrid.engine.decode.result import DecodedBatch

_FREE_SPARSE = 100


class WeightSpace:
    """Each tuneable dense score has a dimension, as has each of the commonest sparse scores.

    The other sparse scores share one, which scales the weights that they started with.
    """

    def __init__(self, model: BaseModel) -> None:
        self._features = features = model.features
        self._dense = np.flatnonzero(features.tuneable)
        given = features.weights[features.size :]
        frequency = model.sparse_counts()
        free = np.argsort(-frequency, kind="stable")[: min(_FREE_SPARSE, (frequency > 0).sum())]
        shared = (frequency > 0) & (given != 0)
        shared[free] = False
        # Sparse weight i is `_unit[i]` times coordinate `_axis[i]`, unless that is -1.
        scale = np.abs(given[shared]).mean() if shared.any() else 1.0
        self._axis, self._unit = np.where(shared, len(free), -1), given / scale
        self._axis[free], self._unit[free] = np.arange(len(free)), 1.0
        parts = features.weights[self._dense], given[free], [scale] * int(shared.any())
        self.start = np.concatenate(parts)

    def weights_at(self, point: Array) -> Array:
        weights, moving = self._features.weights.copy(), self._axis >= 0
        weights[self._dense] = point[: len(self._dense)]
        sparse = weights[self._features.size :]
        sparse[moving] = self._unit[moving] * point[len(self._dense) + self._axis[moving]]
        return weights

    def named(self, point: Array) -> dict[str, tuple[float, ...]]:
        features = self._features
        named = features.named(self.weights_at(point).tolist())
        dense = [name for name, feature in features.by_name.items() if feature.tuneable]
        sparse = [features.sparse_names[index] for index in np.flatnonzero(self._axis >= 0)]
        return {name: named[name] for name in dense + sparse}

    def features_of(self, batch: Decoded) -> Array:
        """Return a row for each dimension, and a column for each derivation."""
        dense = batch.derivations.features.T[self._dense]
        if len(self._dense) == len(self.start):
            return dense
        assert isinstance(batch, DecodedBatch)  # rules have no sparse scores
        derivation, name, value = batch.sparse_scores()
        sparse = np.zeros((len(self.start) - len(dense) + 1, dense.shape[1]))
        np.add.at(sparse, (self._axis[name], derivation), value * self._unit[name])
        return np.concatenate([dense, sparse[:-1]])
