"""Syntax-aware phrase pairs: aligned constituents join the one phrase table (DeepLP4QMT, 2016)."""

from pathlib import Path

from hybrid.core.plugin import Plan, Plugin
from hybrid.core.step import Job, Step
from hybrid.core.validation import Settings
from hybrid.formats.span_pairs import write_span_pairs
from hybrid.formats.text import require_file
from hybrid.plugins.trees.aligning import alignment_step, read_node_links

SPANS = "spans"


class PhraseOptions(Settings):
    aligner: str | None = None  # a model from `hybrid trees train`; by default LENG


class SyntaxPhrases(Plugin):
    Options = PhraseOptions

    def plan(self, plan: Plan) -> None:
        model = require_file(plan.folder / self.options.aligner) if self.options.aligner else None
        links = alignment_step(plan, "syntax_phrases", "trained" if model else "leng", model)
        plan.phrase_pairs = Step("constituent pairs", list_spans, links=links) / SPANS


def list_spans(job: Job, links: Path) -> None:
    rows = ((line, *link[:4]) for line, found in read_node_links(links) for link in found)
    write_span_pairs(job.out / SPANS, rows)
