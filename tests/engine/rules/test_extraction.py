"""Hierarchical and syntactic rules, against Moses's table and against their definition."""

import random
from collections import Counter
from itertools import combinations, product

import pytest

import hybrid
from hybrid.formats.text import read_lines, write_lines


def parsed(path):
    rows = [line.split(" ||| ") for line in read_lines(path)]
    return {
        (source, target, links): [*map(float, f"{scores} {counts.strip('| ')}".split())]
        for source, target, scores, links, counts, *_ in rows
    }


def assert_same_rules(ours, theirs):
    found, expected = parsed(ours), parsed(theirs)
    assert found.keys() == expected.keys() and found
    for rule, numbers in expected.items():
        assert found[rule] == pytest.approx(numbers, rel=0.001), rule


def test_extraction_reproduces_moses(golden, tmp_path, cli):
    for suffix in "en", "nl", "links":
        write_lines(tmp_path / f"c.{suffix}", read_lines(golden / f"train.{suffix}")[:300])
    files = "--alignment", tmp_path / "c.links", "-o", tmp_path / "rules", "--glue", tmp_path / "g"
    cli("rules", "extract", tmp_path / "c", "-s", "en", "-t", "nl", *files)
    theirs = golden / "rule-table.first-300.gz"
    assert_same_rules(tmp_path / "rules", theirs)
    assert [key[:2] for key in parsed(tmp_path / "rules")] == [key[:2] for key in parsed(theirs)]
    glue = [line.removesuffix(" ||| 0 ||| |||") for line in read_lines(golden / "glue-grammar")]
    assert read_lines(tmp_path / "g") == glue


def write_random_treebank(folder, seed, syntax=()):
    """Write c.f and c.e, the same without markup as plain.*, and links. Return the sentences."""
    rng, sentences = random.Random(seed), []
    for _ in range(12):
        words = [rng.choices(letters, k=rng.randint(1, 7)) for letters in ("abc", "xyz")]
        places = list(product(*(range(len(each)) for each in words)))
        links = {(f, e) for f, e in places if rng.random() < (0.8 if f == e else 0.07)} or {(0, 0)}
        spans = (combinations(range(len(each) + 1), 2) for each in words)
        trees = [
            {
                span: rng.sample("NV", rng.choice([0, 1, 1, 2])) if side in syntax else ["X"]
                for span in own
            }
            for side, own in zip(("source", "target"), spans, strict=True)
        ]
        sentences.append((words, links, trees))
    for at, (code, side) in enumerate([("f", "source"), ("e", "target")]):
        write_lines(folder / f"plain.{code}", (" ".join(words[at]) for words, *_ in sentences))
        marked = (
            " ".join(words[at])
            + "".join(
                f' <tree label="{label}" span="{a}-{b - 1}"/>'
                for (a, b), own in trees[at].items()
                for label in own
                if side in syntax
            )
            for words, _, trees in sentences
        )
        write_lines(folder / f"c.{code}", marked)
    write_lines(
        folder / "links",
        (" ".join(f"{f}-{e}" for f, e in sorted(each)) for _, each, _ in sentences),
    )
    return sentences


def cut(words, block, gaps, labels):
    """Return a rule's sides and its gaps' order. `labels` has a pair for it and for each gap."""
    sides = []
    for side in 0, 1:
        symbols, at = [], block[side][0]
        while at < block[side][1]:
            gap = next((n for n, gap in enumerate(gaps) if gap[side][0] == at), None)
            symbols.append(words[side][at] if gap is None else "[{}][{}]".format(*labels[gap + 1]))
            at = at + 1 if gap is None else gaps[gap][side][1]
        sides.append(" ".join([*symbols, f"[{labels[0][side]}]"]))
    return *sides, tuple(sorted(range(len(gaps)), key=lambda n: gaps[n][1]))


def holds(span, inner):
    return span[0] <= inner[0] and inner[1] <= span[1]


def by_definition(words, links, trees):
    blocks = [
        (f, e)
        for f, e in product(*trees)
        if trees[0][f]
        and trees[1][e]
        and {(f[0] <= i < f[1], e[0] <= j < e[1]) for i, j in links} - {(False, False)}
        == {(True, True)}
    ]
    for block in blocks:
        inner = [
            b for b in blocks if all(map(holds, block, b, strict=True)) and b[0][1] - b[0][0] > 1
        ]
        rules = []
        for gaps in (each for size in (0, 1, 2) for each in combinations(inner, size)):
            left = [
                i for i in range(*block[0]) if not any(holds(gap[0], (i, i + 1)) for gap in gaps)
            ]
            apart = all(
                a[0][1] < b[0][0] and (a[1][1] <= b[1][0] or b[1][1] <= a[1][0])
                for a, b in combinations(gaps, 2)
            )
            if apart and len(left) + len(gaps) <= 5 and any(i in left for i, _ in links):
                choices = [list(product(trees[0][f], trees[1][e])) for f, e in (block, *gaps)]
                every = list(product(*choices))
                rules += [
                    cut(words, block, gaps, labels) for labels in (every if gaps else every[:1])
                ]
        yield from ((rule, 1 / len(rules)) for rule in rules)


def counts_in(path):
    """Return the count of each rule, keyed as `cut` does."""
    found = {}
    for (source, target, links), numbers in parsed(path).items():
        gaps = [at for at, symbol in enumerate(source.split()) if "][" in symbol]
        ends = sorted((int(e), int(f)) for f, e in (link.split("-") for link in links.split()))
        found[source, target, tuple(gaps.index(f) for _, f in ends if f in gaps)] = numbers
    return found


@pytest.mark.parametrize("seed", range(8))
def test_rules_and_counts_match_the_definition(tmp_path, seed):
    syntax = [(), ["source"], ["target"], ["source", "target"]][seed % 4]
    expected = Counter()
    for sentence in write_random_treebank(tmp_path, seed, syntax):
        for rule, share in by_definition(*sentence):
            expected[rule] += share
    options = {f"{side}_syntax": True for side in syntax}
    hybrid.extract_rules(tmp_path / "c", "f", "e", tmp_path / "links", tmp_path / "out", **options)
    found = {rule: numbers[-1] for rule, numbers in counts_in(tmp_path / "out").items()}
    assert found == pytest.approx(dict(expected), rel=1e-4)


@pytest.mark.parametrize(
    ("source", "flags", "message"),
    [
        ("a [b]", [], "c.f:1: in a rule, '[b]' would be a label"),
        ("a b", ["--source-syntax"], "c.f: has no <tree"),
        ('<tree label="A]"> a </tree>', ["--source-syntax"], "c.f:1: the label 'A]'"),
    ],
)
def test_a_corpus_that_rules_cannot_hold(tmp_path, refusal, source, flags, message):
    for name, line in ("c.f", source), ("c.e", "x"), ("links", "0-0"):
        write_lines(tmp_path / name, [line])
    files = "--alignment", tmp_path / "links", "-o", tmp_path / "out"
    assert message in refusal(
        "rules", "extract", tmp_path / "c", "-s", "f", "-t", "e", *files, *flags
    )
    assert not (tmp_path / "out").exists()
