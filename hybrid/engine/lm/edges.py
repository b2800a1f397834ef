"""Language-model state at both edges of a piece of text (Heafield et al., 2011).

A piece is two indices: of its LEFT, and of the STATE after its last word. Pieces share these
wherever they can. Scores are base-10 logarithms.
"""

from typing import Protocol

import numpy as np

from hybrid.core.arrays import Array, Record, int64
from hybrid.core.kernels import inline
from hybrid.core.strings import EMPTY_KEY, extend_key
from hybrid.engine.lm.query import clear, score_word
from hybrid.formats.arpa import MAX_ORDER

_CREDIT = 0.3  # chosen on a dev set

# The first words of a text, as far as a left context can change their probabilities.
LEFT = np.dtype(
    [
        ("key", "u8"),
        ("length", "i4"),
        ("is_closed", "?"),  # whether words follow that no n-gram reaches from the left
        ("words", "u4", (MAX_ORDER - 1,)),
        ("totals", "f4", (MAX_ORDER - 1,)),  # their running log10 probability
    ],
    align=True,
)


class Workspace(Protocol):
    """Any named tuple with these arrays."""

    @property
    def lefts(self) -> Array: ...  # LEFT
    @property
    def rights(self) -> Array: ...  # STATE
    @property
    def tally(self) -> Array: ...  # one record, whose `lefts` and `rights` count those in use


@inline
def score_run(
    model: Record, work: Workspace, symbols: Array, ids: Array, may_begin: bool
) -> tuple[float, int, int]:
    """Score words without context, as a new piece. `ids` has the model's id of each symbol."""
    tally, score = work.tally[0], 0.0
    left, free = work.lefts[tally.lefts], tally.rights
    left.key, left.length, left.is_closed = EMPTY_KEY, 0, False
    clear(work.rights[free + (len(symbols) & 1)])
    for position in range(len(symbols)):
        word, remaining = int64(ids[symbols[position]]), len(symbols) - position
        before, after = work.rights[free + (remaining & 1)], work.rights[free + (~remaining & 1)]
        own = score_word(model, before, word, after)
        if may_begin and position == 0 and word == model.begin:
            left.is_closed = True
        else:
            score += own
            _note(left, word, own, before, after)
    tally.lefts += 1
    tally.rights += 1
    return score, tally.lefts - 1, free


@inline
def _note(left: Record, word: int, score: float, before: Record, after: Record) -> None:
    """Account for a word that was appended to the piece."""
    if not left.is_closed:
        if after.open_left:
            left.words[left.length] = word
            left.totals[left.length] = score + (left.totals[left.length - 1] if left.length else 0)
            left.key = extend_key(left.key, np.uint64(word))
            left.length += 1
        left.is_closed = not after.open_left or after.length != before.length + 1


@inline
def join(
    model: Record, work: Workspace, left: int, right: int, next_left: int, next_right: int
) -> tuple[float, int, int]:
    """Return what the second piece gains from the first as its context, and the two as one."""
    tally, following = work.tally[0], work.lefts[next_left]
    if following.length == 0 and not following.is_closed:  # it has no words
        return 0.0, left, right
    if not work.lefts[left].is_closed:
        if work.lefts[left].length == 0:
            return 0.0, next_left, next_right
        work.lefts[tally.lefts] = work.lefts[left]
        left = tally.lefts
        tally.lefts += 1
    own, before, score, gain = work.lefts[left], work.rights[right], 0.0, 0.0
    for position in range(following.length):
        word = int64(following.words[position])
        after = work.rights[tally.rights + ((following.length - 1 - position) & 1)]
        new = score_word(model, before, word, after)
        _note(own, word, new, before, after)
        score += new
        gain = score - following.totals[position]
        if after.length <= position + 1:  # no n-gram reaches back any more
            return gain, left, next_right
        before = after
    if not following.is_closed:
        tally.rights += 1
        return gain, left, tally.rights - 1
    for unused in range(following.length, before.length):
        gain += before.backoffs[unused]
    own.is_closed = True
    return gain, left, next_right


@inline
def credit_of(left: Record) -> float:
    """Return what a piece is expected to win back once it has a left context. Its score in the
    search includes this, or pieces that start with a rare word would be pruned too soon."""
    return -_CREDIT * left.totals[left.length - 1] if left.length else 0.0
