import shlex
import shutil
import sys
import time

import pytest

import hybrid
from hybrid.formats.text import read_lines, write_lines
from hybrid.plugins import external
from tests.toy import edit, write_build, write_experiment, write_new_domain

SYSTEMS = (
    "[systems.base]\npreset = 'moses'\n[systems.chimera]\npreset = 'moses'\nplugins.chimera = "
)
# A word-for-word system: it knows a word that the corpus lacks, but not the order of adjectives.
SECOND_SYSTEM = """
import sys
english, spanish = "the a cat dog book car zebra", "el un gato perro libro coche cebra"
words = dict(zip(english.split(), spanish.split()))
for line in sys.stdin:
    print(*(words.get(word, word) for word in line.lower().replace(".", " .").split()))
"""


def command(script):
    return f'{{ command = "{shlex.quote(sys.executable)} {script}" }}'


@pytest.fixture
def new_domain(corpus, tmp_path):
    write_new_domain(corpus, tmp_path)
    return lambda options: write_experiment(
        tmp_path, corpus, SYSTEMS + options, dev="'dev'", test="'test'"
    )


def test_a_command_supplies_what_the_corpus_lacks(new_domain, tmp_path):
    (tmp_path / "second.py").write_text(SECOND_SYSTEM)
    base, chimera = hybrid.run(new_domain(command("second.py")), tmp_path / "out")[
        "systems"
    ].values()
    assert chimera["bleu"] > base["bleu"] + 5
    folder = tmp_path / "out/systems/chimera"
    assert "1 T 1" in read_lines(folder / "moses.ini")
    assert not any(b"second.py" in file.read_bytes() for file in folder.iterdir())
    pairs = [line.split(" ||| ")[:2] for line in read_lines(folder / "phrase-table.chimera.gz")]
    assert ["zebra", "cebra"] in pairs
    assert not any("tree" in source or "rojo" in target for source, target in pairs)

    (tmp_path / "second.py").write_text(SECOND_SYSTEM + "# edited")
    steps = hybrid.run(tmp_path / "experiment.toml", tmp_path / "out")["steps"]
    assert [step["name"] for step in steps if not step["reused"]] == [
        "second system on dev",
        "second system on test",
    ]


def test_files_can_stand_in_for_the_command(new_domain, tmp_path):
    for name in "dev", "test":
        lines = read_lines(tmp_path / f"{name}.en")
        write_lines(tmp_path / f"{name}.other", [line.replace("zebra", "cebra") for line in lines])
    hybrid.run(
        new_domain("{ translations = { dev = 'dev.other', test = 'test.other' } }"),
        tmp_path / "out",
    )
    assert "cebra" in (tmp_path / "out/systems/chimera/test.hyp").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("{ transfer = { menu = 1 } }", "transfer is"),
        ("{ comand = 'x' }", "did you mean 'command'"),
        ("{ command = 'no-such-translator -x' }", "'no-such-translator' is not an executable"),
        ("{ translations = { dev = 'dev.en' } }", "has dev but the experiment has dev, test"),
        ("{ translations = { dev = 'test.en', test = 'test.en' } }", "has 30 lines but"),
    ],
)
def test_bad_options_are_refused_before_any_work(new_domain, tmp_path, refusal, options, message):
    assert message in refusal("run", new_domain(options), "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("script", "message"),
    [("exit('no dictionary')", "status 1: no dictionary"), ("print('one')", "1 lines for the 40")],
)
def test_a_failing_second_system_is_named_before_alignment(new_domain, tmp_path, script, message):
    (tmp_path / "second.py").write_text(script)
    with pytest.raises(hybrid.HybridError, match=rf"second\.py.*{message}"):
        hybrid.run(new_domain(command("second.py")), tmp_path / "out")
    assert not list(tmp_path.glob("out/steps/align*"))


def word_for_word(lines):
    return [line.replace("zebra", "cebra").replace("cow", "vaca") for line in lines]


def test_several_systems_a_language_model_and_new_input(new_domain, tmp_path, cli):
    (tmp_path / "second.py").write_text(SECOND_SYSTEM)
    (tmp_path / "mine.py").write_text("def same(lines): return lines")
    options = command("second.py | cat")[:-1] + ", function = 'mine:same' }"
    hybrid.run(new_domain(options), tmp_path / "out")
    folder = tmp_path / "out/systems/chimera"
    pairs = {
        tuple(line.split(" ||| ")[:2]) for line in read_lines(folder / "phrase-table.chimera.gz")
    }
    assert {("zebra", "cebra"), ("zebra", "zebra")} <= pairs
    assert "LM1" in hybrid.load(folder).decoder.weights
    assert not [each for each in hybrid.check(folder) if "reordering" in each.message]

    line = ["The cow sees the dog."]
    assert "vaca" not in hybrid.translate(folder, line)[0]
    assert "vaca" in hybrid.translate(folder, line, second_translations=["El vaca ve el perro."])[0]
    again = f"{shlex.quote(sys.executable)} {tmp_path}/second.py"
    flags = "-i", tmp_path / "test.en", "--second-system", again, "--second-system", "cat"
    assert cli("translate", folder, *flags).splitlines() == read_lines(folder / "test.hyp")


def test_any_model_takes_a_second_system(model, tmp_path, cli):
    lines = ["The cow sees a cat.", "", "A red dog."]
    expected = ["El vaca ve un gato.", "", "Un perro rojo."]
    assert hybrid.load(model, second_system=lambda _: expected).translate(lines) == expected
    write_lines(tmp_path / "in", lines)
    write_lines(tmp_path / "other", expected)
    flags = "-i", tmp_path / "in", "--second-translations", tmp_path / "other"
    assert cli("translate", model, *flags).splitlines() == expected


def test_a_function_can_be_given_to_train(corpus, tmp_path):
    write_new_domain(corpus, tmp_path)
    plugins = {"chimera": {"function": word_for_word}}
    given = {"dev": tmp_path / "dev", "alignment": corpus / "links", "plugins": plugins}
    hybrid.train(corpus / "train", "en", "es", tmp_path / "m", **given)
    assert "cebra" in hybrid.translate(tmp_path / "m", ["A zebra."])[0]


@pytest.mark.parametrize("guide", ["model", "corpus", "nothing"])
def test_the_table_alone(model, corpus, tmp_path, cli, guide):
    write_new_domain(corpus, tmp_path)
    texts = tmp_path / "dev.en", "--second-translations", tmp_path / "dev.es"
    guides = {"model": ["--model", model], "corpus": ["--corpus", corpus / "train"], "nothing": []}
    cli("chimera", *texts, "-s", "en", "-t", "es", *guides[guide], "-o", tmp_path / "table.gz")
    pairs = [line.split(" ||| ")[:2] for line in read_lines(tmp_path / "table.gz")]
    assert ["zebra", "cebra"] in pairs and ["the", "el"] in pairs
    assert not any("tree" in source for source, _ in pairs)


@pytest.mark.parametrize(
    ("system", "timeout", "message"),
    [
        ("sleep 100", None, "`sleep 100` hangs on input"),
        ("yes | wc", 0.1, r"`yes \| wc` hangs on input"),
        (lambda lines: time.sleep(3), 0.1, "hangs on input"),
        (lambda lines: 1 / 0, None, "failed on input with ZeroDivisionError"),
        ("sed 1d", None, "`sed 1d` gave 1 lines for the 2"),
        ("no-such-translator", None, "failed on input with status 127"),
        (r"printf 'a\n\377\n'", None, "not utf-8"),
    ],
)
def test_a_system_that_hangs_fails_or_drops_a_line(model, monkeypatch, system, timeout, message):
    monkeypatch.setattr(external, "ASLEEP_SECONDS", 0.7)
    with pytest.raises(hybrid.HybridError, match=message):
        hybrid.translate(model, ["A cat.", "A dog."], second_system=system, timeout=timeout)


def test_a_model_cannot_name_a_command(model, tmp_path):
    folder = shutil.copytree(model, tmp_path / "model")
    edit(folder / "model.json", '"plugins": {}', '"plugins": {"chimera": {"command": "cat"}}')
    with pytest.raises(hybrid.HybridError, match="training never stores these options"):
        hybrid.load(folder)


def test_an_existing_build_is_a_system_that_plugins_extend(corpus, tmp_path):
    write_build(tmp_path / "old")
    write_new_domain(corpus, tmp_path)
    systems = (
        "[systems.old]\nini = 'old/moses.ini'\ntune = false\n[systems.new]\nini = 'old/moses.ini'\n"
        "plugins.chimera = { command = 'sed s/zebra/cebra/g' }"
    )
    keys = {"train": None, "dev": "'dev'", "test": "'test'"}
    hybrid.run(write_experiment(tmp_path, corpus, systems, **keys), tmp_path / "out")
    shutil.rmtree(tmp_path / "old")
    old, new = (tmp_path / "out/systems" / name for name in ("old", "new"))
    assert hybrid.translate(old, ["The red cat"]) == ["El gato rojo"]
    assert "TM= 0.5 0.4 0.6 0.3" in read_lines(old / "moses.ini")
    assert "cebra" in (new / "test.hyp").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("apertium"), reason="needs apertium and apertium-eng-spa")
def test_with_real_apertium(new_domain, tmp_path):
    results = hybrid.run(new_domain("{ command = 'apertium -u eng-spa' }"), tmp_path / "out")
    base, chimera = results["systems"].values()
    assert chimera["bleu"] > base["bleu"]
    folder, line = tmp_path / "out/systems/chimera", ["The horse sees a dog."]
    assert "caballo" in hybrid.translate(folder, line, second_system="apertium -u eng-spa")[0]
