"""Word translation probabilities, and the lexical weights of phrases."""

from collections.abc import Iterable
from itertools import starmap
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, count_keys, find_sorted, owners_of
from hybrid.core.kernels import kernel
from hybrid.core.sentences import AlignedCorpus, Sentences
from hybrid.core.strings import extend_key, hash_words
from hybrid.engine.tables.linkage import Linkage, Side, link_corpus
from hybrid.formats.word_tables import DECIMALS, WordPairs

_NULL = "NULL"  # as in Moses, a real word spelt like this shares its counts


class Lexicon(NamedTuple):
    pairs: WordPairs  # in order; of a translation lexicon, source words first
    second_given_first: Array  # float64 (n_pairs,)
    first_given_second: Array

    @classmethod
    def of(
        cls, first_words: list[str], second_words: list[str], events: Iterable[tuple[Array, Array]]
    ) -> Lexicon:
        keys, counts = count_keys(starmap(_keys, events))
        first, second = (keys >> 32).astype(np.int32), keys.astype(np.int32)
        chances = (counts / np.bincount(side, counts)[side] for side in (first, second))
        return cls(WordPairs(first_words, second_words, first, second), *chances)


class _Events(NamedTuple):
    """The links, then the unlinked source tokens, then the unlinked target tokens."""

    source: Array  # positions; -1 stands for NULL
    target: Array

    @classmethod
    def of(cls, linkage: Linkage) -> _Events:
        given, made = _unlinked(linkage.source), _unlinked(linkage.target)
        linked = owners_of(np.diff(linkage.target.link_offsets))
        return cls(
            np.concatenate([linkage.target.partners, given, np.full_like(made, -1)]),
            np.concatenate([linked, np.full_like(given, -1), made]),
        )

    def words(self, source: Sentences, target: Sentences, nulls: list[int]) -> tuple[Array, Array]:
        return (
            np.append(source.tokens, nulls[0])[self.source],
            np.append(target.tokens, nulls[1])[self.target],
        )


def estimate_lexicon(corpus: AlignedCorpus) -> Lexicon:
    """Count each link once, and each unlinked word once against NULL."""
    words = [_with_null(corpus.source.words), _with_null(corpus.target.words)]
    nulls = [each.index(_NULL) for each in words]
    events = (_Events.of(link_corpus(*own)).words(*own[:2], nulls) for own in corpus.in_blocks())
    return Lexicon.of(words[0], words[1], events)


def token_weights(
    lexicon: Lexicon, source: Sentences, target: Sentences, linkage: Linkage
) -> tuple[Array, Array]:
    """Return each source and target token's share of a lexical weight.

    A phrase pair holds every link of its words, so that share does not depend on the phrase: it is
    the mean probability of the token given each of its partners.
    """
    events, pairs = _Events.of(linkage), lexicon.pairs
    nulls = [pairs.first_words.index(_NULL), pairs.second_words.index(_NULL)]
    pair = find_sorted(
        _keys(pairs.first, pairs.second), _keys(*events.words(source, target, nulls))
    )

    def means(tokens: Array, chances: Array) -> Array:
        printed = chances[pair].round(DECIMALS)  # what Moses scores from
        return _token_means(tokens[tokens >= 0], printed[tokens >= 0])

    return (
        means(events.source, lexicon.first_given_second),
        means(events.target, lexicon.second_given_first),
    )


def given_target_weights(
    table: tuple[WordPairs, Array], source: Sentences, target: Sentences, linkage: Linkage
) -> Array:
    """Return the target's `token_weights` by a table of `target source probability`.

    A missing pair has 1.
    """
    pairs, probabilities = table
    keys = extend_key(
        hash_words(pairs.first_words)[pairs.first], hash_words(pairs.second_words)[pairs.second]
    )
    order = np.argsort(keys)
    lone = _unlinked(linkage.target)
    tokens = np.concatenate([owners_of(np.diff(linkage.target.link_offsets)), lone])
    partners = np.concatenate([source.tokens[linkage.target.partners], np.full_like(lone, -1)])
    wanted = (
        hash_words(target.words)[target.tokens[tokens]],
        hash_words([*source.words, _NULL])[partners],
    )
    found = find_sorted(keys[order], extend_key(*wanted))
    return _token_means(tokens, np.append(probabilities[order], 1)[found])


def lexical_weights(token_weights: Array, starts: Array, lengths: Array) -> Array:
    products = np.ones(len(starts))
    _multiply_spans(token_weights, starts, lengths, products)
    return products.astype(np.float32)  # as Moses prints them


@kernel
def _multiply_spans(token_weights: Array, starts: Array, lengths: Array, products: Array) -> None:
    for span in range(len(starts)):
        for position in range(starts[span], starts[span] + lengths[span]):
            products[span] *= token_weights[position]


def _with_null(words: list[str]) -> list[str]:
    return words if _NULL in words else [*words, _NULL]


def _keys(first: Array, second: Array) -> Array:
    return first.astype(np.int64) << 32 | second


def _unlinked(side: Side) -> Array:
    return np.flatnonzero(np.diff(side.link_offsets) == 0)


def _token_means(tokens: Array, probabilities: Array) -> Array:
    return np.bincount(tokens, probabilities) / np.bincount(tokens)
