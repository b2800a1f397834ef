"""The casing that a sentence's first word would have elsewhere."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence

from hybrid.formats.conllu import Sentence, Word
from hybrid.formats.sentence_breaks import SENTENCE_END

_NO_NAMES = ("VERB", "AUX", "ADV")


def _openings(words: Sequence[Word]) -> list[int]:
    """Return the places of words that start a sentence, perhaps behind some punctuation."""
    found, is_open = [], True
    for at, word in enumerate(words):
        if is_open and word.form[0].isalnum():
            found.append(at)
        is_open = word.form in SENTENCE_END or (is_open and not word.form[0].isalnum())
    return found


def words_to_lower(sentences: Iterable[Sentence]) -> list[str]:
    """Return the forms that inside a sentence mostly have no capital."""
    counts = Counter[str]()
    for words, _ in sentences:
        counts.update(word.form for word in words)
        counts.subtract(words[at].form for at in _openings(words))
    return [form for form, n in counts.items() if form.islower() and n >= counts[form.capitalize()]]


def with_usual_casing(words: Sequence[Word], lowered: Container[str]) -> list[Word]:
    """Take the capital from a sentence's first word, unless it may be a name's."""
    found = list(words)
    for at in _openings(words):
        word, lower = words[at], words[at].form.lower()
        if word.form.istitle() and (lower in lowered or word.upos in _NO_NAMES):
            found[at] = word._replace(form=lower)
    return found
