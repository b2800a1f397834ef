"""A rule table as the chart decoder holds it: a trie of source sides, compiled once and mapped."""

from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, Record
from hybrid.core.cache import cached, compiled, unpack_lines
from hybrid.core.fingerprint import file_fingerprint
from hybrid.core.kernels import inline
from hybrid.core.memory import float32_array, int32_array
from hybrid.engine.decode.chart.compiling import compile_on_disk, compile_text
from hybrid.engine.decode.feature import Feature
from hybrid.formats import on_disk
from hybrid.formats.rules import ANY, labels_in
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
            arrays = cached(compile_on_disk, [key, shape], path, shape, feature.name)
        else:
            arrays = compiled(compile_text, path, shape, name=feature.name, threads=threads)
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
