"""A model's weights, arranged for the kernels. Tuning changes these and nothing else."""

import math
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.engine.decode import feature as kinds
from hybrid.engine.decode.features import FeatureSet

LN_10 = math.log(10)  # language models store log10; features are natural logarithms

LM_FEATURE = np.dtype(
    [
        ("factor", "i8"),
        ("column", "i8"),
        ("counts_unknown", "?"),  # whether the next column counts unknown words
        ("weight", "f8"),  # for a log10 score
        ("unknown_weight", "f8"),
    ],
    align=True,
)

# The column of a reordering model's score for each orientation; -1 if it lacks the direction.
REORDERING_FEATURE = np.dtype(
    [("hierarchical", "i8"), ("backward", "i8", (4,)), ("forward", "i8", (4,))], align=True
)


# Its scores are the log10 probability, then the gap width, gaps, open gaps and unlinked words.
OPERATION_FEATURE = np.dtype(
    [("column", "i8"), ("size", "i8"), ("weights", "f8", (5,))], align=True
)


class Weighting(NamedTuple):
    vector: Array  # float64 (n_features,)
    static: Array  # the same, but 0 for features that depend on an option's neighbours
    language_models: Array  # LM_FEATURE
    operations: Array  # OPERATION_FEATURE
    sparse: Array  # float64, by index in the model's sparse names
    reordering: Array  # REORDERING_FEATURE
    distortion_columns: Array  # int64
    distortion: float
    word_penalty: float
    scale: float  # the sum of the absolute weights, without that of the unknown-word penalty

    @property
    def models_only_cost(self) -> bool:
        """Whether no language model can raise a score."""
        used = self.language_models
        return bool((used["weight"] >= 0).all() and (used["unknown_weight"] <= 0).all())

    @classmethod
    def of(cls, features: FeatureSet, vector: Array) -> Weighting:
        vector, sparse = vector[: features.size], vector[features.size :]
        stateful = features.columns_of(*kinds.STATEFUL)
        scaled = ~features.columns_of(kinds.UNKNOWN_PENALTY)
        scaled[features.sparse_column] = False
        distortion = np.flatnonzero(features.columns_of(kinds.DISTORTION))
        return cls(
            vector=vector,
            static=vector * ~stateful,
            language_models=_language_models(features, vector),
            operations=_operations(features, vector),
            sparse=sparse,
            reordering=_reordering(features),
            distortion_columns=distortion,
            distortion=float(vector[distortion].sum()),
            word_penalty=float(vector[features.columns_of(kinds.WORD_PENALTY)].sum()),
            scale=float(np.abs(vector[scaled]).sum()),
        )


def _language_models(features: FeatureSet, vector: Array) -> Array:
    rows = [
        (
            lm.output[0],
            lm.start,
            lm.size > 1,
            vector[lm.start] * LN_10,
            vector[lm.columns][1:].sum(),
        )
        for lm in features.of_type(kinds.LANGUAGE_MODEL)
    ]
    return np.array(rows, LM_FEATURE)


def _operations(features: FeatureSet, vector: Array) -> Array:
    rows = [
        (model.start, model.size, np.pad(vector[model.columns], (0, 5 - model.size)))
        for model in features.of_type(kinds.OPERATIONS)
    ]
    return np.array(rows, OPERATION_FEATURE)


def _reordering(features: FeatureSet) -> Array:
    models = features.of_type(kinds.REORDERING)
    records = np.zeros(len(models), REORDERING_FEATURE)
    records["backward"] = records["forward"] = -1
    for record, model in zip(records, models, strict=True):
        kind = model.reordering
        assert kind
        record["hierarchical"] = kind.unit == "hier"
        for index, direction in enumerate(kind.directions):
            first = model.start + index * kind.class_count
            record[("backward", "forward")[direction]] = first + np.array(kind.classes)
    return records
