"""The memory that one thread's search works in."""

from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.heap import HEAP_ENTRY
from hybrid.engine.decode.features import MAX_LANGUAGE_MODELS

NONE = -1

# A hypothesis: a state of the search, reached by one or more arcs.
NODE = np.dtype(
    [
        ("score", "f8"),
        ("total", "f8"),  # with the estimate of what remains
        ("coverage", "u8"),
        ("signature", "u8"),  # equal for hypotheses that can be recombined
        ("first_gap", "i4"),
        ("start", "i4"),  # the source span of the last phrase
        ("end", "i4"),
        ("choice", "i4"),
        ("best_arc", "i4"),
        ("other_arcs", "i4"),  # a list in no order
        # Hierarchical reordering keeps a stack of source blocks: this one, on top of the stack
        # that the node `below` has.
        ("block_key", "u8"),
        ("block_start", "i4"),
        ("block_end", "i4"),
        ("below", "i4"),
        ("slot", "i4"),  # in the recombination table, while its stack is being filled
        ("states", "i4", (MAX_LANGUAGE_MODELS,)),
    ],
    align=True,
)
ARC = np.dtype(
    [
        ("score", "f8"),  # of the best derivation that ends with this arc
        ("previous", "i4"),
        ("choice", "i4"),
        ("start", "i4"),
        ("end", "i4"),
        ("next", "i4"),  # another arc into the same node
    ],
    align=True,
)
# The best total among the candidates of one stack that are at the same place in the source.
LEADER = np.dtype([("place", "u8"), ("stack", "i8"), ("total", "f8")], align=True)
_LEADERS = 1 << 10
MEMO_ROW = np.dtype([("key", "u8"), ("epoch", "i4"), ("first", "i4")])
_MEMO_ROWS, _MEMO_SIZE = 1 << 12, 1 << 15
TALLY = np.dtype(
    [
        ("threshold", "f8"),  # the total that a hypothesis needs to enter the stack being filled
        *((name, "i8") for name in ("nodes", "arcs", "states", "candidates", "moves")),
        *((name, "i8") for name in ("stack", "ranked", "entered", "links", "derivations", "steps")),
        *((name, "i8") for name in ("epoch", "remembered")),  # of the memo
        ("outgrown", "i8"),  # the field of Room that was too small, or NONE
    ],
    align=True,
)


class Room(NamedTuple):
    """Array sizes, all powers of two. A search that outgrows one is run again with more."""

    nodes: int = 1 << 14
    arcs: int = 1 << 16
    states: int = 1 << 14
    candidates: int = 1 << 10
    moves: int = 1 << 13
    links: int = 1 << 13
    derivations: int = 1 << 13
    steps: int = 1 << 17


NODES, ARCS, STATES, CANDIDATES, MOVES, LINKS, DERIVATIONS, STEPS = range(len(Room._fields))


class Workspace(NamedTuple):
    tally: Array  # one TALLY
    nodes: Array  # NODE, stack after stack, each best first
    stack_offsets: Array  # int64 (longest sentence + 2,)
    arcs: Array  # ARC
    candidates: Array  # NODE, of the stack being filled
    slots: Array  # int32, a hash table of the candidates by signature
    leaders: Array  # LEADER, by place; a collision only costs some pruning
    ranking: Array  # HEAP_ENTRY, the best totals among the candidates
    moves: Array  # HEAP_ENTRY, the (node, span) pairs that lead into the stack being filled
    states: Array  # int64 (MAX_LANGUAGE_MODELS,), of the hypothesis being scored
    memo_rows: Array  # MEMO_ROW, by context and group; a collision only costs time
    memo_scores: Array  # float32; NaN until asked for
    memo_states: Array  # int32 (n_scores, n_language_models)

    @classmethod
    def create(cls, room: Room, longest: int, language_models: int) -> Workspace:
        tally = np.zeros(1, TALLY)
        tally["outgrown"] = NONE
        memo_size = max(_MEMO_SIZE, room.candidates)  # any group fits
        return cls(
            tally,
            np.empty(room.nodes, NODE),
            np.empty(longest + 2, np.int64),
            np.empty(room.arcs, ARC),
            np.empty(room.candidates, NODE),
            np.full(4 * room.candidates, NONE, np.int32),
            np.zeros(_LEADERS, LEADER),
            np.empty(room.candidates, HEAP_ENTRY),
            np.empty(room.moves, HEAP_ENTRY),
            np.empty(MAX_LANGUAGE_MODELS, np.int64),
            np.zeros(_MEMO_ROWS, MEMO_ROW),
            np.empty(memo_size, np.float32),
            np.empty((memo_size, language_models), np.int32),
        )
