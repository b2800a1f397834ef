"""`hybrid lm`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

import hybrid
from hybrid.cli.options import Encoding, Memory, Threads
lazy from hybrid.core.threads import thread_count
lazy from hybrid.formats.arpa import write_arpa

app = App(name="lm", help="Language models.")


@app.command
def train(
    text: Path,
    /,
    *more: Path,
    dev: Path | None = None,
    order: Annotated[int, Parameter(alias="-o")] = 5,
    arpa: Path | None = None,
    binary: Path | None = None,
    encoding: Encoding = "utf-8",
    memory: Memory = None,
    threads: Threads = None,
) -> None:
    """Estimate a modified Kneser-Ney model, as lmplz does.

    Parameters
    ----------
    text
        Prepared text, one sentence per line.
    more
        Further texts. Each gets a model, and these are interpolated into one.
    dev
        Prepared text whose perplexity decides the weights of the texts. By default they are equal.
    order
        From 1 to 9.
    arpa
        Write the model here as ARPA text. With neither this nor --binary, it is printed.
    binary
        Write the model here as KenLM's probing binary.
    """
    model = hybrid.train_lm(
        text,
        *more,
        dev=dev,
        order=order,
        arpa=arpa,
        binary=binary,
        encoding=encoding,
        memory=memory,
        threads=threads,
    )
    if not (arpa or binary):
        write_arpa(sys.stdout.buffer, model, thread_count(threads))


@app.command
def perplexity(text: Path, model: Path, /, *more: Path, encoding: Encoding = "utf-8") -> None:
    """Print each model's perplexity on prepared text. Words that it does not know are left out.

    Parameters
    ----------
    text
        Prepared text, one sentence per line.
    model
        An ARPA file, a probing binary, or a model of `hybrid neural lm`.
    more
        Further models.
    """
    found = {each: hybrid.perplexity(each, text, encoding=encoding) for each in (model, *more)}
    for path, (value, words, unknown) in found.items():
        print(f"{path}: {value:.2f} over {words} words and sentence ends; {unknown} unknown")
