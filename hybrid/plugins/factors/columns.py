"""The factors of each token, made alike for training and for new input."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from hybrid.formats.conllu import Sentence, Word
from hybrid.formats.factors import escape
from hybrid.formats.markup import map_words
from hybrid.formats.word_map import read_word_map
from hybrid.linguistics.inflection import ending_of
from hybrid.linguistics.senses.methods import MethodSettings
from hybrid.linguistics.senses.running_text import senses_of_words
from hybrid.linguistics.senses.text import NO_SENSE
from hybrid.linguistics.wordnet.model import Vocabulary
from hybrid.plugins.factors import rules
from hybrid.plugins.factors.rules import Meaning

_UNKNOWN = "X"


def meanings_of(
    sentences: Sequence[Sentence], vocabulary: Vocabulary, method: str, threads: int
) -> list[list[Meaning]]:
    """Return one for each token. A token of several words has the first that any of them has."""
    wordnet = vocabulary.wordnet

    @cache
    def meaning(sense: int) -> Meaning:
        synset = vocabulary.synsets[sense]
        return (
            Meaning()
            if sense == NO_SENSE
            else Meaning(wordnet.names[synset], wordnet.supersenses[synset])
        )

    senses = senses_of_words(sentences, vocabulary, MethodSettings(method=method), threads)  # type: ignore[arg-type]
    return [
        [
            meaning(next((own[at] for at in span if own[at] != NO_SENSE), NO_SENSE))
            for _, span in sentence.tokens
        ]
        for sentence, own in zip(sentences, senses, strict=True)
    ]


def token_words(sentence: Sentence) -> list[Word]:
    """Return a word for each token. Spanish "del" has the lemma de+el and the tag ADP+DET."""

    def merged(form: str, words: list[Word]) -> Word:
        lemma, upos, xpos, features = (
            "+".join(filter(None, each))
            for each in zip(*(word[1:5] for word in words), strict=True)
        )
        return Word(form, lemma, upos, xpos, features)

    if not sentence.multiwords:
        return sentence.words
    return [merged(form, sentence.words[span.start : span.stop]) for form, span in sentence.tokens]


@lru_cache(1 << 18)
def as_factor(text: str) -> str:
    return "_".join(escape(text).split()) or _UNKNOWN


@dataclass
class Factorer:
    columns: Sequence[str]
    substitute: str = "none"
    classes: Mapping[str, str] = field(default_factory=dict)  # by prepared word, in lower case
    representatives: Mapping[str, str] = field(default_factory=dict)  # by synset
    rules: Mapping[str, str] = field(default_factory=dict)  # by context

    def __post_init__(self) -> None:
        self._factored = cache(self._factor)

    @classmethod
    def load(cls, columns: Sequence[str], substitute: str, tables: Mapping[str, Path]) -> Factorer:
        return cls(columns, substitute, **{k: read_word_map(v) for k, v in tables.items()})

    def factor(
        self,
        lines: Sequence[str],
        sentences: Sequence[Sentence] | None,
        meanings: Sequence[Sequence[Meaning]] | None,
    ) -> list[str]:
        """Analyses and meanings may be missing if no column needs them."""
        factored = [
            self._line(
                line, sentences[at] if sentences else None, meanings[at] if meanings else None
            )
            for at, line in enumerate(lines)
        ]
        self._factored.cache_clear()
        return factored

    def _line(
        self, line: str, sentence: Sentence | None, meanings: Sequence[Meaning] | None
    ) -> str:
        words = token_words(sentence) if sentence else []
        ruled = rules.apply(self.rules, words, meanings or []) if self.rules else {}
        places = iter(range(len(line)))

        def respell(token: str) -> str:
            at = next(places)
            word, meaning = (
                words[at][:5] if words else ("",),
                meanings[at] if meanings else Meaning(),
            )
            return self._factored(token.partition("|")[0], word, meaning, ruled.get(at, ""))

        return map_words(line, respell)

    def _factor(self, form: str, fields: tuple, meaning: Meaning, ruled: str) -> str:
        word = Word(*fields)
        lemma, representative = word.base, self.representatives.get(meaning.synset, "")
        # Where no tagger has been, the ending that the form adds to its lemma stands for the tags.
        ending = "" if word.upos else f"-{ending_of(lemma, word.form.lower())}"
        replacement = {"synset": meaning.synset, "representative-lemma": representative}
        values = {
            "form": ruled or replacement.get(self.substitute) or form,
            "lemma": as_factor(lemma),
            "pos": as_factor(ending or word.upos),
            "morphology": as_factor(ending or _morphology(word)),
            "synset": meaning.synset or as_factor(lemma),
            "supersense": meaning.supersense or as_factor(ending or word.upos),
            # Unmarked, a foreign name in the text would pass for a representative lemma.
            "representative-lemma": representative or as_factor(f"={lemma}"),
            "class": self.classes.get(form.lower(), _UNKNOWN),
        }
        return "|".join([values[name] for name in self.columns])


def _morphology(word: Word) -> str:
    """Such as NOUN.Masc.Plur."""
    features = (each.partition("=") for each in word.features.split("|") if each)
    return ".".join(
        [word.upos, *(name if value == "Yes" else value for name, _, value in features)]
    )
