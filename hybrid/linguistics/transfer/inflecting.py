"""Choosing a word's form from its grammatemes and from the words that it agrees with."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of, owners_of, ranges
from hybrid.linguistics.transfer.chooser import Choices
from hybrid.linguistics.transfer.forest import Columns, Forest, hashed, with_views
from hybrid.linguistics.transfer.maxent import Candidates, Maxent
from hybrid.linguistics.transfer.morphology import Morphology, edit_between, inflections

_ANY_GRAMMATEMES, _LEAST_WEIGHT = 0.2, 1e-4  # in uses with the wanted grammatemes
_AGREEMENT = [
    "word.grammatemes",
    "word.grammatemes word.suffix",
    "word.grammatemes word.lemma",
    "word.grammatemes relation",
    "word.grammatemes auxiliary auxiliaries infinitive",
    "word.grammatemes marker relation",
    "word.grammatemes article",
    "word.role Number",
    "word.role gender Number",
    "word.role relation head.Number",
    "word.role lemma Number",
    "word.role suffix Number",
    "word.role relation head.gender head.Number",
    "word.role relation head.gender head.Number head.article",
    "word.role relation head.lemma head.Number",
    "word.role relation head.suffix head.Number",
    "word.role relation head.determiner.lemma head.gender",
    "word.grammatemes subject.Number subject.Person subject.gender",
    "word.grammatemes subject.lemma subject.Number",
    "word.grammatemes subject.Number subject.conjunct.relation",
    "word.grammatemes relation head.subject.Number head.subject.Person head.grammatemes",
    "word.grammatemes relation head.marker head.relation",
    "word.role source.tag",
    "word.role source.form",
    "word.role source.tag source.relation source.subject.tag",
    "word.role source.before",
    "word.role source.auxiliary source.subject.tag",
    "word.role source.head.tag source.relation",
]


class Wanted(NamedTuple):
    """A word to inflect."""

    node: int
    role: str
    lemma: str
    grammatemes: str


class Inflection(NamedTuple):
    morphology: Morphology
    maxent: Maxent

    @classmethod
    def fit(cls, forest: Forest, morphology: Morphology) -> Inflection:
        found = list(inflections(forest.nodes))
        words, right = [each[:4] for each in found], hashed(each[4] for each in found)
        candidates, _ = _candidates(morphology, words, right)
        places = candidates.places_of(candidates.labels[:, 0], right)
        columns = _columns(forest, morphology, words)
        return cls(morphology, Maxent.fit(_AGREEMENT, columns, candidates, places))

    def choose(self, forest: Forest, words: Sequence[Wanted]) -> Choices:
        candidates, forms = _candidates(self.morphology, words, None)
        chances = self.maxent.chances(_columns(forest, self.morphology, words), candidates)
        return Choices(candidates.offsets, forms.tolist(), chances)


def _columns(forest: Forest, morphology: Morphology, words: Sequence[tuple]) -> Columns:
    genders = map(cache(morphology.gender), forest.values("lemma"))
    forest.set_column("gender", hashed(genders))
    own = {name: hashed(word[at] for word in words) for at, name in enumerate(Wanted._fields) if at}
    own["suffix"] = hashed(word[2][-3:] for word in words)
    rows = np.array([word[0] for word in words], np.int64)
    return with_views(forest.at(rows), word=own.__getitem__)


def _candidates(
    morphology: Morphology, words: Sequence[tuple], own: Array | None
) -> tuple[Candidates, Array]:
    """Return them with their forms. In training, each word's `own` form is counted once less."""
    numbers: dict[tuple, int] = {}
    kinds = np.array([numbers.setdefault(word[2:], len(numbers)) for word in words], np.int64)
    lists = [morphology.forms(*kind) for kind in numbers]
    forms = [form for each in lists for form in each]
    edits = [
        edit_between(lemma, form.text)
        for (lemma, _), each in zip(numbers, lists, strict=True)
        for form in each
    ]
    described = (
        hashed(form.text for form in forms),
        hashed(map("\t".join, edits)),
        ~hashed("+" if " " in form.text else form.text[-1] for form in forms),
    )
    lengths = np.array(list(map(len, lists)), np.int64)
    at, owners = ranges(offsets_of(lengths)[kinds], lengths[kinds]), owners_of(lengths[kinds])
    labels = np.column_stack(described)[at]
    exact, anywhere, analogy = np.array([form[1:] for form in forms]).reshape(-1, 3)[at].T
    if own is not None:
        is_own = labels[:, 0] == own[owners]
        exact, anywhere = np.maximum(exact - is_own, 0), np.maximum(anywhere - is_own, 0)
    shares = anywhere / np.maximum(np.bincount(owners, anywhere), 1)[owners]
    weights = exact + analogy + _ANY_GRAMMATEMES * shares + _LEAST_WEIGHT
    priors = np.log(weights / np.bincount(owners, weights)[owners])
    texts = np.array([form.text for form in forms], object)[at]
    return Candidates(offsets_of(lengths[kinds]), labels, priors), texts
