"""Moses's training stages one at a time, against its regression cases and the one-pass builder."""

import pytest

import hybrid
from hybrid.core.sentences import AlignedCorpus
from hybrid.engine.tables.builder import Wanted, write_tables
from hybrid.engine.tables.rows import Scoring
from hybrid.formats.pharaoh import write_links
from hybrid.formats.reordering_type import ReorderingType
from hybrid.formats.text import read_lines, write_lines
from tests.toy import as_links, as_sentences, random_aligned_corpus

DIRECT = "score.phrase-based/extract.sorted", "score.phrase-based/lex.f2e"
INVERSE = "score.phrase-based/extract.inv.sorted", "score.phrase-based/lex.e2f"
DOMAIN = "score.domain/extract", "score.domain/lex"


def truth(regression, case):
    return read_lines(next((regression / "tests" / case).glob("truth/results.txt*")))


def aligned(folder, tmp_path):
    for language in "fr", "en":
        write_lines(tmp_path / f"corpus.{language}", read_lines(folder / language))
    return tmp_path / "corpus", "-s", "fr", "-t", "en", "--alignment", folder / "align.fr-en"


@pytest.mark.parametrize(
    ("case", "files", "flags"),
    [
        ("phrase-based-with-alignment", DIRECT, []),
        ("phrase-based-with-alignment-inv", INVERSE, ["--inverse"]),
        ("phrase-based-inv", INVERSE, ["--inverse", "--no-links"]),
        ("phrase-based-weighted", ("score.weighted/extract", "score.weighted/lex"), []),
        *(
            (f"domain-{kind}", DOMAIN, ["--no-links", "--domain-scores", kind])
            for kind in ("indicator", "ratio", "sparse-indicator", "sparse-subset")
        ),
    ],
)
def test_score(regression, tmp_path, cli, case, files, flags):
    models = regression / "models"
    domains = ["--domains", models / "score.domain/domain"] if files == DOMAIN else []
    cli(
        "tables",
        "score",
        *(models / name for name in files),
        "-o",
        tmp_path / "out",
        *flags,
        *domains,
    )
    assert read_lines(tmp_path / "out") == truth(regression, f"score.{case}")


def test_score_rules(regression, tmp_path, cli):
    files = (
        regression / "models/score.hierarchical" / name for name in ("extract.gz", "lex.f2e.gz")
    )
    cli("tables", "score", *files, "-o", tmp_path / "out", "--in-runs")  # it is not sorted
    ours, theirs = (
        [line.split("|||") for line in lines]
        for lines in (read_lines(tmp_path / "out"), truth(regression, "score.hierarchical"))
    )
    assert [row[:3] for row in ours] == [row[:3] for row in theirs]
    # Moses adds fractional counts in single precision.
    found, expected = (
        [float(x) for row in rows for x in (row[3] + row[4]).split()] for rows in (ours, theirs)
    )
    assert found == pytest.approx(expected, rel=2e-5)


def test_weighted_extract(regression, tmp_path, cli):
    case = "extract.phrase-based-weighted"
    folder = regression / "models" / case
    flags = "--reordering", "wbe-msd", "--weights", folder / "weights", "-o", tmp_path / "extract"
    cli("tables", "extract", *aligned(folder, tmp_path), *flags)
    for name in "extract", "extract.inv", "extract.o":
        assert read_lines(tmp_path / name) == read_lines(
            regression / "tests" / case / "truth" / name
        )


def test_extract(regression, tmp_path, cli):
    case = "misc.extract-parallel"
    cli(
        "tables", "extract", *aligned(regression / "tests" / case, tmp_path), "-o", tmp_path / "out"
    )
    direct, inverse = (sorted(read_lines(tmp_path / name)) for name in ("out", "out.inv"))
    assert direct + inverse == truth(regression, case)


def test_lexical(regression, tmp_path, cli):
    case = "misc.lexical-weights"
    cli(
        "tables", "lexical", *aligned(regression / "tests" / case, tmp_path), "-o", tmp_path / "lex"
    )
    lines = read_lines(tmp_path / "lex.e2f") + read_lines(tmp_path / "lex.f2e")
    assert sorted(lines) == truth(regression, case)


def test_consolidate(regression, tmp_path, cli):
    halves = (
        regression / f"tests/misc.consolidate/phrase-table.1.half.{x}" for x in ("f2e", "e2f")
    )
    cli("tables", "consolidate", *halves, "-o", tmp_path / "out")
    assert read_lines(tmp_path / "out") == truth(regression, "misc.consolidate")


def test_weighted_reordering(regression, tmp_path, cli):
    case = "misc.lexreorder-weighted"
    cli("tables", "reordering", regression / "tests" / case / "extract.o", "-o", tmp_path / "out")
    assert read_lines(tmp_path / "out") == truth(regression, case)


def parsed(path):
    rows = [line.split(" ||| ") for line in read_lines(path)]
    return [(row[:2], row[3:]) for row in rows], [float(x) for row in rows for x in row[2].split()]


@pytest.mark.parametrize("seed", range(6))
def test_the_stages_give_the_tables_of_one_pass(tmp_path, seed):
    sources, targets, links = random_aligned_corpus(seed, size=30)
    reordering = ["wbe-msd", "phrase-mslr", "hier-mslr"][seed % 3] + "-bidirectional-fe"
    smoothing = ["none", "good-turing", "kneser-ney"][seed // 2]
    write_lines(tmp_path / "corpus.f", map(" ".join, sources))
    write_lines(tmp_path / "corpus.e", map(" ".join, targets))
    write_links(tmp_path / "links", as_links(links))
    corpus = tmp_path / "corpus", "f", "e", tmp_path / "links"
    hybrid.train_lexicon(*corpus, tmp_path / "lex")
    hybrid.extract_pairs(*corpus, tmp_path / "x", reordering=reordering)
    hybrid.score_extract(tmp_path / "x", tmp_path / "lex.f2e", tmp_path / "direct")
    hybrid.score_extract(tmp_path / "x.inv", tmp_path / "lex.e2f", tmp_path / "back", inverse=True)
    halves = tmp_path / "direct", tmp_path / "back"
    hybrid.consolidate(*halves, tmp_path / "phrases", smoothing=smoothing)
    hybrid.train_reordering(tmp_path / "x.o", tmp_path / "order", reordering=reordering)

    aligned = AlignedCorpus(as_sentences(sources), as_sentences(targets), as_links(links))
    orders = {tmp_path / "order.once": ReorderingType.parse(reordering)}
    write_tables(aligned, Wanted((), tmp_path / "phrases.once", orders, Scoring(smoothing)))
    for name in "phrases", "order":
        (rows, scores), (expected_rows, expected) = map(
            parsed, (tmp_path / name, tmp_path / f"{name}.once")
        )
        assert rows == expected_rows
        assert scores == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a ||| x", "extract:1: too few fields"),
        ("a ||| x ||| 0-3", "extract:1: link 0-3 is outside"),
        ("a ||| x ||| 0-0 ||| many", "extract:1: 'many' is not a number"),
    ],
)
def test_a_malformed_extract_is_refused(tmp_path, refusal, row, message):
    write_lines(tmp_path / "extract", [row])
    write_lines(tmp_path / "lex", ["x a 1"])
    files = tmp_path / "extract", tmp_path / "lex", "-o", tmp_path / "out"
    assert message in refusal("tables", "score", *files)
    assert not (tmp_path / "out").exists()
