"""moses.ini, and the command-line flags that override its sections."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from hybrid.core.errors import InputError, ModelError
from hybrid.formats.ini_entries import SHORT_NAMES, Entry, Section, parse_integer, parse_sections
from hybrid.formats.old_ini import is_old_style, modernize
from hybrid.formats.text import read_lines

INI = "moses.ini"
_FLAG = re.compile(r"--?([A-Za-z][\w-]*)(?:=(.*))?", re.DOTALL)
# What Moses adds to `path=` to find a compact or binarised table.
BINARY_SUFFIXES = (".minphr", ".minlexr", ".binphr.idx", ".binlexr.idx")
_TABLE_TYPES = ("PhraseDictionary", "ProbingPT", "RuleTable", "Mmsapt")


class FeatureLine(NamedTuple):
    type: str
    name: str
    arguments: dict[str, str]
    entry: Entry

    @property
    def is_table(self) -> bool:
        """Whether the T of [mapping] counts it."""
        return self.type.startswith(_TABLE_TYPES)


@dataclass(frozen=True)
class MosesIni:
    """An ini from before Moses 1.0 is converted as it is read."""

    path: Path
    lines: Sequence[str]
    sections: Mapping[str, Section]

    @classmethod
    def read(cls, path: Path) -> MosesIni:
        return cls.parse(read_lines(path), path)

    @classmethod
    def parse(cls, lines: Sequence[str], path: Path) -> MosesIni:
        places = [f"{path}:{number}" for number in range(1, len(lines) + 1)]
        sections = parse_sections(lines, places)
        if is_old_style(sections):
            lines, places = modernize(lines, places, sections)
            sections = parse_sections(lines, places)
        return cls(path, lines, sections)

    def entries(self, name: str) -> tuple[Entry, ...]:
        return self.sections[name].entries if name in self.sections else ()

    @property
    def is_chart(self) -> bool:
        """Whether its search parses with rules, rather than stringing phrases together."""
        algorithm = self.entries("search-algorithm")[:1]
        return any(parse_integer(each.text, each, "search-algorithm") > 1 for each in algorithm)

    def with_flags(self, flags: Mapping[str, Sequence[str]]) -> MosesIni:
        """Replace the leading values of each flag's section, as Moses does."""
        sections = dict(self.sections)
        for name, values in flags.items():
            entries = tuple(Entry(value, f"-{name}") for value in values)
            sections[name] = Section(f"-{name}", entries + self.entries(name)[len(entries) :])
        return replace(self, sections=sections)

    def features(self) -> list[FeatureLine]:
        features = []
        unnamed: Counter[str] = Counter()
        for entry in self.entries("feature"):
            kind, *words = entry.text.split()
            arguments: dict[str, str] = {}
            for word in words:
                key, _, value = word.partition("=")
                if not value or key in arguments:
                    raise entry.error(f"'{word}' in {kind}: give each key once, as key=value")
                arguments[key] = value
            name = arguments.get("name") or f"{kind}{unnamed[kind]}"
            unnamed[kind] += "name" not in arguments
            features.append(FeatureLine(kind, name, arguments, entry))
        return features

    def resolve(self, name: str) -> Path:
        """Find a file that the ini names: beside the ini, else from the working directory."""
        for folder in self.path.parent, Path():
            if any(Path(f"{folder / name}{end}").exists() for end in ("", ".gz", *BINARY_SUFFIXES)):
                return folder / name
        return self.path.parent / name

    def file_of(self, name: str) -> Path:
        """Like `resolve`, but `NAME.gz` stands in for a missing `NAME`."""
        path = self.resolve(name)
        compressed = Path(f"{path}.gz")
        return compressed if compressed.is_file() and not path.exists() else path


def find_ini(model: Path) -> Path:
    ini = model / INI if model.is_dir() else model
    if not ini.is_file():
        raise ModelError(f"{ini}: no such file; name a model folder or a moses.ini")
    return ini


def parse_flags(words: Iterable[str]) -> dict[str, list[str]]:
    """Group Moses's command line by flag, under the flags' long names."""
    flags: dict[str, list[str]] = {}
    values = None
    for word in words:
        if match := _FLAG.fullmatch(word):
            values = flags[SHORT_NAMES.get(match[1], match[1])] = [match[2]] if match[2] else []
        elif values is None:
            raise InputError(f"'{word}' follows no flag; name the ini with -f")
        else:
            values.append(word)
    return flags
