"""`hybrid align`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import hybrid
from hybrid.cli import options
from hybrid.core import progress
lazy from hybrid.formats.pharaoh import format_links


def align(
    corpus: Path,
    /,
    *,
    source: Annotated[str | None, Parameter(alias="-s")] = None,
    target: Annotated[str | None, Parameter(alias="-t")] = None,
    model: Path | None = None,
    preset: options.Preset = "best",
    tokenized: options.Tokenized = False,
    encoding: options.Encoding = "utf-8",
    memory: options.Memory = None,
    threads: options.Threads = None,
    aligner: options.AlignmentFlags | None = None,
) -> None:
    """Print word links in Pharaoh format, one line for each sentence pair.

    Parameters
    ----------
    corpus
        A stem: data/train means data/train.en and data/train.nl, compressed or not.
    source
        Source language code, such as en. By default the model's.
    target
        Target language code.
    model
        A model folder or a moses.ini. What it has learnt guides the links, as a short text needs.
    """
    with progress.shown(), progress.task("align"):
        links = hybrid.align(
            corpus,
            source,
            target,
            model=model,
            preset=preset,
            tokenized=tokenized,
            encoding=encoding,
            memory=memory,
            threads=threads,
            **options.given(aligner),
        )
    sys.stdout.buffer.writelines(map(format_links, links.in_blocks()))
