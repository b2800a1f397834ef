import json

import pytest

import hybrid
from hybrid.formats.text import read_lines, write_lines
from tests.toy import write_experiment, write_true_links
from tests.toy_resources import conllu


def english(adjective, noun="cat"):
    return f"{adjective}/{adjective}/ADJ/2/amod {noun}/{noun}/NOUN/0/root"


def spanish(noun, adjective):
    return f"{noun}/{noun}/NOUN/0/root {adjective}/{adjective}/ADJ/1/amod"


@pytest.fixture
def files(tmp_path):
    """An old cat is a minino and a red one a gato. Either may be small."""
    pairs = ("minino", "viejo"), ("gato", "rojo"), ("minino", "pequeño"), ("gato", "pequeño")
    write_lines(
        tmp_path / "en.conllu", conllu(*map(english, ["old", "red", "small"] * 2 + ["new"]))
    )
    write_lines(tmp_path / "es.conllu", conllu(*(spanish(*pair) for pair in pairs * 2)))
    rows = ["cat\tgato", "cat\tminino", "old\tviejo", "red\trojo", "small\tpequeño"]
    write_lines(tmp_path / "words.tsv", rows)
    return tmp_path / "en.conllu", tmp_path / "es.conllu", "--dictionary", tmp_path / "words.tsv"


def test_a_sketch_has_repeated_collocates(files, cli):
    rows = json.loads(cli("sketches", "show", files[0], "cat", "--format", "json"))
    assert [row["collocate"] for row in rows] == ["old", "red", "small"]
    assert rows[0]["score"] == pytest.approx(12.83, abs=0.01)  # 14 + log2(2 * 2 / (7 + 2))


def test_a_link_that_two_translations_share_is_not_unique(files, cli):
    rows = json.loads(cli("sketches", "links", *files, "--format", "json"))
    assert [(row["collocate"], row["translation"], row["unique"]) for row in rows] == [
        ("old", "minino", True),
        ("red", "gato", True),
        ("small", "gato", False),
        ("small", "minino", False),
    ]


def test_unique_links_choose(files, cli):
    printed = cli("sketches", "choose", files[0], *files, "--format", "csv")
    assert printed.split()[1:4] == ["1,2,cat,minino", "2,2,cat,gato", "4,2,cat,minino"]


def test_a_table(files, cli, tmp_path):
    cli("sketches", "table", *files, "-o", tmp_path / "table")
    rows = [line.split(" ||| ") for line in read_lines(tmp_path / "table")]
    assert [(row[0], row[1], row[3]) for row in rows] == [
        ("old cat", "minino viejo", "0-1 1-0"),
        ("red cat", "gato rojo", "0-1 1-0"),
    ]


def test_the_decoder_is_offered_the_choice(files, corpus, tmp_path):
    write_lines(tmp_path / "test.en", ["old cat", "small cat"])
    write_lines(tmp_path / "test.es", ["minino viejo", "gato pequeño"])
    write_lines(tmp_path / "test.en.conllu", conllu(english("old"), english("small")))
    options = "dictionary = 'words.tsv', source_corpus = 'en.conllu', target_corpus = 'es.conllu'"
    systems = [
        f"[systems.{mode}]\nplugins.sketches = {{ mode = '{mode}', {options} }}"
        for mode in ("table", "markup")
    ]
    write_true_links(corpus / "train", tmp_path / "links")
    hybrid.run(
        write_experiment(
            tmp_path, corpus, "\n".join(systems), alignment="'links'", dev="", test="'test'"
        ),
        tmp_path / "out",
    )
    first, second = read_lines(tmp_path / "out/systems/markup/test.hyp")
    assert first == "Minino viejo" and "gato" in second.lower()
    decoder = hybrid.Decoder.load(tmp_path / "out/systems/table/moses.ini")
    assert "minino viejo" in [each.text for each in decoder.n_best(["old cat"], 10)[0]]


def test_text_without_dependencies_is_refused(files, refusal, tmp_path):
    write_lines(tmp_path / "tagged", conllu("cat/cat/NOUN"))
    assert "has no dependencies" in refusal("sketches", "show", tmp_path / "tagged", "cat")
