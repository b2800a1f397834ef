"""Rule tables as text: `[NP][X] de [NP][X] [NP] ||| [NP][X] 's [NP][X] [X] ||| scores ||| links`.

A gap is `[source label][target label]`, and each side ends with its own label. Links pair the gaps.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of, owners_of
from hybrid.core.errors import InputError, ModelError
from hybrid.core.growing import Growing, GrowingRows
from hybrid.core.kernels import inline, kernel
from hybrid.core.numbering import Numbering
from hybrid.core.ragged import Ragged
from hybrid.core.sentences import Links, Sentences, split_words
from hybrid.core.strings import Strings
from hybrid.formats.columns import link_column, number_column, phrase_column
from hybrid.formats.table_kind import is_label
from hybrid.formats.table_parsing import UNSPLIT, TableShape
from hybrid.formats.table_reader import TableBlock, read_table
from hybrid.formats.table_writer import write_table

ANY = "X"  # the label that every span of the input has
LABEL, GAP, WORD = range(3)  # the kinds of symbol
MOST_GAPS = 64
_FAULTS = (
    "a side does not end in a label; write `words [X] ||| words [X]`, or convert a phrase table "
    "with `hybrid rules flat`",
    "a gap lacks a label; write it as [X][X], and brackets in words as &#91; and &#93;",
    "a link names a side's label, or joins a gap and a word; correct it",
    "each gap needs one link, to a gap of the other side; add it, as in `||| 0-1 1-0`",
    f"it has over {MOST_GAPS} gaps; split it",
)
_NO_LABEL, _HALF_GAP, _STRAY_LINK, _LOOSE_GAP, _MANY_GAPS = range(len(_FAULTS))


class Rules(NamedTuple):
    symbols: list[str]
    source: Ragged  # int32, indices into `symbols`
    target: Ragged  # the same, but ~n for the gap that is number n of the source
    links: Ragged  # uint16 (source, target)
    scores: Array  # float32 (n, n_scores), as written
    counts: Array  # float32 (n,); NaN if unknown
    lines: Array  # uint32 (n,); 0 if it has none
    extras: Mapping[int, Sequence[str]]  # by row: its sparse scores and its properties


def kind_of_symbol(symbol: str) -> int:
    return WORD if not is_label(symbol) else GAP if "][" in symbol else LABEL


def kinds_of(symbols: Sequence[str]) -> Array:
    return np.array(list(map(kind_of_symbol, symbols)), np.int8)


def labels_in(symbol: str) -> list[str]:
    """Return the one label of a side, or the two of a gap."""
    return symbol[1:-1].split("][", 1)


def check_symbols(text: Sentences, name: object) -> None:
    """Refuse a word that a rule table would take for a label."""
    for at in (at for at, word in enumerate(text.words) if is_label(word)):
        raise InputError(
            f"{name}:{text.line_of(at)}: in a rule, '{text.words[at]}' would be a label; "
            "escape its brackets as &#91; and &#93;"
        )


def is_rule(source: str, target: str) -> bool:
    return all(is_label("".join(split_words(side)[-1:])) for side in (source, target))


def gap_links(target: str, links: str) -> str:
    """Return the links of the gaps, which tell rules with the same two sides apart."""
    gaps = tuple(f"-{at}" for at, word in enumerate(split_words(target)) if is_label(word))
    return " ".join(sorted([link for link in split_words(links) if link.endswith(gaps)]))


def links_text(links: Iterable[Sequence[int]]) -> str:
    """Moses sorts a rule's links as strings."""
    return " ".join(sorted([f"{source}-{target}" for source, target in links]))


def rule_text(symbols: Sequence[str], source: list[int], target: list[int]) -> str:
    """Write a rule for people, with numbered gaps: `NP: [NP,1] of [PP,2] -> X: [X,2] [X,1]`."""
    gaps = [at for at, symbol in enumerate(source) if kind_of_symbol(symbols[symbol]) == GAP]
    named = [labels_in(symbols[source[at]]) for at in gaps]
    given = [symbols[symbol] for symbol in source]
    for number, at in enumerate(gaps):
        given[at] = f"[{named[number][0]},{number + 1}]"
    made = [symbols[each] if each >= 0 else f"[{named[~each][1]},{-each}]" for each in target]
    return " -> ".join(" ".join([f"{side[-1][1:-1]}:", *side[:-1]]) for side in (given, made))


def spelt_target(source: Ragged, target: Ragged, is_gap: Array) -> Ragged:
    """Return target sides with the symbols of their gaps. `is_gap` is by symbol."""
    gaps = np.flatnonzero(is_gap[source.values])
    first_gap = np.searchsorted(gaps, source.offsets[:-1])[owners_of(target.lengths)]
    values, marked = target.values.copy(), target.values < 0
    values[marked] = source.values[gaps[first_gap[marked] + ~values[marked]]]
    return target._replace(values=values)


def read_rules(
    path: Path, score_count: int, name: str, threads: int, properties: bool = False
) -> Rules:
    """`name` is the table's in messages. The `properties` of rules are read only on request."""
    source, target, links = GrowingRows("i4"), GrowingRows("i4"), GrowingRows("u2", 2)
    scores, counts, lines = Growing("f4", score_count), Growing("f4"), Growing("u4")
    symbols: list[str] = []
    extras: dict[int, Sequence[str]] = {}
    for block in rule_blocks(path, score_count, name, threads, properties):
        symbols = block.symbols
        extras |= {len(lines.array) + row: fields for row, fields in block.extras.items()}
        for whole, part in zip(
            (source, target, links, scores, counts, lines), block[1:7], strict=True
        ):
            whole.extend(part)  # type: ignore[attr-defined]
    sides = source.rows, target.rows, links.rows
    return Rules(symbols, *sides, scores.array, counts.array, lines.array, extras)


def rule_blocks(
    path: Path, score_count: int, name: str, threads: int, properties: bool = False
) -> Iterator[Rules]:
    """The blocks share one list of symbols, which grows."""
    numbering, spellings = Numbering(), dict[int, str]()
    symbols, kinds = list[str](), Growing(np.int8)
    shape = TableShape(UNSPLIT, UNSPLIT, score_count, symbols=True)
    for block in read_table(path, shape, name, threads):
        rows, (numbers, new) = block.rows, numbering.add(block.hashes)
        spellings |= block.spellings
        symbols += (added := [spellings[key] for key in block.hashes[new].tolist()])
        kinds.extend(kinds_of(added))
        is_source = source_mask(block)
        rules = Rules(
            symbols,
            Ragged(numbers[is_source], offsets_of(rows["source_length"])),
            Ragged(numbers[~is_source], offsets_of(rows["target_length"])),
            Ragged(block.links, offsets_of(rows["link_count"])),
            block.scores,
            rows["counts"][:, 2],
            rows["line"],
            _extras(block, properties),
        )
        yield with_numbered_gaps(rules, kinds.array, path, name)


def with_numbered_gaps(rules: Rules, kinds: Array, path: Path, name: str) -> Rules:
    """Check rules whose targets still have symbols for gaps, and replace those in place."""
    row, fault = _number_gaps(kinds, rules.source, rules.target, rules.links)
    if row < len(rules.lines):
        place = f"{path}:{rules.lines[row]}".removesuffix(":0")
        raise ModelError(f"{place}: in a rule of {name}, {_FAULTS[fault]}")
    return rules


def source_mask(block: TableBlock) -> Array:
    """Mark the source symbols among the hashes of a block of rules."""
    runs = np.column_stack([block.rows["source_length"], block.rows["target_length"]]).ravel()
    return np.repeat(np.arange(len(runs)) % 2 == 0, runs)


def _extras(block: TableBlock, properties: bool) -> dict[int, Sequence[str]]:
    wanted = np.flatnonzero(
        (block.rows["sparse_count"] > 0) | (properties and b"{{" in block.text)
    ).tolist()
    return {row: [*block.fields_of(row), *[""] * 4][5:7] for row in wanted}


def write_rules(path: Path, rules: Rules, threads: int) -> None:
    """Counts are left out, since only one of the three is known."""
    words, is_gap = Strings.pack(rules.symbols), kinds_of(rules.symbols) == GAP

    def fields_of(block: slice) -> list[Strings]:
        rows = np.arange(*block.indices(len(rules.scores)))
        source, target, links = (
            part.take(rows) for part in (rules.source, rules.target, rules.links)
        )
        given, made = links.values.T.astype(np.int32, "C")
        extras = (" ||| ".join(["", *rules.extras.get(row, ())]) for row in rows.tolist())
        return [
            *(
                symbol_column(words, side)
                for side in (source, spelt_target(source, target, is_gap))
            ),
            number_column(rules.scores[rows], exact=True),
            link_column(Links(given, made, links.offsets)),
            *([Strings.pack(extras)] if rules.extras else []),
        ]

    write_table(path, len(rules.scores), fields_of, threads)


def symbol_column(words: Strings, rows: Ragged) -> Strings:
    return phrase_column(words, rows.values, rows.offsets[:-1], rows.lengths)


@kernel
def _number_gaps(kinds: Array, source: Ragged, target: Ragged, links: Ragged) -> tuple[int, int]:
    """Replace the target's gaps by their numbers. Return the first faulty row and its fault."""
    count = len(source.offsets) - 1
    for row in range(count):
        given = source.values[source.offsets[row] : source.offsets[row + 1]]
        made = target.values[target.offsets[row] : target.offsets[row + 1]]
        fault = max(_side_fault(kinds, given), _side_fault(kinds, made))
        if fault < 0:
            fault = _pair_gaps(
                kinds, given, made, links.values[links.offsets[row] : links.offsets[row + 1]]
            )
        if fault >= 0:
            return row, fault
    return count, 0


@inline
def _side_fault(kinds: Array, side: Array) -> int:
    if len(side) == 0 or kinds[side[-1]] != LABEL:
        return _NO_LABEL
    for symbol in side[:-1]:
        if kinds[symbol] == LABEL:
            return _HALF_GAP
    return _MANY_GAPS if _gaps_in(kinds, side) > MOST_GAPS else -1


@inline
def _gaps_in(kinds: Array, symbols: Array) -> int:
    count = 0
    for symbol in symbols:
        count += kinds[symbol] == GAP
    return count


@inline
def _pair_gaps(kinds: Array, given: Array, made: Array, links: Array) -> int:
    gaps, paired, used = _gaps_in(kinds, made), 0, 0
    for link in range(len(links)):
        source, target = links[link, 0], links[link, 1]
        if made[target] < 0:
            return _LOOSE_GAP
        if kinds[given[source]] != kinds[made[target]] or kinds[given[source]] == LABEL:
            return _STRAY_LINK
        if kinds[given[source]] == GAP:
            number = _gaps_in(kinds, given[:source])
            if used >> number & 1:
                return _LOOSE_GAP
            made[target], paired, used = ~number, paired + 1, used | 1 << number
    return -1 if paired == gaps == _gaps_in(kinds, given) else _LOOSE_GAP
