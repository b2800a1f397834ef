"""`hybrid suite` and `hybrid retrieval`: evaluation by phenomenon and by task."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import hybrid
from hybrid.cli import options
from hybrid.cli.scores import print_results
lazy from hybrid.evaluation.significance import LEVEL
lazy from hybrid.formats.tabular import Table, number


def suite(
    suite: str,
    /,
    *,
    input: options.Outputs = None,
    target: Annotated[str | None, Parameter(alias="-t")] = None,
    source: Path | None = None,
    failures: bool = False,
    format: options.Style = "table",
    json: options.Json = False,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Check translations for linguistic phenomena. Without -i, print the sentences to translate.

    Parameters
    ----------
    suite
        A TOML file of patterns, or `it` for the starter suite of the IT domain.
    target
        The target language.
    source
        The text that was translated, if not the suite's own sentences.
    failures
        List the failed checks instead.
    """
    if not input:
        print(*hybrid.read_suite(suite).sentences, sep="\n")
        return
    results = hybrid.run_suite(suite, input, target=target, source=source, encoding=encoding)
    systems = results["systems"]
    table = Table(
        ["Phenomenon", "Instances", *systems, "Significantly below the best"],
        [
            [
                *(
                    name,
                    number(count, 0),
                    *(number(each["accuracy"][name], 1) for each in systems.values()),
                ),
                ", ".join(
                    system for system, each in systems.items() if each["p_values"][name] < LEVEL
                ),
            ]
            for name, count in results["instances"].items()
        ],
    )
    if failures:
        rows = [
            [name, *map(str, row.values())]
            for name, each in systems.items()
            for row in each["failures"]
        ]
        table = Table(["System", "Line", "Phenomenon", "Source", "Output"], rows)
    print_results(results, lambda: [table], format, json)


def retrieval(
    database: Path,
    /,
    *,
    questions: Path,
    input: options.Outputs,
    language: options.Language = "en",
    automatic: float = 95,
    assisted: float = 75,
    format: options.Style = "table",
    json: options.Json = False,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Measure whether translated helpdesk questions still find their answers.

    Parameters
    ----------
    database
        A stored question on each line, and after a tab its answer.
    questions
        The users' questions as written in the database's language.
    automatic
        The confidence from which an answer goes straight to the user.
    assisted
        The confidence from which an operator is shown candidates.
    """
    results = hybrid.evaluate_retrieval(
        database,
        questions,
        input or [],
        language=language,
        automatic=automatic,
        assisted=assisted,
        encoding=encoding,
    )
    headings = ["System", "Automatic", "Assisted", "Unanswered", "Same answer", "In top five"]
    rows = [[name, *(number(value, 1) for value in row.values())] for name, row in results.items()]
    print_results(
        results, lambda: [Table(headings, rows, ["Percentages of the questions."])], format, json
    )
