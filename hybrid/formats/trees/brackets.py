"""Penn Treebank brackets, and the tree markup of Moses."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from hybrid.formats.conllu import ROOT, Word
from hybrid.formats.trees.model import Node, Tree, in_order, malformed

_PENN = re.compile(r"\(\s*([^\s()]*)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|(\))|([^\s()]+)")
_MOSES = re.compile(r'<tree\s+label="([^"]*)"\s*>|(</tree>)|([^\s<>]+)|(\S)')
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"}
_FUNCTION = re.compile(r"([^-=]+)(?:-([A-Z][A-Z-]*?))?(?:[-=]\d+)*")  # NP-SBJ-1
_TRACE = "-NONE-"


class Brackets:
    """A tree that is being read from left to right."""

    def __init__(self) -> None:
        self.words: list[Word] = []
        self._leaves: list[Node] = []
        self._phrases: list[Node] = []
        self._open = [ROOT]

    @property
    def depth(self) -> int:
        return len(self._open) - 1

    def open(self, label: str, relation: str = "") -> None:
        self._phrases.append(Node(label or "TOP", self._open[-1], relation))
        self._open.append(len(self._phrases) - 1)

    def open_penn(self, label: str) -> None:
        found = _FUNCTION.fullmatch(label)
        self.open(*((found[1], found[2] or "") if found else (label,)))

    def close(self) -> None:
        self._open.pop()

    def add(self, form: str, tag: str) -> None:
        self.words.append(Word(form, xpos=tag))
        self._leaves.append(Node(tag, self._open[-1]))

    def nodes(self, path: Path, name: str) -> list[Node]:
        if self.depth:
            raise malformed(path, name, "a phrase is never closed")
        return in_order(self._leaves, self._phrases, path, name)


def read_penn(lines: Sequence[str], path: Path) -> Iterator[Tree]:
    """A tree may take several lines. Traces are dropped, and function tags become relations."""
    tree, number = Brackets(), 1
    for found in _PENN.finditer("\n".join(lines)):
        tag, form, label, closing, stray = found.groups()
        if stray or (closing and not tree.depth):
            raise malformed(path, f"s{number}", f"'{found[0][:40]}' stands outside its brackets")
        if closing:
            tree.close()
        elif form is None:
            tree.open_penn(label)
        elif tag != _TRACE:
            tree.add(_BRACKETS.get(form, form), tag)
        if not tree.depth:
            yield Tree(f"s{number}", number, tree.words, tree.nodes(path, f"s{number}"))
            tree, number = Brackets(), number + 1
    if tree.depth:
        raise malformed(path, f"s{number}", "a phrase is never closed")


def read_moses(lines: Sequence[str], path: Path) -> Iterator[Tree]:
    """A label around a single word is its tag. An empty line is a tree of no words."""
    for number, line in enumerate(lines, 1):
        tree, name = Brackets(), f"s{number}"
        parts = [found.groups() for found in _MOSES.finditer(line)]
        skipped = 0
        for at, (label, closing, form, stray) in enumerate(parts):
            if at < skipped:
                continue
            if stray or (closing and not tree.depth):
                raise malformed(path, name, 'expected nested <tree label="..."> and </tree>')
            if label is not None and _is_tagged_word(parts[at + 1 : at + 3]):
                tree.add(html.unescape(parts[at + 1][2]), html.unescape(label))
                skipped = at + 3
            elif form:
                tree.add(html.unescape(form), "")
            elif closing:
                tree.close()
            else:
                tree.open(html.unescape(label))
        yield Tree(name, number, tree.words, tree.nodes(path, name) if parts else ())


def _is_tagged_word(following: Iterable[tuple]) -> bool:
    return [(bool(form), bool(closing)) for _, closing, form, _ in following] == [(1, 0), (0, 1)]
