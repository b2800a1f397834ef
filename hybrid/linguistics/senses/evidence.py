"""What the classifier knows of each target and each candidate."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.cache import cached
from hybrid.core.kernels import kernel
from hybrid.core.strings import extend_key, hash_words
from hybrid.linguistics.senses.glosses import glosses_of
from hybrid.linguistics.senses.text import Text
from hybrid.linguistics.vectors import WordVectors, unit
from hybrid.linguistics.wordnet.model import Vocabulary

# Collocations, as offsets from the target. They read forms, or else parts of speech.
_FORMS = [(0,), (-1,), (1,), (-2,), (2,), (-2, -1), (1, 2), (-1, 1), (0, 1), (-1, 0)]
_PARTS = [(-1,), (1,), (-1, 1), (1, 2), (-2, -1), (1, 2, 3)]
_REACHES = (3, 10, 60)  # words; the half-lives of the contexts that glosses are compared with
_SIDE_REACH = 2  # the same, for the left and right contexts that senses have weights for
_SIDE_DIMENSIONS = 100
_RELATED_WEIGHT = 1.5  # of all related glosses together, against the synset's own


class Evidence(NamedTuple):
    offsets: Array  # of each target's candidates
    collocations: Array  # uint64 (n_targets, n), hashes
    contexts: Array  # float32 (n_targets, dimensions)
    classes: Array  # uint64 (n_candidates, n), hashes of the sense and of ever wider classes of it
    measures: Array  # float32 (n_candidates, n): the prior, and likenesses of gloss and context


def gather(text: Text, vectors: WordVectors, priors: Array) -> Evidence:
    """`priors` are the weights of the candidates out of context."""
    forms, form_of = text.encoded(lambda item: item.form.lower())
    lemmas, lemma_of = text.encoded(lambda item: item.lemma.lower() * bool(item.part))
    glosses = glosses_of(text.vocabulary)
    columns = glosses.columns(lemmas)
    topical = vectors.of(lemmas) * (glosses.rarities[columns] * (columns >= 0))[:, None]
    documents = text.document_of[text.sentence_of]
    known = synset_evidence(text.vocabulary, vectors)
    measures = np.empty((len(text.synsets), 1 + len(_REACHES)), np.float32)
    measures[:, 0] = np.log(text.normalized(priors))
    for column, reach in enumerate(_REACHES, 1):
        around = unit(np.add(*_sides(text, topical, lemma_of, documents, reach)))
        _dot_rows(around, text.owners, known["meanings"], text.synsets, measures[:, column])
    embedded = vectors.of(forms)[:, :_SIDE_DIMENSIONS].copy()
    sides = _sides(text, embedded, form_of, text.sentence_of, _SIDE_REACH)
    contexts = np.hstack([unit(each) for each in (*sides, around[:, :_SIDE_DIMENSIONS])])
    classes = known["classes"][text.synsets]
    entries = extend_key(classes[:, 0], hash_words(lemmas)[lemma_of[text.targets]][text.owners])
    collocations = _collocations(text, hash_words(forms)[form_of])
    return Evidence(
        text.offsets, collocations, contexts, np.column_stack([entries, classes]), measures
    )


def _collocations(text: Text, forms: Array) -> Array:
    names, part_of = text.encoded(lambda item: item.part or item.form.lower())
    parts, columns = hash_words(names)[part_of], list[Array]()
    for hashes, pattern in [
        *((forms, each) for each in _FORMS),
        *((parts, each) for each in _PARTS),
    ]:
        key = np.full(len(text.targets), len(columns) + 1, np.uint64)
        for offset in pattern:
            at = (text.targets + offset).clip(0, len(forms) - 1)
            is_inside = (at == text.targets + offset) & (
                text.sentence_of[at] == text.sentence_of[text.targets]
            )
            key = extend_key(key, hashes[at] * is_inside)
        columns.append(key)
    return np.column_stack(columns)


def _sides(text: Text, vectors: Array, rows: Array, groups: Array, reach: int) -> list[Array]:
    """Sum the vectors before each target in its group, fading with distance; then those after."""
    places = np.full(len(rows), -1)
    places[text.targets] = np.arange(len(text.targets))
    sums = [np.empty((len(text.targets), vectors.shape[1]), np.float32) for _ in range(2)]
    for step, found in zip((1, -1), sums, strict=True):
        running = np.zeros(vectors.shape[1], np.float32)
        order = np.arange(len(rows))[::step].copy()
        _fade(
            vectors, rows[order], groups[order], places[order], 0.5 ** (1 / reach), running, found
        )
    return sums


@kernel
def _fade(
    vectors: Array,
    rows: Array,
    groups: Array,
    places: Array,
    rate: float,
    running: Array,
    sums: Array,
) -> None:
    for at in range(len(rows)):
        if at and groups[at] != groups[at - 1]:
            running[:] = 0
        for dimension in range(len(running) * (places[at] >= 0)):
            sums[places[at], dimension] = running[dimension]
        vector = vectors[rows[at]]
        for dimension in range(len(running)):
            running[dimension] = running[dimension] * np.float32(rate) + vector[dimension]


@kernel
def _dot_rows(left: Array, left_rows: Array, right: Array, right_rows: Array, dots: Array) -> None:
    for at in range(len(dots)):
        dots[at] = np.dot(left[left_rows[at]], right[right_rows[at]])


@lru_cache(2)
def synset_evidence(vocabulary: Vocabulary, vectors: WordVectors) -> dict[str, Array]:
    key = vocabulary.wordnet.version, vocabulary.language, vectors.version
    return cached(_compile, key, vocabulary, vectors)


def _compile(vocabulary: Vocabulary, vectors: WordVectors) -> dict[str, Array]:
    """Embed each synset's gloss with those of its neighbours. Hash it, its hypernym and its
    supersense by name, since an extended wordnet must find the same weights."""
    wordnet, glosses = vocabulary.wordnet, glosses_of(vocabulary)
    own = unit(glosses.whole @ (vectors.of(glosses.words) * glosses.rarities[:, None]))
    meanings = unit(own + _RELATED_WEIGHT * unit(glosses.related @ own))
    names = hash_words(wordnet.names)
    above = extend_key(names[wordnet.hypernyms], np.ones_like(names))
    return {
        "meanings": meanings.astype(np.float32),
        "classes": np.column_stack([names, above, hash_words(wordnet.supersenses)]),
    }
