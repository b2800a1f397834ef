"""Wordnets through the wn package: WN-LMF files, and the lexicons of its database."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hybrid.core.errors import InputError
from hybrid.core.extras import optional
from hybrid.formats.languages import base_language
from hybrid.formats.lexicon import Lexicon, Sense, Synset, spelt_as_lemma
from hybrid.formats.text import create, open_bytes

_PURPOSE = "reading this wordnet"
_OF_WORDNET_3_0 = re.compile(r"(?:omw|proposed)-[a-z]+-(\d{8})-[nvars]")
_PARTS = {"n": "n", "v": "v", "a": "a", "s": "a", "r": "r"}


def languages_of(path: Path) -> set[str]:
    return {lexicon.language for lexicon in read_lmf(path)}


def read_lmf(path: Path) -> list[Lexicon]:
    wn = optional("wn", _PURPOSE)
    with TemporaryDirectory() as folder, open_bytes(path) as stream:
        plain = Path(folder, "wordnet.xml")  # wn reads neither compressed files nor a BOM
        plain.write_bytes(stream.read().removeprefix(b"\xef\xbb\xbf"))
        try:
            lexicons = wn.lmf.load(plain, progress_handler=None)["lexicons"]
        except (wn.Error, AssertionError) as error:
            raise InputError(f"{path}: not WN-LMF ({error}); export it again") from None
    return [_lexicon(each, str(path)) for each in lexicons]


def installed_lexicons(specifier: str) -> list[Any]:
    found = optional("wn", _PURPOSE).lexicons(lexicon=specifier)
    if not found:
        raise InputError(
            f"wn has no lexicon '{specifier}'; get it with: python -m wn download {specifier}"
        )
    return found[:1]


def read_installed(specifier: str) -> list[Lexicon]:
    """Read a lexicon of wn's database, such as `omw-nl:1.4`."""
    with TemporaryDirectory() as folder:
        optional("wn", _PURPOSE).export(installed_lexicons(specifier), Path(folder, specifier))
        return read_lmf(Path(folder, specifier))


def _lexicon(content: dict[str, Any], origin: str) -> Lexicon:
    lexicon = Lexicon(origin, base_language(content["language"]))
    by_id = dict(_synsets(content))
    senses = [
        (entry["lemma"]["writtenForm"], sense)
        for entry in content.get("entries", [])
        for sense in entry.get("senses", [])
        if entry.get("lemma", {}).get("writtenForm") and sense.get("synset") in by_id
    ]
    owners = by_id | {sense["id"]: by_id[sense["synset"]] for _, sense in senses}
    for item in [*content.get("synsets", []), *(sense for _, sense in senses)]:
        for link in item.get("relations", []) if item["id"] in owners else ():
            if link["target"] in owners:
                owners[item["id"]].relations.append((link["relType"], owners[link["target"]].name))
    for lemma, sense in senses:
        key = (sense.get("meta") or {}).get("identifier", "")
        frequency = sum(count["value"] for count in sense.get("counts", []))
        name = by_id[sense["synset"]].name
        lexicon.senses.append(Sense(spelt_as_lemma(lemma), name, key, frequency))
    lexicon.synsets = {synset.name: synset for synset in by_id.values()}
    return lexicon


def _synsets(content: dict[str, Any]) -> Iterator[tuple[str, Synset]]:
    for item in content.get("synsets", []):
        if part := _PARTS.get(item.get("partOfSpeech")):
            offset = _OF_WORDNET_3_0.fullmatch(item["id"])
            name = f"{offset[1] if offset else item['id'].removesuffix(f'-{part}')}-{part}"
            definitions, examples = (
                [each["text"] for each in item.get(key, [])] for key in ("definitions", "examples")
            )
            interlingual = item["ili"] if item["ili"][1:].isdigit() else ""
            supersense = item.get("lexfile") or ""
            yield (
                item["id"],
                Synset(name, interlingual, supersense, " ".join(definitions), examples),
            )


def write_lmf(path: Path, lexicon: Lexicon, confidences: Sequence[float]) -> None:
    """Write proposed senses, each with its confidence. Synsets get their interlingual ids."""
    name, entries = f"proposed-{lexicon.language}", dict[tuple[str, str], Any]()
    for number, (sense, confidence) in enumerate(zip(lexicon.senses, confidences, strict=True)):
        lemma = {"writtenForm": sense.lemma.replace("_", " "), "partOfSpeech": sense.synset[-1]}
        new: dict[str, Any] = {
            "id": f"{name}-w{len(entries)}",
            "lemma": lemma,
            "meta": None,
            "senses": [],
        }
        entries.setdefault((sense.lemma, sense.synset[-1]), new)["senses"].append(
            {
                "id": f"{name}-s{number}",
                "synset": f"{name}-{sense.synset}",
                "counts": [{"value": sense.frequency, "meta": None}],
                "meta": {"confidenceScore": f"{confidence:.2f}"},
            }
        )
    synsets = [
        {
            "id": f"{name}-{synset.name}",
            "ili": synset.interlingual,
            "partOfSpeech": synset.name[-1],
            "meta": {"note": synset.definition},  # in English, for whoever checks the proposal
        }
        for synset in lexicon.synsets.values()
    ]
    about = {"id": name, "label": "Entries proposed from aligned senses", "version": "1"}
    about |= {"language": lexicon.language, "email": "", "license": ""}
    content = about | {"meta": None, "entries": [*entries.values()], "synsets": synsets}
    with TemporaryDirectory() as folder, create(path) as stream:
        resource = {"lmf_version": "1.1", "lexicons": [content]}
        optional("wn", "writing a wordnet").lmf.dump(resource, Path(folder, "wordnet.xml"))
        stream.write(Path(folder, "wordnet.xml").read_bytes())
