"""Extending wordnets with the concepts of a domain (Simov et al., 2016, section 4)."""

from collections.abc import Iterator, Sequence

from hybrid.core.errors import InputError
from hybrid.core.fingerprint import fingerprint
from hybrid.formats.lexicon import Lexicon, Sense, Synset
from hybrid.formats.terms import Concept
from hybrid.linguistics.wordnet.model import Wordnet

DOMAIN_PREFIX = "term"  # of the name of a new synset
_DOMINANCE = 10  # how many times as frequent as all its other senses a term's domain sense is


def extension_of(concepts: Sequence[Concept], wordnet: Wordnet, origin: str) -> list[Lexicon]:
    """A concept joins the synset that it names or that its terms share, or else is a new one."""
    numbers = {name: at for at, name in enumerate(wordnet.names)}
    for concept in concepts:
        if concept.synset and concept.synset not in numbers:
            raise InputError(f"{concept.place}: the wordnet has no synset {concept.synset}")
    names = [concept.synset or _synset_name(concept, wordnet) for concept in concepts]
    named = {concept.name: name for concept, name in zip(concepts, names, strict=True)}
    lexicons = {code: Lexicon(origin, code) for code in wordnet.languages}
    for concept, name in zip(concepts, names, strict=True):
        above = [named.get(each, each) for each in concept.broader]
        above = [found for each in above for found in _resolved(each, wordnet, numbers)]
        if name not in numbers and not above:
            above = list(_by_head_word(concept, wordnet))
        for language, lemmas in concept.terms.items():
            if lexicon := lexicons.get(language):
                links = [("hypernym", each) for each in above if each != name]
                is_described = language == next(iter(concept.terms))
                synset = Synset(name, definition=concept.definition * is_described)
                lexicon.synsets.setdefault(name, synset).relations += links or [("also", name)]
                lexicon.senses += [_sense(lemma, name, wordnet, language) for lemma in lemmas]
    return list(lexicons.values())


def _sense(lemma: str, synset: str, wordnet: Wordnet, language: str) -> Sense:
    vocabulary = wordnet.vocabulary(language)
    others = vocabulary.priors[vocabulary.senses(lemma, synset[-1])].sum()
    return Sense(lemma, synset, frequency=round(_DOMINANCE * (float(others) + 1)))


def _synsets(wordnet: Wordnet, language: str, lemma: str, part: str) -> list[str]:
    vocabulary = wordnet.vocabulary(language)
    return [wordnet.names[at] for at in vocabulary.synsets[vocabulary.senses(lemma, part)]]


def _synset_name(concept: Concept, wordnet: Wordnet) -> str:
    first, *others = [
        [name for lemma in lemmas for name in _synsets(wordnet, language, lemma, concept.part)]
        for language, lemmas in concept.terms.items()
        if language in wordnet.languages
    ] or [[]]
    shared = (name for name in first if others and all(name in each for each in others))
    return next(shared, f"{DOMAIN_PREFIX}{fingerprint(concept.terms)[:10]}-{concept.part}")


def _resolved(broader: str, wordnet: Wordnet, numbers: dict[str, int]) -> list[str]:
    """A broader concept is a synset, or else an English noun in its first sense."""
    if broader in numbers or broader.startswith(DOMAIN_PREFIX):
        return [broader]
    return _synsets(wordnet, wordnet.languages[0], broader, "n")[:1]


def _by_head_word(concept: Concept, wordnet: Wordnet) -> Iterator[str]:
    """An English compound is a kind of its last word."""
    for lemma in concept.terms.get("en", [])[:1]:
        yield from _synsets(wordnet, "en", lemma.rpartition("_")[2], concept.part)[:1]
