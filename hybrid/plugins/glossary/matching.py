"""Finding terms in a sentence, and marking them up for the decoder."""

from collections import defaultdict
from collections.abc import Iterator

from hybrid.core.sentences import split_words
from hybrid.formats.markup import map_free_runs, offered, words_outside_tags
from hybrid.linguistics.inflection import Term
from hybrid.plugins.glossary.entries import Entries, capitalized

_LONGEST_TERM = 20  # Moses's default limit on a phrase
_STARTS_SENTENCE = frozenset([".", ":", "?", "!"])


class Matcher:
    """A term in lower case matches any casing. One with a capital matches only as it is typed."""

    def __init__(self, entries: Entries, doubts_openings: bool = False) -> None:
        """If it `doubts_openings`, the capital of a sentence's first word makes no name of it."""
        self._entries, self._doubts_openings = entries, doubts_openings
        lengths: dict[str, set[int]] = defaultdict(set)
        for term in entries:
            lengths[term[0].lower()].add(len(term))
        self._lengths = {word: sorted(each, reverse=True) for word, each in lengths.items()}

    def mark_up(self, prepared: str, tokens: str) -> str:
        """Wrap the leftmost longest terms. `tokens` are the same words as the user cased them."""
        typed = [word.partition("|")[0] for word in split_words(tokens)]
        if "<" in tokens or len(words_outside_tags(prepared)) != len(typed):
            return prepared  # the user's own markup decides
        return map_free_runs(prepared, lambda words, start: self._marked(words, start, typed))

    def _marked(self, words: list[str], start: int, typed: list[str]) -> Iterator[str]:
        at, within = start, typed[: start + len(words)]
        while at < len(within):
            length, translations = self._match(within, at)
            span = words[at - start : at - start + length]
            is_opening = length == 1 and (at == 0 or typed[at - 1] in _STARTS_SENTENCE)
            if self._doubts_openings and is_opening and span[0].islower():
                translations = self._entries.get((span[0].partition("|")[0],), {})
            chances = {" ".join(each): chance for each, chance in translations.items()}
            yield offered("term", " ".join(span), chances)
            at += length

    def _match(self, words: list[str], at: int) -> tuple[int, dict[Term, float]]:
        for length in self._lengths.get(words[at].lower(), ()):
            found = tuple(words[at : at + length])
            lower = tuple(map(str.lower, found))
            if len(found) < length or length > _LONGEST_TERM:
                continue
            if found in self._entries:
                return length, self._entries[found]
            if lower in self._entries:
                is_initial = at == 0 or words[at - 1] in _STARTS_SENTENCE
                chances = self._entries[lower].items()
                return length, {_cased_like(found, each, is_initial): p for each, p in chances}
        return 1, {}


def _cased_like(found: Term, translation: Term, is_initial: bool) -> Term:
    if " ".join(found).isupper() and len("".join(found)) > 1:
        return tuple(word if "&" in word else word.upper() for word in translation)
    return capitalized(translation) if found[0][0].isupper() and not is_initial else translation
