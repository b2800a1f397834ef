"""`hybrid puns`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import App, Parameter

import hybrid
from hybrid.cli import options
from hybrid.core import progress
lazy from hybrid.cli.streams import check_output, write_output

app = App(name="puns", help="Locate and interpret English puns, as in SemEval-2017 task 7.")

Jokes = Annotated[Path, Parameter(help="The task's XML: <text> elements of <word> elements.")]


@Parameter(name="*")
@dataclass(kw_only=True)
class PunFlags(options.Flags):
    method: str | None = None
    """cues (the default) or lesk++. The baselines are mfs and random, and for locating also
    last-word and random-word."""
    split: Literal["none", "half", "punctuation", "optimal"] | None = None
    "Where lesk++ splits the context; by default optimal. It selects that method."
    seed: int | None = None
    "Of the random baselines."
    vectors: Path | None = None
    "Word vectors in word2vec's text format; by default those of the spaCy model."
    wordnet: options.Wordnets = None
    gold: Path | None = None
    "The task's gold file. Print coverage, precision, recall and F1 instead of the answers."
    output: options.OptionalOutput = None
    threads: options.Threads = None


@app.command
def locate(file: Jokes, /, *, flags: PunFlags | None = None) -> None:
    """Print each text's id, and that of its pun."""
    _answer(hybrid.locate_puns, file, options.given(flags))


@app.command
def interpret(file: Jokes, /, *, flags: PunFlags | None = None) -> None:
    """Print the id of each word with senses="2", and two sense keys."""
    _answer(hybrid.interpret_puns, file, options.given(flags))


def _answer(solve: Callable[..., dict], file: Path, given: dict[str, Any]) -> None:
    output, gold = given.pop("output", None), given.pop("gold", None)
    check_output(output, file, gold)
    wordnets = options.parse_wordnets(given.pop("wordnet", None))
    with progress.shown():
        answers = solve(file, wordnets=wordnets, **given)
    if gold:
        answers = {name: f"{value:.2f}" for name, value in hybrid.score_puns(answers, gold).items()}
    rows = ([name, *([each] if isinstance(each, str) else each)] for name, each in answers.items())
    write_output(output, map("\t".join, rows))
