"""An aligned corpus as sequences of operations: the text of an operation sequence model.

Each pair is planned as the decoder plans one phrase, so training and decoding cannot disagree.
"""

from collections.abc import Iterator

import numpy as np

from hybrid.core.arrays import Array, dense_ranks, int64, offsets_of, owners_of
from hybrid.core.growing import GrowingRows
from hybrid.core.kernels import kernel
from hybrid.core.ragged import Ragged
from hybrid.core.sentences import Links, Sentences
from hybrid.core.strings import hash_words
from hybrid.core.tape import blocks_of
from hybrid.engine.decode import operation_model as known
from hybrid.engine.decode.operation_plans import Pairs, Plans, plan_pairs
from hybrid.engine.decode.operations import (
    CONTINUE,
    SKIPPED,
    SOURCE_ONLY,
    TARGET_ONLY,
    TRANSLATE,
    Place,
    jump_operations,
)
from hybrid.engine.decode.search.coverage import covering

_BLOCK = 10_000  # pairs that are planned at once
_MOST_PER_STEP = 5  # a jump's four operations, and the step's own


def operation_corpus(source: Sentences, target: Sentences, links: Links) -> Sentences:
    """Pairs without links, or too long for the decoder's coverage word, are left out."""
    usable = np.flatnonzero((np.diff(links.offsets) > 0) & (source.lengths <= known.LONGEST_PHRASE))
    corpus = _Corpus(source, target, links)
    operations = GrowingRows(np.int32)
    for lines in blocks_of(usable, _BLOCK):
        operations.extend(corpus.block(lines))
    return Sentences(list(corpus.ids), *operations.rows)


class _Corpus:
    def __init__(self, source: Sentences, target: Sentences, links: Links) -> None:
        self._sides, self._links = (source, target), links
        self._hashes = hash_words(source.words), hash_words(target.words)
        counts = source.counts()
        self._is_singleton = (counts == 1).tolist()
        self.ids: dict[str, int] = {}

    def block(self, lines: Array) -> Ragged:
        """Return the operations of each of these pairs."""
        sources, targets = (_padded(side, lines) for side in self._sides)
        links = self._links.take(lines)
        pairs = Pairs(
            self._hashes[0][sources],
            np.arange(len(lines)),
            self._sides[0].lengths[lines],
            self._hashes[1][targets],
            self._sides[1].lengths[lines],
            np.column_stack([links.source, links.target]).astype(np.uint16),
            links.offsets,
            hash_words(known.MARKS),
        )
        plans = plan_pairs(pairs)
        plans.keys[plans.steps["kind"] == CONTINUE] = 0
        kinds, examples = dense_ranks(plans.keys)
        names = [*known.PLAIN_OPERATIONS, *self._names(pairs, plans, examples, sources, targets)]
        found, lengths = np.empty(_MOST_PER_STEP * len(kinds), np.int64), np.zeros_like(lines)
        _with_jumps(plans, kinds + len(known.PLAIN_OPERATIONS), found, lengths)
        used, index = np.unique(found[: lengths.sum()], return_inverse=True)
        ids = [self.ids.setdefault(names[each], len(self.ids)) for each in used.tolist()]
        return Ragged(np.array(ids)[index], offsets_of(lengths))

    def _names(
        self, pairs: Pairs, plans: Plans, steps: Array, sources: Array, targets: Array
    ) -> Iterator[str]:
        source_words, target_words = (side.words for side in self._sides)
        rows = owners_of(plans.counts)[steps].tolist()
        for row, (kind, position) in zip(rows, plans.steps[steps].tolist(), strict=True):
            if kind == TRANSLATE:
                cept = plans.source_cept[row, position]
                given = sources[row, : pairs.source_length[row]]
                given = given[plans.source_cept[row, : len(given)] == cept].tolist()
                made = targets[row, : pairs.target_length[row]]
                made = made[plans.target_cept[row, : len(made)] == cept].tolist()
                sides = [source_words[at] for at in given], [target_words[at] for at in made]
                is_copy = len(given) == 1 and sides[0] == sides[1] and self._is_singleton[given[0]]
                yield known.PLAIN_OPERATIONS[known.COPY] if is_copy else known.spelt(*sides)
            elif kind == SOURCE_ONLY:
                yield known.spelt([source_words[sources[row, position]]], [])
            elif kind == TARGET_ONLY:
                yield known.spelt([], [target_words[targets[row, position]]])
            else:
                yield known.PLAIN_OPERATIONS[known.CONTINUE]


def _padded(text: Sentences, lines: Array) -> Array:
    """Return a row of tokens for each line. What follows its end is arbitrary."""
    places = text.offsets[lines, None] + np.arange(text.lengths[lines].max())
    return text.tokens.take(places, mode="clip")


@kernel
def _with_jumps(plans: Plans, operations: Array, out: Array, lengths: Array) -> None:
    first = count = 0
    for pair in range(len(lengths)):
        place, start = Place(0, np.uint64(0), 0), count
        for at in range(first, first + plans.counts[pair]):
            position = int64(plans.steps[at].position)
            if plans.steps[at].kind != TARGET_ONLY:
                if position != place.cursor:
                    for operation in jump_operations(place, position):
                        out[count] = operation
                        count += operation != SKIPPED
                first_gap, coverage = covering(place, position, position + 1)
                place = Place(first_gap, coverage, position + 1)
            out[count] = operations[at]
            count += 1
        first, lengths[pair] = first + plans.counts[pair], count - start
