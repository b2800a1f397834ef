"""Named entities as spans, and as a tag on each word."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hybrid.formats.conllu import Word

OUTSIDE = "O"
TAG = re.compile(r"O|[BIESLU]-\S+")
_OPENING, _CLOSING = "BSU", "ELSU"


class Entity(NamedTuple):
    start: int
    stop: int
    label: str


def entities_of(words: Sequence[Word]) -> list[Entity]:
    """Read IOB1, IOB2, BIOES or BILOU."""
    found: list[Entity] = []
    open_label = ""
    for at, word in enumerate(words):
        mark, _, label = word.entity.partition("-")
        if label and label == open_label and mark not in _OPENING:
            found[-1] = found[-1]._replace(stop=at + 1)
        elif label:
            found.append(Entity(at, at + 1, label))
        open_label = "" if mark in _CLOSING else label
    return found


def with_entities(words: Sequence[Word], entities: Iterable[Entity]) -> list[Word]:
    """Tag these entities, and no others, in IOB2."""
    tags = [""] * len(words)
    for start, stop, label in entities:
        tags[start:stop] = [f"B-{label}", *[f"I-{label}"] * (stop - start - 1)]
    return [
        word if word.entity == tag else word._replace(entity=tag)
        for word, tag in zip(words, tags, strict=True)
    ]
