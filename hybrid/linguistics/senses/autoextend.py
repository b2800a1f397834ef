"""Embeddings of lexemes and synsets from those of words (Rothe and Schütze, 2015).

A word is the sum of its lexemes, and so is a synset. AutoExtend learns each lexeme's share of each
dimension. Learning the lexemes themselves is the same problem, in which the autoencoder is exact.
What is left is to bring related synsets together, by gradient steps that keep each word's sum.
"""

import numpy as np
from scipy.sparse import csr_array, diags_array

from hybrid.core.arrays import Array
from hybrid.core.cache import cached
from hybrid.core.threads import map_in_threads
from hybrid.linguistics.vectors import WordVectors, unit
from hybrid.linguistics.wordnet.model import HYPERNYMS, Vocabulary

_RELATIONS = (*HYPERNYMS, "antonym", "similar")
_STEPS = 30
_DIMENSIONS_AT_ONCE = 16  # they do not affect one another


def lexeme_vectors(vocabulary: Vocabulary, vectors: WordVectors, threads: int) -> Array:
    """Return a row for each sense. `vocabulary.members` sums them into synsets."""
    key = vocabulary.wordnet.version, vocabulary.language, vectors.version
    return cached(_learn, key, vocabulary, vectors, threads=threads)["lexemes"]


def synset_vectors(
    vocabulary: Vocabulary, vectors: WordVectors, senses: Array, threads: int
) -> Array:
    """Return the unit vector of each sense's synset."""
    members = vocabulary.members[vocabulary.synsets[senses]]
    used = np.unique(members.indices)
    lexemes = lexeme_vectors(vocabulary, vectors, threads)
    return unit(members[:, used] @ lexemes[used].astype(np.float32))


def _learn(vocabulary: Vocabulary, vectors: WordVectors, threads: int) -> dict[str, Array]:
    words, word_of = np.unique([lemma.lower() for lemma in vocabulary.lemmas], return_inverse=True)
    embedded = vectors.of(words.tolist())
    is_known = embedded.any(axis=1)[word_of].astype(np.float32)
    spelling = csr_array((is_known, (np.arange(len(word_of)), word_of)))  # lexemes by words
    members = vocabulary.members @ diags_array(is_known)
    sizes = members.sum(axis=1)
    present = diags_array((sizes > 0).astype(np.float32))
    links = present @ vocabulary.wordnet.relations(_RELATIONS) @ present
    links = (links + links.T).sign()
    laplacian = diags_array(links.sum(axis=1)) - links
    # Each lexeme's step is small enough for its synset, which its synonyms move too.
    steps = is_known / np.maximum(2 * links.sum(axis=1) * sizes, 1)[vocabulary.synsets]
    pull = (diags_array(steps) @ members.T @ laplacian).tocsr()
    spread = diags_array(steps / np.maximum(spelling @ (spelling.T @ steps), 1e-9)) @ spelling
    even = diags_array(1 / np.bincount(word_of)[word_of].astype(np.float32)) @ spelling

    def learn(start: int) -> Array:
        lexemes = even @ embedded[:, start : start + _DIMENSIONS_AT_ONCE]
        for _ in range(_STEPS):
            change = pull @ (members @ lexemes)
            lexemes -= change - spread @ (spelling.T @ change)
        return lexemes.astype(np.float16)

    starts = range(0, embedded.shape[1], _DIMENSIONS_AT_ONCE)
    return {"lexemes": np.hstack(list(map_in_threads(learn, starts, threads)))}
