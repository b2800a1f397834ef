"""Carrying an analysis over to other tokens of the same text."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from hybrid.formats.conllu import ROOT, UNPARSED, Sentence, Token, Word, depth_of
from hybrid.formats.parsed_lines import letters_of


def project(sentence: Sentence, forms: Sequence[str]) -> Sentence:
    """Return the analysis with `forms` as its tokens. Both spell the same letters.

    A form that covers several words becomes a multiword token. A word that is cut into several
    forms passes its analysis to the longest, on which the others then depend.
    """
    words: list[Word] = []
    multiwords = []
    moved = {ROOT: ROOT}  # the new position of each old word
    pieces: dict[int, int] = {}  # the new head of each word that is a mere piece
    for old, new in _groups(sentence.tokens, forms):
        start = len(words)
        if len(new) == 1 < len(old):
            moved |= {at: start + index for index, at in enumerate(old)}
            words += [sentence.words[at] for at in old]
            multiwords.append(Token(new[0], range(start, len(words))))
        elif len(new) == len(old):  # such as "do n't" and "don 't"
            moved |= {at: start + index for index, at in enumerate(old)}
            words += [sentence.words[at]._replace(form=f) for at, f in zip(old, new, strict=True)]
        else:
            main = min(old, key=lambda at: depth_of(sentence.words, at))
            longest = start + new.index(max(new, key=len))
            moved |= dict.fromkeys(old, longest)
            words += [_piece(sentence.words[main], form) for form in new]
            form = words[longest].form
            words[longest] = sentence.words[main]._replace(form=form, lemma=form)
            pieces |= {at: longest for at in range(start, len(words)) if at != longest}
    for at, word in enumerate(words):
        if word.head != UNPARSED:
            words[at] = word._replace(head=pieces.get(at, moved[word.head]))
    return Sentence(words, multiwords)


def _groups(tokens: list[Token], forms: Sequence[str]) -> Iterator[tuple[range, Sequence[str]]]:
    """Yield the shortest runs of words and of forms that spell the same."""
    old, new = (
        {end: at for at, end in enumerate(accumulate(map(len, map(letters_of, each)), initial=0))}
        for each in ([token.form for token in tokens], forms)
    )
    old[0] = 0
    for start, end in pairwise(sorted(old.keys() & new.keys())):
        words = range(tokens[old[start]].words.start, tokens[old[end] - 1].words.stop)
        yield words, forms[new[start] : new[end]]


def _piece(whole: Word, form: str) -> Word:
    is_word = any(map(str.isalnum, form))
    relation = ("flat" if is_word else "punct") * (whole.head != UNPARSED)
    return Word(form, form, whole.upos if is_word else "PUNCT", head=whole.head, relation=relation)
