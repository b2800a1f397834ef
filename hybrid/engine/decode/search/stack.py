"""The stack being filled: recombination and pruning."""

import numpy as np

from hybrid.core.arrays import Hash, Record, int64
from hybrid.core.heap import keep_best, pop
from hybrid.core.kernels import inline
from hybrid.core.strings import EMPTY_KEY, extend_key
from hybrid.engine.decode.beams import Beam
from hybrid.engine.decode.room import has_room
from hybrid.engine.decode.search.workspace import NODES, NONE, Workspace


@inline
def open_stack(tally: Record) -> None:
    tally.threshold = -np.inf
    tally.stack += 1
    tally.candidates = tally.ranked = tally.entered = tally.moves = 0


@inline
def place_key(first_gap: int, coverage: Hash, end: int) -> Hash:
    return extend_key(extend_key(EMPTY_KEY, coverage), np.uint64(first_gap << 32 | end))


@inline
def leader_at(work: Workspace, place: Hash) -> Record:
    leader = work.leaders[place & np.uint64(len(work.leaders) - 1)]
    if leader.place != place or leader.stack != work.tally[0].stack:
        leader.place, leader.stack, leader.total = place, work.tally[0].stack, -np.inf
    return leader


@inline
def threshold_at(tally: Record, beam: Beam, leader: Record) -> float:
    return max(tally.threshold, leader.total - beam.local_width)


@inline
def candidate_for(work: Workspace, signature: Hash) -> int:
    """Return the candidate with this signature, a new one without arcs if there is none."""
    tally, mask = work.tally[0], len(work.slots) - 1
    slot = int64(signature) & mask
    while work.slots[slot] != NONE:
        if work.candidates[work.slots[slot]].signature == signature:
            return int64(work.slots[slot])
        slot = (slot + 1) & mask
    candidate = work.candidates[tally.candidates]
    candidate.signature, candidate.slot = signature, slot
    candidate.best_arc = candidate.other_arcs = NONE
    work.slots[slot] = tally.candidates
    tally.candidates += 1
    return tally.candidates - 1


@inline
def raise_threshold(work: Workspace, beam: Beam, total: float, is_new: bool) -> None:
    """Account for a candidate's total. Only its first is ranked, which errs on the safe side."""
    tally = work.tally[0]
    tally.threshold = max(tally.threshold, total - beam.width)
    if is_new:
        tally.ranked = keep_best(work.ranking, tally.ranked, beam.stack_size, total, 0)
        if tally.ranked == beam.stack_size:
            tally.threshold = max(tally.threshold, -work.ranking[0].priority)


@inline
def close_stack(work: Workspace, beam: Beam) -> None:
    """Append the surviving candidates to the nodes, best first."""
    tally, size = work.tally[0], 0
    for index in range(tally.candidates):
        candidate = work.candidates[index]
        work.slots[candidate.slot] = NONE
        leader = leader_at(work, place_key(candidate.first_gap, candidate.coverage, candidate.end))
        if candidate.total >= threshold_at(tally, beam, leader):
            size = keep_best(work.ranking, size, beam.stack_size, candidate.total, index)
    if has_room(tally, NODES, tally.nodes + size, len(work.nodes)):
        first = tally.nodes
        tally.nodes += size
        while size > 0:
            work.nodes[first + size - 1] = work.candidates[work.ranking[0].item]
            size = pop(work.ranking, size)
