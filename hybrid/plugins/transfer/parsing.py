"""Parses for the transfer system: the user's, or an analyser's."""

from itertools import islice
from pathlib import Path

from hybrid.core.errors import InputError
from hybrid.engine.decode.source import Input
from hybrid.engine.prepare.tokenizer import normalize, tokenizer_for
from hybrid.formats.conllu import UNPARSED, Sentence, Word
from hybrid.formats.parsed_lines import as_one_tree, parses_of
from hybrid.formats.sentence_breaks import sentence_spans
from hybrid.plugins.annotation import typed_words
from hybrid.plugins.trees.parsed import parser_for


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
