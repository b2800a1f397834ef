"""Reading phrase, reordering and generation tables into arrays, a block at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of
from hybrid.core.errors import ModelError
from hybrid.core.strings import Strings, extend_key
from hybrid.core.threads import map_in_threads
from hybrid.formats import table_parsing as parsing
from hybrid.formats.columns import join_columns, number_column
from hybrid.formats.scanning import NEWLINE, word_at
from hybrid.formats.table_parsing import Buffers, TableShape, parse_rows
from hybrid.formats.text import byte_blocks


class TableBlock(NamedTuple):
    text: bytes
    rows: Array  # ROW
    scores: Array  # float32 (n_rows, n_scores), as written
    hashes: Array  # uint64, each factor of each target word, unless UNSPLIT; or all `symbols`
    links: Array  # uint16 (n_links, 2)
    sparse: Array  # SPARSE
    spellings: dict[int, str]  # of target words and sparse names; each is in at least one block,
    # and `symbols` in every block that has them

    def pair_keys(self) -> Array:
        return extend_key(self.rows["source_key"], self.rows["target_key"])

    def text_of(self, kept: Array) -> memoryview:
        """Return the lines of the rows that are `kept`."""
        return self._column(self.rows[kept], "start", "end").data.data

    def text_with(self, scores: Array) -> memoryview:
        """Return the rows' lines with other scores."""
        before = self._column(self.rows, "start", "scores_start")
        after = self._column(self.rows, "scores_end", "end")
        return join_columns([(before, " "), (number_column(scores), ""), (after, "")])

    def _column(self, rows: Array, first: str, last: str) -> Strings:
        bounds = np.column_stack([rows[first], rows[last]]).ravel()
        runs = np.diff(bounds, prepend=0, append=len(self.text))
        inside = np.repeat(np.arange(len(runs)) % 2 > 0, runs)
        return Strings(np.frombuffer(self.text, np.uint8)[inside], offsets_of(runs[1::2]))

    def fields_of(self, row: int) -> list[str]:
        line = self.text[self.rows["start"][row] : self.rows["end"][row]]
        return [field.strip() for field in line.decode(errors="replace").split("|||")]


def read_table(path: Path, shape: TableShape, feature: str, threads: int) -> Iterator[TableBlock]:
    """Yield the table in file order. `feature` is its name in messages.

    Consecutive rows with the same source are in one block.
    """
    recent = np.zeros(1 << 19, np.uint64)

    def numbered_blocks() -> Iterator[tuple[bytes, int, int]]:
        line = 1
        for block in _at_new_sources(byte_blocks(path)):
            count = int(np.count_nonzero(np.frombuffer(block, np.uint8) == NEWLINE))
            yield block, line, count
            line += count

    def parse(numbered: tuple[bytes, int, int]) -> TableBlock:
        block, first_line, line_count = numbered

        def error(at: int, problem: str) -> ModelError:
            line = first_line + block.count(b"\n", 0, at)
            return ModelError(f"{path}:{line}: {problem}")

        out = Buffers.create(
            len(block), line_count, shape, np.zeros(1 << 14, np.uint64) if shape.symbols else recent
        )
        fault = parse_rows(np.frombuffer(block, np.uint8), first_line, shape, out)
        rows, hashes, links, sparse, spelt, at = out.tally[0].tolist()
        if fault:
            raise error(at, _explain(fault, block, at, shape, feature))
        spellings = {}
        for word, start, end in out.spellings[:spelt].tolist():
            try:
                spellings[word % (1 << 64)] = block[start:end].decode()
            except UnicodeDecodeError:
                raise error(start, f"the table of {feature} is not UTF-8; convert it") from None
        used = (
            out.rows[:rows],
            out.scores[:rows],
            out.hashes[:hashes].copy(),
            out.links[:links].copy(),
            out.sparse[:sparse].copy(),
        )
        return TableBlock(block, *used, spellings)

    return map_in_threads(parse, numbered_blocks(), threads)


def split_rows(path: Path) -> Iterator[list[bytes]]:
    """Yield each row's fields unchecked, with the spaces around them."""
    for block in byte_blocks(path):
        yield from (line.rstrip().split(b"|||") for line in block.split(b"\n") if line.strip())


def _at_new_sources(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Move the rows that share a block's last source to the next block."""
    carried = b""
    for block in blocks:
        block, cut = carried + block, 0
        last = block.rfind(b"\n", 0, -1) + 1
        source = b"".join(block[last:].partition(b"|||")[:2])
        while last and block.startswith(source, last):
            cut, last = last, block.rfind(b"\n", 0, last - 1) + 1
        cut = 0 if block.startswith(source, last) else cut
        carried = block[cut:]
        if cut:
            yield block[:cut]
    if carried:
        yield carried


def _explain(fault: int, block: bytes, at: int, shape: TableShape, feature: str) -> str:
    word = word_at(block, at)
    if b"\r" in block[at : block.index(b"\n", at)].rstrip():
        return "its lines end in a lone CR; save it with LF or CRLF"
    if fault == parsing.FEW_FIELDS:
        layout = "input output scores" if shape.one_word_fields else "source ||| target ||| scores"
        return f"too few fields for {feature}; write `{layout}`"
    if fault == parsing.FEW_FACTORS:
        return (
            f"'{word}' has {sum(map(bool, word.split('|')))} factor(s) but {feature} reads "
            f"{shape.source_factors} and writes {shape.target_factors}; "
            "correct the row, or input-factor and output-factor"
        )
    if fault == parsing.BAD_SCORE:
        return f"the score '{word}' of {feature} is not a probability; give a number, 0 or more"
    if fault == parsing.BAD_LINK:
        return f"'{word}' is not a link inside this pair of {feature}; write source-target, as 0-1"
    if fault == parsing.BAD_SPARSE:
        return f"the sparse score '{word}' of {feature} has no value; write `name number`"
    found = len(block[at : block.index(b"\n", at)].split(b"|||")[0].split())
    return f"{found} score(s) but {feature} has num-features={shape.scores}; make them agree"
