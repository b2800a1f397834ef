"""Learning which units to swap, by logistic regression (after Jehl et al., 2014)."""

import numpy as np
from scipy.sparse import csr_array

from hybrid.core.arrays import Array, find_sorted, offsets_of
from hybrid.core.extras import optional
from hybrid.core.kernels import kernel
from hybrid.core.numbering import Numbering
from hybrid.core.sentences import Links
from hybrid.plugins.linomat.preordering.conditions import Conditions
from hybrid.plugins.linomat.preordering.rules import SwapRule
from hybrid.plugins.linomat.preordering.units import Forest, Units

_BOTH = "1.relation 2.relation"
TEMPLATES = [
    "head distance",
    "1.tag 2.tag head.tag",
    *(f"{unit}.{name} head" for unit in "12" for name in ("relation", "word", "first")),
    "1.word 2.word",
    "1.word 2.tag",
    "1.tag 2.word",
    _BOTH,
    *(
        f"{_BOTH} {more}"
        for more in (
            *("1.tag 2.tag", "head head.tag", "distance punctuation", "1.size 2.size"),
            *("1.word", "2.word", "1.first", "2.first", "1.last", "2.last", "head.word"),
            *("1.before", "2.after", "1.after 2.before", "1.before 2.after"),
            *("head.relation head.tag", "head.relation head.above", "head.marker", "head.opening"),
            *("head.auxiliary head.tag", "head.relation head.subject head.auxiliary"),
            *("head.relation head.tag 2.first", "head.relation head.tag 2.size"),
        )
    ),
]
_MOST_PAIRS = 3_000_000  # a larger corpus is sampled
_NEGLIGIBLE = 0.04
# Averaged stochastic gradient descent, with settings that were chosen on a dev set.
_DESCENT = {"alpha": 1e-6, "learning_rate": "constant", "eta0": 0.05, "max_iter": 8, "tol": None}


def crossings(forest: Forest, units: Units, links: Links) -> Array:
    """Return, for each pair of units, how many fewer links would cross if they were swapped."""
    source = forest.forms.offsets[links.sentence] + links.source
    offsets = offsets_of(np.bincount(source, minlength=len(forest.heads)))
    gains = np.zeros(len(units.first), np.int64)
    _count_crossings(units, offsets, links.target[np.argsort(source, kind="stable")], gains)
    return gains


@kernel
def _count_crossings(units: Units, offsets: Array, targets: Array, gains: Array) -> None:
    for pair in range(len(gains)):
        first, second = units.first[pair], units.second[pair]
        for one in targets[offsets[units.starts[first]] : offsets[units.ends[first]]]:
            for other in targets[offsets[units.starts[second]] : offsets[units.ends[second]]]:
                gains[pair] += np.sign(one - other)


def with_node_links(gains: Array, forest: Forest, units: Units, spans: Array) -> Array:
    """Where both units are aligned nodes, the order of their partners decides, whatever stray word
    links say. `spans` has rows of a sentence and two spans."""
    firsts = forest.forms.offsets[spans[:, 0]]
    keys = (firsts + spans[:, 1]) << 32 | firsts + spans[:, 2]
    order = np.argsort(keys, kind="stable")
    found = find_sorted(keys[order], units.starts << 32 | units.ends)
    middles = np.append(spans[order, 3] + spans[order, 4], 0)[found]
    signs = np.sign(middles[units.first] - middles[units.second])
    is_linked = (found[units.first] >= 0) & (found[units.second] >= 0)
    return np.where(is_linked, signs, gains)


def learn_swaps(forest: Forest, units: Units, gains: Array, min_count: int) -> list[SwapRule]:
    """Learn from the pairs whose `gains` speak for a swap or against it."""
    pairs = np.flatnonzero(gains)
    pairs = pairs[:: len(pairs) // _MOST_PAIRS + 1]
    is_swapped, conditions = gains[pairs] > 0, Conditions(forest, units)
    if is_swapped.all() or not is_swapped.any():
        return []
    # Short examples of swaps come first, and each rule takes the first that it has.
    sizes = units.ends[units.second[pairs]] - units.starts[units.first[pairs]]
    order = np.lexsort((sizes, ~is_swapped))
    pairs, is_swapped = pairs[order], is_swapped[order]
    columns, described = np.empty((len(pairs), len(TEMPLATES)), np.int32), list[tuple]()
    for at, names in enumerate(map(str.split, TEMPLATES)):
        numbers, first = Numbering().add(conditions.keys(names, pairs))
        seen, swapped = np.bincount(numbers), np.bincount(numbers, is_swapped)
        kept = seen >= min_count
        columns[:, at] = np.where(kept, len(described) + np.cumsum(kept) - 1, -1)[numbers]
        examples = pairs[first[kept]]
        facts = conditions.spell(names, examples), swapped[kept], seen[kept], examples
        described += zip(*facts, strict=True)
    if not described:
        return []
    weights = _fit(columns, len(described), is_swapped)
    words = np.array(forest.forms.words, object)[forest.forms.tokens]
    return [
        SwapRule(
            text,
            weight,
            int(swapped),
            seen,
            " … ".join(phrases_of(words, units, pair)) * (weight > 0),
        )
        for (text, swapped, seen, pair), weight in zip(described, weights.tolist(), strict=True)
        if abs(weight) >= _NEGLIGIBLE
    ]


def phrases_of(words: Array, units: Units, pair: int) -> list[str]:
    return [
        " ".join(words[units.starts[u] : units.ends[u]])
        for u in (units.first[pair], units.second[pair])
    ]


def _fit(columns: Array, count: int, answers: Array) -> Array:
    linear = optional("sklearn.linear_model", "learning pre-ordering rules")
    is_set = columns >= 0
    offsets = offsets_of(is_set.sum(axis=1)).astype(np.int32)
    matrix = csr_array(
        (np.ones(offsets[-1], np.float32), columns[is_set], offsets), (len(columns), count)
    )
    model = linear.SGDClassifier(
        "log_loss", fit_intercept=False, average=True, random_state=0, **_DESCENT
    )
    return model.fit(matrix, answers).coef_[0]
