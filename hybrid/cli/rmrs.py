"""`hybrid rmrs`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import hybrid
from hybrid.cli import options
lazy from hybrid.cli.streams import check_output, read_whole, write_output


def rmrs(
    text: Path | None = None,
    /,
    *,
    language: Annotated[str | None, Parameter(alias="-l")] = None,
    model: Path | None = None,
    output: options.OptionalOutput = None,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
) -> None:
    """Print each sentence's predicates and arguments as SimpleMRS.

    Parameters
    ----------
    text
        By default standard input. TEXT.conllu beside it is its parse.
    language
        The text's language code, unless there is a model.
    model
        One with the postedit plugin. The predicates are then anchored in its translation.
    """
    check_output(output, text)
    given = read_whole(text, encoding)
    found = hybrid.rmrs(
        given.lines, language, model=model, conllu=given.conllu, threads=threads, name=given.name
    )
    write_output(output, found)
