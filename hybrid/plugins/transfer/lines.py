"""A user's line as a deep tree, with what is to pass untouched hidden, and the way back."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from hybrid.engine.prepare.detokenizer import Detokenizer
from hybrid.formats.conllu import Sentence, Word
from hybrid.formats.factors import escape
from hybrid.linguistics.transfer.analysis import analyse
from hybrid.linguistics.transfer.casing import with_usual_casing
from hybrid.linguistics.transfer.protection import protected_spans
from hybrid.linguistics.transfer.segmenting import Segmenter
from hybrid.linguistics.transfer.terms import TermList, collapsed
from hybrid.linguistics.transfer.tree import WORD, Tree


class Hidden(NamedTuple):
    text: str
    touches_left: bool = False  # whether no space parts it from a word there
    touches_right: bool = False


class Analysed(NamedTuple):
    tree: Tree
    words: list[Word]  # those that the tree's positions count
    lexemes: dict[int, str]  # by node: the dictionary's
    hidden: dict[str, Hidden]  # by the name that stands in for it
    line: str  # with those names
    tokens: list[str]

    def restored(self, tokens: Sequence[str], detokenizer: Detokenizer | None) -> str:
        """Without a `detokenizer`, the result is prepared text."""
        text = escape(" ".join(tokens))
        if detokenizer:
            text = detokenizer.detokenize(text, self.line, escape(" ".join(self.tokens)))
        if not self.hidden:
            return text

        def shown(match: re.Match[str]) -> str:
            left, name, right = match.groups()
            if name not in self.hidden:
                return match[0]
            own = self.hidden[name]
            spelt = own.text if detokenizer else escape(own.text)
            return left * (not own.touches_left) + spelt + right * (not own.touches_right)

        return re.sub(rf"( ?)({_stem(self.hidden)}[0-9]+X)( ?)", shown, text)


def _stem(hidden: dict[str, Hidden]) -> str:
    return next(iter(hidden)).rstrip("X").rstrip("0123456789")


class Reader(NamedTuple):
    segmenter: Segmenter
    keeps_menus: bool
    gazetteer: TermList
    dictionary: TermList
    lowered: Container[str] | None = None  # for the target, whose sentences open in lower case

    def read(self, line: str, sentence: Sentence) -> Analysed:
        """`line` is normalised, and the sentence's tokens spell it."""
        tokens, stem = sentence.tokens, "XQ" + "Q" * line.upper().count("XQ") + "Z"
        forms = [token.form for token in tokens]
        hidden: dict[str, Hidden] = {}
        names: dict[range, str | None] = {}
        for span, start, end in reversed(protected_spans(line, forms, self.keeps_menus)):
            name = f"{stem}{len(hidden)}X"
            hidden[name] = Hidden(
                line[start:end], line[start - 1 : start].isalnum(), line[end : end + 1].isalnum()
            )
            names[range(tokens[span.start].words.start, tokens[span[-1]].words.stop)] = name
            line, forms[span.start : span.stop] = f"{line[:start]}{name}{line[end:]}", [name]
        for span, translation in self.gazetteer.matches(sentence.words, _positions(names)):
            names[span] = name = f"{stem}{len(hidden)}X"
            hidden[name] = Hidden(translation)
        terms = dict(self.dictionary.matches(sentence.words, _positions(names)))
        words, places = sentence.words, dict[range, int]()
        if self.lowered is not None:
            words = with_usual_casing(words, self.lowered)
        if names or terms:
            words, places = collapsed(words, names | dict.fromkeys(terms))
        segmented = self.segmenter.segment(Sentence(words), set(places.values()))
        position = {token: at for at, token in enumerate(segmented.tokens)}
        given = {position[places[span]]: str(name) for span, name in names.items()}
        wanted = {position[places[span]]: lexeme for span, lexeme in terms.items()}
        tree = analyse(segmented.words, self.segmenter.language, given, wanted)
        places_of_nodes = enumerate(node.written[WORD].position for node in tree)
        lexemes = {at: wanted[place] for at, place in places_of_nodes if place in wanted}
        return Analysed(tree, segmented.words, lexemes, hidden, line, forms)


def _positions(spans: dict[range, str | None]) -> set[int]:
    return {at for span in spans for at in span}
