"""Keeping a build's word classes complete. A word that their table lacks could never be output."""

from pathlib import Path

from hybrid.engine.decode.feature import GENERATION, LANGUAGE_MODEL, factors_of
from hybrid.engine.decode.mapping import paths_of
from hybrid.formats.class_table import CLASS_TABLE, FACTORS, ClassTable
from hybrid.formats.factors import format_factors
from hybrid.formats.ini_editing import name_in, with_arguments, with_replaced, without_features
from hybrid.formats.moses_ini import FeatureLine, MosesIni
from hybrid.formats.table_reader import split_rows
from hybrid.formats.text import create

CLASS_FEATURE = "WordClasses"


def class_feature(ini: MosesIni) -> FeatureLine | None:
    named = (line for line in ini.features() if line.name == CLASS_FEATURE)
    return next((line for line in named if line.type == GENERATION), None)


def class_table(ini: MosesIni) -> ClassTable | None:
    line = class_feature(ini)
    return ClassTable.read(ini.file_of(line.arguments["path"])) if line else None


def write_extended_classes(output: Path, classes: Path, table: Path) -> None:
    """Add the target words of a phrase table."""
    words = dict.fromkeys(word for row in split_rows(table) for word in row[1].split())
    surfaces = (word.partition(b"|")[0].decode() for word in words)
    ClassTable.read(classes).extended(filter(None, surfaces)).write(output)


def with_classes_for(ini: MosesIni, table: Path, folder: Path) -> MosesIni:
    """Write into `folder` a table of classes that covers an added phrase table."""
    if not (line := class_feature(ini)):
        return ini
    write_extended_classes(folder / CLASS_TABLE, ini.file_of(line.arguments["path"]), table)
    return with_arguments(ini, line, {"path": name_in(ini, folder / CLASS_TABLE)})


def without_classes(ini: MosesIni) -> MosesIni:
    """Remove them with their language models, as the chart decoder has no generation steps."""
    if not class_feature(ini):
        return ini
    models = (line for line in ini.features() if line.type == LANGUAGE_MODEL)
    names = [line.name for line in models if factors_of(line, "factor")[0] in FACTORS]
    return without_features(_without_step(ini), names)


def with_classes_in_tables(ini: MosesIni, folder: Path) -> MosesIni:
    """Write into `folder` phrase tables that give the classes themselves, as Moses2 needs."""
    if not (classes := class_table(ini)):
        return ini
    factored = {word.encode(): f"{word}|{each}".encode() for word, each in classes.factors.items()}
    ini = _without_step(ini)
    for number, line in enumerate(line for line in ini.features() if line.is_table):
        if factors_of(line, "output-factor") != (0,):
            continue
        with create(output := folder / f"classed-table.{number}") as stream:
            for row in split_rows(ini.file_of(line.arguments["path"])):
                if all(words := [factored.get(word, b"") for word in row[1].split()]):
                    row[1] = b" ".join([b"", *words, b""])
                    stream.write(b"|||".join(row) + b"\n")
        changed = {"path": name_in(ini, output), "output-factor": format_factors((0, *FACTORS))}
        ini = with_arguments(ini, line, changed)
    return ini


def _without_step(ini: MosesIni) -> MosesIni:
    steps = (step for steps in paths_of(ini).values() for step in steps)
    entries = {step.entry: "" for step in steps if step.line.name == CLASS_FEATURE}
    return without_features(with_replaced(ini, entries), [CLASS_FEATURE])
