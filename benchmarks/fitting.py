"""Fitting the few weights of a choice among candidates."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize

from hybrid.core.arrays import offsets_of, owners_of

_PENALTY = 0.5
_STEPS, _LEAST_GAIN = (1.0, 0.5, 1.0, 0.5, 0.2), 0.03


def likeliest(examples: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Each example has a row of measures for each candidate, and marks those that are right."""
    rows, right = map(np.concatenate, zip(*examples, strict=True))
    lengths = [len(each) for _, each in examples]
    starts, owners = offsets_of(lengths)[:-1], owners_of(np.array(lengths))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = rows @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owners])
        every, wanted = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slope = (odds / every[owners] - odds * right / wanted[owners]) @ rows
        penalty = _PENALTY * weights
        return np.log(every / wanted).sum() + penalty @ weights / 2, slope + penalty

    return minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B").x


def climbed(score: Callable[[np.ndarray], float], weights: np.ndarray) -> np.ndarray:
    """Change one weight at a time while the score gains."""
    best = score(weights)
    for size in _STEPS:
        for step in np.kron(np.eye(len(weights)), [[size], [-size]]):
            while (found := score(moved := (weights + step).round(1))) > best + _LEAST_GAIN:
                best, weights = found, moved
    return weights
