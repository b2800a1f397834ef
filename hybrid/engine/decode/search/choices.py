"""A batch's options as the search sees them: weighted, and sorted by what they could achieve."""

from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, Record, offsets_of
from hybrid.core.kernels import inline, kernel
from hybrid.core.strings import EMPTY_KEY, extend_key
from hybrid.engine.decode.operations import Operations, estimate_operations
from hybrid.engine.decode.options import Options
from hybrid.engine.decode.weighting import Weighting

HIERARCHICAL = 4  # added to an orientation to index the scores of hierarchical models
_LATER_WORDS = 0.5  # context helps the later words of a phrase less than the first

CHOICE = np.dtype(
    [
        ("hope", "f4"),  # `score` plus an optimistic language-model score
        ("operations_hope", "f4"),  # the part of `hope` that operation sequence models give
        ("score", "f4"),  # of the features that do not depend on neighbours
        ("outlook", "f4"),  # the best of `forward`
        ("estimate", "f4"),  # its share of a future cost
        ("option", "i4"),
        ("length", "i4"),
        ("forward_key", "u8"),  # equal for equal `forward`
        ("backward", "f4", (8,)),  # the reordering score, by orientation to the previous phrase
        ("forward", "f4", (8,)),  # and to the next
    ],
    align=True,
)
GROUP = np.dtype(
    [
        ("first", "i4"),  # its choices
        ("end", "i4"),
        ("estimate", "f4"),  # the best of its choices'
        ("hope", "f4", (4,)),  # by orientation: the best hope, with reordering scores
        ("reordering", "f4", (4,)),  # by orientation: the best reordering scores alone
    ],
    align=True,
)


class Choices(NamedTuple):
    all: Array  # CHOICE, by group and then by falling hope
    groups: Array  # GROUP
    span_group: Array  # int32 (n_positions, longest): the group of a start and length - 1, or -1


def arrange_choices(
    options: Options,
    alone: Array,
    operations: Operations,
    span_group: Array,
    weighting: Weighting,
    optimism: float,
) -> Choices:
    choices = np.zeros(len(options.group), CHOICE)
    _weigh_all(options.features, options.length, alone, weighting, optimism, choices)
    if len(operations.models):
        estimates, gains = estimate_operations(operations, weighting)
        choices["estimate"] += estimates
        choices["operations_hope"] = estimates + optimism * gains
        choices["hope"] += choices["operations_hope"]
    choices = choices.take(_by_group_and_hope(options.group, choices["hope"]))
    counts = np.bincount(options.group, minlength=span_group.max(initial=-1) + 1)
    groups, offsets = np.empty(len(counts), GROUP), offsets_of(counts)
    groups["first"], groups["end"] = offsets[:-1], offsets[1:]
    _summarize_all(choices, groups)
    usable = np.append(counts > 0, False)[span_group]
    return Choices(choices, groups, np.where(usable, span_group, np.int32(-1)))


def _by_group_and_hope(group: Array, hope: Array) -> Array:
    """One integer key sorts several times as fast as `lexsort`. Ties keep their order."""
    bits = (-hope).view(np.int32).astype(np.int64)
    return np.argsort((group << 32) + (bits ^ (bits >> 31 & 0x7FFFFFFF)), kind="stable")


@kernel
def _weigh_all(
    features: Array, lengths: Array, alone: Array, weighting: Weighting, optimism: float, out: Array
) -> None:
    for option in range(len(out)):
        choice = out[option]
        choice.option, choice.length = option, lengths[option]
        score = estimate = gain = 0.0
        for column in range(len(weighting.static)):
            score += weighting.static[column] * features[option, column]
        for index in range(len(weighting.language_models)):
            used, phrase = weighting.language_models[index], alone[option, index]
            score += used.unknown_weight * phrase.unknown_words
            estimate += used.weight * phrase.score
            later = max(_LATER_WORDS, optimism == 1) * phrase.later_open
            gain += max(0.0, -used.weight * (phrase.first_open + later))
        _weigh_reordering(features[option], weighting, choice)
        choice.score, choice.hope = score, score + estimate + optimism * gain
        choice.estimate = score + estimate + _best_of(choice.backward) + choice.outlook


@inline
def _weigh_reordering(features: Array, weighting: Weighting, choice: Record) -> None:
    key = EMPTY_KEY
    for model in weighting.reordering:
        for orientation in range(4):
            slot = orientation + HIERARCHICAL * model.hierarchical
            backward, forward = model.backward[orientation], model.forward[orientation]
            if backward >= 0:
                choice.backward[slot] += weighting.vector[backward] * features[backward]
            if forward >= 0:
                choice.forward[slot] += weighting.vector[forward] * features[forward]
                key = extend_key(key, np.uint64(np.float32(features[forward]).view(np.uint32)))
    choice.forward_key, choice.outlook = key, _best_of(choice.forward)


@inline
def _best_of_four(scores: Array, first: int) -> float:
    return max(scores[first], scores[first + 1], scores[first + 2], scores[first + 3])


@inline
def _best_of(scores: Array) -> float:
    return _best_of_four(scores, 0) + _best_of_four(scores, HIERARCHICAL)


@kernel
def _summarize_all(choices: Array, groups: Array) -> None:
    for group in groups:
        group.estimate = -np.inf
        for orientation in range(4):
            group.hope[orientation] = group.reordering[orientation] = -np.inf
        for choice in choices[group.first : group.end]:
            group.estimate = max(group.estimate, choice.estimate)
            others = _best_of_four(choice.backward, HIERARCHICAL) + max(choice.outlook, 0.0)
            for orientation in range(4):
                reordering = choice.backward[orientation] + others
                group.reordering[orientation] = max(group.reordering[orientation], reordering)
                group.hope[orientation] = max(group.hope[orientation], choice.hope + reordering)
