"""Extending one hypothesis over one source span, with each of the span's choices."""

from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Hash, Record, int64
from hybrid.core.kernels import inline
from hybrid.core.strings import EMPTY_KEY, extend_key
from hybrid.engine.decode.operations import Place, Scores, score_operations, weighted
from hybrid.engine.decode.room import has_room
from hybrid.engine.decode.search.choices import HIERARCHICAL
from hybrid.engine.decode.search.coverage import covering, is_covered
from hybrid.engine.decode.search.future import remaining
from hybrid.engine.decode.search.memo import memo_row, remembered_score
from hybrid.engine.decode.search.ordering import (
    Block,
    Orientations,
    distortion,
    orientations,
    top_block,
)
from hybrid.engine.decode.search.problem import Problem, Sentence
from hybrid.engine.decode.search.stack import (
    candidate_for,
    leader_at,
    place_key,
    raise_threshold,
    threshold_at,
)
from hybrid.engine.decode.search.workspace import (
    ARCS,
    CANDIDATES,
    NONE,
    STATES,
    Workspace,
)


class Move(NamedTuple):
    """What extending a node over a span does, whichever choice translates the span."""

    node: int
    start: int
    end: int
    first_gap: int
    coverage: Hash
    orientations: Orientations
    score: float  # the node's, plus distortion and the previous phrase's reordering score
    remaining: float


@inline
def plan_move(
    problem: Problem, sentence: Sentence, node: Record, index: int, start: int, end: int
) -> Move:
    first_gap, coverage = covering(node, start, end)
    order = orientations(node, start, end)
    score = node.score - problem.weighting.distortion * distortion(
        node, start, end, problem.early_distortion
    )
    if node.choice != NONE:
        previous = problem.choices.all[node.choice]
        score += previous.forward[order.phrase]
        score += previous.forward[HIERARCHICAL + order.block_forward]
    rest = remaining(problem.future, sentence.length, first_gap, coverage, end)
    return Move(index, start, end, first_gap, coverage, order, score, rest)


@inline
def expand(problem: Problem, sentence: Sentence, work: Workspace, move: Move) -> None:
    tally, node, order = work.tally[0], work.nodes[move.node], move.orientations
    choices = problem.choices
    group = choices.groups[
        choices.span_group[sentence.first + move.start, move.end - move.start - 1]
    ]
    if not _has_room_for(problem, work, group.end - group.first):
        return
    is_last = move.first_gap == sentence.length
    block = Block(0, 0, NONE, EMPTY_KEY)
    if problem.keeps_blocks:
        block = top_block(work.nodes, move.node, move.start, move.end)
    place = place_key(move.first_gap, move.coverage, move.end)
    leader, key = leader_at(work, place), _move_key(problem, node, move, place, block)
    row = memo_row(problem, work, node, group, is_last) - group.first
    for index in range(group.first, group.end):
        choice = choices.all[index]
        threshold = threshold_at(tally, problem.beam, leader)
        needed = threshold - move.score - move.remaining
        if choice.hope + group.reordering[order.phrase] < needed:
            break
        score = choice.backward[order.phrase] + choice.backward[HIERARCHICAL + order.block_backward]
        outlook = 0.0 if is_last else choice.outlook
        if choice.hope + score + outlook < needed:
            continue
        score += move.score + choice.score
        score += remembered_score(problem, work, row + index, node, choice, is_last)
        if len(problem.operations.models):
            if score + choice.operations_hope + move.remaining + outlook < threshold:
                continue
            score += _score_operations(problem, work, node, choice, move.start)
        total = score + move.remaining + outlook
        if total >= threshold:
            leader.total = max(leader.total, total)
            _gather_states(problem, work, row + index)
            _enter(problem, work, move, block, key, index, score, total)


@inline
def _state_count(problem: Problem) -> int:
    return len(problem.phrases.models) + len(problem.operations.models)


@inline
def _has_room_for(problem: Problem, work: Workspace, count: int) -> bool:
    tally, states = work.tally[0], problem.phrases.states
    new_states = count * _state_count(problem) + 2
    return (
        has_room(tally, CANDIDATES, tally.candidates + count, len(work.candidates))
        and has_room(tally, ARCS, tally.arcs + count, len(work.arcs))
        and has_room(tally, STATES, tally.states + new_states, len(states))
    )


@inline
def _move_key(problem: Problem, node: Record, move: Move, place: Hash, block: Block) -> Hash:
    """Hash what later scores can see of a move. Its start matters only if a swap can follow."""
    can_swap = len(problem.weighting.reordering) > 0 and not is_covered(node, move.start - 1)
    return extend_key(extend_key(place, block.key), np.uint64(move.start * can_swap))


@inline
def _score_operations(
    problem: Problem, work: Workspace, node: Record, choice: Record, start: int
) -> float:
    """The models' next states are left in the first unused ones."""
    total = 0.0
    for index in range(len(problem.operations.models)):
        scores = score_sequence(problem, index, node, choice, start, work.tally[0].states + index)
        total += weighted(problem.weighting.operations[index], scores)
    return total


@inline
def _gather_states(problem: Problem, work: Workspace, memo_at: int) -> None:
    """Put those of the hypothesis that was just scored in `work.states`, and keep them."""
    for index in range(len(problem.phrases.models)):
        work.states[index] = work.memo_states[memo_at, index]
    for index in range(len(problem.phrases.models), _state_count(problem)):
        work.states[index] = work.tally[0].states
        work.tally[0].states += 1


@inline
def score_sequence(
    problem: Problem, index: int, node: Record, choice: Record, start: int, free: int
) -> Scores:
    """Return one operation sequence model's scores, leaving its next state at `free`."""
    operations, cursor = problem.operations, 0
    if node.choice != NONE:
        cursor = node.start + operations.last[problem.choices.all[node.choice].option]
    place = Place(int64(node.first_gap), node.coverage, cursor)
    context = int64(node.states[len(problem.phrases.models) + index])
    phrase = int64(choice.option), start
    return score_operations(operations, index, phrase, place, problem.phrases.states, context, free)


@inline
def _enter(
    problem: Problem,
    work: Workspace,
    move: Move,
    block: Block,
    move_key: Hash,
    choice: int,
    score: float,
    total: float,
) -> None:
    """Add a hypothesis to the stack, recombining it. On a tie the incumbent wins."""
    signature = extend_key(move_key, problem.choices.all[choice].forward_key)
    if len(problem.operations.models):
        cursor = move.start + problem.operations.last[problem.choices.all[choice].option]
        signature = extend_key(signature, np.uint64(cursor))
    for index in range(_state_count(problem)):
        signature = extend_key(signature, problem.phrases.states[work.states[index]].key)
    candidate = work.candidates[candidate_for(work, signature)]
    is_new = candidate.best_arc == NONE
    wins = is_new or score > candidate.score
    if wins or problem.keeps_losers:
        _add_arc(work, candidate, move, choice, score, wins)
    if wins:
        work.tally[0].entered += 1
        candidate.score, candidate.total, candidate.choice = score, total, choice
        candidate.start, candidate.end = move.start, move.end
        candidate.first_gap, candidate.coverage = move.first_gap, move.coverage
        candidate.block_start, candidate.block_end, candidate.below, candidate.block_key = block
        for index in range(_state_count(problem)):
            candidate.states[index] = work.states[index]
        raise_threshold(work, problem.beam, total, is_new)


@inline
def _add_arc(
    work: Workspace, candidate: Record, move: Move, choice: int, score: float, wins: bool
) -> None:
    loser = work.tally[0].arcs
    arc = work.arcs[loser]
    work.tally[0].arcs += 1
    arc.score, arc.previous, arc.choice, arc.next = score, move.node, choice, NONE
    arc.start, arc.end = move.start, move.end
    if wins:
        loser, candidate.best_arc = candidate.best_arc, loser
    if loser != NONE:
        work.arcs[loser].next, candidate.other_arcs = candidate.other_arcs, loser
