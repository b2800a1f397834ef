"""`hybrid annotate`."""

from pathlib import Path
from typing import Literal

import hybrid
from hybrid.cli import options
from hybrid.core import progress
lazy from hybrid.cli.streams import check_output, read_whole, write_output
lazy from hybrid.formats.conllu import format_conllu


def annotate(
    text: Path | None = None,
    /,
    *,
    language: options.Language,
    output: options.OptionalOutput = None,
    analyser: Literal["auto", "spacy", "udpipe", "simplemma"] = "auto",
    conllu: Path | None = None,
    depth: Literal["tags", "dependencies", "entities"] = "entities",
    tokenized: options.Tokenized = False,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
) -> None:
    """Print lemmas, tags, dependencies and entities as CoNLL-U, on the tokens that training uses.

    Parameters
    ----------
    text
        One sentence on each line. By default standard input.
    analyser
        By default spaCy or UDPipe if the language has a model, and else simplemma.
    conllu
        Your own annotation of the text, to carry over to these tokens.
    depth
        Where to stop. Less is faster.
    """
    check_output(output, text, conllu)
    given = read_whole(text, encoding)
    with progress.shown():
        sentences = hybrid.annotate(
            given.lines,
            language,
            analyser=analyser,
            conllu=conllu,
            depth=depth,
            tokenized=tokenized,
            threads=threads,
            name=given.name,
        )
    write_output(output, format_conllu(sentences, given.lines))
