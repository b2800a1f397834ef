"""Writing phrase and reordering tables: fields separated by ` ||| `."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from hybrid.core.strings import Strings
from hybrid.core.threads import map_in_threads
from hybrid.formats.columns import ROWS_PER_BLOCK, join_columns
from hybrid.formats.text import write_blocks

PHRASE_TABLE_ENDING = " ||| |||\n"  # no sparse scores, no properties


type Fields = Callable[[slice], Sequence[Strings]]


def rendered_rows(
    row_count: int, fields_of: Fields, threads: int, ending: str = "\n"
) -> Iterator[memoryview]:
    """Yield a table's text, whose fields are rendered a block of rows at a time."""

    def render(start: int) -> memoryview:
        *fields, last = fields_of(slice(start, start + ROWS_PER_BLOCK))
        return join_columns([*((field, " ||| ") for field in fields), (last, ending)])

    return map_in_threads(render, range(0, row_count, ROWS_PER_BLOCK), threads)


def write_table(
    path: Path, row_count: int, fields_of: Fields, threads: int, ending: str = "\n"
) -> None:
    write_blocks(path, rendered_rows(row_count, fields_of, threads, ending))
