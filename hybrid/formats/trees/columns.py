"""Treebanks with a word on each line: CoNLL-U, Universal Propositions, and CoNLL-2005 and 2009."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from hybrid.formats.conllu import ROOT, UNPARSED, Sentence, Word, format_conllu, labels_in
from hybrid.formats.trees.brackets import Brackets
from hybrid.formats.trees.model import Node, Predicate, Role, Tree, malformed

UNPROJECTED = "Projected=No"  # in the last column of CoNLL-U
PREDICATE = "V"
_BLANK = ("_", "-", "")
_NAME = re.compile(r"#\s*sent_id\s*=?\s*(.*\S)")
_UNLABELLED = "# propbank = no-up"
_OPENING = re.compile(r"\(([^()*]*)")
_SAMPLE = 5000  # lines that decide the layout

type _Rows = list[list[str]]


class _Parts(NamedTuple):
    words: list[Word]
    predicates: list[Predicate] | None = None
    brackets: Brackets | None = None


def read_columns(lines: Sequence[str], path: Path) -> Iterator[Tree]:
    layout = _layout(lines)
    blocks = (
        list(block) for is_text, block in groupby(lines, lambda line: bool(line.strip())) if is_text
    )
    number = 0
    for block in blocks:
        if layout is _conll_2005:
            rows = [line.split() for line in block]
        else:
            rows = [line.rstrip().split("\t") for line in block if line[0] != "#"]
        if not rows:
            continue
        number += 1
        name = next((found[1] for found in map(_NAME.match, block) if found), f"s{number}")
        try:
            yield _tree(layout, block, rows, name, number, path)
        except (ValueError, IndexError) as error:
            cause = str(error) if isinstance(error, ValueError) else "a line has too few columns"
            raise malformed(path, name, cause) from None


def _tree(
    layout: Callable[[_Rows], _Parts],
    block: list[str],
    rows: _Rows,
    name: str,
    number: int,
    path: Path,
) -> Tree:
    if layout is not _conll_2005:
        every, rows = rows, [row for row in rows if "-" not in row[0] and "." not in row[0]]
        if [row[0] for row in rows] != list(map(str, range(1, len(rows) + 1))) or not rows:
            raise ValueError("its words are not numbered from 1, in columns that tabs separate")
    words, predicates, brackets = layout(every if layout is _stand_off else rows)
    _check_heads(words)
    nodes: Sequence[Node] = brackets.nodes(path, name) if brackets else ()
    if layout not in (_conllu, _propositions):
        return Tree(name, number, words, nodes, predicates)
    unknown = frozenset(at for at, row in enumerate(rows) if UNPROJECTED in row[9])
    return Tree(
        name, number, words, nodes, None if _UNLABELLED in block else predicates, unknown, block
    )


def _layout(lines: Sequence[str]) -> Callable[[_Rows], _Parts]:
    rows = [
        line.rstrip().split("\t") for line in lines[:_SAMPLE] if line.strip() and line[0] != "#"
    ]
    first = rows[0] if rows else ["1"]
    if "UP:PRED" in lines[0]:
        return _stand_off
    if not re.fullmatch(r"1|0\.1|1-\d+", first[0]) or (len(first) < 8 and "*" in "".join(first)):
        return _conll_2005
    if len(first) > 12 and "*" in first[11]:
        return _spans
    if len(first) > 13 and first[8].isdecimal() and not first[6].isdecimal():
        return _conll_2009
    if any(row[8:9] == ["Y"] for row in rows):
        return _early_propositions
    return _propositions if any(len(row) > 10 for row in rows) else _conllu


def _head(text: str) -> int:
    if text != "_" and not (text.isdecimal() and len(text) < 10):
        raise ValueError(f"the head '{text[:20]}' is no number")
    return UNPARSED if text == "_" else int(text) - 1


def _word(
    form: str,
    lemma: str,
    upos: str,
    xpos: str,
    features: str,
    head: str,
    relation: str,
    misc: str = "",
) -> Word:
    return Word(
        form,
        "" if lemma == "_" else lemma,
        "" if upos == "_" else upos,
        "" if xpos == "_" else xpos,
        "" if features == "_" else features,
        _head(head),
        "" if relation == "_" else relation,
        *labels_in(misc),
    )


def _check_heads(words: list[Word]) -> None:
    heads = [word.head for word in words]
    if max(heads) >= len(heads):
        raise ValueError(f"a head is word {max(heads) + 1} of {len(heads)}")
    if 0 < heads.count(UNPARSED) < len(heads):
        raise ValueError("only some of its words have a head")
    visited = [ROOT] * len(heads)
    for start in range(len(heads)):
        at = start
        while at >= 0 and visited[at] == ROOT:
            visited[at], at = start, heads[at]
        if at >= 0 and visited[at] == start:
            raise ValueError(f"word {at + 1} depends on itself")


def _conllu(rows: _Rows) -> _Parts:
    if min(map(len, rows)) < 10:
        raise IndexError
    return _Parts([_word(*row[1:8], *row[9:10]) for row in rows])


def _propositions(rows: _Rows) -> _Parts:
    return _Parts(_conllu(rows).words, _on_heads(rows, 10))


def _early_propositions(rows: _Rows) -> _Parts:
    return _Parts(_conllu(rows).words, _on_heads(rows, 9))


def _conll_2009(rows: _Rows) -> _Parts:
    words = [_word(row[1], row[2], "", row[4], row[6], row[8], row[10]) for row in rows]
    return _Parts(words, _on_heads(rows, 13))


def _on_heads(rows: _Rows, column: int) -> list[Predicate]:
    """After the column of rolesets comes one of roles for each predicate, or none at all."""
    places = [at for at, row in enumerate(rows) if len(row) > column and row[column] not in _BLANK]
    labelled = [row[column + 1 :] for row in rows]
    if not any(label not in _BLANK for row in labelled for label in row):
        return [Predicate(at, rows[at][column]) for at in places]
    if {len(row) for row in labelled} != {len(places)}:
        raise ValueError(f"it has {len(places)} predicate(s), but not as many columns of roles")
    return [
        Predicate(
            at,
            rows[at][column],
            [
                Role(label, head)
                for head, label in enumerate(labels)
                if label not in (*_BLANK, PREDICATE)
            ],
        )
        for at, labels in zip(places, zip(*labelled, strict=True), strict=True)
    ]


def _spans(rows: _Rows) -> _Parts:
    """CoNLL-U, followed by the tag, the parse and the roles of CoNLL-2005."""
    words = _conllu(rows).words
    return _Parts(words, _on_spans(rows, 12), _parse(rows, 1, 10))


def _conll_2005(rows: _Rows) -> _Parts:
    """A word, a tag and a parse come first. Predicates are in the last column without stars."""
    column = max((at for at, cell in enumerate(rows[0]) if "*" not in cell), default=0)
    if column < 3:
        raise ValueError("expected CoNLL-U, or a word, a tag, a parse and a predicate on each line")
    for row in rows:
        if row[column] not in _BLANK and row[column - 1].isdecimal():
            row[column] += f".{row[column - 1]}"
    brackets = _parse(rows, 0, 1)
    return _Parts(brackets.words, _on_spans(rows, column), brackets)


def _parse(rows: _Rows, form: int, tag: int) -> Brackets:
    tree = Brackets()
    for row in rows:
        for label in _OPENING.findall(row[tag + 1]):
            tree.open_penn(label)
        tree.add(row[form], row[tag])
        if row[tag + 1].count(")") > tree.depth:
            raise ValueError("a bracket closes no phrase")
        for _ in range(row[tag + 1].count(")")):
            tree.close()
    return tree


def _on_spans(rows: _Rows, column: int) -> list[Predicate]:
    places = [at for at, row in enumerate(rows) if row[column] not in _BLANK]
    found = []
    for offset, place in enumerate(places, column + 1):
        roles, opened = [], list[tuple[str, int]]()
        for at, row in enumerate(rows):
            opened += ((label, at) for label in _OPENING.findall(row[offset]))
            if row[offset].count(")") > len(opened):
                raise ValueError("a bracket closes no role")
            for label, start in (opened.pop() for _ in range(row[offset].count(")"))):
                roles += [Role(label, words=range(start, at + 1))] * (label != PREDICATE)
        if opened:
            raise ValueError(f"the role {opened[0][0]} is never closed")
        found.append(Predicate(place, rows[place][column], roles))
    return found


def _stand_off(rows: _Rows) -> _Parts:
    """Universal Propositions 2 has roles but no words, as in A1:3|A2:6 and A1:2-3|A2:6-6.

    Its positions count empty nodes too. One of those stands for the word before it.
    """
    rows = [row for row in rows if "-" not in row[0]]
    places = [max(_head(row[0].partition(".")[0]), 0) for row in rows]

    def role(head: str, span: str) -> Role:
        label, _, number = head.rpartition(":")
        first, last = map(_head, span.rpartition(":")[2].split("-"))
        if not all(0 <= at < len(rows) for at in (first, last, _head(number))):
            raise ValueError(f"the role {head} lies outside it")
        return Role(label, places[_head(number)], range(places[first], places[last] + 1))

    def roles(row: list[str]) -> list[Role]:
        return (
            []
            if row[2] == "_"
            else list(map(role, row[2].split("|"), row[3].split("|"), strict=True))
        )

    words = [row for row in rows if "." not in row[0]]
    predicates = [
        Predicate(at, row[1], roles(row)) for at, row in enumerate(words) if row[1] != "_"
    ]
    return _Parts([Word("")] * len(words), predicates)


def format_propositions(tree: Tree) -> Iterator[str]:
    """Yield the lines of Universal Propositions. Every role must have its head."""
    predicates = sorted(tree.predicates or (), key=lambda predicate: predicate.word)
    cells = [["_"] * (len(predicates) + 1) for _ in tree.words]
    for column, predicate in enumerate(predicates, 1):
        for role in predicate.roles:
            cells[role.head][column] = role.label
        cells[predicate.word][0], cells[predicate.word][column] = predicate.name, PREDICATE
    lines = tree.lines
    if not lines:
        text = " ".join(word.form for word in tree.words)
        lines = [
            f"# sent_id = {tree.name}",
            *list(format_conllu([Sentence(tree.words)], [text]))[1:-1],
        ]
    for line in lines:
        fields = line.split("\t")[:10]
        if line[0] == "#":
            yield from [line] * (line != _UNLABELLED)
        elif not fields[0].isdecimal():
            yield "\t".join([*fields, *"_" * (len(predicates) + 1)])
        else:
            at = int(fields[0]) - 1
            if at in tree.unknown and UNPROJECTED not in fields[9]:
                fields[9] = f"{fields[9]}|{UNPROJECTED}".removeprefix("_|")
            yield "\t".join(fields + cells[at])
    yield ""
