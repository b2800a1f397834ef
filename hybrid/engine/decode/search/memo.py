"""Remembering what the language models say of a group's choices after a context.

Many hypotheses end in the same words and differ only in what they cover, and each meets the same
groups. One lookup here stands for a lookup in each model for each choice.
"""

import numpy as np

from hybrid.core.arrays import Record, int64
from hybrid.core.kernels import inline
from hybrid.core.strings import EMPTY_KEY, extend_key
from hybrid.engine.decode.phrase_lm import score_ending, score_in_context
from hybrid.engine.decode.search.problem import Problem
from hybrid.engine.decode.search.workspace import Workspace


@inline
def forget(tally: Record) -> None:
    tally.remembered = 0
    tally.epoch += 1


@inline
def memo_row(problem: Problem, work: Workspace, node: Record, group: Record, is_last: bool) -> int:
    """Return where the scores of the group's choices after this node start in the memo."""
    tally, count = work.tally[0], group.end - group.first
    key = extend_key(EMPTY_KEY, np.uint64(2 * group.first + is_last))
    for index in range(len(problem.phrases.models)):
        key = extend_key(key, problem.phrases.states[node.states[index]].key)
    row = work.memo_rows[key & np.uint64(len(work.memo_rows) - 1)]
    if row.key != key or row.epoch != tally.epoch:
        if tally.remembered + count > len(work.memo_scores):
            forget(tally)
        row.key, row.epoch, row.first = key, tally.epoch, tally.remembered
        tally.remembered += count
        for at in range(row.first, tally.remembered):
            work.memo_scores[np.uint64(at)] = np.nan
    return int64(row.first)


@inline
def remembered_score(
    problem: Problem, work: Workspace, at: int, node: Record, choice: Record, is_last: bool
) -> float:
    """Return the models' weighted score. Their next states are left in `work.memo_states`."""
    if np.isnan(work.memo_scores[at]):
        tally, total = work.tally[0], 0.0
        for index in range(len(problem.phrases.models)):
            score, state = score_phrase(problem, index, node, choice, is_last, tally.states)
            total += problem.weighting.language_models[index].weight * score
            work.memo_states[at, index] = state
            tally.states += state == tally.states
        work.memo_scores[at] = total
    return work.memo_scores[at]


@inline
def score_phrase(
    problem: Problem, index: int, node: Record, choice: Record, is_last: bool, free: int
) -> tuple[float, int]:
    """Return one language model's score for appending a choice to a node, and its next state."""
    option, length = int64(choice.option), int64(choice.length)
    context = int64(node.states[index])
    score, state = score_in_context(problem.phrases, index, option, length, context, free)
    if is_last and length > 0:  # Moses skips </s> after an empty phrase
        score += score_ending(problem.phrases, index, state, free + 1)
    return score, state
