"""What can move: under each word, the word itself and the whole phrase of each dependent."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, owners_of, ranges, run_offsets
from hybrid.core.growing import Growing
from hybrid.core.kernels import inline, kernel
from hybrid.core.sentences import Sentences
from hybrid.formats.conllu import ROOT
from hybrid.formats.factors import escape
from hybrid.formats.trees.model import Tree

_FARTHEST = 12  # units further apart under one head are never compared, so they keep their order


class Forest(NamedTuple):
    """Dependency trees without crossing arcs. Positions count words through all of them."""

    forms: Sentences  # lower case
    tags: Sentences
    relations: Sentences
    heads: Array  # int64; ROOT for a root
    starts: Array  # of each word's phrase
    ends: Array  # exclusive

    @classmethod
    def of(cls, trees: Iterable[Tree]) -> Forest:
        columns: tuple[list[str], ...] = [], [], []
        found = Growing(np.int64)
        for tree in trees:
            rows = [(w.token, w.xpos or w.upos, w.relation) for w in tree.words]
            for at, column in enumerate(columns):
                column.append(" ".join(["_".join(row[at].split()) or "_" for row in rows]))
            found.extend(np.array([word.head for word in tree.words]))
        forms, tags, relations = (Sentences.encode(each).map_words(escape) for each in columns)
        heads = found.array + np.repeat(forms.offsets[:-1], forms.lengths) * (found.array != ROOT)
        starts, ends = np.empty_like(heads), np.empty_like(heads)
        _make_projective(forms.offsets, heads, starts, ends)
        return cls(forms, tags, relations, heads, starts, ends)


class Units(NamedTuple):
    """Those of one head lie together, in their order in the sentence."""

    word: Array
    head: Array  # the word itself, for the unit that is the head
    starts: Array
    ends: Array
    offsets: Array  # (n_words + 1,), by head
    first: Array  # by pair of units under one head
    second: Array

    @classmethod
    def of(cls, forest: Forest) -> Units:
        words = np.arange(len(forest.heads))
        dependents = words[forest.heads != ROOT]
        word, head = np.append(words, dependents), np.append(words, forest.heads[dependents])
        order = np.lexsort((word, head))
        word, head = word[order], head[order]
        starts = np.where(word == head, word, forest.starts[word])
        ends = np.where(word == head, word + 1, forest.ends[word])
        offsets, units = run_offsets(head), np.arange(len(word))
        later = np.minimum(offsets[head + 1] - units - 1, _FARTHEST)
        return cls(word, head, starts, ends, offsets, owners_of(later), ranges(units + 1, later))


@kernel
def _make_projective(offsets: Array, heads: Array, starts: Array, ends: Array) -> None:
    """Move each crossing arc up to the head's head, and then find the span of each phrase."""
    for sentence in range(len(offsets) - 1):
        first, end = offsets[sentence], offsets[sentence + 1]
        for word in range(first, end):
            _cut_cycle(heads, word, end - first)
        is_crossed = True
        while is_crossed:
            is_crossed = False
            for word in range(first, end):
                while heads[word] != ROOT and not _spans_own(heads, word):
                    heads[word], is_crossed = heads[heads[word]], True
        for word in range(first, end):
            starts[word], ends[word] = word, word + 1
        for word in range(first, end):
            above = heads[word]
            while above != ROOT:
                starts[above], ends[above] = min(starts[above], word), max(ends[above], word + 1)
                above = heads[above]


@inline
def _cut_cycle(heads: Array, word: int, length: int) -> None:
    above = heads[word]
    for _ in range(length):
        if above in (ROOT, word):
            break
        above = heads[above]
    if above == word:
        heads[word] = ROOT


@inline
def _spans_own(heads: Array, word: int) -> bool:
    """Whether every word between this one and its head lies below that head."""
    head = heads[word]
    for between in range(min(word, head) + 1, max(word, head)):
        above = between
        while above != ROOT and above != head:
            above = heads[above]
        if above == ROOT:
            return False
    return True
