"""Text for word sense disambiguation: Raganato's XML and key files, and SemCor's tag files."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from hybrid.core.errors import InputError
from hybrid.formats.conllu import MOST_TOKENS
from hybrid.formats.text import read_records
from hybrid.formats.wordnet_database import PART_OF_KEY, POSITION
from hybrid.formats.xml_file import read_xml

PARTS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}  # WordNet's letters
ANY_PART = "?"  # of a word that no tagger has seen
_PENN = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}


class Item(NamedTuple):
    form: str
    lemma: str
    part: str  # n, v, a, r or ANY_PART; empty for a function word
    label: str = ""  # not empty if the word is to be tagged: its id, or in SemCor its sense key


type Document = list[list[Item]]  # its sentences


def read_raganato(path: Path) -> tuple[list[Document], str | None]:
    """Return the documents, and the language that the file states."""
    root = read_xml(path)
    texts = list(root.iter("text"))
    if not texts or root.find(".//sentence") is None:
        raise InputError(
            f"{path}: has no <sentence> in a <text>; give Raganato's XML, or plain text under "
            "another suffix"
        )
    documents = [
        [list(_items(sentence, path)) for sentence in text.iter("sentence")] for text in texts
    ]
    seen = set()
    for label in (item.label for text in documents for line in text for item in line if item.label):
        if label in seen:
            raise InputError(f"{path}: two instances have the id '{label}'; give each its own")
        seen.add(label)
    return documents, root.get("lang")


def _items(sentence: Element, path: Path) -> Iterator[Item]:
    if len(sentence) > MOST_TOKENS:
        raise InputError(
            f"{path}: sentence {sentence.get('id')} has over {MOST_TOKENS} words; split it"
        )
    for word in sentence:
        form, label = " ".join((word.text or "").split()), word.get("id", "").strip()
        if word.tag == "instance" and len(label.split()) != 1:
            raise InputError(
                f"{path}: the instance '{form[:40]}' in sentence {sentence.get('id')} has no id, "
                "or one with a space; give it one"
            )
        is_target, tag = word.tag == "instance", word.get("pos", "").upper()
        part = PARTS.get(tag, ANY_PART if is_target or not tag else "")
        yield Item(form, word.get("lemma") or form, part, label * is_target)


def read_keys(path: Path) -> dict[str, list[str]]:
    keys: dict[str, list[str]] = {}
    for number, line in enumerate(read_records(path), 1):
        if len(fields := line.split()) == 1:
            raise InputError(f"{path}:{number}: expected an instance's id and its sense keys")
        keys |= dict.fromkeys(fields[:1], fields[1:])
    return keys


def semcor_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*/tagfiles/*.xml"))


def read_semcor(file: Path) -> Document:
    return [list(map(_semcor_item, sentence)) for sentence in read_xml(file).iter("s")]


def _semcor_item(word: Element) -> Item:
    form = (word.text or "").replace("_", " ")
    lemma, code = word.get("lemma"), word.get("lexsn", "").partition(";")[0]
    if lemma and code[:1] in PART_OF_KEY and not word.get("pn"):  # a name has only its class
        return Item(form, lemma, PART_OF_KEY[code[0]], f"{lemma}%{POSITION.sub('', code)}")
    return Item(form, word.text or "", _PENN.get(word.get("pos", "")[:2], ""))
