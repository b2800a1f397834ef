"""From drafts to the choices of words, commas and order that a search then makes."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from hybrid.core.arrays import Array, owners_of
from hybrid.core.threads import map_in_threads
from hybrid.linguistics.transfer.chooser import Chooser, Design, Ranked
from hybrid.linguistics.transfer.drafts import Draft, Reading, Weights, parts_of
from hybrid.linguistics.transfer.forest import NO_NODE, Forest
from hybrid.linguistics.transfer.inflecting import Inflection, Wanted
from hybrid.linguistics.transfer.morphology import Morphology
from hybrid.linguistics.transfer.ordering import Ordering, Units
from hybrid.linguistics.transfer.tree import COMMAS, INFLECTED, TIED, WORD, cased

_OPTIONS = 12  # for a node's word
_FORMS, _FLOOR = 4, 0.01
_SURE = 1e-6  # the least chance of an order
_COMMAS = Design(
    ["relation precedes"],
    [
        *(f"relation precedes {each}" for each in ("size", "lemma", "marker", "head.lemma")),
        *(f"relation precedes {each}" for each in ("first.lemma", "conjunction.lemma", "casing")),
        "relation precedes grammatemes head.grammatemes",
        "relation precedes marker size head.word_class",
        "relation precedes conjunction.relation head.conjunct.conjunction.relation",
        "relation precedes subject.relation auxiliary head.relation",
        "precedes source.comma_before source.comma_after",
        "precedes source.comma_before source.comma_after relation",
        "precedes source.comma_before source.comma_after marker source.side",
        "precedes source.comma_before conjunction.lemma",
        *("precedes source.before", "precedes source.after"),
    ],
)


class Option(NamedTuple):
    words: str  # with spaces between them
    score: float
    group: int = 0  # if not 0, the other units of its node must take the same or 0


class Lattice(NamedTuple):
    forest: Forest
    units: Units
    options: list[list[Option]]  # by unit; a child has none
    order: Array  # (n_pairs, 2): what it costs to keep, and to swap, each of `units.pairs()`
    commas: list[list[Ranked]]  # before and after each node


class Generator(NamedTuple):
    ordering: Ordering
    inflection: Inflection
    commas: dict[str, Chooser]

    @classmethod
    def fit(cls, forest: Forest, morphology: Morphology, threads: int) -> Generator:
        def commas() -> dict[str, Chooser]:
            places = [node.written[WORD].position if node.lemma else -1 for node in forest.nodes]
            _mark_preceding(forest, np.array(places) < np.append(places, -1)[forest.heads])
            columns = forest.at(np.arange(len(forest)))
            return {role: Chooser.fit(_COMMAS, columns, forest.values(role)) for role in COMMAS}

        parts: list[Callable[[], Any]] = [
            lambda: Ordering.fit(forest),
            lambda: Inflection.fit(forest, morphology),
            commas,
        ]
        return cls(*map_in_threads(lambda fit: fit(), parts, threads))

    def lattice(self, draft: Draft, weights: Weights) -> Lattice:
        forest, by_role = draft.forest, self._options(draft, weights)
        described = (
            {role: node.folded.get(role) or _best_words(each) for role, each in own.items()}
            | {WORD: node.lemma}
            for node, own in zip(forest.nodes, by_role, strict=True)
        )
        units = Units.of(forest, described)
        owners = owners_of(np.diff(units.offsets))
        options: list[list[Option]] = [
            by_role[at][role] if child == NO_NODE else []
            for at, child, role in zip(
                owners.tolist(), units.children.tolist(), units.roles, strict=True
            )
        ]
        chances = np.clip(self.ordering.chances(forest, units), _SURE, 1 - _SURE)
        odds = weights.order * (np.log(chances) - np.log1p(-chances))
        first, second = units.pairs()
        precedes = np.zeros(len(forest) + 1, bool)
        with_word = first == units.offsets[owners[first]]
        precedes[units.children[second[with_word]]] = odds[with_word] < 0
        _mark_preceding(forest, precedes[:-1])
        columns = forest.at(np.arange(len(forest)))
        commas = [
            self.commas[role].choose(columns).best(2, _FLOOR, weights.comma) for role in COMMAS
        ]
        return Lattice(
            forest, units, options, np.minimum(0, np.column_stack([odds, -odds])), commas
        )

    def _options(self, draft: Draft, weights: Weights) -> list[dict[str, list[Option]]]:
        known = self.inflection.morphology.seen

        def is_fixed(at: int, reading: Reading) -> bool:
            lemma, origin = parts_of(reading.lexeme)[0], draft.forest.nodes[at].origin
            is_copy = origin and lemma == origin.written[WORD].form and lemma not in known
            return bool(reading.is_verbatim or not lemma or is_copy)

        wanted = []
        for at, (readings, folded) in enumerate(zip(draft.readings, draft.folded, strict=True)):
            for reading in readings:
                if not is_fixed(at, reading):
                    lemma = parts_of(reading.lexeme)[0]
                    wanted += [Wanted(at, WORD, lemma, each) for each, _ in reading.grammatemes]
            for role in filter(folded.__contains__, INFLECTED):
                wanted += [Wanted(at, role, *v.partition("|")[::2]) for v, _ in folded[role] if v]
        forms = iter(self.inflection.choose(draft.forest, wanted).best(_FORMS, _FLOOR))
        found = []
        for at, (readings, folded) in enumerate(zip(draft.readings, draft.folded, strict=True)):
            inflected = [
                {parts_of(each.lexeme)[0]: 1.0}
                if is_fixed(at, each)
                else _mixed(each.grammatemes, forms)
                for each in readings
            ]
            own = _word_options(readings, inflected, weights)
            for role in [*filter(folded.__contains__, INFLECTED), *(folded.keys() - INFLECTED)]:
                own[role] = [
                    Option(form, score + weights.form * more)
                    for value, score in folded[role]
                    for form, more in (next(forms) if value and role in INFLECTED else [(value, 0)])
                ]
            found.append(own)
        return found


def _mark_preceding(forest: Forest, precedes: Array) -> None:
    forest.set_column("precedes", precedes.astype(np.uint32))


def _best_words(options: list[Option]) -> str:
    return next((option.words for option in options if option.words), "")


def _mixed(grammatemes: Ranked, forms: Iterator[Ranked]) -> dict[str, float]:
    """Return the chance of each form, whichever grammatemes it comes from."""
    chances: dict[str, float] = defaultdict(float)
    for _, score in grammatemes:
        for form, more in next(forms):
            chances[form] += math.exp(score + more)
    return chances


def _word_options(
    readings: list[Reading], inflected: list[dict[str, float]], weights: Weights
) -> dict[str, list[Option]]:
    """Return those of the word, and of the roles that are tied to it."""
    scores: dict[tuple[str, str, str, str], float] = {}
    for reading, forms in zip(readings, inflected, strict=True):
        _, lead, trail = parts_of(reading.lexeme)
        for form, chance in forms.items():
            word, _, particle = form.partition(" ")
            base = reading.score + weights.form * math.log(chance)
            for casing, more in reading.casings if word else [("", 0)]:
                key, score = (
                    (cased(word, casing), lead, trail, particle),
                    base + weights.casing * more,
                )
                if reading.is_term:
                    key = " ".join(filter(None, [lead, key[0], trail])), "", "", particle
                scores[key] = max(score, scores.get(key, score))
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:_OPTIONS]
    groups = {tied: at for at, tied in enumerate(dict.fromkeys(key[1:] for key in best), 1)}
    options = {WORD: [Option(key[0], scores[key], groups[key[1:]]) for key in best]}
    for at, role in enumerate(TIED):
        if any(tied[at] for tied in groups):
            options[role] = [Option(tied[at], 0, group) for tied, group in groups.items()]
    return options
