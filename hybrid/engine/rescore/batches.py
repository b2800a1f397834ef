"""N-best lists as arrays, from any decoder."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of, owners_of
from hybrid.core.lists import Lists
from hybrid.core.sentences import Links, Sentences
from hybrid.core.translation import Translation
from hybrid.engine.decode.result import DecodedBatch
from hybrid.formats.factors import surface_of
from hybrid.formats.markup import words_outside_tags


class Batch(NamedTuple):
    lists: Lists
    scores: Array  # the decoder's
    features: dict[str, Array]  # the decoder's, each (n, n_scores)
    translations: Callable[[Array], list[Translation]]  # for some of the hypotheses


def batch_of_derivations(batch: DecodedBatch, lines: Sequence[str], phrases: bool) -> Batch:
    """Only the hypotheses that are chosen become objects."""
    found, features = batch.derivations, batch.model.features.by_name
    lists = Lists(_sources(lines), found.sentence, batch.sentences(), batch.links())
    named = {name: found.features[:, each.columns] for name, each in features.items()}

    def translations(rows: Array) -> list[Translation]:
        return [one for each in batch.take(rows).translations(phrases) for one in each]

    return Batch(lists, found.scores, named, translations)


def batch_of_translations(lists: list[list[Translation]], lines: Sequence[str]) -> Batch:
    flat = [one for each in lists for one in each]
    links = [one.links for one in flat]
    pairs = np.array([link for each in links for link in each], np.int32).reshape(-1, 2)
    arrays = Lists(
        _sources(lines),
        owners_of(np.array(list(map(len, lists)))),
        Sentences.encode(surface_of([one.text for one in flat])),
        Links(pairs[:, 0], pairs[:, 1], offsets_of(list(map(len, links)))),
    )
    sizes = {name: len(values) for one in flat for name, values in one.features.items()}
    features = {
        name: np.array([one.features.get(name, (0.0,) * size) for one in flat])
        for name, size in sizes.items()
    }
    scores = np.array([one.score for one in flat])
    return Batch(arrays, scores, features, lambda rows: [flat[row] for row in rows.tolist()])


def _sources(lines: Sequence[str]) -> Sentences:
    return Sentences.encode(surface_of([" ".join(words_outside_tags(line)) for line in lines]))
