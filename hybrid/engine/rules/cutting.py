"""The kernel that lists a block's rules: every way to keep some words and cut out other blocks."""

from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, Record, int64
from hybrid.core.kernels import inline, kernel
from hybrid.core.strings import EMPTY_KEY, extend_key
from hybrid.engine.rules.blocks import SYNTACTIC
from hybrid.engine.tables.linkage import Linkage, links_of

OCCURRENCE = np.dtype(
    [
        *((name, "u8") for name in ("source_key", "target_key", "links_key", "gaps_key")),
        *((name, "i8") for name in ("source_end", "target_end", "links_end")),  # in the buffers
        ("weight", "f4"),
        ("lexical", "f4", (2,)),  # lex(f|e) and lex(e|f)
        ("block", "i4"),
        ("reorders", "?"),
    ],
    align=True,
)
PART = np.dtype([(name, "i8") for name in ("start", "block", "reading")])  # of a source
_TALLY = np.dtype([(name, "i8") for name in ("rules", "source", "target", "links", "is_full")])
_UNTRIED, _WORD = -2, -1
SOURCE_LABEL, TARGET_LABEL, GAP_LABELS = range(3)  # the symbols of a pair of labels


class Conditions(NamedTuple):
    max_symbols: int  # in the source, without its label
    max_target_symbols: int
    max_gaps: int
    min_gap_words: int  # of the source
    allows_bare_gaps: bool  # gaps side by side in the source, and rules without a linked word
    shares_weight: bool  # among the rules of a block
    needs_frame: bool


class Corpus(NamedTuple):
    source: Array  # int32, symbols
    target: Array
    linkage: Linkage
    source_weights: Array  # float64: each token's share of a lexical weight
    target_weights: Array
    blocks: Array  # BLOCK
    first_block: Array  # int64, by source position: of those that start there or later
    readings: Array  # READING
    label_symbols: Array  # int32 (n_pairs_of_labels, 3)


class Buffers(NamedTuple):
    tally: Array  # one _TALLY
    parts: Array  # PART: the source being tried, and one more for the label of the whole
    rules: Array  # OCCURRENCE
    source: Array  # int32
    target: Array  # int32
    links: Array  # uint16 (n, 2)

    @classmethod
    def create(cls, size: int, conditions: Conditions) -> Buffers:
        return cls(
            np.zeros(1, _TALLY),
            np.empty(conditions.max_symbols + 1, PART),
            np.empty(size, OCCURRENCE),
            np.empty(size * (conditions.max_symbols + 1), np.int32),
            np.empty(size * (conditions.max_target_symbols + 1), np.int32),
            np.empty((size * conditions.max_symbols * conditions.max_target_symbols, 2), np.uint16),
        )


@kernel
def cut_blocks(corpus: Corpus, first: int, end: int, conditions: Conditions, out: Buffers) -> None:
    tally = out.tally[0]
    for block in range(first, end):
        before = tally.rules
        _cut_block(corpus, block, conditions, out)
        shares = tally.rules - before if conditions.shares_weight else 1
        for rule in out.rules[before : tally.rules]:
            rule.block, rule.weight = block, corpus.blocks[block].weight / shares


@inline
def _cut_block(corpus: Corpus, block: int, conditions: Conditions, out: Buffers) -> None:
    """Choose the source's parts from left to right, and backtrack."""
    root, parts, size = corpus.blocks[block], out.parts, 1
    parts[0].start, parts[0].block = root.source_start, _UNTRIED
    while size and not out.tally[0].is_full:
        part = parts[size - 1]
        if not _try_next(corpus, root, conditions, parts[:size]):
            size -= 1
            continue
        end = part.start + 1 if part.block == _WORD else corpus.blocks[part.block].source_end
        if end == root.source_end:
            parts[size].block = block
            _label_every_way(corpus, conditions, parts[: size + 1], out)
        elif size < conditions.max_symbols:
            parts[size].start, parts[size].block = end, _UNTRIED
            size += 1


@inline
def _try_next(corpus: Corpus, root: Record, conditions: Conditions, parts: Array) -> bool:
    """Change the last part: first it is a word, and then each block that may be cut out there."""
    part, earlier = parts[-1], parts[:-1]
    if part.block == _UNTRIED:
        part.block = _WORD
        return True
    is_bare = len(earlier) > 0 and earlier[-1].block != _WORD
    if _gaps_among(earlier) == conditions.max_gaps or (is_bare and not conditions.allows_bare_gaps):
        return False
    first = corpus.first_block[part.start] if part.block == _WORD else part.block + 1
    for index in range(first, corpus.first_block[part.start + 1]):
        gap = corpus.blocks[index]
        if gap.source_end > root.source_end - (len(earlier) == 0):
            break
        is_inside = root.target_start <= gap.target_start and gap.target_end <= root.target_end
        is_long = gap.source_end - gap.source_start >= conditions.min_gap_words
        if (
            is_inside
            and is_long
            and _part_over(corpus, earlier, gap.target_start, gap.target_end) < 0
        ):
            part.block = index
            return True
    return False


@inline
def _gaps_among(parts: Array) -> int:
    count = 0
    for part in parts:
        count += part.block != _WORD
    return count


@inline
def _part_over(corpus: Corpus, parts: Array, start: int, end: int) -> int:
    """Return the gap that overlaps a target span, or -1."""
    for at in range(len(parts)):
        if parts[at].block != _WORD:
            gap = corpus.blocks[parts[at].block]
            if gap.target_start < end and start < gap.target_end:
                return at
    return -1


@inline
def _label_every_way(corpus: Corpus, conditions: Conditions, parts: Array, out: Buffers) -> None:
    """As in Moses, a rule without gaps takes only the first reading of its block."""
    for part in parts:
        part.reading = 0 if part.block == _WORD else corpus.blocks[part.block].first_reading
    while not out.tally[0].is_full:
        if _is_consistent(corpus, conditions, parts) and not _write(corpus, conditions, parts, out):
            return
        if _gaps_among(parts) == 1 or not _next_readings(corpus, parts):
            return


@inline
def _next_readings(corpus: Corpus, parts: Array) -> bool:
    for part in parts:
        if part.block != _WORD:
            part.reading += 1
            if part.reading < corpus.blocks[part.block].end_reading:
                return True
            part.reading = corpus.blocks[part.block].first_reading
    return False


@inline
def _is_consistent(corpus: Corpus, conditions: Conditions, parts: Array) -> bool:
    """A predicate needs a role of its own among the gaps, and a role needs its predicate."""
    has_frame = False
    for part in parts[:-1]:
        own = corpus.readings[part.reading]
        if part.block != _WORD and own.frame != SYNTACTIC:
            has_frame, has_partner = True, False
            for other in parts[:-1]:
                theirs = corpus.readings[other.reading]
                is_partner = theirs.frame == own.frame and theirs.is_predicate != own.is_predicate
                has_partner |= other.block != _WORD and is_partner
            if not has_partner:
                return False
    is_syntactic = corpus.readings[parts[-1].reading].frame == SYNTACTIC
    return is_syntactic and (has_frame or not conditions.needs_frame)


@inline
def _symbol(corpus: Corpus, part: Record, kind: int) -> int:
    return int64(corpus.label_symbols[corpus.readings[part.reading].labels, kind])


@inline
def _write(corpus: Corpus, conditions: Conditions, parts: Array, out: Buffers) -> bool:
    """Append the rule, unless its words break a condition."""
    tally = out.tally[0]
    if tally.rules == len(out.rules):
        tally.is_full = True
        return False
    rule = out.rules[tally.rules]
    word_links = _write_source(corpus, parts, rule, out)
    if word_links == 0 and not conditions.allows_bare_gaps:
        return False
    if not _write_target(corpus, conditions, parts, rule, out):
        return False
    if rule.links_end - tally.links != word_links + _gaps_among(parts) - 1:
        return False  # a source word is linked to something outside the target's words
    tally.source, tally.target, tally.links = rule.source_end, rule.target_end, rule.links_end
    tally.rules += 1
    return True


@inline
def _write_source(corpus: Corpus, parts: Array, rule: Record, out: Buffers) -> int:
    """Return how many links its words have."""
    first, key, lexical, links = out.tally[0].source, EMPTY_KEY, 1.0, 0
    for at in range(len(parts)):
        part = parts[at]
        if part.block == _WORD:
            out.source[first + at] = corpus.source[part.start]
            lexical *= corpus.source_weights[part.start]
            link, end = links_of(corpus.linkage.source, part.start)
            links += end - link
        else:
            out.source[first + at] = _symbol(
                corpus, part, GAP_LABELS if at + 1 < len(parts) else SOURCE_LABEL
            )
        key = extend_key(key, np.uint64(out.source[first + at]))
    rule.source_key, rule.source_end, rule.lexical[0] = key, first + len(parts), lexical
    return links


@inline
def _write_target(
    corpus: Corpus, conditions: Conditions, parts: Array, rule: Record, out: Buffers
) -> bool:
    """Write the target and the links. Return whether each word's partners are words of the rule."""
    tally, root, inner = out.tally[0], corpus.blocks[parts[-1].block], parts[:-1]
    rule.target_key = rule.links_key = rule.gaps_key = EMPTY_KEY
    rule.target_end, rule.links_end, rule.reorders = tally.target, tally.links, False
    position, lexical = int64(root.target_start), 1.0
    while position < root.target_end:
        if rule.target_end - tally.target == conditions.max_target_symbols:
            return False
        at = _part_over(corpus, inner, position, position + 1)
        if at >= 0:
            _append_link(rule, at, out)
            _append_symbol(rule, _symbol(corpus, parts[at], GAP_LABELS), out)
            rule.gaps_key = extend_key(rule.gaps_key, np.uint64(at))
            position = int64(corpus.blocks[parts[at].block].target_end)
            continue
        for link in range(*links_of(corpus.linkage.target, position)):
            at = _word_at(inner, corpus.linkage.target.partners[link])
            if at < 0:
                return False
            _append_link(rule, at, out)
        _append_symbol(rule, int64(corpus.target[position]), out)
        lexical *= corpus.target_weights[position]
        position += 1
    _append_symbol(rule, _symbol(corpus, parts[-1], TARGET_LABEL), out)
    rule.lexical[1] = lexical
    return True


@inline
def _word_at(parts: Array, position: int) -> int:
    for at in range(len(parts)):
        if parts[at].start == position and parts[at].block == _WORD:
            return at
    return -1


@inline
def _append_symbol(rule: Record, symbol: int, out: Buffers) -> None:
    out.target[rule.target_end] = symbol
    rule.target_key = extend_key(rule.target_key, np.uint64(symbol))
    rule.target_end += 1


@inline
def _append_link(rule: Record, source: int, out: Buffers) -> None:
    """Link a source symbol to the target symbol that comes next."""
    tally, at = out.tally[0], rule.links_end
    target = rule.target_end - tally.target
    rule.reorders |= at > tally.links and out.links[at - 1, 0] > source
    out.links[at, 0], out.links[at, 1] = source, target
    rule.links_key = extend_key(rule.links_key, np.uint64(source << 16 | target))
    rule.links_end += 1
