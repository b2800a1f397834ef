"""A loaded transfer system, from ordinary text to ordinary text."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from hybrid.core import progress
from hybrid.core.collector import without_collecting
from hybrid.core.names import Name
from hybrid.core.threads import thread_count
from hybrid.core.validation import validated
from hybrid.engine.decode.source import Input
from hybrid.engine.lm.model import LanguageModel
from hybrid.engine.prepare.detokenizer import Detokenizer
from hybrid.engine.prepare.tokenizer import normalize, tokenizer_for
from hybrid.formats.conllu import Sentence
from hybrid.formats.probing import open_image
from hybrid.formats.text import as_lines
from hybrid.linguistics.transfer.drafts import Draft, Weights, phrase_as_lexeme
from hybrid.linguistics.transfer.forest import Forest
from hybrid.linguistics.transfer.language import language_named
from hybrid.linguistics.transfer.segmenting import joined
from hybrid.linguistics.transfer.terms import TermList
from hybrid.linguistics.transfer.tree import Tree, abstracted
from hybrid.plugins.annotation import typed_words
from hybrid.plugins.transfer.files import CHOSEN, LEARNED, Chosen, TransferOptions, with_plain_paths
from hybrid.plugins.transfer.lines import Analysed, Reader
from hybrid.plugins.transfer.parsing import parse
from hybrid.plugins.transfer.search import realise
from hybrid.plugins.transfer.stored import Learned, read_model
lazy from hybrid.plugins.transfer.senses import LexicalChoice

SOURCE, TARGET = range(2)
_WORDS_AT_ONCE = 20_000  # each needs some tens of kilobytes


class Transferred(NamedTuple):
    """What became of a line. The two trees have the same shape."""

    source: Tree
    target: Tree  # the tree model's best; the search may still take a close second
    translation: str


class TransferSystem:
    is_interactive = True

    def __init__(self, learned: Learned, chosen: Chosen, threads: int | None = None) -> None:
        self._learned, self._chosen, self._threads = learned, chosen, thread_count(threads)
        self._model, self.weights = learned.model, Weights()
        self.source, self.target = self._model.languages
        self.languages = self.source, self.target
        self._language_model = LanguageModel(open_image(learned.language_model, LEARNED))
        self._detokenizer = Detokenizer(self.target)

    def translate(
        self, lines: Iterable[str], *, tokenized: bool = False, conllu: Name | None = None
    ) -> list[str]:
        """Return one translation for each line. `conllu` is your own parse of the lines."""
        return self.translate_input(_input(lines, conllu), tokenized)

    def translate_input(self, given: Input, tokenized: bool) -> list[str]:
        return [each.translation for each in self.process(given, tokenized)]

    def show(
        self, lines: Iterable[str], *, tokenized: bool = False, conllu: Name | None = None
    ) -> list[Transferred]:
        """Return each line's deep tree, that of its translation, and the translation."""
        return list(self.process(_input(lines, conllu), tokenized))

    def regenerate(
        self, lines: Iterable[str], *, tokenized: bool = False, conllu: Name | None = None
    ) -> list[str]:
        """Analyse lines of the target language, and generate them again from their deep trees."""
        done = self.process(_input(lines, conllu), tokenized, TARGET)
        return [each.translation for each in done]

    def process(self, given: Input, tokenized: bool, side: int = SOURCE) -> Iterator[Transferred]:
        """`side` is that of the input's language."""
        lines = [
            " ".join(typed_words(line)) if tokenized else normalize(line) for line in given.lines
        ]
        sentences = parse(given, tokenized, self._model.languages[side], self._threads)
        with progress.task("transfer", len(lines)) as advance:
            for batch in _batches(zip(lines, sentences, strict=True)):
                yield from self._process(batch, tokenized, side)
                advance(len(batch))

    @without_collecting()
    def _process(
        self, batch: list[tuple[str, Sentence]], tokenized: bool, side: int
    ) -> list[Transferred]:
        analysed = [self._readers[side].read(*each) for each in batch]
        if not any(each.tree for each in analysed):
            return [Transferred([], [], "") for _ in batch]
        draft = self._translated(analysed) if side == SOURCE else self._paraphrased(analysed)
        lattice = self._model.generator.lattice(draft, self.weights)
        outputs = realise(lattice, self._language_model, self.weights)
        detokenizer = None if tokenized else self._detokenizer
        done = []
        for line, tree, words in zip(analysed, draft.forest.trees, outputs, strict=True):
            hidden = line.hiding.texts
            for node in (each for each in [*line.tree, *tree] if each.given):
                node.lemma = hidden[node.given]
            text = line.restored(joined(words, self._model.contractions), detokenizer)
            done.append(Transferred(line.tree, tree, text))
        return done

    def _translated(self, analysed: list[Analysed]) -> Draft:
        source, transfer = Forest([line.tree for line in analysed]), self._model.transfer
        starts = zip(source.offsets.tolist(), analysed, strict=False)
        own = {start + at: each for start, line in starts for at, each in line.lexemes.items()}

        def override(lexemes: list[str], markers: list[str]) -> dict[int, str]:
            if not self._chosen.lexical_choice:
                return own
            return self._lexical_choice.translate(analysed, source, lexemes, markers) | own

        return transfer.draft(source, self.weights, override, language_named(self.target))

    def _paraphrased(self, analysed: list[Analysed]) -> Draft:
        trees = [abstracted(line.tree) for line in analysed]
        if self._chosen.lexical_choice:
            self._lexical_choice.paraphrase(Forest(trees))
        return Draft.certain(trees)

    @cached_property
    def _lexical_choice(self) -> LexicalChoice:
        return LexicalChoice(self._model, self._chosen, self._threads)

    @cached_property
    def _readers(self) -> list[Reader]:
        def words(text: str, language: str) -> list[str]:
            return typed_words(tokenizer_for(language).tokenize(text))

        chosen, head_first = self._chosen, language_named(self.target).head_first
        names = [
            (term, normalize(e)) for f, e in chosen.gazetteer if (term := words(f, self.source))
        ]
        terms = [(words(f, self.source), normalize(e).split()) for f, e in chosen.dictionary]
        lexemes = [(f, phrase_as_lexeme(e, head_first)) for f, e in terms if f and e]
        keeps_menus, none = chosen.menus == "keep", TermList([], False)
        return [
            Reader(
                self._model.segmenter(SOURCE),
                keeps_menus,
                TermList(names, False),
                TermList(lexemes, True),
            ),
            Reader(
                self._model.segmenter(TARGET), keeps_menus, none, none, set(self._learned.lowered)
            ),
        ]


def _input(lines: Iterable[str], conllu: Name | None) -> Input:
    return Input(as_lines(lines), conllu=Path(conllu) if conllu else None)


def _batches(lines: Iterable[tuple[str, Sentence]]) -> Iterator[list[tuple[str, Sentence]]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        size += 1 + len(line[1].words)
        if size >= _WORDS_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def load_transfer(model: Name, *, threads: int | None = None, **options: Any) -> TransferSystem:
    """Load a transfer system. `options` add to, or replace, those that it was trained with."""
    wanted = validated(TransferOptions, with_plain_paths(options), "transfer")
    learned, chosen = read_model(Path(model, LEARNED), Path(model, CHOSEN))
    return TransferSystem(
        learned, wanted.resolved(Path(), learned.model.languages, chosen), threads
    )
