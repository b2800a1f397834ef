"""Filling one cell: trying combinations of rules and hypotheses, most promising first.

A point meets the language models only when its turn comes. Until then it is judged by what they
added to its predecessor, and by hope.
"""

import numpy as np

from hybrid.core.arrays import Record, int64
from hybrid.core.heap import pop, push
from hybrid.core.kernels import inline
from hybrid.engine.decode.chart.cell import close_cell, enter
from hybrid.engine.decode.chart.choices import first_choice, has_states, make_pieces
from hybrid.engine.decode.chart.workspace import NONE, POINTS, Problem, Workspace
from hybrid.engine.decode.room import has_room
from hybrid.engine.lm.edges import credit_of, join

_HEREDITY = 0.25  # how far a predecessor's gain replaces hope; chosen on a dev set
_LONGEST_PART = 32  # keeps the time for a long sentence quadratic


@inline
def fill_cell(problem: Problem, work: Workspace, start: int, end: int) -> None:
    tally, limits, is_whole = work.tally[0], problem.limits, end - start == work.tally[0].length
    cover = work.covers[start, end] = _best_split(work, start, end)
    # Cells at the start lead to the whole sentence, and so must never be empty.
    tally.threshold = cover - limits.split_width if start else -np.inf
    tally.points = tally.point_fillers = tally.candidates = tally.ranked = 0
    size = _queue_corners(problem, work, start, end)
    for _ in range(limits.attempts):
        if size == 0 or work.queue[0].priority < tally.threshold or tally.outgrown != NONE:
            break
        point = work.points[work.queue[0].item]
        size = pop(work.queue, size)
        choice = work.choices[point.choice]
        if choice.pieces_for != tally.sentence:
            choice.pieces_for, choice.first_piece = tally.sentence, tally.pieces
            make_pieces(problem, work, problem.tables[choice.table], int64(choice.rule))
        if has_states(work, len(problem.models) * choice.piece_count) and tally.outgrown == NONE:
            lefts, rights = tally.lefts, tally.rights
            gain = _join_pieces(problem, work, point, choice, is_whole)
            if not enter(problem, work, point, point.score + gain, is_whole):
                tally.lefts, tally.rights = lefts, rights
            size = _queue_successors(problem, work, point, gain, size)
    close_cell(work, start, end)


@inline
def _best_split(work: Workspace, start: int, end: int) -> float:
    best = -np.inf
    for middle in range(start + 1, min(end, start + _LONGEST_PART)):
        best = max(best, work.covers[start, middle] + work.covers[middle, end])
    return best


@inline
def _queue_corners(problem: Problem, work: Workspace, start: int, end: int) -> int:
    """Queue the best point of each match, and of each of the batch's own rules."""
    text, first, size = problem.text, work.tally[0].first, 0
    at = int64(work.first_match[end])
    while at != NONE:
        match = work.matches[at]
        size = _queue_corner(problem, work, int64(match.item), int64(match.leaf), size)
        at = int64(match.next)
    is_known, own_root = work.first_match[end] != NONE, len(problem.tables) - 1
    for rule in range(
        text.own_rules.offsets[first + start], text.own_rules.offsets[first + start + 1]
    ):
        if text.own_rules.values[rule] == first + end and not (is_known and text.is_copy[rule]):
            size = _queue_corner(problem, work, own_root, rule, size)
    return size


@inline
def _queue_corner(problem: Problem, work: Workspace, index: int, leaf: int, size: int) -> int:
    tally, item = work.tally[0], work.items[index]
    gaps = int64(item.gaps)
    choice = first_choice(problem, work, int64(item.table), leaf, gaps)
    if choice == NONE or not _has_points(work, 1, gaps):
        return size
    score = item.score + work.choices[choice].estimate
    priority = score + _hope_for(problem, work, choice)
    if priority < tally.threshold:
        return size
    point = _new_point(work, score, choice, gaps, 0)
    while gaps:
        if item.filler != NONE:
            gaps -= 1
            work.point_fillers[point.fillers + gaps] = item.filler
        item = work.items[item.previous]
    return push(work.queue, size, priority, tally.points - 1)


@inline
def _hope_for(problem: Problem, work: Workspace, choice: int) -> float:
    return problem.limits.hope * (work.choices[choice].piece_count - 1)


@inline
def _has_points(work: Workspace, count: int, gaps: int) -> bool:
    tally = work.tally[0]
    needed = max(tally.points + count, (tally.point_fillers + count * gaps) // 2 + 1)
    return has_room(tally, POINTS, needed, len(work.points))


@inline
def _new_point(work: Workspace, score: float, choice: int, gaps: int, axis: int) -> Record:
    tally = work.tally[0]
    point = work.points[tally.points]
    point.score, point.choice, point.gaps, point.axis = score, choice, gaps, axis
    point.fillers = tally.point_fillers
    tally.points += 1
    tally.point_fillers += gaps
    return point


@inline
def _queue_successors(
    problem: Problem, work: Workspace, point: Record, gain: float, size: int
) -> int:
    """Axis 0 is the choice, and axis n the filler of gap n - 1."""
    tally, gaps = work.tally[0], int64(point.gaps)
    for axis in range(point.axis, gaps + 1 if _has_points(work, gaps + 1, gaps) else 0):
        choice = int64(point.choice)
        if axis == 0:
            is_last, choice = work.choices[choice].is_last, choice + 1
            change = (
                0.0
                if is_last
                else work.choices[choice].estimate - work.choices[choice - 1].estimate
            )
        else:
            node = work.point_fillers[point.fillers + axis - 1]
            is_last = work.nodes[node].is_last
            change = 0.0 if is_last else work.nodes[node + 1].score - work.nodes[node].score
        if is_last:
            continue
        hope = _hope_for(problem, work, choice)
        priority = point.score + change + hope + _HEREDITY * (gain - hope)
        if priority >= tally.threshold:
            new = _new_point(work, point.score + change, choice, gaps, axis)
            for gap in range(gaps):
                filler = work.point_fillers[point.fillers + gap]
                work.point_fillers[new.fillers + gap] = filler + (gap + 1 == axis)
            size = push(work.queue, size, priority, tally.points - 1)
    return size


@inline
def _join_pieces(
    problem: Problem, work: Workspace, point: Record, choice: Record, is_whole: bool
) -> float:
    """Return what the language models add to a point, and leave its edges in `work.edges`."""
    total, at = 0.0, choice.first_piece
    for index in range(len(problem.models)):
        left, right, gain, credits = int64(NONE), int64(NONE), 0.0, 0.0
        for _ in range(choice.piece_count):
            next_left, next_right = int64(work.pieces[at, 0]), int64(work.pieces[at, 1])
            if next_left < 0:
                edges = work.nodes[work.point_fillers[point.fillers + ~next_left]].edges
                next_left, next_right = int64(edges[index, 0]), int64(edges[index, 1])
            credits += credit_of(work.lefts[next_left])
            if left == NONE:
                left, right = next_left, next_right
            else:
                own, left, right = join(
                    problem.models[index], work, left, right, next_left, next_right
                )
                gain += own
            at += 1
        credit = 0.0 if is_whole else credit_of(work.lefts[left])
        total += problem.used[index].weight * (gain + credit - credits)
        work.edges[index, 0], work.edges[index, 1] = left, right
    return total
