"""The concepts of a domain: a term list in TSV, CSV or TBX, or an ontology in RDF."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hybrid.core.errors import InputError
from hybrid.core.extras import optional
from hybrid.formats.glossary import read_glossary
from hybrid.formats.languages import base_language
from hybrid.formats.lexicon import spelt_as_lemma
from hybrid.formats.rdf import SYNTAXES, read_triples
from hybrid.formats.sense_corpora import PARTS
from hybrid.formats.spreadsheet import read_rows
from hybrid.formats.text import UTF8, without_compression

_DETAILS = ("pos", "synset", "hypernym", "definition")
_SYNSET = re.compile(r"(\d{8})-([nvars])$")
_PARTS = {tag.lower(): part for tag, part in PARTS.items()} | {part: part for part in "nvar"}


class Concept(NamedTuple):
    place: str  # for messages
    name: str  # by which others name it as broader
    terms: dict[str, list[str]]  # by language
    part: str = "n"
    synset: str = ""  # that it is the same as
    broader: Sequence[str] = ()  # concepts, synsets or English nouns
    definition: str = ""


def read_concepts(path: Path, languages: Sequence[str]) -> list[Concept]:
    """`languages` are those of a list's columns, unless it has a heading."""
    suffix = without_compression(path).suffix.lower()
    if suffix in SYNTAXES:
        concepts = list(_classes(path, languages[0]))
    elif suffix == ".tbx":
        pairs = read_glossary(path, languages[0], languages[-1], UTF8)
        concepts = [_concept(str(path), dict(zip(languages, p, strict=False))) for p in pairs]
    else:
        concepts = list(_rows(path, languages))
    if not any(languages[0] in concept.terms for concept in concepts):
        raise InputError(f"{path}: holds no term in '{languages[0]}'; add some")
    return concepts


def _rows(path: Path, languages: Sequence[str]) -> Iterator[Concept]:
    rows = read_rows(path, UTF8)
    names = dict(zip(("source", "target"), languages, strict=False))
    names |= dict(zip(("term", "translation"), languages, strict=False))
    first = [names.get(cell.lower(), base_language(cell)) for cell in rows[0][1]] if rows else []
    has_heading = bool(first) and (languages[0] in first or {*first} <= {*languages, *_DETAILS})
    for number, row in rows[has_heading:]:
        cells = dict(zip(first if has_heading else languages, row, strict=False))
        known = {key: cells[key] for key in (*languages, *_DETAILS) if cells.get(key)}
        is_unsplit = len(row) == 1 and re.search("[,;]", row[0])
        if not has_heading and (len(known) < len(languages) or is_unsplit):
            raise InputError(
                f"{path}:{number}: expected a term in {' and one in '.join(languages)}; separate "
                "columns with a tab, or in a .csv file with a comma, or name them in a first row"
            )
        yield _concept(f"{path}:{number}", known)


def _concept(place: str, cells: dict[str, str]) -> Concept:
    terms = {key: [spelt_as_lemma(cell)] for key, cell in cells.items() if key not in _DETAILS}
    synset, tag = cells.get("synset", ""), cells.get("pos", "n").lower()
    if tag not in _PARTS:
        raise InputError(f"{place}: the part of speech is '{tag}'; write noun, verb, adj or adv")
    if synset and not _synset_in(synset):
        raise InputError(f"{place}: the synset is '{synset}'; write it like 03613294-n")
    broader = [_synset_in(cell) or spelt_as_lemma(cell) for cell in [cells.get("hypernym", "")]]
    name = next(iter(terms.values()), [""])[0]
    details = _synset_in(synset), list(filter(None, broader)), cells.get("definition", "")
    return Concept(place, name, terms, _PARTS[tag], *details)


def _synset_in(text: str) -> str:
    found = _SYNSET.search(text)
    return f"{found[1]}-{found[2].replace('s', 'a')}" if found else ""


def _classes(path: Path, language: str) -> Iterator[Concept]:
    """A label without a language is in `language`."""
    rdflib = optional("rdflib", "reading an ontology")
    owl, rdfs, skos = rdflib.OWL, rdflib.RDFS, rdflib.SKOS
    graph = rdflib.Graph()
    read_triples(path, graph.add)

    def values(node: Any, *properties: Any) -> list[Any]:
        return [value for each in properties for value in sorted(graph.objects(node, each))]

    labels = skos.prefLabel, rdfs.label, skos.altLabel
    properties = {owl.ObjectProperty, owl.DatatypeProperty, owl.Ontology, rdflib.RDF.Property}
    for node in sorted({node for label in labels for node in graph.subjects(label)}):
        if properties.intersection(values(node, rdflib.RDF.type)):
            continue
        terms: dict[str, list[str]] = {}
        for label in filter(str.strip, values(node, *labels)):
            code = base_language(getattr(label, "language", None) or language)
            terms.setdefault(code, []).append(spelt_as_lemma(label))
        same = values(node, owl.equivalentClass, owl.sameAs, skos.exactMatch, skos.closeMatch)
        above = values(node, rdfs.subClassOf, skos.broader, rdflib.RDF.type)
        yield Concept(
            f"{path}: {node}",
            str(node),
            terms,
            synset=next(filter(None, map(_synset_in, same)), ""),
            broader=[_synset_in(each) or str(each) for each in above],
            definition=" ".join(values(node, skos.definition, rdfs.comment)[:1]),
        )
