"""Phrase pairs that come from elsewhere, and so need not be consistent with the word links.

Each is copied to the end of the corpus as a sentence pair, with the links that lie inside it.
"""

import numpy as np

from hybrid.core.arrays import Array, offsets_of, owners_of, ranges
from hybrid.core.sentences import Links, Sentences
from hybrid.engine.tables.extract import Occurrences, Spans


def with_pairs_appended(
    source: Sentences, target: Sentences, links: Links, pairs: Array, max_length: int
) -> tuple[Sentences, Sentences, Links]:
    """`pairs` has rows of a sentence and two spans. Overlong ones and unlinked ones are dropped."""
    pairs = pairs[(pairs[:, [2, 4]] - pairs[:, [1, 3]] <= max_length).all(axis=1)]
    counts = np.diff(links.offsets)[pairs[:, 0]]
    chosen, pair = ranges(links.offsets[pairs[:, 0]], counts), owners_of(counts)
    given, made = links.source[chosen] - pairs[pair, 1], links.target[chosen] - pairs[pair, 3]
    lengths = pairs[:, 2] - pairs[:, 1], pairs[:, 4] - pairs[:, 3]
    inside = (given >= 0) & (made >= 0) & (given < lengths[0][pair]) & (made < lengths[1][pair])
    counts = np.bincount(pair[inside], minlength=len(pairs))
    kept = counts > 0

    def extended(text: Sentences, starts: Array, sizes: Array) -> Sentences:
        copies = text.tokens[ranges((text.offsets[pairs[:, 0]] + starts)[kept], sizes[kept])]
        offsets = offsets_of(np.append(text.lengths, sizes[kept]))
        return Sentences(text.words, np.append(text.tokens, copies), offsets)

    all_links = Links(
        np.append(links.source, given[inside].astype(np.int32)),
        np.append(links.target, made[inside].astype(np.int32)),
        offsets_of(np.append(np.diff(links.offsets), counts[kept])),
    )
    return (
        extended(source, pairs[:, 1], lengths[0]),
        extended(target, pairs[:, 3], lengths[1]),
        all_links,
    )


def with_whole_pairs(
    found: Occurrences, source: Sentences, target: Sentences, first: int
) -> Occurrences:
    """Let the sentence pairs from `first` on give one phrase pair each: all of it."""
    count = found.sentence_offsets[first]
    sides = (
        Spans(
            np.append(spans.start[:count], text.offsets[first:-1].astype(np.int32)),
            np.append(spans.length[:count], text.lengths[first:].astype(np.int32)),
        )
        for spans, text in ((found.source, source), (found.target, target))
    )
    offsets = np.append(
        found.sentence_offsets[:first], count + np.arange(len(source.offsets) - first)
    )
    return Occurrences(next(sides), next(sides), offsets)
