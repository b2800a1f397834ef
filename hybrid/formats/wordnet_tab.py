"""The tab files of the Open Multilingual Wordnet, which are keyed by WordNet 3.0's synsets."""

import re
from pathlib import Path

from hybrid.core.errors import InputError
from hybrid.formats.lexicon import Lexicon, Sense, Synset, spelt_as_lemma
from hybrid.formats.text import read_records

_SYNSET = re.compile(r"\d{8}-[nvars]")


def read_tab(path: Path, language: str) -> Lexicon:
    lexicon = Lexicon(str(path), language)
    for number, line in enumerate(read_records(path), 1):
        if not line.strip() or line.startswith("#"):
            continue
        name, *fields = map(str.strip, line.split("\t"))
        if not _SYNSET.fullmatch(name) or len(fields) < 2:
            raise InputError(
                f"{path}:{number}: expected a synset such as 03613294-n, a type such as lemma, and "
                "a value; separate them with tabs"
            )
        name, kind = name.replace("-s", "-a"), fields[0].rpartition(":")[2]
        synset = lexicon.synsets.setdefault(name, Synset(name))
        text = next(filter(None, reversed(fields[1:])), "")
        if kind == "lemma" and fields[1]:
            lexicon.senses.append(Sense(spelt_as_lemma(fields[1]), name))
        elif kind == "def":
            synset.definition = f"{synset.definition} {text}".strip()
        elif kind == "exe":
            synset.examples.append(text)
    return lexicon
