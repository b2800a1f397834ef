"""Reading an on-disk rule table, a level of its trie at a time."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of, owners_of
from hybrid.core.errors import ModelError, NeedsMoses
from hybrid.core.ragged import Ragged
from hybrid.core.sentences import split_words
from hybrid.formats import on_disk
from hybrid.formats.on_disk import CHILD, NODE, NUMBER, RULE, SYMBOL, at_every_byte, items_at
from hybrid.formats.rules import Rules, kinds_of, with_numbered_gaps
from hybrid.formats.text import read_lines, require_file

_SCORE = np.dtype("f4")
_HALF = 32  # a symbol's key holds a label's number above that of a word or of a gap's target label


class _Records(NamedTuple):
    owner: Array  # the list that holds each
    phrase: Array
    links: Ragged
    scores: Array
    extras: dict[int, Sequence[str]]


def read_on_disk(folder: Path) -> Rules:
    try:
        return _read(folder)
    except IndexError, KeyError, ValueError:
        raise ModelError(
            f"{folder}: the on-disk table is damaged; make it again with `hybrid rules pack`"
        ) from None


def _read(folder: Path) -> Rules:
    facts, numbers = (
        {key: int(value) for key, value in map(split_words, read_lines(folder / name))}
        for name in (on_disk.FACTS, on_disk.WORDS)
    )
    if facts["Version"] != on_disk.VERSION:
        raise NeedsMoses(
            f"{folder}: has version {facts['Version']} of the on-disk format, and only "
            f"{on_disk.VERSION} is read; make it again with `hybrid rules pack`"
        )
    nodes, lists, phrases = (
        np.fromfile(require_file(folder / name), np.uint8) for name in on_disk.FILES[:3]
    )
    paths, starts, counts = zip(*_sources(nodes, facts["RootNodeOffset"], lists), strict=True)
    records = _records(lists, np.concatenate(starts), facts["NumScores"])
    source, target = Ragged.join(paths).take(records.owner), _targets(phrases, records.phrase)
    if any((side.values[side.offsets[1:] - 1] >> _HALF == 0).any() for side in (source, target)):
        raise NeedsMoses(f"{folder}: holds phrases, not rules; name the text that it was made from")
    source, target = _with_whole_gaps(source), _with_gaps(target)
    keys = np.unique(np.concatenate([source.values, target.values]))
    words = {number: word for word, number in numbers.items()}
    source, target = (
        side._replace(values=np.searchsorted(keys, side.values).astype(np.int32))
        for side in (source, target)
    )
    # Moses keeps one count for each source, which is a rule's own only if it is alone there.
    is_alone = np.bincount(records.owner) == 1
    own_counts = np.where(is_alone, np.concatenate(counts), np.nan)[records.owner].astype("f4")
    symbols, lines = [_spelt(key, words) for key in keys.tolist()], np.zeros(len(own_counts), "u4")
    rules = Rules(
        symbols, source, target, records.links, records.scores, own_counts, lines, records.extras
    )
    lengths = np.column_stack([source.lengths, target.lengths])[owners_of(records.links.lengths)]
    _require((records.links.values < lengths).all() and (records.scores >= 0).all())
    return with_numbered_gaps(rules, kinds_of(rules.symbols), folder, "the table")


def _require(is_sound: object) -> None:
    if not is_sound:
        raise ValueError


def _checked(counts: Array, kind: np.dtype, data: Array) -> Array:
    """Refuse counts of more items than a file can hold, before memory is spent on them."""
    _require((counts >= 0).all() and counts.sum(dtype=float) * kind.itemsize <= len(data))
    return counts


def _keys(symbols: Array) -> Array:
    return symbols["number"] << _HALF * (symbols["is_label"].view(np.uint8) > 0)


def _sources(data: Array, root: int, lists: Array) -> Iterator[tuple[Ragged, Array, Array]]:
    """Yield the paths that lead to rules, where their lists start, and their counts."""
    at, paths, seen = np.array([root]), np.empty((1, 0), np.int64), 0
    while len(at):
        nodes, seen = at_every_byte(data, NODE)[at], seen + len(at)
        _require(seen * NODE.itemsize <= len(data))  # else it runs in a circle
        used = at_every_byte(lists, NUMBER)[nodes["rules"]] != 0
        found = Ragged(paths[used].ravel(), np.arange(used.sum() + 1) * paths.shape[1])
        yield found, nodes["rules"][used], nodes["count"][used]
        counts = _checked(nodes["children"], CHILD, data)
        children = at_every_byte(data, CHILD)[items_at(at + NODE.itemsize, counts, CHILD)]
        at, paths = children["node"], np.column_stack([paths[owners_of(counts)], _keys(children)])


def _records(data: Array, lists: Array, score_count: int) -> _Records:
    """A record's size is known only from its content, so all lists advance a record at a time."""
    numbers, size = at_every_byte(data, NUMBER), NUMBER.itemsize
    counts = _checked(numbers[lists], RULE, data)
    _checked(np.array([score_count * counts.sum(dtype=float)]), _SCORE, data)
    first, cursor, active = offsets_of(counts), lists + size, np.arange(len(lists))
    starts, texts = np.empty(first[-1], np.int64), np.empty((first[-1], 2), np.int64)
    for rank in range(counts.max(initial=0)):
        active = active[counts[active] > rank]
        at = starts[first[active] + rank] = cursor[active]
        at = at + RULE.itemsize + 2 * size * numbers[at + size] + score_count * _SCORE.itemsize
        for field in 0, 1:
            texts[first[active] + rank, field] = at
            at = at + size + numbers[at]
        cursor[active] = at
    link_counts = _checked(numbers[starts + size], NUMBER, data)
    links = numbers[items_at(starts + RULE.itemsize, 2 * link_counts, NUMBER)].astype(np.uint16)
    places = texts[:, :1] - _SCORE.itemsize * np.arange(score_count, 0, -1)
    extras: dict[int, Sequence[str]] = {
        row: [data[at + size : at + size + numbers[at]].tobytes().decode() for at in texts[row]]
        for row in np.flatnonzero(numbers[texts].any(axis=1)).tolist()
    }
    linked = Ragged(links.reshape(-1, 2), offsets_of(link_counts))
    return _Records(
        owners_of(counts), numbers[starts], linked, at_every_byte(data, _SCORE)[places], extras
    )


def _targets(data: Array, starts: Array) -> Ragged:
    lengths = _checked(at_every_byte(data, NUMBER)[starts], SYMBOL, data)
    symbols = at_every_byte(data, SYMBOL)[items_at(starts + NUMBER.itemsize, lengths, SYMBOL)]
    return Ragged(_keys(symbols), offsets_of(lengths))


def _inner_labels(side: Ragged) -> Array:
    is_label = side.values >> _HALF > 0
    is_label[side.offsets[1:] - 1] = False
    return np.flatnonzero(is_label)


def _with_whole_gaps(source: Ragged) -> Ragged:
    first, second = _inner_labels(source).reshape(-1, 2).T
    _require((second == first + 1).all())
    source.values[first] |= source.values[second] >> _HALF
    offsets = source.offsets - np.searchsorted(second, source.offsets)
    return Ragged(np.delete(source.values, second), offsets)


def _with_gaps(target: Ragged) -> Ragged:
    """Its gaps have one label. Any second will do, since their links are to replace them."""
    gaps = _inner_labels(target)
    target.values[gaps] |= target.values[gaps] >> _HALF
    return target


def _spelt(key: int, words: dict[int, str]) -> str:
    label, rest = divmod(key, 1 << _HALF)
    return "".join(f"[{words[each]}]" for each in (label, rest) if each) if label else words[rest]
