"""`hybrid tables extract` and `lexical`: Moses's first stages, from an aligned corpus."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np

from hybrid.core.arrays import Array, owners_of
from hybrid.core.atomic import atomic_file, check_writable
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.core.sentences import AlignedCorpus, Links, Sentences
from hybrid.core.strings import Strings
from hybrid.core.threads import thread_count
from hybrid.engine.tables.builder import Wanted, write_tables
from hybrid.engine.tables.extract import extract_phrases
from hybrid.engine.tables.inner_links import links_inside
from hybrid.engine.tables.linkage import link_corpus
from hybrid.engine.tables.orientation import classify
from hybrid.formats.columns import choice_column, link_column, number_column, phrase_column
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.extract_files import orientation_fields, parse_amounts
from hybrid.formats.pharaoh import check_links, read_links
from hybrid.formats.reordering_type import ReorderingType
from hybrid.formats.table_writer import write_table
from hybrid.formats.text import read_lines, require_same_length


def train_lexicon(corpus: Name, source: str, target: str, alignment: Name, output: Name) -> None:
    """Write `output`.e2f and .f2e, the word translation tables of a prepared corpus."""
    aligned = _read_aligned(corpus, source, target, alignment)
    with atomic_file(Path(f"{output}.e2f")) as e2f, atomic_file(Path(f"{output}.f2e")) as f2e:
        write_tables(aligned, Wanted(lexical=[e2f, f2e]))


def extract_pairs(
    corpus: Name,
    source: str,
    target: str,
    alignment: Name,
    output: Name,
    *,
    max_phrase_length: int = 7,
    reordering: str | None = None,
    weights: Name | None = None,
    sentence_ids: bool = False,
    threads: int | None = None,
) -> None:
    """Write every phrase pair of a prepared corpus to `output`, and reversed to `output`.inv.

    With a `reordering` type, `output`.o gets the orientations. `weights` has a number for each
    sentence. `sentence_ids` are what domain scores need.
    """
    if max_phrase_length < 1:
        raise InputError(f"max_phrase_length is {max_phrase_length}; give 1 or more")
    kind = ReorderingType.parse(reordering) if reordering else None
    check_writable(Path(output), inputs=[Path(each) for each in (alignment, weights) if each])
    sources, targets, links = _read_aligned(corpus, source, target, alignment)
    linkage = link_corpus(sources, targets, links)
    found = extract_phrases(linkage, max_phrase_length)
    sentence = owners_of(np.diff(found.sentence_offsets))
    amounts = [_read_weights(Path(weights), len(sources.lengths), corpus)] if weights else []
    order = classify(linkage, found, kind.unit, max_phrase_length) if kind else None
    texts = [(Strings.pack(text.words), text.tokens) for text in (sources, targets)]

    def fields_of(suffix: str, rows: slice) -> list[Strings]:
        spans = found.source.take(rows), found.target.take(rows)
        fields = [phrase_column(*text, *own) for text, own in zip(texts, spans, strict=True)]
        inner = links_inside(linkage.target, *spans)
        if suffix == ".inv":
            fields = [*fields[::-1], link_column(Links(inner.target, inner.source, inner.offsets))]
        elif suffix == ".o" and kind and order is not None:
            fields.append(choice_column(orientation_fields(kind), order[rows] @ [4, 1]))
        else:
            fields.append(link_column(inner))
            if sentence_ids:
                numbers, index = np.unique(sentence[rows] + 1, return_inverse=True)
                fields.append(choice_column(list(map(str, numbers)), index))
        return fields + [number_column(each[sentence[rows], None]) for each in amounts]

    with ExitStack() as files:
        for suffix in ["", ".inv", ".o"][: 3 if kind else 2]:
            scratch = files.enter_context(atomic_file(_with_infix(Path(output), suffix)))
            write_table(scratch, len(sentence), partial(fields_of, suffix), thread_count(threads))


def _with_infix(path: Path, infix: str) -> Path:
    return path.with_suffix(f"{infix}.gz") if path.suffix == ".gz" else Path(f"{path}{infix}")


def _read_aligned(corpus: Name, source: str, target: str, alignment: Name) -> AlignedCorpus:
    files = CorpusFiles.find(Path(corpus), source, target)
    sources, targets = map(Sentences.encode, files.read())
    return AlignedCorpus(sources, targets, links_for(sources, targets, alignment, files.source))


def links_for(sources: Sentences, targets: Sentences, alignment: Name, corpus: Name) -> Links:
    links = read_links(Path(alignment))
    counts = len(links.offsets) - 1, len(sources.lengths)
    require_same_length(str(alignment), counts[0], str(corpus), counts[1])
    check_links(links, sources.lengths, targets.lengths, str(alignment))
    return links


def _read_weights(path: Path, count: int, corpus: Name) -> Array:
    weights = parse_amounts(read_lines(path), path)
    require_same_length(str(path), len(weights), str(corpus), count)
    return weights
