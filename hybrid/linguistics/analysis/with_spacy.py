"""spaCy on given tokens, with the labels of Universal Dependencies."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hybrid.core.extras import optional
from hybrid.formats.conllu import ROOT, UNPARSED, Sentence, Word
from hybrid.linguistics.analysis import clear_labels, tiger_labels

_TO_UD = {"en": clear_labels.to_ud, "de": tiger_labels.to_ud}
_NO_LEMMA = "--"  # German's, for punctuation
_SENTENCES_AT_ONCE = 32  # more no longer fit the processor's cache


class Pipeline:
    def __init__(self, path: Path, parses: bool, finds_entities: bool) -> None:
        spacy = optional("spacy", "a spaCy model")
        unused = ["senter", *["parser"] * (not parses), *["ner"] * (not finds_entities)]
        self._nlp, self._document = spacy.load(path, exclude=unused), spacy.tokens.Doc
        self._parses = self._nlp.has_pipe("parser")

    def analyse(self, lines: Sequence[Sequence[str]]) -> list[Sentence]:
        documents = self._nlp.pipe(map(self._prepared, lines), batch_size=_SENTENCES_AT_ONCE)
        return list(map(self._sentence, lines, documents, strict=True))

    def _prepared(self, tokens: Sequence[str]) -> Any:
        words = list(tokens)
        for at in range(1, len(words) * (self._nlp.lang == "en")):
            if words[at] == "'t" and words[at - 1][1:].endswith("n"):  # Moses splits "don 't"
                words[at - 1 : at + 1] = words[at - 1][:-1], "n't"
        starts = [at == 0 for at in range(len(words))]  # so that a line is one tree
        return self._document(self._nlp.vocab, words, sent_starts=starts)

    def _sentence(self, tokens: Sequence[str], document: Any) -> Sentence:
        words = [
            Word(
                form,
                form if each.lemma_ == _NO_LEMMA else each.lemma_,
                each.pos_,
                each.tag_,
                str(each.morph),
                (ROOT if each.head.i == each.i else each.head.i) if self._parses else UNPARSED,
                each.dep_.lower(),
                each.ent_type_ and f"{each.ent_iob_}-{each.ent_type_}",
            )
            for form, each in zip(tokens, document, strict=True)
        ]
        convert = _TO_UD.get(self._nlp.lang) if self._parses else None
        return Sentence(convert(words) if convert else words)
