"""Everything that a chart system's ini names, loaded. It is read-only, so threads share it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of
from hybrid.core.errors import NeedsMoses
from hybrid.core.strings import hash_words
from hybrid.engine.decode import feature as kinds
from hybrid.engine.decode.beams import UNLIMITED
from hybrid.engine.decode.chart.table import TABLE, RuleTable, describe
from hybrid.engine.decode.model import BaseModel
from hybrid.engine.decode.settings import RULE_SPAN
from hybrid.formats.factors import Factors
from hybrid.formats.ini_entries import parse_integer
from hybrid.formats.moses_ini import MosesIni
from hybrid.formats.rules import ANY, labels_in
from hybrid.formats.unknown_labels import read_unknown_labels

ANY_LABEL = 0


class Vocabulary(NamedTuple):
    """The symbols of all tables, one table after another."""

    model_ids: Array  # int32 (n, n_language_models)
    printed: Array  # uint64 (n,), a hash of the factors that are printed
    source_label: Array  # int32 (n,), that a gap or a rule asks of the input
    target_label: Array  # int32 (n,)

    @classmethod
    def join(cls, parts: Sequence[Vocabulary]) -> Vocabulary:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class ChartModel(BaseModel):
    def __init__(self, ini: MosesIni, threads: int) -> None:
        super().__init__(ini)
        self._check_support(ini)
        self.tables = [RuleTable(path.steps[0], threads) for path in self.paths]
        self.unknown_labels = {ANY: 0.0}  # with the probability of each
        for entry in ini.entries("unknown-lhs")[:1]:
            self.unknown_labels = read_unknown_labels(ini.resolve(entry.text)) or {ANY: 0.0}
        labels: dict[str, int] = defaultdict(count().__next__)
        for label in ANY, *self.unknown_labels:
            _ = labels[label]
        self.words: list[str] = []  # as they are printed, by symbol
        self.vocabulary = Vocabulary.join([self._learn(table, labels) for table in self.tables])
        self.labels = dict(labels)
        self.source_words = [
            dict(zip(table.symbols[table.first_word :], count(table.first_word), strict=False))
            for table in self.tables
        ]
        self.records = self._records(ini)
        self.target_label_count = len(np.unique(self.vocabulary.target_label))

    def _check_support(self, ini: MosesIni) -> None:
        for feature in self.features.of_type(kinds.DISTORTION, kinds.REORDERING, kinds.OPERATIONS):
            raise feature.entry.error(f"a chart search has no {feature.type}; remove the feature")
        for path in self.paths:
            if len(path.steps) > 1 or path.backoff:
                raise NeedsMoses(
                    f"{ini.path}: in a chart search each path is one table that always applies; "
                    f"give {path.steps[-1].name} a path of its own, without back-off"
                )

    def _learn(self, table: RuleTable, labels: dict[str, int]) -> Vocabulary:
        words, vocabulary = self.spelt(table.symbols, table.feature.output)
        self.words += words
        for at, symbol in enumerate(table.symbols[: table.first_word]):
            named = labels_in(symbol)
            vocabulary.source_label[at] = labels[named[0]] if table.checks_labels else ANY_LABEL
            vocabulary.target_label[at] = labels[named[-1]]
        return vocabulary

    def spelt(self, words: Sequence[str], factors: Factors) -> tuple[list[str], Vocabulary]:
        """Return how target words with these factors are printed, and what else search needs."""
        rows = [word.split("|") for word in words]

        def column(factor: int) -> list[str]:
            at = factors.index(factor) if factor in factors else len(factors)
            return [row[at] if at < min(len(row), len(factors)) else "" for row in rows]

        columns = zip(*map(column, self.printed_factors), strict=True)
        printed = ["|".join(filter(None, fields)) for fields in columns]
        ids = np.empty((len(words), len(self.language_models)), np.int32)
        for at, feature in enumerate(self.features.of_type(kinds.LANGUAGE_MODEL)):
            ids[:, at] = self.loaded_models[at].ids(column(feature.output[0]))
        labels = (np.full(len(words), ANY_LABEL, np.int32) for _ in range(2))
        return printed, Vocabulary(ids, hash_words(printed), *labels)

    def _records(self, ini: MosesIni) -> Array:
        spans = [
            parse_integer(word, entry, "max-chart-span") or UNLIMITED
            for entry in ini.entries("max-chart-span")
            for word in entry.text.split()
        ]
        records = np.zeros(len(self.tables), TABLE)
        records["span"] = [*spans, *[RULE_SPAN] * len(records)][: len(records)]
        records["base"] = offsets_of([len(table.symbols) for table in self.tables])[:-1]
        for record, table in zip(records, self.tables, strict=True):
            describe(record, table.grammar)
            record["first_gap"], record["first_word"] = table.first_gap, table.first_word
            record["column"], record["score_count"] = table.feature.start, table.feature.size
            record["limit"] = table.feature.table_limit or UNLIMITED
            record["considered"] = record["limit"] if table.checks_labels else UNLIMITED
        return records
