"""One back-off model that mixes those of several texts, weighted to fit a dev text best."""

import logging
from collections.abc import Mapping

import numpy as np

from hybrid.core.arrays import Array, offsets_of
from hybrid.core.sentences import Sentences
from hybrid.engine.lm.counting import Counted, counted_ngrams
from hybrid.engine.lm.estimate import estimate
from hybrid.engine.lm.model import LanguageModel
from hybrid.formats.arpa import UNKNOWN, NgramModel
from hybrid.formats.probing_builder import build_probing

_ROUNDS = 50

log = logging.getLogger(__name__)


def interpolate(texts: Mapping[str, Sentences], order: int, dev: Sentences | None) -> NgramModel:
    """`texts` are by name. Without `dev`, they weigh alike.

    An n-gram of any text gets the mixture's probability, and back-off weights make up the rest.
    """
    if len(texts) == 1:
        return next(estimate(text, order, name) for name, text in texts.items())
    models = [LanguageModel(build_probing(estimate(t, order, name))) for name, t in texts.items()]
    weights = mixture_weights(models, dev) if dev else np.full(len(models), 1 / len(models))
    log.info(
        "  weights: %s", ", ".join(f"{n} {w:.2f}" for n, w in zip(texts, weights, strict=True))
    )
    with counted_ngrams(_joined(list(texts.values())), order) as counts:
        return counts.model(_Mixture(models, weights, counts.words))


class _Mixture:
    def __init__(self, models: list[LanguageModel], weights: Array, words: list[str]) -> None:
        self._models, self._weights = models, weights
        self._ids = [model.ids(words) for model in models]
        self._is_known = [(own > 0) | (np.array(words, object) == UNKNOWN) for own in self._ids]

    def shares(self, ngrams: Counted, lower: Array) -> Array:
        each, rows = zip(self._models, self._ids, self._is_known, strict=True), ngrams.words
        mixed = self._weights @ [
            is_known[rows[:, -1]] * 10.0 ** model.score_ngrams(own[rows])
            for model, own, is_known in each
        ]
        return np.stack([mixed, lower])

    def backoffs(self, sums: Array) -> Array:
        left, lower = (1 - sums).clip(1e-9)
        return left / lower

    def probabilities(self, shares: Array, sums: Array, lower: Array) -> Array:
        return shares[0]


def _joined(texts: list[Sentences]) -> Sentences:
    firsts = offsets_of([len(text.words) for text in texts]).tolist()
    return Sentences(
        [word for text in texts for word in text.words],
        np.concatenate([text.tokens + first for text, first in zip(texts, firsts, strict=False)]),
        offsets_of(np.concatenate([text.lengths for text in texts])),
    ).map_words(str)


def mixture_weights(models: list[LanguageModel], dev: Sentences) -> Array:
    """Minimise the perplexity of the words that any model knows, by expectation maximisation."""
    chances = np.array([np.nan_to_num(10.0 ** model.word_scores(dev)) for model in models])
    chances, weights = chances[:, chances.any(axis=0)], np.full(len(models), 1 / len(models))
    for _ in range(_ROUNDS * bool(chances.size)):
        weights = (weights[:, None] * chances / (weights @ chances)).mean(axis=1)
    return weights
