"""`hybrid neural` and `hybrid lm perplexity`: neural models on their own."""

import zipfile
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from hybrid.core.atomic import check_writable
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.core.sentences import Sentences
from hybrid.core.threads import thread_count
from hybrid.engine.lm.estimate import check_text
from hybrid.engine.lm.model import LanguageModel
from hybrid.engine.neural_settings import Effort, LanguageModelKind, VectorKind
from hybrid.formats.text import UTF8, read_records, require_file
from hybrid.formats.word2vec import write_word2vec
lazy from hybrid.engine.neural.embeddings import train_vectors as learn_vectors
lazy from hybrid.engine.neural.language_models import NeuralLanguageModel

_LARGEST_VECTOR = 2000


class Perplexity(NamedTuple):
    perplexity: float  # of the known words and the sentence ends
    words: int  # that it was measured on
    unknown: int


def perplexity(model: Name, text: Name, *, encoding: str = UTF8) -> Perplexity:
    """Measure an ARPA, probing or neural language model on a prepared text."""
    path, sentences = require_file(Path(model)), _read(text, encoding)
    loaded = (
        NeuralLanguageModel.load(path) if zipfile.is_zipfile(path) else LanguageModel.load(path)
    )
    scores = loaded.word_scores(sentences)
    unknown = int(np.isnan(scores).sum())
    return Perplexity(float(10 ** -np.nanmean(scores)), len(scores) - unknown, unknown)


def train_neural_lm(
    text: Name,
    output: Name,
    *,
    kind: LanguageModelKind = "lstm",
    epochs: int | None = None,
    minutes: float = 60.0,
    encoding: str = UTF8,
    threads: int | None = None,
) -> None:
    """Train a "feedforward" or "lstm" model of prepared text, for at most `minutes`."""
    _check_kind(kind, LanguageModelKind)
    effort, threads = Effort.of(kind, epochs, minutes), thread_count(threads)
    check_writable(Path(output), inputs=[Path(text)])
    lines = _read(text, encoding).decode()
    NeuralLanguageModel.train(lines, kind, effort, threads).save(Path(output))


def train_vectors(
    text: Name,
    output: Name,
    *,
    kind: VectorKind = "skip-gram",
    size: int = 100,
    epochs: int | None = None,
    minutes: float = 60.0,
    encoding: str = UTF8,
    threads: int | None = None,
) -> None:
    """Write "skip-gram" or "cbow" vectors of a prepared text's words, in word2vec's text format."""
    _check_kind(kind, VectorKind)
    if not 1 <= size <= _LARGEST_VECTOR:
        raise InputError(f"size is {size}; give 1 to {_LARGEST_VECTOR}")
    effort, threads = Effort.of(kind, epochs, minutes), thread_count(threads)
    check_writable(Path(output), inputs=[Path(text)])
    sentences = _read(text, encoding)
    write_word2vec(
        Path(output), sentences.words, learn_vectors(sentences, kind, size, effort, threads)
    )


def _check_kind(kind: str, kinds: object) -> None:
    if kind not in get_args(kinds):
        raise InputError(f"kind is '{kind}'; give {' or '.join(get_args(kinds))}")


def _read(text: Name, encoding: str) -> Sentences:
    sentences = Sentences.encode(read_records(Path(text), encoding))
    check_text(sentences, str(text))
    return sentences.take(np.flatnonzero(sentences.lengths))
