"""A feed-forward network that weighs choices in a context. Words and choices are bags of parts."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, dense_ranks
from hybrid.core.kernels import kernel
from hybrid.core.strings import EMPTY_KEY, extend_key
from hybrid.engine.joint.bags import Choices, Table, adam, learn_choices, sum_bags, update_bags

_EMBEDDING, _HIDDEN, _STATE = 32, 256, 64  # larger ones gain nothing on corpora of this size
_BATCH, _SCORING_BATCH = 256, 2048
_DROPOUT = 0.1  # of the context's parts
_DENSE_RATE, _TABLE_RATE, _WARM_UP = 2e-3, 0.3, 30


class Events(NamedTuple):
    """The decisions that some translations consist of."""

    parts: Array  # int32 (n_symbols, bag size)
    contexts: Array  # int32 (n, n_slots), symbols
    outcomes: Array  # int32 (n, any bag size)
    sentence: Array  # of each


class Network(NamedTuple):
    inputs: Array  # (n_parts, _EMBEDDING)
    first: Array  # (n_slots * _EMBEDDING, _HIDDEN)
    second: Array  # (_HIDDEN, _STATE)
    outputs: Array  # (n_choice_parts, _STATE)

    @classmethod
    def random(cls, parts: int, slots: int, choice_parts: int, rng: np.random.Generator) -> Network:
        def normal(rows: int, columns: int, spread: float) -> Array:
            return rng.standard_normal((rows, columns), np.float32) * np.float32(spread)

        width = slots * _EMBEDDING
        return cls(
            normal(parts, _EMBEDDING, 0.1),
            normal(width, _HIDDEN, width**-0.5),
            normal(_HIDDEN, _STATE, _HIDDEN**-0.5),
            normal(choice_parts, _STATE, 0.02),
        )

    def as_type(self, kind: type) -> Network:
        return Network(*(each.astype(kind) for each in self))

    def layers(self, bags: Array, scale: float = 1.0) -> tuple[Array, Array, Array]:
        """`bags` is (n, n_slots, bag size). A unit of two layers is constant, as their bias."""
        embedded = _summed(self.inputs, bags.reshape(-1, bags.shape[2])).reshape(len(bags), -1)
        embedded *= np.float32(scale)
        embedded[:, -1] = 1
        hidden = np.maximum(embedded @ self.first, 0)
        states = hidden @ self.second
        states[:, 0] = 1
        return embedded, hidden, states

    def score(self, events: Events, sentences: int) -> Array:
        """Sum each sentence's scores. Hypotheses share most events, which are scored once."""
        keys = np.full(len(events.sentence), EMPTY_KEY)
        _hash_rows(events.contexts, keys)
        _hash_rows(events.outcomes, keys)
        kinds, examples = dense_ranks(keys)
        scores = np.empty(len(examples))
        for start in range(0, len(examples), _SCORING_BATCH):
            rows = examples[start : start + _SCORING_BATCH]
            states = self.layers(events.parts[events.contexts[rows]])[2]
            outcomes = _summed(self.outputs, events.outcomes[rows])
            scores[start : start + len(rows)] = np.einsum("ij,ij->i", states, outcomes)
        return np.bincount(events.sentence, scores[kinds], sentences)


class Trainer:
    def __init__(self, network: Network, rng: np.random.Generator) -> None:
        self._network, self._rng, self._steps = network, rng, 0
        self._inputs, self._outputs = (
            Table(rows, np.ones(len(rows), np.float32))
            for rows in (network.inputs, network.outputs)
        )
        self._moments = [np.zeros((2, each.size), np.float32) for each in network[1:3]]

    def learn(
        self, events: Events, choices: Callable[[Array], Choices], progress: tuple[float, float]
    ) -> None:
        """Take each event once. `progress` is the share of training done before and after."""
        order = self._rng.permutation(len(events.sentence))
        for start in range(0, len(order), _BATCH):
            rows = order[start : start + _BATCH]
            done = np.interp(start, (0, len(order)), progress)
            self._step(events.parts[events.contexts[rows]], choices(rows), min(1, 2 * (1 - done)))

    def _step(self, bags: Array, choices: Choices, pace: float) -> None:
        network, pace, self._steps = self._network, float(pace), self._steps + 1
        bags[self._rng.random(bags.shape, np.float32) < _DROPOUT] = -1
        embedded, hidden, states = network.layers(bags, 1 / (1 - _DROPOUT))
        scratch = np.empty((choices.bags.shape[1] + 1, _STATE), np.float32)
        of_states = np.empty_like(states)
        learn_choices(self._outputs, choices, states, _TABLE_RATE * pace, scratch, of_states)
        of_states[:, 0] = 0
        of_hidden = (of_states @ network.second.T) * (hidden > 0)
        of_embedded = (of_hidden @ network.first.T).reshape(-1, _EMBEDDING)
        gradients = embedded.T @ of_hidden, hidden.T @ of_states
        rate = _DENSE_RATE * pace * min(1, self._steps / _WARM_UP)
        for weights, gradient, moments in zip(network[1:3], gradients, self._moments, strict=True):
            adam(weights.ravel(), gradient.ravel(), moments, rate)
        update_bags(self._inputs, bags.reshape(-1, bags.shape[2]), of_embedded, _TABLE_RATE * pace)


def _summed(rows: Array, bags: Array) -> Array:
    sums = np.empty((len(bags), rows.shape[1]), np.float32)
    sum_bags(rows, bags, sums)
    return sums


@kernel
def _hash_rows(rows: Array, keys: Array) -> None:
    for index in range(len(rows)):
        for value in rows[index]:
            keys[index] = extend_key(keys[index], np.uint64(value))
