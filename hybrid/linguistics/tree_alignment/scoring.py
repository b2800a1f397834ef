"""Precision and recall of links between nodes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product

from hybrid.linguistics.accuracy import Accuracy
from hybrid.linguistics.tree_alignment.pairs import Link, TreePair
from hybrid.linguistics.trees.shape import Shape


def score_links(pairs: Iterable[TreePair], gold: Iterable[Sequence[Link]]) -> dict[str, Accuracy]:
    """Return three counts. "phrases" has the links between non-terminals, and "all" every link.

    "lenient" is the thesis's (section 5.1): precision against all gold links and recall against
    the sure ones, after each link is extended to all nodes that cover the same words.
    """
    counts: dict[str, Counter[int]] = {name: Counter() for name in ("phrases", "all", "lenient")}
    for pair, links in zip(pairs, gold, strict=True):
        source, target = Shape(pair.source), Shape(pair.target)
        sets = [pair.links, links, [link for link in links if link.sure]]
        ours, theirs, _ = every = [{link[:2] for link in each} for each in sets]
        phrases = [
            {(s, t) for s, t in each if s >= source.size and t >= target.size} for each in every
        ]
        extended = [
            {
                same
                for s, t in each
                for same in product(
                    source.chains[source.yields[s]], target.chains[target.yields[t]]
                )
            }
            for each in every
        ]
        views = [phrases[0], phrases[1], phrases[1]], [ours, theirs, theirs], extended
        for total, (proposed, possible, sure) in zip(counts.values(), views, strict=True):
            total.update(
                dict(enumerate(map(len, (proposed & possible, proposed, proposed & sure, sure))))
            )
    return {name: Accuracy.of(*(total[at] for at in range(4))) for name, total in counts.items()}
