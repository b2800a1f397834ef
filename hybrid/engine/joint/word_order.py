"""Which source word is translated next, given those that have been and those that are waiting."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.kernels import inline, kernel
from hybrid.engine.joint.bags import Choices
from hybrid.engine.joint.network import Events
from hybrid.engine.joint.pairs import Pairs
from hybrid.engine.joint.vocabulary import CLASS, ENDING, MARGIN, WORD, Coded
from hybrid.engine.joint.word_choice import Lessons

_SLOTS, _BAG = 14, 7
_CHOICES = 14  # in training: the true word, and the nearest that are waiting
_NEXT, _AHEAD, _BEHIND = range(_SIDES := 3)
_WORD_ROLES, _COARSE_ROLES, _JUMP_KINDS = 3, 4 * _SIDES, 128


class _Text(NamedTuple):
    given: Coded
    made: Coded
    offsets: Array  # into the two that follow
    anchors: Array
    link_counts: Array
    first_given: int
    first_mark: int
    size: int  # of the given side's vocabulary
    coarse: int
    done: Array  # scratch, by position plus MARGIN: whether a word has been translated


class _Cursor(NamedTuple):
    """Positions in the given sentence."""

    last: int
    before_last: int
    farthest: int


class _Found(NamedTuple):
    contexts: Array
    bags: Array  # (n, n_choices, _BAG)
    sentence: Array


class WordOrder(NamedTuple):
    coarse: int  # of the source vocabulary

    def shape(self, pairs: Pairs) -> tuple[int, int]:
        return _SLOTS, _WORD_ROLES * pairs.sizes[0] + _COARSE_ROLES * self.coarse + _JUMP_KINDS

    def events(self, pairs: Pairs) -> Events:
        return self._events(pairs, 1)[0]

    def lessons(self, corpus: Pairs, rng: np.random.Generator) -> Lessons:
        def lesson(pairs: Pairs) -> tuple[Events, Callable[[Array], Choices]]:
            events, bags = self._events(pairs, _CHOICES)
            return events, lambda rows: Choices(bags[rows], np.zeros((len(rows), _CHOICES), "f4"))

        return lesson

    def _events(self, pairs: Pairs, choices: int) -> tuple[Events, Array]:
        done = np.empty(pairs.given.lengths.max(initial=0) + 2 * MARGIN, bool)
        columns = pairs.offsets, pairs.anchors, pairs.link_counts
        numbers = pairs.first_given, pairs.first_mark, pairs.sizes[0], self.coarse
        room = len(pairs.anchors) + len(pairs.made.lengths)
        found = _Found(
            np.empty((room, _SLOTS), np.int32),
            np.full((room, choices, _BAG), -1, np.int32),
            np.empty(room, np.int64),
        )
        count = _find_all(_Text(pairs.given, pairs.made, *columns, *numbers, done), found)
        contexts, bags, sentence = (each[:count] for each in found)
        return Events(pairs.parts, contexts, np.ascontiguousarray(bags[:, 0]), sentence), bags


@kernel
def _find_all(text: _Text, out: _Found) -> int:
    """An event is the first use of a source word, or the end of the sentence."""
    count = 0
    for sentence in range(len(text.made.lengths)):
        length, first = text.given.lengths[sentence], text.offsets[sentence]
        text.done[: length + 2 * MARGIN] = False
        cursor = _Cursor(-1, -1, -1)
        for position in range(text.made.lengths[sentence] + 1):
            chosen = length
            if position < text.made.lengths[sentence]:
                chosen = text.anchors[first + position]
                if text.link_counts[first + position] == 0 or _is_done(text, chosen):
                    continue
            _write_context(text, sentence, position, cursor, out.contexts[count])
            _write_choices(text, sentence, chosen, cursor, out.bags[count])
            out.sentence[count], text.done[MARGIN + chosen] = sentence, True
            cursor = _Cursor(chosen, cursor.last, max(cursor.farthest, chosen))
            count += 1
    return count


@inline
def _is_done(text: _Text, position: int) -> bool:
    return text.done[MARGIN + position]


@inline
def _word(text: _Text, sentence: int, position: int) -> int:
    return text.given.stream[text.given.starts[sentence] + position]


@inline
def _jump(distance: int) -> int:
    """Number the distances from 1 to 15, long ones coarsely."""
    size = abs(distance)
    size = size if size < 5 else 5 + (size >= 7) + (size >= 11)
    return 8 + (size if distance > 0 else -size)


@inline
def _write_context(text: _Text, sentence: int, position: int, cursor: _Cursor, out: Array) -> None:
    for back in range(3):
        out[back] = text.made.stream[text.made.starts[sentence] + position - 1 - back]
    last, skipped = cursor.last, cursor.farthest
    while skipped >= 0 and _is_done(text, skipped):
        skipped -= 1
    for slot in range(6):
        out[3 + slot] = text.first_given + _word(text, sentence, last + slot - 2)
    for slot, at in enumerate((cursor.before_last, skipped, skipped - 1, cursor.farthest + 1)):
        out[9 + slot] = text.first_given + _word(text, sentence, at)
    beside = 2 * _is_done(text, last + 1) + _is_done(text, last - 1)
    out[13] = text.first_mark + 4 * _jump(last - cursor.before_last) + beside


@inline
def _write_choices(text: _Text, sentence: int, chosen: int, cursor: _Cursor, out: Array) -> None:
    _write_choice(text, sentence, chosen, cursor, out[0])
    count, length = 1, text.given.lengths[sentence]
    for turn in range(2 * length + 2):
        if count == len(out):
            break
        at = cursor.last + 1 + (turn // 2 if turn % 2 == 0 else -(turn + 1) // 2)
        if 0 <= at <= length and at != chosen and not _is_done(text, at):
            _write_choice(text, sentence, at, cursor, out[count])
            count += 1


@inline
def _write_choice(text: _Text, sentence: int, at: int, cursor: _Cursor, bag: Array) -> None:
    """A part has a row of its own for each role that it can play."""
    side = _NEXT if at == cursor.last + 1 else _AHEAD if at > cursor.last else _BEHIND
    parts = text.given.parts
    own, before = parts[_word(text, sentence, at)], parts[_word(text, sentence, at - 1)]
    after = parts[_word(text, sentence, at + 1)]
    bag[0], bag[1] = own[WORD], before[WORD] + text.size * (1 + (side == _BEHIND))
    for role, part in enumerate((own[CLASS], own[ENDING], before[CLASS], after[CLASS])):
        bag[2 + role] = _WORD_ROLES * text.size + (role * _SIDES + side) * text.coarse + part
    beside = 2 * (at == 0 or _is_done(text, at - 1)) + _is_done(text, at + 1)
    kind = 2 * (4 * _jump(at - cursor.last) + beside) + (at > cursor.farthest)
    bag[6] = _WORD_ROLES * text.size + _COARSE_ROLES * text.coarse + kind
