"""Which word is chosen, given its neighbours and those of its anchor (Devlin et al., 2014).

The network scores only how much likelier the context makes a word than its anchor alone does. So it
learns to tell apart the anchor's usual translations, and needs no softmax over the vocabulary.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, run_offsets
from hybrid.engine.joint.bags import Choices
from hybrid.engine.joint.network import Events
from hybrid.engine.joint.pairs import Pairs

_RIVALS = 24  # of each anchor's translations, the commonest
_SAMPLES = 4  # random words, which stand for all the others
_DISCOUNT = 0.7
_NEAR = 2  # longer steps between anchors count as this


class WordChoice(NamedTuple):
    neighbours: tuple[int, ...]  # as distances from the word
    window: range  # as distances from the anchor
    is_inverse: bool = False  # whether source words are chosen, given the translation

    def shape(self, pairs: Pairs) -> tuple[int, int]:
        """Return the number of a context's slots, and of the parts of all choices."""
        return len(self.neighbours) + len(self.window) + 1, self._turned(pairs).sizes[1]

    def events(self, pairs: Pairs) -> Events:
        pairs = self._turned(pairs)
        places, anchors = _places(pairs)
        contexts = np.empty((len(places), len(self.neighbours) + len(self.window) + 1), np.int32)
        for slot, distance in enumerate(self.neighbours):
            contexts[:, slot] = pairs.made.stream[places + distance]
        for slot, distance in enumerate(self.window, len(self.neighbours)):
            contexts[:, slot] = pairs.given.stream[anchors + distance] + pairs.first_given
        contexts[:, -1] = pairs.first_mark + self._marks(pairs)
        outcomes = pairs.made.parts[pairs.made.stream[places]]
        return Events(pairs.parts, contexts, outcomes, pairs.sentence)

    def lessons(self, corpus: Pairs, rng: np.random.Generator) -> Lessons:
        rivals = _Rivals(self._turned(corpus), rng)
        return lambda pairs: (self.events(pairs), rivals.choices_for(self._turned(pairs)))

    def _turned(self, pairs: Pairs) -> Pairs:
        return pairs.inverse if self.is_inverse else pairs

    def _marks(self, pairs: Pairs) -> Array:
        """Number how a word is linked, and the steps from the anchors of the neighbours in view."""
        anchors, marks = pairs.anchors, np.minimum(pairs.link_counts, 2)
        is_first = pairs.positions == 0
        steps = (
            anchors - np.where(is_first, -1, np.roll(anchors, 1)),
            np.where(
                np.roll(is_first, -1), pairs.given.lengths[pairs.sentence], np.roll(anchors, -1)
            )
            - anchors,
        )
        for step, side in zip(steps, (-1, 1), strict=True):
            seen = step.clip(-_NEAR, _NEAR) * (side in self.neighbours)
            marks = marks * (2 * _NEAR + 1) + seen + _NEAR
        return marks


# For some training pairs: their events, and a function from some of these to their choices.
type Lessons = Callable[[Pairs], tuple[Events, Callable[[Array], Choices]]]


class _Rivals:
    def __init__(self, corpus: Pairs, rng: np.random.Generator) -> None:
        self._parts, self._rng = np.vstack([corpus.made.parts, [-1] * 4]).astype(np.int32), rng
        anchors, self._text = _words(corpus)
        size, count = len(corpus.made.parts), len(corpus.given.parts)
        keys, counts = np.unique(anchors * np.int64(size) + self._text, return_counts=True)
        order = np.lexsort((-counts, keys // size))
        (anchor, word), counts = np.divmod(keys[order], size), counts[order]
        runs = run_offsets(anchor)
        rank = np.arange(len(anchor)) - np.repeat(runs[:-1], np.diff(runs))
        chances = (counts - _DISCOUNT) / np.bincount(anchors)[anchor]
        anchor, word, rank, chances = (x[rank < _RIVALS] for x in (anchor, word, rank, chances))
        # A row's first column is for the true word, and its last ones are for the samples.
        self._words = np.full((count, 1 + _RIVALS + _SAMPLES), -1, np.int32)
        rest = np.log((1 - np.bincount(anchor, chances, count)) / _SAMPLES)
        self._priors = np.repeat(rest[:, None], self._words.shape[1], axis=1).astype(np.float32)
        self._words[anchor, rank + 1], self._priors[anchor, rank + 1] = word, np.log(chances)

    def choices_for(self, pairs: Pairs) -> Callable[[Array], Choices]:
        anchors, text = _words(pairs)

        def choices(rows: Array) -> Choices:
            words, priors = self._words[anchors[rows]], self._priors[anchors[rows]]
            words[:, -_SAMPLES:] = self._rng.choice(self._text, (len(rows), _SAMPLES))
            is_true = words == text[rows, None]
            priors[:, 0] = priors[np.arange(len(rows)), is_true.argmax(axis=1)]
            words[is_true], words[:, 0] = -1, text[rows]
            return Choices(self._parts[words], priors)

        return choices


def _places(pairs: Pairs) -> tuple[Array, Array]:
    """Return where in its stream each made word is, and its anchor."""
    sentence = pairs.sentence
    return pairs.made.places(sentence, pairs.positions), pairs.given.places(sentence, pairs.anchors)


def _words(pairs: Pairs) -> tuple[Array, Array]:
    """Return each made word's anchor, or a sentence's end if it has no link, and the word."""
    places, anchors = _places(pairs)
    given = np.where(pairs.link_counts, pairs.given.stream[anchors], len(pairs.given.parts) - 1)
    return given, pairs.made.stream[places]
