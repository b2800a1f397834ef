"""The plugin's two halves."""

import logging
from functools import cache
from pathlib import Path
from typing import Any

from hybrid.core.errors import InputError
from hybrid.core.plugin import Plan, Plugin, Request, RuleTable
from hybrid.core.step import File, Step
from hybrid.engine.edit.charting import FREE_GLUE_FILE
from hybrid.formats import on_disk
from hybrid.formats.glue import FREE_GLUE, GLUE_SPAN
from hybrid.formats.text import require_file
from hybrid.linguistics.analysis.analyser import Analyser
from hybrid.plugins.annotation import require_corpus
from hybrid.plugins.linomat import steps
from hybrid.plugins.linomat.flattenings import SCORE_COUNT
from hybrid.plugins.linomat.options import LinomatOptions, RuleOptions, aligner_for
from hybrid.plugins.linomat.preordering.applying import Preordering
from hybrid.plugins.linomat.preordering.rules import SwapRules
from hybrid.plugins.linomat.preordering.units import Forest
from hybrid.plugins.syntax import labelled
from hybrid.plugins.trees.aligning import alignment_step
from hybrid.plugins.trees.parsed import parse_request, parse_step

_LABELLER = "role-labeller"
# What the recommended recipe sets, unless the user has chosen otherwise.
_RECIPE = {"smoothing": "kneser-ney", "reordering": "hier-mslr-bidirectional-fe"}

log = logging.getLogger(__name__)


class Linomat(Plugin):
    Options = LinomatOptions
    uses_trees = True

    def __init__(self, options: LinomatOptions) -> None:
        super().__init__(options)
        self._swap_rules = cache(SwapRules)

    def plan(self, plan: Plan) -> None:
        require_corpus(plan, "linomat")
        if self.options.variant == "preorder":
            plan.recipe |= {key: value for key, value in _RECIPE.items() if key not in plan.chosen}
            if self.options.rules:
                self._plan_preordering(plan)
            return
        if plan.recipe["translation_factors"] != "0-0":
            raise InputError("plugins.linomat: its rules have no factors; use variant = 'preorder'")
        if self.options.glue == "free":
            plan.files[FREE_GLUE_FILE] = (
                Step("glue", steps.write_text, lines=[FREE_GLUE]) / steps.TEXT
            )
            plan.rule_tables.append(RuleTable(FREE_GLUE_FILE, 1, weight=0))
        if self.options.rules:
            self._plan_rules(plan)

    def _path(self, plan: Plan, key: str) -> Path | None:
        name = getattr(self.options, key)
        return require_file(plan.folder / name) if name else None

    def _node_links(self, plan: Plan) -> File:
        labellers = self._path(plan, "source_labeller"), self._path(plan, "target_labeller")
        model = self._path(plan, "aligner")
        method = aligner_for(self.options.variant, bool(model))
        return alignment_step(plan, "linomat", method, model, labellers)

    def _plan_rules(self, plan: Plan) -> None:
        step = Step(
            f"Linomat {self.options.variant} rules",
            steps.extract,
            **plan.corpus,
            links=plan.links,
            nodes=self._node_links(plan),
            options=self.options.model_dump(include=set(RuleOptions.model_fields)),
        )
        for name in steps.RULES, steps.EXAMPLES, *on_disk.file_names(steps.ON_DISK):
            plan.files[name] = step / name
        if labeller := self._path(plan, "source_labeller"):
            plan.files[_LABELLER] = labeller
        plan.rule_tables.append(RuleTable(steps.ON_DISK, SCORE_COUNT, GLUE_SPAN))

    def _plan_preordering(self, plan: Plan) -> None:
        has_trees = "target" in plan.conllu or Analyser.find(plan.target).model
        if not has_trees:
            log.info(
                "There is no parser for '%s', so word links alone show its order.", plan.target
            )
        step = Step(
            "pre-ordering",
            steps.preorder,
            **plan.corpus,
            parses=parse_step(plan, "source", "linomat"),
            links=plan.links,
            nodes=self._node_links(plan) if has_trees else None,
            spans=plan.phrase_pairs,
            min_count=self.options.min_count,
        )
        plan.corpus["source"], plan.links = step / steps.TEXT, step / steps.LINKS
        plan.phrase_pairs = plan.phrase_pairs and step / steps.SPANS
        plan.files[steps.SWAP_RULES] = step / steps.SWAP_RULES

    def stored_options(self) -> dict[str, Any] | None:
        return {"variant": self.options.variant} if self.options.rules else None

    def annotate(self, request: Request, prepared: list[str]) -> list[str]:
        if self.options.variant != "preorder":
            labeller = request.model / _LABELLER
            return labelled(request, prepared, labeller if labeller.exists() else None)
        rules = self._swap_rules(request.model / steps.SWAP_RULES)
        return Preordering(rules, Forest.of(parse_request(request))).lines(prepared, request.notes)
