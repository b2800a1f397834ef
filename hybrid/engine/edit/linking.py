"""Word links for the rows of a phrase table that have none.

An operation sequence model would take every word of such a row for an insertion or a deletion.
"""

from collections.abc import Collection
from pathlib import Path

from hybrid.formats.table_reader import split_rows
from hybrid.formats.text import create


def suits_operations(input_factors: Collection[int], output_factors: Collection[int]) -> bool:
    """Moses's operation sequence model crashes on a table that gives words but reads none."""
    return 0 in input_factors or 0 not in output_factors


def diagonal_links(source_length: int, target_length: int) -> str:
    steps = max(source_length, target_length) * bool(source_length and target_length)
    return " ".join(
        f"{at * source_length // steps}-{at * target_length // steps}" for at in range(steps)
    )


def with_links(table: Path, folder: Path) -> Path:
    """Return the table, or if some row has no links, a copy in `folder` that has them."""
    if all(map(_has_links, split_rows(table))):
        return table
    with create(copy := folder / "linked-table.gz") as stream:
        for row in split_rows(table):
            if not _has_links(row):
                links = diagonal_links(len(row[0].split()), len(row[1].split()))
                row[2:4] = [row[2].rstrip() + b" ", f" {links} ".encode()]
            stream.write(b"|||".join(row) + b"\n")
    return copy


def _has_links(row: list[bytes]) -> bool:
    return len(row) > 3 and bool(row[3].strip())
