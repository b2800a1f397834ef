"""Word links in Pharaoh format: a line of `source-target` positions for each sentence pair."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hybrid.core.arrays import Array, offsets_of
from hybrid.core.errors import InputError
from hybrid.core.growing import Growing
from hybrid.core.sentences import Links, split_words
from hybrid.formats.columns import join_columns, link_column
from hybrid.formats.text import line_blocks, write_blocks

_LINE = re.compile(r"\s*+(?:\d{1,9}-\d{1,9}(?:\s++|$))*+", re.ASCII)


def read_links(path: Path) -> Links:
    source, target, counts = Growing(np.int32), Growing(np.int32), Growing(np.int64)
    for lines in line_blocks(path):
        links = parse_links(lines, str(path), len(counts.array))
        source.extend(links.source)
        target.extend(links.target)
        counts.extend(np.diff(links.offsets))
    return Links(source.array, target.array, offsets_of(counts.array))


def parse_links(lines: Sequence[str], name: str, lines_before: int = 0) -> Links:
    for number, line in enumerate(lines, lines_before + 1):
        if not _LINE.fullmatch(line):
            wrong = next(word for word in split_words(line) if not _LINE.fullmatch(word))
            raise InputError(
                f"{name}:{number}: '{wrong[:60]}' is not a link; write source-target, as in 0-1"
            )
    offsets = offsets_of([line.count("-") for line in lines])
    numbers = np.fromstring(" ".join(lines).replace("-", " "), np.int32, sep=" ")
    numbers = numbers[: 2 * offsets[-1]]  # NumPy reads blank text as one number
    return Links(numbers[0::2].copy(), numbers[1::2].copy(), offsets)


def check_links(links: Links, source_lengths: Array, target_lengths: Array, name: str) -> None:
    """Refuse a link that points outside its sentence pair. The lines are equally many."""
    counts = np.diff(links.offsets)
    outside = links.source >= np.repeat(source_lengths.astype(np.int32), counts)
    outside |= links.target >= np.repeat(target_lengths.astype(np.int32), counts)
    if outside.any():
        at = int(np.argmax(outside))
        line = links.sentence[at]
        raise InputError(
            f"{name}:{line + 1}: link {links.source[at]}-{links.target[at]} is outside a pair "
            f"of {source_lengths[line]} source and {target_lengths[line]} target tokens; "
            "links count prepared tokens from 0, source first"
        )


def format_links(links: Links) -> memoryview:
    return join_columns([(link_column(links), "\n")])


def write_links(path: Path, links: Links) -> None:
    write_blocks(path, map(format_links, links.in_blocks()))
