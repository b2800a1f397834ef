"""Kernels for vectors that are sums of table rows. A *bag* lists the rows; -1 stands for none."""

import math
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.kernels import inline, vector_kernel

# It draws each softmax's denominator towards 1, so that scoring needs none (Devlin et al., 2014).
_NORMALIZING = 0.1
_NEGLIGIBLE = 2e-3  # a gradient that is not worth its update


class Table(NamedTuple):
    rows: Array  # float32 (n, size)
    squares: Array  # float32 (n,): AdaGrad's sum of each row's squared gradients


class Choices(NamedTuple):
    """What each example of a batch could have been. Its first choice is what it was."""

    bags: Array  # int32 (n, n_choices, bag size); a choice is absent if its bag starts with -1
    priors: Array  # float32 (n, n_choices), log probabilities that the network's scores add to


@vector_kernel
def sum_bags(rows: Array, bags: Array, out: Array) -> None:
    for index in range(len(bags)):
        _sum_bag(rows, bags[index], out[index])


@vector_kernel
def update_bags(table: Table, bags: Array, gradients: Array, rate: float) -> None:
    for index in range(len(bags)):
        gradient = gradients[index]
        _update_bag(table, bags[index], gradient, _dot(gradient, gradient), rate, 1.0)


@vector_kernel
def learn_choices(
    table: Table, choices: Choices, states: Array, rate: float, scratch: Array, out: Array
) -> None:
    """Update the choices' rows by the softmax loss, and write the gradients of `states`.

    `scratch` has a row for each choice, and one more that is no shorter than they are many.
    """
    scores, count = scratch[-1], choices.bags.shape[1]
    for index in range(len(states)):
        state, bags, gradient = states[index], choices.bags[index], out[index]
        for choice in range(count):
            scores[choice] = -np.inf
            if bags[choice, 0] >= 0:
                _sum_bag(table.rows, bags[choice], scratch[choice])
                scores[choice] = _dot(scratch[choice], state) + choices.priors[index, choice]
        total, square = _log_sum(scores, count), _dot(state, state)
        gradient[:] = 0
        for choice in range(count):
            error = math.exp(scores[choice] - total) * (1 + 2 * _NORMALIZING * total)
            error -= choice == 0
            if abs(error) > _NEGLIGIBLE:
                _add(gradient, scratch[choice], error)
                _update_bag(table, bags[choice], state, square, rate, error)


@vector_kernel
def adam(weights: Array, gradient: Array, moments: Array, rate: float) -> None:
    """The arrays are flat. `moments` has two rows."""
    means, squares = moments[0], moments[1]
    for at in range(len(weights)):
        means[at] += np.float32(0.1) * (gradient[at] - means[at])
        # The constant keeps an unused weight's moments out of the slow, subnormal numbers.
        squares[at] += np.float32(0.01) * (gradient[at] ** 2 + np.float32(1e-10) - squares[at])
        means[at] *= abs(means[at]) > np.float32(1e-20)
        weights[at] -= np.float32(rate) * means[at] / np.sqrt(squares[at] + np.float32(1e-10))


@inline
def _sum_bag(rows: Array, bag: Array, out: Array) -> None:
    out[:] = 0
    for row in bag:
        if row >= 0:
            _add(out, rows[row], 1.0)


@inline
def _update_bag(
    table: Table, bag: Array, direction: Array, square: float, rate: float, size: float
) -> None:
    """The gradient is `size` times `direction`, whose squared length is `square`."""
    for row in bag:
        if row >= 0:
            table.squares[row] += size * size * square
            _add(table.rows[row], direction, -rate * size / math.sqrt(table.squares[row]))


@inline
def _add(vector: Array, other: Array, times: float) -> None:
    for at in range(len(vector)):
        vector[at] += np.float32(times) * other[at]


@inline
def _dot(first: Array, second: Array) -> float:
    total = np.float32(0)
    for at in range(len(first)):
        total += first[at] * second[at]
    return float(total)


@inline
def _log_sum(scores: Array, count: int) -> float:
    highest, total = scores[0], 0.0
    for at in range(count):
        highest = max(highest, scores[at])
    for at in range(count):
        total += math.exp(scores[at] - highest)
    return highest + math.log(total)
