"""How widely to search, and what a search is asked for."""

import math
from typing import NamedTuple

from hybrid.engine.decode.weighting import Weighting

UNLIMITED = 1 << 40
OPTIMISM = 0.6
_WIDTH_BY_EFFORT = 0.25


class Beam(NamedTuple):
    """How widely to search."""

    stack_size: int  # hypotheses kept for each number of source words covered
    width: float  # how far below the best of its stack a hypothesis may score
    # The same among hypotheses that cover the same words and end at the same one. Their future
    # costs err alike, so this can be much narrower (Zens and Ney, 2008). In a chart, the same
    # below the best that two smaller cells give side by side.
    local_width: float = math.inf
    pop_limit: int = UNLIMITED  # hypotheses that may enter a stack
    # An option is tried only if it would enter the stack after winning back this share of the
    # language-model cost that its left context can change. At 1, none is wrongly skipped.
    optimism: float = 1.0

    def within(self, other: Beam) -> Beam:
        return Beam._make(map(min, self, other, strict=True))

    def with_effort(self, effort: float) -> Beam:
        """Hypotheses multiply with a beam's width, so that changes far less than their number."""
        width = effort**_WIDTH_BY_EFFORT
        stack_size = max(1, round(self.stack_size * effort))
        return self._replace(stack_size=stack_size).scaled(width)

    def scaled(self, weight_scale: float) -> Beam:
        return self._replace(
            width=self.width * weight_scale, local_width=self.local_width * weight_scale
        )


class Beams(NamedTuple):
    """The searches for an ini that names none, and for all tuning, as chosen on dev sets.

    Their widths are for weights whose absolute values sum to 1.
    """

    best: Beam
    lists: Beam  # an n-best list reaches far below its best
    tuning: Beam


PHRASE_BEAMS = Beams(
    Beam(64, 1.3, 1.0, optimism=0.45),
    Beam(200, 2.2, 2.2, optimism=OPTIMISM),
    Beam(50, 0.9, 0.8, optimism=OPTIMISM),
)
# Fewer hypotheses recombine under an operation sequence model, so the stack's size must bind.
OPERATION_BEAMS = Beams(
    Beam(120, 2.2, 1.4, optimism=OPTIMISM),
    Beam(40, 2.2, 2.2, optimism=0.5),
    Beam(20, 0.7, 0.6, optimism=0.45),
)
CHART_BEAMS = Beams(Beam(150, 2.5, 2.2, 1200), Beam(150, 2.5, 2.2, 1200), Beam(20, 1.5, 1.1, 150))


class Request(NamedTuple):
    weighting: Weighting
    beam: Beam
    n_best: int
    distinct: bool
