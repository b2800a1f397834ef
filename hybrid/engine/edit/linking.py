"""Word links for the rows of a phrase table that have none.

An operation sequence model would take every word of such a row for an insertion or a deletion.
"""

from pathlib import Path

from hybrid.formats.text import byte_blocks, create


def diagonal_links(source_length: int, target_length: int) -> str:
    steps = max(source_length, target_length) * bool(source_length and target_length)
    return " ".join(
        f"{at * source_length // steps}-{at * target_length // steps}" for at in range(steps)
    )


def with_links(table: Path, folder: Path) -> Path:
    """Return the table, or if some row has no links, a copy in `folder` that has them."""
    copy, is_changed = folder / "linked-table.gz", False
    with create(copy) as stream:
        for block in byte_blocks(table):
            rows = [line.rstrip().split(b"|||") for line in block.split(b"\n") if line.strip()]
            for row in (row for row in rows if not b"".join(row[3:4]).strip()):
                links = diagonal_links(len(row[0].split()), len(row[1].split()))
                row[2:4], is_changed = [row[2].rstrip() + b" ", f" {links} ".encode()], True
            stream.write(b"".join([b"|||".join(row) + b"\n" for row in rows]))
    return copy if is_changed else table
