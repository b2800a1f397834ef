"""What a transfer system learned, and reading it back."""

from pathlib import Path
from typing import NamedTuple

from hybrid.core.archive import read_archive
from hybrid.core.arrays import Array
from hybrid.core.errors import InputError
from hybrid.core.validation import validated
from hybrid.formats.json_file import read_versioned
from hybrid.formats.text import require_file
from hybrid.linguistics.transfer.model import Model
from hybrid.plugins.transfer.files import FORMAT_VERSION, Chosen


class Learned(NamedTuple):
    model: Model
    language_model: Array  # a probing image
    lowered: list[str]  # target words that have a capital only at the start of a sentence


def read_model(learned: Path, chosen: Path) -> tuple[Learned, Chosen]:
    if not chosen.is_file():
        raise InputError(f"{chosen}: no such file; name a folder that `hybrid transfer train` made")
    values = read_versioned(chosen, FORMAT_VERSION)
    return read_archive(require_file(learned), Learned), validated(Chosen, values, str(chosen))
