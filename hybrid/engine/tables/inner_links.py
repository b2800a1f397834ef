"""The links inside phrase pairs. A *linking* is one way to link the words of a pair."""

from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of, owners_of, ranges, rank_rows
from hybrid.core.kernels import kernel
from hybrid.core.numbering import Numbering
from hybrid.core.sentences import Links
from hybrid.core.strings import EMPTY_KEY, extend_key
from hybrid.engine.tables.counting import PhrasePairs
from hybrid.engine.tables.extract import Spans
from hybrid.engine.tables.linkage import Side, links_of

_TIE = 1e-6  # Moses adds fractions in single precision


class Linkings(NamedTuple):
    """Those of many occurrences. Few are distinct."""

    number: Array  # int32, by occurrence
    keys: Array  # uint64, by number
    links: Links  # by number

    @classmethod
    def inside(cls, target_side: Side, source: Spans, target: Spans) -> Linkings:
        keys = np.empty(len(source.start), np.uint64)
        _hash_linkings(target_side, source.start, target, keys)
        number, new = Numbering().add(keys)
        return cls(number, keys[new], links_inside(target_side, source.take(new), target.take(new)))

    @classmethod
    def join(cls, parts: list[Linkings]) -> Linkings:
        keys = np.concatenate([part.keys for part in parts])
        numbers, new = Numbering().add(keys)
        firsts = offsets_of([len(part.keys) for part in parts])
        own = [numbers[first:][part.number] for part, first in zip(parts, firsts, strict=False)]
        links = Links.join([part.links for part in parts])
        return cls(np.concatenate(own), keys[new], links.take(new))

    def take(self, rows: Array) -> Linkings:
        is_used = np.bincount(number := self.number[rows], minlength=len(self.keys)) > 0
        used, numbers = np.flatnonzero(is_used), np.cumsum(is_used, dtype=np.int32) - 1
        return Linkings(numbers[number], self.keys[used], self.links.take(used))


def commonest_linking(pairs: PhrasePairs, number: Array, links: Links, weights: Array) -> Array:
    """Return, for each pair, an occurrence that has the pair's heaviest linking.

    As in Moses, a tie goes to the greatest list, by target position, of lists of partners.
    """
    chosen, ranks = np.empty(len(pairs.source), np.int64), _ranks(links)
    linking, tally = ranks[number], np.zeros(len(ranks))
    _choose_all(pairs, linking, np.ascontiguousarray(weights, np.float64), tally, chosen)
    return chosen


def links_inside(target_side: Side, source: Spans, target: Spans) -> Links:
    """Return the links of each pair of spans, counted from the starts of the spans."""
    first_link = target_side.link_offsets[target.start]
    counts = target_side.link_offsets[target.start + target.length] - first_link
    links, pair = ranges(first_link, counts), owners_of(counts)
    positions = ranges(target.start, target.length)
    per_position = target_side.link_offsets[positions + 1] - target_side.link_offsets[positions]
    return Links(
        (target_side.partners[links] - source.start[pair]).astype(np.int32),
        (np.repeat(positions, per_position) - target.start[pair]).astype(np.int32),
        offsets_of(counts),
    )


def _ranks(links: Links) -> Array:
    """Of two lists of links, the greater first differs in an earlier word or a later partner."""
    size = 1 + int(max(links.source.max(initial=0), links.target.max(initial=0)))
    cells = (links.sentence.astype(np.int64) * size + links.target) * size + links.source
    target, source = np.divmod(np.sort(cells) % size**2, size)
    codes, counts = (size - 1 - target) * size + source + 1, np.diff(links.offsets)
    columns = (
        codes.take(links.offsets[:-1] + index, mode="clip") * (counts > index)
        for index in range(counts.max(initial=0))
    )
    return rank_rows(columns, len(counts), size**2 + 1)


@kernel
def _hash_linkings(side: Side, source_start: Array, target: Spans, keys: Array) -> None:
    for row in range(len(keys)):
        key = EMPTY_KEY
        for index in range(target.length[row]):
            for link in range(*links_of(side, target.start[row] + index)):
                partner = side.partners[link] - source_start[row]
                key = extend_key(key, np.uint64(index << 32 | partner))
        keys[row] = key


@kernel
def _choose_all(
    pairs: PhrasePairs, linking: Array, weights: Array, tally: Array, chosen: Array
) -> None:
    for pair in range(len(chosen)):
        members = pairs.occurrences[pairs.offsets[pair] : pairs.offsets[pair + 1]]
        best, most = members[0], 0.0
        if len(members) > 1:
            for member in members:
                tally[linking[member]] += weights[member]
                if tally[linking[member]] > most:
                    best, most = member, tally[linking[member]]
            for member in members:
                if linking[member] > linking[best] and tally[linking[member]] >= most * (1 - _TIE):
                    best = member
            for member in members:
                tally[linking[member]] = 0.0
        chosen[pair] = best
