"""RDF in N-Triples, Turtle or XML, as the file's suffix says."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from hybrid.core.errors import HybridError, InputError
from hybrid.core.extras import optional
from hybrid.formats.text import each_line, open_bytes, without_compression

SYNTAXES = {".nt": "N-Triples", ".ttl": "Turtle", ".owl": "RDF/XML", ".rdf": "RDF/XML"}
_PURPOSE = "reading RDF"


def read_triples(path: Path, note: Callable[[tuple], object]) -> None:
    """Triples go to `note` as they are read, so that only the wanted ones take memory."""
    rdflib = optional("rdflib", _PURPOSE)

    class Passing(rdflib.store.Store):  # type: ignore[name-defined]
        def add(self, triple: tuple, context: Any, quoted: bool = False) -> None:
            note(triple)

    syntax = SYNTAXES.get(without_compression(path).suffix.lower())
    if not syntax:
        raise InputError(
            f"{path}: its suffix names no format; use .nt for N-Triples, .ttl for Turtle, or .rdf"
        )
    graph = rdflib.Graph(Passing())
    if syntax == "N-Triples":
        return _parse_lines(rdflib, graph, path)
    content: bytes | str
    if syntax == "Turtle":
        content = "\n".join([*each_line(path), ""])
    else:  # XML declares its own encoding
        with open_bytes(path) as stream:
            content = stream.read()
    try:
        graph.parse(data=content, format=syntax.lower().removeprefix("rdf/"), publicID="urn:terms:")
    except HybridError, MemoryError:
        raise
    except Exception as error:  # its parsers raise many kinds
        place = f"{path}:{error.lines + 1}" if hasattr(error, "lines") else str(path)
        raise InputError(f"{place}: not {syntax}; correct it, or export it again") from None


def _parse_lines(rdflib: Any, graph: Any, path: Path) -> None:
    parsers = optional("rdflib.plugins.parsers.ntriples", _PURPOSE)
    parser = parsers.W3CNTriplesParser(parsers.NTGraphSink(graph))
    for number, parser.line in enumerate(map(str.strip, each_line(path)), 1):
        try:
            parser.parseline()
        except rdflib.exceptions.ParserError, ValueError:
            raise InputError(
                f"{path}:{number}: not a line of N-Triples; correct it, or name Turtle .ttl"
            ) from None
