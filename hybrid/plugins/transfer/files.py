"""What a transfer system stores: what it learned, and what the user chose for it."""

from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import Field

from hybrid.core.archive import read_archive
from hybrid.core.arrays import Array
from hybrid.core.errors import InputError, ModelError
from hybrid.core.validation import Settings, validated
from hybrid.formats.dictionary import read_dictionary
from hybrid.formats.json_file import read_json
from hybrid.formats.text import require_file
lazy from hybrid.linguistics.transfer.model import Model

FORMAT_VERSION = 1
LEARNED, CHOSEN = "transfer.npz", "transfer.json"


class Learned(NamedTuple):
    model: Model
    language_model: Array  # a probing image
    lowered: list[str]  # target words that have a capital only at the start of a sentence


class _Choices(Settings):
    lexical_choice: Literal["first", "frequent", "triples", "tree"] | None = None
    lexical_choice_for: Literal["unknown", "all"] = "unknown"
    menus: Literal["keep", "translate"] = "keep"


class Chosen(_Choices):
    format: int = FORMAT_VERSION
    dictionary: list[list[str]] = Field(default_factory=list)
    gazetteer: list[list[str]] = Field(default_factory=list)


class TransferOptions(_Choices):
    dictionary: str | None = None  # files of terms
    gazetteer: str | None = None

    def resolved(self, folder: Path, languages: list[str], earlier: Chosen | None = None) -> Chosen:
        """Read the terms, which go before the `earlier` ones."""
        values = (earlier or Chosen()).model_dump()
        for key, value in self.model_dump(exclude_unset=True).items():
            if key not in ("dictionary", "gazetteer"):
                values[key] = value
            elif value:
                values[key][:0] = map(list, read_dictionary(folder / value, *languages))
        return Chosen(**values)


def with_plain_paths(options: dict[str, Any]) -> dict[str, Any]:
    return {key: str(each) if isinstance(each, PathLike) else each for key, each in options.items()}


def read_model(learned: Path, chosen: Path) -> tuple[Learned, Chosen]:
    if not chosen.is_file():
        raise InputError(f"{chosen}: no such file; name a folder that `hybrid transfer train` made")
    values = read_json(chosen)
    version = values.get("format") if isinstance(values, dict) else None
    if version != FORMAT_VERSION:
        raise ModelError(
            f"{chosen}: format {version}, but this release reads {FORMAT_VERSION}; upgrade hybrid"
        )
    return read_archive(require_file(learned), Learned), validated(Chosen, values, str(chosen))
