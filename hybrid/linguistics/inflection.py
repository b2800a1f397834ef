"""Inflecting a term and its translation alike, without a grammar of either language.

Word forms come from simplemma's dictionaries. Which ending answers which is learned from word
translations: if -s mostly becomes -en, then "files" is "bestanden" rather than "bestandje".
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product, takewhile

from hybrid.core.extras import optional

Term = tuple[str, ...]

_SHORTEST_HEAD = 4  # letters in the last part of a compound
_LONGEST_PREPOSITION = 3
_MOST_INFLECTED = 3  # words of a term
_LEAST_SHARE = 0.1  # of a source ending's translations, for a target ending to answer it
_LEAST_EVIDENCE = 20  # words with a source ending, for their translations to be believed
_STEM_CHANGE = 0.3  # how much less likely a form is for each letter of its lemma that it drops
_PARTLY_INFLECTED = 0.3  # the chance that a word does not agree with its neighbour

log = logging.getLogger(__name__)


class Paradigms:
    """The forms of one language's words."""

    def __init__(self, language: str) -> None:
        self.lemmas = lemmas_of_forms(language)
        self._listed: dict[str, list[str]] = defaultdict(list)
        for form, lemma in self.lemmas.items():
            if form.isalpha() and form.lower() != lemma.lower():
                self._listed[lemma].append(form)
        self.forms = cache(self._forms)

    def _forms(self, word: str) -> list[str]:
        head = self._head(word)
        return [_with_stem(word, head, form) for form in self._listed.get(head, ())] if head else []

    def _head(self, word: str) -> str | None:
        """Return the lemma that a word is, or that a word outside the dictionary ends in."""
        if word in self.lemmas:
            return word if self.lemmas[word] == word else None
        starts = range(max(len(word) - _SHORTEST_HEAD + 1, 1))
        tails = (tail for at in starts for tail in (word[at:].lower(), word[at:].capitalize()))
        return next((tail for tail in tails if self.lemmas.get(tail) == tail), None)


class Inflector:
    def __init__(
        self,
        languages: Sequence[str],
        translations: Iterable[tuple[str, str, float]],
    ) -> None:
        """`translations` are word pairs with the chance of the second given the first."""
        self._source, self._target = map(Paradigms, languages)
        self._answers: dict[str, Counter[str]] = defaultdict(Counter)
        for first, second, chance in translations:
            lemmas = self._source.lemmas.get(first), self._target.lemmas.get(second)
            if lemmas[0] and lemmas[1]:
                self._answers[ending_of(lemmas[0], first)][ending_of(lemmas[1], second)] += chance  # type: ignore[assignment]

    def variants(self, source: Term, target: Term) -> Iterator[tuple[Term, Term, float]]:
        """Yield inflected pairs, each with its chance relative to the best of its source."""
        for inflected, ending in self._source_forms(source):
            places = _inflecting(target)
            options = [self._target_forms(target[at], ending) for at in places]
            found = {
                _replaced(target, places, [form for form, _ in choice]): min(p for _, p in choice)
                for choice in product(*options)
            }
            if len(found) > 1:  # else no ending answers: a noun's translation meets a verb's form
                unchanged = self._share(ending, "") / max(found.values())
                found[target] *= (
                    0 if unchanged < _LEAST_SHARE else min(1, unchanged) / _PARTLY_INFLECTED
                )
                best = max(found.values())
                yield from ((inflected, each, p / best) for each, p in found.items() if p)

    def _source_forms(self, term: Term) -> Iterator[tuple[Term, str]]:
        """Inflect the first word, the last, or all that have the same ending."""
        places = _inflecting(term)
        by_ending = [
            {ending_of(term[at], form): form for form in self._source.forms(term[at])}
            for at in places
        ]
        for index in {0, len(places) - 1}:
            for form in self._source.forms(term[places[index]]):
                ending = ending_of(term[places[index]], form)
                yield _replaced(term, [places[index]], [form]), ending
                if index and all(ending in each for each in by_ending):
                    yield _replaced(term, places, [each[ending] for each in by_ending]), ending

    def _target_forms(self, word: str, ending: str) -> list[tuple[str, float]]:
        forms = self._target.forms(word)
        shares = [(form, self._share(ending, ending_of(word, form))) for form in forms]
        shares = [
            (form, share * _STEM_CHANGE ** (len(word) - _shared_length(word, form)))
            for form, share in sorted(shares, key=lambda each: len(each[0]))
            if share >= _LEAST_SHARE
        ]
        fitting = sorted(shares, key=lambda each: -each[1])
        if not fitting:
            return [(word, 1.0)]
        return [*fitting[:2], (word, fitting[0][1] * _PARTLY_INFLECTED)]

    def _share(self, source_ending: str, target_ending: str) -> float:
        answers = self._answers[source_ending]
        if answers.total() < _LEAST_EVIDENCE:  # then only endings that look alike answer
            return float(bool(target_ending) and source_ending[-1:] == target_ending[-1:])
        return answers[target_ending] / answers.total()


@cache
def lemmas_of_forms(language: str) -> Mapping[str, str]:
    dictionaries = optional("simplemma.strategies.dictionaries", "inflecting words")
    try:
        return dictionaries.DefaultDictionaryFactory().get_dictionary(language)
    except ValueError:
        log.warning("No word forms are known for '%s', beyond those in your text.", language)
        return {}


def _shared_length(first: str, second: str) -> int:
    pairs = zip(first.lower(), second.lower(), strict=False)
    return len(list(takewhile(lambda letters: letters[0] == letters[1], pairs)))


def ending_of(lemma: str, form: str) -> str:
    """Return the last two letters that a form adds to its lemma."""
    shared = _shared_length(lemma, form)
    return form[shared:][-2:] or "-" * (shared < len(lemma))


def _with_stem(word: str, head: str, form: str) -> str:
    """Spell a form of `head` as a form of `word`, which ends in it."""
    shared = _shared_length(head, form)
    return word[: len(word) - len(head) + shared] + form[shared:]


def _inflecting(term: Term) -> list[int]:
    """Return the places of the words before a preposition, as in "point of sale"."""
    inner = (at for at in range(1, len(term) - 1) if len(term[at]) <= _LONGEST_PREPOSITION)
    return list(range(next(inner, len(term))))[-_MOST_INFLECTED:]


def _replaced(term: Term, places: Sequence[int], words: Sequence[str]) -> Term:
    new = dict(zip(places, words, strict=True))
    return tuple(new.get(at, word) for at, word in enumerate(term))
