"""The steps from a system's files to tuned weights and translations."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hybrid.core.step import Job
from hybrid.engine.decode.source import Input
from hybrid.engine.tune.settings import TuningSettings
from hybrid.experiment.tracing import trace
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.json_file import write_json
from hybrid.formats.moses_ini import INI
from hybrid.formats.text import read_lines, write_lines
from hybrid.system.folder import DESCRIPTION, ModelFolder
from hybrid.system.translator import Translator
from hybrid.system.tuning import tune_folder

TUNING_LOG, OUTPUT, TRACE = "tuning.json", "output", "trace.json"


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
    given = Input(read_lines(source, encoding), str(source), conllu=conllu)
    with _gathered(files) as folder:
        translator = Translator(folder, job.threads, moses)
        with translator.search(given, tokenized, phrases=True) as search:
            best = [each[0] for each in search.lists]
            write_lines(job.out / OUTPUT, translator.finish(search, best))
        write_json(job.out / TRACE, trace(folder.ini, search.request, best), indent=None)


@contextmanager
def _gathered(files: dict[str, Path]) -> Iterator[ModelFolder]:
    """Present the files of several steps as one model folder, without copying them."""
    with TemporaryDirectory(prefix="hybrid-model-") as folder:
        for name, path in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).symlink_to(path.resolve())
        yield ModelFolder.open(folder)
