"""From votes on pairs of units to a new order of all words."""

import numpy as np

from hybrid.core.arrays import Array, offsets_of
from hybrid.core.kernels import inline, kernel
from hybrid.formats.conllu import ROOT
from hybrid.plugins.linomat.preordering.units import Forest, Units

_NEVER = -1e9


def unit_ranks(units: Units, odds: Array) -> Array:
    """Return each unit's place in an order that keeps heads' units together."""
    order = np.arange(len(units.word))
    first_pair = offsets_of(np.bincount(units.first, minlength=len(order)))
    _order_all(units.offsets, first_pair, np.tanh(odds / 2), order)
    return np.argsort(order)


def new_positions(forest: Forest, units: Units, ranks: Array) -> Array:
    """Return where each word goes: it moves as far as all the units that hold it."""
    before = offsets_of((units.ends - units.starts)[np.argsort(ranks)])
    moves = (
        forest.starts[units.head] + before[ranks] - before[units.offsets[units.head]] - units.starts
    )
    is_head = units.word == units.head
    positions, of_phrase = (
        np.arange(len(forest.heads)) + moves[is_head],
        np.zeros(len(forest.heads), np.int64),
    )
    of_phrase[units.word[~is_head]] = moves[~is_head]
    words = above = np.arange(len(positions))
    while len(words):
        positions[words] += of_phrase[above]
        has_head = forest.heads[above] != ROOT
        words, above = words[has_head], forest.heads[above[has_head]]
    return positions


@kernel
def _order_all(offsets: Array, first_pair: Array, votes: Array, order: Array) -> None:
    for head in range(len(offsets) - 1):
        own = order[offsets[head] : offsets[head + 1]]
        while _move_best(own, first_pair, votes):
            pass


@inline
def _move_best(order: Array, first_pair: Array, votes: Array) -> bool:
    """Make the best exchange of two adjacent runs of units. Return whether any gains."""
    best, start, middle, end = 1e-9, 0, 0, 0
    for split in range(1, len(order)):
        for left in range(split - 1, -1, -1):
            gain, right = 0.0, split
            while right < len(order) and gain > _NEVER / 2:
                for unit in order[left:split]:
                    gain += _gain(first_pair, votes, unit, order[right])
                right += 1
                if gain > best:
                    best, start, middle, end = gain, left, split, right
            if right == split + 1 and gain <= _NEVER / 2:
                break
    _reverse(order[start:middle])
    _reverse(order[middle:end])
    _reverse(order[start:end])
    return end > 0


@inline
def _gain(first_pair: Array, votes: Array, one: int, other: int) -> float:
    """Return what is gained when `one`, which now precedes `other`, follows it."""
    pair = first_pair[min(one, other)] + abs(other - one) - 1
    if pair >= first_pair[min(one, other) + 1]:
        return _NEVER
    return votes[pair] if one < other else -votes[pair]


@inline
def _reverse(values: Array) -> None:
    for at in range(len(values) // 2):
        values[at], values[-1 - at] = values[-1 - at], values[at]
