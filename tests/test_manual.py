"""The commands in the docs, and what a wheel holds."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder

import hybrid
from hybrid.cli.app import app
from hybrid.formats.text import read_lines, write_lines
from tests.toy import write_build

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TUTORIALS = re.split("^## ", (ROOT / "docs/tutorials.md").read_text("utf-8"), flags=re.M)[1:]


def script_of(text):
    return "".join(re.findall(r"^```sh\n(.*?)^```", text, re.M | re.S))


@pytest.fixture
def shell(corpus, tmp_path):
    """Runs a script in a folder with all the files that the tutorials name."""
    shutil.copytree(corpus, tmp_path / "data")
    write_build(tmp_path / "old")
    write_lines(tmp_path / "terms.gz", ["tree ||| árbol ||| 1 1 1 1 ||| 0-0"])
    write_lines(tmp_path / "terms.tsv", ["cat\tminino"])
    write_lines(tmp_path / "more.es", ["el coche rojo"])
    write_lines(tmp_path / "messages.po", ['msgid "The cat sees %s."', 'msgstr ""'])
    copies = {
        "src.en": "test.en",
        "ref.es": "test.es",
        "mine.es": "test.es",
        "baseline.es": "test.en",
    }
    for name, original in copies.items():
        shutil.copyfile(corpus / original, tmp_path / name)
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="es"><seg>{}</seg></tuv></tu>'
    sides = read_lines(corpus / "train.en"), read_lines(corpus / "train.es")
    write_lines(
        tmp_path / "memory.tmx",
        ["<tmx><body>", *map(unit.format, *sides, strict=True), "</body></tmx>"],
    )

    def run(script):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        environment = os.environ | {"PATH": path, "PYTHONPATH": str(tmp_path / "site")}
        command = ["bash", "-e", "-o", "pipefail", "-c", script]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize(
    ("tutorial", "file", "content"),
    [
        (0, "out/results.json", "hierarchical"),
        (1, "old/new.ini", "terms.gz"),
        (2, "scores.json", '"bleu": 100'),
        (3, "messages.es.po", "minino"),
    ],
)
def test_a_tutorial_runs(shell, tmp_path, tutorial, file, content):
    assert len(TUTORIALS) == 4
    shell(script_of(TUTORIALS[tutorial]))
    assert content in (tmp_path / file).read_text("utf-8")


def unpacked_wheel(project, folder):
    (wheel,) = WheelBuilder(str(project)).build(directory=str(folder), versions=["standard"])
    with ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def test_the_example_plugin_runs(shell, tmp_path):
    unpacked_wheel(ROOT / "examples/more-text", tmp_path)  # in place of pip
    script = script_of((ROOT / "docs/writing-plugins.md").read_text("utf-8"))
    assert "carro" in shell(script.replace("pip install examples/more-text", "")).splitlines()[-1]


def test_a_wheel_has_every_file_of_the_package(tmp_path):
    def names(folder):
        files = (each for each in folder.rglob("*") if each.is_file() and each.suffix != ".pyc")
        return {each.relative_to(folder) for each in files}

    assert names(unpacked_wheel(ROOT, tmp_path) / "hybrid") == names(ROOT / "hybrid")


def test_every_command_in_the_docs_has_its_options():
    scripts = "".join(script_of(page.read_text("utf-8")) for page in PAGES).replace("\\\n", " ")
    commands = re.findall(r"(?:^|\| |&& )hybrid ((?:[^|<>&#\n\"]|\"[^\"]*\")+)", scripts, re.M)
    assert len(commands) > 60
    for command in commands:
        app.parse_args(shlex.split(command), exit_on_error=False)


@pytest.mark.parametrize("recipe", sorted((ROOT / "moses_configs").iterdir()), ids=lambda e: e.stem)
def test_init_sets_each_recipe_on_the_users_data(corpus, tmp_path, recipe):
    (tmp_path / "a b").mkdir()
    file = hybrid.init(corpus / "train", "es", "en", tmp_path / "a b/mine.toml", recipe=recipe.stem)
    written, original = (tomllib.loads(each.read_text("utf-8")) for each in (file, recipe))
    section = written.pop("corpus")
    assert section.keys() == original.pop("corpus").keys() and written == original
    assert (file.parent / f"{section['dev']}.es").samefile(corpus / "dev.es")
    assert section["source"] == "es"


def test_init_overwrites_nothing_and_checks_the_corpus(corpus, tmp_path, refusal):
    write_lines(tmp_path / "mine.toml", ["mine"])
    command = "init", corpus / "train", "-s", "en", "-o"
    assert "exists already" in refusal(*command, tmp_path / "mine.toml", "-t", "es")
    assert "train.nl: no such file" in refusal(*command, tmp_path / "new.toml", "-t", "nl")
    assert [each.name for each in tmp_path.iterdir()] == ["mine.toml"]
