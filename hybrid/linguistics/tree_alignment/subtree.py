"""The SubTree Aligner of Zhechev and Way, as the thesis describes it (section 3.3.3.2)."""

import numpy as np

from hybrid.core.arrays import Array
from hybrid.linguistics.tree_alignment.lexical import Comparison
from hybrid.linguistics.tree_alignment.pairs import Link

_FLOOR = 1e-4  # on a word's chance; otherwise one unknown word makes every score zero


def align(pair: Comparison) -> list[Link]:
    """Take the best pair of nodes, rule out those that it makes ill-formed, and go on."""
    sources, targets = pair.node_masks
    scores = _log_votes(pair, sources, targets) + _log_votes(pair, 1 - sources, 1 - targets)
    means = np.exp(scores / (pair.source.size + pair.target.size))  # products would underflow
    means *= sources @ pair.target_chances[:-1] @ targets.T > 0
    chains = list(pair.source.chains.values()), list(pair.target.chains.values())
    links = []
    while score := float(means.max()):
        row, column = np.unravel_index(means.argmax(), means.shape)
        links += [
            Link(*nodes, score) for nodes in zip(chains[0][row], chains[1][column], strict=False)
        ]
        means *= _kinship(sources, row)[:, None] == _kinship(targets, column)
        means[row], means[:, column] = 0, 0
    return links


def _log_votes(pair: Comparison, sources: Array, targets: Array) -> Array:
    """The logarithm of equation 3.5, in both directions."""

    def votes(given: Array, chances: Array, predicted: Array) -> Array:
        means = given @ chances[:-1] / np.maximum(given.sum(axis=1, keepdims=True), 1)
        return np.log(means + _FLOOR) @ predicted.T

    return (
        votes(sources, pair.target_chances, targets)
        + votes(targets, pair.source_chances, sources).T
    )


def _kinship(masks: Array, row: np.intp) -> Array:
    """Return 1 for each set inside that of `row`, 2 for each around it, and else 0."""
    shared = masks @ masks[row]
    return (shared == masks.sum(axis=1)) + 2 * (shared == masks[row].sum())
