"""Training Sermano: mappings from syntactic to semantic feature trees, scored (4.2.2 and 4.3)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.formats.trees.model import Tree
from hybrid.linguistics.roles.feature_trees import (
    EXTENSIONS,
    NONE,
    Occurrences,
    find_occurrences,
    simplified_tag,
)
from hybrid.linguistics.roles.inventory import Inventory
from hybrid.linguistics.trees.shape import Shape

# Semantic labels are numbers. Simplified roles follow these, and then typed ones.
NO, UNKNOWN, UNTYPED = range(3)
PREDICATE = 3  # as the first label of a semantic tree, which is otherwise NO or UNKNOWN
MOST_EXTENSIONS = 2
_LEAST_COUNT = 5
_LEAST_GAIN = 0.1  # in probability, for an extension to be kept
_LEAST_PROBABILITY = 0.4  # mappings below this would seldom get their turn
# Table 4.3.
_NODES, _ATTRIBUTES, _TERMINALS, _FREQUENCY, _PROBABILITY, _LABELS = (
    0.004,
    0.091,
    0.033,
    0.0004,
    0.377,
    0.494,
)
_TYPED, _SIMPLIFIED, _UNTYPED, _NON_SEMANTIC = 1.0, 0.79, 0.48, 0.28


class Mappings(NamedTuple):
    keys: Array  # of the syntactic feature trees, sorted
    meanings: Array  # (n, 3): the labels of the word and its two sides
    scores: Array
    extendable: Array  # the sorted keys of the trees that were kept
    labels: Array  # strings
    generalisations: Array  # of each label: the simplified one, or itself
    tags: Array  # strings: of the words that may be predicates


def learn(trees: Sequence[Tree], inventory: Inventory) -> Mappings:
    shapes = list(map(Shape, trees))
    tagged = Counter(simplified_tag(s, p.word) for s in shapes for p, _ in s.rolesets)
    tags = {tag for tag, count in tagged.items() if count >= _LEAST_COUNT}
    anchors = [
        {at for at in range(s.size) if simplified_tag(s, at) in tags} - s.tree.unknown
        for s in shapes
    ]
    found = find_occurrences(shapes, anchors)
    typed = sorted(
        {label for shape in shapes for _, roles in shape.rolesets for label in roles.values()}
    )
    simple = sorted({f"{inventory.simplified(label)}-SIMP" for label in typed})
    labels = ["", "", "ROLE", *simple, *typed]
    general = [
        *range(3 + len(simple)),
        *(labels.index(f"{inventory.simplified(label)}-SIMP") for label in typed),
    ]
    meanings = _semantic_trees(shapes, found, labels, np.array(general))
    values = np.array(
        [_NON_SEMANTIC, 0, _UNTYPED, *[_SIMPLIFIED] * len(simple), *[_TYPED] * len(typed)]
    )
    parts = list(_mappings(found, meanings, values))
    keys, kept, scores, extendable = (np.concatenate(each) for each in zip(*parts, strict=True))
    order = np.argsort(keys, kind="stable")
    rest = np.unique(extendable), np.array(labels), np.array(general), np.array(sorted(tags), str)
    return Mappings(keys[order], kept[order], scores[order], *rest)


def _semantic_trees(
    shapes: list[Shape], found: Occurrences, labels: list[str], general: Array
) -> Array:
    """Return each occurrence's labels, typed, simplified and untyped: an array of (n, 3, 3)."""
    numbers, roles = {label: at for at, label in enumerate(labels)}, dict[tuple[int, int], int]()
    predicates, unknown = [], []
    for shape, start in zip(shapes, found.starts.tolist(), strict=False):
        unknown += [start + at for at, head in enumerate(shape.heads) if head in shape.tree.unknown]
        for predicate, nodes in shape.rolesets:
            predicates.append(start + predicate.word)
            roles |= {
                (predicates[-1], start + node): numbers[label] for node, label in nodes.items()
            }
    words, is_predicate = found.nodes[:, 0], np.isin(found.nodes[:, 0], predicates)
    sides = np.zeros((len(words), 2), np.int64)
    for side in 0, 1:
        pairs = zip(
            words[is_predicate].tolist(), found.nodes[is_predicate, side + 1].tolist(), strict=True
        )
        sides[is_predicate, side] = [roles.get(pair, NO) for pair in pairs]
    sides[np.isin(found.nodes[:, 1:], unknown) & (sides == NO)] = UNKNOWN
    first = np.where(is_predicate, np.where((sides > UNKNOWN).any(axis=1), PREDICATE, UNKNOWN), NO)
    variants = sides, general[sides], np.minimum(sides, UNTYPED)
    return np.stack([np.column_stack([first, each]) for each in variants], axis=1)


def _mappings(found: Occurrences, meanings: Array, values: Array) -> Iterator[tuple[Array, ...]]:
    """Count the trees with core attributes, and then extend them one attribute at a time."""
    codes = meanings @ np.array([len(values) ** 2, len(values), 1])
    most = np.unique(found.keys, return_counts=True)[1].max(initial=1)
    pending = [(np.arange(len(found.keys)), found.keys, np.full(codes.shape, -1.0), 0, 0)]
    for rows, keys, before, added, following in pending:
        _, trees, counts = np.unique(keys, return_inverse=True, return_counts=True)
        often = counts[trees] >= _LEAST_COUNT
        rows, keys, before, trees = rows[often], keys[often], before[often], trees[often]
        chances, picks = np.empty(before.shape), []
        for variant in range(codes.shape[1]):
            pairs = trees * (PREDICATE + 1) * len(values) ** 2 + codes[rows, variant]
            _, firsts, inverse, together = np.unique(pairs, True, True, True)
            chances[:, variant] = together[inverse] / counts[trees]
            is_gain = chances[firsts, variant] >= np.maximum(
                before[firsts, variant] + _LEAST_GAIN, _LEAST_PROBABILITY
            )
            is_new = variant == 0 or codes[rows[firsts], variant] != codes[rows[firsts], 0]
            picks.append(firsts[is_gain & is_new])
        at, variants = np.concatenate(picks), np.repeat(range(len(picks)), list(map(len, picks)))
        chosen, sizes = meanings[rows[at], variants], found.sizes[rows[at]]
        sides = 1 + (found.nodes[rows[at], 2] != NONE)
        worth = np.array([_NON_SEMANTIC, 0, 0, _UNTYPED])[chosen[:, 0]] + values[chosen[:, 1]]
        worth += values[chosen[:, 2]] * (sides - 1) + _NON_SEMANTIC * (sizes - sides - 1)
        largest = found.sizes.max(initial=1)
        scores = _NODES * sizes / largest + _ATTRIBUTES * (sizes + added) / (
            largest + MOST_EXTENSIONS
        )
        scores += _TERMINALS * (sides + 1) / 3 + _FREQUENCY * counts[trees[at]] / most
        scores += _PROBABILITY * chances[at, variants] + _LABELS * worth / sizes
        kept = np.isin(trees, trees[at]) | (added == 0)
        yield keys[at], chosen.astype(np.int16), scores.astype(np.float32), np.unique(keys[kept])
        for extension in range(following, len(EXTENSIONS) * (added < MOST_EXTENSIONS)):
            fit = kept & (found.nodes[rows, EXTENSIONS[extension][0]] != NONE)
            grown = found.extended(rows[fit], keys[fit], extension)
            pending.append(
                (rows[fit], grown, chances[fit].astype(np.float32), added + 1, extension + 1)
            )
