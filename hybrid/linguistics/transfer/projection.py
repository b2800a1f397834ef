"""Training examples for transfer: a source tree's shape, filled with its translation's words.

Two parsers seldom agree on a sentence's shape. Since a translation keeps the source's shape, each
target word is given a place in that, so that none is lost to the models.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hybrid.formats.conllu import top_down
from hybrid.linguistics.transfer.analysis import place_commas
from hybrid.linguistics.transfer.tree import (
    CLITIC,
    INFLECTED,
    LEAD,
    PARTICLE,
    TRAIL,
    WORD,
    Node,
    Tree,
    Written,
)

type Place = tuple[int, str]  # a node and a role in it


class Pair(NamedTuple):
    source: Tree
    target: Tree
    links: list[tuple[Place, Place]]
    commas: list[int]  # their positions in the target line

    @classmethod
    def linked(
        cls, source: Tree, target: Tree, links: Iterable[tuple[int, int]], commas: list[int]
    ) -> Pair:
        """`links` are between the positions of words."""
        sources, targets = _places(source), _places(target)
        known = ((sources[f], targets[e]) for f, e in links if f in sources and e in targets)
        return cls(source, target, list(dict.fromkeys(known)), commas)

    def lemma_links(self) -> list[tuple[int, int]]:
        return [(f, e) for (f, first), (e, second) in self.links if first == second == WORD]


def _places(tree: Tree) -> dict[int, Place]:
    return {
        position + offset: (at, WORD if role == PARTICLE else role)
        for at, node in enumerate(tree)
        for role, (form, position) in node.written.items()
        for offset in range(1 if role == WORD else form.count(" ") + 1)
    }


def project(pairs: Sequence[Pair]) -> list[Tree]:
    together = Counter(
        (pair.source[f].lemma, pair.target[e].lemma)
        for pair in pairs
        for f, e in pair.lemma_links()
    )
    sources, targets = Counter[str](), Counter[str]()
    for (first, second), count in together.items():
        sources[first] += count
        targets[second] += count
    dice = {each: n / (sources[each[0]] + targets[each[1]]) for each, n in together.items()}
    return [_project(pair, dice) for pair in pairs]


def _project(pair: Pair, dice: dict[tuple[str, str], float]) -> Tree:
    source, target = pair.source, pair.target
    tree = [Node("", node.relation, node.head, origin=node) for node in source]
    homes = _homes(pair, dice)
    order = top_down(node.head for node in target)
    links = {second: first for first, second in reversed(pair.links)}
    loose: dict[Place, list[tuple[Written, str]]] = {}  # words as they are written, by their place
    hosts: dict[int, Place] = {}  # where each target node went
    for at in order:
        node = target[at]
        if at in homes and not tree[homes[at]].lemma:
            hosts[at] = homes[at], WORD
            _fill(tree[homes[at]], node)
            continue
        if at in homes:
            is_before = node.written[WORD].position < tree[homes[at]].written[WORD].position
            hosts[at] = homes[at], LEAD if is_before else TRAIL
        elif (at, WORD) in links:  # the source has a function word for it
            hosts[at] = links[at, WORD]
        elif node.head in hosts:
            host, role = hosts[node.head]
            hosts[at] = host, CLITIC if role == WORD else role
        else:
            continue
        word = node.written[WORD]._replace(form=node.written[WORD].form.partition(" ")[0])
        loose.setdefault(hosts[at], []).append((word, f"{node.lemma}|{node.grammatemes}"))
    for at in order:
        for role, word in target[at].written.items():
            if role in (WORD, PARTICLE):
                continue
            value, linked = target[at].folded[role], links.get((at, role))
            if linked and linked[1] != WORD:
                place = linked[0], role
            elif (
                linked
                and not tree[linked[0]].lemma
                and " " not in word.form
                and word.form.isalpha()
            ):
                tree[linked[0]].lemma, tree[linked[0]].grammatemes = word.form, "x"
                tree[linked[0]].written[WORD] = word
                continue
            elif at in hosts:
                place = hosts[at] if hosts[at][1] != WORD else (hosts[at][0], role)
            else:
                continue
            loose.setdefault(place, []).append((word, value))
    for (at, role), words in loose.items():
        _fold(tree[at], role, words)
    place_commas(tree, pair.commas)
    return tree


def _homes(pair: Pair, dice: dict[tuple[str, str], float]) -> dict[int, int]:
    """Return the source node of each target node that has one. The likeliest links go first."""
    source, target = pair.source, pair.target
    links = sorted(pair.lemma_links(), key=lambda l: -dice[source[l[0]].lemma, target[l[1]].lemma])  # noqa: E741
    homes: dict[int, int] = {}
    taken = set()
    for first, second in links:
        if first not in taken and second not in homes:
            homes[second] = first
            taken.add(first)
    for first, second in links:
        homes.setdefault(second, first)
    return homes


def _fill(node: Node, word: Node) -> None:
    assert node.origin
    is_copy = word.written[WORD].form == node.origin.written[WORD].form
    node.lemma = word.written[WORD].form if is_copy else word.lemma
    node.grammatemes, node.casing = word.grammatemes, word.casing
    node.written = {role: word.written[role] for role in (WORD, PARTICLE) if role in word.written}


def _fold(node: Node, role: str, words: list[tuple[Written, str]]) -> None:
    """A role holds one run of words, so only the first is kept."""
    words.sort(key=lambda each: each[0].position)
    run = [words[0][0]]
    for word, _ in words[1:] if role not in INFLECTED else ():
        if word.position == run[-1].position + run[-1].form.count(" ") + 1:
            run.append(word)
    node.written[role] = Written(" ".join(word.form for word in run), run[0].position)
    node.folded[role] = words[0][1] if role in INFLECTED else node.written[role].form
