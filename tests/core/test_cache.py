import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from hybrid.core import cache

calls = []


def compile_bytes(path):
    calls.append(path)
    return {"bytes": np.fromfile(path, np.uint8)}


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HYBRID_HOME", str(tmp_path / "home"))
    calls.clear()


def load(path, content):
    path.write_bytes(content)
    return cache.compiled(compile_bytes, path)["bytes"].tobytes()


def test_copies_are_keyed_by_content(tmp_path):
    assert load(tmp_path / "a", b"one") == load(tmp_path / "b", b"one") == b"one"
    assert len(calls) == 1
    assert load(tmp_path / "a", b"two") == b"two"


def test_a_truncated_copy_is_rebuilt(tmp_path):
    load(tmp_path / "a", b"x" * 1000)
    (array,) = tmp_path.glob("home/compiled/*/bytes.npy")
    array.write_bytes(array.read_bytes()[:500])
    assert load(tmp_path / "a", b"x" * 1000) == b"x" * 1000


def test_old_copies_are_evicted_unless_in_use(tmp_path, monkeypatch):
    monkeypatch.setattr("hybrid.core.home.SIZE_LIMIT", 25_000)
    for letter in b"abcd":
        load(tmp_path / "a", bytes([letter]) * 10_000)
    assert len(list(tmp_path.glob("home/compiled/*/bytes.npy"))) == 4
    monkeypatch.setattr("hybrid.core.home.IN_USE", 0)
    load(tmp_path / "a", b"e" * 10_000)
    assert len(list(tmp_path.glob("home/compiled/*/bytes.npy"))) == 2


def test_a_copy_with_one_wrong_bit_is_rebuilt(tmp_path):
    load(tmp_path / "a", b"x" * 1000)
    for file in tmp_path.glob("home/compiled/*/*"):
        content = bytearray(file.read_bytes())
        content[-5] ^= 1
        file.write_bytes(content)
        assert load(tmp_path / "a", b"x" * 1000) == b"x" * 1000
    assert len(calls) == 3


def test_a_large_file_is_hashed_again_only_when_it_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_LARGE", 0)
    monkeypatch.setattr(cache, "_SETTLED", 0)
    load(tmp_path / "a", b"one")
    cache.compiled(compile_bytes, tmp_path / "a")
    with monkeypatch.context() as patched:
        patched.setattr(cache, "file_fingerprint", None)
        assert cache.compiled(compile_bytes, tmp_path / "a")["bytes"].tobytes() == b"one"
    time.sleep(0.02)
    assert load(tmp_path / "a", b"two") == b"two"


def test_processes_may_fill_the_cache_at_once(tmp_path):
    (tmp_path / "a").write_bytes(b"x" * 1_000_000)
    script = (
        "import sys, time, pathlib; from tests.core import test_cache as t\n"
        "time.sleep(max(0, float(sys.argv[2]) - time.time()))\n"
        "arrays = t.cache.compiled(t.compile_bytes, pathlib.Path(sys.argv[1]))\n"
        "print(len(arrays['bytes']), len(t.calls))"
    )
    command = [sys.executable, "-c", script, tmp_path / "a", str(time.time() + 2)]
    root = Path(__file__).parents[2]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, cwd=root) for _ in range(3)]
    printed = sorted(each.communicate()[0].split() for each in processes)
    assert printed == [[b"1000000", b"0"], [b"1000000", b"0"], [b"1000000", b"1"]]
