import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

import hybrid
from hybrid.experiment.config import read_experiment
from hybrid.formats.text import read_lines, write_lines
from tests.toy import edit, write_experiment, write_factored

CONFIGS = Path(__file__).parents[2] / "moses_configs"
ONE = "[systems.base]\npreset = 'moses'\ntuning_iterations = 2\n"
TWO = ONE + "[systems.smooth]\npreset = 'moses'\ntuning_iterations = 2\nsmoothing = 'good-turing'\n"


def performed(results):
    return [step["name"] for step in results["steps"] if not step["reused"]]


def test_the_main_job(corpus, tmp_path, cli):
    out = tmp_path / "my runs" / "año 1"
    printed = cli("run", write_experiment(tmp_path, corpus, TWO), "-o", out)
    results = json.loads((out / "results.json").read_text("utf-8"))
    base, smooth = results["systems"].values()
    assert base["bleu"] > 90 and base["p_value"] is None and 0 < smooth["p_value"] <= 1
    rescored = hybrid.evaluate(corpus / "test.es", out / "systems/base/test.hyp")
    assert rescored.systems["test.hyp"]["chrf"] == base["chrf"]
    assert f"{base['bleu']:.2f}" in printed
    assert f"{base['bleu']:.2f}" in (out / "report.html").read_text("utf-8")
    assert [performed(results).count(name) for name in ("language model", "tables")] == [1, 2]
    assert all(step["peak_memory_mb"] > 0 for step in results["steps"])
    names = {file.name for file in (out / "systems/base").iterdir()}
    assert names > {"moses.ini", "phrase-table.gz", "lex.e2f", "lex.f2e"}
    assert "reordering-table.wbe-msd-bidirectional-fe.gz" in names
    shutil.rmtree(out / "steps")
    translations = hybrid.translate(out / "systems/base", read_lines(corpus / "test.en"))
    assert translations == read_lines(out / "systems/base/test.hyp")


def test_systems_share_one_computed_alignment(corpus, tmp_path):
    results = hybrid.run(write_experiment(tmp_path, corpus, TWO, alignment=None), tmp_path / "out")
    assert performed(results).count("align") == 1
    # The aligner takes no seed, and now and then misplaces an adjective throughout.
    assert all(scores["bleu"] > 60 for scores in results["systems"].values())


def test_only_what_a_change_affects_runs_again(corpus, tmp_path):
    data, out = shutil.copytree(corpus, tmp_path / "data"), tmp_path / "out"
    experiment = write_experiment(tmp_path, data, ONE)
    planned = performed(hybrid.run(experiment, out, dry_run=True))
    assert not out.exists()
    assert performed(hybrid.run(experiment, out)) == planned

    moved = data.rename(tmp_path / "moved")
    write_experiment(tmp_path, moved, ONE)
    assert performed(hybrid.run(experiment, out)) == []

    write_lines(moved / "test.es", reversed(read_lines(moved / "test.es")))
    assert performed(hybrid.run(experiment, out, dry_run=True)) == ["score test"]
    (moved / "train.en").write_bytes((moved / "train.en").read_bytes().replace(b"\n", b"\r\n"))
    assert performed(hybrid.run(experiment, out)) == ["prepare en", "score test"]

    write_experiment(tmp_path, moved, ONE + "lm_order = 3")
    again = set(performed(hybrid.run(experiment, out))) - {"score test"}
    assert again == {"language model", "base: configure", "base: tune", "base: translate test"}
    assert [file.name for file in out.glob("systems/base/lm*")] == ["lm.0.3-gram.probing"]

    next(out.glob("steps/build_tables-*/lex.e2f")).write_text("damaged")
    assert performed(hybrid.run(experiment, out)) == ["tables"]


def test_a_rerun_loses_nothing_of_the_users(corpus, tmp_path):
    experiment, folder = write_experiment(tmp_path, corpus, ONE), tmp_path / "out/systems/base"
    hybrid.run(experiment, tmp_path / "out")
    original = (folder / "moses.ini").read_text()
    (folder / "moses.ini").write_text("edited")
    (folder / "notes").write_text("mine")
    hybrid.run(experiment, tmp_path / "out")
    names = "moses.ini", "moses.ini.old1", "notes"
    assert [(folder / name).read_text() for name in names] == [original, "edited", "mine"]


def test_a_killed_run_resumes(corpus, tmp_path):
    experiment, out = write_experiment(tmp_path, corpus, ONE), tmp_path / "out"
    command = [sys.executable, "-m", "hybrid", "run", experiment, "-o", out]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "base: tune" in line)
        process.kill()
    assert not (out / "results.json").exists()
    assert performed(hybrid.run(experiment, out)) == [
        "base: tune",
        "base: translate test",
        "score test",
    ]
    assert not list(out.rglob(".partial*"))


def test_two_runs_do_not_share_a_folder(corpus, tmp_path, refusal):
    (tmp_path / "out/steps").mkdir(parents=True)
    with FileLock(tmp_path / "out/steps/.lock"):
        assert "another run" in refusal(
            "run", write_experiment(tmp_path, corpus, ONE), "-o", tmp_path / "out"
        )


def test_named_test_sets_and_no_dev_set(corpus, tmp_path):
    sets = f"{{ first = '{corpus}/test', second = '{corpus}/dev' }}"
    results = hybrid.run(
        write_experiment(tmp_path, corpus, ONE, test=sets, dev=None), tmp_path / "out"
    )
    assert results["systems"] == results["test_sets"]["first"]["systems"]
    assert len(read_lines(tmp_path / "out/systems/base/second.hyp")) == 40
    assert "base: tune" not in performed(results)


def test_prepared_test_text_may_hold_tags_as_words(corpus, tmp_path):
    write_lines(tmp_path / "test.en", ["<b> <i> red cat"])
    write_lines(tmp_path / "test.es", ["<b> <i> gato rojo"])
    for code in "en", "es":
        lines = read_lines(corpus / f"train.{code}")
        write_lines(tmp_path / f"train.{code}", (x.lower().replace(".", " .") for x in lines))
    keys = {"train": "'train'", "dev": None, "test": "'test'", "alignment": f"'{corpus}/links'"}
    hybrid.run(write_experiment(tmp_path, corpus, ONE, tokenized="true", **keys), tmp_path / "out")
    (line,) = read_lines(tmp_path / "out/systems/base/test.hyp")
    assert sorted(line.split()) == ["<b>", "<i>", "gato", "rojo"]


def test_the_factored_recipes_run(corpus, tmp_path):
    (tmp_path / "data").mkdir()
    for name in "train", "dev", "test":
        write_factored(corpus / name, tmp_path / "data" / name)
    experiment = Path(shutil.copy(CONFIGS / "factored.toml", tmp_path))
    edit(experiment, "[corpus]", f"[corpus]\nalignment = '{corpus / 'links'}'")
    results = hybrid.run(experiment, tmp_path / "out")
    assert [scores["bleu"] > 85 for scores in results["systems"].values()] == [True] * 3
    assert (tmp_path / "out/systems/generation/generation.1,2-0.gz").exists()


@pytest.mark.parametrize("name", ["presets.toml", "chimera.toml"])
def test_the_other_recipes_are_valid(corpus, tmp_path, name):
    shutil.copytree(corpus, tmp_path / "data")
    assert len(read_experiment(Path(shutil.copy(CONFIGS / name, tmp_path)))[1]) == 2


@pytest.mark.parametrize("name", ["exp-a.toml", "exp-b.toml", "exp-c.toml", "factors.toml"])
def test_the_sense_recipes_run(resources, corpus, tmp_path, name):
    (tmp_path / "data").mkdir()
    for path in corpus.iterdir():
        shutil.copy(path, tmp_path / "data")
    write_lines(tmp_path / "data/terms.tsv", ["book\tlibro"])
    edit(Path(shutil.copy(CONFIGS / name, tmp_path)), '"bg"', f'"es"\nalignment = "{corpus}/links"')
    results = hybrid.run(tmp_path / name, tmp_path / "out")
    assert all(scores["bleu"] > 85 for scores in results["systems"].values())


@pytest.mark.parametrize(
    ("systems", "keys", "message"),
    [
        (ONE, {"dev": None, "devv": "'x'"}, "[corpus]: unknown key 'devv'; did you mean 'dev'?"),
        (ONE + "smothing = 'none'", {}, "[systems.base]: unknown key 'smothing'; did you mean"),
        (ONE + "lm_order = 12", {}, "lm_order is 12"),
        (ONE + "reordering = 'hier-mlsr'", {}, "did you mean 'mslr'"),
        (ONE + "decoding_steps = 't0:t1'", {}, "uses t1 but there are 1"),
        (ONE + "lm_factors = '0,1'", {}, "raw text has only factor 0"),
        (ONE + "lm_factors = '0,1'", {"tokenized": "true"}, "train.es:1: "),
        (ONE + "plugins.chimaera = {}", {}, "did you mean 'chimera'"),
        ("[systems.a]\npreset = 'mosses'", {}, "preset is 'mosses'"),
        ("[systems.'../up']", {}, "cannot name a file"),
        ("[systems.a", {}, "correct the TOML"),
        (ONE, {"test": "'absent'"}, "absent.en: no such file"),
        (ONE, {"test": "'uneven'"}, "uneven.en has 2 lines but"),
        (ONE, {"alignment": "'links'"}, "links has 1 lines but"),
    ],
)
def test_bad_input_stops_the_run_before_any_work(corpus, tmp_path, refusal, systems, keys, message):
    for name, lines in {"uneven.en": ["a", "b"], "uneven.es": ["a"], "links": ["0-0"]}.items():
        write_lines(tmp_path / name, lines)
    experiment = write_experiment(tmp_path, corpus, systems, **keys)
    assert message in refusal("run", experiment, "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()
