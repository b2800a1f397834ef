"""With room for only a sliver of the work, everything spills, and no result changes."""

import random
import shutil

import numpy as np
import pytest

import hybrid
from hybrid.engine.decode.compiling import compile_pairs, compile_phrases
from hybrid.formats.json_file import read_json
from hybrid.formats.pharaoh import read_links
from hybrid.formats.table_parsing import UNSPLIT, TableShape
from hybrid.formats.text import byte_blocks, read_lines, write_lines


@pytest.mark.parametrize(
    "keys",
    [
        {"plugins": {"joint": False}},
        {
            "preset": "moses",
            "smoothing": "good-turing",
            "reordering": "msd-backward-f,hier-msd-forward-fe",
        },
        {"preset": "moses", "model": "hierarchical", "smoothing": "kneser-ney"},
    ],
)
def test_a_model_is_the_same(corpus, tmp_path, with_spare, spills, keys):
    def files(name):
        stem, links = corpus / "train", corpus / "links"
        model = hybrid.train(stem, "en", "es", tmp_path / name, alignment=links, **keys)
        return read_json(model / "contents.json")

    whole = files("whole")
    assert not spills
    with_spare(400_000)
    assert files("spilled") == whole
    assert {path.name for path in tmp_path.iterdir()} == {"whole", "spilled"}
    assert all(tmp_path in folder.parents for folder in spills)
    assert len(spills) > 5


@pytest.mark.parametrize(("order", "texts"), [(1, 1), (2, 1), (5, 1), (3, 2)])
def test_a_language_model_is_the_same(tmp_path, with_spare, spills, order, texts):
    rng, words = random.Random(order), [f"w{n}" for n in range(300)]
    paths = [tmp_path / f"text{n}" for n in range(texts)]
    for path in paths:
        lengths = (rng.randrange(15) for _ in range(2000))
        write_lines(path, (" ".join(rng.choices(words, range(300), k=k)) for k in lengths))

    def files():
        hybrid.train_lm(*paths, order=order, arpa=tmp_path / "arpa", binary=tmp_path / "binary")
        return read_lines(tmp_path / "arpa"), (tmp_path / "binary").read_bytes()

    whole = files()
    with_spare(100_000)
    assert files() == whole
    assert spills


def test_a_compiled_table_is_the_same(model, tmp_path, with_spare, monkeypatch):
    monkeypatch.setattr(
        "hybrid.formats.table_reader.byte_blocks", lambda path: byte_blocks(path, 9000)
    )
    rows = read_lines(model / "phrase-table.gz")
    rows = [
        row.removesuffix("|||") + f"s{at % 7} {at}" * (at % 3 > 0) for at, row in enumerate(rows)
    ]
    write_lines(tmp_path / "table", random.Random(0).sample(rows * 2, len(rows)))

    def arrays():
        phrases = compile_phrases(tmp_path / "table", TableShape(1, 1, 4), "", 2)
        return phrases, compile_pairs(tmp_path / "table", TableShape(UNSPLIT, UNSPLIT, 4), "", 2)

    whole = arrays()
    with_spare(20_000)
    np.testing.assert_equal(arrays(), whole)
    assert len(whole[0]["sparse_names"]) == 7


def agreement(links, truth, lines):
    pairs = [(set(links.pairs(at)), set(truth.pairs(line))) for at, line in enumerate(lines)]
    return sum(len(a & b) for a, b in pairs) / sum(len(a | b) for a, b in pairs)


def test_shards_are_aligned_with_the_priors_of_the_first(corpus, with_spare, spills):
    with_spare(100_000)
    links = hybrid.align(corpus / "train", "en", "es", preset="moses")
    assert spills
    assert agreement(links, read_links(corpus / "links"), range(400)) > 0.8


@pytest.mark.parametrize("has_priors", [True, False])
def test_a_model_aligns_a_single_new_pair(model, tmp_path, cli, has_priors):
    model = shutil.copytree(model, tmp_path / "model")
    if not has_priors:
        (model / "alignment-priors.npz").unlink()
    write_lines(tmp_path / "new.en", ["The red cat sees a dog."])
    write_lines(tmp_path / "new.es", ["El gato rojo ve un perro."])
    printed = cli("align", tmp_path / "new", "--model", model)
    found = set(printed.split())  # sampled, so a link may be missing
    assert found & {"2-1", "1-2"} and len(found & {"0-0", "3-3", "4-4", "5-5", "6-6"}) > 3


def test_bad_options_are_refused(corpus, tmp_path, refusal):
    assert "give -s and -t, or --model" in refusal("align", corpus / "train")
    train = "train", corpus / "train", "-s", "en", "-t", "es", "-o", tmp_path / "model"
    assert "memory is '8'; give 400M or more" in refusal(*train, "--memory", 8)
