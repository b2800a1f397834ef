"""The steps from a user's corpus to tables and language models."""

from pathlib import Path
from typing import Any

from hybrid.core.archive import write_archive
from hybrid.core.sentences import Sentences
from hybrid.core.step import Job
from hybrid.engine.align.priors import Learnt
from hybrid.engine.align.settings import AlignerSettings
from hybrid.engine.edit.companions import write_companion
from hybrid.engine.lm.estimate import estimate
from hybrid.engine.lm.interpolation import interpolate
from hybrid.engine.lm.training import write_binary
from hybrid.engine.prepare.detokenizer import typography_of
from hybrid.engine.prepare.preparer import Preparer
from hybrid.engine.prepare.tokenizer import tokenizer_for
from hybrid.engine.prepare.truecaser import Truecaser
from hybrid.engine.recipe import Recipe
from hybrid.engine.tables.aligned_corpus import align_corpus, read_aligned, surface
from hybrid.engine.tables.builder import Wanted, write_generation_table, write_tables
from hybrid.engine.tables.rows import Scoring
from hybrid.engine.tables.word_pairs import word_counts
from hybrid.experiment import layout
from hybrid.formats.factors import select_factors
from hybrid.formats.json_file import write_json
from hybrid.formats.parsed_lines import parses_of
from hybrid.formats.pharaoh import format_links, write_links
from hybrid.formats.reordering_type import ReorderingType
from hybrid.formats.span_pairs import read_span_pairs
from hybrid.formats.text import each_line, each_record, read_lines, write_lines
from hybrid.system.folder import PRIORS, TYPOGRAPHY

TEXT, TRUECASER, LINKS, MODEL = "text", "truecase-model", "links", "lm.probing"
TOKENS, COMPANION = "tokens", "reordering.gz"
TABLE_KEYS = {
    *("max_sentence_length", "max_phrase_length", "smoothing", "reordering"),
    *("translation_factors", "reordering_factors", "generation_factors"),
}


def prepare(
    job: Job, text: Path, language: str, tokenized: bool, encoding: str, conllu: Path | None
) -> None:
    """Prepare one side, line for line. A model of prepared text also gets a truecaser."""
    tokens = job.out / TOKENS
    if tokenized:
        write_lines(tokens, each_line(text, encoding))
    elif conllu:
        parses = parses_of(conllu, read_lines(text, encoding), str(text))
        write_lines(tokens, map(tokenizer_for(language).adopt, parses))
    else:
        write_lines(tokens, map(tokenizer_for(language).tokenize, each_line(text, encoding)))
    truecaser = Truecaser.train(select_factors(Sentences.encode(each_line(tokens)), [0], str(text)))
    truecaser.save(job.out / TRUECASER)
    lines = each_line(tokens)
    write_lines(job.out / TEXT, lines if tokenized else map(truecaser.truecase, lines))


def learn_target_typography(
    job: Job, text: Path, encoding: str, source: Path, target: Path
) -> None:
    """`source` and `target` hold tokens, and `text` is the target as it was typed."""
    habits = typography_of(each_line(source), each_line(target), each_line(text, encoding))
    write_json(job.out / TYPOGRAPHY, habits.model_dump())


def align(
    job: Job,
    source: Path,
    target: Path,
    max_sentence_length: int,
    aligner: dict[str, Any],
    factors: str = "0-0",
) -> None:
    settings = AlignerSettings(**aligner)
    links = align_corpus(source, target, max_sentence_length, settings, job.threads, factors)
    write_links(job.out / LINKS, links)


def learn_priors(
    job: Job, source: Path, target: Path, links: Path, max_sentence_length: int
) -> None:
    corpus = read_aligned(source, target, links, max_sentence_length, quietly=True)
    write_archive(job.out / PRIORS, Learnt.of(surface(corpus)))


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
    common: dict[str, Any] = {"max_phrase_length": recipe.max_phrase_length, "threads": job.threads}
    common["given_pairs"] = read_span_pairs(pairs) if pairs else None
    phrases, models = recipe.translation_maps, recipe.reordering_models
    for factors in dict.fromkeys([*phrases, *(own for _, own in models)]):
        kinds = (kind for kind, own in models if own == factors)
        wanted = Wanted(
            reordering={job.out / layout.reordering_table(kind, factors): kind for kind in kinds}
        )
        if factors in phrases:
            wanted = wanted._replace(
                lexical=[job.out / name for name in layout.lexical_tables(factors)],
                phrases=job.out / layout.phrase_table(factors),
                scoring=Scoring(recipe.smoothing, single_words=phrases.index(factors) in backoff),
            )
        write_tables(corpus, wanted, factors, **common)
    for factors in recipe.generation_maps:
        write_generation_table(job.out / layout.generation_table(factors), corpus.target, factors)


def build_language_model(job: Job, text: Path, factor: int, order: int) -> None:
    name = f"factor {factor} of the target text"
    write_binary(job.out / MODEL, estimate(read_model_text(text, factor), order, name))


def build_interpolated_model(
    job: Job, text: Path, others: dict[str, Path], dev: Path | None, order: int
) -> None:
    texts = {"the corpus": text, **others}
    sentences = {name: read_model_text(path, 0) for name, path in texts.items()}
    write_binary(
        job.out / MODEL, interpolate(sentences, order, read_model_text(dev, 0) if dev else None)
    )


def prepare_like(job: Job, text: Path, language: str, truecaser: Path, encoding: str) -> None:
    """Prepare a further text as the corpus was."""
    preparer = Preparer.load(language, truecaser)
    tokens = map(preparer.tokenize, each_record(text, encoding))
    write_lines(job.out / TEXT, map(preparer.truecase, tokens))


def build_companion(
    job: Job, kind: str, known: list[Path], table: Path, fields: list[int], observed: Path | None
) -> None:
    model = ReorderingType.parse(kind)
    write_companion(job.out / COMPANION, model, known, table, fields, observed, job.threads)


def learn_casing(job: Job, tables: list[Path], side: int) -> None:
    Truecaser(word_counts(tables, side, job.threads)).save(job.out / TRUECASER)


def read_model_text(path: Path, factor: int) -> Sentences:
    sentences = Sentences.encode(filter(str.strip, each_record(path)))
    return select_factors(sentences, [factor], "the target text")


def write_cleaned(
    paths: list[Path], source: Path, target: Path, links: Path, max_length: int
) -> None:
    """Copy the three files for Moses, without the pairs that are unfit for training."""
    sources, targets, found = read_aligned(source, target, links, max_length)
    columns = sources.decode(), targets.decode(), bytes(format_links(found)).decode().split("\n")
    for path, lines in zip(paths, columns, strict=True):
        write_lines(path, (line for line, words in zip(lines, columns[0], strict=False) if words))
