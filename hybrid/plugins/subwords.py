"""Translating rare words piece by piece."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from pydantic import Field

from hybrid.core.errors import InputError
from hybrid.core.plugin import Plan, Plugin, Request
from hybrid.core.step import Job, Step
from hybrid.core.translation import Phrase, Translation
from hybrid.core.validation import Settings
from hybrid.engine.align.settings import AlignerSettings
from hybrid.engine.prepare.subwords import Subwords, joined, word_counts
from hybrid.engine.recipe import Recipe
from hybrid.engine.tables.aligned_corpus import align_corpus
from hybrid.formats.markup import map_words, words_outside_tags
from hybrid.formats.pharaoh import write_links
from hybrid.formats.text import read_lines, write_lines
from hybrid.plugins.annotation import require_corpus

CODES, _LINKS = "subword-codes", "links"
_REMEMBERED_WORDS = 1 << 18


class SubwordOptions(Settings):
    merges: int = Field(20_000, ge=1, le=1_000_000)


class Subword(Plugin):
    Options = SubwordOptions
    comes_last = True

    def __init__(self, options: SubwordOptions) -> None:
        super().__init__(options)
        self._splitter = cache(lambda model: _splitter(Subwords.load(model / CODES)))

    def plan(self, plan: Plan) -> None:
        require_corpus(plan, "subwords")
        recipe = Recipe.resolve(plan.recipe, "plugins.subwords")
        is_factored = recipe.highest_source_factor or recipe.highest_target_factor
        if is_factored or plan.tables or plan.rule_tables or plan.trees or plan.phrase_pairs:
            raise InputError(
                "plugins.subwords: factors, trees and other plugins' tables are of whole words; "
                "remove them or this plugin"
            )
        if recipe.monolingual:
            raise InputError(
                "plugins.subwords: 'monolingual' text is not split; remove one of them"
            )
        texts = plan.corpus | ({"model_text": plan.model_text} if plan.model_text else {})
        step = Step("subwords", split_corpus, texts=texts, merges=self.options.merges)
        plan.corpus = {side: step / side for side in plan.corpus}
        plan.model_text = plan.model_text and step / "model_text"
        settings = {"max_length": recipe.max_sentence_length, "aligner": recipe.aligner._asdict()}
        plan.links = Step("align subwords", align_subwords, **plan.corpus, **settings) / _LINKS
        plan.files[CODES] = step / CODES

    def stored_options(self) -> dict[str, Any]:
        return {}

    def annotate(self, request: Request, prepared: list[str]) -> list[str]:
        split = self._splitter(request.model)
        for line, notes in zip(prepared, request.notes, strict=True):
            words = words_outside_tags(line)
            places = zip(notes.order or range(len(words)), words, strict=True)
            notes.order = [place for place, word in places for _ in split(word).split(" ")]
        return [map_words(line, split) for line in prepared]

    def annotate_references(self, model: Path, references: list[str]) -> list[str]:
        return [map_words(line, self._splitter(model)) for line in references]

    def revise(self, request: Request, translations: list[Translation]) -> list[Translation]:
        return list(map(_with_whole_words, translations))


def _splitter(subwords: Subwords) -> Callable[[str], str]:
    """Numbers and codes stay whole, so that they are copied."""
    return lru_cache(_REMEMBERED_WORDS)(
        lambda word: " ".join(subwords.pieces(word)) if word.isalpha() else word
    )


def _with_whole_words(translation: Translation) -> Translation:
    words, owners = joined(translation.words)
    bounds = [*owners, len(words)]

    def moved(phrase: Phrase) -> Phrase:
        first, end = bounds[phrase.target.start], bounds[phrase.target.stop]
        links = dict.fromkeys((source, owners[target]) for source, target in phrase.links)
        return phrase._replace(target=range(first, end), links=tuple(links))

    return replace(translation, words=tuple(words), phrases=tuple(map(moved, translation.phrases)))


def split_corpus(job: Job, texts: dict[str, Path], merges: int) -> None:
    """Both languages share the codes, so that a name is split alike in both."""
    lines = {name: read_lines(path) for name, path in texts.items()}
    counts = word_counts(lines["source"] + lines["target"])
    subwords = Subwords.learn(Counter({w: n for w, n in counts.items() if w.isalpha()}), merges)
    write_lines(job.out / CODES, subwords.codes)
    split = _splitter(subwords)
    for name, own in lines.items():
        write_lines(job.out / name, (map_words(line, split) for line in own))


def align_subwords(
    job: Job, source: Path, target: Path, max_length: int, aligner: dict[str, Any]
) -> None:
    links = align_corpus(source, target, max_length, AlignerSettings(**aligner), job.threads)
    write_links(job.out / _LINKS, links)
