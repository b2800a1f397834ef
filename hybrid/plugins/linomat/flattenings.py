"""Tree-to-string rules from pairs of flattenings (section 6.2).

Flattening two aligned subtrees keeps some aligned nodes below them as gaps and the rest as words.
That is cutting blocks out of a block, so the engine's extraction does it.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import numpy as np

from hybrid.core.growing import Growing
from hybrid.core.sentences import AlignedCorpus, Links, Sentences
from hybrid.engine.rules.blocks import BLOCK, READING, Blocks
from hybrid.engine.rules.counting import count_frequent
from hybrid.engine.rules.cutting import Conditions
from hybrid.engine.rules.extraction import Extraction, Grammar
from hybrid.engine.rules.scoring import Examples, rule_rows
from hybrid.engine.tables.rows import Scoring, Totals, scored_text
from hybrid.engine.tables.smoothing import count_counts
from hybrid.formats.rules import ANY
from hybrid.formats.text import write_blocks
from hybrid.plugins.linomat.options import RuleOptions
from hybrid.plugins.trees.aligning import NodeLink

SCORE_COUNT = 2
type Aligned = Iterable[tuple[int, list[NodeLink]]]  # the index of a sentence, and its links


def write_linomat_rules(
    path: Path,
    examples: Path | None,
    corpus: tuple[Sentences, Sentences, Links],
    aligned: Aligned,
    options: RuleOptions,
    threads: int,
) -> int:
    """Write the rules with p(f|e) and p(e|f), by link-weighted counts. Return how many."""
    conditions = Conditions(
        max_symbols=options.max_symbols,
        max_target_symbols=2 * options.max_symbols,
        max_gaps=options.max_gaps,
        min_gap_words=1,
        allows_bare_gaps=True,
        shares_weight=False,
        needs_frame=options.variant == "sem",
    )
    blocks = _blocks(corpus[0], corpus[1], aligned, options.variant != "synt")
    grammar, coded = Grammar.of(AlignedCorpus(*corpus), blocks.labels, conditions)
    extraction, symbols = Extraction(grammar, coded, blocks, threads), grammar.symbols
    counted = count_frequent(extraction, options.min_count, options.reordering_only)
    rows, chosen = rule_rows(counted, symbols, threads, options.min_count)
    variants = counted.variants[chosen]
    targets = counted.target_totals[variants["target"]]  # the rules that were left out count too
    totals = Totals(
        targets, np.bincount(variants["target"])[variants["target"]], count_counts(rows.counts)
    )
    write_blocks(path, scored_text(rows, totals, Scoring(lexical=False), [symbols] * 2, threads))
    if examples:
        text = Examples(coded, blocks.blocks).text(rows, variants["block"], symbols, threads)
        write_blocks(examples, text)
    return len(rows.counts)


def _blocks(source: Sentences, target: Sentences, aligned: Aligned, has_roles: bool) -> Blocks:
    numbers: dict[str, int] = defaultdict(count().__next__)
    blocks, readings, first = Growing(BLOCK), Growing(READING), 0
    for sentence, links in aligned:
        f, e = int(source.offsets[sentence]), int(target.offsets[sentence])
        rows, labels = [], list[tuple[int, int, bool]]()
        for f1, f2, e1, e2, score, own in links:
            start = first + len(labels)
            labels += [(numbers[name], *rest) for name, *rest in (own if has_roles else own[:1])]  # type: ignore[misc]
            rows.append((f + f1, f + f2, e + e1, e + e2, start, first + len(labels), score))
        blocks.extend(np.array(rows, BLOCK))
        readings.extend(np.array(labels, READING))
        first += len(labels)
    return Blocks.of(blocks.array, readings.array, ((name, ANY) for name in numbers))
