"""Personalised PageRank over a wordnet, as UKB (Agirre and Soroa, 2009).

The rank for a context is the sum of the ranks for its words. So the graph is walked once for each
distinct word, however long the text, and leaving a target out of its own context costs nothing.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hybrid.core.arrays import Array, offsets_of, ranges
from hybrid.core.kernels import kernel
from hybrid.core.threads import map_in_threads
from hybrid.linguistics.senses.graph import Graph
from hybrid.linguistics.senses.text import Text

DAMPING = 0.85
# Over-relaxed Gauss-Seidel. These sweeps come as close as UKB's 30 power iterations.
_SWEEPS, _RELAXATION = 8, 1.35
_CONTEXT_WORDS = 20  # neighbouring sentences are added until a context has this many
_LANES = 64  # walks at once, which share each visit to memory


class _Contexts(NamedTuple):
    """For each distinct word, the sentences whose context holds it."""

    offsets: Array
    sentences: Array
    candidate_offsets: Array  # of each sentence
    synsets: Array  # of each candidate
    excluded: Array  # the word that does not count for each candidate, or -1


def static(text: Text, graph: Graph) -> Array:
    size = len(graph.offsets) - 1
    return walk(graph, np.full((size, 1), 1 / size, np.float32))[text.synsets, 0] * text.priors


def personalized(text: Text, graph: Graph, threads: int, word_to_word: bool) -> Array:
    vocabulary = text.vocabulary
    known = np.flatnonzero(text.polysemy)
    spans = np.column_stack([text.first_sense[known], text.polysemy[known]])
    words, inverse = np.unique(spans, axis=0, return_inverse=True)
    own = inverse[np.searchsorted(known, text.targets)][text.owners]
    contexts = _contexts(text, known, inverse, own if word_to_word else np.full_like(own, -1))

    def ranks_from(start: int) -> Array:
        batch = words[start : start + _LANES]
        restarts = np.zeros((len(graph.offsets) - 1, len(batch)), np.float32)
        for lane, (first, count) in enumerate(batch):
            weights = vocabulary.priors[first : first + count]
            restarts[vocabulary.synsets[first : first + count], lane] = weights / weights.sum()
        return walk(graph, restarts)

    scores, starts = np.zeros(len(text.candidates)), range(0, len(words), _LANES)
    for start, ranks in zip(starts, map_in_threads(ranks_from, starts, threads), strict=True):
        _add_ranks(contexts, start, ranks, scores)
    return scores * text.priors


def _contexts(text: Text, known: Array, words: Array, excluded: Array) -> _Contexts:
    count = len(text.document_of)
    before = offsets_of(np.bincount(text.sentence_of[known], minlength=count))
    first, end = np.arange(count), np.arange(count) + 1
    lowest, highest = (
        np.searchsorted(text.document_of, text.document_of, side) for side in ("left", "right")
    )
    for _ in range(_CONTEXT_WORDS):
        is_short = before[end] - before[first] < _CONTEXT_WORDS
        first, end = np.maximum(first - is_short, lowest), np.minimum(end + is_short, highest)
    sizes = before[end] - before[first]
    held = words[ranges(before[first], sizes)]
    matrix = csr_array((np.ones(len(held)), held, offsets_of(sizes)), (count, words.max() + 1))
    by_word = matrix.tocsc()
    by_word.sum_duplicates()
    targets = np.searchsorted(text.sentence_of[text.targets], np.arange(count + 1))
    columns = by_word.indptr, by_word.indices, text.offsets[targets], text.synsets, excluded
    return _Contexts(*(column.astype(np.int64) for column in columns))


@kernel
def _add_ranks(contexts: _Contexts, first_word: int, ranks: Array, scores: Array) -> None:
    for word in range(first_word, first_word + ranks.shape[1]):
        for sentence in contexts.sentences[contexts.offsets[word] : contexts.offsets[word + 1]]:
            starts = contexts.candidate_offsets
            for at in range(starts[sentence], starts[sentence + 1]):
                if contexts.excluded[at] != word:
                    scores[at] += ranks[contexts.synsets[at], word - first_word]


def walk(graph: Graph, restarts: Array) -> Array:
    """Return the ranks for each column of `restarts`, a distribution over synsets."""
    shares, incoming = np.zeros_like(restarts), np.empty_like(restarts[0])
    for _ in range(_SWEEPS):
        _sweep(graph, restarts, shares, incoming)
    shares *= np.maximum(np.diff(graph.offsets), 1).astype(np.float32)[:, None]
    return shares


@kernel
def _sweep(graph: Graph, restarts: Array, shares: Array, incoming: Array) -> None:
    """A share is a synset's rank divided by its degree: what it passes to each neighbour."""
    for synset in range(len(shares)):
        start, end = graph.offsets[synset], graph.offsets[synset + 1]
        for lane in range(len(incoming)):
            incoming[lane] = restarts[synset, lane] * np.float32((1 - DAMPING) / DAMPING)
        for at in range(start, end):
            passed = shares[np.uint32(graph.neighbours[at])]
            for lane in range(len(incoming)):
                incoming[lane] += passed[lane]
        own, scale = shares[synset], np.float32(_RELAXATION * DAMPING / max(end - start, 1))
        for lane in range(len(incoming)):
            own[lane] = np.float32(1 - _RELAXATION) * own[lane] + scale * incoming[lane]
