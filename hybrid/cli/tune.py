"""`hybrid tune`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import hybrid
from hybrid.cli import options
from hybrid.core import progress


def tune(
    model: Path,
    /,
    *,
    dev: Path,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    source: options.OwnSource = None,
    target: options.OwnTarget = None,
    tokenized: options.Tokenized = False,
    moses: options.Moses = None,
    encoding: options.Encoding = "utf-8",
    memory: options.Memory = None,
    threads: options.Threads = None,
    tuning: options.TuningFlags | None = None,
) -> None:
    """Tune a system's weights on a dev set, and keep the best.

    Parameters
    ----------
    model
        A model folder or a moses.ini. The ini is updated, and a copy of the old one is kept.
    dev
        The corpus to tune on, as a stem.
    output
        Write a new ini instead.
    """
    with progress.shown():
        tuned = hybrid.tune(
            model,
            dev,
            output=output,
            source=source,
            target=target,
            tokenized=tokenized,
            moses=moses,
            encoding=encoding,
            memory=memory,
            threads=threads,
            **options.given(tuning),
        )
    rescored = "" if tuned.rescored_bleu is None else f", rescored {tuned.rescored_bleu:.2f}"
    scores = f"{tuned.dev_bleu[0]:.2f} -> {max(tuned.dev_bleu):.2f}{rescored}"
    print(f"Dev BLEU on prepared text: {scores}")
