"""Reading CSV and TSV, as scripts and spreadsheets save them."""

import csv
import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from hybrid.core.errors import InputError
from hybrid.formats.text import read_records

Row = tuple[int, list[str]]  # its line, and its cells
PAIR_HEADINGS = ("source", "target"), ("src", "tgt"), ("term", "translation"), ("msgid", "msgstr")

_DECLARED = re.compile(r"sep=(.)")  # a first line that Excel reads, and some programs write
_SAMPLE = 20  # lines that show the separator
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


def read_rows(path: Path, encoding: str) -> list[Row]:
    """Return each row that is not blank, its spaces tidied. A name without .csv means TSV."""
    rows = read_cells(path, encoding)
    rows = [(line, [" ".join(cell.split()) for cell in row]) for line, row in rows]
    return [(line, row) for line, row in rows if any(row)]


def read_cells(path: Path, encoding: str) -> list[Row]:
    """Return every row as it is, less the columns that hold nothing, not even a heading."""
    lines = read_records(path, encoding)
    rows = _csv_rows(lines, path) if ".csv" in path.name.lower() else _tsv_rows(lines)
    used = {at for _, row in rows for at, cell in enumerate(row) if cell.strip()}
    return [(line, [cell for at, cell in enumerate(row) if at in used]) for line, row in rows]


def _csv_rows(lines: list[str], path: Path) -> list[Row]:
    declared = _DECLARED.fullmatch(lines[0]) if lines else None
    lines = ["", *lines[1:]] if declared else lines
    separator = declared[1] if declared else _separator(lines)
    reader = _reader(lines, separator)
    try:
        return [(reader.line_num, row) for row in reader]
    except csv.Error as error:
        raise InputError(f"{path}:{reader.line_num}: {error}; check the quotation marks") from None


def _reader(lines: list[str], separator: str) -> Any:
    ended = (f"{line}\n" for line in lines)
    return csv.reader(ended, delimiter=separator, strict=True, skipinitialspace=True)


def _is_ragged(rows: list[list[str]]) -> bool:
    return len({len(row) for row in rows if any(row)}) > 1


def _separator(lines: list[str]) -> str:
    """Much of Europe saves CSV with semicolons. The text itself has commas, but not in each row."""
    unquoted = _QUOTED.sub("", "\n".join(islice(filter(str.strip, lines), _SAMPLE))).split("\n")

    def regularity(mark: str) -> tuple[int, int]:
        counts = Counter(filter(None, (line.count(mark) for line in unquoted)))
        return max(counts.values(), default=0), unquoted[0].count(mark)

    return max("\t;,", key=regularity)


def _tsv_rows(lines: list[str]) -> list[Row]:
    rows = [line.split("\t") for line in lines]
    if _is_ragged(rows) and any(cell.startswith('"') for row in rows for cell in row):
        with suppress(csv.Error):  # a spreadsheet quotes a cell that has a tab or a line break
            reader = _reader(lines, "\t")
            quoted = [(reader.line_num, row) for row in reader]
            if not _is_ragged([row for _, row in quoted]):
                return quoted
    if _is_quoted([cell for row in rows for cell in row if cell]):
        rows = [[_unquoted(cell) for cell in row] for row in rows]
    return list(enumerate(rows, 1))


def _is_quoted(texts: list[str]) -> bool:
    """Whether the quotation marks are a spreadsheet's. In a script's TSV, they are the text's."""
    marked = [text for text in texts if '"' in text]
    if not marked or not all(map(_QUOTED.fullmatch, marked)):
        return False
    quotes_all_text = all('"' in text or text.isdigit() for text in texts)
    quotes_commas = marked == [text for text in texts if "," in text]  # as Excel does
    return quotes_all_text or quotes_commas or any('"' in text[1:-1] for text in marked)


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if text.startswith('"') else text
