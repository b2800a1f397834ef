"""The methods by name."""

from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from hybrid.core.arrays import Array
from hybrid.core.errors import InputError
from hybrid.core.validation import OneOrMore, Settings
from hybrid.linguistics.senses.text import Text
from hybrid.linguistics.vectors import WordVectors, load_vectors
lazy from hybrid.linguistics.senses import classifier, encoder, lesk, pagerank
lazy from hybrid.linguistics.senses.encoding import encoder_named
lazy from hybrid.linguistics.senses.graph import Graph, graph_of

Method = Literal[
    "classifier",
    "encoder",
    "mfs",
    "static",
    "ppr",
    "ppr-w2w",
    "lesk++",
    "se-lesk",
    "distributional",
    "random",
]
NEEDS_SEMCOR = ("classifier", "encoder")


class MethodSettings(Settings):
    method: Method
    selection: bool = False
    expansion: bool = False
    vectors: str | None = None  # a word2vec file
    encoder: str | None = None
    relations: OneOrMore[str] = Field(default=[])  # files in UKB's format
    seed: int = 1

    @model_validator(mode="after")
    def _fit_the_method(self) -> Self:
        if (self.selection or self.expansion) and self.method not in ("lesk++", "se-lesk"):
            raise ValueError("selection and expansion belong to lesk++ and se-lesk; choose one")
        if self.encoder and self.method != "encoder":
            raise ValueError("an encoder serves only the method 'encoder'; choose that")
        if self.relations and self.method not in ("ppr", "ppr-w2w", "static"):
            raise ValueError("relations belong to ppr, ppr-w2w and static; choose one")
        return self


def default_method(language: str) -> Method:
    return "classifier" if language == "en" else "ppr"


def check_method(method: str, language: str) -> None:
    if method in NEEDS_SEMCOR and language != "en":
        raise InputError(
            f"the method '{method}' learns from English text, but this is '{language}'; use ppr"
        )


def disambiguate(text: Text, settings: MethodSettings, threads: int) -> Array:
    """Return the sense of each item."""
    check_method(settings.method, text.vocabulary.language)
    return text.choose(_scores(text, settings, threads) if len(text.targets) else np.empty(0))


def _scores(text: Text, settings: MethodSettings, threads: int) -> Array:
    def vectors() -> WordVectors:
        file = Path(settings.vectors) if settings.vectors else None
        return load_vectors(text.vocabulary.language, file)

    def graph() -> Graph:
        return graph_of(text.vocabulary.wordnet, list(map(Path, settings.relations)))

    selects, expands = settings.selection, settings.expansion
    match settings.method:
        case "classifier":
            return classifier.classify(text, vectors())
        case "encoder":
            model = encoder_named(settings.encoder or encoder.DEFAULT_ENCODER)
            known = encoder.CLASSIFIER_WEIGHT * classifier.classify(text, vectors())
            return known + encoder.likenesses(text, model, threads)
        case "mfs":
            return text.priors
        case "static":
            return pagerank.static(text, graph())
        case "ppr" | "ppr-w2w":
            return pagerank.personalized(text, graph(), threads, settings.method == "ppr-w2w")
        case "lesk++":
            return lesk.embedded(text, vectors(), selects, expands, threads)
        case "se-lesk":
            return lesk.simplified_extended(text, selects, vectors() if expands else None)
        case "distributional":
            return lesk.distributional(text, vectors())
        case "random":
            return np.random.default_rng(abs(settings.seed)).random(len(text.candidates))
