"""Maximum-entropy choice among candidates that differ from one example to the next.

A template names some columns, such as "source.lemma source.head.lemma". Each template's values,
with each label of a candidate, hash to a weight. Training is AdaGrad on the softmax.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, int64, owners_of
from hybrid.core.kernels import inline, kernel
from hybrid.core.strings import EMPTY_KEY, extend_key
from hybrid.linguistics.transfer.forest import Columns

_EPOCHS = 2
_RATE = 0.1
_DAMPING = 0.3  # keeps the first steps of a rare feature small
_NEGLIGIBLE = 0.01  # gradients; skipping them saves most of the time
_MOST_BITS = 22
_UNIT = 1 / 32


class Candidates(NamedTuple):
    offsets: Array  # int64 (n_examples + 1,)
    labels: Array  # uint32 (n_candidates, n_labels): hashes of what describes each
    priors: Array  # float64: logarithms of their chances out of context

    @property
    def owners(self) -> Array:
        return owners_of(np.diff(self.offsets))

    def places_of(self, values: Array, wanted: Array) -> Array:
        """Return each example's candidate whose value is the one `wanted` for it, or -1."""
        owners, places = self.owners, np.full(len(wanted), -1)
        found = np.flatnonzero(values == wanted[owners])
        places[owners[found]] = found
        return places


class _Features(NamedTuple):
    cells: Array  # uint32 (n_examples, n_columns)
    columns: Array  # int64: those of each template in turn
    offsets: Array  # int64 (n_templates + 1,)
    keys: Array  # int64 (n_templates,), to work in


class Maxent(NamedTuple):
    templates: list[str]
    weights: Array  # int8, in steps of _UNIT; a power of two of them

    @classmethod
    def fit(
        cls, templates: Sequence[str], columns: Columns, candidates: Candidates, right: Array
    ) -> Maxent:
        """`right` has the index of each example's right candidate, or -1 to skip it."""
        useful = np.flatnonzero((right >= 0) & (np.diff(candidates.offsets) > 1))
        bits = min((len(candidates.priors) * len(templates) // 8).bit_length() + 1, _MOST_BITS)
        table = np.zeros((1 << max(bits, 14), 2), np.float32)  # a weight, and its squared gradients
        features, random = _features(templates, columns), np.random.default_rng(0)
        chances = np.empty(len(candidates.priors))
        for _ in range(_EPOCHS):
            _learn(features, candidates, right, random.permutation(useful), table, chances)
        return cls(
            list(templates), np.clip(np.rint(table[:, 0] / _UNIT), -127, 127).astype(np.int8)
        )

    def chances(self, columns: Columns, candidates: Candidates) -> Array:
        chances = np.empty(len(candidates.priors))
        _predict(_features(self.templates, columns), candidates, self.weights[:, None], chances)
        return chances


def _features(templates: Sequence[str], columns: Columns) -> _Features:
    rows = [template.split() for template in templates]
    names = list(dict.fromkeys(name for row in rows for name in row))
    return _Features(
        np.stack([columns(name) for name in names], axis=1, dtype=np.uint32),
        np.array([names.index(name) for row in rows for name in row]),
        np.cumsum([0, *map(len, rows)]),
        np.empty(len(rows), np.int64),
    )


@inline
def _score(
    features: _Features,
    example: int,
    candidates: Candidates,
    table: Array,
    unit: float,
    chances: Array,
) -> None:
    """Write the example's keys, and the chances of its candidates."""
    for template in range(len(features.keys)):
        key = EMPTY_KEY + np.uint64(template)
        for at in range(features.offsets[template], features.offsets[template + 1]):
            key = extend_key(key, np.uint64(features.cells[example, features.columns[at]]))
        features.keys[template] = int64(extend_key(key, np.uint64(0)) >> np.uint64(1))
    start, end = candidates.offsets[example], candidates.offsets[example + 1]
    mask, best, total = len(table) - 1, -np.inf, 0.0
    for at in range(start, end):
        score = 0.0
        for label in candidates.labels[at]:
            for key in features.keys:
                score += table[(key ^ int64(label)) & mask, 0]
        score = unit * score + candidates.priors[at]
        chances[at], best = score, max(best, score)
    for at in range(start, end):
        chances[at] = np.exp(chances[at] - best)
        total += chances[at]
    for at in range(start, end):
        chances[at] /= total


@kernel
def _predict(features: _Features, candidates: Candidates, table: Array, chances: Array) -> None:
    for example in range(len(features.cells)):
        _score(features, example, candidates, table, _UNIT, chances)


@kernel
def _learn(
    features: _Features,
    candidates: Candidates,
    right: Array,
    order: Array,
    table: Array,
    chances: Array,
) -> None:
    mask = len(table) - 1
    for example in order:
        _score(features, example, candidates, table, 1.0, chances)
        for at in range(candidates.offsets[example], candidates.offsets[example + 1]):
            gradient = (at == right[example]) - chances[at]
            if abs(gradient) < _NEGLIGIBLE:
                continue
            for label in candidates.labels[at]:
                for key in features.keys:
                    slot = (key ^ int64(label)) & mask
                    table[slot, 1] += gradient * gradient
                    table[slot, 0] += _RATE * gradient / np.sqrt(table[slot, 1] + _DAMPING)
