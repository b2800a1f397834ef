"""SE-Lesk, Lesk++ and the distributional baseline (Oele, 2018, chapter 5)."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hybrid.core.arrays import Array
from hybrid.linguistics.senses.autoextend import synset_vectors
from hybrid.linguistics.senses.contexts import as_bags, sentence_contexts, thesaurus
from hybrid.linguistics.senses.glosses import glosses_of
from hybrid.linguistics.senses.text import Text
from hybrid.linguistics.vectors import WordVectors, unit

_RELATED_WEIGHT = 0.5  # in the distributional method, of a gloss one relation away


class _Bags(NamedTuple):
    contexts: csr_array  # targets by items
    words: csr_array  # items by gloss words: the item's lemma, and any words added to it
    glosses: csr_array  # senses by gloss words
    senses: Array  # the distinct candidates
    rows: Array  # of each candidate, in `senses`
    own: csr_array  # targets by gloss words: the target's lemma


def _bags(text: Text, selects: bool, similar: WordVectors | None) -> _Bags:
    """With `similar`, contexts and glosses are expanded. No gloss keeps the word it describes."""
    vocabulary, glosses = text.vocabulary, glosses_of(text.vocabulary)
    senses, rows = np.unique(text.candidates, return_inverse=True)
    bags = glosses.extended(vocabulary.synsets[senses])
    words = as_bags(glosses.columns(item.lemma for item in text.items), len(glosses.words))
    own = words[text.targets]
    if similar:
        expansion = thesaurus(glosses, similar, np.union1d(bags.indices, words.indices))
        bags, words = bags @ expansion, words @ expansion
    described = as_bags(glosses.columns(vocabulary.lemmas[at] for at in senses), bags.shape[1])
    contexts = sentence_contexts(text, glosses, selects)
    return _Bags(contexts, words, bags - bags.multiply(described), senses, rows, own)


def simplified_extended(text: Text, selects: bool, similar: WordVectors | None) -> Array:
    """Count the words that the context shares with the extended gloss."""
    bags = _bags(text, selects, similar)
    contexts, glosses = (bags.contexts @ bags.words).sign(), bags.glosses.sign()
    return contexts[text.owners].multiply(glosses[bags.rows]).sum(axis=1)


def embedded(text: Text, vectors: WordVectors, selects: bool, expands: bool, threads: int) -> Array:
    """Lesk++: the context's cosine with the gloss, plus that with the lexeme (equation 5.5).

    A lexeme is taken as AutoExtend's decoder gives it back, as a share of its synset: the
    encoder's lexemes are much noisier. Words with fewer senses go first, and then stand in the
    context as their synset.
    """
    vocabulary, bags = text.vocabulary, _bags(text, selects, vectors if expands else None)
    gloss_words = vectors.of(glosses_of(vocabulary).words)
    synsets = synset_vectors(vocabulary, vectors, bags.senses, threads)
    meanings = unit(bags.glosses @ gloss_words) + synsets
    current = vectors.of(item.lemma for item in text.items)
    added = (bags.words @ gloss_words - current) * bags.words.sum(axis=1).clip(0, 1)[:, None]
    mentions = bags.contexts @ bags.words  # expansion can bring the target's own word back
    extras = bags.contexts @ added - mentions.multiply(bags.own) @ gloss_words if expands else None
    scores, starts = np.zeros(len(text.candidates)), bags.contexts.indptr
    for target in np.argsort(np.diff(text.offsets), kind="stable").tolist():
        context = current[bags.contexts.indices[starts[target] : starts[target + 1]]].sum(axis=0)
        context += 0 if extras is None else extras[target]
        span = slice(text.offsets[target], text.offsets[target + 1])
        scores[span] = meanings[bags.rows[span]] @ context
        if context.any():
            current[text.targets[target]] = synsets[bags.rows[span][scores[span].argmax()]]
    return scores


def distributional(text: Text, vectors: WordVectors) -> Array:
    """Basile et al. (2014) without sense frequencies: the cosine of the document with the extended
    gloss, in which a word counts more the fewer of the target's senses have it."""
    vocabulary, glosses = text.vocabulary, glosses_of(text.vocabulary)
    gloss_words, documents = vectors.of(glosses.words), text.document_of[text.sentence_of]
    words = vectors.of(item.lemma * bool(item.part) for item in text.items)
    totals = as_bags(documents, documents.max() + 1).T @ words
    meanings: dict[range, Array] = {}
    scores = []
    for at in text.targets.tolist():
        senses = range(text.first_sense[at], text.first_sense[at] + text.polysemy[at])
        if senses not in meanings:
            bags = glosses.extended(vocabulary.synsets[senses], _RELATED_WEIGHT)
            _, inverse, spread = np.unique(bags.indices, return_inverse=True, return_counts=True)
            bags.data *= 1 + np.log2(len(senses) / spread[inverse])
            meanings[senses] = unit(bags @ gloss_words)
        scores.append(meanings[senses] @ (totals[documents[at]] - words[at]))
    return np.concatenate(scores)
