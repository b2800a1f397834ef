"""One choice of transfer: a dictionary model and a maximum-entropy model, interpolated."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hybrid.core.arrays import Array, find_sorted, offsets_of, owners_of, ranges
from hybrid.core.strings import extend_key
from hybrid.linguistics.transfer.forest import Columns, hashed
from hybrid.linguistics.transfer.maxent import Candidates, Maxent

_DICTIONARY_SHARE = 0.1
_UNSEEN = 0.02  # the chance that a copy has without being in the dictionary
_COPY = hashed(["\0copy"])[0]

type Ranked = list[tuple[str, float]]  # values with the logarithms of their chances, best first


class Design(NamedTuple):
    keys: list[str]  # templates, each of which looks up candidates in the dictionary
    templates: list[str]
    width: int = 8  # candidates for each key


class Choices(NamedTuple):
    """The candidates of each example."""

    offsets: Array
    values: list[str]
    chances: Array

    def best(self, count: int, floor: float, weight: float = 1.0) -> list[Ranked]:
        """Keep `count` of each that have `floor` times the best chance, with weighted scores."""
        owners = owners_of(np.diff(self.offsets))
        order = np.lexsort((-self.chances, owners))
        firsts = self.offsets[owners]
        chances = self.chances[order]
        kept = (np.arange(len(order)) - firsts < count) & (chances >= floor * chances[firsts])
        values = map(self.values.__getitem__, order[kept].tolist())
        pairs = list(zip(values, (weight * np.log(chances[kept])).tolist(), strict=True))
        ends = offsets_of(np.bincount(owners[kept], minlength=len(self.offsets) - 1))
        return [pairs[start:end] for start, end in pairwise(ends.tolist())]


class Dictionary(NamedTuple):
    key_templates: list[str]
    keys: Array  # uint64, sorted
    totals: Array  # of each key, before pruning
    offsets: Array  # of each key's entries
    entries: Array  # indices into `values`
    counts: Array
    values: list[str]
    labels: Array  # uint32 (n_values, 2): each value, and its first field

    @classmethod
    def learn(cls, design: Design, columns: Columns, values: list[str], right: Array) -> Dictionary:
        keys, rows = np.unique(_keys(design.keys, columns), return_inverse=True)
        pairs = rows.ravel() * len(values) + np.tile(right, len(design.keys))
        pairs, counts = np.unique(pairs, return_counts=True)
        rows, entries = np.divmod(pairs, len(values))
        order, sizes = np.lexsort((-counts, rows)), np.bincount(rows)
        widths = np.minimum(sizes, design.width)
        kept = order[ranges(offsets_of(sizes)[:-1], widths)]
        kinds = (
            value.partition("|")[0] if "|" in value else "\0" * bool(value) for value in values
        )
        labels = np.column_stack([hashed(values), ~hashed(kinds)])
        totals = np.bincount(rows, counts)
        return cls(
            design.keys,
            keys,
            totals,
            offsets_of(widths),
            entries[kept],
            counts[kept],
            values,
            labels,
        )

    def counts_under(self, template: str, key: str) -> dict[str, int]:
        """Return the values that a key of one column has, with their counts."""
        keys = _keys(self.key_templates, lambda _: hashed([key]))
        (row,) = find_sorted(self.keys, keys[self.key_templates.index(template)])
        own = slice(self.offsets[row], self.offsets[row + 1] * (row >= 0))
        return {
            self.values[v]: n
            for v, n in zip(self.entries[own], self.counts[own].tolist(), strict=True)
        }

    def look_up(self, columns: Columns, own: Array | None) -> tuple[Array, Array, Array, int]:
        """Return examples, values and chances, and the number of examples.

        In training an example's `own` value is left out, or rare words would seem easy.
        """
        keys = _keys(self.key_templates, columns)
        rows = find_sorted(self.keys, keys.ravel())
        sizes = np.where(rows < 0, 0, self.offsets[rows + 1] - self.offsets[rows])
        at, asking = ranges(self.offsets[rows], sizes), owners_of(sizes)
        examples, values = asking % keys.shape[1], self.entries[at]
        counts = self.counts[at] - (0 if own is None else values == own[examples])
        return examples, values, counts / (self.totals[rows][asking] + (own is None)), keys.shape[1]


def _keys(templates: Sequence[str], columns: Columns) -> Array:
    keys = []
    for number, template in enumerate(templates, 1):
        cells = [columns(name).astype(np.uint64) for name in template.split()]
        keys.append(np.full(len(cells[0]), number, np.uint64))
        for each in cells:
            keys[-1] = extend_key(keys[-1], each)
    return np.stack(keys)


class Chooser(NamedTuple):
    dictionary: Dictionary
    maxent: Maxent

    @classmethod
    def fit(
        cls, design: Design, columns: Columns, answers: list[str], copies: list[str] | None = None
    ) -> Chooser:
        """Each example also has a default among its candidates: its copy, or else no value."""
        numbers = {value: at for at, value in enumerate(dict.fromkeys(["", *answers]))}
        right = np.fromiter(map(numbers.__getitem__, answers), np.int64, len(answers))
        dictionary = Dictionary.learn(design, columns, list(numbers), right)
        candidates, values = _candidates(dictionary, columns, copies, right)
        places = candidates.places_of(values, right)
        return cls(dictionary, Maxent.fit(design.templates, columns, candidates, places))

    def choose(self, columns: Columns, copies: list[str] | None = None) -> Choices:
        candidates, values = _candidates(self.dictionary, columns, copies, None)
        chances = (1 - _DICTIONARY_SHARE) * self.maxent.chances(columns, candidates)
        chances += _DICTIONARY_SHARE * np.exp(candidates.priors)
        known = self.dictionary.values
        owners = candidates.owners.tolist()
        words = [
            known[value] if value < len(known) else copies[owner]  # type: ignore[index]
            for value, owner in zip(values.tolist(), owners, strict=True)
        ]
        return Choices(candidates.offsets, words, chances)


def _candidates(
    dictionary: Dictionary, columns: Columns, copies: list[str] | None, own: Array | None
) -> tuple[Candidates, Array]:
    """Return them with their values. A copy that is no known value has the next number."""
    examples, values, chances, count = dictionary.look_up(columns, own)
    size, defaults = len(dictionary.values), np.zeros(count, np.int64)
    if copies is not None:
        order = np.argsort(dictionary.labels[:, 0])
        found = find_sorted(dictionary.labels[order, 0], hashed(copies))
        for at, value in zip(
            np.flatnonzero(found >= 0).tolist(), order[found[found >= 0]].tolist(), strict=True
        ):
            defaults[at] = value if dictionary.values[value] == copies[at] else size
        defaults[found < 0] = size
    cells = np.concatenate([examples, np.arange(count)]), np.concatenate([values, defaults])
    table = csr_array(
        (np.concatenate([chances, np.full(count, _UNSEEN)]), cells), (count, size + 1)
    )
    table.eliminate_zeros()
    offsets, values = table.indptr.astype(np.int64), table.indices
    owners = owners_of(np.diff(offsets))
    labels = dictionary.labels[np.minimum(values, size - 1)]
    if copies is not None:
        labels[values == size, 0] = _COPY
        labels[values == defaults[owners], 1] = ~_COPY
    priors = np.log(table.data / np.bincount(owners, table.data)[owners])
    return Candidates(offsets, labels, priors), values
