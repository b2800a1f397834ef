"""Each hypothesis's next best derivation, found on demand (Huang and Chiang, 2005).

For distinct lists, every hypothesis drops a derivation whose words it has had before, so that the
many derivations of one string never multiply.
"""

import numpy as np

from hybrid.core.arrays import Record, int64
from hybrid.core.kernels import inline
from hybrid.core.strings import extend_key
from hybrid.engine.decode.chart.table import target_of
from hybrid.engine.decode.chart.workspace import ARCS, NONE, UNKNOWN, VISITS, Problem, Workspace
from hybrid.engine.decode.room import has_room

_BASE = np.uint64(0x9E3779B97F4A7C15)


@inline
def has_arcs(work: Workspace, count: int, gaps: int) -> bool:
    tally = work.tally[0]
    needed = max(tally.arcs + count, (tally.fillers + count * gaps) // 2 + 1)
    return has_room(tally, ARCS, needed, len(work.arcs))


@inline
def new_arc(work: Workspace, score: float, choice: int, gaps: int, axis: int) -> int:
    """The caller sets its fillers."""
    tally = work.tally[0]
    arc = work.arcs[tally.arcs]
    arc.score, arc.choice, arc.gaps, arc.axis = score, choice, gaps, axis
    arc.fillers, arc.next, arc.left, arc.right = tally.fillers, UNKNOWN, NONE, NONE
    tally.fillers += gaps
    tally.arcs += 1
    return tally.arcs - 1


@inline
def add_rival(work: Workspace, node: Record, arc: int) -> None:
    node.rivals = _merged(work, int64(node.rivals), arc)


@inline
def _merged(work: Workspace, one: int, other: int) -> int:
    """Merge two skew heaps of arcs."""
    arcs, root, parent = work.arcs, int64(NONE), int64(NONE)
    while one != NONE or other != NONE:
        if one == NONE or (other != NONE and arcs[other].score > arcs[one].score):
            one, other = other, one
        if parent == NONE:
            root = one
        else:
            arcs[parent].left = one
        if other == NONE:
            break
        parent, one = one, int64(arcs[one].right)
        arcs[parent].right = arcs[parent].left
    return root


@inline
def hash_words(problem: Problem, work: Workspace, arc: Record) -> None:
    """Its fillers have theirs already."""
    choice = work.choices[arc.choice]
    table = problem.tables[choice.table]
    key, power = np.uint64(0), np.uint64(1)
    for symbol in target_of(table, int64(choice.rule)).symbols:
        if symbol < 0:
            filler = work.arcs[work.fillers[arc.fillers + ~symbol]]
            key, power = key * filler.power + filler.words_key, power * filler.power
        else:
            key, power = (
                key * _BASE + problem.vocabulary.printed[table.base + symbol],
                power * _BASE,
            )
    arc.words_key, arc.power = key, power


@inline
def find_next(problem: Problem, work: Workspace, index: int) -> None:
    """Settle what follows the last derivation of a node."""
    tally, depth = work.tally[0], 1
    work.stack[0, 0] = index
    while depth and tally.outgrown == NONE:
        index = int64(work.stack[depth - 1, 0])
        node = work.nodes[index]
        if node.unexpanded != NONE:
            awaited = _awaited(work, work.arcs[node.unexpanded])
            if awaited != NONE:  # a filler covers fewer words, which bounds the depth
                work.stack[depth, 0] = awaited
                depth += 1
                continue
            _add_successors(work, node, work.arcs[node.unexpanded])
        found = node.unexpanded = node.rivals
        if found != NONE:
            arc = work.arcs[found]
            node.rivals, arc.node = _merged(work, int64(arc.left), int64(arc.right)), index
            if problem.distinct and _is_repeat(problem, work, node, arc):
                continue
        work.arcs[node.last].next = found
        node.last = found
        depth -= 1


@inline
def _awaited(work: Workspace, arc: Record) -> int:
    """Return the node of a filler whose successor is needed but not yet known."""
    for filler in work.fillers[arc.fillers + arc.axis : arc.fillers + arc.gaps]:
        if work.arcs[filler].next == UNKNOWN:
            return int64(work.arcs[filler].node)
    return int64(NONE)


@inline
def _add_successors(work: Workspace, node: Record, arc: Record) -> None:
    gaps = int64(arc.gaps)
    for axis in range(arc.axis, gaps if has_arcs(work, gaps, gaps) else 0):
        filler = work.arcs[work.fillers[arc.fillers + axis]]
        if filler.next != NONE:
            score = arc.score - filler.score + work.arcs[filler.next].score
            new = new_arc(work, score, int64(arc.choice), gaps, axis)
            for gap in range(gaps):
                same = work.fillers[arc.fillers + gap]
                work.fillers[work.arcs[new].fillers + gap] = filler.next if gap == axis else same
            add_rival(work, node, new)


@inline
def _is_repeat(problem: Problem, work: Workspace, node: Record, arc: Record) -> bool:
    tally, mask = work.tally[0], len(work.visited) - 1
    hash_words(problem, work, arc)
    if arc.words_key == work.arcs[node.arc].words_key:
        return True
    key = extend_key(arc.words_key, np.uint64(arc.node))
    slot = int64(key) & mask
    while work.visited[slot] != 0 and work.visited[slot] != key:
        slot = (slot + 1) & mask
    if work.visited[slot] == key:
        return True
    if has_room(tally, VISITS, 2 * tally.visits, len(work.visited)):
        work.visited[slot] = key
        tally.visits += 1
    return False
