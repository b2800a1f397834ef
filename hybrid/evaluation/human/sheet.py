"""`hybrid human sheet`: translations for people to rank without knowing whose they are."""

import random
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hybrid.core.atomic import atomic_file, check_writable
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.evaluation.files import Paths, read_outputs
from hybrid.formats.json_file import write_json
from hybrid.formats.rankings import SHEET_HEADINGS, key_beside
from hybrid.formats.tabular import Table
from hybrid.formats.text import UTF8, write_lines

_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel misreads UTF-8


def write_ranking_sheet(
    source: Name,
    hypotheses: Paths | Mapping[str, Paths],
    output: Name,
    *,
    reference: Name | None = None,
    size: int = 100,
    seed: int | None = None,
    encoding: str = UTF8,
) -> Path:
    """Write a CSV sheet of `size` random segments, and return the path of its key.

    Equal translations are shown once. A segment on which all systems agree is left out.
    """
    sheet, key = Path(output), key_beside(Path(output))
    if sheet.suffix.lower() != ".csv" or size < 1:
        raise InputError(f"{sheet}: end the sheet's name in .csv, and give a size of 1 or more")
    for path in sheet, key:
        check_writable(path)
        if path.exists():  # it may hold a judge's work, or be the only way to read it
            raise InputError(f"{path}: exists already; name a new sheet")
    sources, systems = read_outputs(source, hypotheses, encoding)
    wanted = read_outputs(source, {"": reference}, encoding)[1][""] if reference else None
    rng = random.Random(seed)
    differing = [
        at for at in range(len(sources)) if len({each[at] for each in systems.values()}) > 1
    ]
    if not differing:
        raise InputError("there is nothing to rank; give two or more systems that differ")
    rows, items = [], dict[str, Any]()
    tag = f"{rng.getrandbits(24):06x}"  # so that another sheet's key cannot pass for this one's
    for number, at in enumerate(rng.sample(differing, min(size, len(differing))), 1):
        owners = defaultdict(list)
        for name, lines in systems.items():
            owners[lines[at]].append(name)
        for option, text in enumerate(rng.sample(list(owners), len(owners)), 1):
            item = f"s{number}-{option}-{tag}"
            items[item] = {"segment": str(at + 1), "systems": owners[text]}
            rows.append([item, sources[at], wanted[at] if wanted else "", text, ""])
    with atomic_file(key) as scratch:
        write_json(scratch, items)
        write_lines(sheet, [_BYTE_ORDER_MARK + Table(SHEET_HEADINGS, rows).render("csv")])
    return key
