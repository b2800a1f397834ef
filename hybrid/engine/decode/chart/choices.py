"""The rules of a source that are within the table limit, found when the source first matches."""

import numpy as np

from hybrid.core.arrays import Array, Record, int64
from hybrid.core.heap import keep_best, pop, push
from hybrid.core.kernels import inline
from hybrid.core.strings import EMPTY_KEY, extend_key
from hybrid.engine.decode.chart.table import grammar_of, target_of
from hybrid.engine.decode.chart.workspace import CHOICES, NONE, STATES, Problem, Workspace
from hybrid.engine.decode.room import has_room
from hybrid.engine.lm.edges import credit_of, score_run


@inline
def first_choice(problem: Problem, work: Workspace, table: int, leaf: int, gaps: int) -> int:
    """Return the best choice for a source, or NONE if memory has run out."""
    tally, source, mask = (
        work.tally[0],
        (leaf + 1) * len(problem.tables) + table,
        len(work.ranked) - 1,
    )
    at = int64(extend_key(EMPTY_KEY, np.uint64(source))) & mask
    while work.ranked[at].source != 0 and work.ranked[at].source != source:
        at = (at + 1) & mask
    slot = work.ranked[at]
    if slot.source == 0:
        if not has_room(tally, CHOICES, 2 * tally.sources, len(work.ranked)):
            return NONE
        slot.source, slot.first_choice = source, tally.choices
        tally.sources += 1
        _rank(problem, work, table, leaf, gaps)
    return slot.first_choice if tally.outgrown == NONE else NONE


@inline
def _rank(problem: Problem, work: Workspace, index: int, leaf: int, gaps: int) -> None:
    tally, table, best = work.tally[0], problem.tables[index], work.best_rules
    grammar, size = grammar_of(table), 0
    first = grammar.first_rule[leaf]
    end = min(grammar.first_rule[leaf + 1], first + table.considered)
    if not has_room(tally, CHOICES, tally.choices + min(end - first, table.limit), len(best)):
        return
    for rule in range(first, end):
        score = problem.rule_weight + problem.word_weight * (grammar.target_length[rule] - gaps)
        for column in range(table.score_count):
            value = grammar.scores[rule * table.score_count + column]
            score += problem.weights[table.column + column] * value
        if size == table.limit and problem.models_only_cost and score <= -best[0].priority:
            continue
        size = keep_best(
            best, size, table.limit, score + _try_pieces(problem, work, table, rule)[0], rule
        )
    for at in range(size):  # Moses's score has decided which to keep; their order is ours
        rule = best[at].item
        push(best, at, best[at].priority - _try_pieces(problem, work, table, rule)[1], rule)
    tally.choices += size
    for behind in range(size):
        choice, rule = work.choices[tally.choices - 1 - behind], best[0].item
        symbols, label = target_of(table, rule)
        choice.estimate, choice.table, choice.rule = -best[0].priority, index, rule
        choice.label = problem.vocabulary.target_label[table.base + label]
        choice.piece_count = _piece_count(symbols)
        choice.pieces_for, choice.is_last = NONE, behind == 0
        pop(best, size - behind)


@inline
def _piece_count(target: Array) -> int:
    count = 1
    for at in range(1, len(target)):
        count += target[at] < 0 or target[at - 1] < 0
    return count


@inline
def _try_pieces(problem: Problem, work: Workspace, table: Record, rule: int) -> tuple[float, float]:
    tally = work.tally[0]
    lefts, rights, pieces = tally.lefts, tally.rights, tally.pieces
    scores = make_pieces(problem, work, table, rule)
    tally.lefts, tally.rights, tally.pieces = lefts, rights, pieces
    return scores


@inline
def make_pieces(problem: Problem, work: Workspace, table: Record, rule: int) -> tuple[float, float]:
    """Append a rule's pieces, model by model. Return their weighted score, and their credit."""
    tally, target, total, credit = work.tally[0], target_of(table, rule).symbols, 0.0, 0.0
    if not has_states(work, len(problem.models) * (len(target) + 1)):
        return total, credit
    for index in range(len(problem.models)):
        used, ids = problem.used[index], problem.vocabulary.model_ids[table.base :, index]
        start = 0
        while start < max(len(target), 1):  # an empty target is one empty run
            end = start
            while end < len(target) and target[end] >= 0:
                total += used.unknown_weight * (ids[target[end]] == 0)
                end += 1
            if start == end < len(target):
                work.pieces[tally.pieces, 0] = target[start]
            else:
                model, run = problem.models[index], target[start:end]
                score, left, right = score_run(model, work, run, ids, start == 0)
                work.pieces[tally.pieces, 0], work.pieces[tally.pieces, 1] = left, right
                total += used.weight * score
                credit += used.weight * credit_of(work.lefts[left])
            tally.pieces += 1
            start = max(end, start + 1)
    return total, credit


@inline
def has_states(work: Workspace, count: int) -> bool:
    tally = work.tally[0]
    needed = max(tally.lefts, tally.rights, tally.pieces) + count + 2  # two are scratch
    return has_room(tally, STATES, needed, len(work.lefts))
