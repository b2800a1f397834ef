"""Writing Moses's tables from an aligned corpus."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.sentences import AlignedCorpus, Sentences
from hybrid.core.tape import blocks_of
from hybrid.engine.tables.given_pairs import with_pairs_appended
from hybrid.engine.tables.lexical import Lexicon, estimate_lexicon
from hybrid.engine.tables.parts import counted_table
from hybrid.engine.tables.phrase_pairs import MoreScores, PhraseMethod, Shard
from hybrid.engine.tables.phrases import Vocabulary
from hybrid.engine.tables.reordering import Observations, reordering_text
from hybrid.engine.tables.rows import Rows, Scoring
from hybrid.engine.tables.settings import FactorMap
from hybrid.formats.factors import select_factors
from hybrid.formats.reordering_type import ReorderingType
from hybrid.formats.word_tables import write_word_table

SURFACE = FactorMap()


class Wanted(NamedTuple):
    """The tables of one choice of factors, which share an extraction."""

    lexical: Sequence[Path] = ()  # e2f and f2e
    phrases: Path | None = None
    reordering: Mapping[Path, ReorderingType] = {}
    scoring: Scoring = Scoring()
    more_scores: MoreScores | None = None


def write_tables(
    corpus: AlignedCorpus,
    wanted: Wanted,
    factors: FactorMap = SURFACE,
    *,
    max_phrase_length: int = 7,
    threads: int = 1,
    given_pairs: Array | None = None,
) -> None:
    """`given_pairs` are further phrase pairs: rows of a sentence and two spans."""
    sentences = len(corpus.source.lengths)
    source = select_factors(corpus.source, factors.input, "source")
    corpus = AlignedCorpus(
        source, select_factors(corpus.target, factors.output, "target"), corpus.links
    )
    if given_pairs is not None:
        corpus = AlignedCorpus(*with_pairs_appended(*corpus, given_pairs, max_phrase_length))
    lexicon = estimate_lexicon(corpus)
    if wanted.lexical:
        write_word_table(wanted.lexical[0], lexicon.pairs, lexicon.first_given_second)
        write_word_table(wanted.lexical[1], lexicon.pairs.swapped(), lexicon.second_given_first)
    if not (wanted.phrases or wanted.reordering):
        return
    words = Vocabulary.of(corpus.source.words), Vocabulary.of(corpus.target.words)
    units = sorted({kind.unit for kind in wanted.reordering.values()})
    method = PhraseMethod(words, lexicon, max_phrase_length, units, wanted.more_scores)

    def shard_of(lines: Array) -> Shard:
        return Shard(corpus.take(lines), int(np.searchsorted(lines, sentences)))

    with counted_table(method, shard_of, corpus.source.lengths, threads) as table:
        if wanted.phrases:
            table.write(wanted.phrases, wanted.scoring)
        for path, kind in wanted.reordering.items():
            table.write_other(path, partial(_reordering_text, kind))


def _reordering_text(
    kind: ReorderingType,
    rows: Rows,
    seen: dict[str, Observations],
    vocabularies: Sequence[Vocabulary],
    threads: int,
) -> Iterator[memoryview]:
    sides = rows.source, rows.target
    return reordering_text(kind, vocabularies, sides, rows.same_source, seen[kind.unit], threads)


def write_generation_table(path: Path, target: Sentences, factors: FactorMap) -> None:
    """Both of `factors` are target factors."""
    given, made = (select_factors(target, side, "target") for side in factors)
    events = zip(blocks_of(given.tokens), blocks_of(made.tokens), strict=True)
    write_word_table(path, *Lexicon.of(given.words, made.words, events))
