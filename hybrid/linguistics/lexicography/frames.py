"""Valency frames of verb senses, with a class for the fillers of each argument."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from hybrid.core.names import Name
from hybrid.formats.conllu import Word
from hybrid.linguistics.lexicography.treebank import Tagged, read_tagged
from hybrid.linguistics.senses.text import NO_SENSE
from hybrid.linguistics.wordnet.loading import load_wordnet
from hybrid.linguistics.wordnet.model import Wordnet

_ORDER = "nsubj", "csubj", "expl", "iobj", "obj", "xcomp", "ccomp", "obl"
_ACTIVE = {"nsubj:pass": "obj", "csubj:pass": "ccomp", "obl:agent": "nsubj", "dobj": "obj"}
_CLAUSAL = "csubj", "xcomp", "ccomp"
_ENTITIES = {"PER": "person", "ORG": "organization", "LOC": "location", "GPE": "location"}
_LEAST_COVERED = 0.6  # share of an argument's fillers that its class must take in
_LEAST_REGULAR = 0.2  # share of a verb's uses with a preposition, for that to be no mere adjunct


class Argument(NamedTuple):
    relation: str  # as in an active clause; an oblique has its preposition, as in obl:on
    sense_class: str  # an English lemma of the synset; empty if no filler has a sense
    synset: str
    fillers: list[str]  # the commonest lemmas


class Frame(NamedTuple):
    lemma: str
    sense: str
    frequency: int
    arguments: list[Argument]
    example: str


class _Use(NamedTuple):
    fillers: dict[str, tuple[str, int]]  # by relation: a lemma, and its synset
    words: list[Word]


def valency_frames(
    treebank: Name, *, min_count: int = 2, wordnets: Mapping[str, Name] | None = None
) -> list[Frame]:
    """Return the frames that each verb sense has at least `min_count` times in a CoNLL-U file."""
    wordnet = load_wordnet(wordnets=wordnets)
    classes, uses = _Classes(wordnet), defaultdict[tuple[str, int], list[_Use]](list)
    for sentence in read_tagged(treebank, wordnet):
        for lemma, synset, use in _uses(sentence, classes):
            uses[lemma, synset].append(use)
            classes.count(filler for _, filler in use.fillers.values())
    frames = [
        Frame(
            lemma,
            "" if synset == NO_SENSE else wordnet.names[synset],
            len(own),
            [classes.argument(name, [use.fillers[name] for use in own]) for name in relations],
            " ".join(word.form for word in min((use.words for use in own), key=len)),
        )
        for (lemma, synset), every in uses.items()
        for relations, own in _by_frame(every).items()
        if len(own) >= min_count
    ]
    return sorted(frames, key=lambda frame: (frame.lemma, -frame.frequency, frame.sense))


def _uses(sentence: Tagged, classes: _Classes) -> Iterator[tuple[str, int, _Use]]:
    words, children = sentence.words, defaultdict(list)
    for at, word in enumerate(words):
        children[word.head].append(at)

    def marks(head: int, relation: str) -> list[str]:
        return [words[at].base for at in children[head] if words[at].relation == relation]

    for verb in (at for at, word in enumerate(words) if word.upos == "VERB"):
        fillers: dict[str, tuple[str, int]] = {}
        for at in children[verb]:
            name = _ACTIVE.get(words[at].relation, words[at].relation.partition(":")[0])
            if name in _ORDER and (name != "obl" or marks(at, "case")):
                name = ":".join([name, *marks(at, "case")[:1] * (name == "obl")])
                synset = (
                    NO_SENSE if name in _CLAUSAL else classes.of(words[at], sentence.synsets[at])
                )
                fillers.setdefault(name, (words[at].base, synset))
        particles = [each for each in marks(verb, "compound:prt") if each not in words[verb].base]
        lemma = " ".join([words[verb].base, *particles])
        yield lemma, sentence.synsets[verb], _Use(fillers, words)


def _by_frame(uses: list[_Use]) -> dict[tuple[str, ...], list[_Use]]:
    counts = Counter(name for use in uses for name in use.fillers)
    least, frames = max(2, _LEAST_REGULAR * len(uses)), defaultdict(list)
    for use in uses:
        names = [name for name in sorted(use.fillers) if ":" not in name or counts[name] >= least]
        names.sort(key=lambda name: _ORDER.index(name.partition(":")[0]))
        frames[tuple(names)].append(use)
    return frames


class _Classes:
    """An argument's class is the hypernym with the most selectional association (Resnik, 1996)."""

    def __init__(self, wordnet: Wordnet) -> None:
        self._wordnet, self._english = wordnet, wordnet.vocabulary("en")
        self._counts, self._total = Counter[int](), 0
        self._above = cache(wordnet.ancestors)

    def of(self, word: Word, synset: int) -> int:
        """A name or a personal pronoun stands for its kind."""
        is_speaker = word.upos == "PRON" and any(f"Person={n}" in word.features for n in "12")
        kind = "person" if is_speaker else _ENTITIES.get(word.entity[2:5], "")
        senses = self._english.senses(kind, "n")
        return int(self._english.synsets[senses[0]]) if senses else synset

    def count(self, synsets: Iterable[int]) -> None:
        for synset in (each for each in synsets if each != NO_SENSE):
            self._counts.update(self._above(synset))
            self._total += 1

    def argument(self, relation: str, fillers: list[tuple[str, int]]) -> Argument:
        lemmas = [lemma for lemma, _ in Counter(lemma for lemma, _ in fillers).most_common(3)]
        known = [synset for _, synset in fillers if synset != NO_SENSE]
        counts = Counter(each for synset in known for each in self._above(synset))

        def association(synset: int) -> float:
            share = counts[synset] / len(known)
            return share * math.log(share * self._total / self._counts[synset])

        wide = [synset for synset in counts if counts[synset] >= _LEAST_COVERED * len(known)]
        if not wide:
            return Argument(relation, "", "", lemmas)
        best = max(wide, key=lambda synset: (association(synset), len(self._above(synset))))
        senses = self._english.senses_of(best)
        name = self._english.lemmas[max(senses, key=self._english.frequencies.__getitem__)]
        return Argument(relation, name, self._wordnet.names[best], lemmas)
