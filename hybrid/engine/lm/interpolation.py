"""One back-off model that mixes those of several texts, weighted to fit a dev text best."""

import logging
from collections.abc import Mapping

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.sentences import Sentences
from hybrid.engine.lm.estimate import estimate, ngrams_of
from hybrid.engine.lm.model import LanguageModel
from hybrid.formats.arpa import BEGIN, UNKNOWN, NgramModel, Ngrams
from hybrid.formats.probing_builder import build_probing

_ROUNDS = 50
_NEVER = 1e-99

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
    words, counted = ngrams_of(
        Sentences.encode(x for t in texts.values() for x in t.decode()), order
    )
    ids = [model.ids(words) for model in models]
    known = [(own > 0) | (np.array(words, object) == UNKNOWN) for own in ids]

    def mixed(rows: Array) -> Array:
        each = zip(models, ids, known, strict=True)
        return weights @ [
            is_known[rows[:, -1]] * 10.0 ** model.score_ngrams(own[rows])
            for model, own, is_known in each
        ]

    chances = [mixed(ngrams.words) for ngrams in counted]
    chances[0][words.index(BEGIN)] = 1
    orders = []
    for length, ngrams in enumerate(counted, 1):
        backoff = np.ones(len(ngrams.words))
        for longer in counted[length : length + 1]:
            listed = chances[length], chances[length - 1][longer.suffix]
            left, lower = (1 - np.bincount(longer.prefix, each, len(backoff)) for each in listed)
            backoff = left.clip(1e-9) / lower.clip(1e-9)
        columns = (np.log10(x.clip(_NEVER)).astype("f4") for x in (chances[length - 1], backoff))
        orders.append(Ngrams(ngrams.words, next(columns).clip(max=0), next(columns)))
    return NgramModel(words, orders)


def mixture_weights(models: list[LanguageModel], dev: Sentences) -> Array:
    """Minimise the perplexity of the words that any model knows, by expectation maximisation."""
    chances = np.array([np.nan_to_num(10.0 ** model.word_scores(dev)) for model in models])
    chances, weights = chances[:, chances.any(axis=0)], np.full(len(models), 1 / len(models))
    for _ in range(_ROUNDS * bool(chances.size)):
        weights = (weights[:, None] * chances / (weights @ chances)).mean(axis=1)
    return weights
