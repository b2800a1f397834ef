"""`hybrid init`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import hybrid
from hybrid.cli import options


def init(
    train: Path,
    /,
    *,
    source: options.Source,
    target: options.Target,
    output: Annotated[Path, Parameter(alias="-o")] = Path("experiment.toml"),
    dev: Path | None = None,
    test: Path | None = None,
    recipe: str = "presets",
    encoding: options.Encoding = "utf-8",
) -> None:
    """Write a commented experiment file for your corpora.

    Parameters
    ----------
    train
        A stem such as data/train, or one TMX, XLIFF, PO, MO, TSV or CSV file.
    dev
        By default the corpus named dev beside it, if there is one.
    test
        By default the corpus named test beside it.
    recipe
        Its systems: presets, transfer, chimera, factors, factored, linomat, exp-a, exp-b or exp-c.
    """
    print(
        hybrid.init(
            train, source, target, output, dev=dev, test=test, recipe=recipe, encoding=encoding
        )
    )
