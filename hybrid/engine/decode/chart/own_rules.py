"""The rules that a batch brings itself, as one more table: offers, and copies of unknown words."""

import numpy as np

from hybrid.core.arrays import Array, offsets_of
from hybrid.engine.decode import feature as kinds
from hybrid.engine.decode.chart.model import ChartModel, Vocabulary
from hybrid.engine.decode.chart.table import TABLE, Grammar, describe
from hybrid.engine.decode.compiling import floored_log
from hybrid.engine.decode.offers import offer_scores
from hybrid.formats.markup import Offer


class OwnRules:
    """Each rule is a source of its own, and each of its words and its label a symbol of its own."""

    def __init__(self, model: ChartModel, offers: list[Offer], copies: list[Offer]) -> None:
        rules = offers + copies
        order = np.argsort([rule.start for rule in rules], kind="stable")
        self.rules: list[Offer] = [rules[at] for at in order]
        self.is_copy = order >= len(offers)
        lengths = np.array([len(rule.words) for rule in self.rules], np.int32)
        starts = offsets_of(lengths + 1).astype(np.int32)
        self.words, own = self._spelt(model, starts)
        self.vocabulary = Vocabulary.join([model.vocabulary, own])
        nothing, each = np.empty(0, np.int32), np.arange(len(rules) + 1, dtype=np.int32)
        target, scores = np.arange(starts[-1], dtype=np.int32), self._scores(model).ravel()
        self._grammar = Grammar(nothing, nothing, each, starts, lengths, target, scores)
        self.tables = np.concatenate([model.records, np.zeros(1, TABLE)])
        record = self.tables[-1]
        describe(record, self._grammar)
        record["base"], record["score_count"] = len(model.words), model.features.size
        record["limit"] = record["considered"] = 1

    def _spelt(self, model: ChartModel, starts: Array) -> tuple[list[str], Vocabulary]:
        symbols = [word for rule in self.rules for word in [*rule.words, ""]]
        words, vocabulary = model.spelt(symbols, tuple(range(model.factor_count)))
        for at in starts[:-1][self.is_copy & model.settings.mark_unknown].tolist():
            words[at] = f"UNK{words[at]}"
        usual = next(iter(model.unknown_labels))
        labels = [model.labels[rule.label or usual] for rule in self.rules]
        vocabulary.target_label[starts[1:] - 1] = labels
        return words, vocabulary

    def _scores(self, model: ChartModel) -> Array:
        """Return a whole feature vector for each rule."""
        chances, is_copy = (
            np.array([rule.probability for rule in self.rules]),
            self.is_copy[:, None],
        )
        scores = offer_scores(model.features, chances) * ~is_copy
        penalties = floored_log(chances)[:, None] * is_copy
        scores[:, model.features.columns_of(kinds.UNKNOWN_PENALTY)] = penalties
        return scores
