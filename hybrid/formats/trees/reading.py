"""Reading a treebank in any format, which its content tells."""

import re
from pathlib import Path

from hybrid.core.errors import InputError
from hybrid.formats.text import read_records
from hybrid.formats.trees.brackets import read_moses, read_penn
from hybrid.formats.trees.columns import read_columns
from hybrid.formats.trees.model import Tree
from hybrid.formats.trees.tiger import read_alpino, read_tiger
from hybrid.formats.xml_file import is_xml, read_xml

_BRACKET = re.compile(r"\s*\((?!\s+\S+\s+\S*\*)")  # in CoNLL-2005, a bracket may be a word
_MOSES = re.compile(r"<tree\s")


def read_trees(path: Path) -> list[Tree]:
    """A folder holds Alpino files, which are taken in the order of the numbers in their names."""
    trees: list[Tree] = []
    if path.is_dir():
        for file in sorted(path.glob("*.xml"), key=_natural):
            trees += read_alpino(read_xml(file), file, len(trees) + 1)
    elif is_xml(path, but=_MOSES):
        root = read_xml(path)
        trees = list(read_alpino(root, path)) or list(read_tiger(root, path))
    elif first := next(filter(str.strip, lines := read_records(path)), ""):
        read = (
            read_moses
            if _MOSES.search(first)
            else read_penn
            if _BRACKET.match(first)
            else read_columns
        )
        trees = list(read(lines, path))
    if not trees:
        raise InputError(
            f"{path}: holds no trees; give CoNLL, Penn brackets, or TIGER, Alpino or Moses XML"
        )
    return trees


def _natural(path: Path) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", path.name)]
