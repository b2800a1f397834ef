"""The default method for English: a log-linear choice among senses, trained on SemCor.

A sense shares weights with its synset, its hypernym and its supersense, so that what is learned of
one word carries over to others. Prior and glosses decide for senses that SemCor lacks.
"""

import logging
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, find_sorted
from hybrid.core.cache import cached
from hybrid.core.kernels import inline, kernel
from hybrid.core.strings import extend_key
from hybrid.linguistics.resources import catalogue
from hybrid.linguistics.senses.evidence import Evidence, gather
from hybrid.linguistics.senses.semcor import read_tagged_text, semcor_version
from hybrid.linguistics.senses.text import Text
from hybrid.linguistics.vectors import WordVectors
from hybrid.linguistics.wordnet.model import Vocabulary

_SLOTS = 1 << 23  # of hashed weights
_EPOCHS = 4
_STAGES = 8  # of each epoch; the rates fall at each, towards zero
_RATES = 0.02, 0.15, 0.001  # of collocations, contexts and measures
_FIRST_WEIGHTS = 0.7, 3, 3, 3  # of the measures

log = logging.getLogger(__name__)


class Weights(NamedTuple):
    collocations: Array  # float32 (_SLOTS,), by the hash of a class and a collocation
    contexts: Array  # float32 (n_classes, dimensions), for all classes but the narrowest
    measures: Array  # float32


def classify(text: Text, vectors: WordVectors) -> Array:
    """Return the logarithm of each candidate's chance, but for a constant for each target."""
    folder = catalogue.semcor().require()
    classes, weights = _trained(text.vocabulary.wordnet.first.vocabulary("en"), vectors, folder)
    evidence = gather(text, vectors, text.vocabulary.priors[text.candidates])
    scores = np.empty(len(text.candidates), np.float32)
    _score_all(evidence, _rows(classes, evidence), weights, scores)
    return scores


@lru_cache(2)
def _trained(vocabulary: Vocabulary, vectors: WordVectors, folder: Path) -> tuple[Array, Weights]:
    key = vocabulary.wordnet.version, vectors.version, semcor_version(folder)
    arrays = cached(_train, key, vocabulary, vectors, folder)
    return arrays.pop("classes"), Weights(**arrays)


def _train(vocabulary: Vocabulary, vectors: WordVectors, folder: Path) -> dict[str, Array]:
    log.info("Learning senses from SemCor. This happens once.")
    text, answers = read_tagged_text(folder, vocabulary)
    evidence = gather(text, vectors, _priors_from_other_documents(text, answers))
    known, generator = np.flatnonzero(answers >= 0), np.random.default_rng(0)
    classes = np.unique(evidence.classes[answers[known], 1:])
    weights = Weights(
        np.zeros(_SLOTS, np.float32),
        np.zeros((len(classes), evidence.contexts.shape[1]), np.float32),
        np.array(_FIRST_WEIGHTS, np.float32),
    )
    rows, scores = _rows(classes, evidence), np.empty(len(evidence.classes), np.float32)
    order = np.concatenate([generator.permutation(known) for _ in range(_EPOCHS)])
    for stage, targets in enumerate(np.array_split(order, _EPOCHS * _STAGES)):
        rates = np.array(_RATES, np.float32) * np.float32(1 - stage / (_EPOCHS * _STAGES))
        _descend(evidence, rows, answers, targets, rates, weights, scores)
    return {"classes": classes, **weights._asdict()}


def _priors_from_other_documents(text: Text, answers: Array) -> Array:
    """WordNet's counts come from SemCor, and would otherwise give the answers away."""
    documents = text.document_of[text.sentence_of[text.targets]][text.owners].astype(np.int64)
    _, groups = np.unique(
        documents * len(text.vocabulary.synsets) + text.candidates, return_inverse=True
    )
    here = np.bincount(groups[answers[answers >= 0]], minlength=groups.max() + 1)[groups]
    counts = text.vocabulary.frequencies[text.candidates]
    return text.vocabulary.priors[text.candidates] - np.minimum(here, counts)


def _rows(classes: Array, evidence: Evidence) -> Array:
    """Return the row of weights of each class of each candidate but the narrowest, or -1."""
    wider = evidence.classes[:, 1:]
    return find_sorted(classes, wider.ravel()).reshape(wider.shape)


@inline
def _slot(evidence: Evidence, target: int, at: int, level: int, collocation: int) -> int:
    key = extend_key(evidence.classes[at, level], evidence.collocations[target, collocation])
    return key & np.uint64(_SLOTS - 1)


@inline
def _score(evidence: Evidence, rows: Array, weights: Weights, target: int, at: int) -> float:
    total = np.dot(evidence.measures[at], weights.measures)
    for level in range(evidence.classes.shape[1]):
        for collocation in range(evidence.collocations.shape[1]):
            total += weights.collocations[_slot(evidence, target, at, level, collocation)]
    for row in rows[at]:
        if row >= 0:
            total += np.dot(weights.contexts[row], evidence.contexts[target])
    return total


@kernel
def _score_all(evidence: Evidence, rows: Array, weights: Weights, scores: Array) -> None:
    for target in range(len(evidence.contexts)):
        for at in range(evidence.offsets[target], evidence.offsets[target + 1]):
            scores[at] = _score(evidence, rows, weights, target, at)


@kernel
def _descend(
    evidence: Evidence,
    rows: Array,
    answers: Array,
    order: Array,
    rates: Array,
    weights: Weights,
    scores: Array,
) -> None:
    """One pass of stochastic gradient descent on the answers' likelihood."""
    for target in order:
        start, end = evidence.offsets[target], evidence.offsets[target + 1]
        best, total = -np.inf, 0.0
        for at in range(start, end):
            scores[at] = _score(evidence, rows, weights, target, at)
            best = max(best, scores[at])
        for at in range(start, end):
            total += np.exp(scores[at] - best)
        for at in range(start, end):
            error = np.float32((at == answers[target]) - np.exp(scores[at] - best) / total)
            _update(evidence, rows, weights, target, at, error, rates)


@inline
def _update(
    evidence: Evidence,
    rows: Array,
    weights: Weights,
    target: int,
    at: int,
    error: np.float32,
    rates: Array,
) -> None:
    for level in range(evidence.classes.shape[1]):
        for collocation in range(evidence.collocations.shape[1]):
            weights.collocations[_slot(evidence, target, at, level, collocation)] += (
                error * rates[0]
            )
    for row in rows[at]:
        if row >= 0:
            _add_scaled(weights.contexts[row], evidence.contexts[target], error * rates[1])
    _add_scaled(weights.measures, evidence.measures[at], error * rates[2])


@inline
def _add_scaled(total: Array, added: Array, scale: float) -> None:
    for at in range(len(total)):
        total[at] += scale * added[at]
