"""Carrying every kind of label from one sentence to its translation."""

from collections import defaultdict
from collections.abc import Sequence

from hybrid.core.collector import without_collecting
from hybrid.core.sentences import Links
from hybrid.formats.conllu import Word, depth_of
from hybrid.formats.entities import entities_of, with_entities
from hybrid.formats.labelled import labels_of
from hybrid.formats.sense_corpora import PARTS
from hybrid.formats.trees.model import Predicate, Role, Tree
from hybrid.linguistics.projection.spans import Pair, WordLinks, carry_entities
from hybrid.linguistics.trees.completing import with_dependencies
from hybrid.linguistics.trees.shape import with_role_heads


@without_collecting()
def carry(sources: Sequence[Tree], targets: Sequence[Tree], links: Links) -> list[Tree]:
    """Each kind of label that the sources have replaces the targets' own of that kind."""
    has_entities = any(word.entity for tree in sources for word in tree.words)
    has_senses = any(word.sense for tree in sources for word in tree.words)
    has_roles = any(tree.predicates is not None for tree in sources)
    entities = carry_entities(pairs_of(sources, targets, links)) if has_entities else []
    carried = []
    for at, (source, target) in enumerate(zip(sources, targets, strict=True)):
        words, pairs = target.words, links.pairs(at)
        if has_entities:
            words = with_entities(words, entities[at])
        partners = _partners(source.words, words, pairs) if has_senses or has_roles else {}
        if has_senses:
            words = _with_senses(source.words, words, partners)
        if has_roles:
            target = target._replace(predicates=_predicates(source, partners))
        comments = {**target.comments, **labels_of(source)}
        carried.append(target._replace(words=words, comments=comments))
    return carried


def pairs_of(sources: Sequence[Tree], targets: Sequence[Tree], links: Links) -> list[Pair]:
    def forms(tree: Tree) -> list[str]:
        return [word.form for word in tree.words]

    return [
        Pair(entities_of(source.words), forms(source), forms(target), links.pairs(at))
        for at, (source, target) in enumerate(zip(sources, targets, strict=True))
    ]


def _partners(source: list[Word], target: list[Word], links: WordLinks) -> dict[int, int]:
    """Choose one word for each source word: of its part of speech, high in the tree, and long."""
    linked = defaultdict(list)
    for given, made in links:
        if any(map(str.isalnum, target[made].form)):
            linked[given].append(made)

    def fitness(given: int, made: int) -> tuple[bool, bool, int, int]:
        word = target[made]
        is_alike = bool(word.upos) and word.upos == source[given].upos
        return is_alike, word.upos in PARTS, -depth_of(target, made), len(word.form)

    return {at: max(own, key=lambda made: fitness(at, made)) for at, own in linked.items()}


def _with_senses(source: list[Word], target: list[Word], partners: dict[int, int]) -> list[Word]:
    """Of several senses that reach one word, the highest in the source's tree wins."""
    bottom_up = sorted(partners, key=lambda at: -depth_of(source, at))
    senses = {partners[at]: source[at].sense for at in bottom_up if source[at].sense}
    return [
        word._replace(sense=senses.get(at, "") * (word.upos in PARTS or not word.upos))
        for at, word in enumerate(target)
    ]


def _predicates(source: Tree, partners: dict[int, int]) -> list[Predicate] | None:
    if source.predicates is None:
        return None
    found: dict[int, Predicate] = {}
    for predicate in with_role_heads(with_dependencies(source)).predicates or ():
        if (word := partners.get(predicate.word)) is not None:
            labels = {
                partners.get(role.head, word): role.label for role in reversed(predicate.roles)
            }
            roles = [Role(labels[head], head) for head in sorted(labels) if head != word]
            found.setdefault(word, Predicate(word, predicate.name, roles))
    return list(found.values())
