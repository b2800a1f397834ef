"""Labelling with Sermano: the best-scoring mappings are applied greedily (section 4.4)."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import batched, chain, groupby
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, find_sorted, owners_of, ranges
from hybrid.formats.trees.model import Predicate, Tree
from hybrid.linguistics.roles import sermano
from hybrid.linguistics.roles.feature_trees import (
    EXTENSIONS,
    NONE,
    Occurrences,
    find_occurrences,
    simplified_tag,
)
from hybrid.linguistics.roles.inventory import Inventory
from hybrid.linguistics.roles.labeller import NUMBERED, Rolesets
from hybrid.linguistics.roles.sermano import NO, PREDICATE, UNKNOWN, UNTYPED, Mappings
from hybrid.linguistics.trees.shape import Shape

_TREES_AT_ONCE = 500


class Sermano(NamedTuple):
    mappings: Mappings
    rolesets: Rolesets

    @classmethod
    def train(cls, trees: Sequence[Tree], inventory: Inventory) -> Sermano:
        return cls(sermano.learn(trees, inventory), Rolesets.learn(trees))

    def arrays(self) -> dict[str, Array]:
        return self.mappings._asdict() | {
            "rolesets": np.array(list(self.rolesets.commonest.items()))
        }

    @classmethod
    def restore(cls, arrays: Mapping[str, Array]) -> Sermano:
        mappings = Mappings(*(arrays[name] for name in Mappings._fields))
        return cls(mappings, Rolesets(dict(arrays["rolesets"].tolist())))

    def label(self, trees: Sequence[Tree], given_predicates: bool, threads: int) -> list[Tree]:
        batches = batched(trees, _TREES_AT_ONCE, strict=False)
        return list(chain.from_iterable(self._label(each, given_predicates) for each in batches))

    def _label(self, trees: Sequence[Tree], are_given: bool) -> Iterator[Tree]:
        shapes, tags = list(map(Shape, trees)), set(self.mappings.tags.tolist())
        names = [
            {each.word: each.name for each in tree.predicates or () if are_given} for tree in trees
        ]
        anchors = [
            own.keys()
            if are_given
            else {at for at in range(shape.size) if simplified_tag(shape, at) in tags}
            for shape, own in zip(shapes, names, strict=True)
        ]
        found = find_occurrences(shapes, anchors)
        grouped = groupby(self._applicable(found), key=lambda row: row[0])
        roles = {word: self._apply(rows, are_given) for word, rows in grouped}
        for tree, shape, words, own, start in zip(
            trees, shapes, anchors, names, found.starts.tolist(), strict=False
        ):
            predicates = [
                Predicate(
                    word,
                    own.get(word) or self.rolesets.of(tree.words[word]),
                    [
                        shape.role_at(label, node - start)
                        for node, label in roles.get(start + word, {}).items()
                    ],
                )
                for word in sorted(words)
                if are_given or roles.get(start + word)
            ]
            yield tree._replace(predicates=predicates, unknown=frozenset())

    def _applicable(self, found: Occurrences) -> list[list[int]]:
        """Return the nodes and labels of each mapping that fits, by word and best first."""
        mappings, matches = self.mappings, []
        pending = [(np.arange(len(found.keys)), found.keys, 0, 0)]
        for rows, keys, added, following in pending:
            known = find_sorted(mappings.extendable, keys) >= 0
            rows, keys = rows[known], keys[known]
            first, end = (np.searchsorted(mappings.keys, keys, side) for side in ("left", "right"))
            matches.append((rows[owners_of(end - first)], ranges(first, end - first)))
            for at in range(following, len(EXTENSIONS) * (added < sermano.MOST_EXTENSIONS)):
                pending.append((rows, found.extended(rows, keys, at), added + 1, at + 1))
        rows, entries = map(np.concatenate, zip(*matches, strict=True))
        order = np.lexsort((-mappings.scores[entries], found.nodes[rows, 0]))
        return np.column_stack(
            [found.nodes[rows[order]], mappings.meanings[entries[order]]]
        ).tolist()

    def _apply(self, rows: Iterator[list[int]], is_given: bool) -> dict[int, str]:
        """Return the roles of one word, by node."""
        labels, general = self.mappings.labels.tolist(), self.mappings.generalisations.tolist()
        status, roles = PREDICATE if is_given else UNKNOWN, dict[int, int]()

        def covers(wide: int, narrow: int) -> bool:
            return wide in (UNKNOWN, narrow, general[narrow]) or (
                wide == UNTYPED and narrow > UNKNOWN
            )

        def may_get(node: int, label: int) -> bool:
            old = roles.get(node, UNKNOWN)
            is_repeat = (
                old != label and label in roles.values() and NUMBERED.fullmatch(labels[label])
            )
            return (covers(old, label) or covers(label, old)) and not is_repeat

        for _, first, second, own, *meaning in rows:
            sides = [
                (node, label)
                for node, label in zip((first, second), meaning, strict=True)
                if node != NONE
            ]
            if own == NO and status == UNKNOWN:
                return {}
            if own != NO and all(may_get(*side) for side in sides):
                status = PREDICATE if own == PREDICATE else status
                roles |= {
                    node: label for node, label in sides if covers(roles.get(node, UNKNOWN), label)
                }
        found = {node: labels[label] for node, label in roles.items() if label > UNKNOWN}
        # A role such as R-ARG0 refers to another, and is dropped without it.
        return {
            node: label
            for node, label in found.items()
            if label[:2] != "R-" or label[2:] in found.values()
        }
