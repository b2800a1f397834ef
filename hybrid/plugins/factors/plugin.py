"""The plugin's two halves."""

import logging
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from hybrid.core.errors import InputError, ModelError
from hybrid.core.plugin import Plan, Plugin, Request
from hybrid.core.translation import Translation
from hybrid.engine.recipe import Recipe
from hybrid.formats.languages import base_language
from hybrid.formats.markup import words_outside_tags
from hybrid.linguistics.resources import catalogue
from hybrid.linguistics.senses.methods import default_method
from hybrid.plugins.annotation import analyse_request, require_corpus
from hybrid.plugins.factors.columns import Factorer, meanings_of
from hybrid.plugins.factors.options import MOSES_FACTORS, SENSE_COLUMNS, FactorOptions
from hybrid.plugins.factors.planning import SIDES, Planner
from hybrid.plugins.factors.steps import Words

_PATH_KEYS = {
    "translation_factors",
    "generation_factors",
    "decoding_steps",
    "decoding_graph_backoff",
}
_STORED = {"source", "substitute", "rules", "terms", "wsd", "analyser"}

log = logging.getLogger(__name__)


class Factors(Plugin):
    Options = FactorOptions

    def __init__(self, options: FactorOptions) -> None:
        super().__init__(options)
        self._settled: dict[str, Any] = {}  # what training decided for the translation half
        self._loaded = cache(self._load)

    def plan(self, plan: Plan) -> None:
        require_corpus(plan, "factors")
        codes = map(base_language, (plan.source, plan.target))
        if not all(catalogue.wordnet(code).is_available for code in codes):
            self.options = self.options.without_default_senses()
        planner = Planner(plan, self.options)
        planner.factored_corpus()
        self._fill_recipe(plan)
        plan.files |= {_file_name(name): file for name, file in planner.tables("source").items()}
        terms = {
            f"terms.{at}{''.join(p.suffixes[-2:])}": p for at, p in enumerate(planner.terms, 1)
        }
        plan.files |= terms
        settled: dict[str, Any] = {"terms": list(terms), "wsd": planner.method("source")}
        if self.options.needs("source") - {"class"} and "source" not in plan.conllu:
            settled["analyser"] = planner.analyser("source").kind
        self._settled = settled

    def _fill_recipe(self, plan: Plan) -> None:
        """The system's own settings come first. Tables and paths are taken or left together."""
        own = self.options.recipe(plan.recipe["lm_order"])
        taken = plan.chosen | _PATH_KEYS if plan.chosen & _PATH_KEYS else plan.chosen
        plan.recipe |= {key: value for key, value in own.items() if key not in taken}
        recipe = Recipe.resolve(plan.recipe, "plugins.factors")
        used = recipe.highest_source_factor, recipe.highest_target_factor
        for side, highest in zip(SIDES, used, strict=True):
            columns = self.options.columns(side)
            if highest >= len(columns):
                raise InputError(
                    f"plugins.factors: the settings use {side} factor {highest}, but the columns "
                    f"are {', '.join(columns)}; count them from 0"
                )
            if highest >= MOSES_FACTORS:
                log.warning(
                    "Moses takes %d factors a side, unless compiled for more.", MOSES_FACTORS
                )

    def stored_options(self) -> dict[str, Any]:
        columns = {"source": self.options.columns("source")}
        return self.options.model_dump(include=_STORED) | columns | self._settled

    def annotate(self, request: Request, prepared: list[str]) -> list[str]:
        options, needs = self.options, self.options.needs("source")
        source, target = (base_language(str(code)) for code in request.languages)
        factorer, vocabulary = self._loaded(request.model, source, target)
        sentences = (
            analyse_request(request, options.analyser, "tags") if needs - {"class"} else None
        )
        method = options.wsd or default_method(source)
        meanings = vocabulary and meanings_of(sentences or [], vocabulary, method, request.threads)
        return factorer.factor(prepared, sentences, meanings)

    def _load(self, model: Path, source: str, target: str) -> tuple[Factorer, Any]:
        options, needs = self.options, self.options.needs("source")
        if any(Path(name).name != name for name in options.terms):
            raise ModelError(f"{model}: its term lists must lie in its own folder; train it again")
        wanted = {
            "classes": "class" in needs,
            "representatives": "representative-lemma" in needs,
            "rules": options.rules,
        }
        tables = {name: model / _file_name(name) for name, is_used in wanted.items() if is_used}
        factorer = Factorer.load(options.columns("source"), options.substitute, tables)
        words = Words(source, [source, target], [model / name for name in options.terms])
        return factorer, words.load() if needs & SENSE_COLUMNS else None

    def choose(self, request: Request, lists: list[list[Translation]]) -> list[list[Translation]]:
        """The decoder copies factor 0 of an unknown word. Make a substitute there readable."""
        if not self.options.follows_paper:
            return lists
        return list(map(self._readable, lists, request.prepared, request.tokens, strict=True))

    def _readable(self, found: list[Translation], prepared: str, tokens: str) -> list[Translation]:
        forms = (
            [word.partition("|")[0] for word in words_outside_tags(line)]
            for line in (prepared, tokens)
        )
        is_synset = self.options.substitute == "synset"
        spelt = {
            given: [typed] if is_synset and given[-2:-1] == "-" else given.split("_")
            for given, typed in zip(*forms, strict=True)
            if given.lower() != typed.lower()
        }
        return [
            replace(each, words=tuple(" ".join(spelt.get(word, [word])) for word in each.words))
            for each in found
        ]


def _file_name(table: str) -> str:
    return f"{table}.tsv"
