"""Checking every row of a text table."""

import re
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.engine.check.findings import Findings, Level
from hybrid.engine.decode import feature as kinds
from hybrid.engine.decode.feature import Feature
from hybrid.engine.decode.settings import integer_of
from hybrid.formats.moses_ini import MosesIni
from hybrid.formats.rules import read_rules
from hybrid.formats.table_kind import TableKind, inspect_table
from hybrid.formats.table_parsing import ABSENT, UNSPLIT, TableShape
from hybrid.formats.table_reader import TableBlock, read_table

_BRACKETED = re.compile(rb"\[[^\s\]]+\](?= )")
_LONGEST_FILTERED = 10  # words; filter-model-given-input.pl drops longer sources
_COUNT_ROUNDING = 1.0001


class Survey(NamedTuple):
    sources: Array  # the key of each row
    pairs: Array
    lines: Array
    lengths: Array  # of the sources


def survey_table(ini: MosesIni, feature: Feature, found: Findings, threads: int) -> Survey:
    is_phrases = feature.type == kinds.TABLE
    kind = inspect_table(feature.path) if is_phrases else TableKind()
    if is_phrases:
        _check_kind(ini, feature, kind, found)
    if kind.has_rules and ini.is_chart:
        read_rules(feature.path, feature.size, feature.name, threads)
    faults: dict[tuple[Level, str], int] = {}  # the first line of each
    parts = [[np.empty(0, kind) for kind in ("u8", "u8", "u4", "i4")]]
    for block in read_table(feature.path, _shape(feature, kind), feature.name, threads):
        rows = block.rows
        parts.append([rows["source_key"], block.pair_keys(), rows["line"], rows["source_length"]])
        parts[-1] = [np.array(column) for column in parts[-1]]
        for fault, marked in _row_faults(ini, block, kind).items() if is_phrases else ():
            for line in rows["line"][marked][:1].tolist():
                faults.setdefault(fault, line)
    for (level, message), line in faults.items():
        found.add(level, f"{feature.path}:{line}", message)
    survey = Survey(*map(np.concatenate, zip(*parts, strict=True)))
    if is_phrases:
        _check_groups(ini, feature, survey, found)
    return survey


def _shape(feature: Feature, kind: TableKind) -> TableShape:
    if feature.reordering:
        sees_target = feature.reordering.condition == "fe"
        return TableShape(UNSPLIT, UNSPLIT if sees_target else ABSENT, feature.size)
    if kind.has_rules:
        return TableShape(UNSPLIT, UNSPLIT, feature.size)
    factors = len(feature.input), len(feature.output)
    return TableShape(*factors, feature.size, feature.type == kinds.GENERATION)


def _check_kind(ini: MosesIni, feature: Feature, kind: TableKind, found: Findings) -> None:
    name, place = feature.name, feature.entry.place
    if kind.has_rules != ini.is_chart:
        held, wanted = ("rules", "phrases") if kind.has_rules else ("phrases", "rules")
        message = f"{name} holds {held}, but this search algorithm reads {wanted}"
        found.add("error", place, f"{message}; `hybrid add-table` converts them")
    if kind.has_source_labels:
        found.add(
            "warning",
            place,
            f"{name} has source labels, which an in-memory table ignores, so its rules fire on any "
            "span; use PhraseDictionaryOnDisk, as `hybrid add-table` does",
        )
    for key, listed, held_factors in (
        ("input-factor", feature.input, kind.source_factors),
        ("output-factor", feature.output, kind.target_factors),
    ):
        if held_factors > len(listed):
            message = (
                f"the words of {name} have {held_factors} factors but {key} lists {len(listed)}"
            )
            found.add("warning", place, f"{message}, so the others are ignored; list them all")


def _row_faults(
    ini: MosesIni, block: TableBlock, kind: TableKind
) -> dict[tuple[Level, str], Array]:
    rows, longest = block.rows, integer_of(ini, "max-phrase-length", 20, lowest=1)
    least = rows["counts"][:, :2].min(axis=1)
    faults: dict[tuple[Level, str], Array] = {
        ("warning", "the third count is above another; Moses's order is c(e) c(f) c(f,e)"): (
            rows["counts"][:, 2] > least * _COUNT_ROUNDING
        ),
    }
    if kind.has_rules:
        return faults
    bracketed = np.zeros(len(rows), bool)
    for match in _BRACKETED.finditer(block.text) if b"[" in block.text else ():
        row = np.searchsorted(rows["start"], match.start(), side="right") - 1
        is_word = match.start() == 0 or block.text[match.start() - 1] in b" \n"
        bracketed[row] |= is_word and match.start() < rows["scores_start"][row]
    return faults | {
        (
            "warning",
            "Moses takes a word in [ ] for a label; escape them as &#91; and &#93;",
        ): bracketed,
        ("warning", f"this source is over max-phrase-length, {longest}, so it never applies"): (
            rows["source_length"] > longest
        ),
        ("note", f"filter-model-given-input.pl drops sources of over {_LONGEST_FILTERED} words"): (
            rows["source_length"] > _LONGEST_FILTERED
        ),
    }


def _check_groups(ini: MosesIni, feature: Feature, survey: Survey, found: Findings) -> None:
    starts = np.flatnonzero(np.diff(survey.sources, prepend=~survey.sources[:1]))
    _, first = np.unique(survey.sources[starts], return_index=True)
    for line in survey.lines[np.delete(starts, first)][:1]:
        found.add(
            "warning",
            f"{feature.path}:{line}",
            "this source also stands earlier, which Moses's binarisers mishandle; sort the table "
            "with `LC_ALL=C sort`",
        )
    crowded = (np.unique(survey.sources, return_counts=True)[1] > feature.table_limit).sum()
    if crowded and "table-limit=" not in feature.entry.text:
        found.add(
            "note",
            feature.entry.place,
            f"table-limit is {feature.table_limit} when unstated: {crowded} source(s) of "
            f"{feature.name} lose rows, chosen by the weights and the language model",
        )
    limit = -1 if ini.is_chart else integer_of(ini, "distortion-limit", -1, lowest=-1)
    if limit > 1 and (stuck := (survey.lengths >= limit).sum()):
        found.add(
            "note",
            ini.sections["distortion-limit"].place,
            f"the distortion limit also bounds the return to the first gap, so {stuck} row(s) of "
            f"{feature.name}, with {limit} or more source words, can never jump ahead",
        )
