"""Moses's on-disk rule table, the one kind whose source labels its chart decoder checks.

A trie of source symbols, in Source.dat, leads to each source's list of rules, in TargetColl.dat.
Their words are in TargetInd.dat. A symbol is its number in Vocab.dat and whether it is a label;
a gap is two labels. Offsets count bytes, and 0 stands for none, so each file starts with a filler.
"""

from collections import defaultdict
from itertools import count
from pathlib import Path

import numpy as np

from hybrid.core.arrays import Array, offsets_of, owners_of, ranges
from hybrid.core.ragged import Ragged, Trie, build_trie
from hybrid.core.strings import Strings
from hybrid.formats.rules import GAP, WORD, Rules, kinds_of, labels_in, read_rules, spelt_target
from hybrid.formats.table_kind import TableKind, inspect_table
from hybrid.formats.text import write_lines

TYPE = "PhraseDictionaryOnDisk"
NODES, LISTS, PHRASES, WORDS, FACTS = FILES = (
    *("Source.dat", "TargetColl.dat", "TargetInd.dat"),
    *("Vocab.dat", "Misc.dat"),
)
VERSION = 7
NUMBER = np.dtype("i8")
SYMBOL = np.dtype([("number", "i8"), ("is_label", "?")])
NODE = np.dtype([("children", "i8"), ("rules", "i8"), ("count", "f4")])  # then its children
CHILD = np.dtype([("number", "i8"), ("is_label", "?"), ("node", "i8")])
RULE = np.dtype([("phrase", "i8"), ("links", "i8")])  # then links, scores and two texts
_WORD_BIT = 1 << 30  # makes words sort after labels, as the children of a node must
_NO_COUNT = 66666.0  # what Moses stores for a node without rules


def at_every_byte(data: Array, kind: np.dtype) -> Array:
    """View bytes so that index i is the value which starts at byte i."""
    return np.ndarray(max(len(data) - kind.itemsize + 1, 0), kind, data.data, strides=(1,))


def items_at(starts: Array, counts: Array, kind: np.dtype) -> Array:
    """Return the offsets of `counts[i]` items in a row at each of `starts`."""
    return np.repeat(starts, counts) + kind.itemsize * ranges(np.zeros_like(counts), counts)


def file_names(folder: str) -> list[str]:
    return [f"{folder}/{name}" for name in FILES]


def examples_name(folder: str) -> str:
    """Return the name of the file that may lie beside a table, with its counts and examples."""
    return f"{folder.removesuffix('/').removesuffix('.ondisk')}.examples.gz"


def pack_table(table: Path, folder: Path, threads: int, score_count: int | None = None) -> None:
    """Write a text table into an empty folder. With a `score_count` it has no factors, and may be
    empty. Moses applies its table limit by p(e|f) here, not by the weights."""
    kind = TableKind(scores=score_count) if score_count else inspect_table(table)
    rules = read_rules(table, kind.scores, "the table", threads, properties=True)
    numbers: dict[str, int] = defaultdict(count(1).__next__)
    kinds = kinds_of(rules.symbols)
    coded = [
        [numbers[symbol] | _WORD_BIT] if own == WORD else [numbers[x] for x in labels_in(symbol)]
        for symbol, own in zip(rules.symbols, kinds.tolist(), strict=True)
    ]
    first, last = (np.array([codes[at] for codes in coded], np.int32) for at in (0, -1))
    trie, node = build_trie(_paths(rules.source, kinds == GAP, first, last))
    counts = np.full(len(trie.symbol), _NO_COUNT, np.float32)
    counts[node] = np.nan_to_num(rules.counts)
    target = spelt_target(rules.source, rules.target, kinds == GAP)
    without_labels = np.delete(rules.source.values, rules.source.offsets[1:] - 1)
    sides = (
        target._replace(values=last[target.values]),
        Ragged(first[without_labels], offsets_of(rules.source.lengths - 1)),
    )
    folder.mkdir(exist_ok=True)
    phrases = _write_phrases(folder / PHRASES, *sides)
    order = np.lexsort((-rules.scores[:, min(2, kind.scores - 1)], node))
    sizes = np.bincount(node, minlength=len(counts))
    lists = _write_lists(folder / LISTS, rules, order, sizes, phrases)
    facts = {
        "Version": VERSION,
        "NumSourceFactors": kind.source_factors,
        "NumTargetFactors": kind.target_factors,
        "NumScores": kind.scores,
        "RootNodeOffset": _write_nodes(folder / NODES, trie, lists, counts),
    }
    for name, items in (WORDS, sorted(numbers.items())), (FACTS, list(facts.items())):
        write_lines(folder / name, (f"{key} {value}" for key, value in items))


def _paths(source: Ragged, is_gap: Array, first: Array, last: Array) -> Ragged:
    """Return the sources with each gap as its two labels."""
    starts = offsets_of(1 + is_gap[source.values])
    codes = np.empty(starts[-1], np.int32)
    codes[starts[:-1]], codes[starts[1:] - 1] = first[source.values], last[source.values]
    return Ragged(codes, starts[source.offsets])


def _blank_file(sizes: Array) -> tuple[Array, Array]:
    """Return the bytes of a file for records of these sizes, and where each starts."""
    bounds = 1 + offsets_of(sizes)
    data = np.zeros(bounds[-1], np.uint8)
    data[0] = 0xFF
    return data, bounds[:-1]


def _put_symbols(view: Array, places: Array, codes: Array) -> None:
    view["number"][places], view["is_label"][places] = codes & ~_WORD_BIT, codes < _WORD_BIT


def _write_phrases(path: Path, target: Ragged, source: Ragged) -> Array:
    sizes = [NUMBER.itemsize + SYMBOL.itemsize * side.lengths for side in (target, source)]
    data, starts = _blank_file(sizes[0] + sizes[1])
    for side, at in (target, starts), (source, starts + sizes[0]):
        at_every_byte(data, NUMBER)[at] = side.lengths
        places = items_at(at + NUMBER.itemsize, side.lengths, SYMBOL)
        _put_symbols(at_every_byte(data, SYMBOL), places, side.values)
    data.tofile(path)
    return starts


def _write_lists(path: Path, rules: Rules, order: Array, sizes: Array, phrases: Array) -> Array:
    """`order` lists the rules node by node, and `sizes` counts each node's."""
    links = rules.links.take(order)
    by_source = np.lexsort((*links.values.T[::-1], owners_of(links.lengths)))
    texts = [
        Strings.pack(rules.extras.get(row, ("", ""))[at] for row in order.tolist()) for at in (0, 1)
    ]
    parts = [
        np.full(len(order), RULE.itemsize),
        2 * NUMBER.itemsize * links.lengths,
        np.full(len(order), rules.scores[:1].nbytes),
        *(NUMBER.itemsize + np.diff(text.offsets) for text in texts),
    ]
    before = offsets_of(np.sum(parts, axis=0))
    data, lists = _blank_file(NUMBER.itemsize + np.diff(before[offsets_of(sizes)]))
    numbers = at_every_byte(data, NUMBER)
    numbers[lists] = sizes
    at = 1 + before[:-1] + NUMBER.itemsize * (1 + owners_of(sizes).astype(np.int64))
    numbers[at], numbers[at + NUMBER.itemsize] = phrases[order], links.lengths
    at += parts[0]
    numbers[items_at(at, 2 * links.lengths, NUMBER)] = links.values[by_source].ravel()
    at += parts[1]
    places = items_at(at, np.full(len(at), rules.scores.shape[1]), rules.scores.dtype)
    at_every_byte(data, rules.scores.dtype)[places] = rules.scores[order].ravel()
    at += parts[2]
    for text, size in zip(texts, parts[3:], strict=True):
        numbers[at] = np.diff(text.offsets)
        data[ranges(at + NUMBER.itemsize, np.diff(text.offsets))] = text.data
        at += size
    data.tofile(path)
    return lists


def _write_nodes(path: Path, trie: Trie, lists: Array, counts: Array) -> int:
    children = np.diff(trie.first_child).astype(np.int64)
    data, starts = _blank_file(NODE.itemsize + CHILD.itemsize * children)
    nodes, edges = at_every_byte(data, NODE), at_every_byte(data, CHILD)
    for field, values in ("children", children), ("rules", lists), ("count", counts):
        nodes[field][starts] = values
    places = items_at(starts + NODE.itemsize, children, CHILD)
    _put_symbols(edges, places, trie.symbol[1:])
    edges["node"][places] = starts[1:]
    data.tofile(path)
    return int(starts[0])
