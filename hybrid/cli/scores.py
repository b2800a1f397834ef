"""Printing results in the format that was asked for."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from hybrid.cli.options import Style
lazy from hybrid.formats.json_file import format_json
lazy from hybrid.formats.tabular import Table, number


def print_results(
    values: object, tables: Callable[[], Iterable[Table]], style: Style, json: bool = False
) -> None:
    if json or style == "json":
        print(format_json(values))
    else:
        print(*(table.render(style) for table in tables()), sep="\n\n")


def print_accuracies(scores: Mapping[str, Any], heading: str, style: Style) -> None:
    rows = [[name, *(number(value, 1) for value in each)] for name, each in scores.items()]
    values = {name: each._asdict() for name, each in scores.items()}
    print_results(values, lambda: [Table([heading, "Precision", "Recall", "F1"], rows)], style)
