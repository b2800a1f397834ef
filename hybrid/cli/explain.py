"""`hybrid explain`."""

from dataclasses import asdict
from pathlib import Path
from textwrap import indent

import hybrid
from hybrid.cli import options
lazy from hybrid.formats.json_file import format_json
lazy from hybrid.formats.tabular import Table
lazy from hybrid.system.explaining import Candidate, Choice

_ORIGINS = {"unknown": "unknown word, copied", "xml": "markup in the input"}
_DIFFERENCES_SHOWN = 3


def explain(
    model: Path,
    sentence: str,
    /,
    *,
    runners_up: int = 4,
    json: bool = False,
    tokenized: options.Tokenized = False,
    flags: options.LoadFlags | None = None,
) -> None:
    """Show which table row or rule gave each phrase, what each feature added, and what came next.

    Parameters
    ----------
    model
        A model folder or a moses.ini.
    runners_up
        How many other translations to show.
    json
        Print JSON.
    """
    given = options.given(flags)
    found = hybrid.explain(model, sentence, runners_up=runners_up, tokenized=tokenized, **given)
    if json:
        print(format_json(asdict(found)))
        return
    best = found.best
    shown = found.prepared.partition(" <tree ")[0]  # --json has the labels too
    print(f"Input:       {shown}\nTranslation: {best.text}\nScore:       {best.score:.4f}")
    if any(each.rule for each in best.phrases):
        print("\nDerivation, without glue")
        _print_table([["Rule", "Span", "From", "Scores"], *_derivation(best.phrases)])
    else:
        print("\nPhrases")
        rows = (row for each in best.phrases for row in _rows(each))
        _print_table([["Span", "Source", "Target", "From", "Scores"], *rows])
    if found.rules:
        print("\nRules that fired")
    for rule in found.rules:
        seen = "" if rule.frequency is None else f", count in training {rule.frequency:.4g}"
        print(f"  {rule.rule}\n    {rule.origin}: fired {rule.times} time(s){seen}")
        print(f"    here:    {rule.source} -> {rule.target}")
        print(f"    example: {rule.example}\n" * bool(rule.example), end="")
    print("\nFeatures")
    _print_table(
        [["Name", "Adds", "Values", "Weights"]]
        + [
            [name, f"{part.total:+.4f}", _numbers(part.values), _numbers(part.weights)]
            for name, part in best.features.items()
        ]
    )
    if found.runners_up:
        print("\nRunners-up")
    for other in found.runners_up:
        print(
            f"  {other.score - best.score:+.4f}  {other.text}\n{'':11}{_differences(other, best)}"
        )


def _rows(choice: Choice) -> list[list[str]]:
    start = ["-".join(map(str, dict.fromkeys(choice.span))), choice.source, choice.target]
    return [
        [
            *start,
            f"{row.table} {Path(row.file).name}:{row.line}".removesuffix(":0"),
            _numbers(row.probabilities),
        ]
        for row in choice.rows
    ] or [[*start, _ORIGINS[choice.origin], ""]]


def _derivation(choices: list[Choice]) -> list[list[str]]:
    rows, continued = [], set[int]()  # the depths at which a later rule has a branch
    for choice in reversed(choices):
        stems = ("│ " if depth in continued else "· " for depth in range(choice.depth))
        branch = "├ " if choice.depth in continued else "└ "
        continued = {depth for depth in continued if depth < choice.depth} | {choice.depth}
        (span, source, target, *rest), *_ = _rows(choice)
        rows.append(
            ["".join([*stems, branch, choice.rule or f"{source} -> {target}"]), span, *rest]
        )
    return rows[::-1]


def _differences(other: Candidate, best: Candidate) -> str:
    changes = {name: -part.total for name, part in best.features.items()}
    for name, part in other.features.items():
        changes[name] = changes.get(name, 0) + part.total
    largest = sorted(changes, key=lambda name: -abs(changes[name]))[:_DIFFERENCES_SHOWN]
    return ", ".join(
        f"{name} {changes[name]:+.4f}" for name in largest if abs(changes[name]) > 5e-5
    )


def _numbers(values: list[float]) -> str:
    return " ".join(f"{value:.3g}" for value in values)


def _print_table(rows: list[list[str]]) -> None:
    print(indent(Table(rows[0], rows[1:]).render(), "  "))
