"""Writing a language model as KenLM's probing binary."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, find_sorted, int64
from hybrid.core.budget import room_for
from hybrid.core.kernels import kernel
from hybrid.core.strings import hash_words
from hybrid.core.tape import Tape, blocks_of
from hybrid.formats.arpa import NgramModel, Ngrams
from hybrid.formats.probing import (
    ProbingImage,
    image_header,
    open_image,
    prepend_word,
    table_shapes,
)

_MISSING, _ELSEWHERE = -1, -2  # in place of a slot
_MARGIN = 2048  # buckets. At this load, a run of full ones is never a quarter as long
_ROWS_AT_ONCE = 1 << 17


class _Gap(Exception):
    """Some n-gram's prefix or suffix is missing, as in a pruned model."""


class _Window(NamedTuple):
    """The part of a hash table that is in memory. It takes the keys whose own bucket is among its
    first `homes`. Between margins, its entries lie just where they would in the whole table."""

    buckets: int  # of the whole table
    start: int
    homes: int
    margin: int


def build_probing(model: NgramModel) -> ProbingImage:
    """Return the image that KenLM's `build_binary` would write."""
    if len(model.orders) == 1:  # the format has no unigram models
        no_bigrams = Ngrams(np.empty((0, 2), np.int32), *np.empty((2, 0), np.float32))
        model = NgramModel(model.words, [model.orders[0], no_bigrams])
    try:
        return _image(model)
    except _Gap:
        return _image(_with_gaps_filled(model))


def _image(model: NgramModel) -> ProbingImage:
    tape, counts = Tape(np.uint8), [len(ngrams.words) for ngrams in model.orders]
    words_shape, *shapes = table_shapes(counts)
    vocabulary = np.zeros(*words_shape)
    slots = insert_keys(vocabulary, hash_words(model.words[1:]))
    vocabulary["id"][slots] = np.arange(1, len(model.words))
    tape.extend(np.frombuffer(image_header(counts), np.uint8))
    tape.extend(vocabulary.view(np.uint8))
    for order, (buckets, entry) in enumerate(shapes, 1):
        for window in _windows(buckets, room_for(2 * entry.itemsize) if order > 1 else buckets):
            table = np.zeros(window.homes + window.margin, entry)
            _fill(table, window, *model.orders[order - 1 : order + 1])
            tape.extend(table[window.margin : window.homes].view(np.uint8))
    tape.extend(np.frombuffer("\0".join([*model.words, ""]).encode(), np.uint8))
    return open_image(tape.finished(), "new model")


def _windows(buckets: int, room: int) -> Iterator[_Window]:
    room = max(room, _MARGIN)
    if buckets <= room + 2 * _MARGIN:
        yield _Window(buckets, 0, buckets, 0)
        return
    for start in range(0, buckets, room):
        yield _Window(buckets, start - _MARGIN, min(room, buckets - start) + _MARGIN, _MARGIN)


def _fill(table: Array, window: _Window, ngrams: Ngrams, longer: Ngrams | None = None) -> None:
    for words, log_prob, backoff in ngrams.blocks(_ROWS_AT_ONCE):
        slots, own = _slots(table, window, words, True)
        table["log_prob"][slots] = (log_prob if words.shape[1] == 1 else -np.abs(log_prob))[own]
        if longer:
            table["backoff"][slots] = np.where(backoff == 0, np.float32(-0.0), backoff)[own]
    for words in blocks_of(longer.words, _ROWS_AT_ONCE) if longer else ():
        suffixes, prefixes = (
            _slots(table, window, each, False)[0] for each in (words[:, 1:], words[:, :-1])
        )
        table["log_prob"][suffixes] = np.abs(table["log_prob"][suffixes])
        table["backoff"][prefixes] += np.float32(0)  # turns -0.0 into +0.0, and nothing else


def _slots(
    table: Array, window: _Window, words: Array, claims: bool
) -> tuple[Array, Array | slice]:
    """Return the slots of the n-grams that belong in the window, and which those are."""
    if words.shape[1] == 1:
        return words[:, 0], slice(None)
    slots = np.empty(len(words), np.int64)
    _probe_all(table["key"], window, _keys(words), claims, slots)
    if (slots == _MISSING).any():
        raise _Gap
    own = np.flatnonzero(slots != _ELSEWHERE) if window.margin else slice(None)
    return slots[own], own


def insert_keys(table: Array, keys: Array) -> Array:
    slots = np.empty(len(keys), np.int64)
    _probe_all(table["key"], _Window(len(table), 0, len(table), 0), keys, True, slots)
    return slots


def _keys(words: Array) -> Array:
    keys = words[:, -1].astype(np.uint64)
    for column in words.T[-2::-1] if words.shape[1] > 1 else ():
        keys = prepend_word(keys, column.astype(np.uint64))
    return keys


@kernel
def _probe_all(stored: Array, window: _Window, keys: Array, claims: bool, slots: Array) -> None:
    for index in range(len(keys)):
        at = int64(keys[index] % np.uint64(window.buckets)) - window.start
        at += window.buckets * (int64(at < 0) - int64(at >= window.buckets))
        slots[index] = _ELSEWHERE
        if at < window.homes:
            for _ in range(len(stored)):
                if stored[at] == 0 or stored[at] == keys[index]:
                    break
                at = at + 1 if at + 1 < len(stored) else 0
            if claims:
                stored[at] = keys[index]
            slots[index] = at if stored[at] == keys[index] else _MISSING


def _with_gaps_filled(model: NgramModel) -> NgramModel:
    """Add each missing prefix and suffix, with the probability that backing off gives it."""
    orders = list(model.orders)
    for index in range(len(orders) - 2, 0, -1):
        present, longer = orders[index], orders[index + 1].words
        needed = np.unique(np.concatenate([longer[:, 1:], longer[:, :-1]]), axis=0)
        missing = needed[_rows_of(present, needed) < 0]
        blanks = Ngrams(
            missing, np.full(len(missing), np.nan, np.float32), np.zeros(len(missing), np.float32)
        )
        orders[index] = Ngrams(*map(np.concatenate, zip(present, blanks, strict=True)))
    for shorter, ngrams in pairwise(orders[:-1]):
        blank = np.isnan(ngrams.log_prob)
        words = ngrams.words[blank]
        ngrams.log_prob[blank] = (
            shorter.log_prob[_rows_of(shorter, words[:, 1:])]
            + shorter.backoff[_rows_of(shorter, words[:, :-1])]
        )
    return NgramModel(model.words, orders)


def _rows_of(ngrams: Ngrams, wanted: Array) -> Array:
    keys = _keys(ngrams.words)
    order = np.argsort(keys)
    return np.append(order, -1)[find_sorted(keys[order], _keys(wanted))]
