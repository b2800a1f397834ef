"""`hybrid treebank`."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

import hybrid
from hybrid.cli import options
from hybrid.cli.scores import print_results
from hybrid.core import progress
lazy from hybrid.formats.tabular import Table, number

app = App(name="treebank", help="Treebanks with senses, and lexical resources from them.")

Tagged = Annotated[Path, Parameter(help="CoNLL-U whose words have Sense= in the last column.")]
MinCount = Annotated[int, Parameter(help="Leave out what is seen fewer times.")]


@app.command
def export(
    corpus: Path,
    /,
    *,
    source: options.Source,
    target: options.Target,
    output: options.Output,
    model: Path | None = None,
    labels: list[Path] | None = None,
    analyser: Literal["auto", "spacy", "udpipe", "simplemma"] = "auto",
    wordnet: options.Wordnets = None,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
) -> None:
    """Write a folder with both sides of a corpus, parsed and sense-tagged, and their word links.

    Parameters
    ----------
    model
        A model of the two languages. What it has learnt guides the links.
    labels
        Linked data, such as DBpedia's labels. Entities are linked to the things of their name.
    """
    with progress.shown():
        hybrid.export_treebank(
            corpus,
            source,
            target,
            output,
            model=model,
            labels=labels or (),
            analyser=analyser,
            wordnets=options.parse_wordnets(wordnet),
            encoding=encoding,
            threads=threads,
        )
    print(output)


@app.command
def frames(
    treebank: Tagged,
    /,
    *,
    min_count: MinCount = 2,
    wordnet: options.Wordnets = None,
    format: options.Style = "table",
) -> None:
    """Print the valency frames of each verb sense, with a sense class for each argument."""
    found = hybrid.valency_frames(
        treebank, min_count=min_count, wordnets=options.parse_wordnets(wordnet)
    )
    values = [
        frame._asdict() | {"arguments": [each._asdict() for each in frame.arguments]}
        for frame in found
    ]
    rows = [
        [
            *(frame.lemma, frame.sense, number(frame.frequency, 0)),
            " ".join(
                f"{each.relation}({each.sense_class})".removesuffix("()")
                for each in frame.arguments
            ),
            frame.example,
        ]
        for frame in found
    ]
    headings = "lemma", "sense", "frequency", "frame", "example"
    print_results(values, lambda: [Table(headings, rows)], format)


@app.command
def relations(
    treebank: Tagged,
    /,
    *,
    output: options.Output,
    min_count: MinCount = 1,
    wordnet: options.Wordnets = None,
) -> None:
    """Write the dependencies between synsets, in UKB's format, for `hybrid wsd --relations`."""
    wordnets = options.parse_wordnets(wordnet)
    print(hybrid.treebank_relations(treebank, output, min_count=min_count, wordnets=wordnets))


@app.command
def entries(
    tagged: Tagged,
    translation: Path,
    /,
    *,
    target: options.Target,
    output: options.Output,
    source: options.Source = "en",
    alignment: options.Alignment = None,
    min_count: MinCount = 2,
    keep_known: bool = False,
    wordnet: options.Wordnets = None,
    threads: options.Threads = None,
) -> None:
    """Write wordnet entries for the target language, from aligned senses, as WN-LMF.

    Parameters
    ----------
    translation
        CoNLL-U with lemmas.
    keep_known
        Propose also what the target's wordnet has already.
    """
    with progress.shown():
        hybrid.propose_entries(
            tagged,
            translation,
            output,
            source=source,
            target=target,
            alignment=alignment,
            min_count=min_count,
            keep_known=keep_known,
            wordnets=options.parse_wordnets(wordnet),
            threads=threads,
        )
    print(output)
