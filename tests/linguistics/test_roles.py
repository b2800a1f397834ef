import json

import numpy as np
import pytest

import hybrid
from hybrid.formats.text import read_lines, write_lines
from hybrid.formats.trees.columns import format_propositions
from hybrid.formats.trees.stockholm import NamedLink, format_stockholm
from hybrid.linguistics.roles.inventory import Inventory
from tests.toy_resources import conllu
from tests.toy_trees import write_treebanks


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "test").mkdir()
    write_treebanks(tmp_path / "test", 30, 1)
    return write_treebanks(tmp_path, 900, 0)


def roles(tree):
    return {each.word: [(role.label, role.head) for role in each.roles] for each in tree.predicates}


@pytest.mark.parametrize("method", ["classifier", "sermano"])
def test_a_labeller_learns_that_what_breaks_is_no_agent(folder, cli, method):
    cli("roles", "train", "en.up", "-o", "model", "--method", method)
    cli("roles", "label", "test/en.conllu", "--model", "model", "-o", "found")
    assert read_lines(folder / "found") == read_lines(folder / "test/en.up")


@pytest.mark.parametrize("method", ["classifier", "sermano"])
def test_given_predicates_need_only_their_column(folder, cli, method):
    hybrid.train_roles("en.up", "model", method=method)
    gold = read_lines(folder / "test/en.up")
    write_lines(folder / "marked", ["\t".join(line.split("\t")[:11]) for line in gold])
    assert (
        cli("roles", "label", "marked", "--model", "model", "--given-predicates").split("\n")[:-1]
        == gold
    )
    write_lines(folder / "none", [f"{gold[0][: gold[0].index('ADJ')]}ADJ\t_\t_\t0\troot\t_\t_\t_"])
    assert hybrid.label_roles("none", "model", given_predicates=True)[0].predicates == []


def test_output_keeps_the_inputs_lines(folder, cli):
    words = "1-2/dámelo da/dar/VERB/0/root lo/él/PRON/1/obj"
    write_lines(folder / "text", ["# sent_id = a", "# note", *conllu(words)])
    lines = cli("roles", "label", "text").split("\n")[:-1]
    assert [line.split("\t")[:10] for line in lines] == [
        line.split("\t") for line in read_lines(folder / "text")
    ]
    assert [line.split("\t")[10:] for line in lines[2:5]] == [
        ["_", "_"],
        ["dar.01", "V"],
        ["_", "ARG1"],
    ]


def test_coarse_roles_know_passives_and_shared_subjects(folder):
    words = "it/it/PRON/3/nsubj:pass was/be/AUX/3/aux:pass seen/see/VERB/0/root"
    write_lines(
        folder / "text", conllu(words, "I/I/PRON/2/nsubj try/try/VERB/0/root go/go/VERB/2/xcomp")
    )
    first, second = map(roles, hybrid.label_roles("text"))
    assert first == {2: [("ARG1", 0)]}
    assert second == {1: [("ARG0", 0), ("ARG1", 2)], 2: [("ARG0", 0)]}


@pytest.mark.parametrize("method", ["classifier", "sermano"])
def test_a_new_language_from_projected_roles(folder, cli, method):
    cli("roles", "project", "en.up", "es.conllu", "--alignment", "links", "-o", "projected")
    cli("roles", "train", "projected", "-o", "model", "--method", method)
    cli("roles", "label", "test/es.conllu", "--model", "model", "-o", "found")
    scores = json.loads(cli("roles", "score", "test/es.up", "found", "--format", "json"))
    assert scores["labelled"]["f1"] == 100


def test_what_is_not_linked_is_unknown(folder):
    links = [NamedLink("s1_3", "s1_3"), NamedLink("s1_1", "s1_2"), NamedLink("s2_3", "s2_3")]
    sides = (hybrid.read_treebank(name, phrases=True)[0] for name in ("en.up", "es.up"))
    subjects = (tree.node_id(tree.nodes[0].parent) for tree in sides)
    write_lines(folder / "few", format_stockholm([*links, NamedLink(*subjects)], "en", "es"))
    first, second, *_ = hybrid.project_roles("en.up", "es.conllu", links="few")
    assert (roles(first), second.predicates) == ({2: [("ARG0", 0)]}, [])
    assert first.unknown == {3, 4}
    assert "Projected=No" in list(format_propositions(first))[3]


def test_scores_count_labels_in_any_spelling(folder):
    lines = read_lines(folder / "test/en.up")
    write_lines(
        folder / "other", [line.replace("ARG0", "A0").replace("ARG1", "A2") for line in lines]
    )
    scores = hybrid.score_roles("test/en.up", "other")
    agents, all_roles = ("".join(lines).count(label) for label in ("ARG0", "ARG"))
    assert scores["labelled"].f1 == pytest.approx(100 * agents / all_roles)
    assert (scores["unlabelled"].f1, scores["ARG0"].f1, scores["ARG1"].f1) == (100, 100, 0)
    assert (
        hybrid.score_roles("test/en.up", "other", inventory="simplified", spans=True)["labelled"].f1
        == 100
    )


@pytest.mark.parametrize(
    ("name", "role", "label", "simplified"),
    [
        ("propbank", "R-AM-TMP", "R-ARGM-TMP", "R-ARGM"),
        ("nombank", "ARG1-H0", "ARG1", "ARG"),
        ("framenet", "Time", "Time", "ARGM"),
        ("untyped", "A0", "ROLE", "ROLE"),
    ],
)
def test_inventories(name, role, label, simplified):
    inventory = Inventory.named(name)
    assert (inventory.label(role), inventory.simplified(role)) == (label, simplified)


def test_mistakes(folder, refusal):
    np.savez("objects.npz", format=np.array([{}], object))
    assert "has no roles to learn" in refusal("roles", "train", "en.conllu", "-o", "model")
    assert "marks no predicates" in refusal("roles", "label", "en.conllu", "--given-predicates")
    for name in "links", "objects.npz":
        assert "is no role labeller" in refusal("roles", "label", "en.conllu", "--model", name)
    assert "has 900 sentences" in refusal("roles", "score", "en.up", "test/en.up")
