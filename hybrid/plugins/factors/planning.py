"""The plugin's training half: which steps its options call for."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from hybrid.core.errors import InputError
from hybrid.core.plugin import Plan
from hybrid.core.step import File, Step
from hybrid.formats.dictionary import read_dictionary
from hybrid.formats.languages import base_language
from hybrid.formats.text import require_file
from hybrid.linguistics.analysis.analyser import Analyser
from hybrid.linguistics.resources import catalogue
from hybrid.linguistics.senses.methods import NEEDS_SEMCOR, check_method, default_method
from hybrid.plugins.annotation import analysis_step
from hybrid.plugins.factors import lexicon, steps
from hybrid.plugins.factors.options import SENSE_COLUMNS, FactorOptions
from hybrid.plugins.factors.steps import OUTPUT, Words

SIDES = ("source", "target")
_OTHER = dict(zip(SIDES, reversed(SIDES), strict=True))


class Part(NamedTuple):
    """One side of the corpus, or of the lexicon."""

    side: str
    text: File
    tokens: File
    conllu: Path | None = None


class Planner:
    def __init__(self, plan: Plan, options: FactorOptions) -> None:
        self._plan, self._options, self._links = plan, options, plan.links
        self._codes = dict(zip(SIDES, map(base_language, (plan.source, plan.target)), strict=True))
        self._corpus = {
            side: Part(side, plan.corpus[side], plan.tokens[side], plan.conllu.get(side))
            for side in SIDES
        }
        self.terms = [require_file(plan.folder / name) for name in options.terms]
        self.tables = cache(self._tables)

    def factored_corpus(self) -> None:
        plan = self._plan
        plan.corpus = {side: self._factored(part) for side, part in self._corpus.items()}
        if self._options.lexicon:
            step, plan.model_text = self._lexicon(self._options.lexicon), plan.corpus["target"]
            for side in SIDES:
                added = self._factored(Part(side, step / side, step / side))
                plan.corpus[side] = _concatenated(side, plan.corpus[side], added)
            plan.links = _concatenated("links", plan.links, step / "links")

    def analyser(self, side: str) -> Analyser:
        return Analyser.find(
            self._codes[side], self._options.analyser if side == "source" else "auto"
        )

    def method(self, side: str) -> str:
        chosen = self._options.wsd if side == "source" else None
        return chosen or default_method(self._codes[side])

    def _factored(self, part: Part) -> File:
        options, side = self._options, part.side
        needs = options.needs(side)
        step = Step(
            f"factors of {self._codes[side]}",
            steps.write_factors,
            text=part.text,
            analyses=self._analyses(part) if needs - {"class"} else None,
            senses=self._senses(part) if needs & SENSE_COLUMNS else None,
            columns=options.columns(side),
            substitute=options.substitute if side == "source" else "none",
            tables=self.tables(side),
        )
        return step / OUTPUT

    def _analyses(self, part: Part) -> File:
        origin = part.conllu or self.analyser(part.side)
        return analysis_step(part.tokens, self._codes[part.side], origin, "tags")

    def _words(self, side: str) -> list:
        words = Words(self._codes[side], list(self._codes.values()), self.terms)
        return list(words._replace(version=words.load().wordnet.version))

    def _senses(self, part: Part) -> File:
        code, method = self._codes[part.side], self.method(part.side)
        check_method(method, code)
        if method in NEEDS_SEMCOR:
            catalogue.semcor().require()
        arguments = {"analyses": self._analyses(part), "words": self._words(part.side)}
        step = Step(
            f"senses of {code}", steps.find_senses, text=part.text, method=method, **arguments
        )
        return step / OUTPUT

    def _tables(self, side: str) -> dict[str, File]:
        """What must be learned before a side's words can be given their factors."""
        options, own, found = self._options, self._corpus[side], {}
        if "class" in options.needs(side):
            name = f"word classes of {self._codes[side]}"
            found["classes"] = Step(name, steps.find_classes, text=own.text, count=options.classes)
        if "representative-lemma" in options.needs(side):
            found["representatives"] = self._representatives(own, self._corpus[_OTHER[side]])
        if options.rules and side == "source":
            if not own.conllu and self.analyser(side).kind == "simplemma":
                raise InputError(
                    f"plugins.factors: rules need parts of speech, and '{self._codes[side]}' has "
                    "no tagger; give CoNLL-U beside the corpus, or import a UDPipe model"
                )
            found["rules"] = Step(
                "rules",
                steps.learn_rules,
                kinds=options.rules,
                source=own.text,
                target=self._corpus["target"].text,
                analyses=self._analyses(own),
                senses=self._senses(own),
                links=self._links,
            )
        return {name: step / OUTPUT for name, step in found.items()}

    def _representatives(self, own: Part, other: Part) -> Step:
        method, code = self._options.representative, self._codes[other.side]
        is_aligned = method == "alignment" and own.side == "source"
        has_wordnet = catalogue.wordnet(code).is_available
        return Step(
            f"representative lemmas in {code}",
            steps.choose_representatives,
            method=method,
            words=self._words(other.side) if has_wordnet or not is_aligned else None,
            text=other.text,
            analyses=self._analyses(other),
            senses=self._senses(own) if is_aligned else None,
            links=self._links if is_aligned else None,
        )

    def _lexicon(self, name: str) -> Step:
        plan, languages = self._plan, [self._plan.source, self._plan.target]
        pairs, wordnet = None, None
        if name == "wordnet":
            wordnet = {"terms": self.terms, "versions": [self._words(side)[-1] for side in SIDES]}
        else:
            pairs = read_dictionary(plan.folder / name, *languages)
        corpus = {side: part.text for side, part in self._corpus.items()}
        arguments = {
            "pairs": pairs,
            "languages": languages,
            "links": self._links,
            "wordnet": wordnet,
        }
        return Step("morphological lexicon", lexicon.build_lexicon, **corpus, **arguments)


def _concatenated(name: str, *files: File | None) -> File:
    return Step(f"add the lexicon's {name}", steps.concatenate, files=files) / OUTPUT
