"""UKB's knowledge bases: `u:02084071-n v:01168468-v t:nsubj w:3 s:origin`, one on each line."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from hybrid.core.errors import InputError
from hybrid.formats.text import each_record, write_lines


class Relation(NamedTuple):
    first: str
    second: str
    kind: str
    weight: int


def write_relations(path: Path, relations: Iterable[Relation], origin: str) -> None:
    lines = (
        f"u:{first} v:{second} t:{'_'.join(kind.split()) or 'dep'} w:{weight} s:{origin}"
        for first, second, kind, weight in relations
    )
    write_lines(path, lines)


def read_related(path: Path) -> Iterator[tuple[int, str, str]]:
    """Yield the number of each line, with its two synsets."""
    for number, line in enumerate(each_record(path), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            fields = {field[:2]: field[2:] for field in line.split()}
            if not (fields.get("u:") and fields.get("v:")):
                raise InputError(
                    f"{path}:{number}: expected two synsets; write u:02084071-n v:01168468-v"
                )
            yield number, fields["u:"], fields["v:"]
