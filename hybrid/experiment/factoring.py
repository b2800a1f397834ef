"""`hybrid factors`: a factored corpus for Moses's own training."""

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hybrid.core.atomic import atomic_folder, require_new_folder
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.core.plugin import Plan
from hybrid.core.threads import thread_count
from hybrid.engine.decode.source import Input
from hybrid.engine.recipe import Recipe
from hybrid.experiment.config import Data, System
from hybrid.experiment.executor import Executor, LocalRunner
from hybrid.experiment.planning import plan_model
from hybrid.experiment.preflight import check_data
from hybrid.experiment.training_steps import read_model_text, write_cleaned
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.moses_ini import INI
from hybrid.formats.text import UTF8, as_lines, write_lines
from hybrid.system.folder import DESCRIPTION, SOURCE, TARGET, ModelFolder, truecaser_name
from hybrid.system.preparation import Preparation

_MOSES_KEYS = (
    "translation_factors",
    "generation_factors",
    "reordering_factors",
    "decoding_steps",
    "decoding_graph_backoff",
)


def write_factors(
    corpus: Name,
    source: str,
    target: str,
    output: Name,
    *,
    held_out: Sequence[Name] = (),
    factors: dict[str, Any] | None = None,
    tokenized: bool = False,
    alignment: Name | None = None,
    encoding: str = UTF8,
    threads: int | None = None,
) -> str:
    """Write a cleaned, factored and aligned corpus into the new folder `output`.

    `factors` are the plugin's options. Each `held_out` corpus gets a factored source and a prepared
    reference. Return the options with which train-model.perl uses the factors.
    """
    folder, threads = Path(output), thread_count(threads)
    tests = {f"{Path(stem).name}.": os.fspath(stem) for stem in as_lines(held_out)}  # type: ignore[arg-type]
    if len(tests) < len(held_out) or tests.keys() & {"train.", "lm."}:
        raise InputError("factors: each held-out corpus needs a name of its own, other than train")
    values = {
        "train": os.fspath(corpus),
        "test": tests,
        "alignment": alignment and os.fspath(alignment),
    }
    text = {"source": source, "target": target, "tokenized": tokenized, "encoding": encoding}
    data = Data.resolve(values | text, Path(), "factors")
    settings = {"plugins": {"factors": factors or {}}}
    system = System.resolve("factors", settings, "factors", Path(), "hybrid", None)
    require_new_folder(folder)
    check_data(data, [system])
    plan, model = plan_model(data, system)
    needed = [INI, DESCRIPTION, *plan.files, *map(truecaser_name, (source, target))]
    assert plan.links
    training = [*plan.corpus.values(), plan.links, plan.model_text or plan.corpus["target"]]
    with atomic_folder(folder) as scratch, TemporaryDirectory(dir=scratch) as store:
        executor = Executor([*training, *(model[name] for name in needed)], Path(store))
        executor.run(LocalRunner(threads))
        _write_training(scratch, plan, *map(executor.path, training))
        for name in needed:
            shutil.copyfile(executor.path(model[name]), Path(store, name))
        preparation = Preparation(ModelFolder.open(store), threads)
        for name, files in data.tests.items():
            _write_held_out(
                [scratch / f"{name}{c}" for c in (source, target)], files, preparation, tokenized
            )
    flags = [(f"--{key.replace('_', '-')}", plan.recipe[key]) for key in _MOSES_KEYS]
    return shlex.join(word for flag in flags if flag[1] for word in flag)


def _write_training(
    folder: Path, plan: Plan, source: Path, target: Path, links: Path, text: Path
) -> None:
    recipe = Recipe.resolve(plan.recipe, "factors")
    paths = [folder / f"train.{suffix}" for suffix in (plan.source, plan.target, "links")]
    write_cleaned(paths, source, target, links, recipe.max_sentence_length)
    for factor, _ in recipe.language_models:
        write_lines(folder / f"lm.{factor}.{plan.target}", read_model_text(text, factor).decode())


def _write_held_out(
    paths: list[Path], corpus: CorpusFiles, preparation: Preparation, tokenized: bool
) -> None:
    sides = zip(corpus.read(), (corpus.source, corpus.target), corpus.conllu, strict=True)
    given = [Input(lines, str(path), conllu=conllu) for lines, path, conllu in sides]
    write_lines(paths[SOURCE], preparation.source(given[SOURCE], tokenized)[1].lines)
    write_lines(paths[TARGET], preparation.reference(given[TARGET], tokenized).lines)
