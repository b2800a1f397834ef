"""Senses carried to another language's words, and the wordnet entries that they suggest."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hybrid.core.sentences import Links
from hybrid.formats.conllu import Word
from hybrid.formats.lexicon import spelt_as_lemma
from hybrid.formats.sense_corpora import PARTS
from hybrid.linguistics.lexicography.treebank import Tagged
from hybrid.linguistics.senses.text import NO_SENSE
from hybrid.linguistics.wordnet.model import Vocabulary

_LEAST_SHARE = 0.2  # of a synset's translations, and of a lemma's senses


class Proposal(NamedTuple):
    lemma: str
    synset: int
    frequency: int
    confidence: float


def translations(
    source: Tagged, target: Sequence[Word], links: Sequence[tuple[int, int]], known: Vocabulary
) -> Iterator[tuple[int, int]]:
    """Yield each target word that alone translates a lemma of a synset, with that synset.

    So a compound takes the sense of "dialog box", but never that of "box". `known` is the source's.
    """
    forward, backward = defaultdict(set), defaultdict(set)
    for given, made in links:
        if _is_content(source.words[given]) and _is_content(target[made]):
            forward[given].add(made)
            backward[made].add(given)
    for made, own in backward.items():
        *before, last = words = sorted(own)
        synset, word = source.synsets[last], target[made]
        if synset == NO_SENSE or any(len(forward[at]) > 1 for at in words):
            continue
        lemma = "_".join([*(source.words[at].form for at in before), source.words[last].base])
        part = known.wordnet.names[synset][-1]
        if PARTS.get(word.upos, part) == part and known.has(lemma, synset):
            yield made, synset


def _is_content(word: Word) -> bool:
    return word.upos in PARTS or not word.upos


def with_carried_senses(
    source: Tagged,
    target: list[Word],
    links: Sequence[tuple[int, int]],
    known: Vocabulary,
    own: Vocabulary | None,
) -> list[Word]:
    """A word keeps its sense only if its `own` wordnet lists it, and not with the source's."""
    words = list(target)
    for at, synset in translations(source, target, links, known):
        if not (own and words[at].sense) or own.has(words[at].base, synset):
            words[at] = words[at]._replace(sense=known.wordnet.names[synset])
    return words


def propose(
    sources: Sequence[Tagged],
    targets: Sequence[Sequence[Word]],
    links: Links,
    known: Vocabulary,
    min_count: int,
) -> list[Proposal]:
    """A repeated sentence counts once, and a name not at all. German nouns keep a capital."""
    names = known.wordnet.names
    counts, seen = Counter[tuple[str, int]](), set[tuple[str, ...]]()
    capitals = Counter[str]()  # by part of speech: lemmas with one, less those without
    for line, (source, target) in enumerate(zip(sources, targets, strict=True)):
        if (forms := tuple(word.form for word in target)) not in seen:
            seen.add(forms)
            for at, synset in translations(source, target, links.pairs(line), known):
                word = target[at]
                if word.upos != "PROPN" and word.base[0].isalpha():
                    counts[word.base, synset] += 1
                    capitals[names[synset][-1]] += 1 if word.lemma[:1].isupper() else -1
    of_lemma, of_synset = Counter[str](), Counter[int]()
    for (lemma, synset), count in counts.items():
        of_lemma[lemma] += count
        of_synset[synset] += count
    return [
        Proposal(
            spelt_as_lemma(lemma.capitalize() if capitals[names[synset][-1]] > 0 else lemma),
            synset,
            count,
            2 * count / (of_lemma[lemma] + of_synset[synset] + 2),
        )
        for (lemma, synset), count in counts.most_common()
        if count >= max(min_count, _LEAST_SHARE * of_lemma[lemma], _LEAST_SHARE * of_synset[synset])
    ]
