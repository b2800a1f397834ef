"""Finding an installed Moses, and running its programs."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from hybrid.core.errors import ToolError
from hybrid.core.names import Name
from hybrid.core.processes import finished, last_words

VARIABLE = "MOSES"
_PLAIN_PATH = re.compile(r"[\w./+,@=-]+")  # Moses's scripts paste paths into shell commands


@dataclass(frozen=True)
class Installation:
    root: Path  # holds bin/ and scripts/

    @classmethod
    def find(cls, folder: Name | None) -> Installation:
        """By default, the folder in the variable MOSES."""
        folder = folder or os.environ.get(VARIABLE)
        if not folder:
            raise ToolError(f"the Moses back end needs --moses DIR, or that folder in {VARIABLE}")
        found = cls(require_plain(Path(folder).resolve()))
        found.program("bin/moses")
        return found

    def program(self, name: str) -> Path:
        if not os.access(self.root / name, os.X_OK):
            raise ToolError(
                f"{self.root / name}: no such program; name the folder of a built Moses, which "
                "holds bin/ and scripts/"
            )
        return self.root / name

    def run(self, name: str, *arguments: object, folder: Path) -> None:
        """Run a program in a scratch folder, which also takes what it prints."""
        with (folder / "stdout").open("wb") as output, (folder / "stderr").open("w+b") as errors:
            command = [str(word) for word in (self.program(name), *arguments)]
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": errors}
            with finished(command, cwd=folder, **streams) as process:
                status = process.wait()
            if status:
                said = last_words(errors)
                raise ToolError(f"Moses's {Path(name).name} failed with status {status}: {said}")


def require_plain(path: Path) -> Path:
    if not _PLAIN_PATH.fullmatch(str(path)):
        raise ToolError(f"{path}: Moses's scripts cannot work in this path; use a plainer one")
    return path
