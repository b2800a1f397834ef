"""From an aligned corpus to the rows of a phrase table."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.numbering import Numbering
from hybrid.core.sentences import AlignedCorpus
from hybrid.core.strings import extend_key
from hybrid.engine.tables.counting import count_pairs
from hybrid.engine.tables.extract import Spans, extract_phrases
from hybrid.engine.tables.given_pairs import with_whole_pairs
from hybrid.engine.tables.inner_links import Linkings, commonest_linking
from hybrid.engine.tables.lexical import Lexicon, lexical_weights, token_weights
from hybrid.engine.tables.linkage import link_corpus
from hybrid.engine.tables.orientation import classify
from hybrid.engine.tables.phrases import Phrases, Vocabulary
from hybrid.engine.tables.reordering import Observations
from hybrid.engine.tables.rows import Rows
from hybrid.formats.columns import link_column

# Given a corpus, it gives further columns for source and target spans of that.
type MoreScores = Callable[[AlignedCorpus], Callable[[Spans, Spans], Array]]
_UNOBSERVED = -1  # as the orientation of a pair that has no neighbours


class Shard(NamedTuple):
    corpus: AlignedCorpus
    sentences: int  # each later line is one phrase pair


class Instances(NamedTuple):
    """Occurrences of phrase pairs, with all that the tables need of them."""

    sources: Phrases
    targets: Phrases
    linkings: Linkings
    counts: Array  # int32: of the occurrences that each stands for
    scores: Array  # as in `Rows`
    orientations: Array  # int8 (n, n_units, 2)

    @classmethod
    def join(cls, parts: list[Instances]) -> Instances:
        if len(parts) == 1:
            return parts[0]
        sources, targets, linkings, *columns = map(list, zip(*parts, strict=True))
        sides = Phrases.join(sources), Phrases.join(targets)
        return cls(*sides, Linkings.join(linkings), *map(np.concatenate, columns))

    def take(self, rows: Array) -> Instances:
        sides = self.sources.take(rows).copied(), self.targets.take(rows).copied()
        columns = (column.take(rows, axis=0) for column in self[3:])
        return Instances(*sides, self.linkings.take(rows), *columns)


class PhraseMethod(NamedTuple):
    vocabularies: Sequence[Vocabulary]
    lexicon: Lexicon
    max_length: int
    units: Sequence[str]  # of the reordering models
    more_scores: MoreScores | None

    @property
    def bytes_each(self) -> int:
        return 160 + 20 * self.max_length

    def extract(self, shard: Shard, threads: int) -> Iterator[Instances]:
        yield self._instances(*shard)

    def _instances(self, corpus: AlignedCorpus, sentences: int) -> Instances:
        source, target, _ = corpus
        linkage = link_corpus(*corpus)
        found = extract_phrases(linkage, self.max_length)
        if sentences < len(source.offsets) - 1:
            found = with_whole_pairs(found, source, target, sentences)
        spans, weights = found[:2], token_weights(self.lexicon, source, target, linkage)
        scores = [lexical_weights(own, *each) for own, each in zip(weights, spans, strict=True)]
        if self.more_scores:
            scores.append(self.more_scores(corpus)(*spans).astype(np.float32))
        orientations = np.empty((len(scores[0]), len(self.units), 2), np.int8)
        for at, unit in enumerate(self.units):
            orientations[:, at] = classify(linkage, found, unit, self.max_length)
        orientations[found.sentence_offsets[sentences] :] = _UNOBSERVED
        return Instances(
            Phrases(source.tokens, *found.source),
            Phrases(target.tokens, *found.target),
            Linkings.inside(linkage.target, *spans),
            np.ones(len(orientations), np.int32),
            np.column_stack(scores),
            orientations,
        )

    def condensed(self, found: Iterable[Instances]) -> Instances:
        """Let one stand for all that are alike, so that a common source cannot swamp its part."""
        ((sources, targets, linkings, _, scores, orientations),) = found
        keys = extend_key(
            extend_key(sources.keys(), targets.keys()), linkings.keys[linkings.number]
        )
        for column in orientations.reshape(len(keys), 2 * len(self.units)).T:
            keys = extend_key(keys, column.astype(np.uint64))
        numbers, new = Numbering().add(keys)
        return Instances(
            sources.take(new),
            targets.take(new),
            linkings._replace(number=linkings.number[new]),
            np.bincount(numbers).astype(np.int32),
            scores.take(new, axis=0),
            orientations.take(new, axis=0),
        )

    def rows(
        self, found: Iterable[Instances], threads: int
    ) -> tuple[Rows, dict[str, Observations]]:
        own = Instances.join(list(found))
        pairs, (number, _, links) = count_pairs(self.vocabularies, own[:2], threads), own.linkings
        direct, inverse = (
            commonest_linking(pairs, number, each, own.counts) for each in (links, links.swapped())
        )
        scores, counts = own.scores.take(direct, axis=0), pairs.sums(own.counts)
        scores[:, 0] = own.scores[inverse, 0]
        rows = Rows(
            own.sources.take(direct),
            own.targets.take(direct),
            number[direct],
            link_column(links),
            counts,
            scores,
            pairs.source,
            np.bincount(pairs.source, counts),
        )
        seen = own.orientations.take(pairs.occurrences, axis=0)
        weights = own.counts[pairs.occurrences] * (seen != _UNOBSERVED).all(axis=(1, 2))
        units = enumerate(self.units)
        return rows, {unit: Observations(pairs.offsets, seen[:, at], weights) for at, unit in units}
