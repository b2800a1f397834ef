"""Files as people really save them give the results of clean ones."""

import gzip
import shutil
import unicodedata

import pytest

import hybrid
from hybrid.formats.text import read_lines, write_lines
from tests.toy import write_build, write_experiment

SPOILERS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "mark": lambda text: "\ufeff" + text,
    "no last newline": lambda text: text.rstrip("\n"),
    "doubled spaces": lambda text: text.replace(" ", "  "),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
}
spoiled = pytest.mark.parametrize("spoil", SPOILERS.values(), ids=SPOILERS)


def rewrite(path, spoil):
    path.write_bytes(spoil(path.read_text("utf-8")).encode())


def table_of(model):
    return gzip.decompress((model / "phrase-table.gz").read_bytes())


@pytest.mark.parametrize(
    "spoil", [*SPOILERS.values(), lambda text: unicodedata.normalize("NFD", text)]
)
def test_in_a_corpus(corpus, model, tmp_path, spoil):
    for code in "en", "es":
        rewrite(shutil.copyfile(corpus / f"train.{code}", tmp_path / f"train.{code}"), spoil)
    keys = {"preset": "moses", "alignment": corpus / "links"}
    assert table_of(
        hybrid.train(tmp_path / "train", "en", "es", tmp_path / "m", **keys)
    ) == table_of(model)


@spoiled
def test_in_each_file_of_a_build(tmp_path, spoil):
    def decoded(folder):
        (best,) = hybrid.decode(folder / "moses.ini", ["the red cat"])
        return best.text, best.score

    (tmp_path / "clean").mkdir()
    write_build(tmp_path / "clean")
    files = [each for each in (tmp_path / "clean").iterdir() if each.suffix != ".gz"]
    assert len(files) > 2
    for file in files:
        copy = shutil.copytree(tmp_path / "clean", tmp_path / f"with {file.name}")
        rewrite(copy / file.name, spoil)
        assert decoded(copy) == decoded(tmp_path / "clean"), file.name


@spoiled
def test_in_an_experiment_file(corpus, tmp_path, spoil):
    experiment = write_experiment(tmp_path, corpus, "[systems.one]\nplugins = { } \nlm_order = 3")
    wanted = hybrid.run(experiment, tmp_path / "out", dry_run=True)
    rewrite(experiment, spoil)
    assert hybrid.run(experiment, tmp_path / "out", dry_run=True) == wanted


@pytest.mark.parametrize("separator", "\r\x85\u2028\f\v")
def test_only_a_line_feed_ends_a_line(model, tmp_path, cli, separator):
    (tmp_path / "in").write_bytes(f"the{separator}cat\nthe dog\n".encode())
    assert cli("translate", model, "-i", tmp_path / "in") == "El gato\nEl perro\n"
    assert cli("evaluate", tmp_path / "in", "-i", tmp_path / "in", "-m", "chrf").count("100.0") == 1


def test_an_empty_side_is_dropped_with_a_count(corpus, tmp_path, capfd, cli):
    write_lines(tmp_path / "t.en", ["the cat", "", "the dog"])
    write_lines(tmp_path / "t.es", ["el gato", "nada", "el perro"])
    write_lines(tmp_path / "links", ["0-0 1-1", "", "0-0 1-1"])
    arguments = tmp_path / "t", "-s", "en", "-t", "es", "--alignment", tmp_path / "links"
    assert hybrid.cli.main(["train", *map(str, arguments), "-o", str(tmp_path / "m")]) == 0
    assert "left out 1 of 3 pairs" in capfd.readouterr().err


def test_an_unknown_language_does_not_silently_become_english(tmp_path, capfd):
    write_lines(tmp_path / "t.qq", ["a b"])
    write_lines(tmp_path / "t.en", ["c d"])
    assert hybrid.cli.main(["align", str(tmp_path / "t"), "-s", "qq", "-t", "en"]) == 0
    assert "No list of abbreviations for 'qq'" in capfd.readouterr().err


def test_a_model_works_from_a_read_only_folder_with_an_odd_name(corpus, tmp_path, cli):
    out = tmp_path / "my runs" / "año 1"
    hybrid.run(write_experiment(tmp_path, corpus, "[systems.one]\ntune = false"), out)
    model = shutil.move(out / "systems/one", out.with_name("año [2]"))
    before = {each: each.stat().st_mtime_ns for each in [model, *model.iterdir()]}
    for each in before:
        each.chmod(0o555)
    assert cli("translate", model, "-i", corpus / "test.en").splitlines() == read_lines(
        model / "test.hyp"
    )
    assert {
        each: each.stat().st_mtime_ns for each in [model, *model.iterdir()]
    } == before  # as root


def test_further_text_with_lone_crs_is_refused(corpus, tmp_path):
    (text := tmp_path / "more.es").write_bytes(b"el gato\rel perro\r")
    keys = {"preset": "moses", "alignment": corpus / "links", "monolingual": str(text)}
    with pytest.raises(hybrid.HybridError, match=r"more\.es:1: its lines end in a lone CR"):
        hybrid.train(corpus / "train", "en", "es", tmp_path / "model", **keys)
    with pytest.raises(hybrid.HybridError, match="lone CR"):
        hybrid.train_lm(text)
