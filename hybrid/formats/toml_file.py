"""TOML files."""

import re
import tomllib
from pathlib import Path
from typing import Any

from hybrid.core.errors import InputError
from hybrid.formats.text import read_lines

# Text that was copied from a page has no-break spaces, which TOML allows only in strings.
_QUOTED_OR_SPACE = re.compile(
    r"""("{3}.*?"{3}|'{3}.*?'{3}|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+'|#[^\n]*+)|\xa0""", re.DOTALL
)


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml("\n".join(read_lines(path)), str(path))


def parse_toml(text: str, place: str) -> dict[str, Any]:
    try:
        return tomllib.loads(_QUOTED_OR_SPACE.sub(lambda found: found[1] or " ", text))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{place}: {error}; correct the TOML") from None
