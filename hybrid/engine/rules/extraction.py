"""Streaming the rules of an aligned corpus, a few thousand blocks at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from hybrid.core import progress
from hybrid.core.arrays import Array, Hash
from hybrid.core.ragged import Ragged
from hybrid.core.sentences import AlignedCorpus, Sentences
from hybrid.core.strings import extend_key
from hybrid.core.threads import map_in_threads
from hybrid.engine.rules.blocks import Blocks
from hybrid.engine.rules.cutting import Buffers, Conditions, Corpus, cut_blocks
from hybrid.engine.tables.lexical import Lexicon, estimate_lexicon, token_weights
from hybrid.engine.tables.linkage import link_corpus
from hybrid.engine.tables.phrases import Phrases, Vocabulary

_BLOCKS_AT_ONCE = 1 << 12


class Extracted(NamedTuple):
    rules: Array  # OCCURRENCE
    source: Ragged
    target: Ragged
    links: Ragged

    @property
    def keys(self) -> Hash:
        """Equal for occurrences of one rule, however its words are linked."""
        rules = self.rules
        return extend_key(extend_key(rules["source_key"], rules["target_key"]), rules["gaps_key"])

    @property
    def sources(self) -> Phrases:
        return Phrases.of(self.source)

    def take(self, rows: Array) -> Extracted:
        return Extracted(self.rules.take(rows), *(part.take(rows) for part in self[1:]))

    def where(self, kept: Array) -> Extracted:
        return self.take(np.flatnonzero(kept))


class Grammar(NamedTuple):
    """What all shards of a corpus share. Words of both sides, and labels, are *symbols*."""

    symbols: Vocabulary
    labels: dict[tuple[str, str], list[int]]  # as a source's, as a target's, and as a gap's
    lexicon: Lexicon
    conditions: Conditions

    @classmethod
    def of(
        cls, corpus: AlignedCorpus, labels: Iterable[tuple[str, str]], conditions: Conditions
    ) -> tuple[Grammar, AlignedCorpus]:
        """Return it, and the corpus in its symbols."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        given, made = (
            np.array([numbers[word] for word in text.words], np.int32)[text.tokens]
            for text in corpus[:2]
        )
        named = {
            (s, t): [numbers[each] for each in (f"[{s}]", f"[{t}]", f"[{s}][{t}]")]
            for s, t in labels
        }
        words = list(numbers)
        source = Sentences(words, given, corpus.source.offsets)
        corpus = AlignedCorpus(source, Sentences(words, made, corpus.target.offsets), corpus.links)
        return cls(Vocabulary.of(words), named, estimate_lexicon(corpus), conditions), corpus


class Extraction:
    """Can be iterated again and again. `corpus` is in the grammar's symbols."""

    def __init__(
        self, grammar: Grammar, corpus: AlignedCorpus, blocks: Blocks, threads: int
    ) -> None:
        (source, target, _), linkage = corpus, link_corpus(*corpus)
        self.blocks, self._conditions, self._threads = blocks.blocks, grammar.conditions, threads
        self._corpus = Corpus(
            source.tokens,
            target.tokens,
            linkage,
            *token_weights(grammar.lexicon, source, target, linkage),
            blocks.blocks,
            np.searchsorted(blocks.blocks["source_start"], np.arange(len(source.tokens) + 1)),
            blocks.readings,
            np.array([grammar.labels[each] for each in blocks.labels], np.int32).reshape(-1, 3),
        )
        self._room = 1 << 16

    def __iter__(self) -> Iterator[Extracted]:
        starts = range(0, len(self.blocks) or 1, _BLOCKS_AT_ONCE)
        with progress.task("extract rules", len(starts)) as advance:
            for found in map_in_threads(self._cut, starts, self._threads):
                yield found
                advance(1)

    def _cut(self, first: int) -> Extracted:
        end = min(first + _BLOCKS_AT_ONCE, len(self.blocks))
        while True:
            out = Buffers.create(self._room, self._conditions)
            cut_blocks(self._corpus, first, end, self._conditions, out)
            if not out.tally[0]["is_full"]:
                break
            self._room = max(self._room, 2 * len(out.rules))
        rules = out.rules[: out.tally[0]["rules"]]
        ends = {part: np.append(0, rules[f"{part}_end"]) for part in Extracted._fields[1:]}
        return Extracted(rules, *(Ragged(getattr(out, x)[: at[-1]], at) for x, at in ends.items()))
