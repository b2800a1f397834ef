"""Lexical selection and expansion of contexts and glosses (Oele, 2018, section 5.4)."""

from functools import cache

import numpy as np
from scipy.sparse import csr_array, eye_array

from hybrid.core.arrays import Array, offsets_of
from hybrid.linguistics.senses.glosses import Glosses
from hybrid.linguistics.senses.text import Text
from hybrid.linguistics.vectors import WordVectors

_LEAST_JACCARD = 0.2
_SIMILAR_WORDS = 30
_WORDS_AT_ONCE = 512


def sentence_contexts(text: Text, glosses: Glosses, selects: bool) -> csr_array:
    """Mark, for each target, the other content words of its sentence.

    With selection, only those in a lexical chain with it: their definitions and those of their
    hypernyms share enough words with its own.
    """
    vocabulary = text.vocabulary

    @cache
    def defining(first: int, count: int) -> frozenset[int]:
        own = vocabulary.synsets[first : first + count].tolist()
        synsets = np.array([at for each in own for at in vocabulary.wordnet.ancestors(each)], int)
        return frozenset(glosses.definitions[synsets].indices.tolist())

    def is_chained(*items: int) -> bool:
        first, second = (defining(text.first_sense[at], text.polysemy[at]) for at in items)
        return len(first & second) > _LEAST_JACCARD * len(first | second)

    rows = [
        [
            at
            for at in text.sentence(text.sentence_of[target])
            if at != target and text.items[at].part and (not selects or is_chained(at, target))
        ]
        for target in text.targets.tolist()
    ]
    columns = np.array([at for row in rows for at in row], np.int64)
    offsets, shape = offsets_of([len(row) for row in rows]), (len(rows), len(text.items))
    return csr_array((np.ones(len(columns), np.float32), columns, offsets), shape)


def as_bags(columns: Array, width: int) -> csr_array:
    """Return a row for each column number, which is empty for -1."""
    rows = np.flatnonzero(columns >= 0)
    return csr_array((np.ones(len(rows), np.float32), (rows, columns[rows])), (len(columns), width))


def thesaurus(glosses: Glosses, vectors: WordVectors, wanted: Array) -> csr_array:
    """Return a matrix that adds to each `wanted` word of a bag the words most similar to it."""
    embedded = vectors.of(glosses.words)
    size, wanted = len(embedded), wanted[embedded[wanted].any(axis=1)]
    count = min(_SIMILAR_WORDS, size - 1)
    similar = [np.empty((0, count), np.int64)]
    for start in range(0, len(wanted), _WORDS_AT_ONCE):
        words = wanted[start : start + _WORDS_AT_ONCE]
        distances = -embedded[words] @ embedded.T
        distances[np.arange(len(words)), words] = np.inf
        similar.append(np.argpartition(distances, count)[:, :count].copy())
    pairs = wanted.repeat(count), np.vstack(similar).ravel()
    added = csr_array((np.ones(len(pairs[0]), np.float32), pairs), (size, size))
    return added + eye_array(size, dtype=np.float32)
