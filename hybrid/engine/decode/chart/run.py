"""Searching a batch: the Python face of the chart's kernels."""

import logging

import numpy as np

from hybrid.core.errors import InputError
from hybrid.core.kernels import inline, kernel
from hybrid.engine.decode import feature as kinds
from hybrid.engine.decode.beams import Request
from hybrid.engine.decode.chart.cubes import fill_cell
from hybrid.engine.decode.chart.derivations import Derivations, read_derivations
from hybrid.engine.decode.chart.model import ChartModel
from hybrid.engine.decode.chart.parsing import extend_items, open_start
from hybrid.engine.decode.chart.result import DecodedChart
from hybrid.engine.decode.chart.source import ChartBatch
from hybrid.engine.decode.chart.workspace import ITEMS, NONE, Limits, Problem, Room, Workspace
from hybrid.engine.decode.room import grown
from hybrid.engine.decode.source import Input

_GAIN_AT_A_JOIN = 1.0  # hoped for, as a base-10 logarithm; chosen on a dev set
_MOST_ITEMS = 1 << 24

log = logging.getLogger(__name__)


class ChartSearcher:
    """Remembers how much memory searches have needed. Threads may share it."""

    def __init__(self, model: ChartModel) -> None:
        self._model, self._room = model, Room()

    def decode(self, given: Input, request: Request) -> DecodedChart:
        model, batch = self._model, ChartBatch(self._model, given)
        found = self._search(self._problem(batch, request), given)
        for kind, offsets in (
            (kinds.WORD_PENALTY, -found.word_offsets),
            (kinds.PHRASE_PENALTY, found.step_offsets),
        ):
            found.features[:, model.features.columns_of(kind)] = np.diff(offsets)[:, None]
        for index in found.sentence[np.diff(found.step_offsets) == 0].tolist():
            log.warning("%s: no rules cover it, so it has no translation.", given.place(index))
        return DecodedChart(model, batch, found)

    def _search(self, problem: Problem, given: Input) -> Derivations:
        longest = int(np.diff(problem.text.offsets).max())
        while True:
            room = self._room
            work = Workspace.create(room, longest, len(self._model.labels))
            out = Derivations.create(room, self._model.features.size)
            _search_all(problem, work, out)
            tally = work.tally[0]
            field = tally["outgrown"]
            if field == NONE:
                return out.first(tally["derivations"])
            if field == ITEMS and room.items >= _MOST_ITEMS:
                raise InputError(
                    f"{given.place(tally['sentence'])}: rules match it in over {_MOST_ITEMS} ways; "
                    "lower max-chart-span, or put rules with source labels on disk"
                )
            self._room = grown(self._room, room, field)

    def _problem(self, batch: ChartBatch, request: Request) -> Problem:
        model, weighting, beam = self._model, request.weighting, request.beam
        used, rules = weighting.language_models, model.features.columns_of(kinds.PHRASE_PENALTY)
        # Moses's stack is for one label. A cell has few that matter, however many there are.
        size = beam.stack_size * int(model.target_label_count**0.5)
        hope = _GAIN_AT_A_JOIN * float(np.abs(used["weight"]).sum())
        return Problem(
            batch.own.tables,
            batch.own.vocabulary,
            batch.text,
            model.language_models,
            used,
            weighting.static,
            -weighting.word_penalty,
            float(weighting.vector[rules].sum()),
            weighting.models_only_cost,
            Limits(min(size, beam.pop_limit), beam.width, beam.local_width, beam.pop_limit, hope),
            request.n_best,
            request.distinct and request.n_best > 1,
        )


@kernel
def _search_all(problem: Problem, work: Workspace, out: Derivations) -> None:
    tally, offsets = work.tally[0], problem.text.offsets
    for number in range(len(offsets) - 1):
        tally.sentence, tally.first = number, offsets[number]
        tally.length = offsets[number + 1] - offsets[number]
        tally.groups = tally.nodes = tally.arcs = tally.fillers = tally.visits = 0
        tally.lefts = tally.rights = tally.pieces = 0
        _fill_chart(problem, work)
        if tally.outgrown == NONE:
            read_derivations(problem, work, out)
        if tally.outgrown != NONE:
            return


@inline
def _fill_chart(problem: Problem, work: Workspace) -> None:
    tally = work.tally[0]
    for start in range(tally.length - 1, -1, -1):
        open_start(problem, work, start)
        items, groups = 0, tally.groups
        for end in range(start + 1, tally.length + 1):
            if items == 0 or groups < tally.groups:
                extend_items(problem, work, start, items, groups)
            items, groups = tally.items, tally.groups
            fill_cell(problem, work, start, end)
            if tally.outgrown != NONE:
                return
