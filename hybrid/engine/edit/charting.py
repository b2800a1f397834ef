"""Turning a phrase-based build into one that the chart decoder runs, so that rules fit in."""

import re
from collections.abc import Callable
from pathlib import Path

from hybrid.core.errors import InputError
from hybrid.engine.decode.feature import DISTORTION, OPERATIONS, REORDERING, TABLE
from hybrid.engine.decode.mapping import paths_of
from hybrid.engine.decode.settings import CHART_SEARCH, RULE_SPAN, TREE_INPUT
from hybrid.engine.edit.adding import NewTable, with_table
from hybrid.engine.edit.classes import without_classes
from hybrid.engine.edit.outline import is_text_table
from hybrid.formats.glue import FREE_GLUE, GLUE_SPAN, glue_rules
from hybrid.formats.ini_editing import name_in, with_arguments, with_section, without_features
from hybrid.formats.moses_ini import FeatureLine, MosesIni
from hybrid.formats.rescoring import with_rescoring_weights
from hybrid.formats.rules import ANY
from hybrid.formats.table_kind import TableKind
from hybrid.formats.text import byte_blocks, create, write_lines

GLUE, FREE_GLUE_FILE = "glue-grammar", "free-glue-grammar"
_SIDES = re.compile(rb"(?m)^[ \t]*(.*?)[ \t]*\|\|\|[ \t]*(.*?)[ \t]*\|\|\|")


def write_flat_rules(table: Path, output: Path) -> None:
    with create(output) as stream:
        for block in byte_blocks(table):
            stream.write(_SIDES.sub(rb"\1 [X] ||| \2 [X] |||", block))


def as_chart_build(ini: MosesIni, folder: Path, free_glue: bool) -> MosesIni:
    """Write the phrase tables as flat rules into `folder`, with glue. Only rules then reorder."""

    def flatten(line: FeatureLine, number: int) -> str:
        if not is_text_table(ini, line):
            raise _inconvertible(line)
        rules = folder / f"flat-rules.{number}.gz"
        write_flat_rules(ini.file_of(line.arguments["path"]), rules)
        return name_in(ini, rules)

    write_lines(folder / GLUE, glue_rules())
    ini = with_chart_search(with_flat_rules(ini, flatten), name_in(ini, folder / GLUE))
    if free_glue:
        write_lines(folder / FREE_GLUE_FILE, [FREE_GLUE])
        ini = with_table(
            ini, NewTable(name_in(ini, folder / FREE_GLUE_FILE), TableKind(scores=1), weight=0)
        )
    return ini


def _inconvertible(line: FeatureLine) -> InputError:
    return InputError(
        f"{line.entry.place}: to take rules, {line.name} must become rules too, so it must be a "
        "text table and alone in its path; add phrases instead"
    )


def with_flat_rules(ini: MosesIni, flatten: Callable[[FeatureLine, int], str]) -> MosesIni:
    """`flatten` names the flat rules of a table, given its line and number."""
    ini = without_classes(ini)
    for steps in paths_of(ini).values():
        line = steps[-1].line
        if len(steps) > 1 or line.type != TABLE:
            raise _inconvertible(line)
        if (len(steps[0].input), len(steps[0].output)) != (1, 1):
            raise InputError(f"{ini.path}: a factored build cannot be converted to take rules")
        ini = with_arguments(ini, line, {"path": flatten(line, steps[0].number)})
    return ini


def with_chart_search(ini: MosesIni, glue: str, glue_weight: float = 0) -> MosesIni:
    """One glue rule joins each phrase, so at weight 0 a build prefers what it did before."""
    ini = with_rescoring_weights(ini, {})  # they were tuned beside features that now go
    unusable = (DISTORTION, REORDERING, OPERATIONS)
    ini = without_features(ini, [line.name for line in ini.features() if line.type in unusable])
    for section in "distortion-limit", "early-distortion-cost":
        ini = with_section(ini, section, None)
    sections: dict[str, list] = {
        "search-algorithm": [CHART_SEARCH],
        "inputtype": [TREE_INPUT],
        "non-terminals": [ANY],
        "max-chart-span": [RULE_SPAN] * (max(paths_of(ini)) + 1),
    }
    for section, values in sections.items():
        ini = with_section(ini, section, values)
    return with_table(ini, NewTable(glue, TableKind(scores=1), weight=glue_weight, span=GLUE_SPAN))
