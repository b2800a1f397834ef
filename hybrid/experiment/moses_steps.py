"""Tables and language models made by an installed Moses, under the names that ours have."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hybrid.core.step import Job
from hybrid.engine.moses.installation import Installation, require_plain
from hybrid.engine.recipe import Recipe
from hybrid.experiment import layout
from hybrid.experiment.training_steps import MODEL, read_model_text, write_cleaned
from hybrid.formats.text import write_lines

_SMOOTHING = {"good-turing": "--GoodTuring", "kneser-ney": "--KneserNey"}
_SORTING_MEMORY = "1G"


def build_tables(
    job: Job, source: Path, target: Path, links: Path, settings: dict[str, Any], moses: str
) -> None:
    recipe, installation = Recipe(**settings), Installation.find(moses)
    # train-model.perl mixes up the orientations of several reordering models, so each has a run.
    for kind in sorted({str(kind) for kind, _ in recipe.reordering_models}) or [""]:
        with _workshop() as work:
            copies = [work / f"corpus.{suffix}" for suffix in ("f", "e", "links")]
            write_cleaned(copies, source, target, links, recipe.max_sentence_length)
            (work / "model").mkdir()
            options = {
                "translation-factors": recipe.translation_factors,
                "reordering": kind,
                "reordering-factors": kind and recipe.reordering_factors,
                "generation-factors": recipe.generation_factors,
                "score-options": _SMOOTHING.get(recipe.smoothing),
                "max-phrase-length": recipe.max_phrase_length,
                "cores": job.threads,
            }
            installation.run(
                *(
                    "scripts/training/train-model.perl",
                    "-root-dir",
                    work,
                    "-corpus",
                    work / "corpus",
                ),
                *("-f", "f", "-e", "e", "-alignment-file", work / "corpus", "-alignment", "links"),
                *("-first-step", 4, "-last-step", 8),
                *(f"--{key}={value}" for key, value in options.items() if value),
                folder=work,
            )
            for theirs, ours in _names(recipe, kind).items():
                # It names the factors only if there are others than the surface form.
                made = (work / "model" / name for name in (theirs, ours))
                shutil.move(next(filter(Path.exists, made), theirs), job.out / ours)


def _names(recipe: Recipe, kind: str) -> dict[str, str]:
    names = {}
    for factors in recipe.translation_maps:
        names[f"phrase-table.{factors}.gz"] = layout.phrase_table(factors)
        for name in layout.lexical_tables(factors):
            names[f"lex.{factors}{Path(name).suffix}"] = name
    for model, factors in recipe.reordering_models:
        if str(model) == kind:
            names[f"reordering-table.{factors}.{kind}.gz"] = layout.reordering_table(model, factors)
    return names | {name: name for name in map(layout.generation_table, recipe.generation_maps)}


def build_language_model(job: Job, text: Path, factor: int, order: int, moses: str) -> None:
    installation = Installation.find(moses)
    with _workshop() as work:
        write_lines(work / "text", read_model_text(text, factor).decode())
        flags = "-o", order, "-S", _SORTING_MEMORY, "-T", work, "--discount_fallback"
        installation.run("bin/lmplz", *flags, "--text", "text", "--arpa", "arpa", folder=work)
        installation.run("bin/build_binary", "arpa", (job.out / MODEL).absolute(), folder=work)


@contextmanager
def _workshop() -> Iterator[Path]:
    with TemporaryDirectory(prefix="hybrid-moses-") as name:
        yield require_plain(Path(name))
