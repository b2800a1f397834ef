import os
import subprocess
import sys

import pytest

COMMANDS = [
    "run",
    "train",
    "tune",
    "translate",
    "decode",
    "evaluate",
    "align",
    "lm train",
    "add-table",
    "check",
    "chimera",
    "explain",
    "export",
    "tables prune",
    "submission",
    "human sheet",
    "human rank",
    "suite",
    "retrieval",
    "annotate",
    "factors",
    "prepare",
    "resources get",
    "sketches links",
    "wsd",
    "roles label",
    "trees align",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(cli, command):
    assert f"Usage: hybrid {command}" in cli(*command.split(), "--help")


def test_help_loads_no_heavy_library():
    script = "import sys; from hybrid.cli import main; main(['--help']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "cyclopts" in loaded
    assert not {"numpy", "numba", "sacremoses", "sacrebleu", "networkx"} & set(loaded)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("trian", "trian"),
        ("train corpus -s en -t es", "--output"),
        ("train corpus -s en -t es -o out --preset good", "good"),
        ("train corpus -s en -t es -o out --threads 0", "threads is 0"),
        ("translate nowhere", "nowhere: no such file"),
        ("decode", "-f"),
        ("lm train nothing", "nothing: no such file"),
        ("lm train nothing --order 10", "give 1 to 9"),
    ],
)
def test_mistakes_are_one_line(refusal, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert message in refusal(*arguments.split())
    assert not list(tmp_path.iterdir())


def test_results_are_utf8_in_any_locale(tmp_path):
    text = tmp_path / "text"
    text.write_text("one two three four\n")
    command = [sys.executable, "-m", "hybrid", "evaluate", text, "-i", text]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "100.00 ± 0.00" in printed.decode()
