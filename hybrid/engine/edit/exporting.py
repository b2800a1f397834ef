"""`hybrid export --moses2`: a build in the form that Moses2 runs fastest."""

import shutil
from pathlib import Path

import numpy as np

from hybrid.core.arrays import group, offsets_of, ranges
from hybrid.core.atomic import atomic_folder, require_new_folder
from hybrid.core.cache import transient_folder
from hybrid.core.errors import InputError, ModelError
from hybrid.core.names import Name
from hybrid.core.threads import thread_count
from hybrid.engine.decode import feature as kinds
from hybrid.engine.decode.compiling import floored_log
from hybrid.engine.decode.feature import Feature
from hybrid.engine.decode.model import Model
from hybrid.engine.decode.settings import SEARCH_SECTIONS
from hybrid.engine.decode.tables import ReorderingTable
from hybrid.engine.edit.classes import with_classes_in_tables
from hybrid.formats import probing_table
from hybrid.formats.ini_editing import with_arguments, with_replaced, with_section, writable_name
from hybrid.formats.moses_ini import INI, MosesIni, find_ini
from hybrid.formats.table_parsing import TableShape
from hybrid.formats.table_reader import read_table
from hybrid.formats.text import write_lines

_CUBE_PRUNING = {"search-algorithm": 1, "cube-pruning-pop-limit": 1000}


def export_moses2(model: Name, output: Name, *, threads: int | None = None) -> Path:
    """Write a new folder for Moses2, and return its moses.ini, whose paths are absolute."""
    folder, threads = Path(output), thread_count(threads)
    require_new_folder(folder)
    final = Path(writable_name(folder.absolute()))
    ini = MosesIni.read(find_ini(Path(model)))
    if ini.is_chart:
        raise InputError(f"{ini.path}: is a chart system; only phrase-based ones can be exported")
    with transient_folder() as work:
        _export(with_classes_in_tables(ini, work), folder, final, threads)
    return folder / INI


def _export(ini: MosesIni, folder: Path, final: Path, threads: int) -> None:
    loaded = Model(ini, threads)
    merged = _mergeable(loaded)
    _check_support(loaded, merged, ini)
    with atomic_folder(folder) as scratch:
        for index, line in enumerate(ini.features()):
            feature = loaded.features.by_name[line.name]
            kind, name = feature.type, f"{index}.{feature.path.name}"
            changes: dict[str, object] = {"filterable": None}
            if kind == kinds.TABLE:
                kind, name = probing_table.TYPE, name.removesuffix(".gz") + ".probing"
                probing_table.write_probing_table(scratch / name, _rows(feature, merged, threads))
                changes["path"] = final / name
            elif merged and feature is merged.feature:
                changes |= {"path": None, "default-scores": None, "property-index": 0}
            elif "path" in line.arguments:
                shutil.copyfile(feature.path, scratch / name)
                changes["path"] = final / name
            ini = with_arguments(ini, line, changes | {"name": line.name})
            entry = ini.features()[index].entry
            ini = with_replaced(ini, {entry: entry.text.replace(line.type, kind, 1)})
        if not any(section in ini.sections for section in SEARCH_SECTIONS):
            for section, value in _CUBE_PRUNING.items():
                ini = with_section(ini, section, [value])
        write_lines(scratch / INI, ini.lines)


def _mergeable(model: Model) -> ReorderingTable | None:
    """A probing table has room for one reordering model's scores."""
    factors = {(table.feature.input, table.feature.output) for table in model.tables.values()}
    tables = model.reordering_tables
    return next(
        (one for one in tables if {(one.feature.input, one.feature.output)} == factors), None
    )


def _check_support(model: Model, merged: ReorderingTable | None, ini: MosesIni) -> None:
    """Moses2 would ignore these, or take them for something else."""
    features = model.features
    apart = [table.feature for table in model.reordering_tables if table is not merged]
    faults = {
        "paths of several steps": any(len(path.steps) > 1 for path in model.paths),
        "back-off tables": any(path.backoff for path in model.paths),
        "tables outside [mapping]": len(features.of_type(kinds.TABLE, kinds.GENERATION))
        > len(model.tables),
        "sparse scores": features.sparse_names,
        "early-distortion-cost": model.settings.early_distortion,
        "oov-feature": any(lm.size > 1 for lm in features.of_type(kinds.LANGUAGE_MODEL)),
        "a second reordering model with default-scores, or of type -f": any(
            one.default_scores or str(one.reordering).endswith("-f") for one in apart
        ),
    }
    for fault in (fault for fault, found in faults.items() if found):
        raise ModelError(f"{ini.path}: Moses2 does not support {fault}; decode it with Moses")


def _rows(
    feature: Feature, merged: ReorderingTable | None, threads: int
) -> probing_table.GroupedRows:
    shape = TableShape(len(feature.input), len(feature.output), feature.size)
    blocks = list(read_table(feature.path, shape, feature.name, threads))
    if not sum(len(block.rows) for block in blocks):
        raise feature.entry.error(f"{feature.path} holds no rows; remove {feature.name}")
    rows, scores, hashes, links = (
        np.concatenate([getattr(block, part) for block in blocks])
        for part in ("rows", "scores", "hashes", "links")
    )
    scores = floored_log(scores)
    if merged:
        scores = np.hstack([scores, merged.scores(rows["source_key"], rows["target_key"])])
    order, first_row = group(rows["source_key"])
    examples = order[first_row[:-1]]
    text_of = np.repeat(np.arange(len(blocks)), [len(block.rows) for block in blocks])[examples]
    texts = [block.text for block in blocks]
    sources = [
        texts[at][start : texts[at].index(b"|||", start)].decode().strip()
        for at, start in zip(text_of.tolist(), rows["start"][examples].tolist(), strict=True)
    ]
    if any("|" in source for source in sources):  # factors that the table does not read must go
        size = len(feature.input)
        sources = [" ".join("|".join(w.split("|")[:size]) for w in s.split(" ")) for s in sources]
    spellings = {key: word for block in blocks for key, word in block.spellings.items()}
    distinct, words = np.unique(hashes, return_inverse=True)
    sizes, link_counts = rows["target_length"] * len(feature.output), rows["link_count"]
    return probing_table.GroupedRows(
        sources=sources,
        frequency=np.nan_to_num(rows["counts"][examples, 1], nan=1),
        first_row=first_row,
        scores=scores[order].astype(np.float32),
        reordering_scores=merged.feature.size if merged else 0,
        vocabulary=[spellings[key] for key in distinct.tolist()],
        words=words[ranges(offsets_of(sizes)[order], sizes[order])],
        word_counts=sizes[order],
        links=links[ranges(offsets_of(link_counts)[order], link_counts[order])],
        link_counts=link_counts[order],
    )
