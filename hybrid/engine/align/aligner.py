"""Aligning a prepared corpus, in shards if eflomal could not hold it all."""

import logging
from functools import partial

import numpy as np

from hybrid.core.arrays import Array, offsets_of, ranges
from hybrid.core.budget import room_for
from hybrid.core.sentences import AlignedCorpus, Links, Sentences
from hybrid.core.shards import cut, map_shards, shard_count
from hybrid.core.shelf import Kept, Shelf, new_shelf
from hybrid.engine.align.eflomal import run_eflomal
from hybrid.engine.align.priors import Knowledge, Learnt
from hybrid.engine.align.settings import MAX_SENTENCE_LENGTH, AlignerSettings

_BYTES_PER_TOKEN, _BYTES_PER_SAMPLER = 40, 20  # on either side
_FEWEST_TOKENS = 10**6  # in a shard that is cut for a cluster's sake

log = logging.getLogger(__name__)


def align_sentences(
    source: Sentences,
    target: Sentences,
    settings: AlignerSettings,
    threads: int,
    known: Knowledge | None = None,
) -> Links:
    """Link the words of each pair. A pair with an empty or overlong side gets no links.

    What is `known`, even nothing, makes sampling start from priors, as a small text needs.
    """
    too_long = np.maximum(source.lengths, target.lengths) > MAX_SENTENCE_LENGTH
    if too_long.any():
        log.warning(
            "%d pair(s), the first on line %d, have over %d tokens and are left without links.",
            *(too_long.sum(), too_long.argmax() + 1, MAX_SENTENCE_LENGTH),
        )
    usable = np.flatnonzero(~too_long & (source.lengths > 0) & (target.lengths > 0))
    if not len(usable):
        return _merged([], len(too_long))
    sizes = source.lengths + target.lengths
    room = room_for(_BYTES_PER_TOKEN + _BYTES_PER_SAMPLER * settings.samplers)
    count = shard_count(sizes[usable].sum(), room, _FEWEST_TOKENS)
    # The first shard is a sample of the whole, and what it teaches is the prior of the others.
    # Those keep neighbours together, since a rare word tends to recur within a document.
    first, rest = usable[::count], np.delete(usable, np.s_[::count])
    sample = source.take(first), target.take(first)
    links = run_eflomal(*sample, settings, threads, known, len(first))
    if not len(rest):
        return _merged([(first, links)], len(sizes))
    log.info("  aligning in %d shards", count)
    learnt = Learnt.of(AlignedCorpus(*sample, links)).knowledge(besides=known)
    with new_shelf(True) as shelf:
        lines = [rest[run] for run in cut(sizes[rest], count - 1)]
        shards = shelf.put_each((source.take(own), target.take(own)) for own in lines)
        align = partial(_align_shard, settings, threads, shelf.put(learnt), len(usable), shelf)
        found = [each.get() for each in list(map_shards(align, shards))]
    return _merged([(first, links), *zip(lines, found, strict=True)], len(sizes))


def _align_shard(
    settings: AlignerSettings,
    threads: int,
    known: Kept[Knowledge],
    corpus_size: int,
    shelf: Shelf,
    shard: Kept[tuple[Sentences, Sentences]],
) -> Kept[Links]:
    return shelf.put(run_eflomal(*shard.get(), settings, threads, known.get(), corpus_size))


def _merged(shards: list[tuple[Array, Links]], line_count: int) -> Links:
    """Each shard comes with the numbers of its lines."""
    counts = np.zeros(line_count, np.int64)
    for lines, links in shards:
        counts[lines] = np.diff(links.offsets)
    source, target = np.empty((2, counts.sum()), np.int32)
    merged = Links(source, target, offsets_of(counts))
    for lines, links in shards:
        places = ranges(merged.offsets[lines], counts[lines])
        source[places], target[places] = links.source, links.target
    return merged
