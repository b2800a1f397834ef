"""The memory that one thread's chart search works in."""

from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.heap import HEAP_ENTRY
from hybrid.engine.decode.chart.model import Vocabulary
from hybrid.engine.decode.chart.source import Text
from hybrid.engine.decode.features import MAX_LANGUAGE_MODELS
from hybrid.engine.lm.edges import LEFT
from hybrid.engine.lm.query import STATE

NONE, UNKNOWN = -1, -2


def _record(**fields: object) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


# A rule that is within its table's limit. Those of one source lie together, best first.
CHOICE = _record(
    estimate="f8",  # its weighted score without any context
    table="i4",
    rule="i4",
    label="i4",
    first_piece="i4",
    pieces_for="i4",  # the sentence in which its pieces were last made
    piece_count="i4",  # gaps, and runs of words between them
    is_last="?",
)
RANKED = _record(source="i8", first_choice="i8")  # `source` is 0 in an empty slot
# The first symbols of some sources, matched against the input from the current start on.
ITEM = _record(score="f8", table="i4", node="i4", end="i4", gaps="i4", previous="i4", filler="i4")
MATCH = _record(item="i4", leaf="i4", next="i4")  # a whole source; listed by where it ends
GROUP = _record(end="i4", label="i4", first_node="i4")  # the hypotheses of one span and label
# A choice with a hypothesis for each gap. Only dimensions from `axis` on may still advance.
POINT = _record(score="f8", choice="i4", fillers="i4", gaps="i4", axis="i4")
NODE = _record(
    score="f8",
    signature="u8",  # equal for hypotheses that can be recombined
    start="i4",
    end="i4",
    label="i4",
    slot="i4",  # in the recombination table, while its cell is being filled
    arc="i4",  # the best
    rivals="i4",  # a skew heap of the derivations that n-best lists may take next
    last="i4",  # the derivation that they took last
    unexpanded="i4",  # one whose successors are yet to become rivals
    is_last="?",  # in its group
    edges=("i4", (MAX_LANGUAGE_MODELS, 2)),  # its LEFT and STATE under each model
)
# A derivation: a choice, with a derivation for each gap.
ARC = _record(
    score="f8",
    words_key="u8",  # a polynomial hash of its words
    power="u8",  # the base of that hash, raised to their number
    choice="i4",
    fillers="i4",
    gaps="i4",
    axis="i4",
    node="i4",
    next="i4",  # the next best of its node
    left="i4",  # in the heap of rivals
    right="i4",
)
_COUNTED = ["choices", "items", "matches", "groups", "points", "point_fillers", "nodes", "arcs"]
_COUNTED += ["fillers", "pieces", "lefts", "rights", "candidates", "derivations", "steps", "words"]
TALLY = _record(
    threshold="f8",  # the score that a hypothesis needs to enter the cell being filled
    **dict.fromkeys(_COUNTED, "i8"),
    **dict.fromkeys(("ranked", "sources", "visits", "sentence", "first", "length"), "i8"),
    outgrown="i8",  # the field of Room that was too small, or NONE
)


class Room(NamedTuple):
    """Array sizes, all powers of two. A search that outgrows one is run again with more."""

    choices: int = 1 << 19
    items: int = 1 << 16
    points: int = 1 << 15
    nodes: int = 1 << 17
    arcs: int = 1 << 18
    states: int = 1 << 18
    candidates: int = 1 << 12
    visits: int = 1 << 14
    steps: int = 1 << 20


CHOICES, ITEMS, POINTS, NODES, ARCS, STATES, CANDIDATES, VISITS, STEPS = range(len(Room._fields))


class Limits(NamedTuple):
    size: int  # hypotheses in a cell
    width: float  # how far below its best they may score
    split_width: float  # the same, below the best that two smaller cells give side by side
    attempts: int  # hypotheses scored for a cell
    hope: float  # what the language models may add where two pieces meet


class Problem(NamedTuple):
    """All that a batch's search reads."""

    tables: Array  # TABLE
    vocabulary: Vocabulary
    text: Text
    models: Array  # LANGUAGE_MODEL
    used: Array  # LM_FEATURE
    weights: Array  # float64 (n_features,), 0 for language models
    word_weight: float  # for each target word
    rule_weight: float
    models_only_cost: bool  # whether no language model can raise a score
    limits: Limits
    n_best: int
    distinct: bool


class Workspace(NamedTuple):
    tally: Array  # one TALLY
    choices: Array
    ranked: Array  # RANKED, a hash table
    best_rules: Array  # HEAP_ENTRY
    pieces: Array  # int32 (n, 2): a LEFT and a STATE for each model, or ~gap
    lefts: Array
    rights: Array  # STATE
    items: Array
    matches: Array
    first_match: Array  # int32, by end
    groups: Array
    group_bounds: Array  # int32 (longest sentence + 1, 2), by start
    covers: Array  # float64 (longest + 1, longest + 1): the best score of each span, even in parts
    points: Array
    point_fillers: Array  # int32, nodes
    queue: Array  # HEAP_ENTRY, of points
    candidates: Array  # NODE, of the cell being filled
    slots: Array  # int32, a hash table of the candidates by signature
    ranking: Array  # HEAP_ENTRY, the best scores among the candidates
    places: Array  # int32, by label: scratch for grouping them
    edges: Array  # int32 (MAX_LANGUAGE_MODELS, 2), of the hypothesis being scored
    nodes: Array
    arcs: Array
    fillers: Array  # int32, arcs
    visited: Array  # uint64, a hash set of (node, words)
    stack: Array  # int32 (n, 3), in place of recursion

    @classmethod
    def create(cls, room: Room, longest: int, label_count: int) -> Workspace:
        tally = np.zeros(1, TALLY)
        tally["outgrown"] = NONE
        return cls(
            tally=tally,
            choices=np.empty(room.choices, CHOICE),
            ranked=np.zeros(room.choices // 2, RANKED),
            best_rules=np.empty(room.choices, HEAP_ENTRY),
            pieces=np.empty((room.states, 2), np.int32),
            lefts=np.empty(room.states, LEFT),
            rights=np.empty(room.states, STATE),
            items=np.empty(room.items, ITEM),
            matches=np.empty(room.items, MATCH),
            first_match=np.empty(longest + 1, np.int32),
            groups=np.empty(room.nodes, GROUP),
            group_bounds=np.empty((longest + 1, 2), np.int32),
            covers=np.empty((longest + 1, longest + 1)),
            points=np.empty(room.points, POINT),
            point_fillers=np.empty(2 * room.points, np.int32),
            queue=np.empty(room.points, HEAP_ENTRY),
            candidates=np.empty(room.candidates, NODE),
            slots=np.full(2 * room.candidates, NONE, np.int32),
            ranking=np.empty(room.candidates, HEAP_ENTRY),
            places=np.zeros(label_count, np.int32),
            edges=np.empty((MAX_LANGUAGE_MODELS, 2), np.int32),
            nodes=np.empty(room.nodes, NODE),
            arcs=np.empty(room.arcs, ARC),
            fillers=np.empty(2 * room.arcs, np.int32),
            visited=np.zeros(room.visits, np.uint64),
            stack=np.empty((longest + 1, 3), np.int32),
        )
