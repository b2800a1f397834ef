"""The file of post-editing rules, read and checked. docs/postediting.md describes it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from hybrid.core.errors import InputError, suggest
from hybrid.core.validation import OneOrMore, Settings, validated
from hybrid.formats.languages import base_language
from hybrid.linguistics.postediting.lexicon import CATEGORIES

_BUILT_IN = Path(__file__).with_name("rules")
_PATH = r"(self|ARG[123])([+-][1-3])?"
_PROPERTIES = ("NUM", "PERS", "TENSE", "DEF", "VFORM", "SF", "CARG")
_KEYS = ("pred", "has", "of", "word", "tag", "precedes", "follows", *_PROPERTIES)
_ACTIONS = {
    "inflect WORD TAG...": rf"inflect {_PATH}( \w+)+",
    "agree WORD WORD CATEGORY...": rf"agree {_PATH} {_PATH}( ({'|'.join(CATEGORIES)}))+",
    "move WORD before|after WORD": rf"move {_PATH} (before|after) {_PATH}",
    "insert WORD before|after TEXT": rf"insert {_PATH} (before|after)( \S+)+",
    "replace WORD TEXT": rf"replace {_PATH}( \S+)+",
    "delete WORD": rf"delete {_PATH}",
    "translate WORD": r"translate (self|ARG[123])",
    "copy WORD": r"copy (self|ARG[123])",
}


class Place(NamedTuple):
    """The target word of a predication or of its argument, or one beside that word."""

    role: str
    offset: int = 0

    @classmethod
    def parse(cls, text: str) -> Place:
        found = re.fullmatch(_PATH, text)
        if not found:
            raise ValueError(f"'{text}' names no word; write self, ARG1 or ARG2, or such as ARG1-1")
        return cls(found[1], int(found[2] or 0))


class Condition(NamedTuple):
    place: Place
    tests: list[tuple[str, list[str]]]  # a key, and the values of which one must hold


class Rule(NamedTuple):
    name: str
    predicates: list[str]
    conditions: list[Condition]
    exceptions: list[Condition]
    actions: list[list[str]]
    tolerance: float | None  # what the language model may lose by it, as a base-10 logarithm


class _Rule(Settings):
    name: str
    match: str
    when: OneOrMore[str] = Field([])
    unless: OneOrMore[str] = Field([])
    do: OneOrMore[str]
    tolerance: float | None = None


class _Paradigm(Settings):
    tags: str
    endings: dict[str, str] = Field(min_length=1)


class _File(Settings):
    parts: dict[str, list[str]] = Field({})
    words: dict[str, str] = Field({})
    paradigms: list[dict[str, Any]] = Field([])
    rules: list[dict[str, Any]] = Field(min_length=1)


class RuleSet(NamedTuple):
    parts: dict[str, list[str]]  # the target's parts of speech that may translate a predicate
    words: list[tuple[str, str, str]]  # rows of a lexicon
    paradigms: list[tuple[str, dict[str, str]]]
    rules: list[Rule]

    @classmethod
    def parse(cls, values: Mapping[str, Any], place: str) -> RuleSet:
        file = validated(_File, values, place)
        paradigms = (
            validated(_Paradigm, each, f"{place}: paradigm {at}")
            for at, each in enumerate(file.paradigms, 1)
        )
        return cls(
            file.parts,
            [(word, word, tags) for tags, words in file.words.items() for word in words.split()],
            [(each.tags, each.endings) for each in paradigms],
            [_rule(each, f"{place}: rule {at}") for at, each in enumerate(file.rules, 1)],
        )


def built_in_rules(language: str) -> Path:
    path = _BUILT_IN / f"{base_language(language)}.toml"
    if not path.exists():
        known = ", ".join(sorted(each.stem for each in _BUILT_IN.iterdir()))
        raise InputError(
            f"there are post-editing rules for {known}, but not for '{language}'; name a file of "
            "your own with 'rules'"
        )
    return path


def _rule(values: Mapping[str, Any], place: str) -> Rule:
    rule = validated(_Rule, values, place)
    try:
        when, unless = (list(map(_condition, each)) for each in (rule.when, rule.unless))
        return Rule(
            rule.name,
            rule.match.split("|"),
            when,
            unless,
            list(map(_action, rule.do)),
            rule.tolerance,
        )
    except ValueError as error:
        raise InputError(f"{place} ({rule.name}): {error}") from None


def _condition(text: str) -> Condition:
    path, *tests = text.split() or [""]
    condition = Condition(Place.parse(path), [])
    for key, sign, values in (test.partition("=") for test in tests):
        if key not in _KEYS or not sign:
            raise ValueError(
                f"'{key}' in '{text}' is no test of the form key=value; {suggest(key, _KEYS)}"
            )
        if key in ("precedes", "follows"):
            Place.parse(values)
        condition.tests.append((key, values.split("|")))
    return condition


def _action(text: str) -> list[str]:
    words = text.split()
    if not any(re.fullmatch(pattern, " ".join(words)) for pattern in _ACTIONS.values()):
        forms = [form for form in _ACTIONS if form.split()[:1] == words[:1]] or _ACTIONS
        raise ValueError(f"cannot read the action '{text}'; write {' or '.join(forms)}")
    return words
