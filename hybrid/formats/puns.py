"""The XML of SemEval-2017 task 7: texts of words, of which a pun may have senses="2"."""

from pathlib import Path
from typing import NamedTuple

from hybrid.core.errors import InputError
from hybrid.formats.xml_file import read_xml

MOST_WORDS = 1000  # in a text


class Joke(NamedTuple):
    name: str
    ids: list[str]
    forms: list[str]
    puns: list[int]  # the positions of the words that are marked


def read_jokes(path: Path) -> list[Joke]:
    jokes, seen = [], set[str]()
    for number, text in enumerate(read_xml(path).iter("text"), 1):
        words = list(text.iter("word"))
        name, *ids = (each.get("id", "").strip() for each in (text, *words))
        forms = [" ".join((word.text or "").split()) for word in words]
        if not all(len(each.split()) == 1 for each in (name, *ids)) or not all([words, *forms]):
            raise InputError(
                f"{path}: text {name or number} or one of its words is empty, or has no id; write "
                '<text id="t1"><word id="t1_1">Word</word></text>'
            )
        if len(words) > MOST_WORDS:
            raise InputError(f"{path}: text {name} has over {MOST_WORDS} words; split it")
        for each in name, *ids:
            if each in seen:
                raise InputError(f"{path}: the id '{each}' is used twice; give each its own")
            seen.add(each)
        puns = [at for at, word in enumerate(words) if word.get("senses", "").strip() == "2"]
        jokes.append(Joke(name, ids, forms, puns))
    if not jokes:
        raise InputError(f"{path}: has no <text>; give the XML of SemEval-2017 task 7")
    return jokes
