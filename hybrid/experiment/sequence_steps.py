"""The steps that make a system's further sequence models: of operations, classes and endings."""

from pathlib import Path

import numpy as np

from hybrid.core.step import Job
from hybrid.engine.edit.classes import write_extended_classes
from hybrid.engine.lm.estimate import estimate
from hybrid.engine.lm.training import write_binary
from hybrid.engine.tables.aligned_corpus import read_aligned, surface
from hybrid.engine.tables.operation_corpus import operation_corpus
from hybrid.experiment import layout
from hybrid.experiment.training_steps import MODEL, read_model_text
from hybrid.formats.class_table import CLASS_TABLE, FACTORS, ClassTable, ending_of
from hybrid.formats.factors import select_factors
from hybrid.linguistics.word_classes import cluster

_WHOLE_WORDS = 150  # the commonest, mostly function words, are their own endings


def build_operation_model(
    job: Job, source: Path, target: Path, links: Path, max_sentence_length: int, order: int
) -> None:
    operations = operation_corpus(
        *surface(read_aligned(source, target, links, max_sentence_length))
    )
    write_binary(job.out / MODEL, estimate(operations, order, "the operations of the corpus"))


def build_class_models(job: Job, text: Path, target: Path, count: int) -> None:
    """Words that only the corpus's `target` has get classes too."""
    sentences = read_model_text(text, 0)
    counts = sentences.counts()
    common = set(np.argsort(-counts, kind="stable")[:_WHOLE_WORDS].tolist())
    rows = enumerate(zip(sentences.words, cluster(sentences, count).tolist(), strict=True))
    factors = {
        word: f"{own}|{word if at in common else ending_of(word)}" for at, (word, own) in rows
    }
    ClassTable(factors).extended(read_model_text(target, 0).words).write(job.out / CLASS_TABLE)
    classed = sentences.map_words(factors.__getitem__)
    for field, factor in enumerate(FACTORS):
        model = estimate(select_factors(classed, [field], ""), layout.CLASS_ORDER, "word classes")
        write_binary(job.out / layout.language_model(factor, layout.CLASS_ORDER), model)


def extend_classes(job: Job, classes: Path, table: Path) -> None:
    write_extended_classes(job.out / CLASS_TABLE, classes, table)
