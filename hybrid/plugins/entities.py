"""Names and terms from linked data, marked up for the decoder (Srivastava et al., 2016)."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from hybrid.core.errors import InputError
from hybrid.core.plugin import Plan, Plugin, Request
from hybrid.core.step import Job, Step
from hybrid.core.validation import OneOrMore, Settings
from hybrid.formats.linked_data import read_labels
from hybrid.formats.text import require_file
from hybrid.plugins.glossary.entries import prepare_entries, read_entries, write_entries
from hybrid.plugins.glossary.matching import Matcher

ENTRIES = "entities.gz"


class EntityOptions(Settings):
    labels: OneOrMore[str] = Field([])  # files; a trained model has its own entries
    mode: Literal["offer", "force"] = "offer"


class Entities(Plugin):
    Options = EntityOptions
    turn = 1  # after a glossary, whose terms win

    def __init__(self, options: EntityOptions) -> None:
        super().__init__(options)
        self.xml_input = "constraint" if options.mode == "force" else "inclusive"
        self._matcher = cache(lambda path: Matcher(read_entries(path), doubts_openings=True))

    def plan(self, plan: Plan) -> None:
        if not self.options.labels:
            raise InputError(
                "plugins.entities: the key 'labels' is missing; name a .nt or .ttl file with it"
            )
        files = [require_file(plan.folder / name) for name in self.options.labels]
        step = Step("entities", build_entities, files=files, languages=[plan.source, plan.target])
        plan.files[ENTRIES] = step / ENTRIES

    def stored_options(self) -> dict[str, Any]:
        return {"mode": self.options.mode}

    def annotate(self, request: Request, prepared: list[str]) -> list[str]:
        matcher = self._matcher(request.model / ENTRIES)
        return list(map(matcher.mark_up, prepared, request.tokens, strict=True))


def build_entities(job: Job, files: list[Path], languages: list[str]) -> None:
    """A name that several things have shares its chance among their labels."""
    entries = prepare_entries(read_labels(files, *languages), languages, False, [], as_typed=False)
    shared = {term: dict.fromkeys(own, 1 / len(own)) for term, own in entries.items()}
    write_entries(job.out / ENTRIES, shared)
