"""The thesis's method: one sense for each part of the context (sections 6.2 and 6.3)."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from hybrid.core.arrays import Array
from hybrid.formats.conllu import Word
from hybrid.formats.sense_corpora import ANY_PART, Item
from hybrid.linguistics.puns.tagging import item_of
from hybrid.linguistics.senses import lesk
from hybrid.linguistics.senses.autoextend import synset_vectors
from hybrid.linguistics.senses.text import NO_SENSE, Text
from hybrid.linguistics.vectors import WordVectors, unit
from hybrid.linguistics.wordnet.model import Vocabulary

Split = Literal["none", "half", "punctuation", "optimal"]
type Place = tuple[int, int]  # a joke, and a word of it


def split_point(words: Sequence[Word], split: Split, vectors: WordVectors) -> int | None:
    """Return where the second part starts. Without a place to split, both parts are the whole."""
    content = [at for at, word in enumerate(words) if item_of(word).part]
    if split == "none" or len(content) < 2:
        return None
    if split == "half":
        return len(words) // 2
    if split == "punctuation":
        inner = range(content[0] + 1, content[-1])
        return next((at for at in inner if words[at].upos == "PUNCT"), None)
    before = vectors.of(words[at].base for at in content).cumsum(axis=0)
    cosines = (unit(before[:-1]) * unit(before[-1] - before[:-1])).sum(axis=1)
    return content[int(cosines.argmin()) + 1]


def sense_pairs(
    jokes: Sequence[Sequence[Word]],
    places: Sequence[Place],
    method: str,
    split: Split,
    vocabulary: Vocabulary,
    vectors: WordVectors,
    threads: int,
    seed: int,
) -> Array:
    """Return two senses for each place: the same twice if it has only one, or else NO_SENSE."""
    points = {joke: split_point(jokes[joke], split, vectors) for joke in dict(places)}
    sentences = []
    for joke, at in places:
        items, point = list(map(item_of, jokes[joke])), points[joke]
        target = _target(items[at], vocabulary)
        for part in range(point or len(items)), range(point or 0, len(items)):
            sentences.append([target, *(items[k] for k in part if k != at and items[k].part)])
    text = Text([sentences], vocabulary)
    if method == "lesk++" and len(text.targets):
        scores = lesk.embedded(text, vectors, False, False, threads)
    elif method == "mfs":
        scores = text.priors
    else:
        scores = np.random.default_rng(abs(seed)).random(len(text.candidates))
    chosen, firsts = text.choose(scores), text.sentence_offsets[:-1]
    others = np.where(text.candidates == chosen[text.targets][text.owners], -np.inf, scores)
    pairs, runners_up = chosen[firsts].reshape(-1, 2), text.choose(others)[firsts[::2]]
    pairs[:, 1] = np.where(pairs[:, 0] == pairs[:, 1], runners_up, pairs[:, 1])
    return pairs


def _target(item: Item, vocabulary: Vocabulary) -> Item:
    """The tagger's part of speech holds, unless the wordnet lacks the word so."""
    is_known = item.part and any(vocabulary.senses(each, item.part) for each in item[:2])
    return item._replace(part=item.part if is_known else ANY_PART, label="target")


def distances(pairs: Array, vocabulary: Vocabulary, vectors: WordVectors, threads: int) -> Array:
    """Return the cosine distance of each pair's synsets, or -1 unless there are two."""
    first, second = (synset_vectors(vocabulary, vectors, each, threads) for each in pairs.T)
    are_two = (pairs[:, 0] != pairs[:, 1]) & (pairs[:, 0] != NO_SENSE)
    return np.where(are_two, 1 - (first * second).sum(axis=1), -1)
