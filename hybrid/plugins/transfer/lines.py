"""A user's line as a deep tree, with what is to pass untouched hidden, and the way back."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from hybrid.engine.prepare.detokenizer import Detokenizer
from hybrid.engine.prepare.hiding import Hiding
from hybrid.formats.conllu import Sentence, Word
from hybrid.formats.factors import escape
from hybrid.linguistics.transfer.analysis import analyse
from hybrid.linguistics.transfer.casing import with_usual_casing
from hybrid.linguistics.transfer.protection import protected_spans
from hybrid.linguistics.transfer.segmenting import Segmenter
from hybrid.linguistics.transfer.terms import TermList, collapsed
from hybrid.linguistics.transfer.tree import WORD, Tree


class Analysed(NamedTuple):
    tree: Tree
    words: list[Word]  # those that the tree's positions count
    lexemes: dict[int, str]  # by node: the dictionary's
    hiding: Hiding

    def restored(self, tokens: Sequence[str], detokenizer: Detokenizer | None) -> str:
        """Without a `detokenizer`, the result is prepared text."""
        hiding = self.hiding
        text = escape(" ".join(hiding.completed(tokens)))
        if detokenizer:
            text = detokenizer.detokenize(text, hiding.line, escape(" ".join(hiding.tokens)))
        return hiding.restored(text, escaped=not detokenizer)


class Reader(NamedTuple):
    segmenter: Segmenter
    keeps_menus: bool
    gazetteer: TermList
    dictionary: TermList
    lowered: Container[str] | None = None  # for the target, whose sentences open in lower case

    def read(self, line: str, sentence: Sentence) -> Analysed:
        """`line` is normalised, and the sentence's tokens spell it."""
        tokens = sentence.tokens
        forms = [token.form for token in tokens]
        hiding = Hiding(line, forms, protected_spans(line, forms, self.keeps_menus))
        names: dict[range, str | None] = {
            range(tokens[span.start].words.start, tokens[span[-1]].words.stop): name
            for (span, _, _), name in hiding.names.items()
        }
        for span, translation in self.gazetteer.matches(sentence.words, _positions(names)):
            names[span] = hiding.hide(translation)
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
        return Analysed(tree, segmented.words, lexemes, hiding)


def _positions(spans: dict[range, str | None]) -> set[int]:
    return {at for span in spans for at in span}
