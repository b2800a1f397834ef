"""A neural translation model of prepared text: a Transformer over subwords."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from hybrid.core.archive import read_archive
from hybrid.core.arrays import Array, run_offsets
from hybrid.core.errors import InputError
from hybrid.core.lists import Lists
from hybrid.core.sentences import split_words
from hybrid.engine.neural import fitting
from hybrid.engine.neural.searching import beam_search, score_hypotheses
from hybrid.engine.neural.symbols import PAD, Symbols, batches, padded
from hybrid.engine.neural.transformer import Transformer
from hybrid.engine.neural_settings import Effort
from hybrid.engine.prepare.subwords import Subwords, joined, word_counts
from hybrid.formats.sentence_breaks import cuts_of
from hybrid.formats.text import require_file

_MERGES = 4000
_LONGEST = 160  # subwords of a training sentence
_SMOOTHING = 0.1
_SCHEDULE = fitting.Schedule(rate=5e-3, decay=0.1, batch_tokens=1024)
_REMEMBERED_WORDS = 1 << 18


class SavedTranslation(NamedTuple):
    format: int
    codes: list[str]
    words: list[str]
    parameters: Array


class NeuralTranslation:
    def __init__(self, subwords: Subwords, symbols: Symbols, network: Transformer) -> None:
        self._subwords, self._symbols, self._network = subwords, symbols, network
        self._pieces = lru_cache(_REMEMBERED_WORDS)(subwords.pieces)

    @classmethod
    def train(
        cls, sources: Sequence[str], targets: Sequence[str], effort: Effort, threads: int
    ) -> NeuralTranslation:
        fitting.start(threads)
        counts = word_counts([*sources, *targets])
        subwords = Subwords.learn(counts, _MERGES)
        symbols = Symbols.of(map(subwords.pieces, counts))
        model = cls(subwords, symbols, network := Transformer(len(symbols)))
        pairs = [
            pair
            for pair in zip(map(model._encode, sources), map(model._encode, targets), strict=True)
            if all(2 < len(side) <= _LONGEST for side in pair)
        ]
        if not pairs:
            raise InputError(f"no training pair has 1 to {_LONGEST} subwords on both sides")

        def loss_of(rows: list[int]) -> Tensor:
            given, made = (padded([pairs[row][side] for row in rows]) for side in range(2))
            positions, wanted = torch.arange(made.shape[1] - 1), made[:, 1:]
            earlier = positions <= positions[:, None]
            states = network.decode(network.encode(given), made[:, :-1], positions, earlier)[0]
            logits, wanted = network.logits(states[wanted != PAD]), wanted[wanted != PAD]
            return functional.cross_entropy(
                logits, wanted, reduction="sum", label_smoothing=_SMOOTHING
            )

        matrices = [each for each in network.parts.parameters() if each.ndim == 2]
        lengths = [len(pair[1]) - 1 for pair in pairs]
        fitting.fit(network, loss_of, lengths, _SCHEDULE, effort, matrices)
        return model

    @classmethod
    def restore(cls, saved: SavedTranslation, path: Path) -> NeuralTranslation:
        symbols = Symbols(saved.words)
        network = fitting.restored(Transformer(len(symbols)), saved.parameters, saved.format, path)
        return cls(Subwords(saved.codes), symbols, network)

    @classmethod
    def load(cls, path: Path) -> NeuralTranslation:
        return cls.restore(read_archive(require_file(path), SavedTranslation), path)

    def saved(self) -> SavedTranslation:
        parameters = fitting.parameters_of(self._network)
        spelling = self._subwords.codes, self._symbols.words
        return SavedTranslation(fitting.FORMAT_VERSION, *spelling, parameters)

    def translate(self, lines: Sequence[str], threads: int) -> list[str]:
        """Translate each line sentence by sentence."""
        torch.set_num_threads(threads)
        pieces = list(map(_sentences, lines))
        found = iter(self._translate([each for own in pieces for each in own]))
        return [" ".join(islice(found, len(own))) for own in pieces]

    def _translate(self, lines: Sequence[str]) -> list[str]:
        sources, output = list(map(self._encode, lines)), [""] * len(lines)
        for rows in batches(list(map(len, sources)), _SCHEDULE.batch_tokens // 2):
            found = beam_search(self._network, padded([sources[row] for row in rows]))
            for row, ids in zip(rows, found, strict=True):
                output[row] = " ".join(joined(self._symbols.decode(ids))[0]) * bool(lines[row])
        return output

    def scores(self, lists: Lists) -> Array:
        """Return each hypothesis's log probability."""
        torch.set_num_threads(1)  # each batch of lists has a thread already
        targets = list(map(self._encode, lists.targets.decode()))
        bounds = pairwise(run_offsets(lists.sentence).tolist())
        found = (
            score_hypotheses(self._network, self._encode(source), targets[first:end])
            for source, (first, end) in zip(lists.sources.decode(), bounds, strict=True)
        )
        return np.concatenate(list(found))

    def _encode(self, line: str) -> list[int]:
        return self._symbols.encode(one for word in split_words(line) for one in self._pieces(word))


def _sentences(line: str) -> list[str]:
    words = split_words(line)
    bounds = pairwise([0, *cuts_of(words), len(words)])
    return [" ".join(words[start:end]) for start, end in bounds]
