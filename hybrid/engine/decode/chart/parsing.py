"""Matching sources against the input.

Starts are taken from right to left, so all that can fill a later gap is known. Only the first gap
of a source waits for cells of its own start.
"""

from hybrid.core.arrays import Record, int64
from hybrid.core.kernels import inline
from hybrid.engine.decode.chart.model import ANY_LABEL
from hybrid.engine.decode.chart.table import grammar_of
from hybrid.engine.decode.chart.workspace import ITEMS, NONE, Problem, Workspace
from hybrid.engine.decode.room import has_room


@inline
def open_start(problem: Problem, work: Workspace, start: int) -> None:
    """Make the first items: one at the root of each table."""
    tally = work.tally[0]
    tally.items = tally.matches = 0
    work.group_bounds[start, 0] = work.group_bounds[start, 1] = tally.groups
    for end in range(start, tally.length + 1):
        work.first_match[end] = NONE
    for table in range(len(problem.tables)):
        item = work.items[table]
        item.score, item.table, item.node, item.end, item.gaps = 0.0, table, 0, start, 0
        item.previous = item.filler = NONE
        tally.items += 1


@inline
def extend_items(problem: Problem, work: Workspace, start: int, first: int, groups: int) -> None:
    """Extend the items from `first` on, and those that result. The roots come first: they take
    the groups from `groups` on as gaps, and a word only if `first` includes them."""
    tally, roots, index = work.tally[0], len(problem.tables), 0
    while index < tally.items and tally.outgrown == NONE:
        item = work.items[index]
        table = problem.tables[item.table]
        last = min(tally.length, start + table.span)
        child = _complete(problem, work, start, index, table)
        if item.end < last:
            first_group = groups if index < roots else work.group_bounds[item.end, 0]
            child = _follow_gaps(problem, work, index, table, child, first_group, last)
            if index >= first:
                _follow_word(problem, work, index, table, child)
        # The last root is that of the batch's own rules, which have no trie.
        index = max(first, roots) if index + 2 == roots else index + 1


@inline
def _has_label(problem: Problem, tally: Record, start: int, end: int, label: int) -> bool:
    if label == ANY_LABEL:
        return True
    labels, at = problem.text.labels, tally.first + start
    for mark in labels.values[labels.offsets[at] : labels.offsets[at + 1]]:
        if mark.end == tally.first + end and mark.label == label:
            return True
    return False


@inline
def _complete(problem: Problem, work: Workspace, start: int, index: int, table: Record) -> int:
    """Note the sources that end with this item. Return its first child that is no label."""
    tally, item, grammar = work.tally[0], work.items[index], grammar_of(table)
    # As in Moses, a source of nothing but one gap never applies.
    is_rule = item.previous >= len(problem.tables) or (item.previous != NONE and item.gaps == 0)
    child, end = int64(grammar.first_child[item.node]), grammar.first_child[item.node + 1]
    while child < end and grammar.symbol[child] < table.first_gap:
        label = problem.vocabulary.source_label[table.base + grammar.symbol[child]]
        applies = is_rule and _has_label(problem, tally, start, item.end, label)
        if applies and has_room(tally, ITEMS, tally.matches + 1, len(work.matches)):
            match = work.matches[tally.matches]
            match.item, match.leaf, match.next = index, child, work.first_match[item.end]
            work.first_match[item.end] = tally.matches
            tally.matches += 1
        child += 1
    return child


@inline
def _follow_gaps(
    problem: Problem, work: Workspace, index: int, table: Record, child: int, first: int, last: int
) -> int:
    """Fill each gap that may follow with each group. Return the first child that is a word."""
    tally, item, grammar = work.tally[0], work.items[index], grammar_of(table)
    while child < grammar.first_child[item.node + 1] and grammar.symbol[child] < table.first_word:
        symbol = table.base + grammar.symbol[child]
        source, target = (
            problem.vocabulary.source_label[symbol],
            problem.vocabulary.target_label[symbol],
        )
        for group in work.groups[first : work.group_bounds[item.end, 1]]:
            if group.end > last:
                break
            if group.label == target and _has_label(problem, tally, item.end, group.end, source):
                _add_item(work, index, child, int64(group.end), int64(group.first_node))
        child += 1
    return child


@inline
def _follow_word(problem: Problem, work: Workspace, index: int, table: Record, low: int) -> None:
    item, grammar = work.items[index], grammar_of(table)
    word = problem.text.symbols[item.table, work.tally[0].first + item.end]
    end = int64(grammar.first_child[item.node + 1])
    high = end
    while low < high:
        middle = (low + high) >> 1
        if grammar.symbol[middle] < word:
            low = middle + 1
        else:
            high = middle
    if low < end and grammar.symbol[low] == word:
        _add_item(work, index, low, item.end + 1, int64(NONE))


@inline
def _add_item(work: Workspace, previous: int, node: int, end: int, filler: int) -> None:
    tally = work.tally[0]
    if has_room(tally, ITEMS, tally.items + 1, len(work.items)):
        item, before = work.items[tally.items], work.items[previous]
        item.table, item.node, item.end, item.previous = before.table, node, end, previous
        item.filler, item.gaps = filler, before.gaps + (filler != NONE)
        item.score = before.score + (work.nodes[filler].score if filler != NONE else 0.0)
        tally.items += 1
