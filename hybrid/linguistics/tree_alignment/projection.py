"""Carrying roles across linked nodes (section 4.1.2), and the links that this uses (5.3)."""

from collections.abc import Iterator, Sequence

from hybrid.formats.trees.model import Predicate, Tree
from hybrid.linguistics.tree_alignment.pairs import Link
from hybrid.linguistics.trees.shape import Shape


def _carried(
    source: Shape, links: Sequence[Link]
) -> Iterator[tuple[Predicate, Link, list[tuple[str, Link]]]]:
    """Yield each predicate that is linked, if any of its roles is. A link holds for every node
    that covers the same words."""
    by_words = {source.yields[link.source]: link for link in sorted(links)}
    for predicate, roles in source.rolesets:
        found = ((label, by_words.get(source.yields[node])) for node, label in roles.items())
        linked = [(label, link) for label, link in found if link]
        if linked and (link := by_words.get(1 << predicate.word)):
            yield predicate, link, linked


def semantic_links(source: Shape, links: Sequence[Link]) -> list[Link]:
    found = (
        each
        for _, link, roles in _carried(source, links)
        for each in [link, *(k for _, k in roles)]
    )
    return list(dict.fromkeys(found))


def project(source: Shape, target: Shape, links: Sequence[Link]) -> Tree:
    """Return the target with the roles that carry over. A word that heads a linked node is known
    to be nothing else, unless that node's own label failed to carry over."""
    predicates: dict[int, Predicate] = {}
    for predicate, link, roles in _carried(source, links):
        word = target.heads[link.target]
        placed = [target.role_at(label, each.target) for label, each in roles]
        if placed := [role for role in placed if word not in role.words]:
            predicates.setdefault(word, Predicate(word, predicate.name, placed))
    semantic = {source.yields[node] for node in source.semantic_labels}
    plain, labelled = (
        {target.heads[k.target] for k in links if (source.yields[k.source] in semantic) == wanted}
        for wanted in (False, True)
    )
    known = (
        (plain - labelled)
        | {r.head for p in predicates.values() for r in p.roles}
        | predicates.keys()
    )
    unknown = frozenset(range(target.size)) - known
    return target.tree._replace(predicates=list(predicates.values()), unknown=unknown)
