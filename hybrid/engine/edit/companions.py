"""Reordering entries for the pairs of an added table.

A pair without an entry pays nothing for its orientation, so it would beat the build's own pairs.
The entries go in a companion table, which leaves the build's own as it is.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.engine.decode.feature import REORDERING, Feature, factors_of, required
from hybrid.engine.decode.tables import ReorderingTable
from hybrid.engine.edit.outline import free_name, weights_of
from hybrid.engine.edit.selecting import select_rows
from hybrid.formats.factors import Factors
from hybrid.formats.ini_editing import name_in, with_arguments, with_entries, with_weights
from hybrid.formats.ini_entries import Entry, feature_line
from hybrid.formats.moses_ini import FeatureLine, MosesIni
from hybrid.formats.reordering_type import MONOTONE, ReorderingType
from hybrid.formats.rescoring import rescoring_weights, with_rescoring_weights
from hybrid.formats.table_reader import TableBlock
from hybrid.formats.text import byte_blocks, create


class ReorderingModel(NamedTuple):
    """The reordering features of one type and factors: a table, and any companions."""

    kind: ReorderingType
    factors: tuple[int, int]  # source and target
    lines: list[FeatureLine]


def reordering_models(ini: MosesIni) -> list[ReorderingModel]:
    groups: dict[tuple[ReorderingType, tuple[int, int]], list[FeatureLine]] = {}
    for line in ini.features():
        if line.type == REORDERING and "path" in line.arguments:
            given, made = (factors_of(line, f"{side}-factor")[0] for side in ("input", "output"))
            key = ReorderingType.parse(required(line, "type")), (given, made)
            groups.setdefault(key, []).append(line)
    return [ReorderingModel(*key, lines) for key, lines in groups.items()]


class Companion(NamedTuple):
    name: str  # of its file
    model: ReorderingModel
    known: list[str]  # the model's other tables, as the ini names them
    fields: tuple[int, int]  # where the phrase table's words hold the model's factors


def companions_for(ini: MosesIni, table: str, given: Factors, made: Factors) -> Iterator[Companion]:
    """Yield what a phrase table of this file name and these factors needs."""
    stem = re.sub(r"[^\w.-]", "_", table.removesuffix(".gz"))
    for number, model in enumerate(reordering_models(ini)):
        source, target = model.factors
        has_default = any("default-scores" in line.arguments for line in model.lines)
        if source in given and target in made and not has_default:
            name = f"{stem}.reordering{number}.gz"
            paths = (line.arguments["path"] for line in model.lines)
            known = [path for path in paths if Path(path).name != name]
            yield Companion(name, model, known, (given.index(source), made.index(target)))


def with_default_scores(ini: MosesIni, model: ReorderingModel) -> MosesIni:
    """For a binary table, whose pairs cannot be listed: score others as if once seen in order."""
    kind = model.kind
    counts = [0.5 + (each == kind.classes[MONOTONE]) for each in range(kind.class_count)]
    scores = [f"{count / sum(counts):g}" for count in counts] * len(kind.directions)
    return with_arguments(ini, model.lines[0], {"default-scores": ",".join(scores)})


def with_companion(ini: MosesIni, model: ReorderingModel, path: str) -> MosesIni:
    first = model.lines[0]
    name = free_name(ini, REORDERING)
    weights = weights_of(ini, first, model.kind.score_count)
    line = feature_line(REORDERING, {"name": name} | first.arguments | {"name": name, "path": path})
    further = rescoring_weights(ini)
    ini = with_rescoring_weights(ini, further | {name: further.get(first.name, ())})
    return with_weights(with_entries(ini, "feature", [line]), {name: weights})


def with_reordering_for(
    ini: MosesIni,
    table: Path,
    factors: tuple[Factors, Factors],
    folder: Path,
    observed: Mapping[str, Path],
    threads: int,
) -> MosesIni:
    """Write a table's companions into `folder`. They replace any of the same name in the ini.

    `observed` has the table's own reordering tables by type, where there are such.
    """
    for name, model, names, fields in companions_for(ini, table.name, *factors):
        known, output = list(map(ini.file_of, names)), folder / name
        if not all(path.is_file() for path in known):
            ini = with_default_scores(ini, model)
            continue
        seen = observed.get(str(model.kind))
        rows = write_companion(output, model.kind, known, table, fields, seen, threads)
        replaced = [line for line in model.lines if line.arguments["path"] not in names]
        if replaced:
            ini = with_arguments(ini, replaced[0], {"path": name_in(ini, output)})
        elif rows:
            ini = with_companion(ini, model, name_in(ini, output))
    return ini


def write_companion(
    output: Path,
    kind: ReorderingType,
    known: Sequence[Path],
    table: Path,
    fields: Sequence[int],
    observed: Path | None,
    threads: int,
) -> int:
    """Write entries for the pairs of `table` that no `known` table has, and count them."""
    feature = Feature(
        REORDERING, REORDERING, Entry("", ""), kind.score_count, True, reordering=kind
    )
    models = [ReorderingTable(replace(feature, path=path), threads) for path in known]
    if observed is None:
        observed = output  # it is read whole before it is replaced
        _write_alike(output, table, fields[: len(kind.condition)], models[0].typical_scores())

    def is_new(block: TableBlock) -> Array:
        keys = block.rows["source_key"], block.rows["target_key"]
        return np.all([model.find(*keys) < 0 for model in models], axis=0)

    return select_rows(observed, models[0].shape, is_new, output, threads).kept


def _write_alike(output: Path, table: Path, fields: Sequence[int], scores: Array) -> None:
    """Give every pair of a phrase table the same scores."""
    ending = " ".join(f"{score:g}" for score in scores).encode() + b"\n"

    def phrase(side: bytes, field: int) -> bytes:
        if b"|" not in side:
            return side.strip()
        return b" ".join([word.split(b"|")[field] for word in side.split()])

    with create(output) as stream:
        for block in byte_blocks(table):
            rows = (line.split(b"|||", 2) for line in block.split(b"\n") if line.strip())
            keys = dict.fromkeys(
                b" ||| ".join(map(phrase, row, fields, strict=False)) for row in rows
            )
            stream.write(b"".join([key + b" ||| " + ending for key in keys]))
