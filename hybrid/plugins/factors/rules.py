"""Rules for verb complexes and prepositions, learned from word links (Simov et al., 2016, §5).

A rule gives the target words that replace one source token in some context. Contexts are tried
from the narrowest to the widest.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from hybrid.formats.conllu import Word

_LEAST_COUNT = 3
_LEAST_SHARE = 0.6  # of a context's occurrences that its commonest translation must have
_REACH = 5  # tokens between a preposition and the words that it relates
_HELPERS = ("AUX", "PART")


class Meaning(NamedTuple):
    synset: str = ""
    supersense: str = ""


def contexts(
    kinds: Container[str], words: Sequence[Word], meanings: Sequence[Meaning]
) -> Iterator[tuple[int, list[str]]]:
    for at, word in enumerate(words):
        if word.upos == "VERB" and "verbs" in kinds:
            yield from _verb_complex(words, meanings, at)
        elif word.upos == "ADP" and "prepositions" in kinds:
            yield at, _preposition(words, meanings, at)


def _verb_complex(
    words: Sequence[Word], meanings: Sequence[Meaning], verb: int
) -> Iterator[tuple[int, list[str]]]:
    """A complex is a verb with the auxiliaries and particles before it, as in "has not been
    saved". Its main verb is replaced by the form that its sense takes in that complex."""
    start = verb
    while start and words[start - 1].upos in (*_HELPERS, "ADV"):
        start -= 1
    helpers = [at for at in range(start, verb) if words[at].upos in _HELPERS]
    if helpers:
        tag = words[verb].xpos or words[verb].features
        pattern = " ".join(["verbs", *(words[at].form.lower() for at in helpers), tag])
        sense = meanings[verb].synset or words[verb].lemma.lower()
        for place, at in enumerate(helpers):
            yield at, [f"{pattern} {place} {sense}", f"{pattern} {place}"]
        yield verb, [f"{pattern} {sense}"]


def _preposition(words: Sequence[Word], meanings: Sequence[Meaning], at: int) -> list[str]:
    """It relates the nearest word with a sense on its left to the nearest noun on its right."""
    lefts = [each for each in meanings[max(at - _REACH, 0) : at] if each.synset][-1:]
    rights = [each for each in meanings[at + 1 : at + 1 + _REACH] if each.synset.endswith("n")][:1]
    left, right = (
        (each[0].synset, each[0].supersense) if each else ("-", "-") for each in (lefts, rights)
    )
    name = words[at].form.lower()
    levels = (0, 0), (0, 1), (1, 0), (1, 1)
    return [f"prepositions {left[first]} {name} {right[second]}" for first, second in levels]


def learn(examples: Iterable[tuple[list[str], str]]) -> dict[str, str]:
    """Each example is a token's contexts, and its translation, which is empty if it has none."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for keys, translation in examples:
        for key in keys:
            seen[key][translation] += 1
    best = ((key, counts, *counts.most_common(1)[0]) for key, counts in seen.items())
    return {
        key: translation
        for key, counts, translation, count in best
        if translation and count >= max(_LEAST_COUNT, _LEAST_SHARE * counts.total())
    }


def apply(
    rules: Mapping[str, str], words: Sequence[Word], meanings: Sequence[Meaning]
) -> dict[int, str]:
    """Return the replacement of each token that has one."""
    every = contexts(("verbs", "prepositions"), words, meanings)
    found = ((at, next(filter(None, map(rules.get, keys)), "")) for at, keys in every)
    return {at: replacement for at, replacement in found if replacement}
