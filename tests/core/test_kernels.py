import os
import shutil
import subprocess
import sys
from pathlib import Path

import hybrid

SCRIPT = "from hybrid.outer import answer; print(answer())"


def test_kernels_compile_once_and_again_when_a_callee_changes(tmp_path):
    package = tmp_path / "hybrid"
    shutil.copytree(Path(hybrid.__file__).parent, package, ignore=shutil.ignore_patterns("*.pyc"))
    inner = "from hybrid.core.kernels import inline\n@inline\ndef value():\n    return {}\n"
    (package / "outer.py").write_text(
        "from hybrid.core.kernels import kernel\nfrom hybrid.inner import value\n"
        "@kernel\ndef answer():\n    return value()\n"
    )

    def run(value):
        (package / "inner.py").write_text(inner.format(value))
        result = subprocess.run(
            [sys.executable, "-B", "-c", SCRIPT],
            cwd=tmp_path,
            env=os.environ | {"HYBRID_HOME": str(tmp_path / "home")},
            capture_output=True,
            text=True,
            check=True,
        )
        return int(result.stdout), "once per installation" in result.stderr

    assert [run(1), run(1), run(2)] == [(1, True), (1, False), (2, True)]
    for file in tmp_path.glob("home/kernels/*/*"):
        file.write_bytes(file.read_bytes().replace(b"ELF", b"XXX"))
    assert [run(2), run(2)] == [(2, True), (2, False)]  # damaged code is never run
