"""A key, a tab and a value on each line, as mkcls writes word classes."""

from collections.abc import Mapping
from pathlib import Path

from hybrid.core.errors import ModelError
from hybrid.formats.text import read_records, write_lines


def read_word_map(path: Path) -> dict[str, str]:
    found = {}
    for number, line in enumerate(read_records(path), 1):
        key, _, value = line.rpartition("\t")
        if key and len(value.split()) == 1 and "|" not in value:
            found[key] = value.strip()
        elif line.strip():
            raise ModelError(f"{path}:{number}: expected a key, a tab and one word; correct it")
    return found


def write_word_map(path: Path, values: Mapping[str, str]) -> None:
    write_lines(path, (f"{key}\t{values[key]}" for key in sorted(values)))
