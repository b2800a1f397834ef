"""A plugin that adds a language model of further text, and spells some words its own way."""

from pathlib import Path
from typing import Any

from pydantic import Field

import hybrid
from hybrid.core.plugin import LanguageModel, Plan, Plugin, Request
from hybrid.core.step import Job, Step
from hybrid.core.validation import Settings


def build(job: Job, text: Path) -> None:
    hybrid.train_lm(text, order=3, binary=job.out / "lm")


class MoreText(Plugin):
    class Options(Settings):
        text: str = ""  # prepared, as the decoder's output is
        spellings: dict[str, str] = Field(default_factory=dict)

    def plan(self, plan: Plan) -> None:
        step = Step("more text", build, text=plan.folder / self.options.text)
        plan.files["more.probing"] = step / "lm"
        plan.language_models.append(LanguageModel("more.probing", order=3))

    def stored_options(self) -> dict[str, Any]:
        return {"spellings": self.options.spellings}

    def post_edit(self, request: Request, translations: list[str]) -> list[str]:
        spellings = self.options.spellings
        return [" ".join(spellings.get(w, w) for w in line.split()) for line in translations]
