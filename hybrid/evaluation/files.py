"""`hybrid evaluate`: scoring files."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from hybrid.core.atomic import check_writable
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.core.validation import validated
from hybrid.evaluation.parts import labels_of, scores_by
from hybrid.evaluation.scoring import Evaluation, Scores, ScoringSettings
from hybrid.evaluation.test_set import Reader, TestSet
from hybrid.formats.conllu import conllu_beside
from hybrid.formats.glossary import read_glossary
from hybrid.formats.text import UTF8, read_lines
lazy from hybrid.evaluation.named_sets import named_test_set
lazy from hybrid.evaluation.report import page, view

Paths = Name | Sequence[Name]


def evaluate(
    references: Paths = (),
    hypotheses: Paths | Mapping[str, Paths] = (),
    *,
    test_set: str | None = None,
    language_pair: str | None = None,
    target: str | None = None,
    source: Name | None = None,
    by: str | Sequence[str] = (),
    documents: Name | None = None,
    domains: Name | None = None,
    glossary: Name | None = None,
    report: Name | None = None,
    tags: Name | None = None,
    frequencies: Name | None = None,
    encoding: str = UTF8,
    threads: int | None = None,
    **settings: Any,
) -> Scores:
    """Score files of detokenised output, testing each against the others.

    Systems are named by file; a mapping gives each a name, and one file or those of several
    tuning runs. `settings` are `metrics`, `significance`, `resamples`, `seed`, `tokenize` and
    `lowercase`. docs/evaluation.md describes the other arguments.
    """
    if isinstance(settings.get("metrics"), str):
        settings["metrics"] = [settings["metrics"]]
    checked, files = validated(ScoringSettings, settings, "evaluate"), named_files(hypotheses)
    given = {"src": source, "docid": documents, "domain": domains}
    paths = {key: Path(path) for key, path in given.items() if path}
    wanted = as_paths(references)
    if test_set:
        paths = named_test_set(test_set, language_pair) | paths
        wanted = [path for key, path in paths.items() if key.startswith("ref")] + wanted
    if not wanted:
        raise InputError("give a reference file, or a --test-set with its --language-pair")
    reader = Reader(wanted, encoding)
    test = reader.test_set(paths.get("src"), target)
    test = reader.with_labels(test, paths.get("docid"), paths.get("domain") or paths.get("genre"))
    test = _with_terms(_with_languages(test, language_pair), glossary, encoding)
    systems, units = reader.systems(files), [by] if isinstance(by, str) else list(by)
    if not systems:
        raise InputError("give at least one system's output, with -i")
    for unit in units:
        labels_of(test, unit)
    if report:
        others = [*paths.values(), *(path for each in files.values() for path in each)]
        check_writable(
            Path(report),
            [*wanted, *others, *as_paths([p for p in (glossary, tags, frequencies) if p])],
        )
        tagged = view.read_tags(Path(tags) if tags else conllu_beside(wanted[0]), test, encoding)
        training = read_lines(Path(frequencies), encoding) if frequencies else None
    evaluation = Evaluation(test, systems, checked, threads)
    scores = replace(
        evaluation.scores(), parts={unit: scores_by(evaluation, unit) for unit in units}
    )
    if report:
        page.write_report(
            Path(report), "Evaluation", [view.view_of(evaluation, scores, tagged, training)]
        )
    return scores


def _with_languages(test: TestSet, pair: str | None) -> TestSet:
    source, _, target = (pair or "").partition("-")
    if pair and not (source and target):
        raise InputError(f"the language pair is '{pair}'; write it like en-de")
    return replace(
        test,
        source_language=source or test.source_language,
        language=test.language or target or None,
    )


def _with_terms(test: TestSet, glossary: Name | None, encoding: str) -> TestSet:
    if not glossary:
        return test
    languages = test.source_language or "source", test.language or "target"
    return replace(test, terms=read_glossary(Path(glossary), *languages, encoding))


def as_paths(given: Paths) -> list[Path]:
    return [Path(given)] if isinstance(given, str | PathLike) else [Path(each) for each in given]


def named_files(given: Paths | Mapping[str, Paths]) -> dict[str, list[Path]]:
    """Name each system by its file, or by its path where those names repeat.

    The text `NAME=FILE` gives a name, and `NAME=FILE,FILE` the files of several runs.
    """
    if isinstance(given, Mapping):
        return {name: as_paths(paths) for name, paths in given.items()}
    paths = as_paths(given)
    are_distinct = len({path.name for path in paths}) == len(paths)
    files: dict[str, list[Path]] = {}
    for path in paths:
        name, _, listed = str(path).partition("=")
        if path.exists() or not (name and listed):
            name, listed = path.name if are_distinct else str(path), ""
        name = f"{name} ({len(files) + 1})" if name in files else name
        files[name] = as_paths(listed.split(",")) if listed else [path]
    return files


def read_outputs(
    source: Name, hypotheses: Paths | Mapping[str, Paths], encoding: str
) -> tuple[list[str], dict[str, list[str]]]:
    """Return a plain source text and each system's lines, for work that needs no reference."""
    reader = Reader([Path(source)], encoding)
    systems = reader.systems(named_files(hypotheses))
    return reader.lines_of(Path(source)), {name: runs[0] for name, runs in systems.items()}
