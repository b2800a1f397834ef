"""From source trees to drafts of their translations (Oele, 2018, 3.2.2)."""

from collections.abc import Callable, Container, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.threads import map_in_threads
from hybrid.linguistics.transfer.chooser import Chooser, Ranked
from hybrid.linguistics.transfer.designs import CASING, DESIGNS, GRAMMATEMES, LEXEME
from hybrid.linguistics.transfer.drafts import (
    Draft,
    Reading,
    Weights,
    lexeme_of,
    parts_of,
    set_lexeme,
)
from hybrid.linguistics.transfer.forest import Columns, Forest, hashed, with_views
from hybrid.linguistics.transfer.language import Language
from hybrid.linguistics.transfer.person import carry_person, speaking_subjects
from hybrid.linguistics.transfer.tree import FUNCTION_ROLES, JOINT, MARKER, Node, Tree
from hybrid.linguistics.transfer.tree_model import States, TreeModel, tree_viterbi

_LEXEMES, _MARKERS, _OTHERS = 6, 4, 3  # candidates that go on to the search
_FLOOR = 0.01  # their least chance, against the best one's

# Given the best lexeme and marker of each node, it returns those that are to have another lexeme.
type Override = Callable[[list[str], list[str]], Mapping[int, str]]


class Transfer(NamedTuple):
    choosers: dict[str, Chooser]
    tree_model: TreeModel

    @classmethod
    def fit(cls, source: Forest, target: Forest, tree_model: TreeModel, threads: int) -> Transfer:
        """The `target` has the source's shape."""
        everywhere = np.arange(len(source))
        worded = np.flatnonzero([bool(node.lemma) for node in target.nodes])

        def fit(name: str) -> Chooser:
            if name == LEXEME:
                answers = list(map(lexeme_of, target.nodes))
                return Chooser.fit(
                    DESIGNS[name], source.at(everywhere), answers, source.values("form")
                )
            if name in (GRAMMATEMES, CASING):
                nodes = [target.nodes[at] for at in worded.tolist()]
                columns = _columns(source, target, worded, [node.lemma for node in nodes])
                return Chooser.fit(DESIGNS[name], columns, [getattr(node, name) for node in nodes])
            return Chooser.fit(
                DESIGNS[name], _columns(source, target, everywhere), target.values(name)
            )

        return cls(
            dict(zip(DESIGNS, map_in_threads(fit, DESIGNS, threads), strict=True)), tree_model
        )

    def knows(self, source: Forest) -> Array:
        """Mark the nodes that the dictionary has a translation for."""
        dictionary = self.choosers[LEXEME].dictionary
        examples, *_ = dictionary.look_up(source.at(np.arange(len(source))), None)
        return np.bincount(examples, minlength=len(source)) > 0

    def draft(
        self, source: Forest, weights: Weights, override: Override, language: Language
    ) -> Draft:
        speakers = speaking_subjects(source)
        silent = dict.fromkeys(speakers if language.drops_subjects else (), "")
        lexemes, markers = self._candidates(source, weights)
        terms = {**override(_best(lexemes), _best(markers)), **silent}
        for at, chosen in terms.items():
            lexemes[at] = [(chosen, 0)]
        lexemes, markers = self._in_context(source, lexemes, markers, weights)
        nodes = [Node("", n.relation, n.head, origin=n, given=n.given) for n in source.nodes]
        trees = [nodes[start:end] for start, end in pairwise(source.offsets.tolist())]
        folded: list[dict[str, Ranked]] = [{} for _ in nodes]
        for node, each in zip(nodes, lexemes, strict=True):
            set_lexeme(node, each[0][0])
        _fold(nodes, folded, MARKER, markers)
        readings = self._readings(source, Forest(trees), lexemes, terms)
        for node, (best, *_) in zip(nodes, readings, strict=True):
            if node.lemma:
                node.grammatemes, node.casing = best.grammatemes[0][0], best.casings[0][0]
        columns = _columns(source, Forest(trees), np.arange(len(source)))
        for role in FUNCTION_ROLES:
            lists = self.choosers[role].choose(columns).best(_OTHERS, _FLOOR, weights.function)
            _fold(nodes, folded, role, lists)
        draft = Draft(Forest(trees, source), readings, folded)
        for at in silent:
            carry_person(source.nodes[at], draft, source.heads[at])
        return draft

    def _candidates(self, source: Forest, weights: Weights) -> tuple[list[Ranked], list[Ranked]]:
        """Return each node's lexemes and markers."""
        columns, forms = source.at(np.arange(len(source))), source.values("form")
        lexemes = self.choosers[LEXEME].choose(columns, forms).best(_LEXEMES, _FLOOR, weights.lemma)
        markers = self.choosers[MARKER].choose(columns).best(_MARKERS, _FLOOR, weights.marker)
        for at, node in enumerate(source.nodes):
            lexemes[at] = [(e, score - weights.dropping * (not e)) for e, score in lexemes[at]]
            if node.given:
                lexemes[at] = [(node.given, 0)]
            elif digits := _digits(forms[at]):  # a stray link must not change a number
                lexemes[at] = [e for e in lexemes[at] if _digits(e[0]) == digits] or [
                    (forms[at], 0)
                ]
            if node.given or source.nodes[source.heads[at]].given:
                markers[at] = [each for each in markers[at] if JOINT not in each[0]] or [("", 0)]
        return lexemes, markers

    def _in_context(
        self, source: Forest, lexemes: list[Ranked], markers: list[Ranked], weights: Weights
    ) -> tuple[list[Ranked], list[Ranked]]:
        """Score each candidate by the best whole tree that has it."""
        lemmas = States.of([[(parts_of(each)[0], score) for each, score in own] for own in lexemes])
        formemes = States.of(markers)
        of_lemma, of_marker = self.tree_model.transitions(source, lemmas, formemes)
        edges = weights.tree_lemma * of_lemma + weights.tree_marker * of_marker
        best = tree_viterbi(source, lemmas.scores, edges + formemes.scores[:, None, None, :])
        return _rescored(lexemes, best.max(axis=2)), _rescored(markers, best.max(axis=1))

    def _readings(
        self, source: Forest, target: Forest, lexemes: list[Ranked], terms: Container[int]
    ) -> list[list[Reading]]:
        rows = np.repeat(np.arange(len(source)), list(map(len, lexemes)))
        lemmas = [parts_of(each)[0] for own in lexemes for each, _ in own]
        columns = _columns(source, target, rows, lemmas)
        described = zip(
            self.choosers[GRAMMATEMES].choose(columns).best(_OTHERS, 5 * _FLOOR),
            self.choosers[CASING].choose(columns).best(2, 5 * _FLOOR),
            strict=True,
        )
        readings: list[list[Reading]] = [[] for _ in lexemes]
        flat = (each for own in lexemes for each in own)
        for at, (each, score), (grammatemes, casings) in zip(
            rows.tolist(), flat, described, strict=True
        ):
            is_given = bool(source.nodes[at].given)
            casings = [("", 0)] if is_given else casings
            readings[at].append(Reading(each, score, grammatemes, casings, is_given, at in terms))
        return readings


def _columns(source: Forest, target: Forest, rows: Array, lemmas: Sequence[str] = ()) -> Columns:
    """`lemmas` are those that the `rows` are taken to have."""
    word = {"lemma": hashed(lemmas), "suffix": hashed(lemma[-3:] for lemma in lemmas)}
    if lemmas:
        word["is_copy"] = (word["lemma"] == source.column("form")[rows]).astype(np.uint32)
    return with_views(source.at(rows), target=target.at(rows), word=word.__getitem__)


def _fold(nodes: Tree, folded: list[dict[str, Ranked]], role: str, lists: list[Ranked]) -> None:
    for node, own, ranked in zip(nodes, folded, lists, strict=True):
        if ranked[0][0]:
            node.folded[role] = ranked[0][0]
        if ranked[0][0] or len(ranked) > 1:
            own[role] = ranked


def _best(lists: list[Ranked]) -> list[str]:
    return [max(own, key=lambda each: each[1])[0] for own in lists]


def _rescored(lists: list[Ranked], scores: Array) -> list[Ranked]:
    return [
        sorted(zip((value for value, _ in own), row, strict=False), key=lambda each: -each[1])
        for own, row in zip(lists, scores.tolist(), strict=True)
    ]


def _digits(text: str) -> str:
    return "" if text.isalpha() else "".join(filter(str.isdigit, text))
