"""Kills, interrupts, full disks, damaged files and input past the limits."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from multiprocessing import get_context

import pytest

import hybrid
from hybrid.experiment.store import find_finished
from hybrid.formats.text import write_lines
from tests.toy import write_experiment


def python(script, *arguments, **options):
    return subprocess.Popen(
        [sys.executable, "-c", script, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def _work(experiment, out, started):
    started.set()
    hybrid.run(experiment, out, threads=1)


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_a_run_resumes_after_each_of_50_random_kills(corpus, tmp_path):
    experiment = write_experiment(tmp_path, corpus, "[systems.one]\ntuning_iterations = 1")
    wanted = hybrid.run(experiment, tmp_path / "whole", threads=1)["systems"]
    start = time.perf_counter()
    hybrid.run(experiment, tmp_path / "timed", threads=1)
    seconds, rng, kills = time.perf_counter() - start, random.Random(0), 0
    context = get_context("fork")  # so that each run starts at once, with its kernels loaded
    while kills < 50:
        out, started = tmp_path / f"out{kills}", context.Event()
        run = context.Process(target=_work, args=(experiment, out, started))
        run.start()
        started.wait()
        run.join(rng.uniform(0, seconds))
        run.kill()
        run.join()
        if run.exitcode == -signal.SIGKILL:
            kills += 1
            assert all(map(find_finished, out.glob("steps/[!.]*")))
            assert hybrid.run(experiment, out, threads=1)["systems"] == wanted
            assert not list(out.rglob(".partial-*"))
        shutil.rmtree(out)


ENDLESS = """
import signal, sys, pathlib, numba, numpy
from hybrid.cli import app
from hybrid.core.atomic import atomic_file

@numba.njit("void(float64[:])", nogil=True)
def spin(cell):
    while cell[0] >= 0:
        cell[0] = numpy.sqrt(cell[0] + 1)

@app.app.command
def endless(output: pathlib.Path):
    with atomic_file(output) as scratch:
        scratch.write_text("half")
        print("started", flush=True)
        spin(numpy.ones(1))

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts deaf to it
sys.exit(app.main())
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_stops_a_kernel_and_leaves_nothing(tmp_path, number):
    with python(ENDLESS, "endless", tmp_path / "out") as process:
        try:
            assert process.stdout.readline() == "started\n"
            time.sleep(0.3)
            process.send_signal(number)
            assert process.wait(60) == 130  # the kernel itself would never end
        finally:
            process.kill()
    assert not list(tmp_path.iterdir())


LIMITED = """
import resource, sys
from hybrid.cli import main
resource.setrlimit(getattr(resource, sys.argv[1]), (int(sys.argv[2]),) * 2)
sys.exit(main(sys.argv[3:]))
"""


def limited(kind, amount, *arguments):
    """Return the one line with which a command fails under a limit of the system's."""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    with python(LIMITED, kind, amount, *arguments, env=environment) as process:
        errors = process.communicate()[1]
    assert process.returncode == 1 and "Traceback" not in errors, errors
    return errors.splitlines()[-1]


def test_a_full_disk_names_the_folder(corpus, model, tmp_path):
    experiment = write_experiment(tmp_path, corpus, "[systems.one]\ntune = false")
    message = limited("RLIMIT_FSIZE", 3000, "run", experiment, "-o", tmp_path / "out")
    assert f"{tmp_path / 'out/steps'}" in message and "no room to write" in message
    assert not list(tmp_path.rglob(".partial-*"))
    message = limited(
        "RLIMIT_FSIZE", 100, "translate", model, "-i", corpus / "train.en", "-o", tmp_path / "hyp"
    )
    assert f"{tmp_path}: no room" in message and not (tmp_path / "hyp").exists()


def test_input_past_a_limit_is_refused_in_little_memory(corpus, tmp_path):
    write_lines(tmp_path / "long.bg", ["а " * 200_000])
    write_lines(tmp_path / "deep.mrg", ["(S " * 200_000 + "(N a)" + ")" * 200_000])
    train = "train", corpus / "train", "-s", "en", "-t", "es", "-o", tmp_path / "m"
    cases = {
        "max_phrase_length is 1000000": (*train, "--max-phrase-length", "1000000"),
        "order is 1000000": (
            "lm",
            "train",
            corpus / "train.es",
            "--order",
            "1000000",
            "--arpa",
            tmp_path / "lm",
        ),
        "200000 tokens": ("annotate", tmp_path / "long.bg", "-l", "bg"),
        "nodes": ("trees", "convert", tmp_path / "deep.mrg", "-o", tmp_path / "t.xml"),
    }
    for message, command in cases.items():
        assert message in limited("RLIMIT_AS", 2 << 30, *command)


WITHOUT = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[1].split()))
from hybrid.cli import main
sys.exit(main(sys.argv[2:]))
"""


def test_translating_and_evaluating_need_no_library_of_training(model, corpus):
    missing = "eflomal networkx spacy simplemma wn rdflib sklearn lightgbm torch"
    reference = corpus / "test.es"
    for command in (
        ("translate", model, "-i", corpus / "test.en"),
        ("evaluate", reference, "-i", reference),
    ):
        with python(WITHOUT, missing, *command) as process:
            output, errors = process.communicate()
        assert process.returncode == 0 and output, errors
