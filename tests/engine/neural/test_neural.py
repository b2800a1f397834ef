import random

import numpy as np
import pytest

import hybrid
from hybrid.formats.json_file import read_json
from hybrid.formats.text import read_lines, write_lines
from hybrid.formats.word2vec import read_word2vec
from hybrid.linguistics.vectors import unit
from hybrid.plugins.chimera import plugin as chimera
from tests.toy import NOUNS, write_corpus, write_experiment

torch = pytest.importorskip("torch", reason="needs the neural extra")


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    folder = tmp_path_factory.mktemp("text")
    for seed, (name, size) in enumerate({"train": 1500, "dev": 50}.items()):
        write_corpus(folder / name, size, seed)
        lines = read_lines(folder / f"{name}.en")
        write_lines(folder / name, (line.lower().replace(".", " .") for line in lines))
    return folder


@pytest.mark.parametrize("kind", ["feedforward", "lstm"])
def test_a_language_model_is_as_good_as_kneser_ney(text, tmp_path, cli, kind):
    cli("neural", "lm", text / "train", "-o", tmp_path / "neural", "--kind", kind)
    hybrid.train_lm(text / "train", order=5, binary=tmp_path / "counted")
    neural, counted = (hybrid.perplexity(tmp_path / x, text / "dev") for x in ("neural", "counted"))
    assert neural[1:] == counted[1:]
    assert 2.5 < neural.perplexity < 1.05 * counted.perplexity  # less would mean that it peeks


@pytest.mark.parametrize("kind", ["skip-gram", "cbow"])
def test_words_of_a_topic_get_like_vectors(tmp_path, cli, kind):
    rng = random.Random(0)
    topics = [[f"{topic}{at}" for at in range(30)] for topic in "abc"]
    write_lines(tmp_path / "text", (" ".join(rng.choices(x, k=12)) for x in topics * 700))
    cli("neural", "vectors", tmp_path / "text", "-o", tmp_path / "vectors", "--kind", kind)
    words, matrix = read_word2vec(tmp_path / "vectors")
    likeness = unit(matrix) @ unit(matrix).T - np.eye(len(words))
    assert [words[at][0] for at in likeness.argmax(axis=1)] == [word[0] for word in words]


def test_a_transformer_learns_the_toy_language(text, tmp_path, cli):
    model = tmp_path / "model"
    cli("neural", "train", text / "train", "-s", "en", "-t", "es", "-o", model, "--epochs", 8)
    found = cli("neural", "translate", model, "-i", text / "dev.en").splitlines()
    assert sum(map(str.__eq__, found, read_lines(text / "dev.es"), strict=True)) >= 45
    lines = ["", "The cat sees a dog. A red car wants the book."]
    assert hybrid.translate_with_transformer(model, lines) == [
        "",
        "El gato ve un perro. Un coche rojo quiere el libro.",
    ]


@pytest.mark.parametrize("most", [3000, 6])
def test_hypotheses_score_the_same_in_a_tree_as_alone(monkeypatch, most):
    from hybrid.engine.neural import searching
    from hybrid.engine.neural.transformer import Transformer

    monkeypatch.setattr(searching, "_MOST_NODES", most)
    torch.manual_seed(0)
    network, rng, source = Transformer(8).eval(), random.Random(0), [1, 4, 5, 2]
    targets = [[1, *rng.choices(range(4, 7), k=rng.randint(0, 5)), 2] for _ in range(20)]
    expected = []
    for target in map(torch.tensor, targets):
        places, encoded = torch.arange(len(target) - 1), network.encode(torch.tensor([source]))
        states = network.decode(encoded, target[None, :-1], places, places <= places[:, None])[0]
        expected.append(network.logits(states[0]).log_softmax(1)[places, target[1:]].sum().item())
    assert searching.score_hypotheses(network, source, targets) == pytest.approx(expected, abs=1e-3)


def test_the_plugin_rescores_with_each_model(corpus, tmp_path):
    models = ["transformer", "lstm", "feedforward"]
    keys = {"preset": "moses", "plugins": {"neural": {"models": models, "n_best": 10}}}
    keys |= {"alignment": corpus / "links", "dev": corpus / "dev", "neural_epochs": 2}
    model = hybrid.train(corpus / "train", "en", "es", tmp_path / "model", **keys)
    best = hybrid.explain(model, "The cat sees a red dog.").best
    assert best.text == f"El {NOUNS['cat']} ve un perro rojo."
    assert all(best.features[f"Neural{kind.title()}"].values[0] < 0 for kind in models)


def test_max_trains_one_transformer_and_stores_both_second_systems(grammar, tmp_path, monkeypatch):
    systems = "[systems.max]\npreset = 'max'\nneural_epochs = 2"
    results = hybrid.run(write_experiment(tmp_path, grammar, systems), tmp_path / "out")
    names = [step["name"] for step in results["steps"]]
    assert (names.count("Transformer"), names.count("train transfer")) == (1, 1)
    assert results["systems"]["max"]["bleu"] > 80
    stored = read_json(tmp_path / "out/systems/max/model.json")["plugins"]["chimera"]
    assert stored == {"transformer": True, "transfer": {}}
    offered = []
    monkeypatch.setattr(chimera, "punctuated", lambda lines, _: offered.extend(lines) or lines)
    lines, conllu = read_lines(grammar / "train.en"), grammar / "train.en.conllu"
    hybrid.translate(tmp_path / "out/systems/max", lines, conllu=conllu)
    transferred = hybrid.load_transfer(tmp_path / "out/systems/max").translate(lines, conllu=conllu)
    assert len(offered) == 2 * len(lines)
    assert offered[0].lower().replace(" ", "") == transferred[0].lower().replace(" ", "")


def test_max_does_without_transfer_where_there_is_no_parser(corpus, tmp_path):
    for part in "train", "dev":
        for ours, theirs in ("en", "en"), ("es", "gl"):
            write_lines(tmp_path / f"{part}.{theirs}", read_lines(corpus / f"{part}.{ours}"))
    keys = {"preset": "max", "neural_epochs": 10, "alignment": corpus / "links"}
    model = hybrid.train(
        tmp_path / "train", "en", "gl", tmp_path / "m", dev=tmp_path / "dev", **keys
    )
    assert not (model / "transfer.npz").exists()
    assert hybrid.translate(model, ["A new tree wants the old book."]) == [
        "Un árbol nuevo quiere el libro viejo."
    ]


def test_bad_input_is_refused(text, tmp_path, refusal):
    (tmp_path / "empty").write_text("\n")
    assert "no words" in refusal("neural", "lm", tmp_path / "empty", "-o", tmp_path / "model")
    assert "epochs is 0" in refusal(
        "neural", "lm", text / "dev", "-o", tmp_path / "m", "--epochs", 0
    )
    assert "damaged" in refusal("neural", "translate", text / "dev", "-i", text / "dev.en")
    assert not (tmp_path / "model").exists()
