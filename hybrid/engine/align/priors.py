"""What is known about words, as priors for aligning more text."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybrid.core.archive import read_archive
from hybrid.core.arrays import Array, count_keys
from hybrid.core.errors import ModelError
from hybrid.core.sentences import AlignedCorpus, Links, Sentences
from hybrid.formats.eflomal import Priors
from hybrid.formats.word_tables import WordPairs

KnownPairs = Sequence[tuple[WordPairs, Array]]  # each with its counts

FORMAT_VERSION = 1
_LONGEST_JUMP = 100
_POSITION = (1 << 20) - 1  # its bits in a key
# Counts typical of European language pairs, for what a table cannot tell.
_FERTILITIES = {0: 1.0, 1: 8.0, 2: 0.7}
_JUMPS = {jump: 90 * 0.55 ** (abs(jump - 1) - 1) for jump in range(-8, 11)} | {0: 60.0, 1: 600.0}
_SAME_SPELLING = 1.0


class Knowledge(NamedTuple):
    pairs: KnownPairs
    jumps: Sequence[dict[int, float]] = (_JUMPS, _JUMPS)  # in the source, and in the target


class Learnt(NamedTuple):
    """The counts of an aligned corpus, as a model keeps them."""

    format: int
    source_words: list[str]
    target_words: list[str]
    pairs: Array  # int32 (3, n): a source word, a target word, and how often they are linked
    jumps: Array  # (2, 2 * _LONGEST_JUMP + 1)

    @classmethod
    def of(cls, corpus: AlignedCorpus) -> Learnt:
        source, target = (text.map_words(str.lower) for text in corpus[:2])
        jumps = np.zeros((2, 2 * _LONGEST_JUMP + 1), np.int64)

        def linked_words(block: AlignedCorpus) -> Array:
            given, made, links = block
            jumps[0] += _count_jumps(links, given.lengths)
            jumps[1] += _count_jumps(links.swapped(), made.lengths)
            line = links.sentence
            first = given.tokens[given.offsets[line] + links.source].astype(np.int64)
            return first << 32 | made.tokens[made.offsets[line] + links.target]

        blocks = AlignedCorpus(source, target, corpus.links).in_blocks()
        keys, counts = count_keys(map(linked_words, blocks))
        pairs = np.array([keys >> 32, keys & 0xFFFFFFFF, counts], np.int32)
        return cls(FORMAT_VERSION, source.words, target.words, pairs, jumps)

    @classmethod
    def read(cls, path: Path) -> Learnt:
        learnt = read_archive(path, cls)
        if learnt.format != FORMAT_VERSION:
            raise ModelError(f"{path}: has format {learnt.format}; upgrade hybrid")
        return learnt

    def knowledge(self, besides: Knowledge | None = None) -> Knowledge:
        first, second, counts = self.pairs
        own = WordPairs(self.source_words, self.target_words, first, second), counts
        jumps = [
            {jump: count for jump, count in enumerate(side, -_LONGEST_JUMP) if count}
            for side in self.jumps.tolist()
        ]
        return Knowledge([own, *(besides.pairs if besides else ())], jumps)


def _count_jumps(links: Links, source_lengths: Array) -> Array:
    """Count how far each linked target word moves in the source, and the move to the end."""
    line = links.sentence
    cells = np.sort((line.astype(np.int64) << 20 | links.target) << 20 | links.source)
    source, target = cells & _POSITION, cells >> 20 & _POSITION
    starts_line = np.diff(line, prepend=-1) > 0
    moves = source - np.where(starts_line, -1, np.roll(source, 1))
    ends = (source_lengths[line] - source)[np.roll(starts_line, -1)]
    jumps = np.append(moves[starts_line | (np.diff(target, prepend=-1) != 0)], ends)
    near = jumps[abs(jumps) <= _LONGEST_JUMP] + _LONGEST_JUMP
    return np.bincount(near, minlength=2 * _LONGEST_JUMP + 1)


def known_counts(
    source: Sentences, target: Sentences, known: KnownPairs, stem: Callable[[str], str] = str.lower
) -> tuple[Array, Array, Array]:
    """Return distinct pairs of word ids, in order, and their counts.

    The texts are of stems. Each has a spare last word, which stands for all that it lacks, so
    that a word's rare translation does not pass for its only one.
    """
    ids = [{word: at for at, word in enumerate(text.words)} for text in (source, target)]
    keys, counts = [np.empty(0, int)], [np.empty(0)]
    for table, seen in known:
        sides = (table.first_words, table.first), (table.second_words, table.second)
        first, second = (
            np.array([own.get(stem(word), len(own) - 1) for word in words], int)[index]
            for own, (words, index) in zip(ids, sides, strict=True)
        )
        keys.append(first * len(ids[1]) + second)
        counts.append(seen)
    distinct, index = np.unique(np.concatenate(keys), return_inverse=True)
    return *np.divmod(distinct, len(ids[1])), np.bincount(index, np.concatenate(counts))


def priors_for(
    source: Sentences, target: Sentences, known: Knowledge, stem: Callable[[str], str]
) -> Priors:
    same = sorted(set(source.words) & set(target.words))
    copies = WordPairs(same, same, np.arange(len(same)), np.arange(len(same)))
    pairs = [*known.pairs, (copies, np.full(len(same), _SAME_SPELLING))]
    return Priors(*known_counts(source, target, pairs, stem), known.jumps, _FERTILITIES)
