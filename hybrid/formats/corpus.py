"""Parallel corpora: a stem and two language suffixes, or one bilingual file."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from hybrid.core.errors import InputError
from hybrid.formats.conllu import conllu_beside
from hybrid.formats.localisation.corpora import split_corpus
from hybrid.formats.localisation.messages import kind_of
from hybrid.formats.text import (
    COMPRESSIONS,
    UTF8,
    line_blocks,
    read_lines,
    require_file,
    require_same_length,
)


@dataclass(frozen=True)
class CorpusFiles:
    source: Path
    target: Path
    encoding: str = UTF8
    conllu: Sequence[Path | None] = (None, None)  # the user's annotation of each side

    @classmethod
    def find(cls, stem: Path, source: str, target: str, encoding: str = UTF8) -> CorpusFiles:
        if source == target:
            raise InputError(f"source and target are both '{source}'; give two different suffixes")
        if kind_of(stem) and not Path(f"{stem}.{source}").exists():
            return cls(*split_corpus(require_file(stem), (source, target), encoding), encoding)
        sides = _find_side(stem, source), _find_side(stem, target)
        return cls(*sides, encoding, tuple(map(conllu_beside, sides)))

    def read(self) -> tuple[list[str], list[str]]:
        """Return the source and target lines, which are equally many and not all blank."""
        source, target = (read_lines(path, self.encoding) for path in (self.source, self.target))
        self._count([source], [target])
        return source, target

    def line_count(self) -> int:
        """Check it as `read` does, without holding it."""
        return self._count(
            *(line_blocks(path, self.encoding) for path in (self.source, self.target))
        )

    def _count(self, *sides: Iterable[list[str]]) -> int:
        source, target = (
            [(len(lines), any(map(str.strip, lines))) for lines in side] for side in sides
        )
        counts = [sum(count for count, _ in side) for side in (source, target)]
        require_same_length(str(self.source), counts[0], str(self.target), counts[1])
        for path, side in (self.source, source), (self.target, target):
            if not any(has_text for _, has_text in side):
                raise InputError(f"{path}: holds no text; give one sentence per line")
        return counts[0]


def sides_of(stem: Path) -> dict[str, Path]:
    """Return the files that have this stem, by language suffix."""
    name = re.compile(rf"{re.escape(stem.name)}\.([^.]+)({'|'.join(map(re.escape, COMPRESSIONS))})")
    matches = (name.fullmatch(path.name) for path in stem.parent.glob("*") if path.is_file())
    return {code: _find_side(stem, code) for code in sorted({each[1] for each in matches if each})}


def _find_side(stem: Path, language: str) -> Path:
    candidates = [Path(f"{stem}.{language}{suffix}") for suffix in COMPRESSIONS]
    for path in candidates:
        if path.is_file():
            return path
    raise InputError(
        f"{candidates[0]}: no such file, compressed or not; "
        "name a corpus by its stem, without the language suffix, or as one TMX, XLIFF, PO, MO, "
        "TSV or CSV file"
    )
