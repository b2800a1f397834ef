"""`hybrid run`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import hybrid
from hybrid.cli.options import Memory, Moses, Threads
from hybrid.core import progress
lazy from hybrid.evaluation.scoring import Scores
lazy from hybrid.evaluation.tables import scores_table


def run(
    experiment: Path,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    dry_run: bool = False,
    moses: Moses = None,
    scheduler: str | None = None,
    memory: Memory = None,
    threads: Threads = None,
) -> None:
    """Train, tune, translate, score and report every system of an experiment file.

    Parameters
    ----------
    experiment
        The experiment file, in TOML.
    output
        Folder for the systems, results.json and report.html. Finished steps in it are reused.
    dry_run
        Check the input and list the steps, without running them.
    scheduler
        The address of a Dask scheduler, whose workers are to do the work. --memory and --threads
        are then those of each task.
    """
    with progress.shown():
        results = hybrid.run(
            experiment,
            output,
            dry_run=dry_run,
            moses=moses,
            scheduler=scheduler,
            memory=memory,
            threads=threads,
        )
    if dry_run:
        for step in results["steps"]:
            print("reuse" if step["reused"] else "run  ", step["name"])
        return
    for name, scores in results["test_sets"].items():
        print(f"Test set: {name}")
        print(scores_table(Scores(**scores)).render())
        print()
    print(f"Report: {output / 'report.html'}")
