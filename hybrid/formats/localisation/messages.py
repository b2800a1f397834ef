"""What the formats have in common."""

import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from hybrid.core.errors import InputError
from hybrid.formats.languages import base_language
from hybrid.formats.text import without_compression

type Languages = tuple[str, str]  # source and target
type Pairs = Iterable[tuple[str, str]]
type Translate = Callable[[list[str]], list[str]]

_RUN = re.compile(r"\S(?:[^\n\t]*\S)?")
_KINDS = {".po": "po", ".pot": "po", ".mo": "mo", ".gmo": "mo", ".tmx": "tmx"}
_KINDS |= dict.fromkeys([".xlf", ".xliff", ".sdlxliff", ".mqxliff"], "xliff")
_KINDS |= {".tsv": "sheet", ".csv": "sheet"}


def kind_of(path: Path) -> str:
    """Return "po", "mo", "tmx", "xliff" or "sheet" by the file's suffix, or else nothing."""
    return _KINDS.get(without_compression(path).suffix.lower(), "")


def _plain(code: str) -> str:
    return code.strip().lower().replace("_", "-")


def codes_for(wanted: str, present: Collection[str]) -> list[str]:
    """Return the codes that are `wanted`: nl_NL is nl-NL, and serves for nl, as nl does for it."""
    exact = [code for code in present if _plain(code) == _plain(wanted)]
    base = base_language(wanted)
    related = (code for code in present if base_language(code) == base)
    return exact or [code for code in related if base in (_plain(code), _plain(wanted))]


def is_reversed(path: Path, stated: tuple[str | None, str | None], wanted: Languages) -> bool:
    """Whether a bilingual file's sides are the other way round. It may not state its languages."""
    for order in wanted, wanted[::-1]:
        pairs = zip(stated, order, strict=True)
        if all(not code or base_language(code) == base_language(own) for code, own in pairs):
            return order != wanted
    named = " to ".join(code or "an unnamed language" for code in stated)
    raise InputError(f"{path}: translates {named}, not {' to '.join(wanted)}; check the languages")


def require_direction(path: Path, stated: tuple[str | None, str | None], wanted: Languages) -> None:
    if is_reversed(path, stated, wanted):
        raise InputError(
            f"{path}: is to be translated into {wanted[0]}; use a model for that direction"
        )


def translate_messages(texts: list[str], translate: Translate) -> list[str]:
    """Translate what lies between line breaks and tabs, and keep the white space around it."""
    distinct = list(dict.fromkeys(run for text in texts for run in _RUN.findall(text)))
    found = dict(zip(distinct, translate(distinct), strict=True))
    return [_RUN.sub(lambda run: found[run[0]], text) for text in texts]
