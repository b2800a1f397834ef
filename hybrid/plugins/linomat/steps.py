"""The steps from parsed and aligned trees to a model's files."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.collector import without_collecting
from hybrid.core.growing import Growing
from hybrid.core.ragged import Ragged
from hybrid.core.sentences import Links, Sentences
from hybrid.core.step import Job
from hybrid.engine.tables.extracting import links_for
from hybrid.formats.on_disk import examples_name, pack_table
from hybrid.formats.pharaoh import write_links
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
    corpus = texts[0], texts[1], links_for(texts[0], texts[1], links, source)
    aligned = read_node_links(nodes)
    count = write_linomat_rules(
        job.out / RULES, job.out / EXAMPLES, corpus, aligned, RuleOptions(**options), job.threads
    )
    log.info("  %d rules", count)
    pack_table(job.out / RULES, job.out / ON_DISK, job.threads, SCORE_COUNT)


@without_collecting()
def preorder(
    job: Job,
    source: Path,
    target: Path,
    parses: Path,
    links: Path,
    nodes: Path | None,
    spans: Path | None,
    min_count: int,
) -> None:
    """Learn the rules, and put the corpus, its links and any `spans` in their order."""
    lines = read_lines(source)
    linked = links_for(Sentences.encode(lines), Sentences.encode(read_lines(target)), links, source)
    forest = Forest.of(_by_line(parses))
    count = len(forest.forms.lengths)  # other plugins may have added lines, which stay as they are
    own = linked.first(count)
    _learn(job.out / SWAP_RULES, forest, own, nodes, min_count)
    ordering = Preordering(SwapRules(job.out / SWAP_RULES), forest)
    write_lines(job.out / TEXT, [*ordering.lines(lines[:count]), *lines[count:]])
    places = Ragged(ordering.places, forest.forms.offsets)
    own.source[:] = places.values[places.offsets[own.sentence] + own.source]
    write_links(job.out / LINKS, linked)
    write_span_pairs(job.out / SPANS, _moved(read_span_pairs(spans), places) if spans else [])


def _learn(path: Path, forest: Forest, links: Links, nodes: Path | None, min_count: int) -> None:
    units = Units.of(forest)
    gains = crossings(forest, units, links)
    if nodes:
        aligned = Growing(np.int64, 5)
        for line, found in read_node_links(nodes):
            aligned.extend(np.array([(line, *link[:4]) for link in found]))
        gains = with_node_links(gains, forest, units, aligned.array)
    rules = learn_swaps(forest, units, gains, min_count)
    log.info("  %d rules", len(rules))
    write_swap_rules(path, rules)


def _moved(pairs: Array, places: Ragged) -> Iterator[tuple[int, ...]]:
    """Yield the pairs of spans whose source words still stand together."""
    for line, start, end, *target in pairs.tolist():
        own = places.row(line)[start:end]
        if max(own) - min(own) < len(own):
            yield line, min(own), max(own) + 1, *target


def _by_line(parses: Path) -> Iterator[Tree]:
    line = 0
    for tree in stream_trees(parses):
        yield from (Tree("", empty, []) for empty in range(line + 1, tree.number))
        line = tree.number
        yield tree


def write_text(job: Job, lines: list[str]) -> None:
    write_lines(job.out / TEXT, lines)
