"""`hybrid tables score` and `reordering`: from extracted pairs to tables.

Each line of an extract file is taken as a sentence pair whose one phrase is all of it.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, owners_of
from hybrid.core.atomic import check_writable
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.core.sentences import Sentences
from hybrid.core.strings import Strings
from hybrid.core.threads import thread_count
from hybrid.engine.tables.counting import PhrasePairs, count_pairs
from hybrid.engine.tables.domains import Domains, DomainScores, domain_scores
from hybrid.engine.tables.extract import Occurrences, Spans
from hybrid.engine.tables.inner_links import Linkings, commonest_linking
from hybrid.engine.tables.lexical import given_target_weights, lexical_weights
from hybrid.engine.tables.linkage import link_corpus
from hybrid.engine.tables.phrases import Phrases, Vocabulary
from hybrid.engine.tables.reordering import Observations, reordering_text
from hybrid.formats.columns import join_columns, link_column, number_column
from hybrid.formats.extract_files import parse_amounts, parse_orientations, read_fields
from hybrid.formats.pharaoh import check_links, parse_links
from hybrid.formats.reordering_type import ReorderingType
from hybrid.formats.rules import gap_links, is_rule, links_text
from hybrid.formats.scanning import SPACE
from hybrid.formats.table_writer import write_table
from hybrid.formats.text import write_blocks
from hybrid.formats.word_tables import read_lexical_table


class _Extracted(NamedTuple):
    source: Sentences
    target: Sentences
    found: Occurrences
    pairs: PhrasePairs
    words: list[Vocabulary]
    phrases: list[Phrases]

    @classmethod
    def of(
        cls,
        sources: Sequence[str],
        targets: Sequence[str],
        threads: int,
        kinds: Array | None = None,
    ) -> _Extracted:
        sides = Sentences.encode(sources), Sentences.encode(targets)
        spans = (Spans(side.offsets[:-1].astype("i4"), side.lengths.astype("i4")) for side in sides)
        found = Occurrences(next(spans), next(spans), np.arange(len(sources) + 1))
        words = [Vocabulary.of(side.words) for side in sides]
        phrases = [Phrases(side.tokens, *own) for side, own in zip(sides, found[:2], strict=True)]
        return cls(*sides, found, count_pairs(words, phrases, threads, kinds), words, phrases)


def score_extract(
    extract: Name,
    lexicon: Name,
    output: Name,
    *,
    inverse: bool = False,
    links: bool = True,
    domains: Name | None = None,
    domain_scores: DomainScores = "indicator",
    in_runs: bool = False,
    threads: int | None = None,
) -> None:
    """Write half a phrase or rule table, as Moses's `score` does, in the order of the extract.

    The direct half takes lex.f2e; the `inverse` half takes the .inv extract and lex.e2f.
    With `in_runs`, only adjacent lines count together, as in Moses, which expects them sorted.
    """
    path, threads = Path(extract), thread_count(threads)
    check_writable(Path(output), inputs=[path, Path(lexicon)])
    table = read_lexical_table(Path(lexicon))
    sources, targets, linked, *numbers = read_fields(path, "source ||| target ||| links", 2)
    inner, has_rules = parse_links(linked, str(path)), is_rule(sources[0], targets[0])
    gaps = list(map(gap_links, targets, linked, strict=True)) if has_rules else []
    kinds = None
    if in_runs:
        kinds = _runs(zip_longest(sources, targets, gaps))
    elif has_rules:
        kinds = np.unique(gaps, return_inverse=True)[1]
    source, target, found, pairs, words, phrases = _Extracted.of(sources, targets, threads, kinds)
    check_links(inner, source.lengths, target.lengths, str(path))
    linkage = link_corpus(source, target, inner)
    weights = parse_amounts(numbers[bool(domains)], path, default=1)
    number, _, linkings = Linkings.inside(linkage.target, found.source, found.target)
    chosen = commonest_linking(pairs, number, linkings, weights)
    token_weights = given_target_weights(table, source, target, linkage)
    counts = pairs.sums(weights)
    same_source = _runs(sources)[chosen] if in_runs else pairs.source
    totals = np.bincount(same_source, counts)[same_source]
    extras = [""] * len(counts)
    if domains:
        extras = _by_domain(Path(domains), domain_scores, path, numbers[0], pairs, weights)
    order = np.argsort(np.minimum.reduceat(pairs.occurrences, pairs.offsets[:-1]))

    def fields_of(block: slice) -> list[Strings]:
        rows = order[block]
        sides = [side.take(chosen[rows]) for side in phrases]
        inside = linkings.take(number[chosen[rows]])
        if has_rules:  # whose gaps need their links in both halves
            inner = Strings.pack(links_text(inside.pairs(at)) for at in range(len(rows)))
        else:
            inner = link_column(inside.only(np.full(len(rows), links and not inverse)))
        lexical = number_column(lexical_weights(token_weights, *sides[1][1:])[:, None])
        return [
            *[words[0].spell(sides[0]), words[1].spell(sides[1])][:: -1 if inverse else 1],
            _spaced(inner),
            _joined(lexical, Strings.pack(extras[row] for row in rows.tolist())),
            number_column(np.column_stack([totals[rows], counts[rows]])),
        ]

    write_table(Path(output), len(counts), fields_of, threads, " |||\n")


def train_reordering(
    extract: Name,
    output: Name,
    *,
    reordering: str = "msd-bidirectional-fe",
    threads: int | None = None,
) -> None:
    """Write a reordering table from the .o file of an extract."""
    path, kind, threads = Path(extract), ReorderingType.parse(reordering), thread_count(threads)
    check_writable(Path(output), inputs=[path])
    sources, targets, orders, weights = read_fields(path, "source ||| target ||| orientations", 1)
    *_, pairs, words, phrases = _Extracted.of(sources, targets, threads)
    columns = parse_orientations(orders, kind, path), parse_amounts(weights, path, default=1)
    seen = Observations(pairs.offsets, *(column[pairs.occurrences] for column in columns))
    sides = [side.take(pairs.occurrences[pairs.offsets[:-1]]) for side in phrases]
    write_blocks(Path(output), reordering_text(kind, words, sides, pairs.source, seen, threads))


def _runs(values: Iterable[object]) -> Array:
    """Number the runs of equal values."""
    return owners_of(np.array([len(list(run)) for _, run in groupby(values)]))


def _by_domain(
    file: Path,
    kind: DomainScores,
    path: Path,
    ids: Sequence[str],
    pairs: PhrasePairs,
    weights: Array,
) -> list[str]:
    if not ids[0].strip():
        raise InputError(f"{path}:1: has no sentence number; extract with --sentence-ids")
    domains = Domains.read(file)
    domain = domains.of(parse_amounts(ids, path), path)[pairs.occurrences]
    counts = np.zeros((len(pairs.counts), len(domains.names)))
    np.add.at(counts, (owners_of(pairs.counts), domain), weights[pairs.occurrences])
    return domain_scores(counts, domains.names, kind)


def _spaced(column: Strings) -> Strings:
    """Moses puts a space after the last link too."""
    filled = np.diff(column.offsets) > 0
    data = np.insert(column.data[: column.offsets[-1]], column.offsets[1:][filled], SPACE)
    return Strings(data, column.offsets + np.append(0, np.cumsum(filled)))


def _joined(first: Strings, second: Strings) -> Strings:
    data = np.asarray(join_columns([(first, ""), (second, "")]))
    return Strings(data, first.offsets + second.offsets)
