"""Serlino: linking the roles of predicates that are linked words (section 5.4).

A roleset's *units* are its roles, the words outside it, and NULL. The thesis tries every pair of
partitions of the units with the Hungarian algorithm. Dynamic programming over the units that are
used finds the same optimum.
"""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.kernels import inline, kernel
from hybrid.linguistics.roles.inventory import Inventory
from hybrid.linguistics.tree_alignment.lexical import LEXICAL_WEIGHT, Comparison
from hybrid.linguistics.tree_alignment.pairs import Link, compatible
from hybrid.linguistics.trees.shape import Shape

_MOST_ROLES = 7  # further ones count as outside
_SAME, _SIMPLIFIED, _UNTYPED = 0.3, 0.2, 0.5  # equation 5.6
_NON_TRIVIAL = 0.5  # the semantic similarity of all else


class _Units(NamedTuple):
    nodes: list[int]
    labels: list[str]
    subsets: Array  # sets of units, as bits: each alone, each pair, and last NULL
    words: list[int]  # of each subset but NULL, and last of the predicate


def align(pair: Comparison, inventory: Inventory) -> list[Link]:
    found = []
    for source, source_roles in pair.source.rolesets:
        for target, target_roles in pair.target.rolesets:
            if source_roles and target_roles and pair.links[source.word, target.word]:
                own = _units(pair.source, source.word, source_roles)
                other = _units(pair.target, target.word, target_roles)
                score, links = _align_roles(pair, own, other, inventory)
                found += [Link(source.word, target.word, score), *links] * bool(links)
    return compatible([], sorted(found, key=lambda link: -link.score))


@cache
def _subsets(count: int) -> tuple[Array, list[tuple[int, int]]]:
    pairs = list(combinations(range(count), 2))
    sets = [*(1 << at for at in range(count)), *(1 << a | 1 << b for a, b in pairs), 1 << count]
    return np.array(sets), pairs


def _units(shape: Shape, predicate: int, roles: dict[int, str]) -> _Units:
    nodes = list(roles)[:_MOST_ROLES]
    words, outside = (
        [shape.yields[node] for node in nodes],
        (1 << shape.size) - 1 - (1 << predicate),
    )
    for bits in words:
        outside &= ~bits
    words += [outside] * bool(outside)
    subsets, pairs = _subsets(len(words))
    words += [words[first] | words[second] for first, second in pairs]
    return _Units(nodes, [roles[node] for node in nodes], subsets, [*words, 1 << predicate])


def _align_roles(
    pair: Comparison, own: _Units, other: _Units, inventory: Inventory
) -> tuple[float, list[Link]]:
    """Return the similarity of the predicates, and the links between single roles."""
    sources, targets = pair.masks(own.words, other.words)
    lexical, consistency = pair.similarity(sources, targets)
    score = float(lexical[-1, -1])
    # The predicates' row and column now serve for NULL.
    lexical[-1] = LEXICAL_WEIGHT * (targets @ pair.target_chances[-1]) / targets.sum(axis=1)
    lexical[:, -1] = LEXICAL_WEIGHT * (sources @ pair.source_chances[-1]) / sources.sum(axis=1)
    similarity = lexical * _NON_TRIVIAL
    for row, first in enumerate(own.labels):
        for column, second in enumerate(other.labels):
            similarity[row, column] = lexical[row, column] * _role_similarity(
                inventory, first, second
            )
    links = [
        Link(own.nodes[row], other.nodes[column], float(similarity[row, column]))
        for row, column in best_assignment(own.subsets, other.subsets, 1 - similarity)
        if row < len(own.nodes) and column < len(other.nodes) and consistency[row, column]
    ]
    return score, links


@cache
def _role_similarity(inventory: Inventory, first: str, second: str) -> float:
    is_same = inventory.label(first) == inventory.label(second)
    is_alike = inventory.simplified(first) == inventory.simplified(second)
    return _SAME * is_same + _SIMPLIFIED * is_alike + _UNTYPED


def best_assignment(sources: Array, targets: Array, costs: Array) -> list[tuple[int, int]]:
    """Pair subsets so that every unit but NULL is used once, at the least cost.

    Several units pair only with one that is not NULL. If that cannot be done, nothing is returned.
    """
    totals = np.full((2 * sources[-1], 2 * targets[-1]), np.inf, np.float32)
    last = np.empty((*totals.shape, 2), np.int8)
    used, other_used = _fill(sources, targets, costs, totals, last)
    chosen = []
    while used:
        row, column = last[used, other_used].tolist()
        chosen.append((row, column))
        used, other_used = used - sources[row], other_used - targets[column]
    return chosen


@kernel
def _fill(
    sources: Array, targets: Array, costs: Array, totals: Array, last: Array
) -> tuple[int, int]:
    """`totals` is the least cost of using each two sets of units. Return the best full two."""
    null, other_null = sources[-1], targets[-1]
    totals[0, 0], best, least = 0, (0, 0), np.inf
    for used in range(len(totals)):
        following = (used + 1) & ~used  # taking units in order visits each partition once
        for other_used in range(totals.shape[1]):
            total = totals[used, other_used]
            if total == np.inf:
                continue
            if used | null == 2 * null - 1 and other_used | other_null == 2 * other_null - 1:
                if total < least:
                    best, least = (used, other_used), total
                continue
            for row, own in enumerate(sources):
                if own & used or not own & following:
                    continue
                for column, other in enumerate(targets):
                    if other & other_used or not (_is_one(own, null) or _is_one(other, other_null)):
                        continue
                    if total + costs[row, column] < totals[used | own, other_used | other]:
                        totals[used | own, other_used | other] = total + costs[row, column]
                        last[used | own, other_used | other, 0] = row
                        last[used | own, other_used | other, 1] = column
    return best


@inline
def _is_one(units: int, null: int) -> bool:
    return units != null and units & (units - 1) == 0
