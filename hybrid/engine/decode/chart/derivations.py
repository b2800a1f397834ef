"""Writing out the best derivations of a sentence: their rules, their words and their features."""

from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, Record, int64
from hybrid.core.kernels import inline
from hybrid.engine.decode.chart.n_best import find_next, hash_words
from hybrid.engine.decode.chart.table import grammar_of, target_of
from hybrid.engine.decode.chart.workspace import NONE, STEPS, Problem, Room, Workspace
from hybrid.engine.decode.room import has_room
from hybrid.engine.decode.weighting import LN_10
from hybrid.engine.lm.edges import score_run

# Positions count <s>, in the source and in the target.
STEP = np.dtype(
    [(name, "i4") for name in ("table", "rule", "depth", "start", "end", "first_word", "end_word")]
)
_STEPS_EACH = 16  # room for a derivation, to that for a step


class Derivations(NamedTuple):
    """Sentence by sentence, best first. One that no rules can cover has one without steps."""

    sentence: Array  # int64 (n,)
    scores: Array  # float64 (n,), as the search computed them
    features: Array  # float64 (n, n_features)
    step_offsets: Array  # int64 (n + 1,)
    steps: Array  # STEP: each rule, then those of its gaps in target order
    word_offsets: Array  # int64 (n + 1,)
    words: Array  # int32, in the vocabulary of all tables

    @classmethod
    def create(cls, room: Room, feature_count: int) -> Derivations:
        count = room.steps // _STEPS_EACH
        return cls(
            np.empty(count, np.int64),
            np.zeros(count),
            np.zeros((count, feature_count)),
            np.zeros(count + 1, np.int64),
            np.empty(room.steps, STEP),
            np.zeros(count + 1, np.int64),
            np.empty(room.steps, np.int32),
        )

    def first(self, count: int) -> Derivations:
        steps, words = self.step_offsets[: count + 1], self.word_offsets[: count + 1]
        columns = self.sentence[:count], self.scores[:count], self.features[:count]
        return Derivations(*columns, steps, self.steps[: steps[-1]], words, self.words[: words[-1]])


@inline
def read_derivations(problem: Problem, work: Workspace, out: Derivations) -> None:
    tally, root = work.tally[0], work.tally[0].nodes - 1
    is_parsed = root >= 0 and work.nodes[root].end - work.nodes[root].start == tally.length
    for node in work.nodes[: tally.nodes if problem.distinct else 0]:
        hash_words(problem, work, work.arcs[node.arc])
    arc = int64(work.nodes[root].arc if is_parsed else NONE)
    for rank in range(problem.n_best):
        if rank and is_parsed:
            find_next(problem, work, root)
            arc = int64(work.arcs[arc].next)
        has_place = has_room(tally, STEPS, tally.derivations + 1, len(out.scores))
        if (rank and arc == NONE) or not has_place or tally.outgrown != NONE:
            break
        if is_parsed:
            _write(problem, work, arc, out)
            _add_model_features(problem, work, out)
        out.sentence[tally.derivations] = tally.sentence
        tally.derivations += 1
        out.step_offsets[tally.derivations] = tally.steps
        out.word_offsets[tally.derivations] = tally.words
    if tally.visits:
        work.visited[:] = 0


@inline
def _write(problem: Problem, work: Workspace, arc: int, out: Derivations) -> None:
    """Each row of the stack is an arc, the next symbol of its target, and its step."""
    tally, stack, depth = work.tally[0], work.stack, 0
    first_word = tally.words
    out.scores[tally.derivations] = work.arcs[arc].score
    while has_room(tally, STEPS, max(tally.steps, tally.words) + 1, len(out.steps)):
        if arc != NONE:
            stack[depth, 0], stack[depth, 1], stack[depth, 2] = arc, 0, tally.steps
            _add_step(problem, work, work.arcs[arc], depth, tally.words - first_word, out)
            arc, depth = int64(NONE), depth + 1
        own, step = work.arcs[stack[depth - 1, 0]], out.steps[stack[depth - 1, 2]]
        table = problem.tables[step.table]
        target, at = target_of(table, int64(step.rule)).symbols, stack[depth - 1, 1]
        stack[depth - 1, 1] += 1
        if at == len(target):
            step.end_word, depth = tally.words - first_word, depth - 1
            if depth == 0:
                break
        elif target[at] < 0:
            arc = int64(work.fillers[own.fillers + ~target[at]])
        else:
            out.words[tally.words] = table.base + target[at]
            tally.words += 1


@inline
def _add_step(
    problem: Problem, work: Workspace, arc: Record, depth: int, word: int, out: Derivations
) -> None:
    tally, choice, node = work.tally[0], work.choices[arc.choice], work.nodes[arc.node]
    step, table = out.steps[tally.steps], problem.tables[choice.table]
    step.table, step.rule, step.depth = choice.table, choice.rule, depth
    step.start, step.end, step.first_word = node.start, node.end, word
    tally.steps += 1
    for column in range(table.score_count):
        score = grammar_of(table).scores[choice.rule * table.score_count + column]
        out.features[tally.derivations, table.column + column] += score


@inline
def _add_model_features(problem: Problem, work: Workspace, out: Derivations) -> None:
    tally = work.tally[0]
    words, features = (
        out.words[out.word_offsets[tally.derivations] : tally.words],
        out.features[tally.derivations],
    )
    for index in range(len(problem.models)):
        used, ids = problem.used[index], problem.vocabulary.model_ids[0:, index]
        tally.lefts = tally.rights = 0  # the search is over
        features[used.column] = LN_10 * score_run(problem.models[index], work, words, ids, True)[0]
        for word in words[: len(words) * used.counts_unknown]:
            features[used.column + 1] += ids[word] == 0
