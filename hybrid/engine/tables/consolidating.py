"""`hybrid tables consolidate`: one phrase table from the two halves that scoring gives."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.atomic import check_writable
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.engine.tables.settings import Smoothing
from hybrid.engine.tables.smoothing import count_counts, smoothed_counts
from hybrid.formats.extract_files import parse_amounts, read_fields
from hybrid.formats.rules import gap_links, is_rule
from hybrid.formats.text import require_same_length, write_lines

_LINK = re.compile(r"(\d+)-(\d+)")
_LAYOUT = "source ||| target ||| links ||| scores ||| total count"


def consolidate(
    direct: Name, inverse: Name, output: Name, *, smoothing: Smoothing = "none"
) -> None:
    """Join two half tables, which hold the same pairs in any order, into a sorted one."""
    check_writable(Path(output), inputs=[Path(direct), Path(inverse)])
    sources, targets, links, scores, tallies = read_fields(Path(direct), _LAYOUT)
    *other_pairs, other_scores, other_tallies = read_fields(Path(inverse), _LAYOUT)
    require_same_length(str(direct), len(sources), str(inverse), len(other_scores))
    has_rules = is_rule(sources[0], targets[0])

    def key(source: str, target: str, linked: str) -> tuple[str, str, str]:
        return source, target, gap_links(target, linked) if has_rules else ""

    if has_rules:  # the links of an inverse half are written target first
        other_pairs[2] = [_LINK.sub(r"\2-\1", linked) for linked in other_pairs[2]]
    row_of = {pair: row for row, pair in enumerate(map(key, *other_pairs, strict=True))}
    others = np.array(
        [row_of.get(pair, -1) for pair in map(key, sources, targets, links, strict=True)]
    )
    for row in np.flatnonzero(others < 0)[:1]:
        raise InputError(
            f"{direct}:{row + 1}: {inverse} lacks this pair; score one extract for both"
        )
    source_totals, counts = _tallies(tallies, direct)
    target_totals = _tallies(other_tallies, inverse)[0][others]
    partners = _partners(sources), _partners(targets)
    kept = smoothed_counts(counts, *partners, count_counts(counts), smoothing)
    columns = kept / target_totals, kept / source_totals, target_totals, source_totals, counts

    def line(row: int, other: int, backward: float, forward: float, *totals: float) -> str:
        dense, sparse = _split_scores(scores[row])
        other_dense, other_sparse = _split_scores(other_scores[other])
        fields = (
            f"{sources[row]}|||{targets[row]}||| {backward:g} {other_dense} {forward:g} {dense}",
            links[row].strip(),
            " ".join([f"{total:g}" for total in totals]),
            f"{sparse} {other_sparse}".strip(),
        )
        return " ||| ".join([*fields, ""]).replace("|||  |||", "||| |||").rstrip()

    rows = (column.tolist() for column in (np.arange(len(counts)), others, *columns))
    write_lines(Path(output), sorted(map(line, *rows, strict=True)))


def _partners(phrases: Sequence[str]) -> Array:
    return np.fromiter(map(Counter(phrases).__getitem__, phrases), np.int64, len(phrases))


def _tallies(fields: Sequence[str], name: Name) -> tuple[Array, Array]:
    words = [[*field.split(), "", ""] for field in fields]
    totals, counts = (parse_amounts([row[at] for row in words], name) for at in (0, 1))
    for row in np.flatnonzero(totals == 0)[:1]:
        raise InputError(f"{name}:{row + 1}: the total is 0; give every sentence a weight above 0")
    return totals, counts


def _split_scores(field: str) -> tuple[str, str]:
    """Return the numbers, and the named scores that follow them."""
    words = field.split()
    named = next((at for at, word in enumerate(words) if word[0].isalpha()), len(words))
    return " ".join(words[:named]), " ".join(words[named:])
