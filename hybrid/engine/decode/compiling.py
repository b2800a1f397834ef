"""From a text table to the arrays of `tables`, within the memory budget."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from hybrid.core.arrays import Array, offsets_of, ranges, run_offsets
from hybrid.core.by_hash import sorted_by_key
from hybrid.core.mappings import release
from hybrid.core.strings import Strings
from hybrid.core.tape import Tape, blocks_of
from hybrid.formats.table_parsing import SPARSE, TableShape
from hybrid.formats.table_reader import TableBlock, read_table

LOWEST_SCORE = -100.0  # Moses's floor for the logarithm of a probability
_COLUMNS = {
    "word_start": "i8",
    "link_start": "i8",
    "length": "i4",
    "link_count": "i4",
    "line": "u4",
}


def floored_log(probabilities: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.maximum(np.log(probabilities), LOWEST_SCORE)


class _Contents:
    """What stays in the file's order, and is pointed to by the entries."""

    def __init__(self, shape: TableShape) -> None:
        self.entry = np.dtype(
            [
                ("key", "u8"),
                *{**_COLUMNS, "sparse_count": "i4", "sparse_start": "i8"}.items(),
                ("scores", "f4", (shape.scores,)),
            ]
        )
        self._factors = shape.target_factors
        self.words, self.links = Tape(np.uint64, self._factors), Tape(np.uint16, 2)
        self.sparse, self.spellings, self.longest = Tape(SPARSE), dict[int, str](), np.ones(2, "i4")

    def entries(self, block: TableBlock) -> Array:
        rows, entries = block.rows, np.empty(len(block.rows), self.entry)
        entries["key"], entries["length"] = rows["source_key"], rows["target_length"]
        entries["scores"] = floored_log(block.scores)
        for name in "line", "link_count", "sparse_count":
            entries[name] = rows[name]
        for start, count, tape, values in (
            ("word_start", "length", self.words, block.hashes.reshape(-1, self._factors)),
            ("link_start", "link_count", self.links, block.links),
            ("sparse_start", "sparse_count", self.sparse, block.sparse),
        ):
            entries[start] = tape.size + offsets_of(entries[count])[:-1]
            tape.extend(values)
        self.spellings |= block.spellings
        lengths = [rows[f"{side}_length"].max(initial=1) for side in ("source", "target")]
        self.longest = np.maximum(self.longest, lengths)
        return entries


class _Sparse:
    """The sparse scores, put in the order of the entries."""

    def __init__(self, scores: Array) -> None:
        self._scores, self._names = scores, np.empty(0, np.uint64)
        for block in blocks_of(scores):
            self._names = np.union1d(self._names, block["name"])
        self._tapes = {"offsets": Tape("i8"), "name": Tape("i4"), "value": Tape("f4")}
        self._tapes["offsets"].extend(np.zeros(min(len(scores), 1)))

    def add(self, entries: Array) -> None:
        for own in blocks_of(entries) if len(self._scores) else ():
            scores = self._scores[ranges(own["sparse_start"], own["sparse_count"])]
            self._tapes["offsets"].extend(self._tapes["name"].size + own["sparse_count"].cumsum())
            self._tapes["name"].extend(np.searchsorted(self._names, scores["name"]))
            self._tapes["value"].extend(scores["value"])
            release(self._scores)

    def arrays(self) -> dict[str, Array]:
        arrays = {f"sparse_{name}": tape.finished() for name, tape in self._tapes.items()}
        return arrays | {"sparse_names": self._names}


def compile_phrases(path: Path, shape: TableShape, name: str, threads: int) -> dict[str, Array]:
    contents = _Contents(shape)
    blocks = map(contents.entries, read_table(path, shape, name, threads))
    in_order, sparse = sorted_by_key(blocks, contents.entry), _Sparse(contents.sparse.finished())
    columns = {key: Tape(kind) for key, kind in _COLUMNS.items()}
    columns["scores"], keys, firsts = Tape(np.float32, shape.scores), Tape("u8"), Tape("i8")
    for entries in in_order:
        runs = run_offsets(entries["key"])[:-1]
        keys.extend(entries["key"][runs])
        firsts.extend(columns["line"].size + runs)
        for key, tape in columns.items():
            tape.extend(entries[key])
        sparse.add(entries)
    firsts.extend(np.array([columns["line"].size]))
    spelt = sorted(contents.spellings)
    letters = Strings.pack(map(contents.spellings.__getitem__, spelt))
    columns |= {"source_keys": keys, "first_entry": firsts}
    columns |= {"words": contents.words, "links": contents.links}
    return {key: tape.finished() for key, tape in columns.items()} | {
        **sparse.arrays(),
        "spelt": np.array(spelt, np.uint64),
        "letters": letters.data,
        "offsets": letters.offsets,
        "longest": contents.longest,
    }


def compile_pairs(path: Path, shape: TableShape, name: str, threads: int) -> dict[str, Array]:
    entry = np.dtype([("key", "u8"), ("scores", "f4", (shape.scores,))])

    def blocks() -> Iterator[Array]:
        for block in read_table(path, shape, name, threads):
            entries = np.empty(len(block.rows), entry)
            entries["key"], entries["scores"] = block.pair_keys(), floored_log(block.scores)
            yield entries

    keys, scores = Tape(np.uint64), Tape(np.float32, shape.scores)
    for entries in sorted_by_key(blocks(), entry):
        entries = entries.take(
            run_offsets(entries["key"])[1:] - 1
        )  # a repeated pair: the last wins
        keys.extend(entries["key"])
        scores.extend(entries["scores"])
    return {"keys": keys.finished(), "scores": scores.finished()}
