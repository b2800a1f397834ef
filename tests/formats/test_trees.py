import pytest

import hybrid
from hybrid.formats.text import write_lines
from hybrid.formats.trees.columns import format_propositions
from hybrid.formats.trees.tiger import format_tiger
from hybrid.linguistics.trees.shape import Shape, with_role_words, words_of
from tests.toy_resources import conllu
from tests.toy_trees import random_tree

TIGER = """<corpus><body><s id="s7"><graph><terminals>
    <t id="a" word="cats" pos="NNS"/><t id="b" word="eat" pos="VBP"/>
    <t id="c" word="&amp;" pos="NN"/>
    </terminals><nonterminals>
    <nt id="s" cat="S"><edge idref="n" label="su"/><edge idref="v" label="hd"/></nt>
    <nt id="n" cat="NP"><edge idref="a"/></nt><nt id="o" cat="NP"><edge idref="c"/></nt>
    <nt id="v" cat="VP"><edge idref="b" label="hd"/><edge idref="o" label="obj1"/></nt>
    </nonterminals></graph></s></body></corpus>"""
ALPINO = """<alpino_ds><node id="0" cat="S"><node id="1" cat="VP" rel="hd">
    <node id="2" cat="NP" rel="obj1"><node id="3" begin="2" word="&amp;" pos="noun"/></node>
    <node id="4" rel="su" index="1"/><node id="5" rel="hd" begin="1" word="eat" pos="verb"/></node>
    <node id="6" cat="NP" rel="su" index="1"><node id="7" begin="0" word="cats" pos="noun"/></node>
    </node></alpino_ds>"""
MOSES = (
    '<tree label="S"> <tree label="NP"> <tree label="NNS"> cats </tree> </tree> <tree label="VP"> '
    '<tree label="VBP"> eat </tree> <tree label="NP"> <tree label="NN"> &amp; </tree> </tree> '
    "</tree> </tree>"
)
WORDS = conllu("cats/cat/NOUN/2/nsubj eat/eat/VERB/0/root &/&/NOUN/2/obj")[:3]
ROLES = ["_\tARG0", "eat.01\tV", "_\tARG1"]
WITH_ROLES = {
    "propositions": [f"{word}\t{role}" for word, role in zip(WORDS, ROLES, strict=True)],
    "early": [
        f"{word[:-4]}\t{role}"
        for word, role in zip(WORDS, ["_\t_\tARG0", "Y\teat.01\t_", "_\t_\tARG1"], strict=True)
    ],
    "2005": [
        "cats NNS (S(NP*) * - - (ARG0*)",
        "eat  VBP (VP* * 01 eat (V*)",
        "&    NN  (NP*))) * - - (ARG1*)",
    ],
    "2009": [
        "1\tcats\tcat\t_\tNNS\t_\t_\t_\t2\t_\tSBJ\t_\t_\t_\tARG0",
        "2\teat\teat\t_\tVBP\t_\t_\t_\t0\t_\tROOT\t_\tY\teat.01\t_",
        "3\t&\t&\t_\tNN\t_\t_\t_\t2\t_\tOBJ\t_\t_\t_\tARG1",
    ],
}


def read(tmp_path, lines, **options):
    write_lines(tmp_path / "trees", lines)
    return hybrid.read_treebank(tmp_path / "trees", phrases=True, **options)


def phrases(tree):
    yields = Shape(tree).yields
    found = [(node.label, words_of(yields[at])) for at, node in enumerate(tree.nodes)]
    return sorted(found[len(tree.words) :])


@pytest.mark.parametrize(
    "lines",
    [
        [TIGER],
        [ALPINO],
        [MOSES],
        ["(S (NP-SBJ-1 (NNS cats))", "  (VP (VBP eat) (NP (-NONE- *T*)) (NP (NN &))))"],
        WORDS,
        WITH_ROLES["2005"],
    ],
)
def test_every_format_gives_the_same_tree(tmp_path, lines):
    (tree,) = read(tmp_path, lines)
    assert [(word.form, word.head, word.upos) for word in tree.words] == [
        ("cats", 1, "NOUN"),
        ("eat", -1, "VERB"),
        ("&", 1, "NOUN"),
    ]
    assert phrases(tree) == [("NP", [0]), ("NP", [2]), ("S", [0, 1, 2]), ("VP", [1, 2])]


@pytest.mark.parametrize("name", WITH_ROLES)
def test_every_format_gives_the_same_roles(tmp_path, name):
    (tree,) = read(tmp_path, WITH_ROLES[name])
    assert [
        line.split("\t", 10)[10] for line in format_propositions(tree) if line[:1].isdigit()
    ] == ROLES


def test_roles_from_a_file_without_words(tmp_path):
    rows = ["# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS", "1\t_\t_\t_", "1.1\t_\t_\t_"]
    write_lines(tmp_path / "roles", [*rows, "2\teat.01\tA0:1|A1:4\tA0:1-1|A1:4-4", "3\t_\t_\t_"])
    (tree,) = read(tmp_path, [TIGER], roles=tmp_path / "roles")
    ((_, roles),) = Shape(tree).rolesets
    assert {tree.node_id(node): label for node, label in roles.items()} == {"n": "A0", "o": "A1"}


def test_a_crossing_dependency_makes_a_discontinuous_phrase(tmp_path):
    words = "a/a/DET/2/det man/man/NOUN/3/nsubj came/come/VERB/0/root "
    words += "from/from/ADP/5/case Rome/Rome/PROPN/2/nmod"
    lines = [
        f"{w}\t{r}"
        for w, r in zip(
            conllu(words), ["_\t_", "_\tA1", "come.01\tV", "_\t_", "_\t_"], strict=False
        )
    ]
    (tree,) = read(tmp_path, lines)
    assert {("NP", (0, 1, 3, 4)), ("PP", (3, 4))} < {(a, tuple(b)) for a, b in phrases(tree)}
    assert with_role_words(tree).predicates[0].roles[0].words == [0, 1, 3, 4]


@pytest.mark.parametrize("seed", range(30))
def test_tiger_keeps_any_tree(tmp_path, seed):
    (tree,) = read(tmp_path, random_tree(seed))
    (again,) = read(tmp_path, format_tiger([tree]))
    assert phrases(again) == phrases(tree)
    assert [word.head for word in again.words] == [word.head for word in tree.words]
    assert {node.id for node in again.nodes} == set(map(tree.node_id, range(len(tree.nodes))))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([TIGER.replace('idref="c"', 'idref="z"')], "sentence s7: the node 'z' does not exist"),
        ([TIGER.replace('idref="c"', 'idref="a"')], "sentence s7: the node 'a' has two parents"),
        ([TIGER.replace('idref="c"', 'idref="s"')], "sentence s7: a phrase contains itself"),
        (["(S (N a))", "(S (N b)"], "sentence s2: a phrase is never closed"),
        (["(S (N a)))"], "sentence s2: '.' stands outside"),
        ([MOSES + " </tree>"], "sentence s1: expected nested"),
        (["# sent_id = x", *conllu("a/a/X/2/dep b/b/X/1/dep")], "sentence x: word 1 depends on"),
        (conllu("a/a/X/0/root", "a/a/X/4/dep"), "sentence s2: a head is word 4 of 1"),
        (conllu("a/a/X"), "sentence s1 has no parse"),
        ([row + "\t_" for row in WITH_ROLES["propositions"]], "not as many columns"),
        ([], "holds no trees"),
    ],
)
def test_a_malformed_tree_is_named(tmp_path, lines, message):
    with pytest.raises(hybrid.HybridError, match=message):
        read(tmp_path, lines)


def test_external_entities_are_not_loaded(tmp_path):
    (tmp_path / "other").write_text("content")
    declaration = f'<!DOCTYPE corpus [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    with pytest.raises(hybrid.HybridError, match="undefined entity"):
        read(tmp_path, [declaration, TIGER.replace("<body>", "<body>&e;")])
