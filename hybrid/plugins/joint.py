"""Rescoring with neural joint models, which `preset = "best"` does."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from hybrid.core.archive import read_archive, write_archive
from hybrid.core.arrays import Array
from hybrid.core.errors import ModelError
from hybrid.core.lists import LENGTH, Lists
from hybrid.core.plugin import Plan, Plugin
from hybrid.core.sentences import Sentences
from hybrid.core.step import Job, Step
from hybrid.core.validation import Settings
from hybrid.engine.joint.models import FORMAT_VERSION, JointModels, train_joint_models
from hybrid.engine.tables.aligned_corpus import read_aligned, surface
from hybrid.formats.text import require_file
from hybrid.plugins.annotation import require_corpus
lazy from hybrid.linguistics.word_classes import cluster

MODELS = "joint-models.npz"
_CLASSES = 200
_WEIGHTS = {
    "JointForward": 0.025,
    "JointBackward": 0.03,
    "JointInverse": 0.025,
    "JointOrder": 0.045,
    LENGTH: -0.11,  # the scores of word choice are mostly positive
}


class JointOptions(Settings):
    epochs: int = Field(3, ge=1, le=100)
    n_best: int = Field(100, ge=2, le=10_000)


class Joint(Plugin):
    Options = JointOptions
    comes_last = True
    turn = 1

    def plan(self, plan: Plan) -> None:
        require_corpus(plan, "joint")
        settings = {"max_length": plan.recipe["max_sentence_length"], "epochs": self.options.epochs}
        step = Step("joint models", train_joint, **plan.corpus, links=plan.links, **settings)
        plan.files[MODELS] = step / MODELS

    def stored_options(self) -> dict[str, Any]:
        return {"n_best": self.options.n_best}

    def scorer(self, model: Path) -> _Scorer:
        models = read_archive(require_file(model / MODELS), JointModels)
        if models.format != FORMAT_VERSION:
            raise ModelError(f"{model / MODELS}: has format {models.format}; upgrade hybrid")
        return _Scorer(models.as_type(np.float32), self.options.n_best)


class _Scorer:
    weights: Mapping[str, float] = _WEIGHTS

    def __init__(self, models: JointModels, list_size: int) -> None:
        self._models, self.list_size = models, list_size

    def scores(self, lists: Lists) -> dict[str, Array]:
        return self._models.scores(lists)


def train_joint(
    job: Job, source: Path, target: Path, links: Path, max_length: int, epochs: int
) -> None:
    corpus = surface(read_aligned(source, target, links, max_length))
    models = train_joint_models(corpus, list(map(_classes, corpus[:2])), epochs, job.threads)
    write_archive(job.out / MODELS, models.as_type(np.float16))


def _classes(text: Sentences) -> dict[str, int]:
    lower = text.map_words(str.lower)
    counts = lower.counts().tolist()
    rows = zip(lower.words, cluster(lower, _CLASSES).tolist(), counts, strict=True)
    return {word: own for word, own, count in rows if count > 1}
