"""Translation options: the ways to translate the spans of a batch, as columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of, owners_of, run_offsets
from hybrid.core.kernels import kernel
from hybrid.core.strings import EMPTY_KEY, extend_key
from hybrid.engine.decode.model import Model
from hybrid.engine.decode.tables import PhraseTable
from hybrid.formats.factors import Factors

FROM_XML, FROM_UNKNOWN = -1, -2  # origins that are not tables


class Options(NamedTuple):
    group: Array  # int64 (n,), the source span
    words: Array  # uint64 (n, longest, n_factors), hashes; 0 where there is no word or factor
    length: Array  # int64 (n,)
    features: Array  # float32 (n, n_features); of reordering, the scores for every orientation
    origin: Array  # int64 (n,), the index of the first table of its path, or FROM_...
    entries: Array  # int64 (n, n_tables), the one used from each phrase table, or -1

    @classmethod
    def blank(cls, model: Model, group: Array, length: Array, origin: int) -> Options:
        return cls(
            group.astype(np.int64),
            np.zeros((len(group), length.max(initial=1), model.factor_count), np.uint64),
            length.astype(np.int64),
            np.zeros((len(group), model.features.size), np.float32),
            np.full(len(group), origin),
            np.full((len(group), len(model.tables)), -1),
        )

    @classmethod
    def from_table(cls, model: Model, table: PhraseTable, group: Array, entry: Array) -> Options:
        entries, feature = table.entries, table.feature
        origin = list(model.tables).index(feature.name)
        options = cls.blank(model, group, entries.length[entry], origin)
        options.entries[:, origin] = entry
        option, position = options.word_places()
        words = entries.words[entries.word_start[entry][option] + position]
        for column, factor in enumerate(feature.output):
            options.words[option, position, factor] = words[:, column]
        options.features[:, feature.columns] = entries.scores.take(entry, axis=0)
        return options

    @classmethod
    def join(cls, parts: Sequence[Options]) -> Options:
        if len(parts) == 1:
            return parts[0]
        longest = max(part.words.shape[1] for part in parts)
        columns = zip(*(part.widened(longest) for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def widened(self, longest: int) -> Options:
        count, width, factors = self.words.shape
        if width >= longest:
            return self
        words = np.zeros((count, longest, factors), np.uint64)
        words[:, :width] = self.words
        return self._replace(words=words)

    def take(self, rows: Array) -> Options:
        return Options(*(column.take(rows, axis=0) for column in self))

    def where(self, kept: Array) -> Options:
        return self if kept.all() else self.take(np.flatnonzero(kept))

    def links(self, model: Model) -> tuple[Array, Array]:
        """Return the (source, target) links inside the options, and where each one's start."""
        copied = np.flatnonzero((self.origin == FROM_UNKNOWN) & (self.length > 0))
        owners, links = [copied], [np.zeros((len(copied), 2), np.uint16)]
        for index, table in enumerate(model.tables.values()):
            own = np.flatnonzero(self.origin == index)
            found, counts = table.links(self.entries[own, index])
            owners.append(np.repeat(own, counts))
            links.append(found)
        owner = np.concatenate(owners)
        offsets = offsets_of(np.bincount(owner, minlength=len(self.group)))
        return np.concatenate(links)[np.argsort(owner, kind="stable")], offsets

    def sparse_scores(self, model: Model) -> tuple[Array, Array, Array]:
        """Return the option, the index in the model's sparse names, and the value of each."""
        parts = [(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.float32))]
        for index, (name, table) in enumerate(model.tables.items()):
            if table.sparse.names:
                users = np.flatnonzero(self.entries[:, index] >= 0)
                user, at = table.sparse_of(self.entries[users, index])
                names = table.sparse.name[at] + model.first_sparse[name]
                parts.append((users[user], names, table.sparse.value[at]))
        option, names, values = map(np.concatenate, zip(*parts, strict=True))
        return option, names, values

    def word_places(self) -> tuple[Array, ...]:
        """Return the option and position of every word."""
        return np.nonzero(np.arange(self.words.shape[1]) < self.length[:, None])

    def word_keys(self, factors: Factors) -> Array:
        """Return a hash of the chosen factors of each word: for one factor, its own hash."""
        keys = np.ascontiguousarray(self.words[:, :, factors[0]])
        for factor in factors[1:]:
            keys = extend_key(keys, self.words[:, :, factor])
        return keys

    def phrase_keys(self, factor: int) -> Array:
        keys = np.empty(len(self.group), np.uint64)
        _hash_phrases(self.words, self.length, factor, keys)
        return keys


@kernel
def _hash_phrases(words: Array, lengths: Array, factor: int, keys: Array) -> None:
    for option in range(len(keys)):
        key = EMPTY_KEY
        for position in range(lengths[option]):
            key = extend_key(key, words[option, position, factor])
        keys[option] = key


def ranks_within(owner: Array, scores: Array) -> Array:
    """Rank each score among those of the same owner: 0 for the best, ties in their given order."""
    order = np.lexsort((-scores, owner))
    runs = run_offsets(owner[order])
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - runs[owners_of(np.diff(runs))]
    return ranks
