"""`hybrid wsd`: senses for Raganato's XML, or for ordinary text."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.core.threads import thread_count
from hybrid.formats.sense_corpora import read_keys, read_raganato
from hybrid.linguistics.accuracy import Accuracy
from hybrid.linguistics.senses.methods import (
    disambiguate,
)
from hybrid.linguistics.senses.running_text import senses_of_words
from hybrid.linguistics.senses.tagger import SenseTagger
from hybrid.linguistics.senses.text import NO_SENSE, Text
lazy from hybrid.system.annotating import annotate


class WordSense(NamedTuple):
    """All but the form are empty if the word has no sense."""

    form: str
    lemma: str = ""
    key: str = ""  # WordNet's; in other languages, the synset again
    synset: str = ""
    supersense: str = ""


def wsd(
    file: Name, *, language: str | None = None, threads: int | None = None, **options: Any
) -> dict[str, str]:
    """Return the sense key of each instance of a file in Raganato's XML, by its id.

    An instance that the wordnet lacks is left out. `options` are `method`, `selection`,
    `expansion`, `vectors`, `encoder`, `relations`, `seed`, `wordnets` and `terms`.
    """
    documents, stated = read_raganato(Path(file))
    vocabulary, settings = SenseTagger.create(language or stated or "en", **options)
    text = Text(documents, vocabulary)
    senses = disambiguate(text, settings, thread_count(threads)).tolist()
    pairs = zip(text.items, senses, strict=True)
    return {item.label: vocabulary.sense_name(sense) for item, sense in pairs if sense != NO_SENSE}


def tag_senses(
    lines: Iterable[str],
    language: str = "en",
    *,
    conllu: Name | None = None,
    tokenized: bool = False,
    threads: int | None = None,
    **options: Any,
) -> list[list[WordSense]]:
    """Return the words of each line of ordinary text with their senses. See `wsd` for `options`."""
    vocabulary, settings = SenseTagger.create(language, **options)
    given = {"conllu": conllu, "tokenized": tokenized, "threads": threads}
    sentences, wordnet = annotate(lines, language, depth="tags", **given), vocabulary.wordnet  # type: ignore[arg-type]

    def described(form: str, sense: int) -> WordSense:
        if sense == NO_SENSE:
            return WordSense(form)
        synset, names = (
            vocabulary.synsets[sense],
            (vocabulary.lemmas[sense], vocabulary.sense_name(sense)),
        )
        return WordSense(form, *names, wordnet.names[synset], wordnet.supersenses[synset])

    senses = senses_of_words(sentences, vocabulary, settings, thread_count(threads))
    return [
        [described(word.form, sense) for word, sense in zip(sentence.words, own, strict=True)]
        for sentence, own in zip(sentences, senses, strict=True)
    ]


def score_senses(answers: Mapping[str, str], gold: Name) -> dict[str, float]:
    """Return precision, recall and F1 in percent against a key file. Any listed key is right."""
    keys = read_keys(Path(gold))
    answered = [label for label in keys if label in answers]
    if not answered:
        raise InputError(f"{gold}: has none of the tagged instances; name the text's own key file")
    right = {label for label in answered if answers[label] in keys[label]}
    return Accuracy.of(len(right), len(answered), len(right), len(keys))._asdict()
