"""The moses.ini of a freshly trained system, with the starting weights for tuning."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hybrid.engine.decode import feature as kinds
from hybrid.engine.decode.features import FeatureSet
from hybrid.engine.decode.paths import read_paths
from hybrid.engine.decode.settings import DecoderSettings
from hybrid.engine.edit.classes import CLASS_FEATURE
from hybrid.engine.recipe import Recipe
from hybrid.engine.tables.settings import FactorMap
from hybrid.experiment import layout
from hybrid.formats.class_table import CLASS_TABLE, FACTORS
from hybrid.formats.factors import format_factors
from hybrid.formats.ini_entries import feature_line, ini_lines, weight_line
from hybrid.formats.moses_ini import MosesIni

_NAMES = {
    kinds.TABLE: "TranslationModel",
    kinds.GENERATION: "GenerationModel",
    kinds.LANGUAGE_MODEL: "LM",
}


class _Weights(NamedTuple):
    """The defaults are those of train-model.perl."""

    word: float = -1
    phrase: float = 0.2
    table: Sequence[float] = (0.2, 0.2, 0.2, 0.2)
    reordering: float = 0.3
    distortion: float = 0.3
    language_models: float = 0.5  # together
    classes: float = 0.1


# An operation sequence model takes over much of the other features' work. These are rounded means
# of weights tuned for four languages.
_BESIDE_OPERATIONS = _Weights(-0.85, 0.4, (0.2, 0.25, 0.3, 0.05), 0.15, 0.05, 0.15, 0.2)
_OPERATIONS = [0.5, -0.13, 0.23, 0.06, 0.07]


class _Features:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.weights: list[str] = []
        self._counts: Counter[str] = Counter()

    def add(
        self, kind: str, weights: list[float], arguments: dict[str, object] | None = None
    ) -> None:
        name = str((arguments or {}).get("name", f"{_NAMES.get(kind, kind)}{self._counts[kind]}"))
        self._counts[kind] += 1
        self.lines.append(feature_line(kind, {"name": name, **arguments} if arguments else {}))
        self.weights.append(weight_line(name, weights))

    def add_table(
        self, kind: str, path: str, factors: FactorMap, weights: list[float], **more: object
    ) -> None:
        given, produced = map(format_factors, factors)
        arguments = {"input-factor": given, "output-factor": produced, "path": path}
        self.add(kind, weights, {"num-features": len(weights), **more, **arguments})


def untuned_ini(recipe: Recipe, highest_factor: int, path: Path) -> MosesIni:
    """Its input has at least `highest_factor`."""
    features, backoff = _features(recipe), recipe.decoding_graph_backoff.split()
    lines = ini_lines(
        {
            "input-factors": range(max(recipe.highest_source_factor, highest_factor) + 1),
            "mapping": [
                f"{number} {kind.upper()} {index}"
                for number, steps in enumerate(recipe.paths)
                for kind, index in steps + [("g", 0)] * recipe.has_word_classes
            ],
            **({"decoding-graph-backoff": backoff} if backoff else {}),
            "distortion-limit": [recipe.distortion_limit],
            "feature": features.lines,
            "weight": features.weights,
        }
    )
    return MosesIni.parse(lines, path)


def check_paths(ini: MosesIni) -> None:
    """Refuse before training what the decoder would refuse after it."""
    settings = DecoderSettings.read(ini)
    read_paths(ini, FeatureSet(ini), settings.input_factors, settings.output_factors)


def _features(recipe: Recipe) -> _Features:
    features, start = _Features(), _BESIDE_OPERATIONS if recipe.operation_order else _Weights()
    features.add(kinds.UNKNOWN_PENALTY, [1])
    features.add(kinds.WORD_PENALTY, [start.word])
    features.add(kinds.PHRASE_PENALTY, [start.phrase])
    for factors in recipe.translation_maps:
        features.add_table(kinds.TABLE, layout.phrase_table(factors), factors, list(start.table))
    for factors in recipe.generation_maps:
        features.add_table(kinds.GENERATION, layout.generation_table(factors), factors, [0.3, 0])
    for kind, factors in recipe.reordering_models:
        file, weights = (
            layout.reordering_table(kind, factors),
            [start.reordering] * kind.score_count,
        )
        features.add_table(kinds.REORDERING, file, factors, weights, type=f"{kind}-allff")
    features.add(kinds.DISTORTION, [start.distortion])
    share = start.language_models / len(recipe.language_models)
    models = [(factor, order, share) for factor, order in recipe.language_models]
    if recipe.has_word_classes:
        keys = {"name": CLASS_FEATURE, "tuneable": "false"}
        features.add_table(kinds.GENERATION, CLASS_TABLE, FactorMap((0,), FACTORS), [0], **keys)
        models += [(factor, layout.CLASS_ORDER, start.classes) for factor in FACTORS]
    for factor, order, weight in models:
        file = layout.language_model(factor, order)
        features.add(
            kinds.LANGUAGE_MODEL, [weight], {"factor": factor, "order": order, "path": file}
        )
    if recipe.operation_order:
        features.add_table(kinds.OPERATIONS, layout.OPERATION_MODEL, FactorMap(), _OPERATIONS)
    return features
