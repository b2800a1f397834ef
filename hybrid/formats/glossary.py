"""Glossaries: TSV or CSV with a term and its translation on each line, or TBX."""

from itertools import product
from pathlib import Path
from xml.etree import ElementTree

from hybrid.core.errors import InputError
from hybrid.formats.languages import base_language
from hybrid.formats.spreadsheet import PAIR_HEADINGS, read_rows
from hybrid.formats.xml_file import read_xml

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_WITHDRAWN = ("deprecated", "superseded", "notrecommended", "forbidden")


def read_glossary(path: Path, source: str, target: str, encoding: str) -> list[tuple[str, str]]:
    """Return the distinct (source, target) terms. The file's suffix gives its format."""
    languages = base_language(source), base_language(target)
    is_tbx = {".tbx", ".xml"} & set(path.name.lower().replace(".", " .").split())
    terms = _read_tbx(path, languages) if is_tbx else _read_rows(path, languages, encoding)
    if not terms:
        raise InputError(f"{path}: holds no {source} term with a {target} translation; add some")
    return list(dict.fromkeys(terms))


def _read_rows(path: Path, languages: tuple[str, str], encoding: str) -> list[tuple[str, str]]:
    rows = read_rows(path, encoding)
    columns = _named_columns(rows[0][1], languages) if rows else None
    terms = []
    for number, row in rows[bool(columns) :]:
        first, second = (row[at] if at < len(row) else "" for at in columns or (0, 1))
        if first and second:
            terms.append((first, second))
        elif not (columns and len(row) > 2):  # a multilingual sheet may have gaps
            raise InputError(
                f"{path}:{number}: expected a term and its translation; separate them with a tab, "
                "or in a .csv file with a comma"
            )
    return terms


def _named_columns(row: list[str], languages: tuple[str, str]) -> tuple[int, int] | None:
    cells = [base_language(cell).removesuffix(" term") for cell in row]
    for first, second in languages, *PAIR_HEADINGS:
        if first in cells and second in cells and first != second:
            return cells.index(first), cells.index(second)
    return None


def _read_tbx(path: Path, languages: tuple[str, str]) -> list[tuple[str, str]]:
    root = read_xml(path)
    terms: list[tuple[str, str]] = []
    for entry in root.findall(".//{*}termEntry") + root.findall(".//{*}conceptEntry"):
        sources, targets = (_terms_of(entry, language) for language in languages)
        terms += product([text for text, _ in sources], [text for text, fit in targets if fit])
    return terms


def _terms_of(entry: ElementTree.Element, language: str) -> list[tuple[str, bool]]:
    """Return each term, and whether it may be used."""
    sections = [each for each in entry if base_language(each.get(_LANGUAGE, "")) == language]
    found = []
    for holder in (holder for section in sections for holder in section):
        notes = "".join(note.text or "" for note in holder.iterfind(".//{*}termNote")).lower()
        for term in holder.iterfind(".//{*}term"):
            text = " ".join("".join(term.itertext()).split())
            found += [(text, not any(word in notes for word in _WITHDRAWN))] * bool(text)
    return found
