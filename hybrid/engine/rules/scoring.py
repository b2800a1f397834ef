"""From counted rules to the rows of a table, in the order and with the links of Moses's."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.sentences import AlignedCorpus, Links
from hybrid.core.strings import Strings
from hybrid.core.threads import map_in_threads
from hybrid.engine.rules.counting import Counted
from hybrid.engine.tables.counting import ranked_pairs
from hybrid.engine.tables.inner_links import commonest_linking
from hybrid.engine.tables.phrases import Phrases, Vocabulary
from hybrid.engine.tables.rows import Rows
from hybrid.formats.columns import number_column
from hybrid.formats.rules import links_text
from hybrid.formats.table_writer import rendered_rows


def rule_rows(
    counted: Counted, symbols: Vocabulary, threads: int, min_count: int = 1
) -> tuple[Rows, Array]:
    """Return the rows, and the variant whose links each has."""
    variants, sides = counted.variants, (Phrases.of(counted.sources), Phrases.of(counted.targets))
    sources, targets = map_in_threads(symbols.rank, sides, threads)
    pairs = ranked_pairs(
        sources[variants["source"]], targets[variants["target"]], kinds=variants["gaps"]
    )
    kept = np.flatnonzero(pairs.sums(counted.occurrences) >= min_count)
    given, made = counted.links.values.T.astype(np.int32)
    links = Links(given, made, counted.links.offsets)
    direct, inverse = (
        commonest_linking(pairs, variants["links"], each, counted.weights)[kept]
        for each in (links, links.swapped())
    )
    counts, same_source = pairs.sums(counted.weights)[kept], pairs.source[kept]
    del pairs
    rows = Rows(
        sides[0].take(variants["source"][direct]),
        sides[1].take(variants["target"][direct]),
        variants["links"][direct],
        Strings.pack(links_text(links.pairs(at)) for at in range(len(links.offsets) - 1)),
        counts,
        np.column_stack([variants["lexical"][inverse, 0], variants["lexical"][direct, 1]]),
        same_source,
        counted.source_totals[np.argsort(sources)],
    )
    return rows, direct


class Examples(NamedTuple):
    corpus: AlignedCorpus  # in the rules' symbols
    blocks: Array  # BLOCK

    def text(
        self, rows: Rows, blocks: Array, symbols: Vocabulary, threads: int
    ) -> Iterator[memoryview]:
        """Give each rule with its count, and the words of the block from which it was first cut."""

        def fields_of(own: slice) -> list[Strings]:
            chosen, examples = self.blocks[blocks[own]], []
            for side, text in ("source", self.corpus.source), ("target", self.corpus.target):
                starts, ends = chosen[f"{side}_start"], chosen[f"{side}_end"]
                examples.append(symbols.spell(Phrases(text.tokens, starts, ends - starts)))
            counts = number_column(rows.counts[own, None])
            return [*rows.fields([symbols] * 2, own), counts, *examples]

        return rendered_rows(len(blocks), fields_of, threads)
