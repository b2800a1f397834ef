"""Checking how a build's tables work together."""

from itertools import combinations

import numpy as np

from hybrid.core.arrays import find_sorted
from hybrid.engine.check.findings import Findings
from hybrid.engine.check.tables import Survey
from hybrid.engine.decode import feature as kinds
from hybrid.engine.decode.feature import Feature
from hybrid.engine.decode.mapping import Step, paths_of, read_backoffs
from hybrid.engine.decode.paths import check_factors
from hybrid.engine.decode.settings import input_factors_of, output_factors_of
from hybrid.engine.edit.companions import reordering_models
from hybrid.engine.edit.outline import is_glue, kind_of, weights_of
from hybrid.formats.ini_editing import current_weights
from hybrid.formats.moses_ini import MosesIni

_ROUNDING = 0.002
_UNEVEN = 0.5  # alternatives whose weights are in a lower ratio than this


def check_paths(
    ini: MosesIni, features: dict[str, Feature], surveys: dict[str, Survey], found: Findings
) -> None:
    paths = paths_of(ini)
    used = {step.line.name for steps in paths.values() for step in steps}
    for line in ini.features():
        if (line.is_table or line.type == kinds.GENERATION) and line.name not in used:
            message = f"{line.name} is unreachable: no line of [mapping] uses it; add one"
            found.add("error", line.entry.place, message)
    if list(paths) != list(range(len(paths))):
        found.add("error", ini.sections["mapping"].place, "number the paths 0, 1, 2 without gaps")
    for steps in paths.values():
        if all(step.line.name in features for step in steps):
            with found.catching():
                chain = [features[step.line.name] for step in steps]
                factors = input_factors_of(ini), output_factors_of(ini)
                check_factors(ini, chain, list(features.values()), *factors)
        _check_required(steps, surveys, found)
    backoffs = dict(enumerate(read_backoffs(ini)))
    for section, count in (
        ("decoding-graph-backoff", len(backoffs)),
        ("max-chart-span", len(ini.entries("max-chart-span"))),
    ):
        if section in ini.sections and count != len(paths):
            message = (
                f"[{section}] has {count} value(s) for {len(paths)} path(s); give one for each"
            )
            found.add("warning", ini.sections[section].place, message)
    rivals = [steps for number, steps in paths.items() if not backoffs.get(number)]
    for steps in (steps for number, steps in paths.items() if backoffs.get(number)):
        _check_backoff(steps[0], surveys, found)
    with found.catching():
        _check_balance(ini, [steps for steps in rivals if not is_glue(steps[0].line)], found)
    with found.catching():
        for steps in [] if ini.is_chart else rivals:
            _check_reordering(ini, steps, surveys, found)


def _check_required(steps: list[Step], surveys: dict[str, Survey], found: Findings) -> None:
    tables = [step for step in steps if step.letter == "T" and step.line.name in surveys]
    for first, second in combinations(tables, 2):
        keys = surveys[first.line.name].sources, surveys[second.line.name].sources
        if first.input == second.input and not len(np.intersect1d(*keys)):
            found.add(
                "error",
                second.entry.place,
                f"{first.line.name} and {second.line.name} are both required but share no source, "
                "so neither is reachable; give the second a path number of its own",
            )


def _check_backoff(step: Step, surveys: dict[str, Survey], found: Findings) -> None:
    survey = surveys.get(step.line.name)
    if survey and (phrases := (survey.lengths > 1).sum()):
        found.add(
            "warning",
            step.line.entry.place,
            f"{step.line.name} is a back-off table, from which Moses takes only unknown single "
            f"words: {phrases} longer row(s) never apply; use `hybrid add-table --mode fill-up`",
        )


def _check_balance(ini: MosesIni, paths: list[list[Step]], found: Findings) -> None:
    def cost(steps: list[Step]) -> float:
        lines = [step.line for step in steps if step.letter == "T"]
        return sum(
            weights_of(ini, one)[at] for one in lines for at in kind_of(ini, one).probabilities
        )

    costs = [(cost(steps), steps[0].line) for steps in paths] if len(paths) > 1 else []
    weights = current_weights(ini)
    tuned = (line for line in ini.features() if line.type != kinds.UNKNOWN_PENALTY)
    size = sum(abs(weight) for line in tuned for weight in weights.get(line.name, ()))
    if abs(size - 1) < _ROUNDING:  # tuning scales weights so, and has set the balance itself
        return
    for total, line in costs:
        highest, rival = max(costs, key=lambda each: each[0])
        if total < _UNEVEN * highest:
            found.add(
                "warning",
                line.entry.place,
                f"the weights of {line.name} sum to {total:.3g} and those of {rival.name} to "
                f"{highest:.3g}. An alternative has 0 for the other's scores, so the smaller "
                "weights win; make them alike, or tune them",
            )


def _check_reordering(
    ini: MosesIni, steps: list[Step], surveys: dict[str, Survey], found: Findings
) -> None:
    first = steps[0]
    table = surveys.get(first.line.name)
    for model in reordering_models(ini) if table and len(steps) == 1 else ():
        is_comparable = (first.input, first.output) == tuple(zip(model.factors)) and all(
            line.name in surveys and "default-scores" not in line.arguments for line in model.lines
        )
        if table and is_comparable:
            field = "pairs" if model.kind.condition == "fe" else "sources"
            known = np.concatenate([getattr(surveys[line.name], field) for line in model.lines])
            missing = table.lines[find_sorted(np.sort(known), getattr(table, field)) < 0]
            for line in missing[:1]:
                found.add(
                    "warning",
                    f"{ini.file_of(first.line.arguments['path'])}:{line}",
                    f"{len(missing)} row(s) of {first.line.name}, from this one, are missing from "
                    f"{model.lines[0].name} and so pay no reordering cost; give it default-scores",
                )
