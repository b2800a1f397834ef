"""A user's dictionary and gazetteer, and folding a run of words into one."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from operator import contains

from hybrid.formats.conllu import Word, top_down

type Term = Sequence[str]


class TermList:
    """A term with a capital matches only as it is typed. `by_lemma`, any form of a word does."""

    def __init__(self, terms: Iterable[tuple[Term, str]], by_lemma: bool) -> None:
        self._by_lemma = by_lemma
        self._starting: dict[str, list[tuple[Term, str]]] = defaultdict(list)
        for term, translation in sorted(terms, key=lambda each: -len(each[0])):
            self._starting[term[0]].append((term, translation))

    def matches(self, words: Sequence[Word], taken: Container[int]) -> Iterator[tuple[range, str]]:
        """Yield the leftmost longest, outside the positions that are `taken`."""
        spellings = [
            () if at in taken else (w.form, w.form.lower(), *[w.base] * self._by_lemma)
            for at, w in enumerate(words if self._starting else ())
        ]
        free = 0
        for at, own in enumerate(spellings):
            entries = [
                each for first in own if at >= free for each in self._starting.get(first, ())
            ]
            for term, translation in sorted(entries, key=lambda each: -len(each[0])):
                following = spellings[at : at + len(term)]
                if len(following) == len(term) and all(map(contains, following, term, strict=True)):
                    yield range(at, free := at + len(term)), translation
                    break


def collapsed(
    words: Sequence[Word], spans: Mapping[range, str | None]
) -> tuple[list[Word], dict[range, int]]:
    """Keep only the highest word of each span, as a name if the span gives one.

    Return the words, and the new position of each span's.
    """
    depth = {at: place for place, at in enumerate(top_down(word.head for word in words))}
    main = list(range(len(words)))
    for span in spans:
        highest = min(span, key=lambda at: depth.get(at, len(words)))
        main[span.start : span.stop] = [highest] * len(span)
    moved = {at: number for number, at in enumerate(dict.fromkeys(main))}
    kept = [
        w._replace(head=moved[main[w.head]]) if (w := words[at]).head >= 0 else w for at in moved
    ]
    places = {span: moved[main[span.start]] for span in spans}
    for span, name in spans.items():
        if name:
            word = kept[places[span]]
            relation = "dep" if word.relation == "punct" else word.relation
            kept[places[span]] = Word(
                name, name, "PROPN", "NNP", "Number=Sing", word.head, relation
            )
    return kept, places
