"""`hybrid neural`."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

import hybrid
from hybrid.cli import options
from hybrid.core import progress
lazy from hybrid.cli.streams import check_output, read_whole, write_output

app = App(name="neural", help="Language models, word vectors and a Transformer, on PyTorch.")

Output = Annotated[Path, Parameter(alias="-o", help="The file to write.")]
Epochs = Annotated[int | None, Parameter(help="By default, as many as this kind gains from.")]
Minutes = Annotated[float, Parameter(help="Training ends by then, however many epochs are left.")]


@app.command
def lm(
    text: Path,
    /,
    *,
    output: Output,
    kind: Literal["feedforward", "lstm"] = "lstm",
    epochs: Epochs = None,
    minutes: Minutes = 60,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
) -> None:
    """Train a language model of prepared text. `hybrid lm perplexity` measures it."""
    with progress.shown():
        hybrid.train_neural_lm(
            text,
            output,
            kind=kind,
            epochs=epochs,
            minutes=minutes,
            encoding=encoding,
            threads=threads,
        )


@app.command
def vectors(
    text: Path,
    /,
    *,
    output: Output,
    kind: Literal["skip-gram", "cbow"] = "skip-gram",
    size: int = 100,
    epochs: Epochs = None,
    minutes: Minutes = 60,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
) -> None:
    """Learn word vectors from prepared text, and write them in word2vec's text format."""
    with progress.shown():
        hybrid.train_vectors(
            text,
            output,
            kind=kind,
            size=size,
            epochs=epochs,
            minutes=minutes,
            encoding=encoding,
            threads=threads,
        )


@app.command
def train(
    corpus: Path,
    /,
    *,
    source: options.Source,
    target: options.Target,
    output: Output,
    epochs: Epochs = None,
    minutes: Minutes = 60,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
) -> None:
    """Train a small Transformer on a raw parallel corpus."""
    with progress.shown():
        hybrid.train_transformer(
            corpus,
            source,
            target,
            output,
            epochs=epochs,
            minutes=minutes,
            encoding=encoding,
            threads=threads,
        )


@app.command
def translate(
    model: Path,
    /,
    *,
    input: Annotated[Path | None, Parameter(alias="-i", help="By default, standard input.")] = None,
    output: options.OptionalOutput = None,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
) -> None:
    """Translate raw text, line by line, with a model of `hybrid neural train`."""
    check_output(output, input, model)
    lines = read_whole(input, encoding).lines
    write_output(output, hybrid.translate_with_transformer(model, lines, threads=threads))
