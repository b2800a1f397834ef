"""Matching the sentences of a CoNLL-U file with the lines of its text."""

import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from hybrid.core.errors import InputError
from hybrid.formats.conllu import ROOT, Sentence, Token, Word, read_conllu

_UNWRITTEN = dict.fromkeys([*range(33), 0x7F, 0xFEFF])  # what preparation drops


def letters_of(text: str) -> str:
    """Return what two tokenisations of a text have in common."""
    return "".join(unicodedata.normalize("NFC", text.translate(_UNWRITTEN)).split())


def parses_of(path: Path, lines: Sequence[str], name: str) -> list[Sentence]:
    """Read the annotation of some lines. `name` is their text's."""
    return by_line(read_conllu(path), lines, str(path), name)


def by_line(sentences: Iterable[Sentence], lines: Sequence[str], *names: str) -> list[Sentence]:
    """Return one sentence for each line, joining those that share one.

    `names` are those of the CoNLL-U and of the text, for messages.
    """
    pending, found = iter(sentences), []
    for number, line in enumerate(lines, 1):
        left, parts = letters_of(line), []
        while left:
            parts.append(next(pending, Sentence([Word("the end of the file")])))
            for form, _ in parts[-1].tokens:
                if not left.startswith(letters := letters_of(form)):
                    raise InputError(
                        f"{names[0]}: has '{form[:40]}' where line {number} of {names[1]} has "
                        f"'{left[:20]}'; annotate that very text, with no sentence across lines"
                    )
                left = left[len(letters) :]
        found.append(as_one_tree(parts))
    if next(pending, None):
        raise InputError(f"{names[0]}: goes on after {names[1]} ends; annotate that very text")
    return found


def as_one_tree(parts: list[Sentence]) -> Sentence:
    """A later root depends on the first, so that the line is one tree."""
    words: list[Word] = []
    multiwords = []
    for part in parts:
        shift = len(words)
        root = next((at for at, word in enumerate(words) if word.head == ROOT), ROOT)
        for word in part.words:
            if shift and word.head >= 0:
                word = word._replace(head=word.head + shift)
            elif word.head == ROOT != root:
                word = word._replace(head=root, relation="parataxis")
            words.append(word)
        multiwords += [Token(f, range(r.start + shift, r.stop + shift)) for f, r in part.multiwords]
    return Sentence(words, multiwords)
