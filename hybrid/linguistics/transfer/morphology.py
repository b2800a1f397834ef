"""The forms that a lemma may take: those seen in training, and others by analogy."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from hybrid.linguistics.transfer.tree import INFLECTED, WORD, Node

type Edit = tuple[str, str, str, str]  # a start and what replaces it; an end and what replaces it

_LONGEST_ENDING = 4  # letters of a lemma that analogy looks at
_EDITS = 6  # for each ending
_SEEN_FORMS = 8
_ENOUGH = 5  # uses with the wanted grammatemes, past which analogy adds only listed forms
_UNLISTED = 0.05  # how much less likely a form is that the word list lacks


class Form(NamedTuple):
    text: str
    exact_count: int  # with the wanted grammatemes
    any_count: int  # with any grammatemes
    analogy: float  # the share of like words that inflect like this


@lru_cache(1 << 18)
def edit_between(lemma: str, form: str) -> Edit:
    """Keep the longest stretch that they share."""
    if form.startswith(lemma):
        return "", "", "", form[len(lemma) :]
    first, second, size = SequenceMatcher(None, lemma, form).find_longest_match()
    return lemma[:first], form[:second], lemma[first + size :], form[second + size :]


def inflections(nodes: Iterable[Node]) -> Iterator[tuple[int, str, str, str, str]]:
    """Yield the node, role, lemma, grammatemes and form of each word that inflects."""
    for at, node in enumerate(nodes):
        if node.lemma:
            yield at, WORD, node.lemma, node.grammatemes, node.written[WORD].form
        for role in INFLECTED if node.folded else ():
            if role in node.folded:
                lemma, _, grammatemes = node.folded[role].partition("|")
                yield at, role, lemma, grammatemes, node.written[role].form


class Morphology(NamedTuple):
    seen: dict[str, dict[str, dict[str, int]]]  # by lemma, grammatemes and form
    listed: dict[str, str]  # a word list's forms of those lemmas, with spaces between them
    edits: dict[str, list[tuple[Edit, float]]]  # by grammatemes and ending
    genders: dict[str, str]  # by lemma, and by a space and the ending of nouns

    @classmethod
    def learn(cls, nodes: list[Node], lemmas: Mapping[str, str]) -> Morphology:
        """`lemmas` is a word list: the lemma of each form."""
        seen: dict[str, dict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
        edits: dict[str, Counter[Edit]] = defaultdict(Counter)
        counts = Counter(each[2:] for each in inflections(nodes))
        for (lemma, grammatemes, form), count in counts.most_common():
            forms = seen[lemma][grammatemes]
            if lemma.isalpha() and count >= 0.2 * next(iter(forms.values()), 0):
                for ending in _endings(lemma):
                    edits[f"{grammatemes} {ending}"][edit_between(lemma, form)] += 1
            forms[form] = count
        listed = defaultdict(list)
        for form, lemma in lemmas.items():
            if (plain := lemma.replace("_", "")) in seen:
                listed[plain].append(form)
        return cls(
            {lemma: dict(each) for lemma, each in seen.items()},
            {lemma: " ".join(forms) for lemma, forms in listed.items()},
            {
                key: [(edit, round(n / each.total(), 3)) for edit, n in each.most_common(_EDITS)]
                for key, each in edits.items()
                if each.total() > 2
            },
            _genders(nodes),
        )

    def gender(self, lemma: str) -> str:
        """An unseen word has that of the nouns which end most like it."""
        if lemma in self.genders:
            return self.genders[lemma]
        return next(filter(None, (self.genders.get(f" {end}") for end in _endings(lemma))), "")

    def forms(self, lemma: str, grammatemes: str) -> list[Form]:
        paradigm = self.seen.get(lemma, {})
        exact, anywhere = paradigm.get(grammatemes, {}), Counter[str]()
        for each in paradigm.values():
            anywhere.update(each)
        listed = {*self.listed.get(lemma, "").split(), *anywhere}
        analogies = {
            form: share if form in listed or not listed else share * _UNLISTED
            for form, share in self._analogies(lemma, grammatemes).items()
            if form in listed or sum(exact.values()) < _ENOUGH
        }
        common = [form for form, _ in anywhere.most_common(_SEEN_FORMS)]
        return [
            Form(form, exact.get(form, 0), anywhere[form], analogies.get(form, 0))
            for form in dict.fromkeys([*exact, *common, *analogies] or [lemma])
        ]

    def _analogies(self, lemma: str, grammatemes: str) -> dict[str, float]:
        """Words with a longer ending in common count for more."""
        shares: dict[str, float] = defaultdict(float)
        weight = 0.6
        for ending in _endings(lemma) if lemma.isalpha() else ():
            edits = self.edits.get(f"{grammatemes} {ending}", ())
            for (start, new_start, end, new_end), share in edits:
                stem = lemma[len(start) : len(lemma) - len(end)]
                if len(stem) > 1 and f"{start}{stem}{end}" == lemma:
                    shares[new_start + stem + new_end] += weight * share
            weight *= 0.4 if edits else 1
        return shares


def _genders(nodes: list[Node]) -> dict[str, str]:
    tagged = [node for node in nodes if node.agreement]
    counts = Counter((node.lemma, node.agreement) for node in tagged)
    nouns = dict.fromkeys((node.lemma, node.agreement) for node in tagged if node.word_class == "n")
    counts.update((f" {ending}", gender) for lemma, gender in nouns for ending in _endings(lemma))
    return dict(pair for pair, _ in reversed(counts.most_common()))


def _endings(lemma: str) -> list[str]:
    return [lemma[len(lemma) - n :] for n in range(min(_LONGEST_ENDING, len(lemma)), -1, -1)]
