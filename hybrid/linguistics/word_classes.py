"""Word classes by the exchange algorithm, which mkcls also uses (Kneser and Ney, 1993).

Each word in turn moves to the class that makes the text likeliest under a bigram model of classes.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hybrid.core.arrays import Array, count_keys
from hybrid.core.kernels import inline, kernel
from hybrid.core.sentences import Sentences

_PASSES = 12
_TABULATED = 1 << 16


class _Neighbours(NamedTuple):
    """Rows 0 to n hold what follows each word, and rows n to 2n what precedes it. A word next to
    itself is counted apart."""

    offsets: Array
    words: Array
    counts: Array
    repeats: Array  # of each word, next to itself
    totals: Array  # of each word


class _State(NamedTuple):
    classes: Array  # of each word
    pairs: Array  # (2, n_classes, n_classes): class bigrams, and the same transposed
    totals: Array  # of each class
    beside: Array  # (2, n_classes): what follows and precedes the word that is moving
    gains: Array  # of each class, were the word to join it
    entropies: Array  # n log n


def cluster(text: Sentences, count: int) -> Array:
    """Return the class of each word of the vocabulary. The result is repeatable."""
    size = len(text.words) + 1  # the last is the edge of a sentence, which has a class to itself
    keys, counts = count_keys(_bigrams(text, size))
    first, second = np.divmod(keys, size)
    apart, totals = first != second, np.bincount(first, counts, size).astype(np.int64)
    rows, columns = np.r_[first[apart], second[apart] + size], np.r_[second[apart], first[apart]]
    matrix = csr_array((np.tile(counts[apart], 2), (rows, columns)), shape=(2 * size, size))
    repeats = np.bincount(first[~apart], counts[~apart], size).astype(np.int64)
    lists = (each.astype(np.int64) for each in (matrix.indptr, matrix.indices, matrix.data))
    neighbours = _Neighbours(*lists, repeats, totals)  # type: ignore[call-arg]
    order = np.argsort(-totals[:-1], kind="stable")
    classes = np.full(size, count)
    classes[order] = np.arange(size - 1) % count
    width = count + 1
    pairs = np.bincount(classes[first] * width + classes[second], counts, width**2).astype(np.int64)
    pairs = np.stack([pairs.reshape(width, width), pairs.reshape(width, width).T])
    numbers = np.arange(_TABULATED)
    entropies = numbers * np.log(numbers.clip(1))
    beside = np.zeros((2, width), np.int64)
    state = _State(classes, pairs, pairs[0].sum(axis=1), beside, np.empty(count), entropies)
    for _ in range(_PASSES):
        if not _exchange(neighbours, state, order):
            break
    return classes[:-1]


def _bigrams(text: Sentences, size: int) -> Iterator[Array]:
    for block in text.in_blocks():
        stream = np.insert(block.tokens.astype(np.int64), block.offsets, size - 1)
        yield stream[:-1] * size + stream[1:]


@kernel
def _exchange(neighbours: _Neighbours, state: _State, order: Array) -> int:
    """Give each word its turn. Return how many moved."""
    moves, size = 0, len(state.classes)
    for word in order:
        state.beside[:] = 0
        for side in range(2):
            row = word + side * size
            for at in range(neighbours.offsets[row], neighbours.offsets[row + 1]):
                state.beside[side, state.classes[neighbours.words[at]]] += neighbours.counts[at]
        best = old = state.classes[word]
        _shift(neighbours, state, word, old, -1)
        _weigh(state, neighbours.totals[word], neighbours.repeats[word])
        for other in range(len(state.gains)):
            if state.gains[other] > state.gains[best] + 1e-7:
                best = other
        _shift(neighbours, state, word, best, 1)
        state.classes[word] = best
        moves += best != old
    return moves


@inline
def _shift(neighbours: _Neighbours, state: _State, word: int, own: int, sign: int) -> None:
    """Add the word's counts to a class, or take them away."""
    state.totals[own] += sign * neighbours.totals[word]
    for side in range(2):
        state.pairs[side, own, own] += sign * neighbours.repeats[word]
        for other in range(len(state.totals)):
            state.pairs[side, own, other] += sign * state.beside[side, other]
            state.pairs[1 - side, other, own] += sign * state.beside[side, other]


@inline
def _weigh(state: _State, total: int, repeats: int) -> None:
    for own in range(len(state.gains)):
        # A class's bigrams with itself grow from both sides at once, which the sums below miss.
        inner, after, before = state.pairs[0, own, own], state.beside[0, own], state.beside[1, own]
        gain = _growth(state, inner, after + before + repeats)
        gain -= _growth(state, inner, after) + _growth(state, inner, before)
        state.gains[own] = gain - 2 * _growth(state, state.totals[own], total)
    for side in range(2):
        for other in range(len(state.totals)):
            added = state.beside[side, other]
            if added:
                for own in range(len(state.gains)):
                    state.gains[own] += _growth(state, state.pairs[1 - side, other, own], added)


@inline
def _growth(state: _State, count: int, added: int) -> float:
    if count + added < _TABULATED:
        return state.entropies[count + added] - state.entropies[count]
    return (count + added) * np.log(count + added) - count * np.log(max(count, 1))
