"""TMX and XLIFF, through lxml, which keeps a file's comments and namespaces as they are."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from hybrid.core.errors import InputError
from hybrid.formats.text import open_bytes

type Element = Any
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# These hold the original document's own codes, or nothing. Other inline elements hold text.
CODES = frozenset("bpt ept ph it ut x bx ex sc ec sm em cp".split())  # noqa: SIM905


def name_of(element: Element) -> str:
    return etree.QName(element).localname if isinstance(element.tag, str) else ""


def parse(path: Path, root_name: str) -> Element:
    """External entities are never loaded: one that is used is an error."""
    with open_bytes(path) as stream:
        content = stream.read()
    try:
        root = etree.fromstring(
            content, etree.XMLParser(resolve_entities="internal", no_network=True)
        )
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{path}:{error.lineno}: not well-formed XML ({error.msg}); export it again"
        ) from None
    if name_of(root) != root_name:
        raise InputError(
            f"{path}: its root is <{name_of(root)}>, not <{root_name}>; check its suffix"
        )
    return root


def plain_text(element: Element) -> str:
    """Return its text without inline codes. One that stands alone, as a line break, parts words."""

    def pieces(own: Element) -> Iterator[str]:
        yield own.text or ""
        for child in own:
            if name_of(child) in ("ph", "x"):
                yield " " * (child.tail or " ")[0].isalnum()
            elif name_of(child) and name_of(child) not in CODES:
                yield from pieces(child)
            yield child.tail or ""

    return "".join(pieces(element))
