"""The syntax plugin: Moses's string-to-tree, tree-to-string and tree-to-tree models."""

from pathlib import Path
from typing import Any, Literal

from hybrid.core.plugin import Plan, Plugin, Request
from hybrid.core.step import Job, Step
from hybrid.core.validation import Settings
from hybrid.formats.markup import has_constituents, with_constituents
from hybrid.formats.text import read_lines, write_lines
from hybrid.plugins.trees.labels import constituents, with_roles
from hybrid.plugins.trees.parsed import parse_request, parse_step, stream_trees

TREES = "trees"


class SyntaxOptions(Settings):
    model: Literal["string-to-tree", "tree-to-string", "tree-to-tree"] = "tree-to-string"


class Syntax(Plugin):
    Options = SyntaxOptions
    uses_trees = True

    def plan(self, plan: Plan) -> None:
        plan.recipe["model"] = "hierarchical"
        for side, kind in zip(("source", "target"), self.options.model.split("-to-"), strict=True):
            if kind == "tree":
                parses = parse_step(plan, side, "syntax")
                step = Step(f"{side} trees", mark_up, text=plan.tokens[side], parses=parses)
                plan.trees[side] = step / TREES

    def stored_options(self) -> dict[str, Any] | None:
        return self.options.model_dump() if self.options.model.startswith("tree") else None

    def annotate(self, request: Request, prepared: list[str]) -> list[str]:
        return labelled(request, prepared)


def labelled(request: Request, prepared: list[str], labeller: Path | None = None) -> list[str]:
    """Add the categories and roles of a parse, unless the user's input brings its own trees."""
    if any(map(has_constituents, prepared)):
        return prepared
    trees = map(constituents, with_roles(parse_request(request), labeller))
    return list(map(with_constituents, prepared, trees, strict=True))


def mark_up(job: Job, text: Path, parses: Path) -> None:
    lines = read_lines(text)
    for tree in stream_trees(parses):
        lines[tree.number - 1] = with_constituents(lines[tree.number - 1], constituents(tree))
    write_lines(job.out / TREES, lines)
