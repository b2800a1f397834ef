"""A model folder: moses.ini, the files that it names, and what preparation needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import Field

from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.core.validation import Settings, validated
from hybrid.engine.edit.outline import text_tables
from hybrid.engine.prepare.detokenizer import Detokenizer
from hybrid.engine.prepare.preparer import Preparer
from hybrid.engine.prepare.truecaser import Truecaser
from hybrid.engine.prepare.typography import Typography
from hybrid.engine.tables.word_pairs import read_word_pairs, word_counts
from hybrid.formats.json_file import read_json, read_versioned
from hybrid.formats.languages import LANGUAGE_CODE
from hybrid.formats.moses_ini import MosesIni, find_ini
lazy from hybrid.engine.align.priors import Knowledge, Learnt

FORMAT_VERSION = 1
DESCRIPTION, TYPOGRAPHY, PRIORS = "model.json", "typography.json", "alignment-priors.npz"
SOURCE, TARGET = range(2)
_POINTER = "# hybrid model folder: "  # in an ini that was written to another folder


class Description(Settings):
    format: int = FORMAT_VERSION
    source: str = Field(pattern=f"^{LANGUAGE_CODE}$")
    target: str = Field(pattern=f"^{LANGUAGE_CODE}$")
    plugins: dict[str, dict[str, Any]] = Field(default_factory=dict)  # those that translation needs
    conllu_tokens: list[str] = Field([])  # languages that were trained on a CoNLL-U file's tokens


def truecaser_name(language: str) -> str:
    return f"truecase-model.{language}"


@dataclass(frozen=True)
class ModelFolder:
    ini: MosesIni
    home: Path  # holds the description and the truecasers
    languages: tuple[str | None, str | None]  # a bare Moses build may not know its own
    plugins: dict[str, dict[str, Any]] = field(default_factory=dict)
    is_ours: bool = False
    conllu_tokens: Sequence[str] = ()

    @classmethod
    def open(cls, path: Name, source: str | None = None, target: str | None = None) -> ModelFolder:
        """Open a folder or an ini."""
        ini = MosesIni.read(find_ini(Path(path)))
        home = _home_of(ini)
        file = home / DESCRIPTION
        if not file.exists():
            validated(Description, {"source": source or "x", "target": target or "x"}, str(path))
            return cls(ini, home, (source, target))
        description = validated(Description, read_versioned(file, FORMAT_VERSION), str(file))
        for given, stored in (source, description.source), (target, description.target):
            if given not in (None, stored):
                raise InputError(f"{file}: the model has '{stored}', not '{given}'; omit -s and -t")
        languages = description.source, description.target
        return cls(ini, home, languages, description.plugins, True, description.conllu_tokens)

    def with_ini(self, ini: MosesIni) -> ModelFolder:
        return replace(self, ini=ini)

    def pointed_to(self, ini: MosesIni) -> MosesIni:
        """Have an ini in another folder say where this one is, if preparation needs to know."""
        is_needed = self.is_ours or any(self.home.glob(truecaser_name("*")))
        if not is_needed or _home_of(ini).resolve() == self.home.resolve():
            return ini
        return MosesIni.parse([*ini.lines, "", f"{_POINTER}{self.home.resolve()}"], ini.path)

    def language(self, side: int) -> str:
        code = self.languages[side]
        if code is None:
            raise InputError(
                f"{self.ini.path}: has no {DESCRIPTION} beside it; give its languages, -s and -t"
            )
        return code

    def truecaser_file(self, side: int) -> Path | None:
        path = self.home / truecaser_name(self.language(side))
        return path if self.is_ours or path.exists() else None

    def preparer(self, side: int) -> Preparer:
        """A build without a truecasing model has words cased as its tables mostly have them."""
        if file := self.truecaser_file(side):
            return Preparer.load(self.language(side), file)
        return Preparer(self.language(side), Truecaser(word_counts(text_tables(self.ini), side)))

    def alignment_priors(self) -> Knowledge:
        """A build that has none has the word pairs of its tables."""
        if (self.home / PRIORS).exists():
            return Learnt.read(self.home / PRIORS).knowledge()
        if not (tables := text_tables(self.ini)):
            raise InputError(f"{self.ini.path}: has no {PRIORS} and no text table; omit --model")
        return Knowledge(list(map(read_word_pairs, tables)))

    def detokenizer(self, source_is_cased: bool) -> Detokenizer:
        file = self.home / TYPOGRAPHY
        habits = validated(Typography, read_json(file), str(file)) if file.exists() else None
        return Detokenizer(self.language(TARGET), habits, source_is_cased)


def _home_of(ini: MosesIni) -> Path:
    pointers = [line.removeprefix(_POINTER) for line in ini.lines if line.startswith(_POINTER)]
    is_home = not pointers or ini.path.with_name(DESCRIPTION).exists()
    return ini.path.parent if is_home else Path(pointers[-1])
