"""The alignment files of the Stockholm TreeAligner."""

from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from hybrid.core.errors import InputError
from hybrid.formats.xml_file import attribute, read_xml, start_tag


class NamedLink(NamedTuple):
    source: str  # node ids
    target: str
    score: float = 1.0
    sure: bool = True


def read_stockholm(path: Path) -> list[NamedLink]:
    """The source is the treebank with the id 1, or else the one that is listed first."""
    root = read_xml(path)
    if root.tag != "treealign":
        raise InputError(f"{path}: is not a <treealign>; name a Stockholm TreeAligner file")
    listed = [each.get("id") for each in root.iter("treebank")]
    sides = listed[:2] if len(listed) > 1 and set(listed) != {"1", "2"} else ["1", "2"]
    links = []
    for number, link in enumerate(root.iter("align"), 1):
        sources, targets = (
            [node.get("node_id", "") for node in link if node.get("treebank_id") == side]
            for side in sides
        )
        try:
            score = float(link.get("prob", 1))
        except ValueError:
            score = -1
        if not (sources and targets and 0 <= score < float("inf")):
            raise InputError(
                f"{path}: link {number}, at '{''.join((sources + targets)[:1])}', needs a node of "
                f"treebank {sides[0]} and one of {sides[1]}, and any prob a number; correct it"
            )
        is_sure = link.get("type", "good") in ("good", "exact", "sure")
        links += [NamedLink(*pair, score, is_sure) for pair in product(sources, targets)]
    return links


def format_stockholm(links: Iterable[NamedLink], source: str, target: str) -> Iterator[str]:
    """Yield lines. `source` and `target` are the file names of the treebanks."""
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield from ('<treealign subversion="3" version="2">', "<head>", "<treebanks>")
    for number, name in ("1", source), ("2", target):
        yield start_tag(
            "treebank", {"id": number, "language": "Unknown", "filename": name}, empty=True
        )
    yield from ("</treebanks>", "<alignment-features>")
    for name, colour in ("good", "#33e533"), ("fuzzy", "#e53333"):
        yield start_tag("alignment-feature", {"color": colour, "name": name}, empty=True)
    yield from ("</alignment-features>", "</head>", "<alignments>")
    for link in links:
        yield (
            f'<align type="{"good" if link.sure else "fuzzy"}" prob="{link.score:.4g}">'
            f'<node treebank_id="1" node_id="{attribute(link.source)}"/>'
            f'<node treebank_id="2" node_id="{attribute(link.target)}"/></align>'
        )
    yield from ("</alignments>", "</treealign>")
