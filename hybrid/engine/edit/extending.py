"""Adding a table to a build, with whatever other files that takes."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from hybrid.core.errors import InputError
from hybrid.core.validation import Settings
from hybrid.engine.decode.feature import OPERATIONS, TABLE, factors_of
from hybrid.engine.edit.adding import NewTable, rival_path, with_table
from hybrid.engine.edit.charting import as_chart_build, write_flat_rules
from hybrid.engine.edit.classes import with_classes_for
from hybrid.engine.edit.companions import with_reordering_for
from hybrid.engine.edit.linking import suits_operations, with_links
from hybrid.engine.edit.merging import merge_tables
from hybrid.engine.edit.outline import is_text_table, weights_of
from hybrid.formats import on_disk
from hybrid.formats.factors import Factors
from hybrid.formats.ini_editing import name_in, with_arguments, with_weights
from hybrid.formats.moses_ini import FeatureLine, MosesIni
from hybrid.formats.rules import read_rules
from hybrid.formats.table_kind import TableKind, inspect_table
from hybrid.formats.table_reader import read_table

log = logging.getLogger(__name__)


class Addition(Settings):
    mode: Literal["alternative", "backoff", "required", "fill-up", "interpolate"] = "alternative"
    name: str | None = None  # of the new feature
    input_factors: Factors | None = None
    output_factors: Factors | None = None
    weight: float = 0.5  # the new table's share in interpolation


class Extended(NamedTuple):
    control: MosesIni  # the build without the table, but converted as need be
    ini: MosesIni
    feature: str  # the name of the one that holds the table
    kind: TableKind


def extend(
    ini: MosesIni,
    table: Path,
    how: Addition,
    folder: Path,
    threads: int,
    observed: Mapping[str, Path] | None = None,
) -> Extended:
    """New files go into `folder`. `observed` has the table's own reordering tables, by type."""
    kind = inspect_table(table)
    _read_through(table, kind, how, threads)
    if kind.has_rules and not ini.is_chart:
        log.info("The table holds rules, so the build becomes a chart system.")
        ini = as_chart_build(ini, folder, free_glue=kind.has_source_labels)
    control = ini
    if ini.is_chart and not kind.has_rules:
        write_flat_rules(table, table := folder / "added-rules.gz")
    elif any(line.type == OPERATIONS for line in ini.features()):
        if not suits_operations(how.input_factors or (0,), how.output_factors or (0,)):
            raise InputError(
                f"{table}: does not read factor 0, so Moses's operation sequence model would "
                "crash on it; add it to a build without one"
            )
        table = with_links(table, folder)
    new = NewTable(str(table), kind, how.input_factors, how.output_factors, how.name)
    if how.mode == "fill-up" or how.mode == "interpolate":
        line = rival_path(ini, new)[0].line
        ini = _merged(ini, line, table, how, folder, threads)
    else:
        if how.mode != "alternative" and ini.is_chart:
            raise InputError(f"a chart system has no {how.mode} tables; add it as an alternative")
        ini = with_table(ini, _as_moses_needs_it(ini, new, folder, threads), how.mode)
        line = [each for each in ini.features() if each.is_table][-1]
    if how.mode != "required":  # which gives no new pairs
        factors = factors_of(line, "input-factor"), factors_of(line, "output-factor")
        ini = with_reordering_for(ini, table, factors, folder, observed or {}, threads)
        ini = with_classes_for(ini, table, folder)
    return Extended(control, ini, line.name, kind)


def _read_through(table: Path, kind: TableKind, how: Addition, threads: int) -> None:
    """Refuse a malformed row now, rather than when Moses meets it."""
    if kind.has_rules:
        read_rules(table, kind.scores, "the table", threads)
        return
    shape = kind.shape._replace(source_factors=kind.source_factors)
    blocks = read_table(table, shape, "the table", threads)
    phrases = sum(int((block.rows["source_length"] > 1).sum()) for block in blocks)
    if how.mode == "backoff" and phrases:
        log.warning(
            "Moses takes only unknown single words from a back-off table, so %d rows of %s will "
            "never apply. --mode fill-up uses them too.",
            *(phrases, table),
        )


def _as_moses_needs_it(ini: MosesIni, table: NewTable, folder: Path, threads: int) -> NewTable:
    path, kind = Path(table.path), TABLE
    if rival_path(ini, table)[0].line.type == "RuleTable":
        kind = "RuleTable"
    elif table.kind.has_source_labels:  # in memory, a labelled rule would fire on any span
        on_disk.pack_table(path, path := folder / "labelled-rules.ondisk", threads)
        kind = on_disk.TYPE
    return table._replace(path=name_in(ini, path), type=kind)


def _merged(
    ini: MosesIni, line: FeatureLine, table: Path, how: Addition, folder: Path, threads: int
) -> MosesIni:
    assert how.mode == "fill-up" or how.mode == "interpolate"
    if not is_text_table(ini, line):
        raise InputError(
            f"{line.entry.place}: {how.mode} needs the text table that {line.name} was made from; "
            "name that in the ini, or add the table as an alternative"
        )
    own, merged = ini.file_of(line.arguments["path"]), folder / f"{how.mode}.gz"
    merge_tables(own, table, merged, method=how.mode, weight=how.weight, threads=threads)
    weights = weights_of(ini, line) + [0.0] * (how.mode == "fill-up")
    ini = with_arguments(ini, line, {"path": name_in(ini, merged), "num-features": len(weights)})
    return with_weights(ini, {line.name: weights})
