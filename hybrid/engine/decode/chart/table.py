"""A rule table as the chart decoder holds it: a trie of source sides, compiled once and mapped."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, Record
from hybrid.core.cache import cached, compiled, pack_lines, unpack_lines
from hybrid.core.errors import ModelError, NeedsMoses
from hybrid.core.fingerprint import file_fingerprint
from hybrid.core.kernels import inline, kernel
from hybrid.core.memory import float32_array, int32_array
from hybrid.core.ragged import Ragged, build_trie
from hybrid.engine.decode.compiling import floored_log
from hybrid.engine.decode.feature import Feature
from hybrid.formats import on_disk
from hybrid.formats.on_disk_reader import read_on_disk
from hybrid.formats.rules import ANY, GAP, WORD, Rules, kinds_of, labels_in, read_rules
from hybrid.formats.text import require_file


class Grammar(NamedTuple):
    """All int32 but the scores. A source ends with its label, so rules hang from leaves."""

    first_child: Array  # of a `Trie`, in which labels sort before gaps, and gaps before words
    symbol: Array
    first_rule: Array  # by node
    target_start: Array  # by rule, into `target`
    target_length: Array  # without the label that follows
    target: Array  # symbols, and ~n for the source's gap n
    scores: Array  # float32 (n_rules * n_scores,), natural logarithms


# A kernel takes any number of tables as records that say where their arrays are.
TABLE = np.dtype(
    [
        ("address", "i8", (len(Grammar._fields),)),
        ("size", "i8", (len(Grammar._fields),)),
        ("first_gap", "i8"),  # symbols
        ("first_word", "i8"),
        ("base", "i8"),  # the number of its symbol 0 in the vocabulary of all tables
        ("column", "i8"),  # of its first score in a feature vector
        ("score_count", "i8"),
        ("span", "i8"),  # the most words that a rule may cover
        ("limit", "i8"),  # rules kept for each source
        ("considered", "i8"),  # how many of the first rules of a source compete for that
    ],
    align=True,
)


def describe(record: Record, grammar: Grammar) -> None:
    """Point a TABLE at arrays, which the caller keeps alive."""
    record["address"] = [array.ctypes.data for array in grammar]
    record["size"] = [array.size for array in grammar]


@inline
def grammar_of(table: Record) -> Grammar:
    return Grammar(
        int32_array(table.address[0], table.size[0]),
        int32_array(table.address[1], table.size[1]),
        int32_array(table.address[2], table.size[2]),
        int32_array(table.address[3], table.size[3]),
        int32_array(table.address[4], table.size[4]),
        int32_array(table.address[5], table.size[5]),
        float32_array(table.address[6], table.size[6]),
    )


class Target(NamedTuple):
    symbols: Array
    label: int


@inline
def target_of(table: Record, rule: int) -> Target:
    grammar = grammar_of(table)
    start, length = grammar.target_start[rule], grammar.target_length[rule]
    return Target(grammar.target[start : start + length], grammar.target[start + length])


class RuleTable:
    def __init__(self, feature: Feature, threads: int) -> None:
        self.feature, self.checks_labels = feature, feature.type == on_disk.TYPE
        path, shape = feature.path, (len(feature.input), len(feature.output), feature.size)
        if self.checks_labels:
            key = [file_fingerprint(require_file(path / name)) for name in on_disk.FILES]
            arrays = cached(_compile_on_disk, [key, shape], path, shape, feature.name)
        else:
            arrays = compiled(_compile_text, path, shape, name=feature.name, threads=threads)
        self._arrays = arrays
        self.grammar = Grammar(*(arrays[field] for field in Grammar._fields))
        self.scores = self.grammar.scores.reshape(-1, feature.size)
        self.symbols = unpack_lines(arrays["symbols"])
        self.first_gap, self.first_word = arrays["first_symbols"].tolist()
        self.lines, self.counts = arrays["lines"], arrays["counts"]

    @property
    def source_labels(self) -> set[str]:
        """Those that the input's tree must supply."""
        used = np.unique(self.grammar.symbol[1:]) if self.checks_labels else np.empty(0, int)
        return {labels_in(self.symbols[at])[0] for at in used[used < self.first_word]} - {ANY}

    def links(self, rule: int) -> list[list[int]]:
        start = self._arrays["link_start"][rule]
        return self._arrays["links"][start : start + self._arrays["link_count"][rule]].tolist()

    def sides(self, rule: int) -> tuple[list[int], list[int]]:
        """Return the symbols of a rule's source and target, with their labels."""
        grammar, source = self.grammar, []
        node = grammar.first_rule.searchsorted(np.int32(rule), "right") - 1
        while node:
            source.append(int(grammar.symbol[node]))
            node = grammar.first_child.searchsorted(np.int32(node), "right") - 1
        start = grammar.target_start[rule]
        return source[::-1], grammar.target[
            start : start + grammar.target_length[rule] + 1
        ].tolist()


def _compile_text(
    path: Path, shape: tuple[int, int, int], name: str, threads: int
) -> dict[str, Array]:
    return _compile(
        _without_source_label(read_rules(path, shape[2], name, threads)), shape, path, name
    )


def _without_source_label(rules: Rules) -> Rules:
    """In Moses's in-memory table it counts for nothing, not even for the table limit."""
    rules.source.values[rules.source.offsets[1:] - 1] = len(rules.symbols)
    return rules._replace(symbols=[*rules.symbols, f"[{ANY}]"])


def _compile_on_disk(path: Path, shape: tuple[int, int, int], name: str) -> dict[str, Array]:
    rules = read_on_disk(path)
    if rules.scores.shape[1] != shape[2]:
        raise ModelError(
            f"{path}: has {rules.scores.shape[1]} score(s) but {name} has "
            f"num-features={shape[2]}; make them agree"
        )
    return _compile(rules, shape, path, name)


def _compile(rules: Rules, shape: tuple[int, int, int], path: Path, name: str) -> dict[str, Array]:
    if any(sparse for sparse, _ in rules.extras.values()):
        raise NeedsMoses(f"{path}: the rules of {name} have sparse scores; remove them")
    kinds = kinds_of(rules.symbols)
    spellings = [
        _spellings(rules, side, kinds, count, f"{path}", name)
        for side, count in zip((rules.source, rules.target), shape, strict=False)
    ]
    entries = sorted({entry for side in spellings for entry in side if entry})
    numbers = {entry: number for number, entry in enumerate(entries)}
    for side, spelt in zip((rules.source, rules.target), spellings, strict=True):
        _renumber(side.values, np.array([numbers.get(each, 0) for each in spelt], np.int32))  # type: ignore[arg-type]
    trie, node = build_trie(rules.source)
    target, links, scores = rules.target, rules.links, rules.scores
    columns = {"lines": rules.lines, "counts": rules.counts}
    del rules, side  # sources are a quarter of the memory
    order = np.argsort(node, kind="stable")
    first_rule = np.zeros(len(trie.symbol) + 1, np.int32)
    np.add.at(first_rule, node + 1, np.int32(1))
    columns |= {
        "target_start": target.offsets[:-1].astype(np.int32),
        "link_start": links.offsets[:-1],
    }
    columns |= {
        "target_length": target.lengths.astype("i4") - 1,
        "link_count": links.lengths.astype("i4"),
    }
    for column in scores.T:
        column[:] = floored_log(column)[order]
    for column in columns.values():
        column[:] = column[order]
    return (
        trie._asdict()
        | columns
        | {
            "first_rule": np.cumsum(first_rule, out=first_rule),
            "target": target.values,
            "scores": scores.ravel(),
            "links": links.values,
            "symbols": pack_lines(symbol for _, symbol in entries),
            "first_symbols": np.searchsorted([kind for kind, _ in entries], [GAP, WORD]),
        }
    )


@kernel
def _renumber(symbols: Array, numbers: Array) -> None:
    for at in range(len(symbols)):
        if symbols[at] >= 0:
            symbols[at] = numbers[symbols[at]]


@kernel
def _mark(symbols: Array, is_used: Array) -> None:
    for symbol in symbols:
        if symbol >= 0:
            is_used[symbol] = True


def _spellings(
    rules: Rules, side: Ragged, kinds: Array, factors: int, path: str, name: str
) -> list[tuple[int, str] | None]:
    """Return the kind and spelling of each symbol that a side has, without surplus factors."""
    is_used = np.zeros(len(kinds), bool)
    _mark(side.values, is_used)
    found: list[tuple[int, str] | None] = [None] * len(kinds)
    for at in np.flatnonzero(is_used).tolist():
        fields = rules.symbols[at].split("|")[: factors if kinds[at] == WORD else None]
        if kinds[at] == WORD and (len(fields) < factors or not all(fields)):
            row = np.searchsorted(side.offsets, np.argmax(side.values == at), "right") - 1
            raise ModelError(
                f"{path}:{rules.lines[row]}: '{rules.symbols[at]}' lacks one of the {factors} "
                f"factor(s) of {name}; correct the rule, or input-factor and output-factor"
            )
        found[at] = int(kinds[at]), "|".join(fields)
    return found
