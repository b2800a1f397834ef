"""The steps from parsed and aligned trees to a model's files."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from hybrid.core.collector import without_collecting
from hybrid.core.growing import Growing
from hybrid.core.sentences import Links, Sentences
from hybrid.core.step import Job
from hybrid.formats.on_disk import examples_name, pack_table
from hybrid.formats.pharaoh import read_links, write_links
from hybrid.formats.rules import check_symbols
from hybrid.formats.span_pairs import read_span_pairs, write_span_pairs
from hybrid.formats.text import read_lines, write_lines
from hybrid.formats.trees.model import Tree
from hybrid.plugins.linomat.flattenings import SCORE_COUNT, write_linomat_rules
from hybrid.plugins.linomat.options import RuleOptions
from hybrid.plugins.linomat.preordering.applying import Preordering
from hybrid.plugins.linomat.preordering.learning import crossings, learn_swaps, with_node_links
from hybrid.plugins.linomat.preordering.rules import SwapRules, write_swap_rules
from hybrid.plugins.linomat.preordering.units import Forest, Units
from hybrid.plugins.trees.aligning import read_node_links
from hybrid.plugins.trees.parsed import stream_trees

RULES, ON_DISK, SWAP_RULES = "linomat-rules.gz", "linomat-rules.ondisk", "preordering-rules.gz"
EXAMPLES = examples_name(ON_DISK)
TEXT, LINKS, SPANS = "text", "links", "spans"

log = logging.getLogger(__name__)


def extract(
    job: Job, source: Path, target: Path, links: Path, nodes: Path, options: dict[str, Any]
) -> None:
    texts = [Sentences.encode(read_lines(path)) for path in (source, target)]
    for text in texts:
        check_symbols(text, "the training text")
    corpus, aligned = (texts[0], texts[1], read_links(links)), read_node_links(nodes)
    count = write_linomat_rules(
        job.out / RULES, job.out / EXAMPLES, corpus, aligned, RuleOptions(**options), job.threads
    )
    log.info("  %d rules", count)
    pack_table(job.out / RULES, job.out / ON_DISK, job.threads, SCORE_COUNT)


@without_collecting()
def preorder(
    job: Job,
    text: Path,
    parses: Path,
    links: Path,
    nodes: Path | None,
    spans: Path | None,
    min_count: int,
) -> None:
    """Learn the rules, and put the corpus, its links and any `spans` in their order."""
    lines, linked = read_lines(text), read_links(links)
    forest = Forest.of(_by_line(parses))
    units, count = Units.of(forest), len(forest.forms.lengths)
    gains = crossings(forest, units, linked.first(count))
    if nodes:
        aligned = Growing(np.int64, 5)
        for line, found in read_node_links(nodes):
            aligned.extend(np.array([(line, *link[:4]) for link in found]))
        gains = with_node_links(gains, forest, units, aligned.array)
    rules = learn_swaps(forest, units, gains, min_count)
    log.info("  %d rules", len(rules))
    write_swap_rules(job.out / SWAP_RULES, rules)
    ordering = Preordering(SwapRules(job.out / SWAP_RULES), forest)
    write_lines(job.out / TEXT, [*ordering.lines(lines[:count]), *lines[count:]])
    places, firsts = ordering.places, forest.forms.offsets
    moved: Links = linked.first(count)
    moved.source[:] = places[firsts[moved.sentence] + moved.source]
    write_links(job.out / LINKS, linked)
    rows = read_span_pairs(spans).tolist() if spans else []
    own = (places[firsts[line] + start : firsts[line] + end] for line, start, end, *_ in rows)
    spanned = ((row, each.min(), each.max() + 1) for row, each in zip(rows, own, strict=True))
    kept = ((row[0], a, b, *row[3:]) for row, a, b in spanned if b - a == row[2] - row[1])
    write_span_pairs(job.out / SPANS, kept)


def _by_line(parses: Path) -> Iterator[Tree]:
    line = 0
    for tree in stream_trees(parses):
        yield from (Tree("", empty, []) for empty in range(line + 1, tree.number))
        line = tree.number
        yield tree


def write_text(job: Job, lines: list[str]) -> None:
    write_lines(job.out / TEXT, lines)
