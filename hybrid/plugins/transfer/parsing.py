"""Parses for the transfer system: the user's, or an analyser's."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import islice
from pathlib import Path

from hybrid.core.errors import InputError
from hybrid.engine.decode.source import Input
from hybrid.engine.prepare.tokenizer import normalize, tokenizer_for
from hybrid.formats.conllu import UNPARSED, Sentence, Word, as_one_tree, parses_of
from hybrid.linguistics.transfer.segmenting import sentence_spans
from hybrid.plugins.annotation import typed_words
from hybrid.plugins.trees.parsed import parser_for

_OPENERS = frozenset(["", ".", "?", "!"])


def parse(given: Input, tokenized: bool, language: str, threads: int) -> list[Sentence]:
    """An analyser gets a line's sentences one by one, which it parses better."""
    if given.conllu:
        lines = [" ".join(typed_words(line)) if tokenized else line for line in given.lines]
        return checked(parses_of(given.conllu, lines, given.name), given.conllu)
    tokens = given.lines if tokenized else map(tokenizer_for(language).tokenize, given.lines)
    split = [
        [words[span.start : span.stop] for span in sentence_spans(words)]
        for words in map(typed_words, tokens)
    ]
    parser = parser_for(language)
    for number, line in enumerate(split, given.lines_before + 1):
        parser.check_length(max(map(len, line), default=0), f"{given.name}:{number}")
    parses = iter(
        parser.analyse([each for line in split for each in line], "dependencies", threads)
    )
    return [as_one_tree(list(islice(parses, len(line)))) for line in split]


def checked(sentences: list[Sentence], origin: Path | str) -> list[Sentence]:
    """Refuse mere tags. A form's inner spaces would read as several words, so they go."""

    def tidied(word: Word) -> Word:
        form, lemma = (normalize(text).replace(" ", "\N{NO-BREAK SPACE}") for text in word[:2])
        return word._replace(form=form or "_", lemma=lemma)

    for number, sentence in enumerate(sentences, 1):
        if any(word.head == UNPARSED for word in sentence.words):
            raise InputError(
                f"{origin}: line {number} of its text has no heads; give dependency parses"
            )
    return [
        each._replace(
            words=[w if w.form.isalnum() and w.form.isascii() else tidied(w) for w in each.words]
        )
        for each in sentences
    ]


def _openings(words: Sequence[Word]) -> list[int]:
    """Return the places of words that start a sentence, perhaps behind some punctuation."""
    found, is_open = [], True
    for at, word in enumerate(words):
        if is_open and word.form[0].isalnum():
            found.append(at)
        is_open = word.form in _OPENERS or (is_open and not word.form[0].isalnum())
    return found


def words_to_lower(sentences: Iterable[Sentence]) -> list[str]:
    """Return the forms that inside a sentence mostly have no capital."""
    counts = Counter[str]()
    for words, _ in sentences:
        counts.update(word.form for word in words)
        counts.subtract(words[at].form for at in _openings(words))
    return [form for form, n in counts.items() if form.islower() and n >= counts[form.capitalize()]]


def with_usual_casing(sentences: Iterable[Sentence], lowered: Container[str]) -> list[Sentence]:
    """Take the capital from a sentence's first word, unless it may be a name's."""
    found = []
    for sentence in sentences:
        words = list(sentence.words)
        for at in _openings(words):
            word, lower = words[at], words[at].form.lower()
            if word.form.istitle() and (lower in lowered or word.upos in ("VERB", "AUX", "ADV")):
                words[at] = word._replace(form=lower)
        found.append(sentence._replace(words=words))
    return found
