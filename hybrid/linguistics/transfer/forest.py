"""Many trees at once, with their attributes as hashed columns for the classifiers."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from itertools import chain, repeat
from operator import attrgetter

import numpy as np
from xxhash import xxh32_intdigest

from hybrid.core.arrays import Array, offsets_of
from hybrid.formats.conllu import ROOT
from hybrid.linguistics.transfer.tree import MARKER, WORD, Node, Surroundings, Tree

NO_NODE = ROOT  # indexes the blank that ends every column
_OPENERS = ("", ".", "?", "!", ":")  # a capital after these says little
type Columns = Callable[[str], Array]  # uint32 hashes by name, one for each example


def hashed(values: Iterable[str]) -> Array:
    return np.fromiter(map(xxh32_intdigest, map(str.encode, values)), np.uint32)


@cache
def _feature(grammatemes: str, name: str) -> str:
    return grammatemes.partition(f"|{name}=")[2].partition("|")[0]


def _shape(form: str) -> str:
    return "a" if form.isalpha() else "0" if form.isdigit() else "m" if form[1:] else form


class Forest:
    """Nodes are numbered through all the trees. The first ones may translate a `source`."""

    def __init__(self, trees: Sequence[Tree], source: Forest | None = None) -> None:
        self.trees, self._source = trees, source
        self.nodes: list[Node] = list(chain.from_iterable(trees))
        self.offsets = offsets_of([len(tree) for tree in trees])
        heads = np.fromiter((node.head for node in self.nodes), np.int64, len(self.nodes))
        shifted = heads + np.repeat(self.offsets[:-1], np.diff(self.offsets))
        self.heads = np.where(heads == ROOT, NO_NODE, shifted)
        self._hashes: dict[str, Array] = {}

    def __len__(self) -> int:
        return len(self.nodes)

    def values(self, name: str) -> list[str]:
        """An attribute of `Node`, a role, `Feature`, or one of the few that are derived here."""
        nodes = self.nodes
        if name in ("lemma", "relation", "grammatemes", "casing", "word_class"):
            return list(map(attrgetter(name), nodes))
        if name in Surroundings._fields:
            return list(map(attrgetter(f"surroundings.{name}"), nodes))
        if name[0].isupper():
            return list(map(_feature, self.values("grammatemes"), repeat(name)))
        match name:
            case "form":
                return [node.written[WORD].form for node in nodes]
            case "shape":
                return list(map(_shape, self.values("lemma")))
            case "suffix":
                return [node.lemma[-3:] for node in nodes]
            case "side":
                return ["<" if at < head else ">" for at, head in enumerate(self.heads.tolist())]
            case "opens":
                return ["y" * (node.surroundings.before in _OPENERS) for node in nodes]
            case "link":
                return [node.folded.get(MARKER) or node.relation for node in nodes]
        return [node.folded.get(name, "") for node in nodes]

    def column(self, name: str) -> Array:
        """`name` may lead through relatives, as in `head.subject.lemma`."""
        if name not in self._hashes:
            relative, _, rest = name.partition(".")
            if relative == "source":
                found = np.zeros(len(self), np.uint32)
                if self._source:
                    found[: len(self._source)] = self._source.column(rest)[:-1]
            elif rest:
                found = self.column(rest)[self._relatives(relative)]
            else:
                found = self._sizes() if name == "size" else hashed(self.values(name))
            self._hashes[name] = np.append(found, np.uint32(0))
        return self._hashes[name]

    def set_column(self, name: str, hashes: Array) -> None:
        self._hashes[name] = np.append(hashes, np.uint32(0))

    def at(self, rows: Array) -> Columns:
        return lambda name: self.column(name)[rows]

    def _relatives(self, kind: str) -> Array:
        numbers = np.arange(len(self))
        match kind:
            case "head":
                return self.heads
            case "previous":
                return np.where(np.isin(numbers, self.offsets), NO_NODE, numbers - 1)
            case "next":
                return np.where(np.isin(numbers + 1, self.offsets), NO_NODE, numbers + 1)
            case "first":
                return self._last_child(numbers[::-1])
            case "last":
                return self._last_child(numbers)
        relations = self.column("relation")[:-1]
        return self._last_child(numbers[np.isin(relations, hashed(_RELATIONS[kind]))])

    def _last_child(self, children: Array) -> Array:
        found = np.full(len(self) + 1, NO_NODE)
        found[self.heads[children]] = children
        return found[:-1]

    @cached_property
    def levels(self) -> list[Array]:
        """The nodes of each depth, from the roots down."""
        depths, above = np.zeros(len(self), np.int64), self.heads.copy()
        while len(deeper := np.flatnonzero(above != NO_NODE)):
            depths[deeper] += 1
            above[deeper] = self.heads[above[deeper]]
        order = np.argsort(depths, kind="stable")
        return np.split(order, np.cumsum(np.bincount(depths))[:-1])

    def _sizes(self) -> Array:
        """The number of nodes under each, on a rough scale."""
        sizes = np.ones(len(self))
        for level in reversed(self.levels[1:]):
            np.add.at(sizes, self.heads[level], sizes[level])
        return (1 + 1.5 * np.log2(sizes)).astype(np.uint32)


_RELATIONS = {
    "subject": ["nsubj", "nsubj:pass"],
    "object": ["obj"],
    "modifier": ["amod", "compound"],
    "determiner": ["det", "nmod:poss", "nummod"],
    "conjunction": ["cc"],
    "conjunct": ["conj"],
}


def with_views(columns: Columns, **named: Columns) -> Columns:
    """Add columns under prefixes: `word.lemma` is `lemma` of the view `word`."""

    def column(name: str) -> Array:
        view, _, rest = name.partition(".")
        return named[view](rest) if view in named else columns(name)

    return column
