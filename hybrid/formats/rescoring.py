"""The weights of rescoring. They are a comment in the moses.ini, which Moses skips.

So each copy of an ini keeps the rescoring weights that were tuned with its own.
"""

from collections.abc import Sequence
from itertools import zip_longest

from hybrid.formats.ini_entries import Entry, parse_weights, weight_line
from hybrid.formats.moses_ini import MosesIni

type Weights = dict[str, tuple[float, ...]]

_MARK = "# hybrid rescoring: "


def rescoring_weights(ini: MosesIni) -> Weights:
    entries = [
        Entry(line.removeprefix(_MARK), f"{ini.path}:{row + 1}", row)
        for row, line in enumerate(ini.lines)
        if line.startswith(_MARK)
    ]
    stated = parse_weights(entries).items()
    return {name: tuple(each or 0.0 for each in values) for name, (_, values) in stated}


def with_rescoring_weights(ini: MosesIni, weights: Weights) -> MosesIni:
    kept = [line for line in ini.lines if not line.startswith(_MARK)]
    rounded = {name: [float(f"{each:g}") for each in values] for name, values in weights.items()}
    added = [_MARK + weight_line(name, values) for name, values in rounded.items() if any(values)]
    return MosesIni.parse([*kept, *added], ini.path)


def corrected(own: Sequence[float], further: Sequence[float] | None) -> tuple[float, ...]:
    """Return a feature's weights in rescoring: the decoder's `own`, plus its further ones."""
    return tuple(map(sum, zip_longest(own, further or (), fillvalue=0.0)))
