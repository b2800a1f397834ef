"""Giving a dependency tree its phrases, and a phrase-structure tree its dependencies."""

from functools import cache
from pathlib import Path

from hybrid.formats.conllu import ROOT, UNPARSED, Word
from hybrid.formats.toml_file import read_toml
from hybrid.formats.trees.model import Node, Tree

HEAD = "hd"
_GRAMMAR = read_toml(Path(__file__).with_name("grammar.toml"))
_PHRASE_OF = {tag: label for label, tags in _GRAMMAR["phrases"].items() for tag in tags}
_ALWAYS_A_PHRASE = frozenset(["NOUN", "PROPN", "PRON", "VERB"])
_CLAUSAL = frozenset(["nsubj", "csubj", "expl", "mark"])
_VERBAL = frozenset(["cop", "aux"])
_INSIDE_NOUN = frozenset(["det", "amod", "compound", "nummod", "nmod", "flat", "acl", "appos"])
_INSIDE_NOUN |= {"case", "fixed"}


def with_dependencies(tree: Tree) -> Tree:
    """Also fills in the universal tags."""
    if not tree.words or (tree.words[0].head != UNPARSED and tree.words[0].upos):
        return tree
    words = [word._replace(upos=word.upos or _universal(word.xpos)) for word in tree.words]
    if words[0].head == UNPARSED and tree.nodes:
        words = _by_head_rules(tree, words)
    return tree._replace(words=words)


@cache
def _universal(tag: str) -> str:
    known = (name for name, starts in _GRAMMAR["tags"].items() if tag.startswith(tuple(starts)))
    return next(known, "X")


def _by_head_rules(tree: Tree, words: list[Word]) -> list[Word]:
    children: list[list[int]] = [[] for _ in range(len(tree.nodes) + 1)]  # the last are ROOT's
    heads = list(range(len(words)))
    for at, node in enumerate([*tree.nodes, Node("", ROOT)]):
        if at >= len(words):
            own = sorted(children[at], key=heads.__getitem__)
            real = [child for child in own if words[heads[child]].upos != "PUNCT"] or own
            heads.append(heads[real[_head_among(node.label, [tree.nodes[c] for c in real])]])
            for child in own:
                relation = tree.nodes[child].relation or tree.nodes[child].label
                words[heads[child]] = words[heads[child]]._replace(
                    head=heads[at], relation=relation
                )
        children[node.parent].append(at)
    words[heads[-1]] = words[heads[-1]]._replace(head=ROOT, relation="root")
    return words


def _head_among(label: str, children: list[Node]) -> int:
    rules, places = _GRAMMAR["heads"], range(len(children))
    for relation in rules["relations"]:
        for at in places:
            if children[at].relation == relation:
                return at
    for starts, order in (
        (rules["first"].get(label), places),
        (rules["last"].get(label), places[::-1]),
    ):
        for start in starts or ():
            for at in order:
                if children[at].label.startswith(start):
                    return at
    return 0


def with_phrases(tree: Tree) -> Tree:
    """A word and its dependents become up to three layers: its own phrase, a PP around that if it
    has a preposition, and a clause around those if it has a subject, a marker or a copula."""
    words = tree.words
    if tree.nodes or not words:
        return tree
    dependents: list[list[int]] = [[] for _ in range(len(words) + 1)]
    for at, word in enumerate(words):
        dependents[max(word.head, ROOT)].append(at)
    order = dependents[ROOT].copy()
    for at in order:
        order += dependents[at]
    labels = [word.upos or word.xpos for word in words]
    parents, relations, tops = [ROOT] * len(words), [""] * len(words), list(range(len(words)))
    for at in reversed(order):
        if dependents[at] or words[at].upos in _ALWAYS_A_PHRASE:
            for label, members in _layers(words, at, dependents[at]):
                for member in members:
                    parents[tops[member]], relations[tops[member]] = (
                        len(labels),
                        words[member].relation,
                    )
                parents[tops[at]], relations[tops[at]] = len(labels), HEAD
                tops[at] = len(labels)
                labels.append(label)
                parents.append(ROOT)
                relations.append("")
    return tree._replace(nodes=list(map(Node, labels, parents, relations, strict=True)))


def _layers(words: list[Word], head: int, dependents: list[int]) -> list[tuple[str, list[int]]]:
    own = _PHRASE_OF.get(words[head].upos, "XP")
    kinds = [words[at].relation.partition(":")[0] for at in dependents]
    has_copula = own != "VP" and "cop" in kinds
    is_clause = has_copula or not _CLAUSAL.isdisjoint(kinds)
    inner, cases, outer = [], [], []
    for at, kind in zip(dependents, kinds, strict=True):
        is_final_mark = kind == "punct" and at == dependents[-1] and words[head].head == ROOT
        is_outside_noun = has_copula and own == "NP" and kind not in _INSIDE_NOUN
        if kind == "case" and own != "VP":
            cases.append(at)
        elif (
            is_final_mark
            or (is_clause and kind in _CLAUSAL)
            or is_outside_noun
            or (has_copula and kind in _VERBAL)
        ):
            outer.append(at)
        else:
            inner.append(at)
    return [(own, inner), *[("PP", cases)] * bool(cases), *[("S", outer)] * bool(outer)]
