"""Feed-forward (Bengio et al., 2003) and LSTM (Sundermeyer et al., 2012) language models.

They have the vocabulary that a Kneser-Ney model of the same text has, so perplexities compare.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from hybrid.core.archive import read_archive, write_archive
from hybrid.core.arrays import Array, offsets_of, owners_of, ranges
from hybrid.core.sentences import Sentences, split_words
from hybrid.engine.neural import fitting
from hybrid.engine.neural.symbols import BEGIN, PAD, UNKNOWN, Symbols, batches, padded
from hybrid.engine.neural_settings import Effort, LanguageModelKind

_WIDTH, _DROPOUT = 256, 0.25
_HISTORY, _WINDOW_EMBEDDING = 4, 128  # of the feed-forward model, which is thus a 5-gram
_CLUSTERS = (1000, 5000)  # of the hierarchical softmax: where rarer words begin
_HIDDEN_SHARE = 0.02  # of the words in a history, so that unknown ones are no surprise
_SCHEDULE = fitting.Schedule(rate=4e-3, decay=0.1, batch_tokens=1024)


class _Network(nn.Module):
    def __init__(self, kind: str, size: int) -> None:
        super().__init__()
        self.is_recurrent = kind == "lstm"
        self.embedding = nn.Embedding(size, _WIDTH if self.is_recurrent else _WINDOW_EMBEDDING)
        nn.init.normal_(self.embedding.weight, std=0.2)
        self.hidden: nn.Module = (
            nn.LSTM(_WIDTH, _WIDTH, batch_first=True)
            if self.is_recurrent
            else nn.Sequential(nn.Linear(_HISTORY * _WINDOW_EMBEDDING, _WIDTH), nn.Tanh())
        )
        self.dropout = nn.Dropout(_DROPOUT)
        cuts = [cut for cut in _CLUSTERS if cut < size] or [size - 1]
        self.softmax = nn.AdaptiveLogSoftmaxWithLoss(_WIDTH, size, cuts, 2.0, head_bias=True)

    def forward(self, sentences: Tensor) -> Tensor:
        """Return the log probability of each word after the first, row after row."""
        history, wanted = sentences[:, :-1], sentences[:, 1:]
        if self.training:
            history = history.masked_fill(torch.rand(history.shape) < _HIDDEN_SHARE, UNKNOWN)
        if self.is_recurrent:
            states = self.hidden(self.dropout(self.embedding(history)))[0]
        else:
            windows = nn.functional.pad(history, (_HISTORY - 1, 0), value=BEGIN)
            states = self.embedding(windows.unfold(1, _HISTORY, 1)).flatten(2)
            states = self.hidden(self.dropout(states))
        return self.softmax(self.dropout(states[wanted != PAD]), wanted[wanted != PAD]).output


class _Saved(NamedTuple):
    format: int
    kind: str
    words: list[str]
    parameters: Array


class NeuralLanguageModel:
    def __init__(self, kind: str, symbols: Symbols, network: _Network) -> None:
        self._kind, self._symbols, self._network = kind, symbols, network

    @classmethod
    def train(
        cls, lines: Sequence[str], kind: LanguageModelKind, effort: Effort, threads: int
    ) -> NeuralLanguageModel:
        fitting.start(threads)
        symbols = Symbols.of(map(split_words, lines))
        sentences = [symbols.encode(split_words(line)) for line in lines]
        network = _Network(kind, len(symbols))

        def loss_of(rows: list[int]) -> Tensor:
            return -network(padded([sentences[row] for row in rows])).sum()

        fitting.fit(network, loss_of, [len(each) - 1 for each in sentences], _SCHEDULE, effort)
        return cls(kind, symbols, network)

    @classmethod
    def load(cls, path: Path) -> NeuralLanguageModel:
        saved = read_archive(path, _Saved)
        symbols = Symbols(saved.words)
        network = _Network(saved.kind, len(symbols))
        return cls(
            saved.kind, symbols, fitting.restored(network, saved.parameters, saved.format, path)
        )

    def save(self, path: Path) -> None:
        parameters = fitting.parameters_of(self._network)
        write_archive(
            path, _Saved(fitting.FORMAT_VERSION, self._kind, self._symbols.words, parameters)
        )

    def word_scores(self, text: Sentences) -> Array:
        """Return the log10 probability of each word and each end, or NaN for an unknown word."""
        sentences = [self._symbols.encode(split_words(line)) for line in text.decode()]
        lengths = text.lengths + 1
        offsets, scores = offsets_of(lengths), np.empty(lengths.sum())
        with torch.inference_mode():
            for rows in batches(lengths.tolist(), 4 * _SCHEDULE.batch_tokens):
                found = self._network(padded([sentences[row] for row in rows])).numpy()
                scores[ranges(offsets[rows], lengths[rows])] = found / np.log(10)
        is_unknown = [word == UNKNOWN for each in sentences for word in each[1:]]
        return np.where(is_unknown, np.nan, scores)

    def scores(self, text: Sentences) -> Array:
        """Return each sentence's natural log probability. An unknown word is like a rare one."""
        rare = -np.log(len(self._symbols) * 10.0)
        scores = np.nan_to_num(self.word_scores(text) * np.log(10), nan=rare)
        return np.bincount(owners_of(text.lengths + 1), scores, len(text.lengths))
