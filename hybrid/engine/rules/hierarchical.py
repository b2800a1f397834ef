"""Hierarchical and syntactic rules with the defaults of Moses's extract-rules (Chiang, 2007)."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.atomic import check_writable
from hybrid.core.budget import Memory, folder_beside, limited
from hybrid.core.errors import InputError
from hybrid.core.growing import Growing, GrowingRows
from hybrid.core.names import Name
from hybrid.core.sentences import AlignedCorpus, Sentences
from hybrid.core.tape import blocks_of
from hybrid.core.threads import thread_count
from hybrid.engine.rules.blocks import BLOCK, Blocks, Trees, consistent_blocks
from hybrid.engine.rules.counting import count_all
from hybrid.engine.rules.cutting import OCCURRENCE, Conditions
from hybrid.engine.rules.extraction import Extracted, Extraction, Grammar
from hybrid.engine.rules.scoring import Examples, rule_rows
from hybrid.engine.tables.extracting import links_for
from hybrid.engine.tables.linkage import link_corpus
from hybrid.engine.tables.parts import counted_table
from hybrid.engine.tables.rows import Rows, Scoring
from hybrid.engine.tables.settings import Smoothing
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.glue import glue_rules
from hybrid.formats.markup import parse_markup
from hybrid.formats.rules import ANY, check_symbols
from hybrid.formats.text import write_blocks, write_lines

MAX_SPAN = 10
_LINES_AT_ONCE = 5000
_MOSES = Conditions(
    max_symbols=5,
    max_target_symbols=MAX_SPAN,
    max_gaps=2,
    min_gap_words=2,
    allows_bare_gaps=False,
    shares_weight=True,
    needs_frame=False,
)


class _Shard(NamedTuple):
    corpus: AlignedCorpus
    trees: Sequence[Trees | None]
    first_block: int = 0  # its number in the whole corpus

    def blocks(self) -> Blocks:
        return consistent_blocks(link_corpus(*self.corpus), self.corpus[:2], self.trees, MAX_SPAN)


class _RuleMethod:
    bytes_each = 600

    def __init__(self, grammar: Grammar) -> None:
        self._grammar, self.vocabularies = grammar, [grammar.symbols] * 2

    def extract(self, shard: _Shard, threads: int) -> Iterator[Extracted]:
        for found in Extraction(self._grammar, shard.corpus, shard.blocks(), threads):
            found.rules["block"] += shard.first_block
            yield found

    def condensed(self, found: Iterable[Extracted]) -> Extracted:
        rules, rows = Growing(OCCURRENCE), [GrowingRows("i4"), GrowingRows("i4")]
        rows.append(GrowingRows("u2", 2))
        for each in found:
            rules.extend(each.rules)
            for grown, own in zip(rows, each[1:], strict=True):
                grown.extend(own)
        return Extracted(rules.array, *(grown.rows for grown in rows))

    def rows(self, found: Iterable[Extracted], threads: int) -> tuple[Rows, Array]:
        """With the rows goes the block from which each was first cut."""
        counted = count_all(found)
        rows, variants = rule_rows(counted, self._grammar.symbols, threads)
        return rows, counted.variants["block"][variants]


def write_hierarchical(
    path: Path,
    corpus: AlignedCorpus,
    trees: Sequence[Trees | None],
    smoothing: Smoothing,
    threads: int,
    examples: Path | None = None,
) -> list[str]:
    """Write the rule table, and return its glue rules. `trees` are those of the two sides.

    Only rules with syntax have `examples`.
    """
    blocks, label_pairs = (
        _all_blocks(corpus, trees) if any(trees) else (np.empty(0, BLOCK), [(ANY, ANY)])
    )
    grammar, corpus = Grammar.of(corpus, label_pairs, _MOSES)

    def shard_of(lines: Array) -> _Shard:
        first = np.searchsorted(blocks["source_start"], corpus.source.offsets[lines[0]])
        return _Shard(corpus.take(lines), _trees_of(trees, lines), int(first))

    with counted_table(_RuleMethod(grammar), shard_of, corpus.source.lengths, threads) as table:
        table.write(path, Scoring(smoothing))
        if examples:
            text = partial(Examples(corpus, blocks).text, symbols=grammar.symbols, threads=threads)
            write_blocks(examples, (each for part in table.parts for each in text(*part.get())))
    if trees[1] is None:
        return glue_rules()
    lines = list(zip(trees[1], corpus.target.lengths.tolist(), strict=True))
    labels = {each.label for tree, length in lines if length for each in tree}
    return glue_rules(
        labels, {c.label for tree, length in lines for c in tree if c[:2] == (0, length)}
    )


def _trees_of(trees: Sequence[Trees | None], lines: Array) -> list[Trees | None]:
    return [side and [side[line] for line in lines.tolist()] for side in trees]


def _all_blocks(
    corpus: AlignedCorpus, trees: Sequence[Trees | None]
) -> tuple[Array, list[tuple[str, str]]]:
    """Return the blocks of a corpus with syntax, which are few, and their pairs of labels."""
    found, labels = Growing(BLOCK), set[tuple[str, str]]()
    for lines in blocks_of(np.arange(len(corpus.links.offsets) - 1), _LINES_AT_ONCE):
        own = _Shard(corpus.take(lines), _trees_of(trees, lines)).blocks()
        for side, text in ("source", corpus.source), ("target", corpus.target):
            for edge in "start", "end":
                own.blocks[f"{side}_{edge}"] += text.offsets[lines[0]]
        found.extend(own.blocks)
        labels.update(own.labels)
    return found.array, sorted(labels)


def read_marked_up(lines: Sequence[str], name: object) -> tuple[Sentences, Trees]:
    """Read prepared lines with Moses's tree markup."""
    markups = [parse_markup(line, f"{name}:{at}") for at, line in enumerate(lines, 1)]
    for at, markup in enumerate(markups, 1):
        for label in (c.label for c in markup.constituents if set(c.label) & set("[]| \t")):
            raise InputError(f"{name}:{at}: the label '{label}' cannot stand in a rule; rename it")
    text = Sentences.encode(" ".join(markup.words) for markup in markups)
    return text, [markup.constituents for markup in markups]


def extract_rules(
    corpus: Name,
    source: str,
    target: str,
    alignment: Name,
    output: Name,
    *,
    source_syntax: bool = False,
    target_syntax: bool = False,
    glue: Name | None = None,
    smoothing: Smoothing = "none",
    memory: Memory = None,
    threads: int | None = None,
) -> None:
    """Write the scored rule table of a prepared corpus, and with `glue` its glue grammar.

    A side with syntax is in Moses's tree markup.
    """
    files = CorpusFiles.find(Path(corpus), source, target)
    for path in filter(None, [output, glue]):
        check_writable(Path(path), inputs=[files.source, files.target, Path(alignment)])
    texts, trees = list[Sentences](), list[Trees | None]()
    for lines, file, has_syntax in zip(
        files.read(), (files.source, files.target), (source_syntax, target_syntax), strict=True
    ):
        text, found = read_marked_up(lines, file) if has_syntax else (Sentences.encode(lines), None)
        if found is not None and not any(found):
            raise InputError(f'{file}: has no <tree label="..."> markup; add it, or use no syntax')
        check_symbols(text, file)
        texts.append(text)
        trees.append(found)
    aligned = AlignedCorpus(
        texts[0], texts[1], links_for(texts[0], texts[1], alignment, files.source)
    )
    with limited(memory, folder_beside(Path(output))):
        rules = write_hierarchical(Path(output), aligned, trees, smoothing, thread_count(threads))
    if glue:
        write_lines(Path(glue), rules)
