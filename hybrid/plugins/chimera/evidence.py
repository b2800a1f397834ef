"""Scores beyond Moses's four, with which tuning learns when to trust the second system.

Its own probabilities cannot say: a system that errs does so consistently, at probability 1.
"""

from collections.abc import Callable

import numpy as np

from hybrid.core.arrays import Array, find_sorted
from hybrid.core.sentences import AlignedCorpus
from hybrid.engine.align.priors import KnownPairs, known_counts
from hybrid.engine.tables.extract import Spans
from hybrid.engine.tables.lexical import lexical_weights

SCORE_COUNT = 6
_UNLINKED, _FLOOR = 0.1, 0.001  # probabilities
_PAIR_PRIOR, _WORD_PRIOR = 0.05, 0.5  # added to counts


def evidence_scores(known: KnownPairs, corpus: AlignedCorpus) -> Callable[[Spans, Spans], Array]:
    """Return a function from phrase pairs to their scores: the lexical weights that the `known`
    pairs give them, in both directions; then e to the power of 1, of the target's length, of its
    copied words, and of the source's unknown words."""
    source, target, links = corpus
    sides = [text.map_words(str.lower) for text in (source, target)]
    sides = [text._replace(words=[*text.words, ""]) for text in sides]
    first, second, counts = known_counts(sides[0], sides[1], known)
    totals = [
        np.bincount(ids, counts, len(text.words))
        for ids, text in zip((first, second), sides, strict=True)
    ]
    places = (
        source.offsets[links.sentence] + links.source,
        target.offsets[links.sentence] + links.target,
    )
    words = [text.tokens[at].astype(np.int64) for text, at in zip(sides, places, strict=True)]
    size = len(sides[1].words)
    seen = np.append(counts, 0)[find_sorted(first * size + second, words[0] * size + words[1])]

    def support(side: int) -> Array:
        """Return the chance of each token of a side, given its likeliest partner."""
        chances = (seen + _PAIR_PRIOR) / (totals[1 - side][words[1 - side]] + _WORD_PRIOR)
        best = np.zeros(len(sides[side].tokens))
        np.maximum.at(best, places[side], np.maximum(chances, _FLOOR))
        return np.where(best > 0, best, _UNLINKED)

    target_id = {word: at for at, word in enumerate(sides[1].words) if word.isalpha()}
    copy_of = np.array([target_id.get(word, -1) for word in sides[0].words])
    is_copy = np.zeros(len(target.tokens))
    is_copy[places[1][copy_of[words[0]] == words[1]]] = 1
    is_unknown = totals[0][sides[0].tokens] == 0
    by_token = support(0), support(1), np.exp(is_copy), np.exp(is_unknown.astype(float))

    def scores(sources: Spans, targets: Spans) -> Array:
        inverse, direct, copied, unknown = (
            lexical_weights(weights, *spans)
            for weights, spans in zip(by_token, (sources, targets, targets, sources), strict=True)
        )
        once = np.full(len(direct), np.e)
        return np.column_stack([inverse, direct, once, np.exp(targets.length), copied, unknown])

    return scores
