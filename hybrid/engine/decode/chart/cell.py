"""The cell being filled: recombination and pruning."""

import numpy as np

from hybrid.core.arrays import Hash, Record, int64
from hybrid.core.heap import keep_best, pop, push
from hybrid.core.kernels import inline
from hybrid.core.strings import EMPTY_KEY, extend_key
from hybrid.engine.decode.chart.n_best import add_rival, has_arcs, new_arc
from hybrid.engine.decode.chart.workspace import CANDIDATES, NODES, NONE, Problem, Workspace
from hybrid.engine.decode.room import has_room


@inline
def enter(problem: Problem, work: Workspace, point: Record, score: float, is_whole: bool) -> bool:
    """Offer a scored point to the cell. Return whether a new hypothesis holds on to its edges."""
    tally, limits, gaps = work.tally[0], problem.limits, int64(point.gaps)
    fits = has_room(tally, CANDIDATES, tally.candidates + 1, len(work.candidates))
    if score < tally.threshold or not (fits and has_arcs(work, 1, gaps)):
        return False
    label = 0 if is_whole else work.choices[point.choice].label
    node = _candidate_for(work, EMPTY_KEY if is_whole else _signature(problem, work, label))
    is_new = node.arc == NONE
    if is_new:
        node.score, node.label = -np.inf, label
        for index in range(len(problem.models)):
            node.edges[index, 0], node.edges[index, 1] = work.edges[index, 0], work.edges[index, 1]
        # Only a hypothesis's first score is ranked, which errs on the safe side.
        tally.ranked = keep_best(work.ranking, tally.ranked, limits.size, score, 0)
        if tally.ranked == limits.size:
            tally.threshold = max(tally.threshold, -work.ranking[0].priority)
    if score > node.score or problem.n_best > 1:
        arc = new_arc(work, score, int64(point.choice), gaps, 0)
        for gap in range(gaps):
            filler = work.nodes[work.point_fillers[point.fillers + gap]]
            work.fillers[work.arcs[arc].fillers + gap] = filler.arc
        if score > node.score:
            node.score, node.arc, arc = score, arc, int64(node.arc)
        if arc != NONE and problem.n_best > 1:
            add_rival(work, node, arc)
    tally.threshold = max(tally.threshold, score - limits.width)
    return is_new


@inline
def _signature(problem: Problem, work: Workspace, label: int) -> Hash:
    key = extend_key(EMPTY_KEY, np.uint64(label))
    for index in range(len(problem.models)):
        left, right = work.lefts[work.edges[index, 0]], work.rights[work.edges[index, 1]]
        key = extend_key(extend_key(key, left.key + np.uint64(left.is_closed)), right.key)
    return key


@inline
def _candidate_for(work: Workspace, signature: Hash) -> Record:
    tally, mask = work.tally[0], len(work.slots) - 1
    slot = int64(signature) & mask
    while work.slots[slot] != NONE and work.candidates[work.slots[slot]].signature != signature:
        slot = (slot + 1) & mask
    if work.slots[slot] == NONE:
        node = work.candidates[tally.candidates]
        node.signature, node.slot, node.arc, node.rivals = signature, slot, NONE, NONE
        work.slots[slot] = tally.candidates
        tally.candidates += 1
    return work.candidates[work.slots[slot]]


@inline
def close_cell(work: Workspace, start: int, end: int) -> None:
    """Append the surviving candidates to the nodes: label by label, each best first."""
    tally, size, first_group = work.tally[0], 0, work.tally[0].groups
    fits = has_room(tally, NODES, tally.nodes + tally.candidates, len(work.nodes))
    for index in range(tally.candidates):
        candidate = work.candidates[index]
        work.slots[candidate.slot] = NONE
        if fits and candidate.score >= tally.threshold:
            size = push(work.ranking, size, candidate.score, index)
            if work.places[candidate.label] == 0:
                work.groups[tally.groups].label = candidate.label
                tally.groups += 1
            work.places[candidate.label] += 1
    for group in work.groups[first_group : tally.groups]:
        group.end, group.first_node = end, tally.nodes
        tally.nodes += work.places[group.label]
        work.places[group.label] = group.first_node
    while size:
        candidate = work.candidates[work.ranking[0].item]
        size = pop(work.ranking, size)
        _keep(work, candidate, int64(work.places[candidate.label]), start, end)
        work.places[candidate.label] += 1
    for group in work.groups[first_group : tally.groups]:
        work.nodes[work.places[group.label] - 1].is_last = True
        work.places[group.label] = 0
    work.group_bounds[start, 1] = tally.groups


@inline
def _keep(work: Workspace, candidate: Record, index: int, start: int, end: int) -> None:
    candidate.start, candidate.end, candidate.is_last = start, end, False
    candidate.last = candidate.unexpanded = candidate.arc
    work.nodes[index] = candidate
    work.covers[start, end] = max(work.covers[start, end], candidate.score)
    work.arcs[candidate.arc].node = index
