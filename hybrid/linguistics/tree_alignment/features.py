"""What the trained aligner knows of a pair of phrases: Lingua-Align's features (section 3.3.3.2),
Lingua-sem's (5.5), and how the pair compares with its rivals and relatives."""

from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.linguistics.tree_alignment.lexical import Comparison
from hybrid.linguistics.trees.shape import Shape, as_masks

LABELS = 10  # the first columns are numbers that stand for labels
_RIVALS = 10  # candidates of each phrase
_LONGEST_CHAIN = 4  # phrases over the same words that may be linked
_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM")
_COGNATE = 0.7


class Candidates(NamedTuple):
    sources: Array  # nodes
    targets: Array
    features: Array


class _Side:
    """A tree's phrases, by row."""

    def __init__(
        self,
        shape: Shape,
        linked: Array,
        code: Callable[[str], int],
        semantic: Callable[[str], str],
    ) -> None:
        tree, chains = shape.tree, shape.chains
        places = {
            at: place
            for chain in chains.values()
            for place, at in enumerate(chain[:_LONGEST_CHAIN])
        }
        self.nodes = nodes = sorted(at for at in places if at >= shape.size)
        self.masks = masks = as_masks([shape.yields[at] for at in nodes], shape.size)
        rows = {at: row for row, at in enumerate(nodes)}
        self.parents = np.array([rows.get(shape.parents[at], len(nodes)) for at in nodes], int)
        self.heads = np.array([shape.heads[at] for at in nodes], int)
        self.is_word = np.array([word.upos != "PUNCT" for word in tree.words], np.float32)
        self.is_content = np.array([word.upos in _CONTENT for word in tree.words], np.float32)
        inner = masks * self.is_word
        self.firsts, self.lasts = (
            inner.argmax(axis=1),
            shape.size - 1 - inner[:, ::-1].argmax(axis=1),
        )
        self.sizes, letters = inner.sum(axis=1), np.array([len(word.form) for word in tree.words])
        self.letters, self.shares = (
            inner @ letters,
            inner @ letters / max(letters @ self.is_word, 1),
        )
        self.middles = (
            inner @ (np.arange(shape.size) + 0.5) / np.maximum(self.sizes, 1) / shape.size
        )
        labels = [
            (
                tree.nodes[at].label,
                tree.nodes[at].relation,
                tree.nodes[shape.parents[at]].label if shape.parents[at] >= 0 else "",
                tree.nodes[first].label,
                semantic(shape.semantic_labels.get(chains[shape.yields[at]][0], "")),
            )
            for at, first in zip(nodes, self.firsts.tolist(), strict=True)
        ]
        self.labels = np.array([list(map(code, each)) for each in labels]).reshape(-1, LABELS // 2)
        free = 1 - linked
        self.measures = np.column_stack(
            [
                self.sizes,
                masks.sum(axis=1) - self.sizes,
                self.shares,
                inner @ free,
                inner @ (free * self.is_content),
                inner @ free / np.maximum(self.sizes, 1),
                free[self.firsts],
                free[self.lasts],
                free[self.heads],
                self.lasts - self.firsts + 1 - masks.sum(axis=1),
                np.append(self.sizes, np.nan)[self.parents] - self.sizes,
                [shape.depths[at] for at in nodes],
                [len(shape.children[at]) for at in nodes],
                [places[at] for at in nodes],
                [len(chains[shape.yields[at]]) - places[at] for at in nodes],
            ]
        )


def candidates(
    pair: Comparison, code: Callable[[str], int], semantic: Callable[[str], str]
) -> Candidates:
    """`code` numbers a label. `semantic` respells a role, or hides it."""
    source = _Side(pair.source, pair.links.max(axis=1), code, semantic)
    target = _Side(pair.target, pair.links.max(axis=0), code, semantic)
    if not (source.nodes and target.nodes):
        return Candidates(np.empty(0, int), np.empty(0, int), np.empty((0, 0), np.float32))
    matrices = list(_matrices(pair, source, target))
    promise = matrices[0] + 0.1 * matrices[1]
    is_near = np.minimum(_ranks(promise), _ranks(promise.T).T) < _RIVALS
    rows, columns = np.nonzero(is_near & (promise > 0.08))
    features = np.column_stack(
        [
            source.labels[rows],
            target.labels[columns],
            source.measures[rows],
            target.measures[columns],
            *(matrix[rows, columns] for matrix in matrices),
        ]
    )
    return Candidates(
        np.array(source.nodes)[rows], np.array(target.nodes)[columns], features.astype(np.float32)
    )


def _ranks(scores: Array) -> Array:
    return np.argsort(np.argsort(-scores, axis=1, kind="stable"), axis=1)


def _matrices(pair: Comparison, source: _Side, target: _Side) -> Iterator[Array]:
    """Yield features with a row for each source phrase and a column for each target phrase."""
    words = source.is_word[:, None] * target.is_word
    sure = np.zeros_like(pair.links)
    for link in pair.word_links:
        sure[link.source, link.target] = link.sure
    alike = _cognates(pair) * words
    trusted = np.maximum(0.3 * pair.links + 0.7 * sure, alike * _are_free(sure)) * words
    masks = source.masks, target.masks
    main = pair.consistency(*masks, trusted)
    distance = abs(source.middles[:, None] - target.middles)
    shares = source.shares[:, None] - target.shares
    yield from (main, 1 - distance - abs(shares), distance, shares)
    content = source.is_content[:, None] * target.is_content
    for links in pair.links, sure * words, pair.links * content:
        reached = source.masks @ links
        inside = reached @ target.masks.T
        yield from (pair.consistency(*masks, links), inside, reached.sum(axis=1)[:, None] - inside)
        yield target.masks @ links.sum(axis=0) - inside
    for own, other in (source.sizes, target.sizes), (source.letters, target.letters):
        yield np.log((own[:, None] + 1) / (other + 1))
    yield source.sizes[:, None] - target.sizes
    likelihood = pair.likelihood(*masks)
    yield from (likelihood, pair.likelihood(1 - source.masks, 1 - target.masks))
    for own, other in (
        (source.heads, target.heads),
        (source.firsts, target.firsts),
        (source.lasts, target.lasts),
    ):
        yield trusted[own][:, other]
        yield (trusted @ target.masks.T)[own] - trusted.sum(axis=1)[own, None]
        yield (source.masks @ trusted)[:, other] - trusted.sum(axis=0)[other]
    edged = np.pad(trusted, 1)
    edged[0, 0] = edged[-1, -1] = 1
    yield edged[source.firsts][:, target.firsts]  # the words before both, and those after both
    yield edged[source.lasts + 2][:, target.lasts + 2]
    yield source.labels[:, -1, None] == target.labels[:, -1]
    for scores in main, main + 0.3 * likelihood - 0.5 * abs(shares):
        yield from _against_others(scores, source.parents, target.parents)


def _against_others(scores: Array, parents: Array, other_parents: Array) -> Iterator[Array]:
    padded = np.pad(scores, (0, 1), constant_values=np.nan)
    yield padded[parents][:, other_parents]
    for own, above, turn in (scores, other_parents, np.asarray), (scores.T, parents, np.transpose):
        best = own.max(axis=1, keepdims=True)
        below = np.full((len(above) + 1, len(own)), -1.0)
        np.maximum.at(below, above, own.T)
        yield turn(own - best)
        yield turn((own == best).sum(axis=1, keepdims=True) + 0 * own)
        yield turn(own - np.pad(own, ((0, 0), (0, 1)), constant_values=np.nan)[:, above])
        yield turn(own - below[:-1].T)


def _are_free(links: Array) -> Array:
    return (1 - links.max(axis=1))[:, None] * (1 - links.max(axis=0))


def _cognates(pair: Comparison) -> Array:
    """Mark the words that are spelt alike, which word aligners often miss in rare words."""
    starts: dict[str, list[int]] = {}
    for at, word in enumerate(pair.target.tree.words):
        starts.setdefault(word.form[:1].lower(), []).append(at)
    found = np.zeros_like(pair.links)
    for at, word in enumerate(pair.source.tree.words):
        for other in (
            starts.get(word.form[:1].lower(), ())
            if len(word.form) > 3 or word.form.isdigit()
            else ()
        ):
            found[at, other] = _is_cognate(word.form, pair.target.tree.words[other].form)
    return found


@lru_cache(1 << 16)
def _is_cognate(first: str, second: str) -> bool:
    return SequenceMatcher(None, first[:30].lower(), second[:30].lower()).ratio() >= _COGNATE
