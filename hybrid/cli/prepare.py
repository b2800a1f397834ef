"""`hybrid prepare`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import hybrid
from hybrid.cli import options
lazy from hybrid.cli.streams import check_output, read_whole, write_output


def prepare(
    model: Path,
    /,
    *,
    input: Annotated[Path | None, Parameter(alias="-i", help="By default standard input.")] = None,
    output: options.OptionalOutput = None,
    tokenized: options.Tokenized = False,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
) -> None:
    """Print a model's input for `hybrid decode` or Moses: tokenised, truecased and with factors.

    Parameters
    ----------
    model
        A model folder.
    """
    given = read_whole(input, encoding)
    check_output(output, input, given.conllu)
    settings = {"conllu": given.conllu, "tokenized": tokenized, "threads": threads}
    write_output(output, hybrid.prepare(model, given.lines, **settings))  # type: ignore[arg-type]
