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
            lemma = proposed.lower().partition(" ")[0] or form
            known = lemmas_of_forms(self.code)
            if lemma == form or known.get(lemma) != lemma:
                lemma = known.get(form, lemma).lower()
            self._lemmas[form, proposed] = lemma.replace("_", "") if "_" not in form else form
        return self._lemmas[form, proposed]


@cache
def language_named(code: str) -> Language:
    base = base_language(code)
    return Language(base, **read_toml(Path(__file__).with_name("languages.toml")).get(base, {}))
