"""Labels in RDF, as DBpedia and Wikidata publish them: N-Triples or Turtle."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

lazy import networkx as nx

from hybrid.core.errors import HybridError, InputError
from hybrid.core.extras import optional
from hybrid.formats.languages import base_language
from hybrid.formats.text import open_bytes, stream_lines, without_compression

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_LABELS = {
    "http://www.w3.org/2000/01/rdf-schema#label",
    f"{_SKOS}prefLabel",
    "http://schema.org/name",
    "https://schema.org/name",
}
_ALIAS, _SAME = f"{_SKOS}altLabel", "http://www.w3.org/2002/07/owl#sameAs"
_QUALIFIER = re.compile(r" \([^()]*\)$")  # as in "Paint (software)"
_NOT_DATA = (HybridError, MemoryError, OSError)


def read_labels(paths: Sequence[Path], source: str, target: str) -> list[tuple[str, str]]:
    """Pair each thing's names in `source`, aliases too, with its label in `target`.

    Things that are `owl:sameAs` each other are one, even across files.
    """
    languages = base_language(source), base_language(target)
    names: list[dict[str, list[str]]] = [defaultdict(list), defaultdict(list)]
    same = nx.utils.UnionFind()

    def note(subject: Any, predicate: Any, value: Any) -> None:
        kind, language = str(predicate), base_language(getattr(value, "language", None) or "")
        if kind == _SAME:
            same.union(str(subject), str(value))
        elif language in languages and (
            kind in _LABELS or (kind, language) == (_ALIAS, languages[0])
        ):
            label = _QUALIFIER.sub("", " ".join(value.split()))
            names[languages.index(language)][str(subject)] += [label] * bool(label)

    for path in paths:
        _parse(path, note)
    labels: dict[str, list[str]] = defaultdict(list)
    for thing, own in names[1].items():
        labels[same[thing]] += own
    pairs = ((f, e) for thing, own in names[0].items() for f in own for e in labels[same[thing]])
    if not (found := list(dict.fromkeys(pairs))):
        raise InputError(
            f"{paths[0]}: nothing has a label in both '{source}' and '{target}'; add the file with "
            'the other labels, which need language tags, as in "Spain"@en'
        )
    return found


def _parse(path: Path, note: Callable[[Any, Any, Any], None]) -> None:
    """Triples go to `note` as they are read, so that only the wanted ones take memory."""
    rdflib = optional("rdflib", "reading linked data")

    class Passing(rdflib.store.Store):  # type: ignore[name-defined]
        def add(self, triple: tuple, context: Any, quoted: bool = False) -> None:
            note(*triple)

    suffix = without_compression(path).suffix.lower()
    if suffix not in (".nt", ".ttl"):
        raise InputError(
            f"{path}: its suffix names no format; use .nt for N-Triples, or .ttl for Turtle"
        )
    graph = rdflib.Graph(Passing())
    with open_bytes(path) as stream:
        blocks = stream_lines(stream, str(path))
        if suffix == ".ttl":
            return _parse_turtle(graph, "\n".join(line for each in blocks for line in each), path)
        parsers = optional("rdflib.plugins.parsers.ntriples", "reading linked data")
        parser = parsers.W3CNTriplesParser(parsers.NTGraphSink(graph))
        for number, parser.line in enumerate((line.strip() for each in blocks for line in each), 1):
            try:
                parser.parseline()
            except rdflib.exceptions.ParserError, ValueError:
                raise InputError(
                    f"{path}:{number}: not a line of N-Triples; correct it, or name Turtle .ttl"
                ) from None


def _parse_turtle(graph: Any, text: str, path: Path) -> None:
    try:
        graph.parse(data=text + "\n", format="turtle", publicID="urn:labels:")
    except _NOT_DATA:
        raise
    except Exception as error:  # its parser raises many kinds
        place = f"{path}:{error.lines + 1}" if hasattr(error, "lines") else str(path)
        raise InputError(f"{place}: not Turtle; correct it, or export it again") from None
