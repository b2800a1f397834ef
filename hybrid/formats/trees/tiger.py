"""TIGER-XML and Alpino XML."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from hybrid.formats.conllu import ROOT, Word
from hybrid.formats.trees.model import Node, Tree, in_order, malformed
from hybrid.formats.xml_file import start_tag

_NO_LABEL = "--"
_KNOWN = frozenset(["id", "word", "lemma", "pos", "cat", "rel", "begin", "end"])


def _node(element: Element, label: str, parent: int, relation: str, name: str) -> Node:
    further = {key: value for key, value in element.items() if key not in _KNOWN}
    return Node(label, parent, relation * (relation != _NO_LABEL), name, further)


def _word(element: Element) -> Word:
    lemma = element.get("lemma") or element.get("root", "")
    tag = element.get("pos") or element.get("pt", "")
    return Word(element.get("word", ""), lemma * (lemma != _NO_LABEL), xpos=tag)


def read_tiger(root: Element, path: Path) -> Iterator[Tree]:
    """Secondary edges are skipped."""
    for number, sentence in enumerate(root.iterfind(".//{*}s"), 1):
        name = sentence.get("id") or f"s{number}"
        terminals, phrases = sentence.findall(".//{*}t"), sentence.findall(".//{*}nt")
        ids = [element.get("id", "") for element in (*terminals, *phrases)]
        if not all(ids) or len(known := set(ids)) < len(ids):
            raise malformed(path, name, "each node needs an id of its own")
        edges: dict[str, tuple[int, str]] = {}
        for parent, phrase in enumerate(phrases):
            for edge in phrase.iterfind("{*}edge"):
                child = edge.get("idref", "")
                if child not in known or child in edges:
                    cause = "has two parents" if child in edges else "does not exist"
                    raise malformed(path, name, f"the node '{child}' {cause}")
                edges[child] = parent, edge.get("label", "")
        words = list(map(_word, terminals))
        if not all(word.form for word in words):
            raise malformed(path, name, "a terminal has no word")
        labels = [word.xpos for word in words] + [phrase.get("cat", "") for phrase in phrases]
        nodes = [
            _node(element, label, *edges.get(own, (ROOT, "")), own)
            for element, label, own in zip((*terminals, *phrases), labels, ids, strict=True)
        ]
        yield Tree(
            name, number, words, in_order(nodes[: len(words)], nodes[len(words) :], path, name)
        )


def read_alpino(root: Element, path: Path, first: int = 1) -> Iterator[Tree]:
    """A node that only repeats another's index is dropped."""
    for number, sentence in enumerate(root.iter("alpino_ds"), first):
        name = (
            next((each.get("sentid") for each in sentence.iter("sentence")), None) or f"s{number}"
        )
        leaves, phrases = [], list[Node]()
        pending = [(element, ROOT) for element in sentence.iterfind("node")]
        for element, parent in pending:
            own = f"s{number}_{element.get('id')}" * ("id" in element.attrib)
            label = _word(element).xpos if element.get("word") else element.get("cat", "")
            node = _node(element, label, parent, element.get("rel", ""), own)
            if not element.get("word"):
                pending += ((child, len(phrases)) for child in element.iterfind("node"))
                phrases.append(node)
            elif (begin := element.get("begin", "")).isdecimal() and len(begin) < 10:
                leaves.append((int(begin), _word(element), node))
            else:
                raise malformed(path, name, f"the word '{element.get('word')}' has no position")
        leaves.sort(key=lambda leaf: leaf[0])
        nodes = in_order([node for *_, node in leaves], phrases, path, name)
        yield Tree(name, number, [word for _, word, _ in leaves], nodes)


def format_tiger(trees: Iterable[Tree]) -> Iterator[str]:
    """Yield lines. Every tree must have its nodes."""
    yield from ('<?xml version="1.0" encoding="UTF-8"?>', '<corpus id="treebank">', "<body>")
    for tree in trees:
        if tree.words:
            yield from _sentence(tree)
    yield from ("</body>", "</corpus>")


def _sentence(tree: Tree) -> Iterator[str]:
    edges: list[list[str]] = [[] for _ in range(len(tree.nodes) + 1)]
    for at, node in enumerate(tree.nodes):
        edge = {"idref": tree.node_id(at), "label": node.relation or _NO_LABEL}
        edges[node.parent].append(start_tag("edge", edge, empty=True))
    yield start_tag("s", {"id": tree.name})
    yield start_tag("graph", {"root": tree.node_id(len(tree.nodes) - 1)}) + "<terminals>"
    for at, word in enumerate(tree.words):
        own = {"id": tree.node_id(at), "word": word.form, "lemma": word.lemma or _NO_LABEL}
        node = tree.nodes[at]
        yield start_tag("t", {**own, "pos": node.label, **node.attributes}, empty=True)
    yield "</terminals><nonterminals>"
    for at in range(len(tree.words), len(tree.nodes)):
        own = {"id": tree.node_id(at), "cat": tree.nodes[at].label, **tree.nodes[at].attributes}
        yield f"{start_tag('nt', own)}{''.join(edges[at])}</nt>"
    yield "</nonterminals></graph></s>"
