"""From rules to the arrays of a `RuleTable`, within the memory budget."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.cache import pack_lines
from hybrid.core.errors import ModelError, NeedsMoses
from hybrid.core.tape import Tape, blocks_of
from hybrid.core.tape_trie import TapedRows, taped_trie
from hybrid.engine.decode.compiling import floored_log
from hybrid.formats.on_disk_reader import read_on_disk
from hybrid.formats.rules import ANY, GAP, WORD, Rules, kind_of_symbol, rule_blocks

type Shape = tuple[int, int, int]  # source factors, target factors, scores

_COLUMNS = {
    "target_start": "i4",
    "target_length": "i4",
    "link_start": "i8",
    "link_count": "i4",
    "lines": "u4",
    "counts": "f4",
}
_MOST_SYMBOLS = 2**31 - 1  # on the target side


def compile_text(path: Path, shape: Shape, name: str, threads: int) -> dict[str, Array]:
    """In Moses's in-memory table a source's label counts for nothing, not even for its limit."""
    return _compile(rule_blocks(path, shape[2], name, threads), _Symbols(shape, path, name, False))


def compile_on_disk(path: Path, shape: Shape, name: str) -> dict[str, Array]:
    rules = read_on_disk(path)
    if rules.scores.shape[1] != shape[2]:
        raise ModelError(
            f"{path}: has {rules.scores.shape[1]} score(s) but {name} has "
            f"num-features={shape[2]}; make them agree"
        )
    return _compile([rules], _Symbols(shape, path, name, True))


class _Symbols:
    """Numbers symbols as they come, without surplus factors, and sorts them at the end."""

    def __init__(self, shape: Shape, path: Path, name: str, has_source_labels: bool) -> None:
        self.shape, self.path, self.name = shape, path, name
        self._has_source_labels = has_source_labels
        self._numbers: dict[tuple[int, str], int] = {}
        self._of_symbol = [np.empty(0, np.int32)] * 2  # by side; -1 until it is used there

    def number(self, rules: Rules) -> None:
        """Rewrite both sides in place."""
        for side, rows in enumerate([rules.source, rules.target]):
            known = self._of_symbol[side]
            known = np.append(known, np.full(len(rules.symbols) - len(known), -1, np.int32))
            is_symbol = rows.values >= 0
            if side == 0 and not self._has_source_labels:
                is_symbol[rows.offsets[1:] - 1] = False
                rows.values[~is_symbol] = self._number_of(f"[{ANY}]")
            used = rows.values[is_symbol]
            for at in np.unique(used[known[used] < 0]).tolist():
                known[at] = self._number_of(self._spelling(rules, side, at, is_symbol))
            rows.values[is_symbol], self._of_symbol[side] = known[used], known

    def _number_of(self, symbol: str) -> int:
        return self._numbers.setdefault((kind_of_symbol(symbol), symbol), len(self._numbers))

    def _spelling(self, rules: Rules, side: int, at: int, is_symbol: Array) -> str:
        symbol, factors = rules.symbols[at], self.shape[side]
        if kind_of_symbol(symbol) != WORD:
            return symbol
        fields, rows = symbol.split("|")[:factors], (rules.source, rules.target)[side]
        if len(fields) < factors or not all(fields):
            place = np.argmax((rows.values == at) & is_symbol)
            line = rules.lines[np.searchsorted(rows.offsets, place, "right") - 1]
            raise ModelError(
                f"{self.path}:{line}: '{symbol}' lacks one of the {factors} factor(s) of "
                f"{self.name}; correct the rule, or input-factor and output-factor"
            )
        return "|".join(fields)

    def in_order(self) -> tuple[list[tuple[int, str]], Array]:
        """Return the kinds and spellings, sorted, and the rank of each number."""
        entries, ranks = sorted(self._numbers), np.empty(len(self._numbers), np.int32)
        ranks[[self._numbers[entry] for entry in entries]] = np.arange(len(entries))
        return entries, ranks


def _compile(blocks: Iterable[Rules], symbols: _Symbols) -> dict[str, Array]:
    score_count = symbols.shape[2]
    kind = np.dtype([*_COLUMNS.items(), ("scores", "f4", (score_count,))])
    targets, links = Tape(np.int32), Tape(np.uint16, 2)
    sources, lengths, rows = Tape(np.int32), Tape(np.int32), Tape(kind)
    for rules in blocks:
        _check(rules, targets.size, symbols)
        symbols.number(rules)
        rows.extend(_rows(rules, kind, targets.size, links.size))
        lengths.extend(rules.source.lengths)
        for tape, side in (sources, rules.source), (targets, rules.target), (links, rules.links):
            tape.extend(side.values)
    entries, ranks = symbols.in_order()
    columns = {key: Tape(each) for key, each in _COLUMNS.items()} | {"scores": Tape("f4")}

    def take(block: Array) -> None:
        for key, tape in columns.items():
            tape.extend(block[key].ravel())

    taped = TapedRows(sources.finished(), lengths.finished(), rows.finished(), ranks)
    trie, first_rule = taped_trie(taped, take)
    del taped
    columns["target"] = Tape(np.int32)
    for block in blocks_of(targets.finished()):
        columns["target"].extend(np.where(block < 0, block, ranks[block.clip(0)]))
    return {key: tape.finished() for key, tape in columns.items()} | {
        **trie._asdict(),
        "first_rule": first_rule,
        "links": links.finished(),
        "symbols": pack_lines(symbol for _, symbol in entries),
        "first_symbols": np.searchsorted([kind for kind, _ in entries], [GAP, WORD]),
    }


def _check(rules: Rules, symbols_before: int, symbols: _Symbols) -> None:
    if any(sparse for sparse, _ in rules.extras.values()):
        raise NeedsMoses(
            f"{symbols.path}: the rules of {symbols.name} have sparse scores; remove them"
        )
    if symbols_before + len(rules.target.values) > _MOST_SYMBOLS:
        raise ModelError(f"{symbols.path}: has over {_MOST_SYMBOLS} target symbols; prune it")


def _rows(rules: Rules, kind: np.dtype, symbols_before: int, links_before: int) -> Array:
    rows = np.empty(len(rules.lines), kind)
    rows["target_start"] = symbols_before + rules.target.offsets[:-1]
    rows["link_start"] = links_before + rules.links.offsets[:-1]
    rows["target_length"], rows["link_count"] = rules.target.lengths - 1, rules.links.lengths
    rows["lines"], rows["counts"] = rules.lines, rules.counts
    rows["scores"] = floored_log(rules.scores)
    return rows
