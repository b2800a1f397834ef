"""PO and MO files, through polib."""

import gettext
import re
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polib
from babel import UnknownLocaleError
from babel.messages.plurals import get_plural

from hybrid.core.errors import InputError
from hybrid.formats.localisation.messages import (
    Languages,
    Pairs,
    Translate,
    is_reversed,
    kind_of,
    require_direction,
    translate_messages,
)
from hybrid.formats.placeholders import PLACEHOLDER
from hybrid.formats.text import open_bytes

_PLURALS = re.compile(r"nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)")


def _read(path: Path) -> polib.POFile:
    """polib breaks a string at any line separator of Unicode's, but a file only at real ones."""
    with open_bytes(path) as stream, TemporaryDirectory(prefix="hybrid-") as folder:
        plain = Path(folder, "catalogue")
        plain.write_bytes(stream.read())
        try:
            return (polib.mofile if kind_of(path) == "mo" else polib.pofile)(str(plain))
        except UnicodeError:
            raise InputError(
                f"{path}: is not in the charset of its header; save it as UTF-8, and name that"
            ) from None
        except (
            OSError,
            ValueError,
            LookupError,
            struct.error,
            OverflowError,
            MemoryError,
        ) as error:
            line = re.search(r"\(line (\d+)\)", str(error))
            place = f"{path}:{line[1]}" if line else path
            raise InputError(
                f"{place}: not a gettext catalogue; `msgfmt --check` says why"
            ) from None


def _languages(catalogue: polib.POFile) -> tuple[str | None, str | None]:
    stated = (catalogue.metadata.get(key, "") for key in ("X-Source-Language", "Language"))
    source, target = (re.match(r"[a-z]{2,3}\b|[a-z]{2,3}(?=_)|", code)[0] for code in stated)  # type: ignore[index]
    return source or None, target or None


def _usual_plurals(language: str) -> str:
    """CLDR gives some languages a further form for millions, which gettext's catalogues lack."""
    rule = get_plural(language.replace("-", "_"))
    forms = list(map(gettext.c2py(rule.plural_expr), range(1000)))
    for test in "n != 1", "n > 1":
        if [form != forms[1] for form in forms] == list(map(gettext.c2py(test), range(1000))):
            return f"nplurals=2; plural=({test});" if len(set(forms)) == 2 else rule.plural_forms
    return rule.plural_forms


def _plural_rule(
    catalogue: polib.POFile, language: str, path: Path
) -> tuple[int, Callable[[int], int]]:
    """Return the number of forms, and the form for a count. A template gets its language's rule."""
    try:
        if not _PLURALS.search(catalogue.metadata.get("Plural-Forms", "")):
            catalogue.metadata["Plural-Forms"] = _usual_plurals(language)
        found = _PLURALS.search(catalogue.metadata["Plural-Forms"])
        assert found
        form_of = gettext.c2py(found[2].strip())
        return int(found[1]), {count: form_of(count) for count in (1, 2, 21)}.__getitem__
    except ValueError, ZeroDivisionError, UnknownLocaleError:
        raise InputError(
            f"{path}: has no usable Plural-Forms in its header; write one for '{language}'"
        ) from None


def _sources(entry: polib.POEntry, forms: int, form_of: Callable[[int], int]) -> Iterator[str]:
    """Yield what each plural form translates. "One file" will not do where 21 has that form too."""
    is_alike = PLACEHOLDER.findall(entry.msgid) == PLACEHOLDER.findall(entry.msgid_plural)
    has_singular = form_of(1) != form_of(2) and (is_alike or form_of(1) != form_of(21))
    for form in range(forms):
        yield entry.msgid if has_singular and form == form_of(1) else entry.msgid_plural


def read_gettext(path: Path, languages: Languages) -> Pairs:
    """Fuzzy and obsolete entries are left out."""
    catalogue = _read(path)
    is_swapped = is_reversed(path, _languages(catalogue), languages)
    entries = [each for each in catalogue if not each.obsolete and "fuzzy" not in each.flags]
    pairs = [(each.msgid, each.msgstr) for each in entries if not each.msgid_plural]
    if plurals := [each for each in entries if each.msgid_plural]:
        rule = _plural_rule(catalogue, languages[not is_swapped], path)
        for each in plurals:
            pairs += (
                (text, each.msgstr_plural.get(at, ""))
                for at, text in enumerate(_sources(each, *rule))
            )
    return [pair[::-1] for pair in pairs] if is_swapped else pairs


def fill_po(path: Path, languages: Languages, translate: Translate) -> tuple[bytes, int]:
    """Return the file in UTF-8, and the number of entries that were filled and marked fuzzy."""
    catalogue = _read(path)
    require_direction(path, _languages(catalogue), languages)
    entries = [each for each in catalogue if each.msgid and not each.obsolete]
    gaps = [(each, -1, each.msgid) for each in entries if not (each.msgid_plural or each.msgstr)]
    if plurals := [each for each in entries if each.msgid_plural]:
        rule = _plural_rule(catalogue, languages[1], path)
        for each in plurals:
            own = enumerate(_sources(each, *rule))
            gaps += ((each, at, text) for at, text in own if not each.msgstr_plural.get(at))
            each.msgstr_plural = {at: text for at, text in each.msgstr_plural.items() if text}
    texts = translate_messages([text for *_, text in gaps], translate)
    for (entry, form, _), text in zip(gaps, texts, strict=True):
        if form < 0:
            entry.msgstr = text
        else:
            entry.msgstr_plural[form] = text
        entry.flags = list(dict.fromkeys(["fuzzy", *entry.flags]))
    catalogue.metadata["Content-Type"] = "text/plain; charset=UTF-8"
    if not _languages(catalogue)[1]:
        catalogue.metadata["Language"] = languages[1].replace("-", "_")
    return str(catalogue).encode(), len({id(entry) for entry, *_ in gaps})
