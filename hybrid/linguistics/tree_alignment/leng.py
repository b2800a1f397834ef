"""LENG: lexically equivalent node grouping (section 4.1.1)."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from hybrid.linguistics.tree_alignment.lexical import Comparison
from hybrid.linguistics.tree_alignment.pairs import Link


@dataclass(slots=True)
class _Group:
    """Pairs of nodes that support one another. Each set is a set of bits."""

    links: list[Link]
    source_nodes: int
    target_nodes: int
    source_words: int
    target_words: int
    families: set[tuple[int, int]] = field(default_factory=set)  # its pairs, and their parents

    def may_join(self, other: _Group) -> bool:
        if self.source_nodes & other.source_nodes or self.target_nodes & other.target_nodes:
            return False
        is_adjacent = _touch(self.source_words, other.source_words) and _touch(
            self.target_words, other.target_words
        )
        return is_adjacent or not self.families.isdisjoint(other.families)

    def absorb(self, other: _Group) -> None:
        self.links += other.links
        self.source_nodes |= other.source_nodes
        self.target_nodes |= other.target_nodes
        self.source_words |= other.source_words
        self.target_words |= other.target_words
        self.families |= other.families


def _touch(first: int, second: int) -> bool:
    return bool((first << 1 | first >> 1) & second)


def align(pair: Comparison) -> list[Link]:
    source, target, groups = pair.source, pair.target, list[_Group]()
    for link in _equivalents(pair):
        own, other = link[:2]
        family = {(own, other), (source.parents[own], target.parents[other])}
        group = _Group(
            [link], 1 << own, 1 << other, source.yields[own], target.yields[other], family
        )
        kept = []
        for earlier in groups:
            if earlier.may_join(group):
                earlier.absorb(group)
                group = earlier
            else:
                kept.append(earlier)
        groups = [*kept, group]

    def rank(group: _Group) -> tuple[int, float, int]:
        starts = [(bits & -bits).bit_length() for bits in (group.source_words, group.target_words)]
        return (
            -len(group.links),
            -sum(link.score for link in group.links),
            abs(starts[0] - starts[1]),
        )

    chosen = _Group([], 0, 0, 0, 0)
    for group in sorted(groups, key=rank):
        if not (
            group.source_words & chosen.source_words or group.target_words & chosen.target_words
        ):
            chosen.absorb(group)
    return chosen.links


def _equivalents(pair: Comparison) -> Iterator[Link]:
    """Yield the nodes that are each other's likest, best first. Of nodes that cover the same
    words, the highest pair with each other, and then the next."""
    similarity, _ = pair.similarity(*pair.node_masks)
    is_best = (similarity == similarity.max(axis=1)[:, None]) & (
        similarity == similarity.max(axis=0)
    )
    rows, columns = np.nonzero(is_best & (similarity > 0))
    scores = similarity[rows, columns]
    order = np.argsort(-scores, kind="stable")
    sources, targets = list(pair.source.chains.values()), list(pair.target.chains.values())
    for row, column, score in zip(
        rows[order].tolist(), columns[order].tolist(), scores[order].tolist(), strict=True
    ):
        for source, target in zip(sources[row], targets[column], strict=False):
            yield Link(source, target, score)
