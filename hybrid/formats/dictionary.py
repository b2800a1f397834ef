"""Bilingual dictionaries: FreeDict's, a glossary, or a lexical table."""

import gzip
import html
import re
import string
import unicodedata
import zlib
from collections.abc import Iterator
from pathlib import Path

from hybrid.core.errors import InputError
from hybrid.formats.glossary import read_glossary
from hybrid.formats.text import UTF8, read_records, require_file, without_compression
from hybrid.formats.word_tables import read_lexical_table
from hybrid.formats.xml_file import read_xml

LEAST_CHANCE = 0.05  # for a lexical table's pair to count as a translation
_DIGITS = {
    c: n for n, c in enumerate(string.ascii_uppercase + string.ascii_lowercase + "0123456789+/")
}
_NUMBERED = re.compile(r"\d+\. ")
_NOTE = re.compile(r"\([^)]*\)|<[^>]*>|\[[^]]*]|\{[^}]*}| \d+\.$")
_STRESS = "\u0301"  # marked on Cyrillic words, where it is no part of the spelling


def read_dictionary(path: Path, source: str, target: str) -> list[tuple[str, str]]:
    """Return the distinct (source, target) pairs. The file's suffix gives its format."""
    suffix = without_compression(path).suffix
    if suffix in (".index", ".dz"):
        pairs = _read_dictd(
            path.with_name(path.name.removesuffix(".dict.dz").removesuffix(".index"))
        )
    elif suffix == ".tei":
        pairs = _read_tei(path)
    elif suffix in (".f2e", ".e2f"):
        pairs = _read_lexical(path, target_first=suffix == ".f2e")
    else:
        return read_glossary(path, source, target, UTF8)
    found = list(dict.fromkeys(filter(all, pairs)))
    if not found:
        raise InputError(f"{path}: holds no word with a translation; name a bilingual dictionary")
    return found


def _read_dictd(stem: Path) -> Iterator[tuple[str, str]]:
    """An entry's first line has the word. Translations are on the second and on numbered lines."""
    index, content = Path(f"{stem}.index"), require_file(Path(f"{stem}.dict.dz"))
    try:
        text = gzip.decompress(content.read_bytes())
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"{content}: the compressed file is damaged ({error}); restore it"
        ) from None
    for number, line in enumerate(read_records(index), 1):
        try:
            key, start, size = line.split("\t")[:3]
            first, *rest = text[(at := _number(start)) : at + _number(size)].decode().split("\n")
        except ValueError, KeyError:
            raise InputError(f"{index}:{number}: not a line of a dictd index; restore it") from None
        word = _tidied(first.partition(" /")[0])
        for row in rest[:1] + [row for row in rest[1:] if _NUMBERED.match(row)]:
            for translation in re.split("[,;]", _tidied(_NUMBERED.sub("", row, count=1))):
                yield word * (not key.startswith("00")), translation.strip()


def _number(digits: str) -> int:
    return sum(_DIGITS[digit] * 64**place for place, digit in enumerate(reversed(digits)))


def _tidied(text: str) -> str:
    plain = unicodedata.normalize("NFKC", _NOTE.sub("", text)).replace(_STRESS, "")
    return " ".join(plain.split())


def _read_tei(path: Path) -> Iterator[tuple[str, str]]:
    for entry in read_xml(path).iterfind(".//{*}entry"):
        for word in entry.iterfind("{*}form/{*}orth"):
            for quote in entry.iterfind(".//{*}sense/{*}cit[@type='trans']/{*}quote"):
                yield _tidied(word.text or ""), _tidied(quote.text or "")


def _read_lexical(path: Path, target_first: bool) -> Iterator[tuple[str, str]]:
    pairs, chances = read_lexical_table(path)
    pairs, kept = pairs.swapped() if target_first else pairs, chances >= LEAST_CHANCE
    for first, second in zip(pairs.first[kept].tolist(), pairs.second[kept].tolist(), strict=True):
        words = pairs.first_words[first], pairs.second_words[second]
        if "NULL" not in words:
            yield html.unescape(words[0]), html.unescape(words[1])
