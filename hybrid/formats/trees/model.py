"""The one tree type: dependencies on its words, constituents over them, and semantic roles."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hybrid.core.errors import InputError
from hybrid.formats.conllu import ROOT, Word

NO_HEAD = -1
_FIRST_PHRASE = 500  # TIGER numbers phrases from here


class Node(NamedTuple):
    label: str  # a category, or the tag of a word
    parent: int
    relation: str = ""  # to its parent
    id: str = ""
    attributes: Mapping[str, str] = {}  # further labels


class Role(NamedTuple):
    """A file gives its head, its words, or both."""

    label: str
    head: int = NO_HEAD
    words: Sequence[int] = ()


class Predicate(NamedTuple):
    word: int
    name: str  # its roleset or frame
    roles: Sequence[Role] = ()


class Tree(NamedTuple):
    """`nodes` has one for each word, and then the phrases, each after its children. A phrase's
    words need not be adjacent, and several nodes may have ROOT as their parent."""

    name: str
    number: int  # its place in the file, from 1
    words: list[Word]
    nodes: Sequence[Node] = ()  # none, if only dependencies are known
    predicates: Sequence[Predicate] | None = None  # None, if it has not been labelled
    unknown: frozenset[int] = frozenset()  # words of which projection says nothing
    lines: Sequence[str] = ()  # its CoNLL-U, to be written back as it was
    comments: Mapping[str, str] = {}  # such as its text and its labels, where those are wanted

    def node_id(self, at: int) -> str:
        size = len(self.words)
        return (
            self.nodes[at].id
            or f"s{self.number}_{at + 1 + (at >= size) * max(_FIRST_PHRASE - size, 0)}"
        )


def malformed(path: object, name: str, cause: str) -> InputError:
    return InputError(f"{path}: sentence {name}: {cause}; correct it")


def in_order(
    leaves: Sequence[Node], phrases: Sequence[Node], path: object, name: str
) -> list[Node]:
    """Return a tree's nodes. Parents are places in `phrases`. Empty phrases are dropped."""
    if not leaves:
        raise malformed(path, name, "it has no words")
    waiting, is_used = [0] * len(phrases), [False] * (len(phrases) + 1)  # the last is ROOT's
    for node in phrases:
        if node.parent != ROOT:
            waiting[node.parent] += 1
    for node in leaves:
        is_used[node.parent] = True
    order = [at for at, count in enumerate(waiting) if not count]
    for at in order:
        if (parent := phrases[at].parent) != ROOT:
            is_used[parent] |= is_used[at]
            waiting[parent] -= 1
            order += [parent] * (not waiting[parent])
    if len(order) < len(phrases):
        raise malformed(path, name, "a phrase contains itself")
    kept = [at for at in order if is_used[at]]
    places = {at: len(leaves) + place for place, at in enumerate(kept)} | {ROOT: ROOT}
    return [
        node._replace(parent=places[node.parent])
        for node in (*leaves, *map(phrases.__getitem__, kept))
    ]
