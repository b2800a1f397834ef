"""Facts about any moses.ini, even one whose features only Moses can load."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from hybrid.core.errors import NeedsMoses
from hybrid.engine.decode.chart.table import RuleTable
from hybrid.engine.decode.feature import (
    LANGUAGE_MODEL,
    ON_DISK,
    OTHER_TOOLKITS,
    factors_of,
    read_feature,
)
from hybrid.formats.ini_editing import current_weights
from hybrid.formats.ini_entries import parse_integer
from hybrid.formats.moses_ini import FeatureLine, MosesIni
from hybrid.formats.table_kind import TableKind, inspect_table
from hybrid.formats.text import byte_blocks

_TEXT_TYPES = ("PhraseDictionaryMemory", "RuleTable")


def free_name(ini: MosesIni, stem: str, first: int = 0) -> str:
    taken = {line.name for line in ini.features()}
    return next(name for number in count(first) if (name := f"{stem}{number}") not in taken)


def is_glue(line: FeatureLine) -> bool:
    return "glue" in Path(line.arguments.get("path", "")).name


def source_labels(ini: MosesIni) -> set[str]:
    """Return the labels that on-disk rules ask of the input's trees."""
    labels = set()
    for line in (line for line in ini.features() if line.type == ON_DISK and ini.is_chart):
        with suppress(NeedsMoses):
            labels |= RuleTable(read_feature(line, ini), 1).source_labels
    return labels


def scored_factors(ini: MosesIni) -> set[int]:
    """Return the target factors that language models read."""
    models = (line for line in ini.features() if line.type in (LANGUAGE_MODEL, *OTHER_TOOLKITS))
    return {factors_of(line, "factor")[0] for line in models}


def weights_of(ini: MosesIni, line: FeatureLine, size: int = 1) -> list[float]:
    """`size` counts its scores if the line does not. Moses gives a missing weight the value 1."""
    size = parse_integer(line.arguments.get("num-features", str(size)), line.entry, "num-features")
    weights = current_weights(ini).get(line.name, [1.0] * size)
    if len(weights) != size:
        raise line.entry.error(
            f"{line.name} has {size} score(s) but {len(weights)} weight(s); give one for each"
        )
    return weights


def is_text_table(ini: MosesIni, line: FeatureLine) -> bool:
    return line.type in _TEXT_TYPES and ini.file_of(line.arguments.get("path", "")).is_file()


def text_tables(ini: MosesIni) -> list[Path]:
    """Return the files of the text tables that hold any rows."""
    lines = (line for line in ini.features() if is_text_table(ini, line))
    paths = (ini.file_of(line.arguments["path"]) for line in lines)
    return [path for path in paths if next(byte_blocks(path, 1 << 10), b"").strip()]


def kind_of(ini: MosesIni, line: FeatureLine) -> TableKind:
    """A table that cannot be read is taken to be of the usual kind for its number of scores."""
    size = len(weights_of(ini, line))
    if is_text_table(ini, line):
        kind = inspect_table(ini.file_of(line.arguments["path"]))
        if kind.scores == size:
            return kind
    return TableKind(scores=size, penalties={4: 2.718} if size == 5 else {})
