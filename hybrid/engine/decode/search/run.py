"""Searching a batch: the Python face of the search kernels."""

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.kernels import kernel
from hybrid.engine.decode import feature as kinds
from hybrid.engine.decode.beams import Request
from hybrid.engine.decode.collect import collect_options
from hybrid.engine.decode.model import Model
from hybrid.engine.decode.operation_plans import plan_operations
from hybrid.engine.decode.options import Options
from hybrid.engine.decode.phrase_lm import score_phrases
from hybrid.engine.decode.result import DecodedBatch
from hybrid.engine.decode.room import grown
from hybrid.engine.decode.search.beam_search import search
from hybrid.engine.decode.search.choices import arrange_choices
from hybrid.engine.decode.search.derivations import Derivations, Reader, read_derivations
from hybrid.engine.decode.search.future import Future, fill_future
from hybrid.engine.decode.search.problem import Problem, Sentence
from hybrid.engine.decode.search.workspace import NONE, Room, Workspace
from hybrid.engine.decode.source import Input, SourceBatch
from hybrid.engine.decode.weighting import Weighting
from hybrid.formats.reordering_type import MONOTONE

# Typical log probabilities in a reordering table, from which the price of a jump is estimated.
_MONOTONE_SCORE, _JUMP_SCORE = -0.3, -2.0


class Searcher:
    """Remembers how much memory searches have needed. Threads may share it."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._room = Room()
        self._static_columns = np.flatnonzero(~model.features.columns_of(*kinds.STATEFUL))

    def decode(self, given: Input, request: Request) -> DecodedBatch:
        source = SourceBatch(self._model, given)
        options = collect_options(self._model, request.weighting, source)
        return DecodedBatch(self._model, source, options, self._search(source, options, request))

    def _search(self, source: SourceBatch, options: Options, request: Request) -> Derivations:
        model, limit = self._model, self._model.settings.distortion_limit
        longest = int(np.diff(source.offsets).max())
        words = options.word_keys(model.printed_factors)
        while True:
            room = self._room
            problem = self._problem(source, options, request, longest, room)
            work = Workspace.create(room, longest, len(model.language_models))
            wanted = request.n_best, request.distinct
            reader = Reader.create(room, *wanted, words, options.features, self._static_columns)
            out = Derivations.create(room, model.features.size)
            _search_all(problem, source.offsets, limit, work, reader, out)
            tally = work.tally[0]
            if tally["outgrown"] == NONE:
                return out.first(tally["derivations"])
            self._room = grown(self._room, room, tally["outgrown"])

    def _problem(
        self, source: SourceBatch, options: Options, request: Request, longest: int, room: Room
    ) -> Problem:
        weighting, beam = request.weighting, request.beam
        phrases = score_phrases(self._model.language_models, weighting, options, room.states)
        operations = plan_operations(self._model, source, options)
        early = self._model.settings.early_distortion
        future = Future(
            np.empty((longest + 1, self._model.settings.distortion_limit + 1)),
            np.empty(longest + 1),
            0.0 if early else -max(weighting.distortion, 0.0),
            _price_of_jump(weighting),
        )
        return Problem(
            arrange_choices(
                options, phrases.alone, operations, source.span_group, weighting, beam.optimism
            ),
            phrases,
            operations,
            source.constraints,
            future,
            weighting,
            beam,
            early_distortion=early,
            keeps_blocks=bool(weighting.reordering["hierarchical"].any()),
            keeps_losers=request.n_best > 1,
        )


def _price_of_jump(weighting: Weighting) -> float:
    """Estimate how much less the reordering models give a jump than a monotone step."""
    columns = np.concatenate([weighting.reordering["backward"], weighting.reordering["forward"]])
    weights = weighting.vector[columns[columns[:, MONOTONE] >= 0]]
    jump = (weights[:, MONOTONE + 1 :] * _JUMP_SCORE).max(axis=1)
    return min(0.0, float((jump - weights[:, MONOTONE] * _MONOTONE_SCORE).sum()))


@kernel
def _search_all(
    problem: Problem, offsets: Array, limit: int, work: Workspace, reader: Reader, out: Derivations
) -> None:
    tally, stacks = work.tally[0], work.stack_offsets
    for number in range(len(offsets) - 1):
        first, length = offsets[number], offsets[number + 1] - offsets[number]
        fill_future(problem.future, problem.choices, first, length)
        # Zones can lead a whole beam into a dead end. The monotone order never meets one.
        for attempt in range(2):
            sentence = Sentence(number, first, length, limit * (attempt == 0))
            search(problem, sentence, work)
            if tally.outgrown != NONE or stacks[length] < stacks[length + 1]:
                break
        if tally.outgrown == NONE:
            read_derivations(problem, sentence, work, reader, out)
        if tally.outgrown != NONE:
            return
