"""What a target word can be, and its other forms. No parser is needed for that.

A lexicon file states it outright. Besides, a word belongs to each paradigm of endings that a word
list bears out.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

type Tags = frozenset[str]
type Lexeme = Sequence[tuple[str, Tags]]  # its forms

CATEGORIES = {
    "Gender": frozenset(["Masc", "Fem", "Neut", "Com"]),
    "Number": frozenset(["Sing", "Plur"]),
    "Definite": frozenset(["Def", "Ind"]),
    "Person": frozenset("123"),
    "VerbForm": frozenset(["Imp", "Pres", "Past", "Inf", "Part", "Vnoun"]),
}
_SHORTEST_STEM = 2
_LEAST_SHARE = 0.5  # of a paradigm's endings that a word must be known with


class Analysis(NamedTuple):
    tags: Tags
    lexeme: Lexeme


class Lexicon:
    def __init__(
        self,
        rows: Iterable[Sequence[str]],
        paradigms: Sequence[tuple[str, Mapping[str, str]]],
        frequency: Callable[[str], float],
    ) -> None:
        """`rows` have a lemma, a form and tags. A paradigm has tags, and endings by further tags.

        `frequency` is 0 for what is no word.
        """
        self._frequency, self._stated = frequency, defaultdict(list)
        lexemes: dict[tuple[str, str], list[tuple[str, Tags]]] = defaultdict(list)
        for lemma, form, tags in rows:
            own = lexemes[lemma, tags.partition(" ")[0]]
            own.append((form, frozenset(tags.split())))
            self._stated[form].append(Analysis(own[-1][1], own))
        self._paradigms = [
            [(ending, frozenset(f"{shared} {tags}".split())) for tags, ending in cells.items()]
            for shared, cells in paradigms
        ]
        self.analyses = lru_cache(1 << 16)(self._analyses)

    def _analyses(self, form: str) -> list[Analysis]:
        """Of several paradigms for one part of speech, those that are best borne out remain."""
        if form in self._stated:
            return self._stated[form]
        found: list[tuple[int, Analysis]] = []
        for cells in self._paradigms:
            for ending, tags in cells:
                stem = form.removesuffix(ending)
                if form.endswith(ending) and len(stem) >= _SHORTEST_STEM:
                    lexeme = [(stem + e, each) for e, each in cells if self._frequency(stem + e)]
                    known, needed = len({f for f, _ in lexeme}), len({e for e, _ in cells})
                    if known > max(1, _LEAST_SHARE * needed - 1) and self._frequency(
                        stem + cells[0][0]
                    ):
                        found.append((known, Analysis(tags, lexeme)))
        most = {_part(each.tags): known for known, each in sorted(found, key=lambda e: e[0])}
        return [each for known, each in found if known == most[_part(each.tags)]]

    def inflected(self, analyses: Sequence[Analysis], wanted: Tags) -> str | None:
        """Return the form with the `wanted` tags that otherwise differs least."""
        forms = [
            (len(tags & analysis.tags), self._frequency(form), form)
            for analysis in analyses
            for form, tags in analysis.lexeme
            if fits(tags, wanted) and tags & wanted
        ]
        return max(forms)[2] if forms else None


def _part(tags: Tags) -> Tags:
    return frozenset(tag for tag in tags if tag.isupper())


def fits(tags: Tags, wanted: Tags) -> bool:
    """A form that does not show a category, as a plural may not show gender, fits any value."""
    return all(
        tags & wanted & values or not (tags & values and wanted & values)
        for values in CATEGORIES.values()
    )
