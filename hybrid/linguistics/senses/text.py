"""A text as the methods see it: its words, and the candidate senses of those to be tagged."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property

import numpy as np

from hybrid.core.arrays import Array, offsets_of, owners_of, ranges
from hybrid.formats.sense_corpora import Document, Item
from hybrid.linguistics.wordnet.model import Vocabulary

NO_SENSE = -1


class Text:
    """A *target* is a labelled word with several senses. A method scores its *candidates*."""

    def __init__(self, documents: Sequence[Document], vocabulary: Vocabulary) -> None:
        sentences = [sentence for document in documents for sentence in document]
        self.vocabulary = vocabulary
        self.items = [item for sentence in sentences for item in sentence]
        self.sentence_offsets = offsets_of([len(sentence) for sentence in sentences])
        self.sentence_of = owners_of(np.diff(self.sentence_offsets))  # of each item
        self.document_of = owners_of(np.array([len(each) for each in documents], int))  # sentence
        look_up = cache(lambda *word: _senses(vocabulary, *word))
        found = [look_up(item.lemma, item.part, item.form) for item in self.items]
        self.first_sense, self.polysemy = np.array(found, np.int64).reshape(-1, 2).T
        self._is_labelled = np.array([bool(item.label) for item in self.items], bool)
        self.targets = np.flatnonzero(self._is_labelled & (self.polysemy > 1))
        self.offsets = offsets_of(self.polysemy[self.targets])  # of each target's candidates
        self.candidates = ranges(self.first_sense[self.targets], self.polysemy[self.targets])
        self.synsets = vocabulary.synsets[self.candidates]
        self.owners = owners_of(np.diff(self.offsets))  # the target of each candidate

    def sentence(self, index: int) -> range:
        return range(self.sentence_offsets[index], self.sentence_offsets[index + 1])

    def encoded(self, spell: Callable[[Item], str]) -> tuple[list[str], Array]:
        """Return the distinct spellings of the items, and each item's number among them."""
        numbers: dict[str, int] = {}
        coded = [numbers.setdefault(spell(item), len(numbers)) for item in self.items]
        return list(numbers), np.array(coded, np.int64)

    @cached_property
    def priors(self) -> Array:
        """The chance of each candidate, out of context."""
        return self.normalized(self.vocabulary.priors[self.candidates])

    def normalized(self, weights: Array) -> Array:
        return weights / np.bincount(self.owners, weights)[self.owners]

    def choose(self, scores: Array) -> Array:
        """Return the sense of each item, or NO_SENSE. A tie goes to the commoner sense."""
        senses = np.where(self._is_labelled & (self.polysemy > 0), self.first_sense, NO_SENSE)
        order = np.lexsort((-self.priors, -scores, self.owners))
        senses[self.targets] = self.candidates[order[self.offsets[:-1]]]
        return senses


def _senses(vocabulary: Vocabulary, lemma: str, part: str, form: str) -> tuple[int, int]:
    found = part and (vocabulary.senses(lemma, part) or vocabulary.senses(form, part))
    return (found.start, len(found)) if found else (0, 0)
