"""`hybrid train`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

import hybrid
from hybrid.cli import options
from hybrid.core import progress
lazy from hybrid.formats.toml_file import parse_toml


@Parameter(name="*", group="Model")
@dataclass(kw_only=True)
class ModelFlags(options.Flags):
    max_sentence_length: int | None = None
    "Longer pairs are not trained on; by default 80 tokens."
    max_phrase_length: int | None = None
    "By default 7."
    smoothing: Literal["none", "good-turing", "kneser-ney"] | None = None
    "Of the phrase probabilities."
    reordering: str | None = None
    "Such as hier-mslr-bidirectional-fe; several with commas; or none."
    distortion_limit: int | None = None
    "By default 6."
    lm_order: int | None = None
    "By default 5."
    monolingual: list[str] | None = None
    "Further target text for the language model, weighted to fit the dev corpus. May be repeated."
    operation_order: int | None = None
    "Of the operation sequence model; 0 for none."
    word_classes: int | None = None
    "How many, for language models of classes and endings; 0 for none."
    typography: bool | None = None
    "Learn from the corpus how quotation marks and apostrophes are spaced."
    neural_minutes: float | None = None
    "The time for each PyTorch model, as in the preset max; by default 20."
    neural_epochs: int | None = None
    "Ends their training sooner."
    lm_factors: str | None = None
    "Target factors that get a language model, each with an optional order: 0,2:7."
    translation_factors: str | None = None
    "As in train-model.perl: 0,2-0,2+1,2-0,2."
    reordering_factors: str | None = None
    "By default 0-0."
    generation_factors: str | None = None
    "Such as 1-0."
    decoding_steps: str | None = None
    "Such as t0:t1,g0. A colon separates alternatives."
    decoding_graph_backoff: str | None = None
    "A number for each alternative, as in '0 1'. Above 0, it serves only unknown words."
    alignment_factors: str | None = None
    "Such as 1-1. By default the words are aligned."


def train(
    corpus: Path,
    /,
    *,
    source: options.Source,
    target: options.Target,
    output: Annotated[Path, Parameter(alias="-o")],
    dev: Path | None = None,
    preset: options.Preset = "best",
    plugin: list[str] | None = None,
    tokenized: options.Tokenized = False,
    alignment: Path | None = None,
    moses: options.Moses = None,
    encoding: options.Encoding = "utf-8",
    memory: options.Memory = None,
    threads: options.Threads = None,
    model: ModelFlags | None = None,
    aligner: options.AlignmentFlags | None = None,
    tuning: options.TuningFlags | None = None,
) -> None:
    """Train one system on a parallel corpus.

    Parameters
    ----------
    corpus
        A stem: data/train means data/train.en and data/train.nl, compressed or not. Or one TMX,
        XLIFF, PO, MO, TSV or CSV file.
    output
        Folder for the model.
    dev
        A corpus to tune on.
    plugin
        A plugin as an experiment file has it, such as 'subwords = {merges = 8000}'. One of the
        preset is turned off by 'joint = false'. May be repeated.
    alignment
        Your own word links, in Pharaoh format, one line for each line of the corpus.
    """
    with progress.shown():
        folder = hybrid.train(
            corpus,
            source,
            target,
            output,
            dev=dev,
            preset=preset,
            plugins=parse_toml("\n".join(plugin or ()), "--plugin"),
            tokenized=tokenized,
            alignment=alignment,
            moses=moses,
            encoding=encoding,
            memory=memory,
            threads=threads,
            **options.given(model, aligner, tuning),
        )
    print(folder / "moses.ini")
