"""The settings of one system, and the presets that fill them in."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from hybrid.core.errors import InputError
from hybrid.core.validation import OneOrMore, validated
from hybrid.engine.align.settings import MAX_SENTENCE_LENGTH, AlignerSettings, Heuristic
from hybrid.engine.tables.settings import FactorMap, Smoothing
from hybrid.engine.tune.settings import TuningSettings
from hybrid.formats.arpa import MAX_ORDER
from hybrid.formats.reordering_type import ReorderingType

# The defaults of `Recipe` are the stock Moses recipe. Presets also have plugins.
_BEST = {
    "alignment_samplers": 3,
    "alignment_effort": 1.0,
    "smoothing": "kneser-ney",
    "reordering": "hier-mslr-bidirectional-fe",
    "operation_order": 5,
    "word_classes": 200,
    "typography": True,
    "tuning_iterations": 5,
}
PRESETS: dict[str, dict[str, Any]] = {"moses": {}, "best": _BEST, "max": _BEST}


def _written_like(pattern: str, example: str) -> AfterValidator:
    def check(text: str) -> str:
        text = "".join(text.split())
        if not re.fullmatch(pattern, text, re.ASCII):
            raise ValueError(f"write it like '{example}'")
        return text

    return AfterValidator(check)


_MAP = r"\d\d?(,\d\d?)*-\d\d?(,\d\d?)*"
_MAPS = rf"{_MAP}(\+{_MAP})*"
_MODEL = rf"\d\d?(:[1-{MAX_ORDER}])?"


class Recipe(TuningSettings):
    """docs/experiments.md describes each key."""

    preset: Literal["moses", "best", "max"] = "best"
    model: Literal["phrase", "hierarchical"] = "phrase"
    max_sentence_length: int = Field(80, ge=1, le=MAX_SENTENCE_LENGTH)
    symmetrization: Heuristic = "grow-diag-final-and"
    alignment_samplers: int = Field(1, ge=1, le=32)
    alignment_effort: float = Field(0.5, gt=0, le=100)
    alignment_null_prior: float = Field(0.2, gt=0, lt=1)
    alignment_stem_length: int = Field(0, ge=0)
    max_phrase_length: int = Field(7, ge=1, le=20)
    smoothing: Smoothing = "none"
    reordering: str = "msd-bidirectional-fe"
    distortion_limit: int = Field(6, ge=-1)
    lm_order: int = Field(5, ge=1, le=MAX_ORDER)
    monolingual: OneOrMore[str] = Field([])
    operation_order: int = Field(0, ge=0, le=MAX_ORDER)
    word_classes: int = Field(0, ge=0, le=2000)
    typography: bool = False
    neural_epochs: int | None = Field(None, ge=1, le=10_000)
    neural_minutes: float = Field(20.0, gt=0)
    alignment_factors: Annotated[str, _written_like(f"({_MAP})?", "1-1")] = ""
    lm_factors: Annotated[str, _written_like(rf"{_MODEL}(,{_MODEL})*", "0,2:7")] = "0"
    translation_factors: Annotated[str, _written_like(_MAPS, "0,2-0,2+1,2-0,2")] = "0-0"
    reordering_factors: Annotated[str, _written_like(_MAPS, "0-0")] = "0-0"
    generation_factors: Annotated[str, _written_like(f"({_MAPS})?", "1-0+1,2-0")] = ""
    decoding_steps: Annotated[str, _written_like(r"(t\d+([,:][tg]\d+)*)?", "t0:t1,g0")] = ""
    decoding_graph_backoff: str = Field("", pattern=r"^[0-9 ]*$")

    @classmethod
    def resolve(cls, values: Mapping[str, Any], place: str) -> Recipe:
        """Check a user's settings, and take the others from their preset."""
        preset = PRESETS.get(str(values.get("preset", "best")), {})
        return validated(cls, preset | dict(values), place)

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        try:
            _ = self.reordering_models
        except InputError as error:
            raise ValueError(str(error)) from None
        if self.model == "hierarchical" and (
            self.highest_source_factor
            or self.highest_target_factor
            or len(self.paths[0]) * len(self.paths) > 1
        ):
            raise ValueError("a hierarchical model has one table and no factors; remove those keys")
        counts = {"t": len(self.translation_maps), "g": len(self.generation_maps)}
        for kind, index in (step for path in self.paths for step in path):
            if index >= counts[kind]:
                raise ValueError(
                    f"decoding_steps uses {kind}{index} but there are {counts[kind]} such tables; "
                    "count them from 0"
                )
        if len(self.decoding_graph_backoff.split()) not in (0, len(self.paths)):
            raise ValueError(
                f"decoding_graph_backoff needs a number for each of the {len(self.paths)} paths "
                "of decoding_steps; write it like '0 1'"
            )
        return self

    @property
    def aligner(self) -> AlignerSettings:
        return AlignerSettings(
            self.symmetrization,
            self.alignment_samplers,
            self.alignment_effort,
            self.alignment_null_prior,
            self.alignment_stem_length,
        )

    @property
    def tuning(self) -> dict[str, Any]:
        return self.model_dump(include=set(TuningSettings.model_fields))

    @property
    def translation_maps(self) -> list[FactorMap]:
        return _parse_maps(self.translation_factors)

    @property
    def generation_maps(self) -> list[FactorMap]:
        return _parse_maps(self.generation_factors)

    @property
    def reordering_models(self) -> list[tuple[ReorderingType, FactorMap]]:
        names = (
            []
            if self.reordering == "none" or self.model == "hierarchical"
            else self.reordering.split(",")
        )
        kinds = [ReorderingType.parse(name.strip()) for name in names]
        return [
            (kind, factors) for factors in _parse_maps(self.reordering_factors) for kind in kinds
        ]

    @property
    def language_models(self) -> list[tuple[int, int]]:
        """The factor and order of each."""
        parts = [item.partition(":") for item in self.lm_factors.split(",")]
        return [(int(factor), int(order or self.lm_order)) for factor, _, order in parts]

    @property
    def has_word_classes(self) -> bool:
        """Target factors of its own leave no room: Moses is usually built for four."""
        return self.word_classes > 0 and not (self.highest_target_factor or self.generation_factors)

    def for_chart(self) -> Recipe:
        """Return it without the models that only a phrase-based search has."""
        return self.model_copy(update={"operation_order": 0, "word_classes": 0})

    @property
    def _bilingual_maps(self) -> list[FactorMap]:
        reordering = (factors for _, factors in self.reordering_models)
        return [*self.translation_maps, *reordering, *_parse_maps(self.alignment_factors)]

    @property
    def highest_source_factor(self) -> int:
        return max(max(factors.input) for factors in self._bilingual_maps)

    @property
    def highest_target_factor(self) -> int:
        sides = [factors.output for factors in self._bilingual_maps] + [
            sum(map_, ()) for map_ in self.generation_maps
        ]
        return max(*map(max, sides), *(factor for factor, _ in self.language_models))

    @property
    def backoff_tables(self) -> list[int]:
        """The phrase tables that only back-off paths use, and so only for single words."""
        levels = self.decoding_graph_backoff.split() or "0" * len(self.paths)
        first = [path for path, level in zip(self.paths, levels, strict=True) if not int(level)]
        always = {step for path in [self.paths[0], *first] for step in path}
        return sorted({at for path in self.paths for kind, at in set(path) - always if kind == "t"})

    @property
    def paths(self) -> list[list[tuple[str, int]]]:
        """The alternative chains of ("t" or "g", table); by default one chain of every table."""
        if not self.decoding_steps:
            tables = [("t", index) for index in range(len(self.translation_maps))]
            return [tables + [("g", index) for index in range(len(self.generation_maps))]]
        return [
            [(step[0], int(step[1:])) for step in path.split(",")]
            for path in self.decoding_steps.split(":")
        ]


def _parse_maps(text: str) -> list[FactorMap]:
    return [FactorMap.parse(item) for item in text.split("+") if item]
