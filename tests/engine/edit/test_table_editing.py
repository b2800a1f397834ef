import math
import random
from collections import Counter

import numpy as np
import pytest

import hybrid
from hybrid.engine.edit.pruning import significances
from hybrid.formats.text import read_lines, write_lines


def rows_of(path):
    return [line.split(" ||| ") for line in read_lines(path)]


def scores_of(path):
    return {(row[0], row[1]): list(map(float, row[2].split())) for row in rows_of(path)}


def test_filtering_keeps_exactly_the_sources_in_the_text(model, tmp_path, cli):
    lines = ["the red cat sees", "a dog ."]
    write_lines(tmp_path / "text", lines)
    table = model / "phrase-table.gz"
    cli("tables", "filter", table, "-i", tmp_path / "text", "-o", tmp_path / "out.gz")
    wanted = [row for row in rows_of(table) if any(f" {row[0]} " in f" {line} " for line in lines)]
    assert rows_of(tmp_path / "out.gz") == wanted != []

    cli("tables", "filter", model, "-i", tmp_path / "text", "-o", tmp_path / "filtered")
    assert hybrid.decode(tmp_path / "filtered/moses.ini", lines)[0].features == (
        hybrid.decode(model / "moses.ini", lines)[0].features
    )


def test_pruning_by_count_and_rank(model, tmp_path, cli):
    table, out = model / "phrase-table.gz", tmp_path / "out"
    cli("tables", "prune", table, "-o", out, "--min-count", 3)
    assert rows_of(out) == [row for row in rows_of(table) if float(row[4].split()[2]) >= 3]
    cli("tables", "prune", table, "-o", out, "--top", 1)
    best = {}
    for (source, _), scores in scores_of(table).items():
        best[source] = max(best.get(source, 0), scores[2])
    assert [(source, scores[2]) for (source, _), scores in scores_of(out).items()] == [
        *best.items()
    ]


def test_significance_is_fishers_exact_test():
    rng, total = random.Random(0), 60
    margins = [(rng.randint(1, 30), rng.randint(1, 30)) for _ in range(200)]
    counts = [(e, f, rng.randint(1, min(e, f))) for e, f in margins]
    expected = [
        -math.log(
            sum(math.comb(e, k) * math.comb(total - e, f - k) for k in range(both, f + 1))
            / math.comb(total, f)
        )
        for e, f, both in counts
    ]
    assert significances(np.array(counts, float), total) == pytest.approx(expected, abs=1e-6)


def test_the_usual_thresholds_differ_by_the_singletons(model, tmp_path):
    kept = {}
    for threshold in "a+e", "a-e":
        hybrid.prune_table(model / "phrase-table.gz", tmp_path / "out", significance=threshold)
        kept[threshold] = Counter(row[4] for row in rows_of(tmp_path / "out"))
    assert set(kept["a-e"] - kept["a+e"]) == {"1 1 1"}


@pytest.fixture
def tables(tmp_path):
    write_lines(tmp_path / "first", ["a ||| x ||| 1 1 0.8 0.8", "a ||| y ||| 1 1 0.2 0.2"])
    write_lines(
        tmp_path / "second",
        ["b ||| z ||| 1 1 1 1", "a ||| x ||| 1 1 0.4 0.4", "a ||| w ||| 1 1 0.6 0.6"],
    )
    return tmp_path / "first", tmp_path / "second", "-o", tmp_path / "out"


def test_fill_up(tables, cli):
    cli("tables", "merge", *tables)
    assert read_lines(tables[-1]) == [
        "a ||| w ||| 1 1 0.6 0.6 2.718",
        "a ||| x ||| 1 1 0.8 0.8 1",
        "a ||| y ||| 1 1 0.2 0.2 1",
        "b ||| z ||| 1 1 1 1 2.718",
    ]


def test_interpolated_probabilities_still_sum_to_one(tables, cli):
    cli("tables", "merge", *tables, "--method", "interpolate", "--weight", 0.25)
    direct = {pair: scores[2] for pair, scores in scores_of(tables[-1]).items()}
    assert direct == pytest.approx(
        {("a", "w"): 0.15, ("a", "x"): 0.7, ("a", "y"): 0.15, ("b", "z"): 1}
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "nothing to prune by"),
        (["--min-count", 2], "second:1: the fifth field lacks the counts"),
        (["--significance", "much"], "give a+e, a-e or a number"),
    ],
)
def test_pruning_refuses_what_it_cannot_do(tables, refusal, flags, message):
    assert message in refusal("tables", "prune", *tables[1:], *flags)
    assert not tables[-1].exists()


def test_an_on_disk_table_has_what_mosess_has(golden, tmp_path):
    rules, theirs = golden / "tree.labelled-rules", golden / "tree.labelled-rules.ondisk"
    hybrid.pack_rules(rules, tmp_path / "out")
    assert read_lines(tmp_path / "out/Vocab.dat") == read_lines(theirs / "Vocab.dat")
    for name in "Source.dat", "TargetInd.dat", "TargetColl.dat":
        assert (tmp_path / "out" / name).stat().st_size == (theirs / name).stat().st_size
