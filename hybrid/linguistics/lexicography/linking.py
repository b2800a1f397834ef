"""Linking entities to the things of linked data that bear their names."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from hybrid.formats.conllu import Sentence
from hybrid.formats.entities import entities_of
from hybrid.formats.linked_data import things_named

_KEPT = ":/#?&%()'!*+;@~"  # a comma, a bar or an equals sign would break the column


def link_entities(sides: Mapping[str, Sequence[Sentence]], labels: Sequence[Path]) -> None:
    """Give each entity, in place, every thing of its name, for a person to choose from.

    `sides` are by language.
    """
    mentions = [
        (words, start, (language, " ".join(word.form for word in words[start:stop])))
        for language, sentences in sides.items()
        for words, _ in sentences
        for start, stop, _ in entities_of(words)
    ]
    found = things_named(labels, {name for *_, name in mentions})
    for words, start, name in mentions:
        things = ",".join(quote(thing, _KEPT) for thing in found.get(name, ()))
        words[start] = words[start]._replace(things=things)
