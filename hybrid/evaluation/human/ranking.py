"""`hybrid human rank`: systems in the order of people's judgements."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.errors import InputError, suggest
from hybrid.core.names import Name
from hybrid.core.threads import thread_count
from hybrid.core.validation import validated
from hybrid.evaluation.files import Paths, as_paths, named_files
from hybrid.evaluation.human.agreement import kappas, segment_tau, system_correlations
from hybrid.evaluation.human.trueskill import trueskill_folds
from hybrid.evaluation.metrics.base import ratio
from hybrid.evaluation.metrics.registry import DEFAULT_METRICS
from hybrid.evaluation.scoring import Evaluation, ScoringSettings, plain
from hybrid.evaluation.significance import LEVEL, clusters, mcnemar
from hybrid.evaluation.test_set import Reader
from hybrid.formats.rankings import Judgement, read_judgements
from hybrid.formats.text import UTF8


def rank_by_judgements(
    rankings: Paths,
    *,
    key: Name | None = None,
    references: Paths = (),
    hypotheses: Paths | Mapping[str, Paths] = (),
    segment_ids: Name | None = None,
    target: str | None = None,
    metrics: Sequence[str] = DEFAULT_METRICS,
    folds: int = 1000,
    seed: int = 1,
    encoding: str = UTF8,
    threads: int | None = None,
) -> dict[str, Any]:
    """Read WMT ranking files, or filled sheets with their `key`.

    Return the "systems", best first; "pairs" of them with McNemar's p; the judges' "agreement";
    and, given `references` and `hypotheses`, each metric's "correlation" with people.
    """
    paths, threads = as_paths(rankings), thread_count(threads)
    judgements = [
        j for path in paths for j in read_judgements(path, Path(key) if key else None, encoding)
    ]
    if not judgements or folds < 1 or seed < 0:
        raise InputError("give files with two or more ranked systems, and 1 or more folds")
    names = sorted({name for each in judgements for name in (each.first, each.second)})
    wins, ties = _tallies(judgements, names)
    skills = trueskill_folds(wins, ties, folds, seed, threads)
    means, ranges = skills.mean(axis=0), _rank_ranges(skills)
    decided = wins + wins.T
    expected = ratio(
        ratio(wins, decided).sum(axis=1), (decided > 0).sum(axis=1), otherwise=math.nan
    )
    order, numbers = np.argsort(-means, kind="stable").tolist(), clusters(means, ranges)
    results: dict[str, Any] = {
        "judgements": len(judgements),
        "systems": {
            names[at]: {
                "trueskill": float(means[at]),
                "rank": list(ranges[at]),
                "cluster": numbers[at],
                "expected_wins": plain(expected[at]),
            }
            for at in order
        },
        "pairs": [
            {
                "first": names[a],
                "second": names[b],
                "wins": int(wins[a, b]),
                "ties": int(ties[a, b]),
            }
            | {"losses": int(wins[b, a]), "p_value": mcnemar(int(wins[a, b]), int(wins[b, a]))}
            for a, b in combinations(order, 2)
        ],
        "agreement": kappas(judgements),
    }
    if references or hypotheses:
        if not (references and hypotheses):
            raise InputError("correlation needs --references, and the systems' outputs with -i")
        reader = Reader(as_paths(references), encoding)
        systems = {
            _judged_name(n, names): runs
            for n, runs in reader.systems(named_files(hypotheses)).items()
        }
        settings = validated(ScoringSettings, {"metrics": metrics}, "human rank")
        evaluation = Evaluation(reader.test_set(None, target), systems, settings, threads)
        ids = reader.lines_of(Path(segment_ids)) if segment_ids else None
        human = np.array([results["systems"][name]["trueskill"] for name in systems])
        results["correlation"] = _correlations(evaluation, human, judgements, ids)
    return results


def _tallies(judgements: Sequence[Judgement], names: list[str]) -> tuple[Array, Array]:
    index = {name: at for at, name in enumerate(names)}
    counts = np.zeros((3, len(names), len(names)))
    np.add.at(
        counts,
        tuple(np.array([(j.outcome, index[j.first], index[j.second]) for j in judgements]).T),
        1,
    )
    return counts[1] + counts[-1].T, counts[0] + counts[0].T


def _rank_ranges(skills: Array) -> list[tuple[int, int]]:
    """Return the ranks that each system has in the middle 95% of folds."""
    ranks = np.sort(np.argsort(np.argsort(-skills, axis=1), axis=1) + 1, axis=0)
    cut = int(len(skills) * LEVEL / 2)
    return list(zip(ranks[cut].tolist(), ranks[-cut - 1].tolist(), strict=True))


def _judged_name(name: str, judged: list[str]) -> str:
    """A file's name may have more around the system's, between dots."""
    matches = [each for each in judged if f".{each}." in f".{Path(name).name}." or each == name]
    if not matches:
        raise InputError(f"nobody judged '{name}'; write it as NAME=FILE: {suggest(name, judged)}")
    return max(matches, key=len)


def _correlations(
    evaluation: Evaluation, human: Array, judgements: list[Judgement], ids: list[str] | None
) -> dict[str, dict[str, float | None]]:
    size = len(evaluation.test)
    line_of = {text.strip(): at for at, text in enumerate(ids or map(str, range(1, size + 1)))}
    for segment in {each.segment for each in judgements} - line_of.keys():
        raise InputError(
            f"segment {segment} was judged but the reference has no such line; give a file with "
            "each line's id, with --segment-ids"
        )
    found = {}
    for key, metric in evaluation.metrics.items():
        sign = metric.direction or 1
        whole = sign * evaluation.group_scores(key, np.zeros(size, int))[:, 0]
        by_segment = dict(zip(evaluation.systems, sign * evaluation.group_scores(key), strict=True))
        found[key] = system_correlations(human, whole) | {
            "segment_tau": segment_tau(judgements, by_segment, line_of)
        }
    return found
