"""Looking spans up in a phrase table, keeping the best `table-limit` entries of each."""

from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of, owners_of, ranges
from hybrid.core.heap import HEAP_ENTRY, keep_best
from hybrid.core.kernels import inline, kernel
from hybrid.engine.decode.model import Model
from hybrid.engine.decode.options import Options
from hybrid.engine.decode.phrase_lm import ALONE, SCORED_WORD, score_alone
from hybrid.engine.decode.tables import Entries, PhraseTable
from hybrid.engine.decode.weighting import Weighting
from hybrid.engine.lm.query import STATE

_WORTH_REMEMBERING = 2  # times the limit, in entries
_MOST_REMEMBERED = 20_000  # sources


class _Ranking(NamedTuple):
    table_weights: Array  # float64 (n_scores,)
    word_weight: float
    models: Array  # LANGUAGE_MODEL, those whose factor the table produces
    used: Array  # LM_FEATURE, with `factor` as a column of the table's words
    models_only_cost: bool  # whether no language model can raise a score


class _Scratch(NamedTuple):
    best: Array  # HEAP_ENTRY (limit,)
    alone: Array  # ALONE (1,)
    scored: Array  # SCORED_WORD
    states: Array  # STATE (2,)


def best_options(
    model: Model, weighting: Weighting, table: PhraseTable, first: Array, counts: Array
) -> Options:
    """Return options, sorted by group, from the `counts[g]` entries at `first[g]` of each group."""
    limit = table.feature.table_limit
    kept = np.minimum(counts, limit) if limit else counts
    entries = ranges(first, kept)
    crowded = np.flatnonzero(kept < counts)
    if len(crowded):
        chosen = _remembered(model, weighting, table, first[crowded], counts[crowded])
        entries[offsets_of(kept)[crowded, None] + np.arange(limit)] = chosen
    return Options.from_table(model, table, owners_of(kept), entries)


def _remembered(
    model: Model, weighting: Weighting, table: PhraseTable, first: Array, counts: Array
) -> Array:
    """Return each source's best entries. The most crowded sources recur in almost every line."""
    known, limit = table.best_entries(weighting.vector.tobytes()), table.feature.table_limit
    chosen, is_new = np.empty((len(first), limit), np.int64), np.ones(len(first), bool)
    for at, source in enumerate(first.tolist()):
        if source in known:
            chosen[at], is_new[at] = known[source], False
    scratch = _Scratch(
        np.empty(limit, HEAP_ENTRY),
        np.empty(1, ALONE),
        np.empty(table.longest_target, SCORED_WORD),
        np.empty(2, STATE),
    )
    first, counts, found = first[is_new], counts[is_new], chosen[is_new]
    _choose_all(table.entries, first, counts, _ranking(model, weighting, table), scratch, found)
    chosen[is_new], is_worth = found, counts > _WORTH_REMEMBERING * limit
    if len(known) < _MOST_REMEMBERED:
        known.update(zip(first[is_worth].tolist(), found[is_worth], strict=True))
    return chosen


def _ranking(model: Model, weighting: Weighting, table: PhraseTable) -> _Ranking:
    output = table.feature.output
    usable = np.array([factor in output for factor in weighting.language_models["factor"]], bool)
    used = weighting.language_models[usable]
    used["factor"] = [output.index(factor) for factor in used["factor"]]
    return _Ranking(
        weighting.vector[table.feature.columns],
        -weighting.word_penalty,
        model.language_models[usable],
        used,
        weighting.models_only_cost,
    )


@kernel
def _choose_all(
    entries: Entries, first: Array, counts: Array, ranking: _Ranking, scratch: _Scratch, out: Array
) -> None:
    best, limit = scratch.best, len(scratch.best)
    for group in range(len(first)):
        size = 0
        for entry in range(first[group], first[group] + counts[group]):
            score = ranking.word_weight * entries.length[entry]
            for column in range(len(ranking.table_weights)):
                score += ranking.table_weights[column] * entries.scores[entry, column]
            if size == limit and ranking.models_only_cost and score <= -best[0].priority:
                continue
            score += _language_model_score(entries, entry, ranking, scratch)
            size = keep_best(best, size, limit, score, entry)
        for rank in range(limit):
            out[group, rank] = best[rank].item


@inline
def _language_model_score(
    entries: Entries, entry: int, ranking: _Ranking, scratch: _Scratch
) -> float:
    start, alone, score = entries.word_start[entry], scratch.alone[0], 0.0
    for index in range(len(ranking.used)):
        used = ranking.used[index]
        phrase = entries.words[start : start + entries.length[entry], used.factor]
        score_alone(ranking.models[index], phrase, alone, scratch.scored, scratch.states)
        score += used.weight * alone.score + used.unknown_weight * alone.unknown_words
    return score
