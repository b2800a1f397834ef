"""`hybrid annotate` and `hybrid wsd`: linguistic analysis on the engine's own tokens."""

from collections.abc import Iterable
from pathlib import Path
from typing import get_args

from hybrid.core.errors import InputError, suggest
from hybrid.core.names import Name
from hybrid.core.threads import thread_count
from hybrid.engine.prepare.tokenizer import tokenizer_for
from hybrid.formats.conllu import Sentence
from hybrid.formats.text import as_lines
from hybrid.linguistics.analysis.analyser import Analyser, Depth, Kind
from hybrid.plugins.annotation import analyse_tokens


def annotate(
    lines: Iterable[str],
    language: str,
    *,
    analyser: Kind = "auto",
    conllu: Name | None = None,
    depth: Depth = "entities",
    tokenized: bool = False,
    threads: int | None = None,
    name: str = "input",
) -> list[Sentence]:
    """Return a sentence for each line, whose `tokens` are those that training would make of it.

    `conllu` is your own annotation of the lines, to carry over to these tokens. `depth` may stop
    at "tags" or "dependencies", which is faster. `name` stands for the lines in messages.
    """
    for value, known in (analyser, Kind), (depth, Depth):
        if value not in get_args(known):
            raise InputError(f"annotate: '{value}' is unknown; {suggest(value, get_args(known))}")
    origin = Path(conllu) if conllu else Analyser.find(language, analyser)
    tokens = as_lines(lines)
    if not tokenized:
        tokens = list(map(tokenizer_for(language).tokenize, tokens))
    return analyse_tokens(tokens, origin, depth, thread_count(threads), name)
