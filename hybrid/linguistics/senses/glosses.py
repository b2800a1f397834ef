"""The content words of each synset's lemmas, definition and examples, as bags."""

import re
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_array, eye_array

from hybrid.core.arrays import Array, offsets_of
from hybrid.core.cache import cached, pack_lines, unpack_lines
from hybrid.core.extras import optional
from hybrid.linguistics.wordnet.model import Vocabulary

_WORD = re.compile(r"[^\W\d_]{2,}")
_COMMONEST = 0.03  # a word in a larger share of glosses is a function word
_FEWEST_GLOSSES = 1000  # for that share to mean anything
_FIELDS = ("lemmas", "definitions", "examples")


class Glosses:
    """Each bag is a matrix with a row for each synset and a column for each of `words`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._wordnet = vocabulary.wordnet
        arrays = cached(_compile, [self._wordnet.version, vocabulary.language], vocabulary)
        self.words = unpack_lines(arrays["words"])
        self.lemmas, self.definitions, self.examples = (
            _bags(arrays[field], arrays[f"{field}_offsets"], len(self.words)) for field in _FIELDS
        )

    @cached_property
    def whole(self) -> csr_array:
        return self.lemmas + self.definitions + self.examples

    @cached_property
    def related(self) -> csr_array:
        """Each synset's neighbours, without itself and its antonyms."""
        links = self._wordnet.relations(but=["antonym"])
        links = (links + links.T).sign()
        return links - links.multiply(eye_array(links.shape[0], dtype=np.float32))

    @cached_property
    def rarities(self) -> Array:
        """The inverse document frequency of each word."""
        spread = np.bincount(self.whole.indices, minlength=len(self.words))
        return np.log((len(self._wordnet) + 1) / (spread + 1)).astype(np.float32)

    def extended(self, synsets: Array, weight: float = 1) -> csr_array:
        """Return bags with those of related synsets added (Banerjee and Pedersen, 2002)."""
        return self.whole[synsets] + weight * self.related[synsets] @ self.whole

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {word: at for at, word in enumerate(self.words)}

    def columns(self, lemmas: Iterable[str]) -> Array:
        """Return the column of each lemma, or -1."""
        return np.array([self._columns.get(lemma.lower(), -1) for lemma in lemmas], np.int64)


glosses_of = lru_cache(4)(Glosses)


def _bags(columns: Array, offsets: Array, width: int) -> csr_array:
    ones = np.ones(len(columns), np.float32)
    bags = csr_array((ones, columns, offsets), shape=(len(offsets) - 1, width), copy=True)
    bags.sum_duplicates()
    return bags


def _compile(vocabulary: Vocabulary) -> dict[str, Array]:
    simplemma = optional("simplemma", "reading glosses")
    known = optional("simplemma.strategies.dictionaries.dictionary_factory", "reading glosses")
    numbers: dict[str, int] = {}

    @cache
    def column(word: str) -> int:
        if vocabulary.language in known.SUPPORTED_LANGUAGES:
            lemma = simplemma.lemmatize(word, vocabulary.language).lower()
            word = lemma if vocabulary.senses(lemma) else word
        return numbers.setdefault(word, len(numbers)) if vocabulary.senses(word) else -1

    synsets = range(len(vocabulary.wordnet))
    lemmas = [" ".join([vocabulary.lemmas[s] for s in vocabulary.senses_of(n)]) for n in synsets]
    fields = [
        [list(map(column, _WORD.findall(text.lower()))) for text in texts]
        for texts in (lemmas, vocabulary.definitions, vocabulary.examples)
    ]
    glossed = [{*first, *second} for first, second in zip(*fields[1:], strict=True) if first]
    spread = np.bincount([at + 1 for bag in glossed for at in bag], minlength=1)[1:]
    limit = _COMMONEST * max(len(glossed), _FEWEST_GLOSSES)
    unwanted = {-1, *np.flatnonzero(spread > limit).tolist()}
    arrays = {"words": pack_lines("" if at in unwanted else word for word, at in numbers.items())}
    for field, rows in zip(_FIELDS, fields, strict=True):
        kept = [[at for at in row if at not in unwanted] for row in rows]
        arrays[field] = np.array([at for row in kept for at in row], np.int32)
        arrays[f"{field}_offsets"] = offsets_of([len(row) for row in kept]).astype(np.int32)
    return arrays
