"""A linear classifier over hashed features, trained by scikit-learn and kept as arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hybrid.core.arrays import Array, find_sorted
from hybrid.core.extras import optional

_NEGLIGIBLE = 1e-4


class Classifier(NamedTuple):
    features: Array  # uint64, sorted
    weights: Array  # float32 (n_features + 2, n_classes): then unknown features', and the biases
    classes: Array  # strings

    @classmethod
    def fit(cls, rows: Array, answers: Sequence[str], cost: float) -> Classifier:
        svm = optional("sklearn.svm", "training a role labeller")
        features, columns = np.unique(rows, return_inverse=True)
        classes = np.unique(answers)
        weights = np.zeros((len(features) + 2, len(classes)), np.float32)
        if len(classes) > 1:
            model = svm.LinearSVC(C=cost, dual=True, random_state=0, max_iter=5000, tol=0.1)
            model.fit(_matrix(columns.reshape(rows.shape), len(features)), answers)
            weights[:-2, -len(model.coef_) :], weights[-1, -len(model.coef_) :] = (
                model.coef_.T,
                model.intercept_,
            )
        kept = abs(weights[:-2]).max(axis=1) > _NEGLIGIBLE
        return cls(features[kept], weights[np.append(kept, [True, True])], classes)

    def scores(self, rows: Array) -> Array:
        columns = np.column_stack([find_sorted(self.features, column) for column in rows.T])
        columns[columns < 0] = len(self.features)
        return _matrix(columns, len(self.weights)) @ self.weights + self.weights[-1]


def _matrix(columns: Array, width: int) -> csr_array:
    offsets = np.arange(len(columns) + 1, dtype=np.int32) * columns.shape[1]
    ones = np.ones(columns.size, np.float32)
    return csr_array((ones, columns.ravel().astype(np.int32), offsets), (len(columns), width))
