"""Text with entities, senses, roles and sentence labels: CoNLL-U, and CoNLL's columns of tags."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from hybrid.core.collector import without_collecting
from hybrid.core.errors import InputError, suggest
from hybrid.core.names import Name
from hybrid.formats.conllu import Sentence, Word, format_conllu, with_labels
from hybrid.formats.entities import OUTSIDE, TAG
from hybrid.formats.text import UTF8, read_records, without_compression, write_lines
from hybrid.formats.trees.columns import format_propositions, read_columns
from hybrid.formats.trees.model import Tree

Layout = Literal["conllu", "conll", "iob2"]

_SUFFIXES = (".conllu", ".conll", ".conllup", ".iob", ".iob2", ".bio")
_COMMENT = re.compile(r"#\s*([^\t=]*[^\s=])\s*=\s*(.*)")
_NO_LABEL = re.compile(r"sent_id|text|text_.*|translit|new(doc|par).*|global\..*|propbank")
_BARE_TAG = re.compile(r"[A-Z]{2,}\w*")  # PERSON, where a tagger marks no beginnings
_DOCUMENT = "-DOCSTART-"
_TREEBANK_TABS = 9
_SAMPLE = 2000  # lines that decide the layout


class Labelled(NamedTuple):
    """Sentences, and the layout that they are written in unless another is asked for."""

    sentences: list[Tree]
    layout: Layout = "conllu"

    def lines(self, format: Layout | None = None) -> list[str]:
        """A sentence without words is left out."""
        layout = format or self.layout
        if layout not in get_args(Layout):
            raise InputError(f"there is no format '{layout}'; {suggest(layout, get_args(Layout))}")
        sentences = [tree for tree in self.sentences if tree.words]
        if layout == "conllu":
            return [line for tree in sentences for line in _conllu_lines(tree)]
        if any(tree.predicates or any(word.sense for word in tree.words) for tree in sentences):
            raise InputError(f"{layout} has no column for senses or roles; use the format conllu")
        return [line for tree in sentences for line in _tag_lines(tree, layout == "iob2")]

    def write(self, output: Name, format: Layout | None = None) -> Path:
        write_lines(Path(output), self.lines(format))
        return Path(output)


def labels_of(tree: Tree) -> dict[str, str]:
    """Return the comments that say something of the sentence in any language."""
    return {key: value for key, value in tree.comments.items() if not _NO_LABEL.fullmatch(key)}


def has_columns(path: Path, lines: Sequence[str]) -> bool:
    """Whether these lines of a file have a word each, rather than a sentence."""
    if without_compression(path).suffix.lower() in _SUFFIXES:
        return True
    rows = _sample(lines)
    return bool(rows) and (_is_treebank(lines, rows) or _columns(rows)[1] is not None)


def read_labelled(path: Path, encoding: str = UTF8) -> Labelled:
    lines = read_records(path, encoding)
    if not has_columns(path, lines):
        raise InputError(
            f"{path}: has no labelled words; give CoNLL-U, or a word and its tag on each line"
        )
    return parse_labelled(lines, path)


@without_collecting()
def parse_labelled(lines: Sequence[str], path: Path) -> Labelled:
    rows = _sample(lines)
    if not rows:
        raise InputError(f"{path}: holds no sentences; give a word on each line")
    if _is_treebank(lines, rows):
        trees = read_columns(lines, path)
        return Labelled([tree._replace(comments=_comments(tree.lines)) for tree in trees])
    form, tag = _columns(rows)
    return Labelled(list(_tagged(lines, path, form, tag)), "iob2" if form else "conll")


def _is_comment(line: str) -> bool:
    """In a file of words and tags, # may also be a word."""
    return line.startswith("#") and (
        "=" in line.partition("\t")[0] or not any(map(TAG.fullmatch, line.split()[1:]))
    )


def _comments(lines: Sequence[str]) -> dict[str, str]:
    return {found[1]: found[2].strip() for found in map(_COMMENT.fullmatch, lines) if found}


def _fields(line: str) -> list[str]:
    return [field.strip() for field in line.strip().split("\t" if "\t" in line.strip() else None)]


def _sample(lines: Sequence[str]) -> list[list[str]]:
    kept = (line for line in lines[:_SAMPLE] if line.strip() and not _is_comment(line))
    return [_fields(line) for line in kept if not line.startswith(_DOCUMENT)]


def _is_treebank(lines: Sequence[str], rows: list[list[str]]) -> bool:
    """CoNLL-2005 has no tabs or numbers, but a star in its parse."""
    if any(line.count("\t") >= _TREEBANK_TABS and line[0].isdigit() for line in lines[:_SAMPLE]):
        return True
    return _most([len(row) > 3 and "*" in row[2] for row in rows])


def _most(facts: list[bool]) -> bool:
    return 2 * sum(facts) > len(facts)


def _columns(rows: list[list[str]]) -> tuple[int, int | None]:
    """Return the column of the words, and that of their tags if there is one.

    CoNLL-2003 has chunks before its entities, and GermEval has nested entities after its own.
    """
    form = int(_most([row[0].isdecimal() and len(row) > 2 for row in rows]))
    tags = [
        at
        for at in range(form + 1, max(map(len, rows)))
        if _most([at < len(row) and bool(TAG.fullmatch(row[at])) for row in rows])
    ]
    return form, (tags[0 if form else -1] if tags else None)


def _tagged(lines: Sequence[str], path: Path, form: int, tag: int | None) -> Iterator[Tree]:
    def word(number: int, line: str) -> Word:
        fields = _fields(line)
        if tag is None:
            if len(fields) > form + 1:
                raise InputError(f"{path}:{number}: expected a word and a tag such as B-PER or O")
            return Word(fields[-1])
        text = fields[tag] if tag < len(fields) else ""
        if not (TAG.fullmatch(text) or _BARE_TAG.fullmatch(text)) or not fields[form]:
            raise InputError(
                f"{path}:{number}: expected a word, and in column {tag + 1} a tag such as B-PER "
                "or O; end each sentence with a blank line"
            )
        entity = text if TAG.fullmatch(text) else f"I-{text}"
        return Word(fields[form], entity=entity * (text != OUTSIDE))

    count = 0
    for _, group in groupby(enumerate(lines, 1), lambda row: bool(row[1].strip())):
        block = [row for row in group if row[1].strip() and not row[1].startswith(_DOCUMENT)]
        comments = _comments([line for _, line in block if _is_comment(line)])
        if words := [word(*row) for row in block if not _is_comment(row[1])]:
            count += 1
            yield Tree(comments.get("sent_id", str(count)), count, words, comments=comments)


def _comment_lines(comments: dict[str, str]) -> list[str]:
    return [f"# {key} = {' '.join(value.split())}" for key, value in comments.items()]


def _heading(tree: Tree) -> list[str]:
    text = " ".join(word.form for word in tree.words)
    return _comment_lines({"sent_id": tree.name, "text": text, **tree.comments})


def _tag_lines(tree: Tree, numbered: bool) -> Iterator[str]:
    yield from _heading(tree) if numbered else _comment_lines(labels_of(tree))
    for number, word in enumerate(tree.words, 1):
        yield f"{number}\t" * numbered + f"{word.form}\t{word.entity or OUTSIDE}"
    yield ""


def _conllu_lines(tree: Tree) -> Iterator[str]:
    """A sentence that was read from CoNLL-U keeps all else that it had."""
    old = tree.lines or list(format_conllu([Sentence(tree.words)], [""]))[2:-1]
    remarks = [line for line in old if line[0] == "#" and not _COMMENT.fullmatch(line)]
    lines = [*remarks, *(_comment_lines(dict(tree.comments)) if tree.lines else _heading(tree))]
    for fields in (line.rstrip().split("\t")[:10] for line in old if line[0] != "#"):
        if fields[0].isdecimal():
            fields[9] = with_labels(fields[9], tree.words[int(fields[0]) - 1])
        lines.append("\t".join(fields))
    if tree.predicates is None:
        yield from (*lines, "")
    else:
        yield from format_propositions(tree._replace(lines=lines))
