"""Deep trees as text."""

from collections.abc import Iterator

from hybrid.formats.conllu import ROOT
from hybrid.linguistics.transfer.tree import COMMAS, INFLECTED, MARKER, Node, Tree, cased

_MOST_INDENT = 20  # levels


def format_trees(source: Tree, target: Tree) -> list[str]:
    """Return a row for each node: lemma, formeme and grammatemes, before and after transfer."""
    rows = [
        ("  " * min(depth, _MOST_INDENT) + _described(source[at]), _described(target[at]))
        for at, depth in _walk(source)
    ]
    width = max((len(row[0]) for row in rows), default=0)
    return [f"{first:{width}}  =>  {second}" for first, second in rows]


def _walk(tree: Tree) -> Iterator[tuple[int, int]]:
    children: dict[int, list[int]] = {}
    for at in reversed(range(len(tree))):
        children.setdefault(tree[at].head, []).append(at)
    waiting = [(at, 0) for at in children.get(ROOT, ())]
    while waiting:
        at, depth = waiting.pop()
        yield at, depth
        waiting += ((child, depth + 1) for child in children.get(at, ()))


def _described(node: Node) -> str:
    folded = (
        f"{role}={value.partition('|')[0] if role in INFLECTED else value.replace(' ', '_')}"
        for role, value in node.folded.items()
        if role not in (MARKER, *COMMAS)
    )
    lemma = node.lemma if node.given else cased(node.lemma, node.casing)
    return " ".join([lemma or "-", node.formeme, *node.grammatemes.split("|")[1:], *folded])
