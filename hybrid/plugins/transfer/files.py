"""A transfer system's files, and what the user chooses for it. Importing this is cheap."""

from os import PathLike
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from hybrid.core.validation import Settings
from hybrid.formats.dictionary import read_dictionary

FORMAT_VERSION = 1
LEARNED, CHOSEN = "transfer.npz", "transfer.json"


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
