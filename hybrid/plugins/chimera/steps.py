"""The steps from the dev and test source to the second table."""

import os
import pkgutil
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from hybrid.core.errors import InputError, ToolError
from hybrid.core.plugin import Plan
from hybrid.core.step import Job, Step
from hybrid.engine.prepare.preparer import Preparer
from hybrid.formats.text import read_lines, write_lines
from hybrid.plugins.chimera.second_system import run_second_system
from hybrid.plugins.chimera.synthetic import Synthetic, punctuated
from hybrid.plugins.external import Program

TRANSLATIONS = "translations"
TABLE, SYNTHETIC = "phrase-table.chimera.gz", "chimera.synthetic.gz"
MODEL = "lm.chimera.probing"


def command_step(command: str, text: str, plan: Plan, timeout: float | None) -> Step:
    try:
        words = shlex.split(command) or [""]
    except ValueError as error:
        raise InputError(f"plugins.chimera: cannot read the command `{command}`: {error}") from None
    lookup = ["sh", "-c", 'command -v -- "$0"', words[0]]
    is_plain = not set(words[0]) & set("=$~({|;<>&")  # else only the shell can tell
    if is_plain and subprocess.run(lookup, cwd=plan.folder, capture_output=True).returncode:
        raise ToolError(
            f"plugins.chimera: '{words[0]}' is not an executable program; install it, or correct "
            "the command"
        )
    # os.path, unlike pathlib, accepts a word that is too long to be a file's name.
    files = [plan.folder / word for word in words if os.path.isfile(plan.folder / word)]  # noqa: PTH113
    return _step({"command": command}, files, text, plan, timeout)


def function_step(function: Program, text: str, plan: Plan, timeout: float | None) -> Step:
    found = resolve_function(function, plan.folder)
    file = getattr(sys.modules.get(getattr(found, "__module__", "")), "__file__", None)
    files = [Path(file)] if isinstance(function, str) and file else []
    return _step({"function": function}, files, text, plan, timeout)


def resolve_function(function: Program, folder: Path) -> Callable:
    """Import `module:name`, from `folder` if it is there."""
    if not isinstance(function, str):
        return function
    sys.path.insert(0, place := str(folder.resolve()))
    try:
        return pkgutil.resolve_name(function)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"plugins.chimera: cannot import '{function}' ({error}); write it as module:function"
        ) from None
    finally:
        sys.path.remove(place)


def _step(system: dict, files: list[Path], text: str, plan: Plan, timeout: float | None) -> Step:
    return Step(
        f"second system on {text}",
        second_system,
        system=system,
        folder=str(plan.folder.resolve()),
        source=plan.texts[text],
        encoding=plan.encoding,
        timeout=timeout,
        named_files=files,
    )


def second_system(
    job: Job,
    system: dict[str, Program],
    folder: str,
    source: Path,
    encoding: str,
    timeout: float | None,
    named_files: list[Path],
) -> None:
    """`named_files` are arguments only so that editing the user's script runs it again."""
    runner = system.get("command") or resolve_function(system["function"], Path(folder))
    output = run_second_system(
        runner, read_lines(source, encoding), str(source), Path(folder), timeout
    )
    write_lines(job.out / TRANSLATIONS, output)


def align_synthetic(
    job: Job,
    languages: list[str],
    sides: list[list[tuple[Path, str]]],
    truecasers: list[Path] | None,
    tables: list[Path],
) -> None:
    """Lists of two are for source and target. Each file of a side comes with its encoding."""
    texts = [[line for file in side for line in read_lines(*file)] for side in sides]
    if truecasers:  # without them, the text is already prepared
        preparers = map(Preparer.load, languages, truecasers, strict=True)
        texts = list(map(Preparer.prepare, preparers, texts, strict=True))
        texts[1] = punctuated(texts[1], languages[1])
    Synthetic.aligned(texts[0], texts[1], tables, job.threads).write(job.out / SYNTHETIC)


def second_table(job: Job, synthetic: Path, reordering: list[str], tables: list[Path]) -> None:
    Synthetic.read(synthetic).write_tables(job.out / TABLE, reordering, tables, job.threads)


def second_language_model(job: Job, synthetic: Path) -> None:
    Synthetic.read(synthetic).write_language_model(job.out / MODEL)
