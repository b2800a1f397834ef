"""Parallel trees, and links between their nodes."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hybrid.core.errors import InputError
from hybrid.core.sentences import Links
from hybrid.formats.pharaoh import read_links
from hybrid.formats.trees.model import Tree, malformed
from hybrid.formats.trees.stockholm import NamedLink, read_stockholm
from hybrid.formats.xml_file import is_xml
from hybrid.linguistics.trees.completing import with_phrases

MOST_WORDS = 2000  # in a tree that is to be aligned


class Link(NamedTuple):
    source: int  # nodes
    target: int
    score: float = 1.0
    sure: bool = True


class TreePair(NamedTuple):
    source: Tree
    target: Tree
    word_links: Sequence[Link] = ()
    links: Sequence[Link] = ()


def pair_up(sources: list[Tree], targets: list[Tree], *names: object) -> list[TreePair]:
    """Trees pair by their place. Those that are named by line number, as `annotate` names them,
    pair by that, since it leaves empty lines out."""
    for trees, name in zip((sources, targets), names, strict=True):
        for tree in trees:
            if len(tree.words) > MOST_WORDS:
                raise malformed(name, tree.name, f"it has over {MOST_WORDS} words")
    lines = [{line_of(tree): tree for tree in trees} for trees in (sources, targets)]
    shared = sorted(lines[0].keys() & lines[1].keys() - {0})
    if sum(map(len, lines)) == len(sources + targets) and len(shared) > 0.5 * len(sources):
        return [TreePair(lines[0][line], lines[1][line]) for line in shared]
    if len(sources) != len(targets):
        raise InputError(
            f"{names[0]} has {len(sources)} trees but {names[1]} has {len(targets)}; "
            "they must match"
        )
    return list(map(TreePair, sources, targets, strict=True))


def line_of(tree: Tree) -> int:
    return int(tree.name) if tree.name.isdecimal() and len(tree.name) < 10 else 0


def with_word_links(pairs: list[TreePair], path: Path) -> list[TreePair]:
    """The file is in Pharaoh or Stockholm format. Of the latter, only links between words count."""
    if not is_xml(path):
        return with_pharaoh(pairs, read_links(path), path)
    return [
        pair._replace(
            word_links=[
                k
                for k in links
                if k.source < len(pair.source.words) and k.target < len(pair.target.words)
            ]
        )
        for pair, links in zip(pairs, resolve(pairs, path), strict=True)
    ]


def with_pharaoh(pairs: list[TreePair], links: Links, name: object) -> list[TreePair]:
    count, rows = len(links.offsets) - 1, range(len(pairs))
    lines = [line_of(pair.source) - 1 for pair in pairs]
    if count != len(pairs) and not 0 <= min(lines) <= max(lines) < count:
        raise InputError(
            f"{name} has {count} lines for {len(pairs)} pairs of trees; they must match"
        )
    every = list(map(Link, links.source.tolist(), links.target.tolist(), strict=True))
    offsets, found = links.offsets.tolist(), []
    for pair, line in zip(pairs, rows if count == len(pairs) else lines, strict=True):
        own = every[offsets[line] : offsets[line + 1]]
        for source, target, *_ in own:
            if source >= len(pair.source.words) or target >= len(pair.target.words):
                cause = (
                    f"the link {source}-{target} on line {line + 1} is outside it, counting from 0"
                )
                raise malformed(name, pair.source.name, cause)
        found.append(pair._replace(word_links=own))
    return found


def resolve(pairs: Sequence[TreePair], path: Path) -> list[list[Link]]:
    """Read the links of each pair from a Stockholm file."""
    places = [
        {
            tree.node_id(at): (number, at)
            for number, tree in enumerate(with_phrases(pair[side]) for pair in pairs)  # type: ignore[arg-type]
            for at in range(len(tree.nodes))
        }
        for side in (0, 1)
    ]
    found: list[dict[tuple[int, int], Link]] = [{} for _ in pairs]
    for link in read_stockholm(path):
        for side, name in (0, "source"), (1, "target"):
            if link[side] not in places[side]:
                sentence = str(link[side]).rpartition("_")[0] or "unknown"
                raise malformed(path, sentence, f"the {name} trees have no node '{link[side]}'")
        (number, source), (other, target) = places[0][link.source], places[1][link.target]
        if number != other:
            cause = f"'{link.source}' is linked to '{link.target}', which is in another pair"
            raise malformed(path, pairs[number].source.name, cause)
        found[number][source, target] = Link(source, target, link.score, link.sure)
    return [list(links.values()) for links in found]


def named(pairs: Iterable[TreePair]) -> Iterator[NamedLink]:
    for pair in pairs:
        for source, target, score, sure in pair.links:
            yield NamedLink(pair.source.node_id(source), pair.target.node_id(target), score, sure)


def compatible(first: Sequence[Link], others: Iterable[Link]) -> list[Link]:
    """Return `first`, and each of `others` in turn whose nodes are still free."""
    found = list(first)
    sources, targets = {link.source for link in first}, {link.target for link in first}
    for link in others:
        if link.source not in sources and link.target not in targets:
            found.append(link)
            sources.add(link.source)
            targets.add(link.target)
    return found
