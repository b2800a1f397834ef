"""Scoring an option's operations, with the gaps and jumps that lead to each of its words.

The open gaps need no state of their own: they are the uncovered runs before the last covered
word, except one that the cursor stands at.
"""

from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, Hash, Record, int64
from hybrid.core.kernels import inline, kernel
from hybrid.engine.decode.operation_model import INSERT_GAP, JUMP_BACK, JUMP_FORWARD
from hybrid.engine.decode.search.coverage import covering, is_covered, last_covered, shifted
from hybrid.engine.decode.weighting import Weighting
from hybrid.engine.lm.query import STATE, clear, score_word

TRANSLATE, CONTINUE, SOURCE_ONLY, TARGET_ONLY = range(4)
STEP = np.dtype([("kind", "i2"), ("position", "i2")])  # of its word, within the phrase
Scores = tuple[float, float, float, float, float]  # as in OPERATION_FEATURE

SKIPPED = -1

_ONE = np.uint64(1)


class Operations(NamedTuple):
    models: Array  # LANGUAGE_MODEL
    plain_ids: Array  # int64 (n_models, n_plain_operations)
    steps: Array  # STEP
    offsets: Array  # int64 (n_options + 1,), into `steps`
    ids: Array  # int64 (n_steps, n_models)
    last: Array  # int64 (n_options,), the cursor after it, from the start of its span


class Place(NamedTuple):
    first_gap: int
    coverage: Hash
    cursor: int  # just after the source word generated last


def estimate_operations(operations: Operations, weighting: Weighting) -> tuple[Array, Array]:
    """Return each option's weighted score without context, and the most that context can add."""
    estimates, gains = np.zeros(len(operations.last)), np.zeros(len(operations.last))
    _estimate_all(operations, weighting.operations, np.empty(3, STATE), estimates, gains)
    return estimates, gains


@kernel
def _estimate_all(
    operations: Operations, used: Array, states: Array, estimates: Array, gains: Array
) -> None:
    clear(states[0])
    nowhere = Place(0, np.uint64(0), 0)
    for option in range(len(estimates)):
        for index in range(len(used)):
            scores = score_operations(
                operations, index, (option, int64(0)), nowhere, states, int64(0), int64(1)
            )
            estimates[option] += weighted(used[index], scores)
            gains[option] += max(0.0, -used[index].weights[0] * scores[0])


@inline
def weighted(feature: Record, scores: Scores) -> float:
    total = 0.0
    for index in range(feature.size):
        total += feature.weights[index] * scores[index]
    return total


@inline
def score_operations(
    operations: Operations,
    index: int,
    phrase: tuple[int, int],
    place: Place,
    states: Array,
    context: int,
    free: int,
) -> Scores:
    """Score `phrase`, an option and its start. Of two states at `free`, the first is the next."""
    model, plain = operations.models[index], operations.plain_ids[index]
    option, start = phrase
    log_prob = width = gaps = open_gaps = unlinked = 0.0
    states[free] = states[context]
    for at in range(operations.offsets[option], operations.offsets[option + 1]):
        step = operations.steps[at]
        if step.kind != TARGET_ONLY:
            position = start + step.position
            if position != place.cursor:
                jump = jump_operations(place, position)
                for operation in jump:
                    if operation != SKIPPED:
                        log_prob += _advance(model, plain[operation], states, free)
                gaps += jump[0] != SKIPPED or jump[3] != SKIPPED
            width += (position - place.first_gap) * (step.kind != CONTINUE)
            unlinked += step.kind == SOURCE_ONLY
            first_gap, coverage = covering(place, position, position + 1)
            place = Place(first_gap, coverage, position + 1)
            open_gaps += _gaps_from(place, first_gap) - _is_in_gap(place)
        log_prob += _advance(model, operations.ids[at, index], states, free)
    return log_prob, width, gaps, open_gaps, unlinked


@inline
def jump_operations(place: Place, position: int) -> tuple[int, int, int, int]:
    """Return the plain operations that move the cursor to another position. Some are SKIPPED."""
    cursor, frontier = place.cursor, last_covered(place) + 1
    if cursor == frontier < position:
        return int64(INSERT_GAP), int64(SKIPPED), int64(SKIPPED), int64(SKIPPED)
    return (
        INSERT_GAP if _is_in_gap(place) else SKIPPED,
        JUMP_FORWARD if cursor < position else SKIPPED,
        JUMP_BACK + _gaps_from(place, position + 1) if position < frontier else SKIPPED,
        SKIPPED if is_covered(place, position - 1) else INSERT_GAP,  # it lands short of the word
    )


@inline
def _is_in_gap(place: Place) -> bool:
    return place.cursor <= last_covered(place) and not is_covered(place, place.cursor)


@inline
def _gaps_from(place: Place, position: int) -> int:
    """Count the uncovered runs that start between `position` and the last covered word."""
    starts = ~place.coverage & (place.coverage << _ONE | _ONE)
    starts, count = shifted(starts, position - place.first_gap), 0
    while starts != 0:
        starts &= starts - _ONE
        count += 1
    return max(count - 1, 0)  # the last run is the rest of the sentence


@inline
def _advance(model: Record, word: int, states: Array, free: int) -> float:
    score = score_word(model, states[free], word, states[free + 1])
    states[free] = states[free + 1]
    return score
