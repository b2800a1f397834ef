"""Language codes."""

import re
from contextlib import suppress

lazy import babel

LANGUAGE_CODE = r"[A-Za-z0-9][A-Za-z0-9_.@-]*"  # also a file suffix


def base_language(code: str) -> str:
    """Return `pt` for `pt_BR` or `pt-BR`."""
    return re.split("[-_]", code)[0].lower()


def language_names(code: str) -> set[str]:
    """Return what a language is called in English and in itself, in lower case."""
    with suppress(ValueError, babel.UnknownLocaleError):
        locale = babel.Locale.parse(base_language(code))
        return {str(name).lower() for name in (locale.english_name, locale.language_name)}
    return set()
