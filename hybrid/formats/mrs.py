"""Minimal Recursion Semantics, written as SimpleMRS, which PyDelphin and ACE read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

_RESERVED = re.compile(r"""[\s"'<>\[\]:_\\]""")


@dataclass(eq=False)
class Predication:
    """As in robust MRS, it has an anchor and a main variable, and arguments are added to it."""

    predicate: str  # `_lemma_n` for a word's, or a name such as `compound`
    anchor: Sequence[int]  # the positions of its words
    label: str
    variable: str
    properties: dict[str, str] = field(default_factory=dict)  # of the variable
    arguments: dict[str, str] = field(default_factory=dict)  # variables, by role
    constant: str = ""

    @property
    def is_quantifier(self) -> bool:
        return "RSTR" in self.arguments


class Structure(NamedTuple):
    top: str
    main_variable: str
    predications: list[Predication]
    constraints: list[tuple[str, str]]  # a hole, and the label that it equals modulo quantifiers


def word_predicate(lemma: str, part: str) -> str:
    return f"_{_RESERVED.sub('+', lemma.lower())}_{part}"


def format_mrs(structure: Structure, text: str, spans: Sequence[tuple[int, int]]) -> Iterator[str]:
    """`spans` has the characters of the `text` that each position in an anchor stands for."""
    yield f"[ {_quoted(text)} TOP: {structure.top} INDEX: {structure.main_variable}"
    yield "  RELS: <"
    for each in structure.predications:
        own = [spans[at] for at in each.anchor]
        link = f"<{min(own)[0]}:{max(own)[1]}>" if own else ""
        properties = "".join(f" {name}: {value}" for name, value in each.properties.items())
        fields = [f"LBL: {each.label}", f"ARG0: {each.variable}"]
        fields += [f"[ {each.variable[0]}{properties} ]"] * bool(properties)
        fields += (f"{role}: {value}" for role, value in each.arguments.items())
        if each.constant:
            fields.append(f"CARG: {_quoted(each.constant)}")
        yield f"    [ {each.predicate}{link} {' '.join(fields)} ]"
    yield "  >"
    constraints = " ".join(f"{hole} qeq {label}" for hole, label in structure.constraints)
    yield f"  HCONS: < {constraints} > ]"


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
