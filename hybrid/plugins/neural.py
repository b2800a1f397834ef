"""Rescoring with the models of the `neural` extra."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from hybrid.core.archive import write_archive
from hybrid.core.arrays import Array
from hybrid.core.extras import optional
from hybrid.core.lists import LENGTH, Lists
from hybrid.core.plugin import Plan, Plugin
from hybrid.core.step import File, Job, Step
from hybrid.core.validation import OneOrMore, Settings
from hybrid.engine.neural_settings import Effort, LanguageModelKind
from hybrid.formats.factors import surface_of
from hybrid.formats.text import read_lines, require_file
from hybrid.plugins.annotation import require_corpus
lazy from hybrid.engine.neural.language_models import NeuralLanguageModel
lazy from hybrid.engine.neural.translation import NeuralTranslation

_FILE = "model.npz"
_WEIGHT = 0.04  # of a log probability, before tuning
_LOG_PROBABILITY = {"transformer": 1.0, "lstm": 3.0, "feedforward": 3.0}  # less this for a word


class NeuralOptions(Settings):
    models: OneOrMore[Literal["transformer", "lstm", "feedforward"]] = Field(
        ["transformer"], min_length=1
    )
    n_best: int = Field(100, ge=2, le=10_000)


class Neural(Plugin):
    Options = NeuralOptions
    comes_last = True
    turn = 1

    def plan(self, plan: Plan) -> None:
        for kind in self.options.models:
            plan.files[_name(kind)] = neural_model(plan, kind, plan.corpus, "neural")

    def stored_options(self) -> dict[str, Any]:
        return self.options.model_dump()

    def scorer(self, model: Path) -> _Scorer:
        return _Scorer(self.options, model)


class _Scorer:
    def __init__(self, options: NeuralOptions, folder: Path) -> None:
        self.list_size = options.n_best
        self._models = {
            f"Neural{kind.title()}": _loaded(kind, require_file(folder / _name(kind)))
            for kind in options.models
        }
        length = _WEIGHT * sum(_LOG_PROBABILITY[kind] for kind in set(options.models))
        self.weights: Mapping[str, float] = dict.fromkeys(self._models, _WEIGHT) | {LENGTH: length}

    def scores(self, lists: Lists) -> dict[str, Array]:
        return {name: score(lists) for name, score in self._models.items()}


def neural_model(plan: Plan, kind: str, corpus: dict[str, File], plugin: str) -> File:
    """Plugins that ask for the same model share it."""
    require_corpus(plan, plugin)
    optional("torch", f"plugins.{plugin}")
    effort = Effort.of(kind, plan.recipe["neural_epochs"], plan.recipe["neural_minutes"])
    if kind == "transformer":
        return Step("Transformer", train_transformer, **corpus, effort=effort.model_dump()) / _FILE
    arguments = {"text": plan.model_text or corpus["target"], "effort": effort.model_dump()}
    return Step(f"{kind} language model", train_language_model, kind=kind, **arguments) / _FILE


def _name(kind: str) -> str:
    return f"neural-{kind}.npz"


def _loaded(kind: str, path: Path) -> Callable[[Lists], Array]:
    if kind == "transformer":
        return NeuralTranslation.load(path).scores
    model = NeuralLanguageModel.load(path)
    return lambda lists: model.scores(lists.targets)


def train_transformer(job: Job, source: Path, target: Path, effort: dict[str, Any]) -> None:
    sources, targets = (surface_of(read_lines(path)) for path in (source, target))
    model = NeuralTranslation.train(sources, targets, Effort(**effort), job.threads)
    write_archive(job.out / _FILE, model.saved())


def train_language_model(
    job: Job, text: Path, kind: LanguageModelKind, effort: dict[str, Any]
) -> None:
    lines = list(filter(None, surface_of(read_lines(text))))
    NeuralLanguageModel.train(lines, kind, Effort(**effort), job.threads).save(job.out / _FILE)
