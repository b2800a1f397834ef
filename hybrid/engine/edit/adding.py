"""Naming one more table or language model in a moses.ini. No file is written here."""

import math
from operator import sub
from typing import Literal, NamedTuple

from hybrid.core.errors import InputError
from hybrid.engine.decode.feature import LANGUAGE_MODEL, PHRASE_PENALTY, TABLE
from hybrid.engine.decode.mapping import Step, paths_of, read_backoffs
from hybrid.engine.decode.settings import RULE_SPAN, input_factors_of, output_factors_of
from hybrid.engine.edit.outline import (
    free_name,
    is_glue,
    kind_of,
    scored_factors,
    weights_of,
)
from hybrid.formats.factors import Factors, format_factors
from hybrid.formats.ini_editing import with_entries, with_weights
from hybrid.formats.ini_entries import feature_line
from hybrid.formats.moses_ini import FeatureLine, MosesIni
from hybrid.formats.rescoring import corrected, rescoring_weights, with_rescoring_weights
from hybrid.formats.table_kind import TableKind

Role = Literal["alternative", "backoff", "required"]
_ADDED_MODEL_SHARE = 0.2  # of the first language model's weight


class NewTable(NamedTuple):
    path: str  # as the ini is to name it
    kind: TableKind
    input: Factors | None = None  # by default, those of a table with as many
    output: Factors | None = None
    name: str | None = None
    type: str = TABLE
    weight: float | None = None  # of each score, if they are not to be like its rival's
    span: int = RULE_SPAN


def with_table(ini: MosesIni, table: NewTable, role: Role = "alternative") -> MosesIni:
    """Add the table as the last feature, with weights that favour neither it nor its rival."""
    paths = paths_of(ini)
    steps = rival_path(ini, table)
    given, made = _factors(ini, table, steps[0])
    index = sum(line.is_table for line in ini.features())
    rival = steps[0].line
    rival_weights, kinds = weights_of(ini, rival), (kind_of(ini, rival), table.kind)
    further = rescoring_weights(ini)
    weights = _fair_weights(rival_weights, *kinds)
    rescored = _fair_weights(list(corrected(rival_weights, further.get(rival.name))), *kinds)
    corrections = tuple(map(sub, rescored, weights, strict=True))
    weights = weights if table.weight is None else [table.weight] * len(weights)
    if role != "required" and not table.kind.penalties:
        ini = _with_shared_penalty(ini, rival)
    if role == "required":
        ini = _with_last_step(ini, f"T {index}")
    else:
        later = _later_steps(ini, steps[1:], made, table.path)
        number = max(paths) + 1
        mapping = [f"T {index}", *(f"{step.letter} {step.number}" for step in later)]
        ini = with_entries(ini, "mapping", (f"{number} {step}" for step in mapping))
        ini = _with_path_settings(ini, number, role, table.span)
    name = _checked_name(ini, table.name) or free_name(ini, "TranslationModel", index)
    arguments = {"name": name, "num-features": table.kind.scores, "path": table.path}
    arguments |= {"input-factor": format_factors(given), "output-factor": format_factors(made)}
    arguments |= {key: rival.arguments[key] for key in rival.arguments.keys() & {"table-limit"}}
    ini = with_entries(ini, "feature", [feature_line(table.type, arguments)])
    ini = with_rescoring_weights(ini, further | {name: corrections})
    return with_weights(ini, {name: weights})


def with_language_model(ini: MosesIni, path: str, order: int, factor: int) -> MosesIni:
    models = [line for line in ini.features() if line.type == LANGUAGE_MODEL]
    name = free_name(ini, "LM", len(models))
    weight = _ADDED_MODEL_SHARE * (weights_of(ini, models[0])[0] if models else 0.5)
    arguments = {"name": name, "factor": factor, "order": order, "path": path}
    ini = with_entries(ini, "feature", [feature_line(LANGUAGE_MODEL, arguments)])
    return with_weights(ini, {name: [weight]})


def rival_path(ini: MosesIni, table: NewTable) -> list[Step]:
    """Return the path whose first table is most like the new one; of equals, the earliest."""

    def likeness(steps: list[Step]) -> tuple[bool, bool, bool]:
        first, kind = steps[0], table.kind
        return (
            not is_glue(first.line),
            first.input == table.input if table.input else len(first.input) == kind.source_factors,
            first.output == table.output
            if table.output
            else len(first.output) == kind.target_factors,
        )

    return max(paths_of(ini).values(), key=likeness)


def _factors(ini: MosesIni, table: NewTable, rival: Step) -> tuple[Factors, Factors]:
    made = [factor for steps in paths_of(ini).values() for step in steps for factor in step.output]
    sides = (
        ("input", table.input, table.kind.source_factors, rival.input, input_factors_of(ini)),
        ("output", table.output, table.kind.target_factors, rival.output, sorted(set(made))),
    )
    chosen = []
    for side, stated, size, rivals, known in sides:
        factors = stated or (rivals if len(rivals) == size else tuple(known[:size]))
        if len(factors) > size or (len(factors) < size and not stated):
            raise InputError(
                f"{table.path}: its {side} words have {size} factor(s) but the build has "
                f"{len(factors)}; say which to use with --{side}-factors"
            )
        chosen.append(factors)
    for factor in set(chosen[0]) - set(input_factors_of(ini)):
        raise InputError(f"{ini.path}: the input has no factor {factor}; correct --input-factors")
    return chosen[0], chosen[1]


def _later_steps(ini: MosesIni, steps: list[Step], made: Factors, name: str) -> list[Step]:
    """Return the steps of the rival's path that supply the factors that the new table lacks."""
    kept, produced = [], set(made)
    for step in steps:
        if set(step.output) - produced and (step.letter == "T" or set(step.input) <= produced):
            kept.append(step)
            produced |= set(step.output)
    for factor in (scored_factors(ini) | {output_factors_of(ini)[0]}) - produced:
        raise InputError(
            f"{name}: gives target factor(s) {format_factors(made)}, but {ini.path} also needs "
            f"{factor}; add that factor to the table's target words"
        )
    return kept


def _with_last_step(ini: MosesIni, step: str) -> MosesIni:
    """End every path with this step."""
    lines = list(ini.lines)
    ends = {steps[-1].entry.row: number for number, steps in paths_of(ini).items()}
    for row in sorted(ends, reverse=True):
        lines.insert(row + 1, f"{ends[row]} {step}")
    return MosesIni.parse(lines, ini.path)


def _with_path_settings(ini: MosesIni, number: int, role: Role, span: int) -> MosesIni:
    """Extend the sections that have one value for each path."""
    if role == "backoff" or "decoding-graph-backoff" in ini.sections:
        values = [0] * (number - len(read_backoffs(ini))) + [int(role == "backoff")]
        ini = with_entries(ini, "decoding-graph-backoff", values)
    if ini.is_chart and "max-chart-span" in ini.sections:
        missing = number + 1 - len(ini.entries("max-chart-span"))
        ini = with_entries(ini, "max-chart-span", [*[RULE_SPAN] * (missing - 1), span][:missing])
    return ini


def _checked_name(ini: MosesIni, wanted: str | None) -> str | None:
    taken = {line.name for line in ini.features()}
    if wanted and (wanted in taken or not (wanted.isascii() and wanted.isalnum())):
        raise InputError(f"cannot name the table '{wanted}'; give a new name of letters and digits")
    return wanted


def _fair_weights(weights: list[float], rival: TableKind, own: TableKind) -> list[float]:
    """An option has 0 for the other table's scores, so equal probabilities must cost the same.

    What scores beyond the usual four mean is not known, so they start at 0.
    """
    shared = [weights[column] for column in rival.probabilities]
    if len(shared) != len(own.probabilities):
        total = sum(shared) if sum(shared) > 0 else sum(map(abs, shared))
        shared = [total / len(own.probabilities) for _ in own.probabilities]
    by_column = dict(zip(own.probabilities, shared, strict=True))
    by_column |= {column: _penalty(weights, rival) / len(own.penalties) for column in own.penalties}
    return [float(f"{by_column.get(column, 0):g}") for column in range(own.scores)]


def _penalty(weights: list[float], kind: TableKind) -> float:
    return sum(weights[column] * math.log(value) for column, value in kind.penalties.items())


def _with_shared_penalty(ini: MosesIni, rival: FeatureLine) -> MosesIni:
    """Move an old table's cost for each phrase to PhrasePenalty, lest the new table evade it."""
    weights, kind = weights_of(ini, rival), kind_of(ini, rival)
    cost = _penalty(weights, kind)
    if cost >= 0:
        return ini
    if not any(line.type == PHRASE_PENALTY for line in ini.features()):
        ini = with_entries(ini, "feature", [PHRASE_PENALTY])
        ini = with_weights(ini, {ini.features()[-1].name: [0]})
    shared = next(line for line in ini.features() if line.type == PHRASE_PENALTY)
    changed = {shared.name: [weights_of(ini, shared)[0] + cost]}
    for line in (steps[0].line for steps in paths_of(ini).values()):
        own, columns = weights_of(ini, line), kind_of(ini, line).penalties
        for column, value in list(columns.items())[:1]:
            own[column] = round(own[column] - cost / math.log(value), 9)
            changed[line.name] = own
    return with_weights(ini, changed)
