"""Putting prepared lines in the order that swap rules vote for."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.plugin import Notes
from hybrid.formats.markup import reordered
from hybrid.plugins.linomat.preordering.conditions import Conditions
from hybrid.plugins.linomat.preordering.learning import phrases_of
from hybrid.plugins.linomat.preordering.ordering import new_positions, unit_ranks
from hybrid.plugins.linomat.preordering.rules import SwapRules
from hybrid.plugins.linomat.preordering.units import Forest, Units


class Preordering:
    def __init__(self, rules: SwapRules, forest: Forest) -> None:
        self._rules, self._forest, self._units = rules, forest, Units.of(forest)
        odds, self._reasons = rules.vote(
            Conditions(forest, self._units), np.arange(len(self._units.first))
        )
        self._ranks = unit_ranks(self._units, odds)
        self._firsts = np.repeat(forest.forms.offsets[:-1], forest.forms.lengths)
        self._positions = new_positions(forest, self._units, self._ranks)

    @property
    def places(self) -> Array:
        """Where in its sentence each word goes."""
        return self._positions - self._firsts

    def lines(self, prepared: Sequence[str], notes: Sequence[Notes] = ()) -> list[str]:
        """`notes` learn where each word came from, and which rules fired."""
        origins = (np.argsort(self._positions) - self._firsts).tolist()
        orders = [
            origins[start:end] for start, end in pairwise(self._forest.forms.offsets.tolist())
        ]
        moved = list(map(reordered, prepared, orders, strict=True))
        for own, (_, order) in zip(notes, moved, strict=False):
            own.order = order
        if notes:
            self._note_rules(notes)
        return [line for line, _ in moved]

    def _note_rules(self, notes: Sequence[Notes]) -> None:
        units, forms = self._units, self._forest.forms
        words = np.array(forms.words, object)[forms.tokens]
        is_swapped = self._ranks[units.first] > self._ranks[units.second]
        for pair in np.flatnonzero(is_swapped & (self._reasons >= 0)).tolist():
            first, second = phrases_of(words, units, pair)
            line = np.searchsorted(forms.offsets, units.word[units.first[pair]], "right") - 1
            rule = self._rules.fired(
                self._reasons[pair], f"{first} … {second}", f"{second} … {first}"
            )
            notes[line].rules.append(rule)
