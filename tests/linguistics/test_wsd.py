import networkx as nx
import numpy as np
import pytest

import hybrid
from hybrid.formats.sense_corpora import read_raganato
from hybrid.formats.text import write_lines
from hybrid.linguistics.senses import pagerank
from hybrid.linguistics.senses.autoextend import lexeme_vectors
from hybrid.linguistics.senses.contexts import sentence_contexts
from hybrid.linguistics.senses.glosses import glosses_of
from hybrid.linguistics.senses.graph import graph_of
from hybrid.linguistics.senses.text import Text
from hybrid.linguistics.vectors import load_vectors, unit
from tests.toy_resources import NAMES, POINTER, RODENT, write_raganato

BOTH = {"d0": RODENT, "d1": POINTER}


@pytest.fixture
def mice(resources, tmp_path):
    return write_raganato(tmp_path / "a.xml", "cat mouse eat cheese", "click mouse screen device")


@pytest.mark.parametrize(
    "options",
    [
        *({"method": name} for name in ["ppr", "ppr-w2w", "se-lesk", "lesk++", "distributional"]),
        {},
    ],
)
def test_context_decides(mice, options):
    assert hybrid.wsd(mice, **options) == BOTH


@pytest.mark.parametrize("method", ["mfs", "static"])
def test_baselines_ignore_context(mice, method):
    assert set(hybrid.wsd(mice, method=method).values()) == {RODENT}


@pytest.mark.parametrize("method", ["se-lesk", "lesk++"])
def test_selection_keeps_only_chained_words(resources, tmp_path, method):
    path = write_raganato(tmp_path / "a.xml", "cheese mouse click screen device")
    assert hybrid.wsd(path, method=method) == {"d0": POINTER}
    assert hybrid.wsd(path, method=method, selection=True) == {"d0": RODENT}
    text = Text(read_raganato(path)[0], hybrid.load_wordnet().vocabulary("en"))
    assert sentence_contexts(text, glosses_of(text.vocabulary), True).indices.tolist() == [0]


def test_chance_is_seeded(mice):
    runs = [hybrid.wsd(mice, method="random", seed=seed)["d0"] for seed in [*range(10)] * 2]
    assert runs[:10] == runs[10:] and set(runs) == {RODENT, POINTER}


@pytest.mark.parametrize("method", ["se-lesk", "lesk++"])
def test_expansion_adds_similar_words(resources, tmp_path, monkeypatch, method):
    monkeypatch.setattr("hybrid.linguistics.senses.contexts._SIMILAR_WORDS", 1)
    text = write_raganato(tmp_path / "a.xml", "mouse automobile")
    write_lines(
        tmp_path / "vectors", ["4 2", "automobile 1 0", "screen 1 .1", "cheese 0 1", "eat .1 1"]
    )
    assert hybrid.wsd(text, method="se-lesk") == {"d0": RODENT}
    assert hybrid.wsd(text, method=method, expansion=True, vectors=tmp_path / "vectors") == {
        "d0": POINTER
    }


def test_the_classifier_learns_collocations(resources, tmp_path):
    assert hybrid.wsd(write_raganato(tmp_path / "a.xml", "hungry mouse", "wireless mouse")) == BOTH


def test_the_encoder_knows_more_than_its_examples(resources, tmp_path):
    pytest.importorskip("transformers", reason="needs the extra `neural`")
    lines = "the owl caught a mouse in the barn", "drag the cursor with the USB mouse"
    text, name = (
        write_raganato(tmp_path / "a.xml", *lines),
        "sentence-transformers/all-MiniLM-L6-v2",
    )
    assert hybrid.wsd(text) != BOTH
    for _ in "encoded", "recalled":
        assert hybrid.wsd(text, method="encoder", encoder=name) == BOTH


@pytest.mark.parametrize("word_to_word", [False, True])
def test_pagerank_matches_its_definition(mice, monkeypatch, word_to_word):
    monkeypatch.setattr(pagerank, "_LANES", 3)
    monkeypatch.setattr(pagerank, "_SWEEPS", 30)
    vocabulary = hybrid.load_wordnet().vocabulary("en")
    documents, _ = read_raganato(mice)
    offsets, neighbours = graph_of(vocabulary.wordnet)
    graph = nx.Graph(
        zip(np.repeat(range(len(offsets) - 1), np.diff(offsets)), neighbours, strict=True)
    )
    text = Text(documents, vocabulary)
    found = text.normalized(
        pagerank.personalized(text, graph_of(vocabulary.wordnet), 2, word_to_word)
    ).reshape(2, 2)
    for (sentence,), scores in zip(documents, found, strict=True):
        restarts = {}
        for item in (item for item in sentence if not (word_to_word and item.label)):
            priors = vocabulary.priors[senses := vocabulary.senses(item.lemma, item.part)]
            restarts |= zip(vocabulary.synsets[senses], priors / priors.sum(), strict=True)
        ranks = nx.pagerank(graph, 0.85, restarts, max_iter=1000, tol=1e-10)
        expected = np.array([ranks[at] for at in text.synsets[:2]]) * text.priors[:2]
        assert scores == pytest.approx(expected / expected.sum(), abs=1e-4)


def test_lexemes_sum_to_their_word_and_lean_to_their_hypernym(resources, tmp_path):
    write_lines(tmp_path / "v", ["mouse 1 1 0", "animal 1 0 0", "device 0 1 0", "eat 0 0 1"])
    vocabulary, vectors = hybrid.load_wordnet().vocabulary("en"), load_vectors("en", tmp_path / "v")
    lexemes = lexeme_vectors(vocabulary, vectors, 1)[vocabulary.senses("mouse")].astype(float)
    assert lexemes.sum(axis=0) == pytest.approx(vectors.of(["mouse"])[0], abs=0.01)
    assert (unit(lexemes) @ vectors.of(["animal", "device"]).T).argmax(axis=1).tolist() == [0, 1]


def test_the_command(mice, cli, tmp_path):
    assert cli("wsd", mice, "--method", "ppr") == f"d0 {RODENT}\nd1 {POINTER}\n"
    write_lines(tmp_path / "key", [f"d0 {POINTER} {RODENT}", f"d1 {POINTER}", f"d2 {POINTER}"])
    scores = cli("wsd", mice, "--method", "mfs", "--gold", tmp_path / "key")
    assert scores == "precision 50.0\nrecall 33.3\nf1 40.0\n"


def test_ordinary_text_in_any_language(resources, cli, tmp_path):
    write_lines(tmp_path / "text", ["A computer mouse |", ""])
    compound = "mouse|computer_mouse%1:06:00::"
    assert cli("wsd", tmp_path / "text") == f"A|- computer|- {compound} &#124;|-\n\n"
    lines = hybrid.tag_senses(["ratón queso", "ratón pantalla pulsar aparato"], "es")
    assert [line[0].synset for line in lines] == [NAMES["rodent"], NAMES["pointer"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--method lesk", "lesk++"),
        ("--selection", "belong to lesk++"),
        ("-l es --method classifier", "learns from English"),
        ("-l nl", "hybrid resources get nl"),
        ("--wordnet x", "put its language first"),
    ],
)
def test_mistakes(mice, refusal, options, message):
    assert message in refusal("wsd", mice, *options.split())


def test_the_default_beats_the_commonest_sense(real_resources, data):
    stem = data / "wsd-raganato" / "semeval2007"
    default, commonest = (
        hybrid.score_senses(hybrid.wsd(f"{stem}.data.xml", **options), f"{stem}.gold.key.txt")["f1"]
        for options in ({}, {"method": "mfs"})
    )
    assert default > commonest + 5
