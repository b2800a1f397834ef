"""What analysis knows of a language: `languages.toml`, and the lemmas of its word forms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from hybrid.formats.languages import base_language
from hybrid.formats.toml_file import read_toml
from hybrid.linguistics.inflection import lemmas_of_forms


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    infinitive: Sequence[str] = ()
    negation: Sequence[str] = ()
    contractions: Mapping[str, str] = field(default_factory=dict)
    determiners: Mapping[str, str] = field(default_factory=dict)
    joints: Sequence[str] = ()
    particle_verb: str = "{verb}_{particle}"
    head_first: bool = False
    drops_subjects: bool = False
    _lemmas: dict[tuple[str, str], str] = field(default_factory=dict)

    def lemma(self, form: str, proposed: str) -> str:
        """Check a parser's lemma against the word list: parsers fail on unusual text."""
        if (form, proposed) not in self._lemmas:
            self._lemmas[form, proposed] = self._checked(form, proposed.lower() or form)
        return self._lemmas[form, proposed]

    def _checked(self, form: str, lemma: str) -> str:
        if " " in lemma or "_" in form:  # the form has a pronoun in it, or is an identifier
            return form
        particle, _, verb = lemma.rpartition("_")  # some parsers guess at a particle
        lemma = particle + verb if form.startswith(particle) else verb
        known = lemmas_of_forms(self.code)
        if lemma != form and known.get(lemma, "").replace("_", "") == lemma:
            return lemma
        return (
            known.get(form, lemma if form.startswith(lemma) else form).lower().replace("_", "")
            or form
        )


@cache
def language_named(code: str) -> Language:
    base = base_language(code)
    return Language(base, **read_toml(Path(__file__).with_name("languages.toml")).get(base, {}))
