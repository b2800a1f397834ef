"""Aligned sentences as the joint models see them."""

from functools import cached_property

import numpy as np

from hybrid.core.arrays import Array, offsets_of, owners_of
from hybrid.core.sentences import Links
from hybrid.engine.joint.vocabulary import PARTS, Coded

MARKS = 80  # symbols that are no words, such as the size of a jump


class Pairs:
    """Each word that is `made` has an *anchor* among the `given` words: the last that it is linked
    to, or if there is none, the anchor of the next word (after Devlin et al., 2014)."""

    def __init__(self, given: Coded, made: Coded, links: Links, sizes: tuple[int, int]) -> None:
        """`sizes` are those of the two vocabularies."""
        self.given, self.made, self.sizes, self._links = given, made, sizes, links
        self.offsets = offsets_of(made.lengths)
        self.sentence = owners_of(made.lengths)
        linked = self.offsets[links.sentence] + links.target
        self.link_counts = np.bincount(linked, minlength=self.offsets[-1])
        own = np.zeros(self.offsets[-1] + 1, np.int32)
        np.maximum.at(own, linked, links.source.astype(np.int32))
        words = np.arange(self.offsets[-1])
        following = np.minimum.accumulate(np.where(self.link_counts, words, len(words))[::-1])[::-1]
        is_inside = following < self.offsets[1:][self.sentence]
        self.anchors = np.where(is_inside, own[following], given.lengths[self.sentence])
        self.positions = words - self.offsets[self.sentence]

    @cached_property
    def inverse(self) -> Pairs:
        return Pairs(self.made, self.given, self._links.swapped(), self.sizes[::-1])

    @cached_property
    def parts(self) -> Array:
        """Of all symbols: the made words, then the given words, then the marks."""
        marks = np.full((MARKS, PARTS), -1, np.int32)
        marks[:, 0] = sum(self.sizes) + np.arange(MARKS)
        return np.vstack([self.made.parts, self.given.parts + np.int32(self.sizes[1]), marks])

    @property
    def first_given(self) -> int:
        return len(self.made.parts)

    @property
    def first_mark(self) -> int:
        return len(self.made.parts) + len(self.given.parts)
