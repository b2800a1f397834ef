"""Translations for unknown words, through their senses and the wordnets (Oele, 2018, 8.4.2)."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import Field

from hybrid.core.errors import InputError
from hybrid.core.plugin import Plan, Plugin, Request
from hybrid.core.validation import Settings
from hybrid.engine.tables.word_pairs import word_counts, word_translations
from hybrid.formats.conllu import Sentence, Word
from hybrid.formats.factors import escape
from hybrid.formats.languages import base_language
from hybrid.formats.markup import map_free_runs, offered, words_outside_tags
from hybrid.linguistics.inflection import Inflector
from hybrid.linguistics.senses.methods import MethodSettings, default_method
from hybrid.linguistics.senses.running_text import senses_of_words
from hybrid.linguistics.senses.text import NO_SENSE
from hybrid.linguistics.wordnet.loading import load_wordnet
from hybrid.plugins.annotation import analyse_request

_OFFERS = 4
_OTHER_SENSES = 0.3  # their chance together, against the chosen one's
_SHORTEST = 3  # letters; shorter words are mostly abbreviations


class OovOptions(Settings):
    copy_chance: float = Field(0.3, ge=0, le=1)  # of keeping the word, against its best translation


class Oov(Plugin):
    Options = OovOptions
    turn = 2
    xml_input = "inclusive"
    needs_its_xml_mode = False  # no table competes for an unknown word

    def __init__(self, options: OovOptions) -> None:
        super().__init__(options)
        self._lexicon = cache(_Lexicon)

    def plan(self, plan: Plan) -> None:
        load_wordnet([plan.source, plan.target])  # so that a missing one stops the run at once

    def stored_options(self) -> dict[str, Any]:
        return self.options.model_dump()

    def annotate(self, request: Request, prepared: list[str]) -> list[str]:
        if not request.tables:
            raise InputError(
                f"{request.ini}: has no text table to tell unknown words by; remove plugins.oov"
            )
        lexicon = self._lexicon(tuple(map(str, request.languages)), tuple(request.tables))
        unknown = [set(lexicon.unknown(line)) for line in prepared]
        if not any(unknown):
            return prepared
        sentences = analyse_request(request, "auto", "tags")
        wanted = [at for at, own in enumerate(unknown) if own]
        senses = lexicon.senses([sentences[at] for at in wanted], request.threads)
        marked = list(prepared)
        for at, own in zip(wanted, senses, strict=True):
            offers = {}
            for place, (_, span) in enumerate(sentences[at].tokens):
                if place in unknown[at] and len(span) == 1 and own[span.start] != NO_SENSE:
                    word = sentences[at].words[span.start]
                    offers[place] = self._with_copy(
                        word, lexicon.translations(word, own[span.start])
                    )
            marked[at] = _marked(prepared[at], offers)
        return marked

    def _with_copy(self, word: Word, chances: dict[str, float]) -> dict[str, float]:
        has_copy = chances and self.options.copy_chance and not word.form[0].isupper()
        return {escape(word.form): self.options.copy_chance} | chances if has_copy else chances


def _marked(line: str, offers: dict[int, dict[str, float]]) -> str:
    return map_free_runs(
        line,
        lambda words, start: (
            offered("oov", w, offers.get(at, {})) for at, w in enumerate(words, start)
        ),
    )


class _Lexicon:
    def __init__(self, languages: tuple[str, ...], tables: tuple[Path, ...]) -> None:
        codes = list(map(base_language, languages))
        self._source, self._target = map(load_wordnet(codes).vocabulary, codes)
        self._known, self._counts = (word_counts(list(tables), side) for side in (0, 1))
        self._inflector = Inflector(codes, word_translations(tables))

    def unknown(self, line: str) -> Iterator[int]:
        """Yield the places of ordinary words that no table has."""
        before = "."
        for at, token in enumerate(words_outside_tags(line)):
            word = token.partition("|")[0]
            is_plain = word.islower() or (before in (".", "?", "!") and word.istitle())
            if word not in self._known and is_plain and word.isalpha() and len(word) >= _SHORTEST:
                yield at
            before = word

    def senses(self, sentences: list[Sentence], threads: int) -> list[list[int]]:
        settings = MethodSettings(method=default_method(self._source.language))
        return senses_of_words(sentences, self._source, settings, threads)

    def translations(self, word: Word, sense: int) -> dict[str, float]:
        """Return prepared phrases, with their chances against the best."""
        lemma = self._source.lemmas[sense].lower()
        if "_" in lemma or word.upos == "PROPN":  # the sense is a longer term's, or a name's
            return {}
        chances: dict[str, float] = defaultdict(float)
        for translation, chance in self._lemmas(sense):
            term = tuple(translation.split("_"))
            forms = [(term, 1.0)]
            if lemma != word.form.lower():
                variants = self._inflector.variants((lemma,), term)
                forms = [(e, p) for f, e, p in variants if f == (word.form.lower(),)] or forms
            for form, share in forms:
                chances[escape(" ".join(form))] += chance * share
        best = sorted(chances, key=chances.__getitem__, reverse=True)[:_OFFERS]
        return {each: chances[each] / chances[best[0]] for each in best}

    def _lemmas(self, chosen: int) -> Iterator[tuple[str, float]]:
        """The target wordnet may lack the `chosen` sense, so the word's others have a say too."""
        source, target = self._source, self._target
        entry = source.entry_of_sense[chosen]
        senses = range(source.offsets[entry], source.offsets[entry + 1])
        total = float(source.priors[senses].sum())
        for sense in senses:
            weight = (sense == chosen) + _OTHER_SENSES * float(source.priors[sense]) / total
            for member in target.senses_of(source.synsets[sense]):
                lemma = target.lemmas[member]
                yield lemma, weight * math.log(2 + self._counts[lemma]) * target.share_of(member)
