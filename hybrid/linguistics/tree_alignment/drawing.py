"""Drawing two trees and their links: the source above, and the target upside down below."""

from collections.abc import Iterable, Iterator, Sequence

from hybrid.formats.conllu import ROOT
from hybrid.formats.xml_file import attribute, start_tag
from hybrid.linguistics.tree_alignment.pairs import TreePair
from hybrid.linguistics.trees.shape import Shape

_LETTER, _LEVEL, _LINE, _GAP, _MARGIN = 8, 44, 15, 90, 30  # pixels
_STYLE = (
    "text{font:13px sans-serif;text-anchor:middle;paint-order:stroke;stroke:#fff;stroke-width:4}"
    ".word{font-weight:bold}.role{fill:#1558b0}line{stroke:#999}"
    "path{fill:none;stroke:#188038;stroke-width:1.5;opacity:.55}"
    "path.fuzzy{stroke:#c5221f;stroke-dasharray:5 3}path:hover{opacity:1;stroke-width:4}"
)


class _Layout:
    def __init__(self, shape: Shape) -> None:
        self.shape, self.width = shape, _MARGIN
        self.across, self.heights = [], [0] * len(shape.parents)
        for word, node in zip(shape.tree.words, shape.tree.nodes, strict=False):
            room = _LETTER * max(len(word.form), len(node.label), 6) + 2 * _LETTER
            self.across.append(self.width + room / 2)
            self.width += room
        for at in range(shape.size, len(shape.parents)):
            children = shape.children[at]
            self.across.append(sum(self.across[child] for child in children) / len(children))
            self.heights[at] = max(self.heights[child] for child in children) + 1
        self.height = _LEVEL * max(self.heights, default=0) + _LINE + _MARGIN

    def elements(self, base: float, direction: int) -> Iterator[str]:
        """`base` is the line of the words, and `direction` that in which the tree grows."""
        self.down = [base + direction * (_LEVEL * h + _LINE * bool(h)) for h in self.heights]
        shape, across, down = self.shape, self.across, self.down
        for at, parent in enumerate(shape.parents):
            if parent != ROOT:
                yield start_tag(
                    "line",
                    {"x1": across[at], "y1": down[at], "x2": across[parent], "y2": down[parent]},
                    empty=True,
                )
        for at, node in enumerate(shape.tree.nodes):
            role = shape.semantic_labels.get(at)
            label = attribute(node.label) + (
                f' <tspan class="role">{attribute(role)}</tspan>' if role else ""
            )
            place = {"x": across[at], "y": down[at] + 4 + direction * _LINE * (at < shape.size)}
            title = attribute(f"{shape.tree.node_id(at)} {node.relation}")
            yield f"{start_tag('text', place)}{label}<title>{title}</title></text>"
        for at, word in enumerate(shape.tree.words):
            opening = start_tag("text", {"class": "word", "x": across[at], "y": base + 4})
            yield f"{opening}{attribute(word.form)}</text>"


def _drawing(pair: TreePair, top: int) -> tuple[list[str], int, int]:
    """Return the elements, the width, and where the drawing ends."""
    source, target = _Layout(Shape(pair.source)), _Layout(Shape(pair.target))
    base = top + source.height
    trees = [*source.elements(base, -1), *target.elements(base + _GAP, 1)]
    curves = []
    for link in pair.links:
        start = source.across[link.source], source.down[link.source] + 8
        end = target.across[link.target], target.down[link.target] - 8
        bend = (end[1] - start[1] - _GAP + 16) / 5  # links between phrases swing clear of words
        curve = "M{} {}Q{} {} {} {}".format(
            *start, (start[0] + end[0]) / 2 + bend, base + _GAP / 2, *end
        )
        path = start_tag("path", {"class": "good" if link.sure else "fuzzy", "d": curve})
        curves.append(f"{path}<title>{link.score:.3g}</title></path>")
    return curves + trees, max(source.width, target.width) + _MARGIN, base + _GAP + target.height


def draw_svg(pairs: Iterable[TreePair]) -> str:
    elements, width, height = list[str](), 0, 0
    for pair in pairs:
        own, own_width, height = _drawing(pair, height)
        elements, width = elements + own, max(width, own_width)
    opening = start_tag(
        "svg", {"xmlns": "http://www.w3.org/2000/svg", "width": width, "height": height}
    )
    return "\n".join([opening, f"<style>{_STYLE}</style>", *elements, "</svg>"])


def draw_html(pairs: Sequence[TreePair]) -> str:
    sections = (f"<h2>{attribute(pair.source.name)}</h2>\n{draw_svg([pair])}" for pair in pairs)
    head = '<!DOCTYPE html>\n<html lang="en"><meta charset="utf-8"><title>Aligned trees</title>'
    return "\n".join(
        [head, '<body style="font-family:sans-serif;background:#fff">', *sections, "</body></html>"]
    )
