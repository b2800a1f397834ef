"""Labels in RDF, as DBpedia and Wikidata publish them."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any

lazy import networkx as nx

from hybrid.core.errors import InputError
from hybrid.formats.languages import base_language
from hybrid.formats.rdf import read_triples

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_LABELS = {
    "http://www.w3.org/2000/01/rdf-schema#label",
    f"{_SKOS}prefLabel",
    "http://schema.org/name",
    "https://schema.org/name",
}
_ALIAS, _SAME = f"{_SKOS}altLabel", "http://www.w3.org/2002/07/owl#sameAs"
_QUALIFIER = re.compile(r" \([^()]*\)$")  # as in "Paint (software)"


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
            label = _plain(value)
            names[languages.index(language)][str(subject)] += [label] * bool(label)

    for path in paths:
        read_triples(path, lambda triple: note(*triple))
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


def things_named(
    paths: Sequence[Path], names: Container[tuple[str, str]]
) -> dict[tuple[str, str], list[str]]:
    """Return the IRIs of the things that have these labels or aliases, each in its language."""
    found = defaultdict[tuple[str, str], set[str]](set)

    def note(triple: tuple) -> None:
        subject, predicate, value = triple
        if str(predicate) in _LABELS or str(predicate) == _ALIAS:
            name = base_language(getattr(value, "language", None) or ""), _plain(value)
            if name in names:
                found[name].add(str(subject))

    for path in paths:
        read_triples(path, note)
    return {name: sorted(things) for name, things in found.items()}


def _plain(label: str) -> str:
    return _QUALIFIER.sub("", " ".join(label.split()))
