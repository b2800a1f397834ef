"""`hybrid add-table`: one more table in a build, retuned, with proof of whether it helps."""

import logging
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from hybrid.core.atomic import SCRATCH_PREFIX, check_writable
from hybrid.core.budget import Memory, limited
from hybrid.core.fingerprint import file_fingerprint, fingerprint
from hybrid.core.names import Name
from hybrid.core.threads import thread_count
from hybrid.core.validation import validated
from hybrid.engine.decode.source import Input
from hybrid.engine.edit.extending import Addition, extend
from hybrid.engine.moses.installation import Installation
from hybrid.engine.tune.settings import TuningSettings
from hybrid.evaluation.scoring import Evaluation, Scores, ScoringSettings
from hybrid.evaluation.test_set import TestSet
from hybrid.formats.factors import surface_of
from hybrid.formats.ini_editing import file_names, moved, with_paths
from hybrid.formats.moses_ini import MosesIni
from hybrid.formats.text import UTF8, require_file
from hybrid.system.folder import ModelFolder
from hybrid.system.languages import with_languages
from hybrid.system.translator import Translator
from hybrid.system.tuning import find_corpus, save_ini, tune_folder

log = logging.getLogger(__name__)


class Added(NamedTuple):
    ini: Path
    feature: str  # the name of the one that holds the table
    dev_bleu: dict[str, list[float]]  # of each tuning iteration: "after", and any "before"
    scores: Scores | None  # on the test set, of the systems "before" and "after"


def add_table(
    model: Name,
    table: Name,
    output: Name,
    *,
    mode: str = "alternative",
    name: str | None = None,
    input_factors: Sequence[int] | None = None,
    output_factors: Sequence[int] | None = None,
    weight: float = 0.5,
    dev: Name | None = None,
    test: Name | None = None,
    source: str | None = None,
    target: str | None = None,
    tokenized: bool = False,
    moses: Name | None = None,
    encoding: str = UTF8,
    memory: Memory = None,
    threads: int | None = None,
    **settings: Any,
) -> Added:
    """Write the new ini `output`: a moses.ini or a model folder, with one more table.

    `mode` is "alternative", "backoff", "required", "fill-up" or "interpolate", in which the table
    has this `weight`. With a `dev` corpus it is retuned, by the `settings` of `tune`. With a `test`
    corpus it is compared with a control, which lacks the table but is treated alike.
    """
    factors = {"input_factors": input_factors, "output_factors": output_factors}
    choices = {key: tuple(value) for key, value in factors.items() if value}
    how = validated(
        Addition, {"mode": mode, "name": name, "weight": weight, **choices}, "add-table"
    )
    tuning, threads = validated(TuningSettings, settings, "add-table"), thread_count(threads)
    folder, file = ModelFolder.open(model, source, target), require_file(Path(table))
    if moses:
        Installation.find(moses)
    if stem := dev or test:
        folder = with_languages(folder, Path(stem), encoding, [file])
    dev_files, test_files = (stem and find_corpus(folder, stem, encoding) for stem in (dev, test))
    corpora = {files: files.read() for files in (dev_files, test_files) if files}
    own = [folder.ini.path, file, *map(folder.ini.file_of, file_names(folder.ini))]
    texts = [path for files in corpora for path in (files.source, files.target)]
    check_writable(Path(output), inputs=own + texts)
    with (
        limited(memory),
        TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=Path(output).parent) as scratch,
    ):
        base = folder.pointed_to(moved(folder.ini, Path(output)))
        extended = extend(base, file, how, Path(scratch), threads)
        inis = {"after": extended.ini} | ({"before": extended.control} if test else {})
        dev_bleu, outputs, scores = {}, {}, None
        for label in inis:
            if dev_files:
                log.info("Tuning %s the table", "with" if label == "after" else "without")
                system = folder.with_ini(inis[label])
                tuned = tune_folder(system, dev_files, tokenized, tuning, threads, moses)
                inis[label], dev_bleu[label] = tuned.applied_to(inis[label]), tuned.dev_bleu
            if test_files:
                translator = Translator(folder.with_ini(inis[label]), threads, moses)
                given = Input(
                    corpora[test_files][0], str(test_files.source), conllu=test_files.conllu[0]
                )
                outputs[label] = translator.translate_input(given, tokenized)
        if test_files:
            lines = corpora[test_files][1]
            references = [[line] for line in (surface_of(lines) if tokenized else lines)]
            wanted = TestSet(str(test_files.target), references, folder.languages[1])
            systems = {label: [outputs[label]] for label in ("before", "after")}
            scores = Evaluation(wanted, systems, ScoringSettings(), threads).scores()
        save_ini(_with_files_kept(inis["after"], Path(scratch)))
    return Added(Path(output), extended.feature, dev_bleu, scores)


def _with_files_kept(ini: MosesIni, scratch: Path) -> MosesIni:
    """Move new files beside the ini, named by content so that no other ini's file is replaced."""

    def keep(name: str) -> str:
        made = ini.resolve(name)
        if made.parent.resolve() != scratch.resolve():
            return name
        parts = sorted(made.iterdir()) if made.is_dir() else [made]
        content = fingerprint(*map(file_fingerprint, parts))[:8]
        kept = ini.path.with_name(f"{made.stem}.{content}{made.suffix}")
        if not (kept.is_dir() and made.is_dir()):
            made.replace(kept)
        return str(Path(name).parent.with_name(kept.name))

    return with_paths(ini, keep)
