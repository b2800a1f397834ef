"""`hybrid add-table`."""

from pathlib import Path
from typing import Literal

import hybrid
from hybrid.cli import options
from hybrid.core import progress
lazy from hybrid.evaluation.tables import scores_table
lazy from hybrid.formats.json_file import format_json


def add_table(
    moses_ini: Path,
    table: Path,
    /,
    *,
    output: options.Output,
    mode: Literal["alternative", "backoff", "required", "fill-up", "interpolate"] = "alternative",
    dev: Path | None = None,
    test: Path | None = None,
    name: str | None = None,
    input_factors: options.Factors = None,
    output_factors: options.Factors = None,
    weight: float = 0.5,
    json: bool = False,
    source: options.OwnSource = None,
    target: options.OwnTarget = None,
    tokenized: options.Tokenized = False,
    moses: options.Moses = None,
    encoding: options.Encoding = "utf-8",
    memory: options.Memory = None,
    threads: options.Threads = None,
    tuning: options.TuningFlags | None = None,
) -> None:
    """Add a phrase or rule table to a Moses build, retune it, and show whether it helps.

    Parameters
    ----------
    moses_ini
        A moses.ini or a model folder. It is never changed.
    table
        A text table of phrases or rules.
    output
        The new ini. Any other new files go beside it.
    mode
        How the table works with the build's own: instead of them, for their unknown words,
        together with them, or merged into the first.
    dev
        A corpus to retune on, as a stem.
    test
        A corpus on which to compare it with the build, retuned alike.
    name
        Of the new feature.
    input_factors
        Those that the table's source words hold, such as 0,2. By default, as in the build.
    output_factors
        Likewise for its target words.
    weight
        The table's share in interpolation.
    json
        Print JSON.
    """
    with progress.shown():
        added = hybrid.add_table(
            *(moses_ini, table, output),
            mode=mode,
            name=name,
            input_factors=options.parse_factors(input_factors),
            output_factors=options.parse_factors(output_factors),
            weight=weight,
            dev=dev,
            test=test,
            source=source,
            target=target,
            tokenized=tokenized,
            moses=moses,
            encoding=encoding,
            memory=memory,
            threads=threads,
            **options.given(tuning),
        )
    if json:
        facts = {"ini": str(added.ini), "feature": added.feature, "dev_bleu": added.dev_bleu}
        print(format_json(facts | (added.scores.as_json() if added.scores else {})))
        return
    print(f"Wrote {added.ini}, with the table in {added.feature}.")
    if added.dev_bleu:
        tried = added.dev_bleu["after"]
        print(f"Dev BLEU on prepared text: {tried[0]:.2f} -> {max(tried):.2f}")
    if added.scores:
        before, after = added.scores.systems.values()
        verdict = "significant" if after["p_value"] < 0.05 else "not significant"
        print(
            f"Test BLEU changes by {after['bleu'] - before['bleu']:+.2f}: {verdict} at p < 0.05\n"
        )
        print(scores_table(added.scores).render())
