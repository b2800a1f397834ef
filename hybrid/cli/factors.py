"""`hybrid factors`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import hybrid
from hybrid.cli import options
from hybrid.core import progress


@Parameter(name="*", group="Factors")
@dataclass(kw_only=True)
class FactorFlags(options.Flags):
    source_columns: str | None = None
    """Such as form,lemma,pos. The others are morphology, synset, supersense, representative-lemma
    and class."""
    target_columns: str | None = None
    "Likewise."
    substitute: str | None = None
    "What replaces the source form in factor 0: synset or representative-lemma."
    representative: str | None = None
    "How a synset's lemma is chosen: frequency, centroid or alignment."
    rules: str | None = None
    "verbs, prepositions, or both with a comma."
    backoff: str | None = None
    "For unknown words: form, generation or none."
    lexicon: str | None = None
    "A dictionary, or `wordnet`, whose inflected pairs join the corpus."
    terms: list[str] | None = None
    "A term list or an ontology that extends the wordnets."
    wsd: str | None = None
    "A method of `hybrid wsd`."
    analyser: str | None = None
    "Of the source: spacy, udpipe or simplemma."
    classes: int | None = None
    "How many word classes."


def factors(
    corpus: Path,
    /,
    *,
    source: options.Source,
    target: options.Target,
    output: options.Output,
    held_out: Annotated[list[Path] | None, Parameter(consume_multiple=True)] = None,
    alignment: Path | None = None,
    tokenized: options.Tokenized = False,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
    flags: FactorFlags | None = None,
) -> None:
    """Write a factored, aligned corpus, and print the options that train-model.perl needs for it.

    Parameters
    ----------
    corpus
        A stem: data/train means data/train.en and data/train.nl, compressed or not.
    output
        A new folder.
    held_out
        Stems of dev and test sets, to give the same factors.
    alignment
        Your own word links, in Pharaoh format.
    """
    lists = ("source_columns", "target_columns", "rules")
    chosen = {
        key.removesuffix("_columns"): value.replace(",", " ").split() if key in lists else value
        for key, value in options.given(flags).items()
    }
    with progress.shown():
        moses_options = hybrid.write_factors(
            corpus,
            source,
            target,
            output,
            held_out=held_out or [],
            factors=chosen,
            tokenized=tokenized,
            alignment=alignment,
            encoding=encoding,
            threads=threads,
        )
    print(moses_options)
