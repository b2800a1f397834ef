"""Collecting a batch's options from every decoding path, the markup and unknown words."""

import numpy as np

from hybrid.core.arrays import Array
from hybrid.engine.decode import feature as kinds
from hybrid.engine.decode.chaining import combine, generate, partial_limit
from hybrid.engine.decode.compiling import LOWEST_SCORE
from hybrid.engine.decode.model import Model
from hybrid.engine.decode.offers import allowed_by_offers, offered_options
from hybrid.engine.decode.options import FROM_UNKNOWN, Options
from hybrid.engine.decode.paths import DecodingPath
from hybrid.engine.decode.ranking import Ranker
from hybrid.engine.decode.source import SourceBatch, is_copied
from hybrid.engine.decode.weighting import Weighting


def collect_options(model: Model, weighting: Weighting, source: SourceBatch) -> Options:
    """Return the options of every group. Each single word has at least one."""
    ranker = Ranker(model, weighting, source)
    collector = _Collector(ranker)
    lookups = [collector.look_up(path) for path in model.paths]
    every_group = np.ones(len(source.group_length), bool)
    # A back-off path supplies only single words that nothing else translates, as in Moses.
    for backing_off in False, True:
        for index, (path, found) in enumerate(zip(model.paths, lookups, strict=True)):
            if backing_off == (index > 0 and path.backoff > 0):
                collector.follow(
                    path, found, collector.bare_words() if backing_off else every_group
                )
    if (bare := collector.bare_words()).any():
        collector.parts.append(_copies(model, source, bare))
    options = Options.join(collector.parts)
    if limit := model.settings.max_options:
        options = options.where(ranker.among_best(options, options.group, limit))
    options.features[:, model.features.columns_of(kinds.WORD_PENALTY)] = -options.length[:, None]
    options.features[:, model.features.columns_of(kinds.PHRASE_PENALTY)] = 1
    for table in model.reordering_tables:
        source_keys = source.group_keys(table.feature.input)[options.group]
        target_keys = options.phrase_keys(table.feature.output[0])
        options.features[:, table.feature.columns] = table.scores(source_keys, target_keys)
    return options


_Lookups = dict[str, tuple[Array, Array]]  # by table: each group's first entry and entry count


class _Collector:
    def __init__(self, ranker: Ranker) -> None:
        model, source = ranker.model, ranker.source
        self._model, self._ranker, self._source = model, ranker, source
        self._in_earlier_table = np.zeros(len(source.group_length), bool)
        self.parts = [offered_options(model, source)] if source.offers else []

    def look_up(self, path: DecodingPath) -> _Lookups:
        lookups = {}
        for step in path.steps:
            if step.type == kinds.TABLE:
                keys = self._source.group_keys(step.input)
                first, counts = self._model.tables[step.name].look_up(keys)
                if path.backoff:
                    counts *= (self._source.group_length <= path.backoff) & ~self._in_earlier_table
                self._in_earlier_table |= counts > 0
                lookups[step.name] = first, counts
        return lookups

    def follow(self, path: DecodingPath, lookups: _Lookups, wanted: Array) -> None:
        """Add the options that a path gives the `wanted` groups."""
        model, ranker = self._model, self._ranker

        def from_table(name: str) -> Options:
            first, counts = lookups[name]
            return ranker.best_of_table(model.tables[name], first, counts * wanted)

        options = from_table(path.steps[0].name)
        for step in path.steps[1:]:
            if step.type == kinds.TABLE:
                options = combine(options, from_table(step.name), len(wanted))
            else:
                options = generate(ranker, options, model.tables[step.name])
            kept = ranker.among_best(options, options.group, partial_limit(model))
            options = options.where(kept)
        if self._source.offers:
            options = options.where(allowed_by_offers(model, self._source, self.parts[0], options))
        self.parts.append(options)

    def bare_words(self) -> Array:
        """Mark the groups of one word that have no option yet."""
        bare = self._source.group_length == 1
        for part in self.parts:
            bare[part.group] = False
        return bare


def _copies(model: Model, source: SourceBatch, unknown: Array) -> Options:
    """Translate each unknown word as itself, with UNK for the factors that it lacks."""
    groups = np.flatnonzero(unknown)
    words = source.words[source.group_start[groups]]
    kept = np.ones(len(groups), bool)
    if model.settings.drop_unknown:
        spelt = (source.spellings.get(word, "") for word in words[:, 0].tolist())
        kept[:] = [is_copied(model.settings, word) for word in spelt]
    options = Options.blank(model, groups, kept.astype(np.int64), FROM_UNKNOWN)
    options.words[kept, 0] = np.where(words == 0, source.learn(["UNK"]), words)[kept]
    options.features[:, model.features.columns_of(kinds.UNKNOWN_PENALTY)] = LOWEST_SCORE
    return options
