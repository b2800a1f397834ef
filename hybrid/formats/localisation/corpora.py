"""One bilingual file as a corpus."""

import re
from collections.abc import Iterator
from pathlib import Path

from hybrid.core.cache import cached_folder
from hybrid.core.errors import InputError
from hybrid.core.fingerprint import file_fingerprint
from hybrid.formats.languages import language_names
from hybrid.formats.localisation.messages import Languages, Pairs, codes_for, kind_of
from hybrid.formats.spreadsheet import PAIR_HEADINGS, read_rows
from hybrid.formats.text import encode_lines
lazy from hybrid.formats.localisation.gettext_files import read_gettext
lazy from hybrid.formats.localisation.tmx import read_tmx
lazy from hybrid.formats.localisation.xliff import read_xliff

_CODE = re.compile(r"[a-z]{2}([-_][A-Z]{2})?")
_TITLE_ROWS = 10  # that may come before a sheet's headings


def split_corpus(path: Path, languages: Languages, encoding: str) -> tuple[Path, Path]:
    """Return a cached text file for each side, in the `encoding` that all text is read with."""
    names = [f"{path.name}.{code}" for code in languages]
    key = file_fingerprint(path), names, encoding
    folder = cached_folder(_write_sides, key, path, languages, encoding, names)
    return folder / names[0], folder / names[1]


def _write_sides(
    folder: Path, path: Path, languages: Languages, encoding: str, names: list[str]
) -> None:
    if kind_of(path) == "sheet":
        pairs = _read_sheet(path, languages, encoding)
    else:
        pairs = {"tmx": read_tmx, "xliff": read_xliff}.get(kind_of(path), read_gettext)(
            path, languages
        )
    lines = [each for pair in pairs for each in _lines(*pair) if all(each)]
    if not lines:
        raise InputError(
            f"{path}: holds no finished translation of {' and '.join(languages)}; check it"
        )
    for name, side in zip(names, zip(*lines, strict=True), strict=True):
        try:
            (folder / name).write_bytes(encode_lines(side).decode().encode(encoding))
        except UnicodeError, LookupError:
            raise InputError(
                f"{path}: has letters that {encoding} lacks; save the other corpora as UTF-8"
            ) from None


def _lines(source: str, target: str) -> Iterator[tuple[str, str]]:
    """Paragraphs are paired if they are equally many. Other line breaks only wrap the text."""
    sides = source.strip().split("\n\n"), target.strip().split("\n\n")
    for first, second in (
        zip(*sides, strict=True) if len(sides[0]) == len(sides[1]) else [(source, target)]
    ):
        yield " ".join(first.split()), " ".join(second.split())


def _read_sheet(path: Path, languages: Languages, encoding: str) -> Pairs:
    rows = read_rows(path, encoding)
    for at, (_, heading) in enumerate(rows[:_TITLE_ROWS]):
        if columns := _headed_columns(heading, languages):
            for number, row in rows[at + 1 :]:
                if len(row) > len(heading):
                    raise InputError(
                        f"{path}:{number}: has more cells than headings; quote any text "
                        "that holds the separator"
                    )
            return [(_cell(row, columns[0]), _cell(row, columns[1])) for _, row in rows[at + 1 :]]
    if rows and all(map(_CODE.fullmatch, rows[0][1])):
        raise InputError(
            f"{path}:{rows[0][0]}: its columns are {' and '.join(rows[0][1][:5])}, not "
            f"{' and '.join(languages)}; check the languages"
        )
    width = max((len(row) for _, row in rows), default=2)
    for number, row in rows:
        if width != 2 and len(row) == width:
            raise InputError(
                f"{path}:{number}: has {width} column(s); give a text and its translation, or head "
                f"their columns '{languages[0]}' and '{languages[1]}'"
            )
    return [(_cell(row, 0), _cell(row, 1)) for _, row in rows]


def _cell(row: list[str], at: int) -> str:
    return row[at] if at < len(row) else ""


def _headed_columns(row: list[str], languages: Languages) -> tuple[int, int] | None:
    cells = [cell.lower() for cell in row]
    named = [
        codes_for(code, [c for c in cells if " " not in c]) or _by_name(code, cells)
        for code in languages
    ]
    for first, second in [*zip(*named, strict=False), *PAIR_HEADINGS]:
        if first in cells and second in cells and first != second:
            return cells.index(first), cells.index(second)
    return None


def _by_name(code: str, cells: list[str]) -> list[str]:
    """Return the cells that name the language, in English or in itself."""
    names = language_names(code)
    return [cell for cell in cells if cell.partition(" (")[0] in names]
