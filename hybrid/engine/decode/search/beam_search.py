"""Stack decoding (Koehn, 2004), one stack for each number of source words covered.

A stack is filled by pulling from those before it. Each (hypothesis, span) pair is a *move*, with
an optimistic total. Moves are expanded best first, until none is left that could enter the stack.
Most are thus dropped before the language model is asked anything.
"""

import numpy as np

from hybrid.core.arrays import int64
from hybrid.core.heap import pop, push
from hybrid.core.kernels import inline
from hybrid.core.strings import EMPTY_KEY
from hybrid.engine.decode.beams import UNLIMITED
from hybrid.engine.decode.room import has_room
from hybrid.engine.decode.search.constraints import permits
from hybrid.engine.decode.search.coverage import is_free
from hybrid.engine.decode.search.expand import expand, plan_move
from hybrid.engine.decode.search.memo import forget
from hybrid.engine.decode.search.problem import Problem, Sentence
from hybrid.engine.decode.search.stack import close_stack, open_stack
from hybrid.engine.decode.search.workspace import MOVES, NONE, Workspace
from hybrid.engine.lm.query import clear, score_word

_SCOUTING_MOVES = 2  # expanded early, to set a threshold that spares queueing hopeless moves
_WINDOW = 64  # a move is packed as (node * width + span length - 1) * _WINDOW + words skipped


@inline
def search(problem: Problem, sentence: Sentence, work: Workspace) -> None:
    """Fill every stack. The last holds the complete translations."""
    tally = work.tally[0]
    _start(problem, work)
    for covered in range(1, sentence.length + 1):
        open_stack(tally)
        for round_number in range(2):
            scouting = round_number == 0
            _queue_moves(problem, sentence, work, covered, scouting)
            _expand_moves(problem, sentence, work, _SCOUTING_MOVES if scouting else UNLIMITED)
        close_stack(work, problem.beam)
        work.stack_offsets[covered + 1] = tally.nodes
        if tally.outgrown != NONE:
            return


@inline
def _start(problem: Problem, work: Workspace) -> None:
    tally, root, phrases = work.tally[0], work.nodes[0], problem.phrases
    root.score = root.total = 0.0
    root.coverage, root.block_key = 0, EMPTY_KEY
    root.first_gap = root.start = root.end = root.block_start = root.block_end = 0
    root.choice = root.best_arc = root.other_arcs = root.below = NONE
    tally.nodes, tally.arcs, tally.states = 1, 0, phrases.alone.size
    forget(tally)
    work.stack_offsets[0], work.stack_offsets[1] = 0, 1
    count = len(phrases.models)
    for index in range(count + len(problem.operations.models)):
        model = phrases.models[index] if index < count else problem.operations.models[index - count]
        nothing = phrases.states[tally.states + 1]
        clear(nothing)
        score_word(model, nothing, model.begin, phrases.states[tally.states])
        root.states[index] = tally.states
        tally.states += 1


@inline
def _queue_moves(
    problem: Problem, sentence: Sentence, work: Workspace, covered: int, scouting: bool
) -> None:
    """Queue the moves of each earlier stack's best node if `scouting`, else those of the rest."""
    for length in range(1, min(covered, problem.choices.span_group.shape[1]) + 1):
        first, end = work.stack_offsets[covered - length], work.stack_offsets[covered - length + 1]
        for node in range(first + (not scouting), min(first + 1, end) if scouting else end):
            if has_room(work.tally[0], MOVES, work.tally[0].moves + _WINDOW, len(work.moves)):
                _queue_node(problem, sentence, work, node, length)


@inline
def _queue_node(
    problem: Problem, sentence: Sentence, work: Workspace, index: int, length: int
) -> None:
    tally, node, limit = work.tally[0], work.nodes[index], sentence.distortion_limit
    choices, constraints = problem.choices, problem.constraints
    # A phrase that skips the first gap must end near enough to jump back to it.
    latest = max(node.first_gap, min(node.first_gap + limit, sentence.length) - length)
    for start in range(max(node.first_gap, node.end - limit), min(latest, node.end + limit) + 1):
        group, end = choices.span_group[sentence.first + start, length - 1], start + length
        if group < 0 or not is_free(node, start, end):
            continue
        move = plan_move(problem, sentence, node, index, start, end)
        hope = move.score + move.remaining + choices.groups[group].hope[move.orientations.phrase]
        if hope >= tally.threshold and (
            not constraints.active[sentence.number]
            or permits(constraints, sentence.number, sentence.first, node, start, end, limit)
        ):
            packed = (index * choices.span_group.shape[1] + length - 1) * _WINDOW
            tally.moves = push(work.moves, tally.moves, hope, packed + start - node.first_gap)


@inline
def _expand_moves(problem: Problem, sentence: Sentence, work: Workspace, most: int) -> None:
    tally, width = work.tally[0], np.uint64(problem.choices.span_group.shape[1])
    for _ in range(min(most, tally.moves)):
        if work.moves[0].priority < tally.threshold or tally.entered >= problem.beam.pop_limit:
            break
        packed, skipped = divmod(work.moves[0].item, _WINDOW)
        tally.moves = pop(work.moves, tally.moves)
        index, extra = int64(np.uint64(packed) // width), int64(np.uint64(packed) % width)
        node = work.nodes[index]
        start = node.first_gap + skipped
        move = plan_move(problem, sentence, node, index, start, start + extra + 1)
        expand(problem, sentence, work, move)
