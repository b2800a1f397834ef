"""The steps from a user's corpus to tables and language models."""

import logging
from pathlib import Path
from typing import Any

from hybrid.core.arrays import Array
from hybrid.core.errors import InputError
from hybrid.core.sentences import Links, Sentences
from hybrid.core.step import Job
from hybrid.engine.align.aligner import align_sentences
from hybrid.engine.align.settings import AlignerSettings
from hybrid.engine.edit.companions import write_companion
from hybrid.engine.lm.estimate import estimate
from hybrid.engine.lm.training import write_binary
from hybrid.engine.prepare.cleaning import MAX_LENGTH_RATIO, fit_for_training
from hybrid.engine.prepare.tokenizer import tokenizer_for
from hybrid.engine.prepare.truecaser import Truecaser
from hybrid.engine.recipe import Recipe
from hybrid.engine.tables.builder import TableBuilder
from hybrid.engine.tables.settings import FactorMap
from hybrid.engine.tables.word_pairs import word_counts
from hybrid.experiment import layout
from hybrid.formats.conllu import parses_of
from hybrid.formats.factors import select_factors
from hybrid.formats.pharaoh import check_links, format_links, read_links, write_links
from hybrid.formats.reordering_type import ReorderingType
from hybrid.formats.span_pairs import read_span_pairs
from hybrid.formats.text import read_lines, write_lines

TEXT, TRUECASER, LINKS, MODEL = "text", "truecase-model", "links", "lm.probing"
TOKENS, COMPANION = "tokens", "reordering.gz"
TABLE_KEYS = {
    *("max_sentence_length", "max_phrase_length", "smoothing", "reordering"),
    *("translation_factors", "reordering_factors", "generation_factors"),
}

log = logging.getLogger(__name__)


def prepare(
    job: Job, text: Path, language: str, tokenized: bool, encoding: str, conllu: Path | None
) -> None:
    """Prepare one side, line for line. A model of prepared text also gets a truecaser."""
    lines = read_lines(text, encoding)
    if conllu and not tokenized:
        lines = list(map(tokenizer_for(language).adopt, parses_of(conllu, lines, str(text))))
    elif not tokenized:
        lines = list(map(tokenizer_for(language).tokenize, lines))
    write_lines(job.out / TOKENS, lines)
    truecaser = Truecaser.train(select_factors(Sentences.encode(lines), [0], str(text)))
    truecaser.save(job.out / TRUECASER)
    write_lines(job.out / TEXT, lines if tokenized else map(truecaser.truecase, lines))


def align(
    job: Job,
    source: Path,
    target: Path,
    max_sentence_length: int,
    aligner: dict[str, Any],
    factors: str = "0-0",
) -> None:
    """Link the pairs that are fit for training. The other lines are empty."""
    sources, targets, kept = _read_corpus(source, target, max_sentence_length)
    views = zip((sources, targets), FactorMap.parse(factors), strict=True)
    sides = (select_factors(text.only(kept), wanted, "corpus") for text, wanted in views)
    links = align_sentences(next(sides), next(sides), AlignerSettings(**aligner), job.threads)
    write_links(job.out / LINKS, links)


def build_tables(
    job: Job,
    source: Path,
    target: Path,
    links: Path,
    settings: dict[str, Any],
    backoff: list[int],
    pairs: Path | None = None,
) -> None:
    recipe = Recipe(**settings)
    corpus = read_aligned(source, target, links, recipe.max_sentence_length)
    builder = TableBuilder(
        *corpus,
        max_phrase_length=recipe.max_phrase_length,
        threads=job.threads,
        given_pairs=read_span_pairs(pairs) if pairs else None,
    )
    for number, factors in enumerate(recipe.translation_maps):
        e2f, f2e = layout.lexical_tables(factors)
        builder.write_lexical_tables(job.out / e2f, job.out / f2e, factors)
        builder.write_phrase_table(
            job.out / layout.phrase_table(factors),
            factors,
            recipe.smoothing,
            single_words=number in backoff,
        )
    for kind, factors in recipe.reordering_models:
        builder.write_reordering_table(
            job.out / layout.reordering_table(kind, factors), kind, factors
        )
    for factors in recipe.generation_maps:
        builder.write_generation_table(job.out / layout.generation_table(factors), factors)


def build_language_model(job: Job, text: Path, factor: int, order: int) -> None:
    name = f"factor {factor} of the target text"
    write_binary(job.out / MODEL, estimate(read_model_text(text, factor), order, name))


def build_companion(
    job: Job, kind: str, known: list[Path], table: Path, fields: list[int], observed: Path | None
) -> None:
    model = ReorderingType.parse(kind)
    write_companion(job.out / COMPANION, model, known, table, fields, observed, job.threads)


def learn_casing(job: Job, tables: list[Path], side: int) -> None:
    Truecaser(word_counts(tables, side, job.threads)).save(job.out / TRUECASER)


def read_model_text(path: Path, factor: int) -> Sentences:
    sentences = Sentences.encode(filter(str.strip, read_lines(path)))
    return select_factors(sentences, [factor], "the target text")


def read_aligned(
    source: Path, target: Path, links: Path, max_length: int
) -> tuple[Sentences, Sentences, Links]:
    """The pairs that are unfit for training come back empty."""
    sources, targets, kept = _read_corpus(source, target, max_length)
    found = read_links(links)
    check_links(found, sources.lengths, targets.lengths, str(links))
    if not kept.all():
        log.info(
            "  left out %d of %d pairs: empty, over %d tokens, or over %d times the other side",
            *((~kept).sum(), len(kept), max_length, MAX_LENGTH_RATIO),
        )
    found = found.only(kept)
    if not len(found.source):
        raise InputError(f"{links}: no training pair has a link; check the corpus and alignment")
    return sources.only(kept), targets.only(kept), found


def write_cleaned(
    paths: list[Path], source: Path, target: Path, links: Path, max_length: int
) -> None:
    """Copy the three files for Moses, without the pairs that are unfit for training."""
    sources, targets, found = read_aligned(source, target, links, max_length)
    columns = sources.decode(), targets.decode(), bytes(format_links(found)).decode().split("\n")
    for path, lines in zip(paths, columns, strict=True):
        write_lines(path, (line for line, words in zip(lines, columns[0], strict=False) if words))


def _read_corpus(source: Path, target: Path, max_length: int) -> tuple[Sentences, Sentences, Array]:
    sources, targets = (Sentences.encode(read_lines(path)) for path in (source, target))
    kept = fit_for_training(sources.lengths, targets.lengths, max_length)
    if not kept.any():
        raise InputError(
            f"none of the {len(kept)} training pairs has 1 to {max_length} tokens on both sides in "
            f"a ratio of at most {MAX_LENGTH_RATIO}; give one sentence per line"
        )
    return sources, targets, kept
