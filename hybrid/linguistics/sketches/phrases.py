"""The words in which a corpus puts the collocations that unique links pair."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hybrid.formats.conllu import Sentence
from hybrid.linguistics.sketches.links import Link
from hybrid.linguistics.sketches.sketch import Triple, triples_of

_LONGEST = 3  # tokens, as in "clave de cifrado"
_BETWEEN = ("ADP", "DET")


class Wording(NamedTuple):
    tokens: tuple[str, ...]
    word_comes_first: bool
    plural: bool  # whether either word is


class PhrasePair(NamedTuple):
    source: Wording
    target: Wording
    score: float


def wordings(sentences: Iterable[Sentence]) -> dict[Triple, Counter[Wording]]:
    """Count the spellings of collocations that have only articles or prepositions inside."""
    found: dict[Triple, Counter[Wording]] = defaultdict(Counter)
    for sentence in sentences:
        words = sentence.words
        for triple, at, other in triples_of(sentence):
            first, last = sorted((at, other))
            if last - first < _LONGEST and all(w.upos in _BETWEEN for w in words[first + 1 : last]):
                inside = [
                    t for t in sentence.tokens if t.words.stop > first and t.words.start <= last
                ]
                plural = any("Number=Plur" in words[each].features for each in (at, other))
                forms = tuple(token.form.lower() for token in inside)
                found[triple][Wording(forms, at == first, plural)] += 1
    return found


def phrase_pairs(
    links: Iterable[Link], source: Sequence[Sentence], target: Sequence[Sentence]
) -> Iterator[PhrasePair]:
    """Pair each source wording with the commonest target wording of the same number."""
    sources, targets = wordings(source), wordings(target)
    for link in links:
        theirs = targets.get(Triple(link.translation, link.relation, link.collocate_translation))
        if link.unique and link.score > 0 and theirs and link.relation != "prec_prep":
            for own in sources.get(Triple(*link[:3]), ()):
                alike = (each for each, _ in theirs.most_common() if each.plural == own.plural)
                if best := next(alike, None):
                    yield PhrasePair(own, best, link.score)
