"""Word forms with their lemmas and tags, from CoNLL-U or from UniMorph's three columns."""

from collections.abc import Iterator
from pathlib import Path

from hybrid.core.errors import InputError
from hybrid.formats.conllu import read_conllu
from hybrid.formats.text import read_records, without_compression

_UNIMORPH = {"N": "NOUN", "V": "VERB", "V.PTCP": "VERB Part", "V.MSDR": "VERB Vnoun", "NFIN": "Inf"}
_UNIMORPH |= {"SG": "Sing", "PL": "Plur", "MASC": "Masc", "FEM": "Fem", "NEUT": "Neut"}
_UNIMORPH |= {"DEF": "Def", "INDF": "Ind", "IMP": "Imp", "PRS": "Pres", "PST": "Past", "IND": ""}


def read_lexicon(path: Path) -> list[tuple[str, str, str]]:
    """Return distinct lemmas, forms and tags. Tags are UD's UPOS and feature values."""
    is_conllu = without_compression(path).suffix == ".conllu"
    rows = list(dict.fromkeys(_words(path) if is_conllu else _rows(path)))
    if not rows:
        raise InputError(f"{path}: holds no word forms; add some")
    return rows


def _words(path: Path) -> Iterator[tuple[str, str, str]]:
    for word in (word for sentence in read_conllu(path) for word in sentence.words):
        features = (each for each in word.features.split("|") if each != "Mood=Ind")
        tags = [word.upos, *(each.partition("=")[2] for each in features)]
        yield word.base, word.form.lower(), " ".join(filter(None, tags))


def _rows(path: Path) -> Iterator[tuple[str, str, str]]:
    for number, line in enumerate(read_records(path), 1):
        cells = [cell.strip() for cell in line.split("\t")]
        if line.strip() and (len(cells) < 3 or not all(cells[:3])):
            raise InputError(
                f"{path}:{number}: expected a lemma, a form and tags; separate them with tabs"
            )
        if line.strip():
            tags = (_UNIMORPH.get(tag, tag) for tag in cells[2].replace(";", " ").split())
            yield cells[0].lower(), cells[1].lower(), " ".join(filter(None, tags))
