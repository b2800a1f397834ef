"""The weights of rescoring: those with the highest expected BLEU (Smith and Eisner, 2006).

A few hundred sentences leave some thirty weights uncertain, so they are held near their defaults.
"""

import numpy as np
lazy from scipy.optimize import minimize

from hybrid.core.arrays import Array, owners_of, run_offsets
from hybrid.core.strings import hash_words
from hybrid.engine.backends import AnyDecoder
from hybrid.engine.decode.source import Input
from hybrid.engine.rescore.batches import Batch
from hybrid.engine.rescore.rescorer import Rescorer
from hybrid.engine.tune.bleu import (
    LENGTH,
    MATCHES,
    NGRAMS,
    ORDER,
    REFERENCE_LENGTH,
    Words,
    statistics,
)
from hybrid.engine.tune.pool import Pool
from hybrid.engine.tune.tuner import reference_words
from hybrid.formats.rescoring import Weights

_SHARPNESS = 10.0  # turns scores into log probabilities, if the weights' absolute values sum to 1
_CAUTION = 0.03  # the cost of a change that moves log probabilities by 1, for one sentence
_BREVITY_SHARPNESS = 200  # the brevity penalty's corner is rounded off, to have a gradient
_STEPS = 50


def tune_rescoring(
    rescorer: Rescorer, decoder: AnyDecoder, source: Input, references: Input
) -> tuple[Weights, float]:
    """Return the weights, and their BLEU on this prepared text."""
    wanted = reference_words(references, (0,))

    def measure(batch: Batch, lines_before: int) -> tuple[Array, Array, Array, dict[str, Array]]:
        targets, sentence = batch.lists.targets, batch.lists.sentence.astype(int) + lines_before
        words = Words(hash_words(targets.words)[targets.tokens], targets.offsets)
        return sentence, statistics(words, sentence, wanted), batch.scores, batch.features

    *columns, parts = zip(
        *rescorer.map_batches(measure, decoder, source, rescorer.list_size), strict=True
    )
    sentence, measured, scores = (np.concatenate(each, axis=-1) for each in columns)
    sizes = {
        name: each.shape[1] for name, each in parts[0].items() if all(name in p for p in parts)
    }
    rows = [np.concatenate([part[name] for part in parts]).T for name in sizes]
    start = np.concatenate([rescorer.defaults.get(name, (0.0,) * n) for name, n in sizes.items()])
    offsets = run_offsets(sentence)
    features = np.vstack([scores, *rows])
    features -= features[:, offsets[sentence]]
    pool = Pool(np.ascontiguousarray(features, np.float32), measured, offsets)
    weights = _optimize(pool, np.append(1, start), _SHARPNESS / rescorer.scale)
    named = zip(sizes, np.split(weights[1:], np.cumsum(list(sizes.values()))[:-1]), strict=True)
    kept = {name: tuple(each.tolist()) for name, each in named}
    return kept, 100 * pool.bleu(weights)


def _optimize(pool: Pool, start: Array, sharpness: float) -> Array:
    """The first feature is the decoder's score, whose weight stays 1."""
    spreads = pool.features.std(axis=1, dtype=float)
    units = np.divide(1, spreads, out=np.zeros_like(spreads), where=spreads > 1e-6)
    units[0], caution = 0, _CAUTION / (len(pool.offsets) - 1)

    def loss(change: Array) -> tuple[float, Array]:
        value, gradient = expected_bleu(pool, sharpness * start + units * change)
        return caution * float(change @ change) - value, 2 * caution * change - units * gradient

    found = minimize(loss, 0 * start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
    return start + units * found.x / sharpness


def expected_bleu(pool: Pool, weights: Array) -> tuple[float, Array]:
    """Return the logarithm of the BLEU of the expected statistics, and its gradient."""
    firsts, sentence = pool.offsets[:-1], owners_of(np.diff(pool.offsets))
    scores = weights.astype(np.float32) @ pool.features
    chances = np.exp((scores - np.maximum.reduceat(scores, firsts)[sentence]).clip(-30))
    chances /= np.add.reduceat(chances, firsts)[sentence]
    totals = (pool.statistics @ chances).astype(float) + 1  # so that no logarithm is of 0
    shortfall = _BREVITY_SHARPNESS * (totals[REFERENCE_LENGTH] / totals[LENGTH] - 1)
    penalty = np.logaddexp(0, shortfall)
    value = np.log(totals[MATCHES] / totals[NGRAMS]).mean() - penalty / _BREVITY_SHARPNESS
    slopes = np.concatenate([1 / totals[MATCHES], -1 / totals[NGRAMS], [0]]) / ORDER
    slopes[LENGTH] += np.exp(shortfall - penalty) * totals[REFERENCE_LENGTH] / totals[LENGTH] ** 2
    gains = slopes.astype(np.float32) @ pool.statistics
    gains -= np.add.reduceat(chances * gains, firsts)[sentence]
    return float(value), (pool.features @ (chances * gains)).astype(float)
