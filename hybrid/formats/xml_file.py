"""XML files, which declare their own encoding."""

import re
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

from hybrid.core.errors import InputError
from hybrid.formats.text import open_bytes

# Controls that XML cannot hold become the replacement character.
_ESCAPES = dict.fromkeys([*range(32), 0xFFFE, 0xFFFF], "\ufffd") | {
    ord(letter): f"&#{ord(letter)};" for letter in '&<>"\t\n\r'
}
_SPECIAL = re.compile(f"[{re.escape(''.join(map(chr, _ESCAPES)))}]")


def is_xml(path: Path, but: re.Pattern[str] | None = None) -> bool:
    """Whether the file starts with a tag that is not like `but`."""
    with open_bytes(path) as stream:
        start = stream.read(1 << 10).replace(b"\0", b"").decode("ascii", "ignore").lstrip()
    return start.startswith("<") and not (but and but.match(start))


def attribute(text: str) -> str:
    """Escape text for an attribute or an element."""
    return text.translate(_ESCAPES) if _SPECIAL.search(text) else text


def start_tag(name: str, attributes: Mapping[str, object], empty: bool = False) -> str:
    written = "".join(f' {key}="{attribute(str(value))}"' for key, value in attributes.items())
    return f"<{name}{written}{'/' * empty}>"


def read_xml(path: Path) -> ElementTree.Element:
    """External entities are never loaded: one that is used is an error."""
    with open_bytes(path) as stream:
        content = stream.read()
    try:
        return ElementTree.fromstring(content)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"{path}: not well-formed XML ({error}); export it again") from None
