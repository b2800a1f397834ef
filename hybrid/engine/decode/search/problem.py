"""What the search is given."""

from typing import NamedTuple

from hybrid.engine.decode.beams import Beam
from hybrid.engine.decode.operations import Operations
from hybrid.engine.decode.phrase_lm import PhraseScores
from hybrid.engine.decode.search.choices import Choices
from hybrid.engine.decode.search.constraints import Constraints
from hybrid.engine.decode.search.future import Future
from hybrid.engine.decode.weighting import Weighting


class Problem(NamedTuple):
    choices: Choices
    phrases: PhraseScores
    operations: Operations
    constraints: Constraints
    future: Future
    weighting: Weighting
    beam: Beam
    early_distortion: bool
    keeps_blocks: bool  # whether any reordering model is hierarchical
    keeps_losers: bool  # whether n-best lists need the arcs that recombination defeats


class Sentence(NamedTuple):
    number: int  # in the batch
    first: int  # the position of its first word in the batch
    length: int
    distortion_limit: int
