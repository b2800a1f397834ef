"""A source line's semantics, and their anchors in its translation."""

import html
from typing import NamedTuple

from hybrid.core.plugin import Notes
from hybrid.core.translation import Translation
from hybrid.formats.conllu import Sentence
from hybrid.formats.mrs import Predication, Structure
from hybrid.linguistics.postediting.projection import PhraseLink, Token
from hybrid.linguistics.postediting.semantics import structures_of
from hybrid.linguistics.transfer.analysis import analyse
from hybrid.linguistics.transfer.language import language_named
from hybrid.linguistics.transfer.protection import protected_spans
from hybrid.linguistics.transfer.segmenting import with_sentences_apart
from hybrid.linguistics.transfer.terms import collapsed


class Semantics(NamedTuple):
    structures: list[Structure]
    spans: list[range]  # the tokens of each position in an anchor
    tokens: list[str]

    @classmethod
    def of(cls, line: str, sentence: Sentence, language: str) -> Semantics:
        """`line` is normalised, and the sentence has one word for each of its tokens."""
        tokens = [word.form for word in sentence.words]
        literals = {
            each.tokens: line[each.start : each.end] for each in protected_spans(line, tokens, True)
        }
        words, places = collapsed(sentence.words, dict.fromkeys(literals, "X"))
        inside = {at for span in literals for at in span}
        singles = (range(at, at + 1) for at in range(len(tokens)) if at not in inside)
        words = with_sentences_apart(words)
        given = {places[span]: text for span, text in literals.items()}
        structures = structures_of(analyse(words, language_named(language), given), words)
        return cls(structures, sorted([*literals, *singles], key=lambda span: span.start), tokens)

    @property
    def predications(self) -> list[Predication]:
        return [each for structure in self.structures for each in structure.predications]

    @property
    def texts(self) -> list[str]:
        return [" ".join(self.tokens[span.start : span.stop]) for span in self.spans]

    def linked(
        self, translation: Translation, notes: Notes
    ) -> tuple[list[Token], list[PhraseLink]]:
        position = [at for at, span in enumerate(self.spans) for _ in span]
        position = [position[at] for at in notes.order] or position
        tokens = [
            Token(html.unescape(word), is_fixed=word in notes.hidden) for word in translation.words
        ]
        phrases = []
        for phrase in translation.phrases:
            is_whole = not phrase.links and len(phrase.source) == 1  # unknown, or given by markup
            for source, target in phrase.links or [
                (phrase.source[0], at) for at in phrase.target if is_whole
            ]:
                tokens[target].sources.add(position[source])
                tokens[target].links.append(source)
            for at in phrase.target if phrase.origin == "unknown" else ():
                tokens[at].is_unknown = True
            phrases.append(PhraseLink([position[at] for at in phrase.source], phrase.target))
        for own in (each for each in phrases if len(set(each.source)) == 1):
            if len(self.spans[own.source[0]]) > 1:  # all that comes from inside a literal is its
                for at in own.target:
                    tokens[at].sources.add(own.source[0])
        return tokens, phrases
