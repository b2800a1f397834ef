"""The database folder of Princeton WordNet, as wndb(5WN) and senseidx(5WN) describe it."""

import re
from pathlib import Path

from hybrid.core.errors import InputError
from hybrid.formats.lexicon import Lexicon, Sense, Synset
from hybrid.formats.text import read_records, require_file

_PARTS = {"adj": "a", "adv": "r", "verb": "v", "noun": "n"}  # in the interlingual index's order
PART_OF_KEY = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_NOUNS = (
    "Tops act animal artifact attribute body cognition communication event feeling food group "
    "location motive object person phenomenon plant possession process quantity relation shape "
    "state substance time"
)
_VERBS = (
    "body change cognition communication competition consumption contact creation emotion motion "
    "perception possession social stative weather"
)
_SUPERSENSES = [
    *("adj.all", "adj.pert", "adv.all"),
    *(f"noun.{name}" for name in _NOUNS.split()),
    *(f"verb.{name}" for name in _VERBS.split()),
    "adj.ppl",
]
_RELATIONS = {
    **{"!": "antonym", "@": "hypernym", "@i": "instance_hypernym", "~": "hyponym"},
    **{"~i": "instance_hyponym", "#m": "holo_member", "#s": "holo_substance", "#p": "holo_part"},
    **{"%m": "mero_member", "%s": "mero_substance", "%p": "mero_part", "=": "attribute"},
    **{"+": "derivation", ";c": "domain_topic", "-c": "has_domain_topic", ";r": "domain_region"},
    **{"-r": "has_domain_region", ";u": "exemplifies", "-u": "is_exemplified_by", "*": "entails"},
    **{">": "causes", "^": "also", "$": "similar", "&": "similar", "<": "participle"},
    "\\": "pertainym",
}
_SYNSETS_OF_3_0 = 117_659
# Debian's corrections to WordNet 3.0 moved these runs of synsets by some bytes. Other wordnets
# are keyed by the original offsets. Each run is its first offset, its end, and how far it moved.
_DEBIAN = {"a": (1_681_478, 10**8, 1), "v": (613_036, 2_422_967, 18)}
POSITION = re.compile(r"\((a|p|ip)\)")  # a note on some adjectives
_EXAMPLE = re.compile(r'"([^"]+)"')


def files_of(folder: Path) -> list[Path]:
    return [require_file(folder / name) for name in ("index.sense", *map("data.{}".format, _PARTS))]


def read_database(folder: Path) -> Lexicon:
    index, *data = files_of(folder)
    rows = [
        (file, number, line, part)
        for file, part in zip(data, _PARTS.values(), strict=True)
        for number, line in enumerate(read_records(file), 1)
        if line.strip() and not line.startswith(" ")  # the licence is indented
    ]
    names = _names([(line[:8], part) for _, _, line, part in rows])
    lexicon, spellings = Lexicon(str(folder), "en"), dict[tuple[str, str], str]()
    for position, (file, number, line, part) in enumerate(rows, 1):
        try:
            synset, lemmas = _synset(line, part, names)
        except ValueError, LookupError:
            raise InputError(f"{file}:{number}: cannot read this synset; restore it") from None
        synset.interlingual = f"i{position}" * (len(rows) == _SYNSETS_OF_3_0)
        lexicon.synsets[synset.name] = synset
        spellings |= {(lemma.lower(), synset.name): lemma for lemma in reversed(lemmas)}
    ranked = []
    for number, line in enumerate(read_records(index), 1):
        try:
            key, offset, rank, frequency = line.split()
            lemma, _, code = key.partition("%")
            name = names[offset, PART_OF_KEY[code[0]]]
            sense = Sense(spellings.get((lemma, name), lemma), name, key, int(frequency))
            ranked.append((int(rank), sense))
        except ValueError, LookupError:
            if line.strip():
                raise InputError(f"{index}:{number}: cannot read this sense; restore it") from None
    lexicon.senses = [sense for _, sense in sorted(ranked, key=lambda each: each[0])]
    return lexicon


def _names(synsets: list[tuple[str, str]]) -> dict[tuple[str, str], str]:
    names = {(offset, part): f"{offset}-{part}" for offset, part in synsets}
    for part, (first, end, distance) in _DEBIAN.items() if len(names) == _SYNSETS_OF_3_0 else ():
        if (f"{first:08}", part) in names:
            moved = (key for key in synsets if key[1] == part and first <= int(key[0]) < end)
            names |= {key: f"{int(key[0]) - distance:08}-{part}" for key in moved}
    return names


def _synset(line: str, part: str, names: dict[tuple[str, str], str]) -> tuple[Synset, list[str]]:
    head, _, gloss = line.partition("|")
    fields = head.split()
    end = 4 + 2 * int(fields[3], 16)
    starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
    relations = [
        (_RELATIONS[fields[at]], names[fields[at + 1], fields[at + 2].replace("s", "a")])
        for at in starts
    ]
    definition = gloss.partition('"')[0].strip(" ;:")
    name, supersense = names[fields[0], part], _SUPERSENSES[int(fields[1])]
    synset = Synset(name, "", supersense, definition, _EXAMPLE.findall(gloss), relations)
    return synset, [POSITION.sub("", lemma) for lemma in fields[4:end:2]]
