"""Word vectors: those of a spaCy model or a word2vec file, or learned from a corpus."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
lazy from scipy.sparse.linalg import svds

from hybrid.core.arrays import Array, find_sorted, owners_of
from hybrid.core.cache import cached
from hybrid.core.errors import InputError
from hybrid.core.extras import optional
from hybrid.core.fingerprint import file_fingerprint, fingerprint
from hybrid.core.sentences import Sentences
from hybrid.core.strings import hash_words
from hybrid.formats.text import require_file
from hybrid.formats.word2vec import read_word2vec
from hybrid.linguistics.resources import catalogue

_DIMENSIONS = 100
_WINDOW = 4
_CONTEXT_SMOOTHING = 0.75


class WordVectors:
    def __init__(self, arrays: Mapping[str, Array], version: str = "") -> None:
        self.version = version
        self._matrix = arrays["matrix"]  # its last row is zero
        self._hashes, self._rows = arrays["hashes"], arrays["rows"]  # sorted; the last row is -1

    def of(self, words: Iterable[str]) -> Array:
        """Return a row for each word, in any casing. A phrase has its last word's, or zeros."""
        lower = [word.lower().replace(" ", "_") for word in words]
        found = find_sorted(self._hashes, hash_words(lower))
        missing = np.flatnonzero(found < 0)
        last = hash_words(lower[at].rpartition("_")[2] for at in missing.tolist())
        found[missing] = find_sorted(self._hashes, last)
        return self._matrix[self._rows[found]]


def unit(vectors: Array) -> Array:
    """Scale each row to length 1, unless it is zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def load_vectors(language: str, file: Path | None = None) -> WordVectors:
    """Without a word2vec `file`, take the vectors of the language's spaCy model."""
    if file is None and language not in catalogue.SPACY_PACKAGES:
        raise InputError(f"spaCy has no word vectors for '{language}'; give a file with --vectors")
    path = require_file(file) if file else catalogue.spacy_model(language).require()
    return _loaded(path, fingerprint(file_fingerprint(file or path / "meta.json")))


@lru_cache(2)
def _loaded(path: Path, version: str) -> WordVectors:
    return WordVectors(cached(_compile, version, path), version)


def _compile(path: Path) -> dict[str, Array]:
    if path.is_file():
        words, matrix = read_word2vec(path)
        return _arrays(zip(words, range(len(words)), strict=True), matrix)
    vocabulary = optional("spacy", "a spaCy model's vectors").Vocab().from_disk(path / "vocab")
    strings, rows = vocabulary.strings, vocabulary.vectors.key2row
    if not rows:
        raise InputError(
            f"{path}: this spaCy model has no list of word vectors; import a larger one with "
            "`hybrid resources get`"
        )
    named = ((strings[key], row) for key, row in rows.items() if key in strings)
    return _arrays(named, vocabulary.vectors.data)


def _arrays(named: Iterable[tuple[str, int]], matrix: Array) -> dict[str, Array]:
    """A word's lower-case vector is preferred. All are centred, so that cosines tell words apart,
    and turned so that the first dimensions are those that vary most."""
    rows: dict[str, int] = {}
    for word, row in named:
        if len(word.split()) == 1 and (word.islower() or word.lower() not in rows):
            rows[word.lower()] = row
    centred = unit(matrix) - unit(matrix).mean(axis=0)
    centred = centred @ np.linalg.eigh(centred.T @ centred).eigenvectors[:, ::-1]
    hashes = hash_words(rows)
    return {
        "hashes": np.sort(hashes),
        "rows": np.append(np.array(list(rows.values()), np.int32)[np.argsort(hashes)], -1),
        "matrix": np.vstack([unit(centred), np.zeros(matrix.shape[1])]).astype(np.float32),
    }


def learn_vectors(text: Sentences) -> WordVectors:
    """Factorise the positive pointwise mutual information of words and their neighbours."""
    size, lines = len(text.words), owners_of(text.lengths)
    counts = csr_array((size, size))
    for distance in range(1, _WINDOW + 1):
        together = lines[distance:] == lines[:-distance]
        pairs = text.tokens[distance:][together], text.tokens[:-distance][together]
        counts += csr_array((np.full(len(pairs[0]), 1 / distance), pairs), shape=counts.shape)
    counts = (counts + counts.T).tocoo()
    totals = counts.sum(axis=1)
    contexts = totals**_CONTEXT_SMOOTHING / max((totals**_CONTEXT_SMOOTHING).sum(), 1)
    counts.data = np.log(counts.data / totals[counts.row] / contexts[counts.col]).clip(0)
    if size > 2 * _DIMENSIONS and counts.data.any():
        left, weights, _ = svds(counts.tocsr(), _DIMENSIONS, rng=0)
        matrix = left * np.sqrt(weights)
    else:
        matrix = counts.toarray()[:, : 2 * _DIMENSIONS]
    return WordVectors(_arrays(zip(text.words, range(size), strict=True), matrix))
