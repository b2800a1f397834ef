"""The steps from a system's files to tuned weights and translations."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from hybrid.core.shards import cut, map_shards, shard_count
from hybrid.core.step import Job
from hybrid.engine.decode.source import Input
from hybrid.engine.tune.settings import TuningSettings
from hybrid.experiment.tracing import Traced, trace
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.json_file import write_json
from hybrid.formats.moses_ini import INI
from hybrid.formats.text import read_lines, write_lines
from hybrid.system.folder import DESCRIPTION, ModelFolder
from hybrid.system.translator import Translator
from hybrid.system.tuning import tune_folder

TUNING_LOG, OUTPUT, TRACE = "tuning.json", "output", "trace.json"
_FEWEST_LINES = 10  # in a shard


def configure(job: Job, ini: list[str], description: dict[str, Any]) -> None:
    write_lines(job.out / INI, ini)
    write_json(job.out / DESCRIPTION, description)


def tune(
    job: Job,
    files: dict[str, Path],
    source: Path,
    reference: Path,
    conllu: list[Path | None],
    tokenized: bool,
    encoding: str,
    settings: dict[str, Any],
    moses: str | None,
) -> None:
    dev = CorpusFiles(source, reference, encoding, conllu)
    with _gathered(files) as folder:
        tuned = tune_folder(folder, dev, tokenized, TuningSettings(**settings), job.threads, moses)
    write_lines(job.out / INI, tuned.applied_to(folder.ini).lines)
    scores = {"dev_bleu": tuned.dev_bleu, "rescored_bleu": tuned.rescored_bleu}
    write_json(job.out / TUNING_LOG, settings | scores)


def translate(
    job: Job,
    files: dict[str, Path],
    source: Path,
    conllu: Path | None,
    tokenized: bool,
    encoding: str,
    moses: str | None,
) -> None:
    lines = read_lines(source, encoding)
    with _gathered(files) as folder:
        translator = Translator(folder, job.threads, moses)
        is_divisible = translator.is_interactive and not conllu
        runs = cut(np.ones(len(lines)), shard_count(len(lines) * is_divisible, inf, _FEWEST_LINES))
        shards = [Input(lines[run], str(source), run.start, conllu) for run in runs]
        if len(shards) == 1:
            done = _translated(translator, tokenized, shards[0])
        else:
            done = list(
                chain(*map_shards(partial(_elsewhere, files, job.threads, tokenized), shards))
            )
        write_lines(job.out / OUTPUT, (line.output for line in done))
        write_json(job.out / TRACE, trace(folder.ini, done), indent=None)


def _elsewhere(files: dict[str, Path], threads: int, tokenized: bool, given: Input) -> list[Traced]:
    with _gathered(files) as folder:
        return _translated(Translator(folder, threads), tokenized, given)


def _translated(translator: Translator, tokenized: bool, given: Input) -> list[Traced]:
    with translator.search(given, tokenized, phrases=True) as search:
        best, request = [each[0] for each in search.lists], search.request
        output = translator.finish(search, best)
    return list(
        map(Traced, request.tokens, request.prepared, request.notes, best, output, strict=True)
    )


@contextmanager
def _gathered(files: dict[str, Path]) -> Iterator[ModelFolder]:
    """Present the files of several steps as one model folder, without copying them."""
    with TemporaryDirectory(prefix="hybrid-model-") as folder:
        for name, path in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).symlink_to(path.resolve())
        yield ModelFolder.open(folder)
