"""A batch of input sentences for the chart: words between <s> and </s>, labels, and own rules."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of
from hybrid.core.errors import InputError
from hybrid.core.ragged import Ragged
from hybrid.core.sentences import Sentences
from hybrid.engine.decode.chart.model import ChartModel
from hybrid.engine.decode.chart.own_rules import OwnRules
from hybrid.engine.decode.source import Input, is_copied, read_line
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
        self._model, factors = model, model.settings.input_factors
        markups = [_read(model, given, index) for index in range(len(given.lines))]
        begin, end = ("|".join([word] * len(factors)) for word in (BEGIN, END))
        words = Sentences.encode(" ".join([begin, *each.words, end]) for each in markups)
        self._fields = {}  # by factor: that of each position
        for field, factor in enumerate(factors):
            column = select_factors(words, [field], given.name, given.lines_before)
            self._fields[factor] = np.array(column.words, object)[column.tokens].tolist()
        self._sentences = list(zip(markups, (words.offsets[:-1] + 1).tolist(), strict=True))
        offers = [
            offer._replace(start=offer.start + first, end=offer.end + first)
            for markup, first in self._sentences
            for offer in markup.offers
        ]
        is_taken = np.zeros(len(words.tokens), bool)
        for offer in offers * (model.settings.xml_input != "inclusive"):
            is_taken[offer.start : offer.end] = True
        self.own = OwnRules(model, offers, list(self._copies(is_taken)))
        self.text = Text(
            words.offsets,
            np.where(is_taken, NO_SYMBOL, self._symbols()),
            _by_start(self._labels(), MARK, len(is_taken)),
            _by_start([rule[:2] for rule in self.own.rules], np.dtype("i4"), len(is_taken)),
            self.own.is_copy,
        )

    def _copies(self, is_taken: Array) -> Iterator[Offer]:
        """Words that an offer has taken keep theirs as a last resort, in case offers overlap."""
        model, fields = self._model, self._fields
        for markup, first in self._sentences:
            for at in range(first, first + len(markup.words)):
                word = [fields[f][at] if f in fields else "UNK" for f in range(model.factor_count)]
                words = ["|".join(word)] * is_copied(model.settings, word[0])
                for label, chance in model.unknown_labels.items():
                    yield Offer(at, at + 1, words, 0.0 if is_taken[at] else chance, label)

    def _symbols(self) -> Array:
        rows = []
        for table, known in zip(self._model.tables, self._model.source_words, strict=True):
            fields = zip(*(self._fields[factor] for factor in table.feature.input), strict=True)
            rows.append([known.get("|".join(word), NO_SYMBOL) for word in fields])
        return np.array(rows, np.int32)

    def _labels(self) -> list[tuple[int, tuple[int, int]]]:
        known = self._model.labels
        return sorted(
            (first + start, (first + end, known[label]))
            for markup, first in self._sentences
            for start, end, label in markup.constituents
            if label in known
        )


def _by_start(items: Sequence[tuple], kind: np.dtype, size: int) -> Ragged:
    """`items` are pairs of a position and a value, in order of position."""
    counts = np.bincount(np.array([start for start, _ in items], np.int64), minlength=size)
    return Ragged(np.array([value for _, value in items], kind), offsets_of(counts))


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
