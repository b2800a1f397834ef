"""A real Dask scheduler and worker processes, on loopback."""

import os
import re
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
from distributed import Client

import hybrid
from hybrid.cli import main
from hybrid.experiment.workers import Needs
from hybrid.formats.json_file import read_json
from hybrid.formats.text import read_lines, write_lines

DASK = [sys.executable, "-m", "dask"]
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def started(*arguments, **options):
    with subprocess.Popen([*DASK, *arguments, *LOCAL], stderr=subprocess.DEVNULL, **options) as own:
        try:
            yield own
        finally:
            own.kill()


def worker(address, **options):
    return started("worker", address, "--no-nanny", "--nthreads", "1", **options)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    file = tmp_path_factory.mktemp("dask") / "scheduler.json"
    with ExitStack() as stack:
        stack.enter_context(started("scheduler", "--port", "0", "--scheduler-file", file))
        own = stack.enter_context(Client(scheduler_file=file, set_as_default=False))
        for _ in range(2):  # elsewhere, so that relative paths would fail
            stack.enter_context(worker(own.scheduler.address, cwd=file.parent))
        own.wait_for_workers(2)
        yield own


def write_experiment(folder, corpus, systems):
    stems = [f"{part} = '{os.path.relpath(corpus / part, folder)}'" for part in ("train", "test")]
    stems += [f"alignment = '{corpus / 'links'}'"]
    write_lines(folder / "e.toml", ["[corpus]", "source = 'en'", "target = 'es'", *stems, systems])
    return folder / "e.toml"


def contents(out):
    return {path.parent.name: read_json(path) for path in out.glob("systems/*/contents.json")}


def test_a_cluster_makes_the_same_files_in_shards(client, corpus, tmp_path, monkeypatch, cli):
    systems = """
        [systems.phrases]
        preset = 'moses'
        smoothing = 'kneser-ney'
        [systems.rules]
        preset = 'moses'
        model = 'hierarchical'
        [systems.lemmas]
        preset = 'moses'
        plugins.factors = { source = ['form', 'lemma'], analyser = 'simplemma' }
    """
    write_experiment(tmp_path, corpus, systems)
    monkeypatch.chdir(tmp_path)
    hybrid.run("e.toml", "here")
    cli("run", "e.toml", "-o", "there", "--scheduler", client.scheduler.address)
    assert len(contents(tmp_path / "here")) == 3
    assert contents(tmp_path / "there") == contents(tmp_path / "here")
    tasks = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
    assert tasks > 20 + len(read_json(tmp_path / "there/results.json")["steps"])


def test_a_killed_worker_loses_nothing(client, corpus, tmp_path):
    script = tmp_path / "second.sh"  # the first time, it says where it runs, and waits there
    write_lines(script, ["[ -e pid ] || { echo $PPID > p; mv p pid; sleep 5; }", "cat"])
    system = "[systems.a]\npreset = 'moses'\nplugins.chimera = { command = 'exec sh second.sh' }"
    experiment, address = write_experiment(tmp_path, corpus, system), client.scheduler.address
    with worker(address), ThreadPoolExecutor(1) as pool:
        client.wait_for_workers(3)
        pids = client.run(os.getpid).values()
        results = pool.submit(hybrid.run, experiment, tmp_path / "out", scheduler=address)
        while not ((tmp_path / "pid").exists() or results.done()):
            time.sleep(0.05)
        (victim,) = {int(*read_lines(tmp_path / "pid"))} & {*pids}
        os.kill(victim, 9)
        assert results.result()["systems"]["a"]["bleu"] > 50
    assert len(read_lines(tmp_path / "out/systems/a/test.hyp")) == 30
    assert not list(tmp_path.glob("out/steps/.partial*"))


def test_a_cluster_aligns_in_shards(client, corpus, tmp_path, capfd):
    file = write_experiment(tmp_path, corpus, "[systems.a]\npreset = 'moses'")
    write_lines(file, [line for line in read_lines(file) if not line.startswith("alignment")])
    client.run(exec, "import hybrid.engine.align.aligner as own; own.room_for = lambda size: 1500")
    assert (
        main(
            ["run", str(file), "-o", str(tmp_path / "out"), "--scheduler", client.scheduler.address]
        )
        == 0
    )
    assert re.search(r"aligning in \d+ shards", capfd.readouterr().err)
    found, true = (
        read_lines(path) for path in (*tmp_path.glob("out/steps/align*/links"), corpus / "links")
    )
    pairs = [(set(a.split()), set(b.split())) for a, b in zip(found, true, strict=True)]
    assert sum(len(a & b) for a, b in pairs) > 0.8 * sum(len(a | b) for a, b in pairs)


def test_a_worker_without_the_plugin_is_refused_at_the_start(
    client, corpus, tmp_path, monkeypatch, refusal
):
    (tmp_path / "own-1.dist-info").mkdir()
    write_lines(tmp_path / "own-1.dist-info/METADATA", ["Name: own", "Version: 1"])
    points = ["[hybrid.plugins]", "own = hybrid.core.plugin:Plugin"]
    write_lines(tmp_path / "own-1.dist-info/entry_points.txt", points)
    monkeypatch.syspath_prepend(tmp_path)
    experiment = write_experiment(tmp_path, corpus, "[systems.a]\nplugins.own = {}")
    with worker(client.scheduler.address):
        line = refusal(
            "run", experiment, "-o", tmp_path / "out", "--scheduler", client.scheduler.address
        )
    assert "lacks the plugin 'own'" in line
    assert not list(tmp_path.glob("out/steps/*/"))


def test_a_worker_must_share_the_files(tmp_path):
    (text := tmp_path / "text").write_text("a")
    needs = Needs.here(tmp_path / "steps" / "witness", [text], ["joint"])
    assert f"cannot write in {tmp_path}" in needs.lack()
    needs.witness.mkdir(parents=True)
    assert needs.lack() is None
    assert "other code" in needs._replace(code="").lack()
    text.unlink()
    assert f"does not see {text}" in needs.lack()


def test_a_wrong_address_is_refused(corpus, tmp_path, monkeypatch, refusal):
    monkeypatch.setattr("hybrid.experiment.cluster._CONNECTING", 0.5)
    experiment = write_experiment(tmp_path, corpus, "[systems.a]")
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        for address in f"127.0.0.1:{own.getsockname()[1]}", "no://such":
            line = refusal("run", experiment, "-o", tmp_path / "out", "--scheduler", address)
            assert "no Dask scheduler answers" in line
