"""Treebanks as the rest of the package takes them."""

from pathlib import Path

from hybrid.core.collector import without_collecting
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.formats.conllu import UNPARSED
from hybrid.formats.text import require_same_length
from hybrid.formats.trees.model import NO_HEAD, Tree, malformed
from hybrid.formats.trees.reading import read_trees
from hybrid.linguistics.trees.completing import with_dependencies, with_phrases
from hybrid.linguistics.trees.shape import with_role_heads, with_role_words

MOST_NODES = 20_000  # in a tree


@without_collecting()
def read_treebank(path: Name, *, roles: Name | None = None, phrases: bool = False) -> list[Tree]:
    """Read any tree format. Every word gets a head; with `phrases`, every tree gets its nodes.

    `roles` is a second file of the same words, whose predicates and roles are taken over.
    """
    trees = list(map(with_dependencies, read_trees(Path(path))))
    for tree in trees:
        if max(len(tree.nodes), 2 * len(tree.words)) > MOST_NODES:
            raise malformed(path, tree.name, f"it has over {MOST_NODES} nodes")
        if tree.words and tree.words[0].head == UNPARSED:
            raise InputError(
                f"{path}: sentence {tree.name} has no parse; parse it with `hybrid annotate`, or "
                "if the file holds only roles, give it beside its trees"
            )
    if roles:
        labelled = read_trees(Path(roles))
        require_same_words(trees, labelled, path, roles)
        trees = list(map(_with_roles_of, trees, labelled, strict=True))
    trees = list(map(with_role_heads, trees))
    return list(map(with_phrases, trees)) if phrases else trees


def _with_roles_of(tree: Tree, other: Tree) -> Tree:
    """The other's parse may differ, so a role is carried over by its words, not by its head."""
    if other.words and other.words[0].head == UNPARSED and not other.nodes:
        return tree._replace(predicates=other.predicates)
    found = with_role_words(with_dependencies(other)).predicates
    predicates = found and [
        p._replace(roles=[r._replace(head=NO_HEAD) for r in p.roles]) for p in found
    ]
    return tree._replace(predicates=predicates, unknown=other.unknown)


def require_same_words(first: list[Tree], second: list[Tree], *names: Name) -> None:
    require_same_length(names[0], len(first), names[1], len(second), "sentence")
    for own, other in zip(first, second, strict=True):
        if len(own.words) != len(other.words):
            cause = f"it has {len(other.words)} words, but {len(own.words)} in {names[0]}"
            raise malformed(names[1], other.name, cause)
