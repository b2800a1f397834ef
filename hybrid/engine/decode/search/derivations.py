"""Reading the best derivations out of the search graph, with their feature values.

Derivations grow from their last phrase backwards, best first. A node's score is exactly the best
that can precede it, so they complete in order. For distinct lists, one that reaches a node with
the same words behind it as an earlier one is dropped there and then.
"""

from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, Hash, Record, int64, offsets_of, ranges
from hybrid.core.heap import HEAP_ENTRY, pop, push
from hybrid.core.kernels import inline
from hybrid.core.strings import EMPTY_KEY, extend_key
from hybrid.engine.decode.room import has_room
from hybrid.engine.decode.search.expand import score_sequence
from hybrid.engine.decode.search.memo import score_phrase
from hybrid.engine.decode.search.ordering import distortion, orientations
from hybrid.engine.decode.search.problem import Problem, Sentence
from hybrid.engine.decode.search.workspace import (
    DERIVATIONS,
    LINKS,
    NONE,
    STEPS,
    Room,
    Workspace,
)
from hybrid.engine.decode.weighting import LN_10

# An arc, and the part of a derivation that follows it.
_LINK = np.dtype([("words_key", "u8"), ("arc", "i4"), ("following", "i4"), ("slot", "i8")])
STEP = np.dtype([("option", "i4"), ("start", "i4"), ("end", "i4")])


class Derivations(NamedTuple):
    """Sentence by sentence, best first."""

    sentence: Array  # int64 (n,)
    scores: Array  # float64 (n,), as the search computed them
    features: Array  # float64 (n, n_features)
    step_offsets: Array  # int64 (n + 1,)
    steps: Array  # STEP, in target order

    @classmethod
    def create(cls, room: Room, feature_count: int) -> Derivations:
        return cls(
            np.empty(room.derivations, np.int64),
            np.empty(room.derivations),
            np.empty((room.derivations, feature_count)),
            np.zeros(room.derivations + 1, np.int64),
            np.empty(room.steps, STEP),
        )

    def first(self, count: int) -> Derivations:
        offsets = self.step_offsets[: count + 1]
        columns = self.sentence[:count], self.scores[:count], self.features[:count]
        return Derivations(*columns, offsets, self.steps[: offsets[-1]])

    def take(self, rows: Array) -> Derivations:
        counts = np.diff(self.step_offsets)[rows]
        steps = self.steps[ranges(self.step_offsets[rows], counts)]
        columns = self.sentence[rows], self.scores[rows], self.features[rows]
        return Derivations(*columns, offsets_of(counts), steps)


class Reader(NamedTuple):
    size: int  # derivations wanted for each sentence
    distinct: bool
    option_words: Array  # uint64 (n_options, longest), a hash of each word as it is printed
    option_features: Array  # float32 (n_options, n_features)
    static_columns: Array  # int64, the features that are sums over options
    links: Array  # _LINK
    queue: Array  # HEAP_ENTRY, of links
    visited: Array  # uint64, a hash set of (node, following words)

    @classmethod
    def create(
        cls, room: Room, size: int, distinct: bool, words: Array, features: Array, static: Array
    ) -> Reader:
        scratch = np.empty(room.links, _LINK), np.empty(room.links, HEAP_ENTRY)
        visited = np.zeros(2 * room.links, np.uint64)
        return cls(size, distinct and size > 1, words, features, static, *scratch, visited)


@inline
def read_derivations(
    problem: Problem, sentence: Sentence, work: Workspace, reader: Reader, out: Derivations
) -> None:
    tally, queued = work.tally[0], 0
    first, end = work.stack_offsets[sentence.length], work.stack_offsets[sentence.length + 1]
    tally.links = 0
    if not has_room(tally, LINKS, end - first, len(reader.links)):
        return
    for node in range(first, end):
        link = _link(tally, reader, _ordered_arcs(work, node), NONE, EMPTY_KEY)
        queued = push(reader.queue, queued, work.nodes[node].score, link)
    wanted = tally.derivations + reader.size
    while queued and tally.derivations < wanted and _has_room(sentence, tally, reader, out):
        score, link = reader.queue[0].priority, reader.queue[0].item
        link, queued = _complete(problem, work, reader, score, link, pop(reader.queue, queued))
        if link != NONE:
            _write(problem, sentence, work, reader, link, score, out)
    for used in reader.links[: tally.links]:
        reader.visited[used.slot] = 0


@inline
def _has_room(sentence: Sentence, tally: Record, reader: Reader, out: Derivations) -> bool:
    return (
        has_room(tally, LINKS, tally.links + 2 * sentence.length, len(reader.links))
        and has_room(tally, DERIVATIONS, tally.derivations + 1, len(out.scores))
        and has_room(tally, STEPS, tally.steps + sentence.length, len(out.steps))
    )


@inline
def _link(tally: Record, reader: Reader, arc: int, following: int, words_key: Hash) -> int:
    link = reader.links[tally.links]
    link.arc, link.following, link.words_key, link.slot = arc, following, words_key, 0
    tally.links += 1
    return tally.links - 1


@inline
def _ordered_arcs(work: Workspace, index: int) -> int:
    """Return a node's best arc, with the others chained behind it by falling score."""
    node, arcs = work.nodes[index], work.arcs
    while node.other_arcs != NONE:  # mostly worst first, so each goes near the front
        arc, before = node.other_arcs, node.best_arc
        node.other_arcs = arcs[arc].next
        while arcs[before].next != NONE and arcs[arcs[before].next].score > arcs[arc].score:
            before = arcs[before].next
        arcs[arc].next, arcs[before].next = arcs[before].next, arc
    return int64(node.best_arc)


@inline
def _complete(
    problem: Problem, work: Workspace, reader: Reader, score: float, index: int, queued: int
) -> tuple[int, int]:
    """Follow best arcs back to the root, queueing each one's runner-up.

    Return the first link, or NONE for a repeat, and the size of the queue.
    """
    tally = work.tally[0]
    while reader.links[index].arc != NONE:
        link = reader.links[index]
        arc = work.arcs[link.arc]
        if reader.size > 1 and arc.next != NONE:
            other = _link(tally, reader, int64(arc.next), int64(link.following), link.words_key)
            queued = push(
                reader.queue, queued, score - arc.score + work.arcs[arc.next].score, other
            )
        choice, key = problem.choices.all[arc.choice], link.words_key
        for position in range(choice.length - 1, -1, -1):
            key = extend_key(key, reader.option_words[choice.option, position])
        if reader.distinct and not _visit(reader.visited, link, key, arc.previous):
            return NONE, queued
        index = _link(tally, reader, _ordered_arcs(work, int64(arc.previous)), index, key)
    return index, queued


@inline
def _visit(visited: Array, link: Record, words_key: Hash, node: int) -> bool:
    """Record that `node` was reached with these words behind it. Return whether that is new."""
    key, mask = extend_key(words_key, np.uint64(node)), len(visited) - 1
    slot = int64(key) & mask
    while visited[slot] != 0:
        if visited[slot] == key:
            return False
        slot = (slot + 1) & mask
    visited[slot], link.slot = key, slot
    return True


@inline
def _write(
    problem: Problem,
    sentence: Sentence,
    work: Workspace,
    reader: Reader,
    root_link: int,
    score: float,
    out: Derivations,
) -> None:
    tally = work.tally[0]
    features = out.features[tally.derivations]
    for column in range(len(features)):
        features[column] = 0.0
    link = reader.links[root_link]
    while link.following != NONE:
        link = reader.links[link.following]
        arc, step = work.arcs[link.arc], out.steps[tally.steps]
        step.option, step.start, step.end = (
            problem.choices.all[arc.choice].option,
            arc.start,
            arc.end,
        )
        tally.steps += 1
        for column in reader.static_columns:
            features[column] += reader.option_features[step.option, column]
        _add_order_features(
            problem, work.nodes[arc.previous], arc, reader.option_features, features
        )
        _add_model_features(problem, work, arc, link.following == NONE, features)
    out.sentence[tally.derivations], out.scores[tally.derivations] = sentence.number, score
    tally.derivations += 1
    out.step_offsets[tally.derivations] = tally.steps


@inline
def _add_order_features(
    problem: Problem, node: Record, arc: Record, option_features: Array, features: Array
) -> None:
    for column in problem.weighting.distortion_columns:
        features[column] -= distortion(
            node, int64(arc.start), int64(arc.end), problem.early_distortion
        )
    order, choices = orientations(node, int64(arc.start), int64(arc.end)), problem.choices.all
    for model in problem.weighting.reordering:
        backward = model.backward[order.block_backward if model.hierarchical else order.phrase]
        forward = model.forward[order.block_forward if model.hierarchical else order.phrase]
        if backward >= 0:
            features[backward] += option_features[choices[arc.choice].option, backward]
        if forward >= 0 and node.choice != NONE:
            features[forward] += option_features[choices[node.choice].option, forward]


@inline
def _add_model_features(
    problem: Problem, work: Workspace, arc: Record, is_last: bool, features: Array
) -> None:
    node, choice = work.nodes[arc.previous], problem.choices.all[arc.choice]
    for index in range(len(problem.phrases.models)):
        used = problem.weighting.language_models[index]
        score, _ = score_phrase(problem, index, node, choice, is_last, work.tally[0].states)
        features[used.column] += LN_10 * score
        if used.counts_unknown:
            features[used.column + 1] += problem.phrases.alone[choice.option, index].unknown_words
    for index in range(len(problem.operations.models)):
        feature = problem.weighting.operations[index]
        scores = score_sequence(
            problem, index, node, choice, int64(arc.start), work.tally[0].states
        )
        for column in range(feature.size):
            features[feature.column + column] += scores[column]
