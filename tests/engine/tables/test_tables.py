from collections import Counter
from itertools import combinations, product

import pytest

from hybrid.core.sentences import AlignedCorpus, Sentences
from hybrid.engine.tables.builder import Wanted, write_generation_table, write_tables
from hybrid.engine.tables.rows import Scoring
from hybrid.engine.tables.settings import FactorMap
from hybrid.formats.pharaoh import parse_links
from hybrid.formats.reordering_type import ReorderingType
from hybrid.formats.text import read_lines
from tests.toy import as_links, as_sentences, random_aligned_corpus


def rows_of(path):
    return [[field.strip() for field in line.split("|||")] for line in read_lines(path)]


def numbers(fields):
    return [float(word) for field in fields for word in field.split()]


def consistent_boxes(source, target, links, limit):
    spans = (combinations(range(len(side) + 1), 2) for side in (source, target))
    for (f1, f2), (e1, e2) in product(*spans):
        inside = [(f1 <= f < f2, e1 <= e < e2) for f, e in links]
        if (
            max(f2 - f1, e2 - e1) <= limit
            and (True, True) in inside
            and all(a == b for a, b in inside)
        ):
            yield f1, f2, e1, e2


@pytest.mark.parametrize("seed", range(20))
def test_counts_and_orientations_match_the_definition(tmp_path, with_spare, seed):
    sources, targets, links = random_aligned_corpus(seed)
    limit = 2 + seed % 4
    counts, monotone = Counter(), Counter()
    for source, target, linked in zip(sources, targets, links, strict=True):
        for f1, f2, e1, e2 in consistent_boxes(source, target, linked, limit):
            pair = " ".join(source[f1:f2]), " ".join(target[e1:e2])
            counts[pair] += 1
            monotone[pair] += (f1 - 1, e1 - 1) in linked | {(-1, -1)} and (f2, e1 - 1) not in linked
    corpus = AlignedCorpus(as_sentences(sources), as_sentences(targets), as_links(links))
    orders = {tmp_path / "orders": ReorderingType.parse("msd-backward-fe")}
    if seed % 2:
        with_spare(5000)
    write_tables(corpus, Wanted((), tmp_path / "phrases", orders), max_phrase_length=limit)
    lines = read_lines(tmp_path / "phrases")
    assert lines == sorted(lines, key=str.encode)
    assert {
        (f, e): numbers([n])[2] for f, e, _, _, n, *_ in rows_of(tmp_path / "phrases")
    } == counts
    for f, e, scores in rows_of(tmp_path / "orders"):
        expected = (monotone[f, e] + 0.5) / (counts[f, e] + 1.5)
        assert numbers([scores])[0] == pytest.approx(expected, rel=1e-5)


def test_a_tie_between_linkings_goes_to_the_greater(tmp_path):
    source, target = Sentences.encode(["a b"] * 2), Sentences.encode(["x y"] * 2)
    corpus = AlignedCorpus(source, target, parse_links(["0-0 1-1", "1-0 0-1"], ""))
    write_tables(corpus, Wanted(phrases=tmp_path / "table"))
    assert "a b ||| x y ||| 1 0.25 1 0.25 ||| 1-0 0-1 ||| 2 2 2 ||| |||" in read_lines(
        tmp_path / "table"
    )


def golden_corpus(golden, stem, count):
    source, target = (
        Sentences.encode(read_lines(golden / f"{stem}.{x}")[:count]) for x in ("en", "nl")
    )
    links = parse_links(read_lines(golden / "train.links")[:count], "links")
    return AlignedCorpus(source, target, links)


def assert_same_table(ours, theirs):
    for mine, other in zip(rows_of(ours), rows_of(theirs), strict=True):
        assert mine[:2] + mine[3:] == other[:2] + other[3:]
        if mine[2] != other[2]:
            assert numbers(mine[2:3]) == pytest.approx(numbers(other[2:3]), rel=1e-4, abs=0)


@pytest.mark.parametrize(
    ("name", "count", "factors", "smoothing"),
    [
        ("phrase-table.gz", 1500, "0-0", "none"),
        ("phrase-table.kneser-ney.gz", 1500, "0-0", "kneser-ney"),
        ("phrase-table.first-500.good-turing.gz", 500, "0-0", "good-turing"),
        *((f"phrase-table.{x}.gz", 500, x, "none") for x in ("0,2-0,2", "1,2-0,2", "1-1")),
    ],
)
def test_phrase_tables_reproduce_moses(golden, tmp_path, name, count, factors, smoothing):
    corpus = golden_corpus(golden, "train" if factors == "0-0" else "train.factored", count)
    wanted = Wanted(phrases=tmp_path / name, scoring=Scoring(smoothing))
    write_tables(corpus, wanted, FactorMap.parse(factors), threads=2)
    assert_same_table(tmp_path / name, golden / name)


@pytest.mark.parametrize("kind", ["wbe-msd-bidirectional-fe", "hier-mslr-bidirectional-fe"])
def test_reordering_tables_reproduce_moses(golden, tmp_path, kind):
    corpus = golden_corpus(golden, "train", 1500)
    write_tables(corpus, Wanted(reordering={tmp_path / "table": ReorderingType.parse(kind)}))
    assert read_lines(tmp_path / "table") == [
        line.strip() for line in read_lines(golden / f"reordering-table.{kind}.gz")
    ]


def test_word_tables_reproduce_moses(golden, tmp_path):
    wanted = Wanted(lexical=[tmp_path / "lex.e2f", tmp_path / "lex.f2e"])
    write_tables(golden_corpus(golden, "train", 1500), wanted)
    factored = golden_corpus(golden, "train.factored", 500).target
    write_generation_table(tmp_path / "generation.1-0.gz", factored, FactorMap.parse("1-0"))
    for name in "lex.e2f", "lex.f2e", "generation.1-0.gz":
        assert sorted(read_lines(tmp_path / name)) == sorted(read_lines(golden / name))
