"""Running a program of the user's over lines: a shell command or a Python function."""

import io
import os
import subprocess
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from contextlib import suppress
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from threading import Thread

import psutil

from hybrid.core.errors import ToolError
from hybrid.core.processes import finished, last_words
from hybrid.formats.text import encode_lines, stream_lines

Program = str | Callable[[list[str]], Iterable[str]]

# Without a timeout of the user's, a system hangs if it is this long asleep, or busy but silent.
ASLEEP_SECONDS = 60.0
_BUSY_SECONDS, _BUSY_SECONDS_A_LINE = 600.0, 10.0
_POLL_SECONDS = 0.5


def run_program(
    program: Program, role: str, lines: list[str], text: str, folder: Path, timeout: float | None
) -> list[str]:
    """Return the lines that it makes of `lines`. In errors, `role` names it and `text` them."""
    name = name_of(program, role)
    watch = _Watch(f"{name} hangs on {text}", len(lines), timeout)
    try:
        if isinstance(program, str):
            return _run_command(program, lines, folder, watch)
        return _call_function(program, lines, watch)
    except _Failed as failure:
        raise ToolError(f"{name} failed on {text} {failure}") from failure.__cause__


def name_of(program: Program, role: str) -> str:
    label = program if isinstance(program, str) else getattr(program, "__name__", repr(program))
    return f"{role} `{label}`"


class _Failed(Exception):
    pass


class _Watch:
    def __init__(self, complaint: str, line_count: int, timeout: float | None) -> None:
        self._complaint, self._timeout = complaint, timeout
        self._patience = _BUSY_SECONDS + _BUSY_SECONDS_A_LINE * line_count
        self._started = self._spoke = self._worked = time.monotonic()
        self._output, self._work = 0, 0.0

    def check(self, output: int, work: float) -> None:
        """`output` counts what it has printed, and `work` its processor time."""
        now = time.monotonic()
        if output != self._output:
            self._output, self._spoke, self._worked = output, now, now
        if abs(work - self._work) > ASLEEP_SECONDS / 100:
            self._work, self._worked = work, now
        if self._timeout is not None:
            is_hung = now - self._started > self._timeout
        else:
            is_hung = now - self._worked > ASLEEP_SECONDS or now - self._spoke > self._patience
        if is_hung:
            raise ToolError(
                f"{self._complaint}: no answer after {now - self._started:.0f} s; if it is only "
                "slow, give it more seconds with `timeout`"
            )


def _run_command(command: str, lines: list[str], folder: Path, watch: _Watch) -> list[str]:
    with TemporaryFile() as given, TemporaryFile() as output, TemporaryFile() as errors:
        given.write(encode_lines(lines))
        given.seek(0)
        streams = {"stdin": given, "stdout": output, "stderr": errors}
        with finished(["sh", "-c", command], cwd=folder, **streams) as process:
            while process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL_SECONDS)
                printed = sum(os.fstat(file.fileno()).st_size for file in (output, errors))
                if process.returncode is None:
                    watch.check(printed, _processor_seconds(process.pid))
        if process.returncode:
            raise _Failed(f"with status {process.returncode}: {last_words(errors)}")
        output.seek(0)
        name = f"the output of `{command}`"
        return list(chain.from_iterable(stream_lines(io.BytesIO(output.read()), name)))


def _processor_seconds(pid: int) -> float:
    total = 0.0
    with suppress(psutil.Error):  # one of them ended meanwhile
        parent = psutil.Process(pid)
        for process in parent, *parent.children(recursive=True):
            total += sum(process.cpu_times()[:4])
    return total


def _call_function(function: Callable, lines: list[str], watch: _Watch) -> list[str]:
    result: Future[list] = Future()

    def call() -> None:
        try:
            result.set_result(list(function(list(lines))))
        except BaseException as error:
            result.set_exception(error)

    Thread(target=call, daemon=True).start()  # a daemon, so that a hung one cannot block the exit
    while not wait([result], _POLL_SECONDS).done:
        watch.check(0, time.process_time())
    if error := result.exception():
        raise _Failed(f"with {type(error).__name__}: {error}") from error
    if not all(isinstance(line, str) for line in result.result()):
        raise _Failed("by giving other things than strings; it must return a list of lines")
    return [line.replace("\n", " ") for line in result.result()]
