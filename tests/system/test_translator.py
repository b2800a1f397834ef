import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import hybrid
from hybrid.formats.text import read_lines, write_lines

SOURCE, TARGET = "The old dog looks for a red book.", "El perro viejo busca un libro rojo."


@pytest.fixture
def copy(model, tmp_path):
    return shutil.copytree(model, tmp_path / "my runs" / "año 1")


def test_a_moved_model_translates_line_for_line(copy, tmp_path, cli):
    write_lines(tmp_path / "in", [SOURCE, "", "  ", "x|y <s> [] <unk>"])
    cli("translate", copy, "-i", tmp_path / "in", "-o", tmp_path / "out")
    assert read_lines(tmp_path / "out") == [TARGET, "", "", "x|y <s> [] <unk>"]


def test_threads_share_a_loaded_model(model, corpus):
    translator, lines = hybrid.load(model), read_lines(corpus / "test.en")
    with ThreadPoolExecutor(4) as pool:
        singly = [each for (each,) in pool.map(lambda line: translator.translate([line]), lines)]
    assert singly == translator.translate(lines) == hybrid.translate(model, iter(lines))
    assert translator.translate([]) == []
    assert translator.translate(["the red cat"], tokenized=True) == ["el gato rojo"]


def test_a_lone_string_is_refused(model):
    with pytest.raises(hybrid.HybridError, match="list of lines"):
        hybrid.load(model).translate(SOURCE)


def test_a_bare_ini_needs_its_languages(copy):
    (copy / "model.json").unlink()
    with pytest.raises(hybrid.HybridError, match="-s and -t"):
        hybrid.load(copy).translate([SOURCE])
    assert hybrid.load(copy / "moses.ini", source="en", target="es").translate([SOURCE]) == [TARGET]


def test_a_newer_format_is_refused(copy):
    (copy / "model.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(hybrid.HybridError, match="format 2"):
        hybrid.load(copy)


@pytest.mark.parametrize("optimizer", ["mira", "mert", "pro"])
def test_tuning_mends_bad_weights_and_keeps_the_old_ini(copy, corpus, cli, optimizer):
    ini = copy / "moses.ini"
    spoilt = "# mine\n" + ini.read_text().replace("Distortion0= 0.3", "Distortion0= -1.5")
    ini.write_text(spoilt)
    assert hybrid.translate(copy, [SOURCE]) != [TARGET]
    again = hybrid.tune(copy, corpus / "dev", optimizer=optimizer, output=copy / "b.ini", threads=1)
    cli("tune", copy, "--dev", corpus / "dev", "--optimizer", optimizer)
    assert max(again.dev_bleu) > 90 > again.dev_bleu[0]
    assert ini.read_text() == (copy / "b.ini").read_text()
    assert ini.read_text().startswith("# mine\n") and "UnknownWordPenalty0= 1\n" in ini.read_text()
    assert (copy / "moses.ini.old1").read_text() == spoilt
    scores = hybrid.tune(copy, corpus / "dev", tuning_iterations=1).dev_bleu
    assert scores[0] == max(again.dev_bleu)


def test_effort_scales_the_default_search(model, corpus, refusal):
    lines = hybrid.prepare(model, read_lines(corpus / "test.en"))
    lists = [
        hybrid.Decoder.load(model / "moses.ini", effort=effort).n_best(lines, 500)
        for effort in (0.01, 1)
    ]
    narrow, usual = (sum(map(len, each)) for each in lists)
    assert len(lines) <= narrow < usual
    decode = "decode", "-f", model / "moses.ini", "-effort"
    assert "above 0" in refusal(*decode, 0)
    assert "remove either" in refusal(*decode, 0.5, "-stack", 10)


@pytest.mark.parametrize(("name", "wanted"), [("Ann", "casa roja"), ("ann", "Casa roja")])
def test_lower_case_input_counts_if_the_corpus_had_capitals(tmp_path, name, wanted):
    write_lines(tmp_path / "text.en", ["red house", f"for {name}"])
    write_lines(tmp_path / "text.es", ["casa roja", "para Ana"])
    write_lines(tmp_path / "links", ["0-1 1-0", "0-0 1-1"])
    keys = {"preset": "moses", "alignment": tmp_path / "links"}
    model = hybrid.train(tmp_path / "text", "en", "es", tmp_path / "model", **keys)
    assert hybrid.translate(model, ["red house"]) == [wanted]
