"""What can be asked of the plugin, and the Moses recipe that follows from it."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field, model_validator

from hybrid.core.validation import OneOrMore, Settings
from hybrid.formats.factors import format_factors
from hybrid.linguistics.analysis.analyser import Kind
from hybrid.linguistics.senses.methods import Method

Column = Literal[
    "form", "lemma", "pos", "morphology", "synset", "supersense", "representative-lemma", "class"
]
Rule = Literal["verbs", "prepositions"]
SENSE_COLUMNS = frozenset(["synset", "supersense", "representative-lemma"])
MOSES_FACTORS = 4  # on a side, unless Moses is compiled for more

_PAPER: dict[str, list[Column]] = {side: ["form", "lemma", "pos"] for side in ("source", "target")}
_RECOMMENDED: dict[str, list[Column]] = {
    "source": ["form", "lemma", "representative-lemma"],
    "target": ["form", "lemma", "class", "morphology"],
}
_BACKOFF_COLUMNS = ("lemma", "representative-lemma", "synset")
_ORDERS = {"class": 6, "pos": 6, "morphology": 6, "supersense": 6}  # few symbols allow long n-grams


class FactorOptions(Settings):
    """docs/factors.md describes each key."""

    source: list[Column] | None = None
    target: list[Column] | None = None
    substitute: Literal["none", "synset", "representative-lemma"] = "none"
    representative: Literal["frequency", "centroid", "alignment"] = "frequency"
    rules: OneOrMore[Rule] = Field([])
    backoff: Literal["none", "form", "generation"] = "form"
    lexicon: str | None = None  # "wordnet", or a dictionary
    terms: OneOrMore[str] = Field([])
    wsd: Method | None = None
    analyser: Kind = "auto"
    classes: int = Field(200, ge=2, le=2000)

    @model_validator(mode="after")
    def _starts_with_the_form(self) -> Self:
        for side in "source", "target":
            columns = self.columns(side)
            if columns[:1] != ["form"] or len(set(columns)) < len(columns):
                raise ValueError(f'{side} must start with "form" and name each column once')
        if self.backoff == "generation" and not all("lemma" in self.columns(s) for s in _PAPER):
            raise ValueError('backoff = "generation" needs the column "lemma" on both sides')
        return self

    @property
    def follows_paper(self) -> bool:
        return self.substitute != "none" or bool(self.rules)

    def columns(self, side: str) -> list[Column]:
        given = self.source if side == "source" else self.target
        return (_PAPER if self.follows_paper else _RECOMMENDED)[side] if given is None else given

    def without_default_senses(self) -> Self:
        """For a language that has no wordnet."""
        if self.source is not None or self.follows_paper:
            return self
        plain = [name for name in _RECOMMENDED["source"] if name not in SENSE_COLUMNS]
        return self.model_copy(update={"source": plain})

    def needs(self, side: str) -> set[str]:
        """Return the columns that must be known of a side's words."""
        needed: set[str] = {*self.columns(side)}
        if side == "source":
            needed |= {self.substitute, *["synset"] * bool(self.rules)}
        return needed - {"form", "none"}

    def recipe(self, order: int) -> dict[str, str]:
        """Return the settings that use the columns. `order` is that of the model of forms."""
        source, target = self.columns("source"), self.columns("target")
        if self.follows_paper and [source, target] == list(_PAPER.values()):
            return {"translation_factors": "0,2-0,2+1,2-0,2", "decoding_steps": "t0:t1"}
        every = format_factors(tuple(range(len(target))))
        keys = [source.index(name) for name in _BACKOFF_COLUMNS if name in source]
        tables = [f"{key}-{every}" for key in [0, *keys * (self.backoff != "none")]]
        paths, generation = [f"t{at}" for at in range(len(tables))], ""
        if self.backoff == "generation":
            lemma = target.index("lemma")
            tables[1], paths[1] = f"{keys[0]}-{lemma}", "t1,g0"
            generation = f"{lemma}-{_others(target, lemma)}"
        orders = [max(order, _ORDERS.get(name, 0)) for name in target]
        lemmas = [str(side.index("lemma")) for side in (source, target) if "lemma" in side]
        return {
            "alignment_factors": "-".join(lemmas) if len(lemmas) == 2 else "",
            "translation_factors": "+".join(tables),
            "generation_factors": generation,
            "decoding_steps": ":".join(paths),
            "decoding_graph_backoff": ("0" + " 1" * (len(paths) - 1)) * (len(paths) > 1),
            "lm_factors": ",".join(f"{at}:{each}" for at, each in enumerate(orders)),
        }


def _others(columns: Sequence[str], but: int) -> str:
    return format_factors(tuple(at for at in range(len(columns)) if at != but))
