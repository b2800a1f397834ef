"""The labels of a tree's spans: categories, semantic roles, and the two combined."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hybrid.engine.rules.blocks import SYNTACTIC
from hybrid.formats.factors import escape
from hybrid.formats.markup import Constituent
from hybrid.formats.rules import ANY
from hybrid.formats.trees.model import Tree
from hybrid.linguistics.roles import coarse
from hybrid.linguistics.roles.files import load_labeller
from hybrid.linguistics.trees.shape import Shape

type Span = tuple[int, int]  # its end is exclusive
_PREDICATE = "pred"
_load_once = cache(lambda path, _: load_labeller(path))


class Label(NamedTuple):
    name: str
    frame: int = SYNTACTIC  # shared by a predicate and its roles, if they are written alike
    is_predicate: bool = False


def with_roles(trees: Sequence[Tree], labeller: Path | None) -> list[Tree]:
    """Without a trained labeller, the roles are coarse."""
    if not labeller:
        return list(map(coarse.label, trees))
    labelled = iter(
        _load_once(labeller, labeller.stat()).label([t for t in trees if t.words], False, 1)
    )
    return [next(labelled) if tree.words else tree for tree in trees]


def span_of(words: int) -> Span | None:
    """Return the span of a set of words, unless it has a hole."""
    start, end = (words & -words).bit_length() - 1, words.bit_length()
    return (start, end) if end - start == words.bit_count() else None


@cache
def _written(label: str) -> str:
    return "OTHER" if label in ("", ANY) else escape("_".join(label.split()))


def category_of(shape: Shape, words: int) -> str:
    """Return the label of the highest node that has just these words."""
    return _written(shape.tree.nodes[shape.chains[words][0]].label)


def semantic_labels(shape: Shape) -> dict[int, list[Label]]:
    """By set of words: each role by itself, as ARG1, and with its category, as NP+ARG1."""
    found: dict[int, list[Label]] = {}
    for predicate, roles in shape.rolesets:
        for node, role in [(predicate.word, _PREDICATE), *roles.items()]:
            words, name = shape.yields[node], _written(role)
            found.setdefault(words, []).extend(
                Label(each, 2 * predicate.word + style, node == predicate.word)
                for style, each in enumerate([name, f"{category_of(shape, words)}+{name}"])
            )
    return found


def constituents(tree: Tree) -> Iterator[Constituent]:
    """Yield every label of every unbroken node, innermost first."""
    shape = Shape(tree)
    semantic = semantic_labels(shape)
    for words, chain in reversed(shape.chains.items()):
        if span := span_of(words):
            names = [_written(shape.tree.nodes[node].label) for node in reversed(chain)]
            names += [label.name for label in semantic.get(words, ())]
            yield from (Constituent(*span, name) for name in dict.fromkeys(names))
