"""How alike sets of words are, by word links and lexical probabilities (equations 4.1 to 4.4)."""

import html
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of
from hybrid.core.errors import InputError
from hybrid.core.kernels import kernel
from hybrid.core.sentences import Sentences
from hybrid.formats.word_tables import read_lexical_table
from hybrid.linguistics.tree_alignment.pairs import TreePair
from hybrid.linguistics.trees.shape import Shape, as_masks

LEXICAL_WEIGHT = 0.7  # against word links, as the thesis tuned it
_NULL = "NULL"  # words are in lower case, so none is spelt like it


class _Table(NamedTuple):
    """The chance of a word given one of the other language, sorted by both."""

    offsets: Array  # of each given word
    words: Array
    chances: Array


class Comparison:
    """One pair of trees, and what is known of its words."""

    def __init__(self, pair: TreePair, chances: tuple[Array, Array]) -> None:
        self.source, self.target = Shape(pair.source), Shape(pair.target)
        self.word_links = pair.word_links
        # A row for each given word and a last one for NULL; a column for each predicted word.
        self.target_chances, self.source_chances = chances
        self.links = np.zeros((self.source.size, self.target.size), np.float32)
        for link in pair.word_links:
            self.links[link.source, link.target] = 1

    def masks(self, sources: list[int], targets: list[int]) -> tuple[Array, Array]:
        return as_masks(sources, self.source.size), as_masks(targets, self.target.size)

    def consistency(self, sources: Array, targets: Array, links: Array | None = None) -> Array:
        """The share of the links that touch either set that join the two."""
        links = self.links if links is None else links
        reached = sources @ links
        inside = reached @ targets.T
        touching = reached.sum(axis=1)[:, None] + targets @ links.sum(axis=0) - inside
        return inside / np.maximum(touching, 1e-9)

    def likelihood(self, sources: Array, targets: Array) -> Array:
        """The mean best chance of each set's words given the other's, multiplied."""
        forward = _mean_best(sources, self.target_chances, targets)
        return forward * _mean_best(targets, self.source_chances, sources).T

    def similarity(self, sources: Array, targets: Array) -> tuple[Array, Array]:
        """Return lexical similarity, and the part of it that is consistency."""
        lexical = self.likelihood(sources, targets) * self.likelihood(1 - sources, 1 - targets)
        consistency = self.consistency(sources, targets)
        return LEXICAL_WEIGHT * lexical + (1 - LEXICAL_WEIGHT) * consistency, consistency

    @cached_property
    def node_masks(self) -> tuple[Array, Array]:
        """Of the distinct sets of words that nodes cover, in the order of `Shape.chains`."""
        return self.masks(list(self.source.chains), list(self.target.chains))


def _mean_best(given: Array, chances: Array, predicted: Array) -> Array:
    """Nothing is predicted with certainty."""
    best = np.zeros((len(given), predicted.shape[1]), np.float32)
    _best_chances(given, chances, best)
    sizes = predicted.sum(axis=1)
    return (best @ predicted.T + (sizes == 0)) / np.maximum(sizes, 1)


@kernel
def _best_chances(given: Array, chances: Array, best: Array) -> None:
    for row in range(len(given)):
        for word in range(given.shape[1]):
            if given[row, word]:
                for other in range(best.shape[1]):
                    best[row, other] = max(best[row, other], chances[word, other])


def compare(pairs: Sequence[TreePair], lexicon: Path | None = None) -> Iterator[Comparison]:
    """`lexicon` is a lex.f2e beside its lex.e2f. Without it, chances come from the word links."""
    source, target = (
        Sentences.encode(" ".join([*(word.token for word in tree.words), _NULL]) for tree in trees)
        for trees in ([pair.source for pair in pairs], [pair.target for pair in pairs])
    )
    tables = _read(lexicon, source, target) if lexicon else _counted(pairs, source, target)
    for at, pair in enumerate(pairs):
        own, other = (
            text.tokens[text.offsets[at] : text.offsets[at + 1]] for text in (source, target)
        )
        chances = (
            np.empty((len(own), len(other) - 1), np.float32),
            np.empty((len(other), len(own) - 1), np.float32),
        )
        _look_up(*tables[0], own, other, chances[0])
        _look_up(*tables[1], other, own, chances[1])
        yield Comparison(pair, chances)


@kernel
def _look_up(
    offsets: Array, words: Array, values: Array, given: Array, predicted: Array, chances: Array
) -> None:
    for row in range(len(chances)):
        start, end = offsets[given[row]], offsets[given[row] + 1]
        for column in range(chances.shape[1]):
            at = start + np.searchsorted(words[start:end], predicted[column])
            chances[row, column] = values[at] if at < end and words[at] == predicted[column] else 0


def _table(
    given: Array, words: Array, amounts: Array, sizes: tuple[int, int], is_counted: bool
) -> _Table:
    keys, inverse = np.unique(given.astype(np.int64) * sizes[1] + words, return_inverse=True)
    rows, chances = keys // sizes[1], np.zeros(len(keys))
    if is_counted:
        chances = (
            np.bincount(inverse, amounts, len(keys)) / np.bincount(given, amounts, sizes[0])[rows]
        )
    else:
        np.maximum.at(chances, inverse, amounts)  # a table may have several casings of a word
    offsets = offsets_of(np.bincount(rows, minlength=sizes[0]))
    return _Table(offsets, (keys % sizes[1]).astype(np.int32), chances.astype(np.float32))


def _counted(pairs: Sequence[TreePair], source: Sentences, target: Sentences) -> list[_Table]:
    """A word without a link counts as linked to NULL, which ends its sentence."""
    rows = [(at, k.source, k.target) for at, pair in enumerate(pairs) for k in pair.word_links]
    lines, *places = np.array(rows, np.int64).reshape(-1, 3).T
    texts = source, target
    linked = [text.offsets[lines] + at for text, at in zip(texts, places, strict=True)]
    ends = [np.repeat(other.offsets[1:] - 1, own.lengths) for own, other in (texts, texts[::-1])]
    free = [
        np.setdiff1d(np.arange(len(t.tokens)), np.r_[at, t.offsets[1:] - 1])
        for t, at in zip(texts, linked, strict=True)
    ]
    sources = source.tokens[np.r_[linked[0], free[0], ends[1][free[1]]]]
    targets = target.tokens[np.r_[linked[1], ends[0][free[0]], free[1]]]
    sizes, ones = (len(source.words), len(target.words)), np.ones(len(sources))
    return [
        _table(sources, targets, ones, sizes, True),
        _table(targets, sources, ones, sizes[::-1], True),
    ]


def _read(path: Path, source: Sentences, target: Sentences) -> list[_Table]:
    if ".f2e" not in path.name:
        raise InputError(f"{path}: is no lex.f2e; name one that has its lex.e2f beside it")
    tables = []
    inverse = path.with_name(path.name.replace(".f2e", ".e2f"))
    for file, given, predicted in (path, source, target), (inverse, target, source):
        pairs, chances = read_lexical_table(file)
        words, others = (
            _numbered(pairs.first_words, predicted)[pairs.first],
            _numbered(pairs.second_words, given)[pairs.second],
        )
        kept, sizes = (words >= 0) & (others >= 0), (len(given.words), len(predicted.words))
        tables.append(_table(others[kept], words[kept], chances[kept], sizes, False))
    return tables


def _numbered(words: list[str], text: Sentences) -> Array:
    numbers = {word: at for at, word in enumerate(text.words)}
    spelt = (word if word == _NULL else html.unescape(word).lower() for word in words)
    return np.array([numbers.get(word, -1) for word in spelt], np.int64)
