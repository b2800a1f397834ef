"""The aligners by name."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from hybrid.core import progress
from hybrid.linguistics.roles.inventory import Inventory
from hybrid.linguistics.tree_alignment import leng, serlino, subtree
from hybrid.linguistics.tree_alignment.lexical import Comparison, compare
from hybrid.linguistics.tree_alignment.pairs import Link, TreePair, compatible
from hybrid.linguistics.tree_alignment.projection import semantic_links
from hybrid.linguistics.tree_alignment.trained import TrainedAligner
from hybrid.linguistics.trees.completing import with_phrases

Method = Literal[
    "leng", "subtree", "trained", "serlino", "projection", "projection+serlino", "serlino+leng"
]


def sides_with_roles(method: str, model: TrainedAligner | None) -> int:
    """How many sides need semantic roles, counting the source first."""
    return 2 if "serlino" in method or (model and model.inventory) else int(method == "projection")


def align_pairs(
    pairs: Sequence[TreePair],
    method: str,
    *,
    model: TrainedAligner | None = None,
    inventory: str = "propbank",
    lexicon: Path | None = None,
    threads: int = 1,
) -> Iterator[TreePair]:
    """Yield each pair with its nodes and links. In a method such as a+b, a's links come first."""
    roles = Inventory.named(inventory)

    def links_of(pair: Comparison, name: str) -> list[Link]:
        if name == "serlino":
            return serlino.align(pair, roles)
        if name == "projection":
            return semantic_links(pair.source, leng.align(pair))
        return (leng if name == "leng" else subtree).align(pair)

    def combined(pair: Comparison) -> list[Link]:
        first, *others = (links_of(pair, name) for name in method.split("+"))
        return compatible(first, others[0]) if others else first

    whole = [
        p._replace(source=with_phrases(p.source), target=with_phrases(p.target)) for p in pairs
    ]
    compared = compare([pair for pair in whole if pair.source.words and pair.target.words], lexicon)
    found = model.align(compared, threads) if model else map(combined, compared)
    with progress.task("align trees", len(whole)) as advance:
        for pair in whole:
            yield (
                pair._replace(links=next(found))
                if pair.source.words and pair.target.words
                else pair
            )
            advance(1)
