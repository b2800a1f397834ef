"""Tables as the decoder holds them: unpruned arrays, compiled once and mapped into memory."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, owners_of, ranges
from hybrid.core.cache import compiled
from hybrid.core.strings import Strings, extend_key, find_hashes
from hybrid.engine.decode.compiling import compile_pairs, compile_phrases, floored_log
from hybrid.engine.decode.feature import GENERATION, Feature
from hybrid.formats.table_parsing import ABSENT, UNSPLIT, TableShape

_SAMPLE = 100_000


class Entries(NamedTuple):
    """The target sides of a table, those of each source phrase together."""

    scores: Array  # float32 (n, n_scores), natural logarithms
    word_start: Array  # int64 (n,), into `words`
    length: Array  # int32 (n,)
    words: Array  # uint64 (n_words, n_output_factors), hashes


class SparseScores(NamedTuple):
    names: list[str]
    offsets: Array  # int64, by entry; empty if the table has no sparse scores
    name: Array  # int32, an index into `names`
    value: Array  # float32


class Spelling(NamedTuple):
    hashes: Array  # uint64, ascending
    words: Strings


class PhraseTable:
    """A phrase table, or a generation table: one whose phrases are single target words."""

    def __init__(self, feature: Feature, threads: int) -> None:
        self.feature = feature
        shape = TableShape(
            len(feature.input), len(feature.output), feature.size, feature.type == GENERATION
        )
        arrays = compiled(compile_phrases, feature.path, shape, name=feature.name, threads=threads)
        self._arrays = arrays
        self.entries = Entries(*(arrays[field] for field in Entries._fields))
        self.spelling = Spelling(arrays["spelt"], Strings(arrays["letters"], arrays["offsets"]))
        self.longest_source, self.longest_target = arrays["longest"].tolist()
        names = self.spelling.words.pick(np.searchsorted(arrays["spelt"], arrays["sparse_names"]))
        self.sparse = SparseScores(
            names, *(arrays[f"sparse_{key}"] for key in SparseScores._fields[1:])
        )
        self.lines = arrays["line"]  # of each entry in the file
        # For the latest weights: the entries within the limit, by the source's first entry.
        self.best_entries = lru_cache(1)(lambda weights: dict[int, Array]())

    def look_up(self, source_keys: Array) -> tuple[Array, Array]:
        """Return the first entry of each source phrase, and how many it has."""
        found = find_hashes(self._arrays["source_keys"], source_keys)
        bounds = self._arrays["first_entry"]
        return bounds[found], np.where(found < 0, 0, bounds[found + 1] - bounds[found])

    def links(self, entries: Array) -> tuple[Array, Array]:
        """Return the (source, target) links of the entries, and how many each has."""
        starts, counts = self._arrays["link_start"][entries], self._arrays["link_count"][entries]
        return self._arrays["links"][ranges(starts, counts)], counts

    def sparse_of(self, entries: Array) -> tuple[Array, Array]:
        """Return the place in `entries` and in `self.sparse` of each of their sparse scores."""
        starts = self.sparse.offsets[entries]
        counts = self.sparse.offsets[entries + 1] - starts
        return owners_of(counts), ranges(starts, counts)


class ReorderingTable:
    def __init__(self, feature: Feature, threads: int) -> None:
        assert feature.reordering
        self.feature = feature
        self._sees_target = feature.reordering.condition == "fe"
        self.shape = shape = TableShape(
            UNSPLIT, UNSPLIT if self._sees_target else ABSENT, feature.size
        )
        arrays = compiled(compile_pairs, feature.path, shape, name=feature.name, threads=threads)
        self._keys, self._scores = arrays["keys"], arrays["scores"]
        self._missing = floored_log(np.array(feature.default_scores or 1.0))

    def find(self, source_keys: Array, target_keys: Array) -> Array:
        """Return the index of each pair, or -1."""
        return find_hashes(self._keys, extend_key(source_keys, target_keys * self._sees_target))

    def typical_scores(self) -> Array:
        """Return the probabilities that cost what an entry costs on average."""
        sample = self._scores[:_SAMPLE]  # in order of hash, and so at random
        return np.exp(sample.sum(axis=0, dtype=np.float64) / max(len(sample), 1))

    def scores(self, source_keys: Array, target_keys: Array) -> Array:
        found = self.find(source_keys, target_keys)
        if not len(self._scores):
            return np.full((len(found), self.feature.size), self._missing, np.float32)
        scores = self._scores.take(found, axis=0)
        scores[found < 0] = self._missing
        return scores
