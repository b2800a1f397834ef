"""The decoder's Python face."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from hybrid.core.arrays import Array
from hybrid.core.budget import Memory, limited
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.core.threads import map_in_threads, thread_count
from hybrid.core.translation import Translation
from hybrid.engine.decode.beams import CHART_BEAMS, OPERATION_BEAMS, PHRASE_BEAMS, Request
from hybrid.engine.decode.chart.model import ChartModel
from hybrid.engine.decode.chart.result import DecodedChart
from hybrid.engine.decode.chart.run import ChartSearcher
from hybrid.engine.decode.feature import OPERATIONS
from hybrid.engine.decode.model import Model
from hybrid.engine.decode.result import DecodedBatch
from hybrid.engine.decode.search.run import Searcher
from hybrid.engine.decode.source import Input
from hybrid.engine.decode.weighting import Weighting
from hybrid.formats.moses_ini import MosesIni
from hybrid.formats.text import as_lines

type Decoded = DecodedBatch | DecodedChart

# A batch shares the lookups of its repeated phrases, and is one task for one thread.
_LARGEST_BATCH, _SMALLEST_BATCH = 8000, 200  # characters


class Decoder:
    """A loaded moses.ini that translates prepared text. Threads may share it."""

    def __init__(self, ini: MosesIni, threads: int | None = None) -> None:
        self.threads = thread_count(threads)
        model = ChartModel(ini, self.threads) if ini.is_chart else Model(ini, self.threads)
        self.model = model
        self._searcher = ChartSearcher(model) if isinstance(model, ChartModel) else Searcher(model)
        self._beams = CHART_BEAMS if ini.is_chart else PHRASE_BEAMS
        if model.features.of_type(OPERATIONS):
            self._beams = OPERATION_BEAMS
        self._weighting = Weighting.of(self.model.features, self.model.features.weights)

    @classmethod
    def load(
        cls,
        ini: Name,
        *,
        memory: Memory = None,
        threads: int | None = None,
        **flags: object,
    ) -> Decoder:
        """Load an ini. `flags` are Moses's, with underscores, as in `distortion_limit=0`."""
        values = {
            name.replace("_", "-"): [
                *map(str, value if isinstance(value, list | tuple) else [value])
            ]
            for name, value in flags.items()
        }
        with limited(memory):
            return cls(MosesIni.read(Path(ini)).with_flags(values), threads)

    @property
    def weights(self) -> dict[str, tuple[float, ...]]:
        return self.model.features.named(self.model.features.weights.tolist())

    def decode(self, lines: Iterable[str], *, phrases: bool = False) -> list[Translation]:
        """Return the best translation of each line; with `phrases`, segmented and linked."""
        return [best for (best,) in self.n_best(lines, 1, phrases=phrases)]

    def n_best(
        self,
        lines: Iterable[str],
        size: int,
        *,
        distinct: bool = True,
        phrases: bool = False,
        weights: Mapping[str, Sequence[float]] | None = None,
    ) -> list[list[Translation]]:
        """Return up to `size` translations of each line, best first.

        `weights` replaces the ini's weights of the features that it names, for this call.
        """
        vector = self.model.features.vector(weights) if weights else None
        return self.lists(Input(as_lines(lines)), size, phrases, distinct, vector)

    def lists(
        self,
        given: Input,
        size: int,
        phrases: bool,
        distinct: bool = True,
        weights: Array | None = None,
    ) -> list[list[Translation]]:
        batches = self.map_batches(
            lambda batch, _: batch.translations(phrases), given, size, distinct, weights
        )
        return [translations for batch in batches for translations in batch]

    def map_batches[Result](
        self,
        finish: Callable[[Decoded, int], Result],
        given: Input,
        size: int = 1,
        distinct: bool = True,
        weights: Array | None = None,
        for_tuning: bool = False,
    ) -> Iterator[Result]:
        """Decode in threads, and yield `finish(batch, lines before it)` for each batch in order.

        The search `for_tuning` is narrow, whatever the ini says.
        """
        if size < 1:
            raise InputError(f"the n-best size is {size}; give 1 or more")
        model = self.model
        weighting = self._weighting if weights is None else Weighting.of(model.features, weights)
        best, lists, tuning = (beam.scaled(weighting.scale) for beam in self._beams)
        beam = model.settings.beam or (best if size == 1 else lists).with_effort(
            model.settings.effort
        )
        request = Request(weighting, beam.within(tuning) if for_tuning else beam, size, distinct)

        def decode_batch(part: Input) -> Result:
            return finish(self._searcher.decode(part, request), part.lines_before)

        parts = _batches(given, self.threads)
        return map_in_threads(decode_batch, parts, self.threads if len(parts) > 1 else 1)


def _batches(given: Input, threads: int) -> list[Input]:
    """Cut the input, more finely towards its end so that the threads finish together."""
    sizes = [len(line) + 1 for line in given.lines]
    parts, first, filled, left = [], 0, 0, sum(sizes)
    for end, size in enumerate(sizes, 1):
        filled += size
        if filled >= min(_LARGEST_BATCH, max(_SMALLEST_BATCH, left // threads)) or end == len(
            sizes
        ):
            parts.append(Input(given.lines[first:end], given.name, given.lines_before + first))
            first, filled, left = end, 0, left - filled
    return parts


def decode(
    ini: Name, lines: Iterable[str], *, threads: int | None = None, **flags: Any
) -> list[Translation]:
    """Translate prepared lines with a moses.ini. `Decoder` keeps it loaded, and does more."""
    return Decoder.load(ini, threads=threads, **flags).decode(lines, phrases=True)
