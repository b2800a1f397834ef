"""Decoding long n-best lists, and ranking them again with further scores."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import ThreadpoolController

from hybrid.core.arrays import Array
from hybrid.core.lists import LENGTH, Scorer
from hybrid.core.translation import Translation
from hybrid.engine.backends import AnyDecoder
from hybrid.engine.decode.decoder import Decoded, Decoder
from hybrid.engine.decode.feature import UNKNOWN_PENALTY
from hybrid.engine.decode.options import ranks_within
from hybrid.engine.decode.result import DecodedBatch
from hybrid.engine.decode.source import Input
from hybrid.engine.rescore.batches import Batch, batch_of_derivations, batch_of_translations
from hybrid.formats.ini_editing import current_weights
from hybrid.formats.moses_ini import MosesIni
from hybrid.formats.rescoring import Weights, rescoring_weights

_LINES_AT_ONCE = 100


class Rescorer:
    """A hypothesis's new score is the decoder's, plus further scores and corrections of its
    features, by `weights`. The ini has them once it is tuned."""

    def __init__(self, ini: MosesIni, scorers: Sequence[Scorer]) -> None:
        self._scorers, self._libraries = scorers, ThreadpoolController()
        self.list_size = max(scorer.list_size for scorer in scorers)
        stated = current_weights(ini)
        lines = (line for line in ini.features() if line.type != UNKNOWN_PENALTY)
        self.scale = sum(abs(each) for line in lines for each in stated.get(line.name, [1])) or 1
        defaults: dict[str, float] = defaultdict(float)
        for name, weight in (item for scorer in scorers for item in scorer.weights.items()):
            defaults[name] += self.scale * weight
        self.defaults: Weights = {name: (weight,) for name, weight in defaults.items()}
        self.weights = self.defaults | rescoring_weights(ini)

    def lists(
        self, decoder: AnyDecoder, given: Input, size: int, phrases: bool
    ) -> list[list[Translation]]:
        def best(batch: Batch, _: int) -> list[list[Translation]]:
            sentence, totals = batch.lists.sentence, self._totals(batch)
            rows = np.flatnonzero(ranks_within(sentence, totals) < size)
            rows = rows[np.lexsort((-totals[rows], sentence[rows]))]
            lists: list[list[Translation]] = [[] for _ in batch.lists.sources.lengths]
            for row, found in zip(rows.tolist(), batch.translations(rows), strict=True):
                further = {
                    name: tuple(values[row].tolist()) for name, values in batch.features.items()
                }
                scored = replace(found, score=float(totals[row]), features=found.features | further)
                lists[sentence[row]].append(scored)
            return lists

        parts = self.map_batches(best, decoder, given, max(size, self.list_size), phrases)
        return [each for part in parts for each in part]

    def map_batches[Result](
        self,
        finish: Callable[[Batch, int], Result],
        decoder: AnyDecoder,
        given: Input,
        size: int,
        phrases: bool = False,
    ) -> list[Result]:
        """Return `finish(batch, lines before it)` for each batch, whose features are complete."""

        def scored(batch: Batch, lines_before: int) -> Result:
            further = {LENGTH: batch.lists.targets.lengths}
            for scorer in self._scorers:
                further |= scorer.scores(batch.lists)
            columns = {name: each[:, None].astype(float) for name, each in further.items()}
            return finish(batch._replace(features=batch.features | columns), lines_before)

        def of_decoded(found: Decoded, lines_before: int) -> Result:
            first = lines_before - given.lines_before
            lines = given.lines[first : first + found.derivations.sentence[-1] + 1]
            if isinstance(found, DecodedBatch):
                return scored(batch_of_derivations(found, lines, phrases), first)
            return scored(batch_of_translations(found.translations(True), lines), first)

        with self._libraries.limit(limits=1):  # batches already have a thread each
            if isinstance(decoder, Decoder):
                return list(decoder.map_batches(of_decoded, given, size))
            return [scored(*each) for each in _batches(decoder.lists(given, size, True), given)]

    def _totals(self, batch: Batch) -> Array:
        totals = batch.scores.copy()
        for name in filter(batch.features.__contains__, self.weights):
            # A table that was filled up has gained a score.
            for weight, values in zip(self.weights[name], batch.features[name].T, strict=False):
                totals += weight * values
        return totals


def _batches(lists: list[list[Translation]], given: Input) -> Iterator[tuple[Batch, int]]:
    for first in range(0, len(lists), _LINES_AT_ONCE):
        own = slice(first, first + _LINES_AT_ONCE)
        yield batch_of_translations(lists[own], given.lines[own]), first
