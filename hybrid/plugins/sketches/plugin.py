"""The plugin's two halves."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

from hybrid.core.errors import InputError, ModelError
from hybrid.core.plugin import PhraseTable, Plan, Plugin, Request
from hybrid.core.sentences import split_words
from hybrid.core.step import File, Step
from hybrid.core.validation import Settings
from hybrid.formats.conllu import Sentence
from hybrid.formats.dictionary import read_dictionary
from hybrid.formats.json_file import read_json
from hybrid.formats.text import require_file
from hybrid.linguistics.analysis.analyser import Analyser
from hybrid.linguistics.sketches.links import Chooser, Link
from hybrid.plugins.annotation import analyse_request, analysis_step
from hybrid.plugins.sketches import steps, table
from hybrid.plugins.sketches.steps import CHOICES, TABLE


class SketchOptions(Settings):
    mode: Literal["table", "markup"] = "table"
    dictionary: str | None = None  # by default, the word pairs of the system's own table
    source_corpus: str | None = None  # CoNLL-U; by default the training corpus, parsed
    target_corpus: str | None = None


class Sketches(Plugin):
    Options = SketchOptions

    def __init__(self, options: SketchOptions) -> None:
        super().__init__(options)
        self.xml_input = "constraint" if options.mode == "markup" else None
        self._choices = cache(_read_choices)

    def plan(self, plan: Plan) -> None:
        name = self.options.dictionary
        step = Step(
            "word sketches",
            steps.link_sketches,
            corpora=[
                self._parsed(plan, "source", plan.source),
                self._parsed(plan, "target", plan.target),
            ],
            pairs=read_dictionary(plan.folder / name, plan.source, plan.target) if name else [],
            tables=[] if name else plan.own_tables,
            mode=self.options.mode,
        )
        made = CHOICES if self.xml_input else TABLE
        plan.files[made] = step / made
        if not self.xml_input:
            plan.tables.append(PhraseTable(TABLE, table.SCORE_COUNT))

    def _parsed(self, plan: Plan, side: str, language: str) -> File:
        if given := getattr(self.options, f"{side}_corpus"):
            return require_file(plan.folder / given)
        origin = plan.tokens and (plan.conllu.get(side) or Analyser.find(language))
        if not origin or (isinstance(origin, Analyser) and not origin.model):
            raise InputError(
                f"plugins.sketches: has no parsed text in '{language}'; name a CoNLL-U file with "
                f"'{side}_corpus'"
            )
        return analysis_step(plan.tokens[side], language, origin, "dependencies")

    def stored_options(self) -> dict[str, Any] | None:
        return {"mode": self.options.mode} if self.xml_input else None

    def annotate(self, request: Request, prepared: list[str]) -> list[str]:
        chooser, forms = self._choices(request.model / CHOICES)

        def mark_up(line: str, sentence: Sentence) -> str:
            if "<" in line:  # earlier markup decides
                return line
            chosen, marked = chooser.choose(sentence), []
            for word, (_, span) in zip(split_words(line), sentence.tokens, strict=True):
                is_plain = len(span) == 1 and word[0].islower()  # a capital marks a name or a label
                offered = "||".join(forms.get(chosen.get(span.start, ""), []) * is_plain)
                marked.append(f'<word translation="{offered}"> {word} </word>' if offered else word)
            return " ".join(marked)

        sentences = analyse_request(request, "auto", "dependencies")
        return list(map(mark_up, prepared, sentences, strict=True))


def _read_choices(path: Path) -> tuple[Chooser, dict[str, list[str]]]:
    try:
        content = read_json(path)
        return Chooser(Link(*row) for row in content["links"]), dict(content["forms"])
    except TypeError, LookupError, ValueError:
        raise ModelError(f"{path}: is damaged; train the model again") from None
