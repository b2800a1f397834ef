"""A batch of input sentences for the chart: words between <s> and </s>, labels, and own rules."""

from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of
from hybrid.core.errors import InputError
from hybrid.core.ragged import Ragged
from hybrid.core.sentences import Sentences
from hybrid.engine.decode import feature as kinds
from hybrid.engine.decode.chart.model import ChartModel, Vocabulary
from hybrid.engine.decode.chart.table import TABLE, Grammar, describe
from hybrid.engine.decode.offers import offer_scores
from hybrid.engine.decode.source import Input, is_copied, read_line
from hybrid.engine.decode.tables import floored_log
from hybrid.formats.arpa import BEGIN, END
from hybrid.formats.factors import select_factors
from hybrid.formats.markup import Markup, Offer

NO_SYMBOL = -1
MARK = np.dtype([("end", "i4"), ("label", "i4")])


class Text(NamedTuple):
    """Positions run through the whole batch."""

    offsets: Array  # int64 (n_sentences + 1,)
    symbols: Array  # int32 (n_tables, n_positions), of each word in each table
    labels: Ragged  # MARK, by the position at which each starts
    # The batch's own rules are in a last table, by the position at which each starts.
    own_rules: Ragged  # int32, the end of each
    is_copy: Array  # bool, by own rule: whether it applies only if no table has the word


class ChartBatch:
    def __init__(self, model: ChartModel, given: Input) -> None:
        self._model, settings = model, model.settings
        markups = [_read(model, given, index) for index in range(len(given.lines))]
        ends = ["|".join([word] * len(settings.input_factors)) for word in (BEGIN, END)]
        words = Sentences.encode(" ".join([ends[0], *each.words, ends[1]]) for each in markups)
        columns = {
            factor: select_factors(words, [field], given.name, given.lines_before)
            for field, factor in enumerate(settings.input_factors)
        }
        self._fields = {
            factor: np.array(column.words, object)[column.tokens].tolist()
            for factor, column in columns.items()
        }
        firsts = (words.offsets[:-1] + 1).tolist()
        offers = [
            offer._replace(start=offer.start + first, end=offer.end + first)
            for markup, first in zip(markups, firsts, strict=True)
            for offer in markup.offers
        ]
        is_taken = np.zeros(len(words.tokens), bool)
        for offer in offers * (settings.xml_input != "inclusive"):
            is_taken[offer.start : offer.end] = True
        copies = [
            Offer(at, at + 1, self._copy(at), 0.0 if is_taken[at] else chance, label)
            for markup, first in zip(markups, firsts, strict=True)
            for at in range(first, first + len(markup.words))
            for label, chance in model.unknown_labels.items()
        ]
        self.rules = sorted([*offers, *copies], key=lambda rule: rule.start)
        is_offer = {id(offer) for offer in offers}
        starts = np.array([rule.start for rule in self.rules], np.int64)
        self.text = Text(
            words.offsets,
            np.where(is_taken, NO_SYMBOL, self._symbols()),
            self._labels(markups, firsts, len(is_taken)),
            Ragged(
                np.array([rule.end for rule in self.rules], np.int32),
                offsets_of(np.bincount(starts, minlength=len(is_taken))),
            ),
            np.array([id(rule) not in is_offer for rule in self.rules], bool),
        )
        self._make_own_table()

    def _copy(self, at: int) -> list[str]:
        fields = self._fields
        word = [fields[f][at] if f in fields else "UNK" for f in range(self._model.factor_count)]
        return ["|".join(word)] * is_copied(self._model.settings, word[0])

    def _symbols(self) -> Array:
        rows = []
        for table, known in zip(self._model.tables, self._model.source_words, strict=True):
            fields = zip(*(self._fields[factor] for factor in table.feature.input), strict=True)
            rows.append([known.get("|".join(word), NO_SYMBOL) for word in fields])
        return np.array(rows, np.int32)

    def _labels(self, markups: list[Markup], firsts: list[int], size: int) -> Ragged:
        known = self._model.labels
        marks = sorted(
            (first + start, first + end, known[label])
            for markup, first in zip(markups, firsts, strict=True)
            for start, end, label in markup.constituents
            if label in known
        )
        starts = np.array([mark[0] for mark in marks], np.int64)
        offsets = offsets_of(np.bincount(starts, minlength=size))
        return Ragged(np.array([mark[1:] for mark in marks], MARK), offsets)

    def _make_own_table(self) -> None:
        """Its rules score whole feature vectors. Each word and label is a symbol of its own."""
        model, features, is_copy = self._model, self._model.features, self.text.is_copy
        symbols = [word for rule in self.rules for word in [*rule.words, ""]]
        lengths = np.array([len(rule.words) for rule in self.rules], np.int32)
        starts = offsets_of(lengths + 1).astype(np.int32)
        self.words, own = model.spelt(symbols, tuple(range(model.factor_count)))
        if model.settings.mark_unknown:
            for at in starts[:-1][is_copy].tolist():
                self.words[at] = f"UNK{self.words[at]}"
        usual = next(iter(model.unknown_labels))
        own.target_label[starts[1:] - 1] = [
            model.labels[rule.label or usual] for rule in self.rules
        ]
        self.vocabulary = Vocabulary.join([model.vocabulary, own])
        chances = np.array([rule.probability for rule in self.rules])
        self.scores = offer_scores(features, chances) * ~is_copy[:, None]
        self.scores[:, features.columns_of(kinds.UNKNOWN_PENALTY)] = (
            floored_log(chances) * is_copy
        )[:, None]
        nothing, each = np.empty(0, np.int32), np.arange(len(lengths) + 1, dtype=np.int32)
        target = np.arange(len(symbols), dtype=np.int32)
        self._grammar = Grammar(
            nothing, nothing, each, starts, lengths, target, self.scores.ravel()
        )
        self.tables = np.concatenate([model.records, np.zeros(1, TABLE)])
        record = self.tables[-1]
        describe(record, self._grammar)
        record["base"], record["score_count"] = len(model.words), features.size
        record["limit"] = record["considered"] = 1


def _read(model: ChartModel, given: Input, index: int) -> Markup:
    markup, longest = read_line(model, given, index), model.records["span"].max()
    if len(markup.words) + 2 > longest:
        raise InputError(
            f"{given.place(index)}: has {len(markup.words)} words, but no rule may cover over "
            f"{longest} with <s> and </s>; split the line, or raise max-chart-span"
        )
    for label in {offer.label for offer in markup.offers} - {"", *model.labels}:
        raise InputError(
            f"{given.place(index)}: no rule has the offered label '{label}'; remove it"
        )
    return markup
