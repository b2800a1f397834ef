import json
import random
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import hybrid
from hybrid.cli import main
from hybrid.formats.text import read_lines, write_lines
from hybrid.formats.trees.stockholm import NamedLink, format_stockholm
from hybrid.linguistics.tree_alignment import serlino
from hybrid.linguistics.tree_alignment.lexical import compare
from hybrid.linguistics.tree_alignment.pairs import Link, TreePair, named
from hybrid.linguistics.trees.shape import Shape, words_of
from tests.toy_resources import conllu
from tests.toy_trees import random_tree, write_treebanks

NOUN_PHRASES = {((0, 1), (0, 1)), ((3, 4), (3, 4))}
VERB = {((2,), (2,))}
REST = {((2, 3, 4), (2, 3, 4)), ((0, 1, 2, 3, 4), (0, 1, 2, 3, 4))}
WORDS = {((0,), (1,)), ((1,), (0,)), ((3,), (4,)), ((4,), (3,))}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_treebanks(tmp_path, 40, 0)


def spans(pair):
    source, target = Shape(pair.source).yields, Shape(pair.target).yields
    return {(tuple(words_of(source[s])), tuple(words_of(target[t]))) for s, t, *_ in pair.links}


def write_links(path, *links):
    write_lines(path, format_stockholm([NamedLink(*link) for link in links], "a", "b"))


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        *(
            (name, NOUN_PHRASES | VERB | REST | WORDS)
            for name in ("leng", "subtree", "serlino+leng")
        ),
        *((name, NOUN_PHRASES | VERB) for name in ("serlino", "projection", "projection+serlino")),
    ],
)
def test_each_method(folder, method, expected):
    pairs = hybrid.align_trees("en.up", "es.up", alignment="links", method=method)
    words = [[word.form for word in pair.source.words] for pair in pairs]
    varied = [pair for pair, own in zip(pairs, words, strict=True) if len(set(own)) == 5]
    assert varied and all(spans(pair) == expected for pair in varied)
    assert all(0 < link.score <= 1.0001 for pair in pairs for link in pair.links)


def test_without_roles_or_word_links_it_says_what_it_does(folder, capfd):
    assert main(["trees", "align", "en.conllu", "es.conllu", "--method", "serlino"]) == 0
    printed = capfd.readouterr()
    assert "coarse roles" in printed.err and "they are computed" in printed.err
    assert len(list(ElementTree.fromstring(printed.out).iter("align"))) > 40


@pytest.mark.parametrize("seed", range(20))
def test_similarity_matches_its_equations(tmp_path, seed):
    rng = random.Random(seed)
    write_lines(tmp_path / "trees", random_tree(seed) + random_tree(seed + 100))
    source, target = hybrid.read_treebank(tmp_path / "trees")
    sides = [set(range(len(tree.words))) for tree in (source, target)]
    links = [each for each in product(*sides) if rng.random() < 0.3]
    (pair,) = compare([TreePair(source, target, [Link(*each) for each in links])])

    def alpha(words, given, side):
        def chance(word, other):
            partners = [link[side] for link in links if link[1 - side] == other]
            return (word in partners) / max(len(partners), 1)

        best = [max((chance(word, other) for other in given), default=0) for word in words]
        return sum(best) / len(best) if best else 1

    found = pair.similarity(*pair.node_masks)[0]
    for (row, own), (column, other) in product(
        enumerate(pair.source.chains), enumerate(pair.target.chains)
    ):
        s, t = set(words_of(own)), set(words_of(other))
        lexical = alpha(s, t, 0) * alpha(t, s, 1)
        lexical *= alpha(sides[0] - s, sides[1] - t, 0) * alpha(sides[1] - t, sides[0] - s, 1)
        touching = [(f in s, e in t) for f, e in links if f in s or e in t]
        consistent = sum(map(all, touching)) / max(len(touching), 1)
        assert found[row, column] == pytest.approx(0.7 * lexical + 0.3 * consistent, abs=1e-5)


def test_a_lexicon_stands_in_for_missing_word_links(folder):
    write_lines(folder / "a", conllu("red/red/ADJ/2/amod cat/cat/NOUN/0/root"))
    write_lines(folder / "b", conllu("gato/gato/NOUN/0/root rojo/rojo/ADJ/1/amod"))
    write_lines(folder / "none", [""])
    write_lines(folder / "lex.f2e", ["rojo red 0.9", "gato cat 0.8"])
    write_lines(folder / "lex.e2f", ["red rojo 0.9", "cat gato 0.8"])
    (pair,) = hybrid.align_trees("a", "b", alignment="none", lexicon="lex.f2e")
    assert spans(pair) == {((0,), (1,)), ((1,), (0,)), ((0, 1), (0, 1))}


def partitions(subsets, units):
    if not units:
        yield []
    for at, subset in enumerate(subsets):
        if subset & units & -units and subset & units == subset:
            yield from ([at, *rest] for rest in partitions(subsets, units - subset))


@pytest.mark.parametrize("seed", range(30))
def test_assignment_matches_the_hungarian_algorithm_on_all_partitions(seed):
    rng = np.random.default_rng(seed)
    sides = [serlino._subsets(int(count))[0] for count in rng.integers(1, 5, 2)]
    costs = rng.random([len(side) for side in sides], np.float32)
    is_odd = [[bits.bit_count() > 1 or bits == side[-1] for bits in side] for side in sides]
    allowed = np.where(np.outer(*is_odd), 1e6, costs)
    every = [
        [p for units in (s[-1] - 1, 2 * s[-1] - 1) for p in partitions(s, units)] for s in sides
    ]
    parts = [
        allowed[rows][:, columns] for rows, columns in product(*every) if len(rows) == len(columns)
    ]
    best = min((part[linear_sum_assignment(part)].sum() for part in parts), default=1e6)
    chosen = serlino.best_assignment(*sides, costs)
    assert sum(costs[each] for each in chosen) == pytest.approx(best if best < 1e6 else 0, abs=1e-5)


@pytest.mark.parametrize("options", [[], ["--inventory", "simplified"]])
def test_training_learns_which_phrases_are_linked(folder, cli, options):
    pairs = hybrid.align_trees("en.up", "es.up", alignment="links", method="serlino")
    gold = [(p.source.node_id(s), p.target.node_id(t)) for p in pairs for s, t, *_ in p.links]
    write_links(folder / "gold.xml", *gold)
    trees = "en.up", "es.up", "--alignment", "links"
    cli("trees", "train", *trees, "--gold", "gold.xml", "-o", "model", *options)
    cli("trees", "align", *trees, "--model", "model", "-o", "found.xml")
    scores = json.loads(
        cli("trees", "score", *trees[:2], "found.xml", "--gold", "gold.xml", "--format", "json")
    )
    assert scores["phrases"]["f1"] > 95 > scores["all"]["precision"]
    (folder / "model").write_text((folder / "model").read_text().replace("leaf_value", "leaf"))
    with pytest.raises(hybrid.HybridError, match="no sound tree aligner"):
        hybrid.align_trees("en.up", "es.up", model="model")


def test_the_three_counts(folder):
    write_lines(folder / "a", ["(S (NP (N a)) (V b))"])  # s1_1 and s1_2; NP is s1_501
    write_links(
        folder / "gold", ("s1_502", "s1_502"), ("s1_501", "s1_501"), ("s1_2", "s1_2", 1, False)
    )
    write_links(folder / "found", ("s1_502", "s1_502"), ("s1_1", "s1_1"), ("s1_2", "s1_502"))
    scores = hybrid.score_trees("a", "a", "found", "gold")
    assert scores["phrases"][:2] == (100, 50)
    assert scores["all"][:2] == pytest.approx([100 / 3] * 2)
    assert scores["lenient"][:2] == pytest.approx([500 / 6, 100])


def test_trees_named_by_line_survive_an_empty_line(folder):
    def lines(*numbers):
        return [row for n in numbers for row in (f"# sent_id = {n}", *conllu(f"w{n}/w/X/0/root"))]

    write_lines(folder / "a", lines(1, 3, 4))
    write_lines(folder / "b", lines(1, 2, 3))
    write_lines(folder / "links", ["", "", "0-0", ""])
    pairs = hybrid.align_trees("a", "b", alignment="links")
    assert [(p.source.name, p.target.name, len(p.links)) for p in pairs] == [
        ("1", "1", 0),
        ("3", "3", 1),
    ]


def test_faulty_links_name_their_sentence(folder, refusal):
    write_links(folder / "dangling", ("s2_1", "s2_77"))
    write_links(folder / "across", ("s2_1", "s3_1"))
    write_lines(folder / "outside", ["0-0", "0-9", *read_lines(folder / "links")[2:]])
    for name, message in (
        ("dangling", "no node 's2_77'"),
        ("across", "another pair"),
        ("outside", "0-9"),
    ):
        said = refusal("trees", "align", "en.up", "es.up", "--alignment", name)
        assert "sentence s2" in said and message in said


@pytest.mark.parametrize(
    "tree",
    ["(X " * 3000 + "(N a)" + ")" * 3000, "(X (N a) " * 1100 + "(N b)" + ")" * 1100],
    ids=["unary", "branching"],
)
def test_deep_trees(folder, cli, tree):
    write_lines(folder / "deep", [tree])
    write_lines(folder / "links", ["0-0"])
    cli("trees", "convert", "deep", "-o", "deep.xml")
    cli("trees", "align", "deep", "deep.xml", "--alignment", "links", "-o", "aligned")
    assert "<path" in cli("trees", "show", "deep", "deep.xml", "aligned")


def test_a_drawing_keeps_text_as_text(folder, cli):
    write_lines(folder / "a", ["(S (N <script>) (V a&b\x01))"])
    write_links(folder / "links", ("s1_1", "s1_2"), ("s1_501", "s1_501", 0.5, False))
    drawing = ElementTree.fromstring(cli("trees", "show", "a", "a", "links"))
    assert [each.text for each in drawing if each.get("class") == "word"][:2] == [
        "<script>",
        "a&b\ufffd",
    ]
    assert [each.get("class") for each in drawing.iterfind("{*}path")] == ["good", "fuzzy"]
    cli("trees", "show", "a", "a", "-o", "page.html")
    assert "<script>" not in (page := (folder / "page.html").read_text()) and "<html" in page


def test_the_trained_aligner_on_held_out_pairs(data, tmp_path):
    def files(name):
        found = data / "treealign-tblign" / name / "gold"
        return [
            next(found.glob(f"*{part}*"))
            for part in (".s.tiger", ".t.tiger", "only-nts", "wordalign")
        ]

    (*training, words), (source, target, gold, other_words) = files("cutoff"), files("devtest")
    model = hybrid.train_tree_aligner(*training, tmp_path / "model", alignment=words)
    pairs = hybrid.align_trees(source, target, alignment=other_words, model=model)
    write_links(tmp_path / "found", *named(pairs))
    assert hybrid.score_trees(source, target, tmp_path / "found", gold)["phrases"].f1 > 84
