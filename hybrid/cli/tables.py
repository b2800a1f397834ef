"""`hybrid tables`: editing finished tables, and Moses's training stages one at a time."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

import hybrid
from hybrid.cli.options import Encoding, Factors, Output, Source, Target, Threads, parse_factors

app = App(name="tables", help="Filter, prune and merge tables, or build one stage by stage.")


@app.command(name="filter")
def filter_(
    table_or_model: Path,
    /,
    *,
    input: Annotated[Path, Parameter(alias="-i")],
    output: Output,
    input_factors: Factors = None,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Keep the rows that a text can use.

    Parameters
    ----------
    table_or_model
        A phrase or reordering table; or a model folder or .ini, whose tables go to a new folder.
    input
        Prepared text.
    input_factors
        The text's factors that a lone table reads, such as 0,2. By default the first ones.
    """
    given = table_or_model, input, output
    if table_or_model.is_dir() or table_or_model.suffix == ".ini":
        print(hybrid.filter_model(*given, encoding=encoding, threads=threads))
        return
    factors = parse_factors(input_factors)
    _say_kept(
        *hybrid.filter_table(*given, input_factors=factors, encoding=encoding, threads=threads)
    )


@app.command
def prune(
    table: Path,
    /,
    *,
    output: Output,
    min_count: float | None = None,
    significance: str | None = None,
    top: int | None = None,
    column: int | None = None,
    threads: Threads = None,
) -> None:
    """Keep the rows that pass tests of count, significance and rank, in that order.

    Parameters
    ----------
    min_count
        The least count of a pair.
    significance
        The least -ln p of Fisher's exact test. a+e just removes pairs of singletons; a-e just
        keeps them.
    top
        Rows to keep for each source phrase.
    column
        The score that ranks rows, from 0. By default p(e|f).
    """
    kept, total = hybrid.prune_table(
        table,
        output,
        min_count=min_count,
        significance=significance,
        top=top,
        column=column,
        threads=threads,
    )
    _say_kept(kept, total)


@app.command
def merge(
    first: Path,
    second: Path,
    /,
    *,
    output: Output,
    method: Literal["fill-up", "interpolate"] = "fill-up",
    weight: float = 0.5,
    threads: Threads = None,
) -> None:
    """Write two phrase tables as one.

    Parameters
    ----------
    second
        Held in memory, so make it the smaller.
    method
        fill-up adds the pairs that the first lacks, and a score that marks them. interpolate
        mixes the probabilities.
    weight
        The second table's share in interpolation.
    """
    hybrid.merge_tables(first, second, output, method=method, weight=weight, threads=threads)


@app.command
def lexical(
    corpus: Path, /, *, source: Source, target: Target, alignment: Path, output: Output
) -> None:
    """Write the word translation tables OUTPUT.e2f and OUTPUT.f2e of a prepared corpus."""
    hybrid.train_lexicon(corpus, source, target, alignment, output)


@app.command
def extract(
    corpus: Path,
    /,
    *,
    source: Source,
    target: Target,
    alignment: Path,
    output: Output,
    max_phrase_length: int = 7,
    reordering: str | None = None,
    weights: Path | None = None,
    sentence_ids: bool = False,
    threads: Threads = None,
) -> None:
    """Write the phrase pairs of a prepared corpus to OUTPUT, and reversed to OUTPUT.inv.

    Parameters
    ----------
    reordering
        A type such as wbe-msd, whose orientations go to OUTPUT.o.
    weights
        A file with a number for each sentence pair.
    sentence_ids
        Say where each pair was found, as domain scores need.
    """
    hybrid.extract_pairs(
        *(corpus, source, target, alignment, output),
        max_phrase_length=max_phrase_length,
        reordering=reordering,
        weights=weights,
        sentence_ids=sentence_ids,
        threads=threads,
    )


@app.command
def score(
    extract: Path,
    lexicon: Path,
    /,
    *,
    output: Output,
    inverse: bool = False,
    no_links: bool = False,
    domains: Path | None = None,
    domain_scores: Literal[
        "indicator", "ratio", "subset", "sparse-indicator", "sparse-ratio", "sparse-subset"
    ] = "indicator",
    in_runs: bool = False,
    threads: Threads = None,
) -> None:
    """Write half a phrase or rule table from an extract and lex.f2e.

    Parameters
    ----------
    inverse
        Write the other half, from the .inv extract and lex.e2f.
    no_links
        Leave out the word links.
    domains
        A file whose lines give the number of a domain's last sentence, and its name.
    in_runs
        Count only adjacent lines together, as Moses does, which expects them sorted.
    """
    hybrid.score_extract(
        *(extract, lexicon, output),
        inverse=inverse,
        links=not no_links,
        domains=domains,
        domain_scores=domain_scores,
        in_runs=in_runs,
        threads=threads,
    )


@app.command
def consolidate(
    direct: Path,
    inverse: Path,
    /,
    *,
    output: Output,
    smoothing: Literal["none", "good-turing", "kneser-ney"] = "none",
) -> None:
    """Join two half tables into a phrase table."""
    hybrid.consolidate(direct, inverse, output, smoothing=smoothing)


@app.command
def reordering(
    extract: Path,
    /,
    *,
    output: Output,
    reordering: str = "msd-bidirectional-fe",
    threads: Threads = None,
) -> None:
    """Write a reordering table from the .o file of an extract."""
    hybrid.train_reordering(extract, output, reordering=reordering, threads=threads)


def _say_kept(kept: int, total: int) -> None:
    print(f"Kept {kept} of {total} rows")
