"""Senses for analysed sentences."""

from collections.abc import Sequence
from functools import cache
from itertools import batched

from hybrid.formats.conllu import Sentence, Word
from hybrid.formats.sense_corpora import ANY_PART, PARTS, Item
from hybrid.linguistics.senses.methods import MethodSettings, disambiguate
from hybrid.linguistics.senses.tagger import SenseTagger
from hybrid.linguistics.senses.text import NO_SENSE, Text
from hybrid.linguistics.wordnet.model import Vocabulary

_LONGEST_COMPOUND = 4
_LINES_AT_ONCE = 2000  # the methods with vectors need some kilobytes for each word
_LINES_FOR_PAGERANK = 200_000  # whose cost is for each distinct word of a batch


def senses_of_words(
    sentences: Sequence[Sentence], vocabulary: Vocabulary, settings: MethodSettings, threads: int
) -> list[list[int]]:
    """Return the sense of each word, or NO_SENSE.

    Each sentence is its own context, since the lines of a corpus are often unrelated. The sense of
    a compound such as "hard disk" goes to its last word.
    """
    is_noun = cache(lambda lemma: bool(vocabulary.senses(lemma, "n")))

    def item(words: list[Word], at: int) -> Item:
        word = words[at]
        lemma, part = word.lemma or word.form, PARTS.get(word.upos, ANY_PART * (not word.upos))
        for start in (
            range(max(at + 1 - _LONGEST_COMPOUND, 0), at) if part in ("n", ANY_PART) else ()
        ):
            if is_noun(compound := "_".join([*(each.form for each in words[start:at]), lemma])):
                return Item(word.form, compound, "n", "target")
        return Item(word.form, lemma, part, part and "target")

    found: list[list[int]] = []
    size = _LINES_FOR_PAGERANK if settings.method.startswith("ppr") else _LINES_AT_ONCE
    for batch in batched(sentences, size, strict=False):
        items = [[item(each.words, at) for at in range(len(each.words))] for each in batch]
        text = Text([[sentence] for sentence in items], vocabulary)
        senses = iter(disambiguate(text, settings, threads).tolist())
        found += ([next(senses) for _ in sentence] for sentence in items)
    return found


def with_senses(sentences: Sequence[Sentence], tagger: SenseTagger, threads: int) -> list[Sentence]:
    """Give each word that has a sense the name of its synset, unless it has one already."""
    names, synsets = tagger.vocabulary.wordnet.names, tagger.vocabulary.synsets

    def tagged(word: Word, sense: int) -> Word:
        return (
            word if word.sense or sense == NO_SENSE else word._replace(sense=names[synsets[sense]])
        )

    found = senses_of_words(sentences, *tagger, threads)
    return [
        sentence._replace(words=list(map(tagged, sentence.words, senses, strict=True)))
        for sentence, senses in zip(sentences, found, strict=True)
    ]
