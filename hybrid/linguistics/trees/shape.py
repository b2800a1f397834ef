"""What follows from a complete tree: each node's words and head, and where its roles lie."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from hybrid.core.arrays import Array
from hybrid.formats.conllu import ROOT
from hybrid.formats.trees.model import NO_HEAD, Predicate, Role, Tree
from hybrid.linguistics.trees.completing import with_dependencies, with_phrases

NO_NODE = -1
_LEAST_OVERLAP = 0.7  # for a node to stand for a role whose words are not quite its own


def bits_of(words: Iterable[int]) -> int:
    return sum(1 << word for word in words)


def words_of(bits: int) -> list[int]:
    return (
        [at for at in range((bits & -bits).bit_length() - 1, bits.bit_length()) if bits >> at & 1]
        if bits
        else []
    )


def as_masks(sets: list[int], size: int) -> Array:
    """Return a row of 0s and 1s for each set of words."""
    width = size // 8 + 1
    packed = np.frombuffer(b"".join([bits.to_bytes(width, "little") for bits in sets]), np.uint8)
    return np.unpackbits(packed.reshape(-1, width), 1, size, "little").astype(np.float32)


class Shape:
    """A set of words is an integer with a bit for each."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree = with_phrases(with_dependencies(tree))
        self.size = len(tree.words)
        self.parents = [node.parent for node in tree.nodes]
        self.yields = [1 << at for at in range(self.size)] + [0] * (len(tree.nodes) - self.size)
        for at, parent in enumerate(self.parents):
            if parent != ROOT:
                self.yields[parent] |= self.yields[at]

    @cached_property
    def children(self) -> list[list[int]]:
        """In the order of their first words."""
        found: list[list[int]] = [[] for _ in range(len(self.parents) + 1)]
        for at in sorted(
            range(len(self.parents)), key=lambda at: self.yields[at] & -self.yields[at]
        ):
            found[self.parents[at]].append(at)
        return found

    @cached_property
    def chains(self) -> dict[int, list[int]]:
        """The nodes that cover each set of words, from the highest down."""
        found: dict[int, list[int]] = {}
        for at in reversed(range(len(self.parents))):
            found.setdefault(self.yields[at], []).append(at)
        return found

    @cached_property
    def depths(self) -> list[int]:
        found = [-1] * (len(self.parents) + 1)
        for at in reversed(range(len(self.parents))):
            found[at] = found[self.parents[at]] + 1
        return found[:-1]

    @cached_property
    def heads(self) -> list[int]:
        """Of each node: the first of its words that depends on none of the others."""
        found = list(range(self.size)) + [NO_HEAD] * (len(self.parents) - self.size)
        for at, parent in enumerate(self.parents):
            if parent != ROOT:
                above = self.tree.words[found[at]].head
                is_free = above < 0 or not self.yields[parent] >> above & 1
                if is_free and not 0 <= found[parent] < found[at]:
                    found[parent] = found[at]
        return found

    def node_of(self, role: Role, predicate: int) -> int:
        """Return the node with the role's words, or else the highest that its head heads and
        that leaves the predicate out. NO_NODE, if there is none."""
        if role.words:
            wanted = bits_of(role.words)
            if wanted in self.chains:
                return self.chains[wanted][0]
            overlap, bits = max(
                ((b & wanted).bit_count() / (b | wanted).bit_count(), b) for b in self.chains
            )
            return self.chains[bits][0] if overlap >= _LEAST_OVERLAP else NO_NODE
        at = role.head
        while (above := self.parents[at]) != ROOT and self.heads[above] == role.head:
            if self.yields[above] >> predicate & 1:
                break
            at = above
        return at

    def role_at(self, label: str, node: int) -> Role:
        return Role(label, self.heads[node], words_of(self.yields[node]))

    @cached_property
    def rolesets(self) -> list[tuple[Predicate, dict[int, str]]]:
        """Each predicate, with the label of each node that is a role of it."""
        found = []
        for predicate in self.tree.predicates or ():
            nodes = ((self.node_of(role, predicate.word), role.label) for role in predicate.roles)
            found.append((predicate, {node: label for node, label in nodes if node != NO_NODE}))
        return found

    @cached_property
    def semantic_labels(self) -> dict[int, str]:
        """One for each node that is a predicate or a role."""
        roles = {node: label for _, nodes in self.rolesets for node, label in nodes.items()}
        return roles | {predicate.word: "pred" for predicate, _ in self.rolesets}


def with_role_heads(tree: Tree) -> Tree:
    """The head of a span is its first word that depends on none of the others."""

    def headed(role: Role) -> Role:
        free = (at for at in role.words if tree.words[at].head not in role.words)
        return role._replace(head=next(free, role.words[0])) if role.head == NO_HEAD else role

    if not any(role.head == NO_HEAD for each in tree.predicates or () for role in each.roles):
        return tree
    predicates = [
        each._replace(roles=list(map(headed, each.roles))) for each in tree.predicates or ()
    ]
    return tree._replace(predicates=predicates)


def with_role_words(tree: Tree) -> Tree:
    """The words of a role that has only a head are those of its node."""
    if all(role.words for each in tree.predicates or () for role in each.roles):
        return tree
    shape = Shape(tree)

    def spanned(predicate: Predicate) -> Predicate:
        roles = [
            r if r.words else shape.role_at(r.label, shape.node_of(r, predicate.word))
            for r in predicate.roles
        ]
        return predicate._replace(roles=roles)

    return tree._replace(predicates=list(map(spanned, tree.predicates or ())))
