"""The step that aligns the trees of a whole corpus, some thousands of pairs at a time."""

import json
from collections.abc import Iterator
from itertools import batched, chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from joblib import Parallel, delayed

from hybrid.core.collector import without_collecting
from hybrid.core.plugin import Plan
from hybrid.core.sentences import AlignedCorpus, Links, Sentences
from hybrid.core.step import File, Job, Step
from hybrid.engine.tables.builder import Wanted, write_tables
from hybrid.formats.factors import surface_of
from hybrid.formats.pharaoh import check_links, read_links
from hybrid.formats.text import create, encode_lines, open_bytes, read_lines, stream_lines
from hybrid.linguistics.tree_alignment.methods import align_pairs, sides_with_roles
from hybrid.linguistics.tree_alignment.pairs import Link, TreePair
from hybrid.linguistics.tree_alignment.trained import TrainedAligner
from hybrid.linguistics.trees.shape import Shape
from hybrid.plugins.trees.labels import Label, category_of, semantic_labels, span_of, with_roles
from hybrid.plugins.trees.parsed import parse_step, stream_blocks, tree_of

NODE_LINKS = "node-links.jsonl"
_PAIRS_AT_ONCE = 2000
type _Pair = tuple[int, list[str], list[str], list[tuple[int, int]]]  # line, CoNLL-U, word links


class NodeLink(NamedTuple):
    """Two aligned nodes, each without holes."""

    source_start: int
    source_end: int
    target_start: int
    target_end: int
    score: float
    labels: list[Label]  # of the source; its category comes first


def node_links(pair: TreePair) -> list[NodeLink]:
    """Links between the same two spans count once, with their best score."""
    source, target = Shape(pair.source), Shape(pair.target)
    semantic, scores = semantic_labels(source), dict[tuple[int, int], float]()
    for link in pair.links:
        words = source.yields[link.source], target.yields[link.target]
        scores[words] = max(scores.get(words, 0), min(link.score, 1))
    return [
        NodeLink(
            *own, *other, round(score, 4), [Label(category_of(source, f)), *semantic.get(f, ())]
        )
        for (f, e), score in scores.items()
        if (own := span_of(f)) and (other := span_of(e)) and round(score, 4) > 0
    ]


def alignment_step(
    plan: Plan,
    plugin: str,
    method: str,
    model: Path | None = None,
    labellers: tuple[Path | None, ...] = (None, None),
) -> File:
    sides = "source", "target"
    parses = [parse_step(plan, side, plugin) for side in sides]
    step = Step(
        f"align trees by {method}",
        align_trees,
        parses=parses,
        tokens=[plan.tokens[side] for side in sides],
        links=plan.links,
        method=method,
        model=model,
        labellers=labellers,
    )
    return step / NODE_LINKS


def align_trees(
    job: Job,
    parses: list[Path],
    tokens: list[Path],
    links: Path,
    method: str,
    model: Path | None,
    labellers: list[Path | None],
) -> None:
    """Write the number of each line that has word links, and the links between its nodes."""
    texts = [Sentences.encode(map(str.lower, surface_of(read_lines(path)))) for path in tokens]
    words = read_links(links).first(len(texts[0].lengths))
    check_links(words, texts[0].lengths, texts[1].lengths, str(links))
    with TemporaryDirectory(prefix="hybrid-") as folder, create(job.out / NODE_LINKS) as stream:
        lexicon = Path(folder, "lex.f2e")
        wanted = Wanted(lexical=[lexicon.with_suffix(".e2f"), lexicon])
        write_tables(AlignedCorpus(texts[0], texts[1], words), wanted)
        workers = Parallel(
            min(job.threads, len(words.offsets) // _PAIRS_AT_ONCE + 1), return_as="generator"
        )
        batches = batched(_linked_pairs(parses, words), _PAIRS_AT_ONCE, strict=False)
        align = delayed(_align_batch)
        for lines in workers(align(each, method, model, labellers, lexicon) for each in batches):
            stream.write(encode_lines(lines))


def _linked_pairs(parses: list[Path], links: Links) -> Iterator[_Pair]:
    """A line with word links has words, and so a parse, on both sides."""
    sources, targets = (
        (
            block
            for block in stream_blocks(path)
            if links.offsets[block[0]] > links.offsets[block[0] - 1]
        )
        for path in parses
    )
    for (line, source), (_, target) in zip(sources, targets, strict=True):
        yield line, source, target, links.pairs(line - 1)


@without_collecting()
def _align_batch(
    batch: tuple[_Pair, ...],
    method: str,
    model: Path | None,
    labellers: list[Path | None],
    lexicon: Path,
) -> list[str]:
    aligner = TrainedAligner.load(model) if model else None
    sides = [[tree_of(pair[0], pair[at]) for pair in batch] for at in (1, 2)]  # type: ignore[arg-type]
    for at in range(sides_with_roles(method, aligner)):
        sides[at] = with_roles(sides[at], labellers[at])
    pairs = [
        TreePair(source, target, [Link(*link) for link in pair[3]])
        for source, target, pair in zip(*sides, batch, strict=True)
    ]
    aligned = align_pairs(pairs, method, model=aligner, lexicon=lexicon)
    return [json.dumps([pair.source.number, node_links(pair)]) for pair in aligned]


def read_node_links(path: Path) -> Iterator[tuple[int, list[NodeLink]]]:
    """Yield the index of each sentence, from 0, and its links."""
    with open_bytes(path) as stream:
        for line, rows in map(json.loads, chain.from_iterable(stream_lines(stream, str(path)))):
            yield (
                line - 1,
                [NodeLink._make([*row[:5], [Label(*each) for each in row[5]]]) for row in rows],
            )
