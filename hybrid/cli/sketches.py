"""`hybrid sketches`."""

from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

import hybrid
from hybrid.cli import options
from hybrid.cli.scores import print_results
lazy from hybrid.formats.tabular import Table, number

app = App(
    name="sketches", help="Word sketches of parsed corpora, and choosing translations by them."
)

Corpus = Annotated[Path, Parameter(help="A corpus in CoNLL-U.")]
Dictionary = Annotated[
    Path, Parameter(help="FreeDict (.index or .tei), TSV, CSV, TBX, or a lex.f2e or lex.e2f.")
]


@app.command
def show(corpus: Corpus, word: str, /, *, format: options.Style = "table") -> None:
    """Print the collocates of a lemma."""
    sketch = hybrid.word_sketch(corpus, word)
    rows = [(name, lemma, *each) for name in sketch for lemma, each in sketch[name].items()]
    _print(["relation", "collocate", "frequency", "score"], rows, format)


@app.command
def links(
    source: Corpus, target: Corpus, /, *, dictionary: Dictionary, format: options.Style = "table"
) -> None:
    """Print the links between each word's sketch and those of its translations."""
    names = ["word", "relation", "collocate", "translation", "collocate_translation"]
    _print([*names, "unique", "score"], hybrid.sketch_links(source, target, dictionary), format)


@app.command
def choose(
    text: Corpus,
    source: Corpus,
    target: Corpus,
    /,
    *,
    dictionary: Dictionary,
    format: options.Style = "table",
) -> None:
    """Print the translation that unique links choose for each word of TEXT that has any."""
    rows = hybrid.choose_translations(text, hybrid.sketch_links(source, target, dictionary))
    _print(["sentence", "position", "word", "translation"], rows, format)


@app.command
def table(
    source: Corpus, target: Corpus, /, *, dictionary: Dictionary, output: options.Output
) -> None:
    """Write the collocations that unique links pair as a phrase table, for add-table."""
    print(hybrid.sketch_table(source, target, dictionary, output))


def _print(names: list[str], rows: list, style: options.Style) -> None:
    def cell(value: str | float) -> str:
        return value if isinstance(value, str) else number(value, 2 * isinstance(value, float))

    values = [dict(zip(names, row, strict=True)) for row in rows]
    print_results(values, lambda: [Table(names, [list(map(cell, row)) for row in rows])], style)
