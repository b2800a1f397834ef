"""A Transformer as a system of its own, from raw text to raw text."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from hybrid.core.archive import read_archive, write_archive
from hybrid.core.atomic import check_writable
from hybrid.core.names import Name
from hybrid.core.sentences import Sentences
from hybrid.core.threads import thread_count
from hybrid.engine.neural.translation import NeuralTranslation, SavedTranslation
from hybrid.engine.neural_settings import Effort
from hybrid.engine.prepare.detokenizer import Detokenizer, typography_of
from hybrid.engine.prepare.tokenizer import tokenizer_for
from hybrid.engine.prepare.truecaser import Truecaser
from hybrid.engine.prepare.typography import Typography
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.text import UTF8, as_lines, require_file


class _Saved(NamedTuple):
    languages: list[str]
    casings: dict[str, int]  # of the source
    typography: dict[str, object]
    model: SavedTranslation


def train_transformer(
    corpus: Name,
    source: str,
    target: str,
    output: Name,
    *,
    epochs: int | None = None,
    minutes: float = 60.0,
    encoding: str = UTF8,
    threads: int | None = None,
) -> None:
    """Train a small Transformer on a raw corpus for at most `minutes`, into the file `output`."""
    effort, threads = Effort.of("transformer", epochs, minutes), thread_count(threads)
    files = CorpusFiles.find(Path(corpus), source, target, encoding)
    check_writable(Path(output), inputs=[files.source, files.target])
    raw = files.read()
    tokens = [
        list(map(tokenizer_for(code).tokenize, lines))
        for code, lines in zip((source, target), raw, strict=True)
    ]
    casers = [Truecaser.train(Sentences.encode(side)) for side in tokens]
    sources, targets = (
        list(map(caser.truecase, side)) for caser, side in zip(casers, tokens, strict=True)
    )
    model = NeuralTranslation.train(sources, targets, effort, threads)
    habits = typography_of(tokens[0], tokens[1], raw[1]).model_dump()
    write_archive(Path(output), _Saved([source, target], casers[0].counts, habits, model.saved()))


def translate_with_transformer(
    model: Name, lines: Iterable[str], *, threads: int | None = None
) -> list[str]:
    """Translate raw lines, sentence by sentence."""
    path, raw = require_file(Path(model)), as_lines(lines)
    saved = read_archive(path, _Saved)
    source, target = saved.languages
    tokens = list(map(tokenizer_for(source).tokenize, raw))
    prepared = list(map(Truecaser(saved.casings).truecase, tokens))
    output = NeuralTranslation.restore(saved.model, path).translate(prepared, thread_count(threads))
    detokenizer = Detokenizer(target, Typography.model_validate(saved.typography))
    return list(map(detokenizer.detokenize, output, raw, tokens, strict=True))
