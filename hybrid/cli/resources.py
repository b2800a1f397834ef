"""`hybrid resources`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from cyclopts import App, Parameter

import hybrid
from hybrid.core import progress
lazy from hybrid.formats.tabular import Table

app = App(name="resources", help="Parsers and wordnets, kept in HYBRID_HOME.")


@app.command
def get(
    languages: list[str],
    /,
    *,
    folders: Annotated[list[Path] | None, Parameter(name="--from")] = None,
    offline: bool = False,
) -> None:
    """Import or download each language's spaCy model and wordnet, and SemCor for English.

    Parameters
    ----------
    languages
        Codes such as en or nl. Senses in any language need English too.
    folders
        A folder or file to import from, in place of what is there. Repeat the option for several.
        Installed packages are tried next, and then the publishers.
    offline
        Download nothing.
    """
    with progress.shown():
        _print(hybrid.get_resources(languages, folders=folders or [], offline=offline))


@app.command(name="list")
def list_() -> None:
    """Print what there is."""
    _print(hybrid.list_resources())


def _print(resources: Iterable[Any]) -> None:
    rows = [[each.language, each.kind, str(each.path)] for each in resources]
    print(Table(["Language", "Resource", "Place"], rows).render())
