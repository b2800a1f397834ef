"""Realising lattices: a beam search over each node's units, from the leaves up, with an n-gram
model of the target."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, Record, int64, offsets_of
from hybrid.core.kernels import inline, kernel
from hybrid.core.sentences import Sentences
from hybrid.core.strings import extend_key
from hybrid.engine.lm.edges import LEFT, join, score_run
from hybrid.engine.lm.model import LanguageModel
from hybrid.engine.lm.query import STATE
from hybrid.formats.arpa import BEGIN, END
from hybrid.formats.factors import escape
from hybrid.linguistics.transfer.drafts import Weights
from hybrid.linguistics.transfer.forest import NO_NODE
from hybrid.linguistics.transfer.generation import Lattice, Option

_BEAM = 16
_HOPE = 4.0  # the most that the language model is expected to add where two pieces meet
_NONE = -1
_BEGIN, _END = "\x02", "\x03"  # preparation removes these from text
_EDGES = {_BEGIN: BEGIN, _END: END}

# A piece of text: an option, or two pieces side by side.
_ITEM = np.dtype(
    [
        ("score", "f8"),
        ("key", "u8"),  # equal for pieces that nothing later can tell apart
        ("placed", "i8"),  # a bit for each unit of its node that it has
        *((name, "i4") for name in ("left", "right", "first", "second", "option", "group")),
    ],
    align=True,
)
_TALLY = np.dtype([(name, "i8") for name in ("lefts", "rights", "items", "beam")])


class _Problem(NamedTuple):
    """Steps are in order of work. Each puts some units together, or else appends them."""

    models: Array
    model_weight: float
    symbols: Array  # int32: the words of all options
    ids: Array  # each symbol's in the language model
    first_symbol: Array  # by option
    scores: Array
    groups: Array
    first_option: Array  # by unit
    earlier: Array  # by unit: the step whose results it stands for, or _NONE
    first_unit: Array  # by step
    first_pair: Array  # by step, or _NONE if its units keep their order
    costs: Array  # (n_pairs, 2)


class _Work(NamedTuple):
    items: Array
    beam: Array  # _ITEM, best first
    lefts: Array
    rights: Array
    tally: Array
    pieces: Array  # int64 (n_units, 2): where each unit's items start and end
    results: Array  # the same for each step
    stack: Array


def realise(lattice: Lattice, model: LanguageModel, weights: Weights) -> list[list[str]]:
    """Return the words of each tree."""
    steps = _Steps(lattice)
    options = [option for unit in steps.options for option in unit]
    text = Sentences.encode(option.words for option in options)
    problem = _Problem(
        model.record,
        weights.language_model * math.log(10),
        text.tokens,
        model.ids([_EDGES.get(word) or escape(word) for word in text.words]),
        text.offsets,
        np.array([option.score for option in options]) + weights.word * text.lengths,
        np.array([option.group for option in options], np.int64),
        offsets_of(list(map(len, steps.options))),
        np.array(steps.earlier, np.int64),
        np.array(steps.first_unit, np.int64),
        np.array(steps.first_pair, np.int64),
        lattice.order,
    )
    sentences = list(pairwise(steps.sentence_starts))
    units = problem.first_unit[steps.sentence_starts]
    room = 8 + int((np.diff(problem.first_option[units]) + _BEAM * np.diff(units)).max(initial=0))
    work = _Work(
        *(
            np.zeros(room, _ITEM),
            np.zeros(_BEAM, _ITEM),
            np.zeros(room, LEFT),
            np.zeros(room, STATE),
        ),
        np.zeros(1, _TALLY),
        np.zeros((len(steps.earlier), 2), np.int64),
        np.zeros((len(steps.first_pair), 2), np.int64),
        np.zeros(room, np.int64),
    )
    lines: list[list[str]] = [[] for _ in lattice.forest.trees]
    chosen = np.empty(room, np.int64)
    for line, (start, end) in zip(steps.lines, sentences, strict=True):
        count = _search(problem, work, start, end, chosen)
        for option in chosen[1 : count - 1].tolist():
            lines[line] += filter(None, options[option].words.split(" "))
    return lines


class _Steps:
    """A lattice in the order of the search: each sentence's nodes after their children."""

    def __init__(self, lattice: Lattice) -> None:
        self.options: list[list[Option]] = []
        self.earlier: list[int] = []
        self.first_unit, self.sentence_starts = [0], [0]
        self.first_pair: list[int] = []
        self.lines: list[int] = []  # by sentence
        forest, offsets = lattice.forest, lattice.units.offsets.tolist()
        children, sizes = lattice.units.children.tolist(), np.diff(lattice.units.offsets)
        first_pair = offsets_of(sizes * (sizes - 1) // 2).tolist()
        roots = np.flatnonzero(forest.heads == NO_NODE)
        done = {NO_NODE: _NONE}
        for root in roots.tolist():
            nodes = [root]
            for node in nodes:
                nodes += (c for c in children[offsets[node] : offsets[node + 1]] if c != NO_NODE)
            for node in reversed(nodes):
                own = range(offsets[node], offsets[node + 1])
                step = self._add(
                    ((lattice.options[at], done[children[at]]) for at in own), first_pair[node]
                )
                before, after = ([Option(*each) for each in side[node]] for side in lattice.commas)
                if any(option.words for option in before + after):
                    step = self._add(iter([(before, _NONE), ([], step), (after, _NONE)]), _NONE)
                done[node] = step
            self._add(
                iter([([Option(_BEGIN, 0)], _NONE), ([], step), ([Option(_END, 0)], _NONE)]), _NONE
            )
            self.sentence_starts.append(len(self.first_pair))
        self.lines = (np.searchsorted(forest.offsets, roots, side="right") - 1).tolist()

    def _add(self, units: Iterator[tuple[list[Option], int]], first_pair: int) -> int:
        for options, earlier in units:
            self.options.append(options)
            self.earlier.append(earlier)
        self.first_unit.append(len(self.earlier))
        self.first_pair.append(first_pair)
        return len(self.first_pair) - 1


@kernel
def _search(problem: _Problem, work: _Work, start: int, end: int, chosen: Array) -> int:
    """Write the options of a sentence's best text in order, and return their number."""
    tally = work.tally[0]
    tally.lefts = tally.rights = tally.items = 0
    for step in range(start, end):
        first, last = problem.first_unit[step], problem.first_unit[step + 1]
        for unit in range(first, last):
            _prepare(problem, work, unit)
        low, high = _NONE, 0  # before the first unit, there is one text: none
        for _ in range(first, last):
            tally.beam = 0
            for earlier in range(low, high):
                _extend(problem, work, step, earlier)
            low, high = tally.items, tally.items + tally.beam
            for at in range(tally.beam):
                _keep(problem, work, work.beam[at])
        work.results[step, 0], work.results[step, 1] = low, high
    return _read_off(work, work.results[end - 1, 0], chosen)


@inline
def _prepare(problem: _Problem, work: _Work, unit: int) -> None:
    """Give a unit its items, scored against its best so that unlike sets of units compare."""
    tally, step = work.tally[0], problem.earlier[unit]
    low, high = work.results[step, 0], work.results[step, 1]
    if step == _NONE:
        low = tally.items
        for option in range(problem.first_option[unit], problem.first_option[unit + 1]):
            words = problem.symbols[problem.first_symbol[option] : problem.first_symbol[option + 1]]
            score, left, right = score_run(problem.models[0], work, words, problem.ids, True)
            item = work.items[tally.items]
            item.score = problem.scores[option] + problem.model_weight * score
            item.left, item.right, item.option = left, right, option
            item.group = problem.groups[option]
            tally.items += 1
        high = tally.items
    best = -np.inf
    for at in range(low, high):
        best = max(best, work.items[at].score)
    for at in range(low, high):
        work.items[at].score -= best
        work.items[at].group *= step == _NONE
    work.pieces[unit, 0], work.pieces[unit, 1] = low, high


@inline
def _extend(problem: _Problem, work: _Work, step: int, earlier: int) -> None:
    """Offer the beam an earlier item, followed by each piece of each unit that it lacks."""
    first = problem.first_unit[step]
    count = problem.first_unit[step + 1] - first
    placed = 0 if earlier == _NONE else work.items[earlier].placed
    for unit in range(count):
        if placed >> unit & 1:
            continue
        cost = _cost_of_placing(problem, step, count, placed, unit)
        for piece in range(work.pieces[first + unit, 0], work.pieces[first + unit, 1]):
            _offer(problem, work, earlier, piece, placed | 1 << unit, cost)
        if problem.first_pair[step] == _NONE:
            break


@inline
def _cost_of_placing(problem: _Problem, step: int, count: int, placed: int, unit: int) -> float:
    """Return that of putting a unit before all those that remain."""
    cost = 0.0
    for other in range(count * (problem.first_pair[step] != _NONE)):
        if other != unit and not placed >> other & 1:
            low, high = min(unit, other), max(unit, other)
            pair = low * (2 * count - low - 1) // 2 + high - low - 1
            cost += problem.costs[problem.first_pair[step] + pair, int(other < unit)]
    return cost


@inline
def _offer(
    problem: _Problem, work: _Work, earlier: int, piece: int, placed: int, cost: float
) -> None:
    tally, new, beam = work.tally[0], work.items[piece], work.beam
    score, left, right, group = new.score + cost, int64(new.left), int64(new.right), new.group
    used = tally.lefts, tally.rights
    if earlier != _NONE:
        old = work.items[earlier]
        score, group = score + old.score, max(group, old.group)
        is_hopeless = tally.beam == len(beam) and score + _HOPE < beam[-1].score
        if is_hopeless or (old.group and new.group and old.group != new.group):
            return
        gain, left, right = join(
            problem.models[0], work, int64(old.left), int64(old.right), left, right
        )
        score += problem.model_weight * gain
    tally.lefts, tally.rights = used  # only what stays in the beam gets states of its own
    key = extend_key(
        work.lefts[left].key + np.uint64(work.lefts[left].is_closed), work.rights[right].key
    )
    key = extend_key(extend_key(key, np.uint64(placed)), np.uint64(group))
    at = _place_for(work, key, score)
    if at != _NONE:
        item = beam[at]
        item.score, item.key, item.placed, item.group = score, key, placed, group
        item.first, item.second, item.option = earlier, piece, _NONE


@inline
def _place_for(work: _Work, key: np.uint64, score: float) -> int:
    """Make room in the beam, at the cost of an item with the same key or else of the worst."""
    tally, beam = work.tally[0], work.beam
    at = 0
    while at < tally.beam and beam[at].key != key:
        at += 1
    at = min(at, len(beam) - 1)
    if at == tally.beam:
        tally.beam += 1
    elif beam[at].score >= score:
        return _NONE
    while at and beam[at - 1].score < score:
        beam[at] = beam[at - 1]
        at -= 1
    return at


@inline
def _keep(problem: _Problem, work: _Work, found: Record) -> None:
    tally, new = work.tally[0], work.items[found.second]
    left, right = int64(new.left), int64(new.right)
    if found.first != _NONE:
        old = work.items[found.first]
        _, left, right = join(
            problem.models[0], work, int64(old.left), int64(old.right), left, right
        )
    found.left, found.right = left, right
    work.items[tally.items] = found
    tally.items += 1


@inline
def _read_off(work: _Work, best: int, chosen: Array) -> int:
    work.stack[0], waiting, count = best, 1, 0
    while waiting:
        waiting -= 1
        item = work.items[work.stack[waiting]]
        if item.option != _NONE:
            chosen[count] = item.option
            count += 1
        else:
            work.stack[waiting], work.stack[waiting + 1] = item.second, item.first
            waiting += 1 + (item.first != _NONE)
    return count
