"""The operations that generate each option, apart from the jumps, which depend on its context.

Words that links connect form a *cept*. Cepts are generated in target order, each followed by the
unlinked words next to it.
"""

from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, Hash, find_sorted, offsets_of, owners_of
from hybrid.core.kernels import inline, kernel
from hybrid.core.strings import EMPTY_KEY, extend_key
from hybrid.engine.decode import operation_model as known
from hybrid.engine.decode.model import Model
from hybrid.engine.decode.operations import (
    CONTINUE,
    SOURCE_ONLY,
    STEP,
    TARGET_ONLY,
    TRANSLATE,
    Operations,
)
from hybrid.engine.decode.options import FROM_UNKNOWN, Options
from hybrid.engine.decode.source import SourceBatch
from hybrid.engine.lm.query import LANGUAGE_MODEL

UNLINKED = 1 << 14


class Pairs(NamedTuple):
    source: Array  # uint64 (n_groups, width), hashes
    group: Array
    source_length: Array  # by option
    target: Array  # uint64 (n_options, longest)
    target_length: Array
    links: Array  # uint16 (n_links, 2)
    link_offsets: Array
    marks: Array  # uint64


class Plans(NamedTuple):
    source_cept: Array  # int16, by option: the first target position of each word's cept
    target_cept: Array
    steps: Array  # STEP
    keys: Array  # uint64, by step
    counts: Array  # int64, by option
    last: Array


def plan_operations(model: Model, source: SourceBatch, options: Options) -> Operations:
    models = model.operation_models
    records = np.array([each.language_model.record[0] for each in models], LANGUAGE_MODEL)
    plain = np.array([each.plain_ids for each in models], np.int64)
    plain = plain.reshape(len(models), len(known.PLAIN_OPERATIONS))
    if not models:
        nothing = np.empty(0, np.int64)
        return Operations(records, plain, np.empty(0, STEP), nothing, plain, nothing)
    links, ids = options.links(model), []
    for each in models:
        plans = _plan(each, source, options, *links)
        copied = (options.origin == FROM_UNKNOWN)[owners_of(plans.counts)]
        ids.append(_word_ids(each, plans, copied))
    words = np.column_stack(ids)
    return Operations(records, plain, plans.steps, offsets_of(plans.counts), words, plans.last)


def _plan(
    model: known.OperationModel, source: SourceBatch, options: Options, links: Array, offsets: Array
) -> Plans:
    words = source.group_words(model.feature.input[0])
    targets, lengths = options.word_keys(model.feature.output), source.group_length[options.group]
    return plan_pairs(
        Pairs(words, options.group, lengths, targets, options.length, links, offsets, model.marks)
    )


def plan_pairs(pairs: Pairs) -> Plans:
    count, room = len(pairs.group), pairs.source_length.sum() + pairs.target_length.sum()
    plans = Plans(
        np.empty((count, pairs.source.shape[1]), np.int16),
        np.empty((count, pairs.target.shape[1]), np.int16),
        np.empty(room, STEP),
        np.empty(room, np.uint64),
        np.empty(count, np.int64),
        np.empty(count, np.int64),
    )
    used = _plan_all(pairs, plans)
    return plans._replace(steps=plans.steps[:used], keys=plans.keys[:used])


def _word_ids(model: known.OperationModel, plans: Plans, copied: Array) -> Array:
    found, kind = find_sorted(model.keys, plans.keys), plans.steps["kind"]
    ids = np.zeros(len(found), np.int64)
    ids[found >= 0] = model.ids[found[found >= 0]]
    ids[kind == CONTINUE] = model.plain_ids[known.CONTINUE]
    if model.feature.input == model.feature.output == (0,):
        ids[copied & (kind == TRANSLATE)] = model.plain_ids[known.COPY]
    return ids


@kernel
def _plan_all(pairs: Pairs, out: Plans) -> int:
    at = 0
    for option in range(len(pairs.group)):
        first = at
        _find_cepts(pairs, option, out)
        at = _source_only(pairs, option, 0, out, at)
        at = _target_only(pairs, option, 0, -1, out, at)
        for cept in range(pairs.target_length[option]):
            if out.target_cept[option, cept] == cept:
                at = _translate(pairs, option, cept, out, at)
                at = _target_only(pairs, option, cept, cept, out, at)
        out.counts[option] = at - first
        for step in out.steps[first:at]:
            if step.kind != TARGET_ONLY:
                out.last[option] = step.position + 1
    return at


@inline
def _find_cepts(pairs: Pairs, option: int, out: Plans) -> None:
    for position in range(pairs.source_length[option]):
        out.source_cept[option, position] = UNLINKED
    for position in range(pairs.target_length[option]):
        out.target_cept[option, position] = UNLINKED
    changed = True
    while changed:
        changed = False
        for link in range(pairs.link_offsets[option], pairs.link_offsets[option + 1]):
            source, target = pairs.links[link, 0], pairs.links[link, 1]
            cept = min(out.source_cept[option, source], out.target_cept[option, target], target)
            changed |= (
                cept != out.source_cept[option, source] or cept != out.target_cept[option, target]
            )
            out.source_cept[option, source] = out.target_cept[option, target] = cept


@inline
def _add(out: Plans, at: int, kind: int, position: int, key: Hash) -> int:
    out.steps[at].kind, out.steps[at].position, out.keys[at] = kind, position, key
    return at + 1


@inline
def _translate(pairs: Pairs, option: int, cept: int, out: Plans, at: int) -> int:
    key = extend_key(EMPTY_KEY, pairs.marks[known.TRANSLATE_MARK])
    for position in range(cept, pairs.target_length[option]):
        if out.target_cept[option, position] == cept:
            key = extend_key(key, pairs.target[option, position])
    key, first = extend_key(key, pairs.marks[known.FROM_MARK]), at
    for position in range(pairs.source_length[option]):
        if out.source_cept[option, position] == cept:
            key = extend_key(key, pairs.source[pairs.group[option], position])
            at = _add(out, at, TRANSLATE if at == first else CONTINUE, position, key)
            at = _source_only(pairs, option, position + 1, out, at)
    out.keys[first] = key
    return at


@inline
def _source_only(pairs: Pairs, option: int, position: int, out: Plans, at: int) -> int:
    """Add the unlinked source words that start at `position`."""
    mark = extend_key(EMPTY_KEY, pairs.marks[known.SOURCE_ONLY_MARK])
    while position < pairs.source_length[option] and out.source_cept[option, position] == UNLINKED:
        key = extend_key(mark, pairs.source[pairs.group[option], position])
        at = _add(out, at, SOURCE_ONLY, position, key)
        position += 1
    return at


@inline
def _target_only(pairs: Pairs, option: int, start: int, done: int, out: Plans, at: int) -> int:
    """Add the unlinked target words from `start` up to a cept later than `done`."""
    mark = extend_key(EMPTY_KEY, pairs.marks[known.TARGET_ONLY_MARK])
    for position in range(start, pairs.target_length[option]):
        if out.target_cept[option, position] == UNLINKED:
            key = extend_key(mark, pairs.target[option, position])
            at = _add(out, at, TARGET_ONLY, position, key)
        elif out.target_cept[option, position] > done:
            break
    return at
