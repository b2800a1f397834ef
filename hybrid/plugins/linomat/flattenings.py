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
from hybrid.core.sentences import Links, Sentences
from hybrid.engine.rules.blocks import BLOCK, READING, Blocks
from hybrid.engine.rules.counting import count_frequent
from hybrid.engine.rules.cutting import Conditions
from hybrid.engine.rules.extraction import Extraction
from hybrid.engine.rules.scoring import ScoredRules
from hybrid.engine.tables.linkage import link_corpus
from hybrid.formats.rules import ANY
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
    extraction = Extraction(corpus[:2], link_corpus(*corpus), blocks, conditions, threads)
    counted = count_frequent(extraction, options.min_count, options.reordering_only)
    rules = ScoredRules(counted, extraction, threads, options.min_count)
    rules.write(path, lexical=False)
    if examples:
        rules.write_examples(examples)
    return len(rules.counts)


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
