"""Streaming the rules of an aligned corpus, a few thousand blocks at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hybrid.core import progress
from hybrid.core.arrays import Array, Hash
from hybrid.core.ragged import Ragged
from hybrid.core.sentences import Sentences
from hybrid.core.strings import Strings, extend_key
from hybrid.core.threads import map_in_threads
from hybrid.engine.rules.blocks import Blocks
from hybrid.engine.rules.cutting import Buffers, Conditions, Corpus, cut_blocks
from hybrid.engine.tables.lexical import estimate_lexicon
from hybrid.engine.tables.linkage import Linkage
from hybrid.formats.columns import phrase_column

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

    def where(self, kept: Array) -> Extracted:
        rows = np.flatnonzero(kept)
        return Extracted(self.rules[rows], *(part.take(rows) for part in self[1:]))


class Extraction:
    """Can be iterated again and again."""

    def __init__(
        self,
        texts: tuple[Sentences, Sentences],
        linkage: Linkage,
        blocks: Blocks,
        conditions: Conditions,
        threads: int,
    ) -> None:
        source, target = texts
        lexicon = estimate_lexicon(source, target, linkage)
        labels = [f for s, t in blocks.labels for f in (f"[{s}]", f"[{t}]", f"[{s}][{t}]")]
        spellings = [*source.words, *target.words, *labels]
        self.symbols = list(dict.fromkeys(spellings))
        numbers = {symbol: number for number, symbol in enumerate(self.symbols)}
        given, made, named = (
            np.array([numbers[each] for each in part], np.int32)
            for part in (source.words, target.words, labels)
        )
        self.blocks, self._conditions, self._threads = blocks.blocks, conditions, threads
        self._corpus = Corpus(
            given[source.tokens],
            made[target.tokens],
            linkage,
            lexicon.source_weights,
            lexicon.target_weights,
            blocks.blocks,
            np.searchsorted(blocks.blocks["source_start"], np.arange(len(source.tokens) + 1)),
            blocks.readings,
            named.reshape(-1, 3),
        )
        self._room = 1 << 16

    def __iter__(self) -> Iterator[Extracted]:
        starts = range(0, len(self.blocks), _BLOCKS_AT_ONCE)
        with progress.task("extract rules", len(starts)) as advance:
            for found in map_in_threads(self._cut, starts, self._threads):
                yield found
                advance(1)

    def spell(self, blocks: Array, words: Strings) -> list[Strings]:
        """Return the source and the target of some blocks. `words` are the packed symbols."""
        chosen = self.blocks[blocks]
        bounds = ((chosen[f"{side}_start"], chosen[f"{side}_end"]) for side in ("source", "target"))
        return [
            phrase_column(words, tokens, starts, ends - starts)
            for tokens, (starts, ends) in zip(self._corpus[:2], bounds, strict=True)
        ]

    def _cut(self, first: int) -> Extracted:
        end = min(first + _BLOCKS_AT_ONCE, len(self.blocks))
        while True:
            out = Buffers.create(self._room, self._conditions)
            cut_blocks(self._corpus, first, end, self._conditions, out)
            if not out.tally[0]["is_full"]:
                break
            self._room = max(self._room, 2 * len(out.rules))
        rules = out.rules[: out.tally[0]["rules"]]
        offsets = (np.append(0, rules[f"{part}_end"]) for part in ("source", "target", "links"))
        return Extracted(
            rules, *map(Ragged, (out.source, out.target, out.links), offsets, strict=True)
        )
