"""What every wordnet format is read into."""

import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple


class Sense(NamedTuple):
    lemma: str  # with _ between its words
    synset: str
    key: str = ""  # as WordNet's, such as key%1:06:00::
    frequency: int = 0  # in sense-tagged text


@dataclass(slots=True)
class Synset:
    name: str  # ends in its part of speech: 03613294-n, if it is one of WordNet 3.0
    interlingual: str = ""  # its id in the Collaborative Interlingual Index
    supersense: str = ""
    definition: str = ""
    examples: list[str] = field(default_factory=list)
    relations: list[tuple[str, str]] = field(default_factory=list)  # a WN-LMF type, and a synset


@dataclass
class Lexicon:
    """One language's share of a wordnet. The senses of a lemma come commonest first."""

    origin: str  # for messages
    language: str
    synsets: dict[str, Synset] = field(default_factory=dict)
    senses: list[Sense] = field(default_factory=list)


def spelt_as_lemma(text: str) -> str:
    return "_".join(unicodedata.normalize("NFC", text).split())
