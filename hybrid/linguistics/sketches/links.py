"""Links between the sketches of a word and of its translations, and choosing by them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from hybrid.formats.conllu import Sentence
from hybrid.linguistics.sketches.sketch import Sketch, Triple, triples_of


class Link(NamedTuple):
    """In `relation`, `collocate` goes with `word` as its translation goes with `translation`."""

    word: str
    relation: str
    collocate: str
    translation: str
    collocate_translation: str
    unique: bool  # whether no other translation of the word has this link
    score: float  # the lower logDice of the two


def find_links(
    source: Mapping[str, Sketch], target: Mapping[str, Sketch], pairs: Iterable[tuple[str, str]]
) -> Iterator[Link]:
    """`pairs` are a dictionary. Only words with several translations get links."""
    dictionary = defaultdict(list)
    for word, translation in dict.fromkeys((f.lower(), e.lower()) for f, e in pairs):
        dictionary[word].append(translation)
    for word in sorted(source):
        translations = dictionary.get(word, [])
        for relation, collocates in source[word].items() if len(translations) > 1 else ():
            theirs = {each: target.get(each, {}).get(relation, {}) for each in translations}
            for collocate, own in collocates.items():
                for other in dictionary.get(collocate, []):
                    linked = [each for each in translations if other in theirs[each]]
                    for each in linked:
                        score = round(min(own.score, theirs[each][other].score), 2)
                        yield Link(word, relation, collocate, each, other, len(linked) == 1, score)


class Chooser:
    def __init__(self, links: Iterable[Link]) -> None:
        self._votes: dict[Triple, Counter[str]] = defaultdict(Counter)
        for link in links:
            if link.unique and link.score > 0:
                self._votes[Triple(*link[:3])][link.translation] += link.score  # type: ignore[assignment]

    def choose(self, sentence: Sentence) -> dict[int, str]:
        """Return, by position, the translation that a word's unique links speak for most."""
        votes: dict[int, Counter[str]] = defaultdict(Counter)
        for triple, at, _ in triples_of(sentence):
            if triple in self._votes:
                votes[at].update(self._votes[triple])
        return {at: votes[at].most_common(1)[0][0] for at in sorted(votes)}
