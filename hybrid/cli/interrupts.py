"""Stopping soon after Ctrl-C. Python cannot raise an exception while a kernel runs."""

import atexit
import os
import signal
import sys
import time
from contextlib import suppress
from threading import Thread

lazy import psutil

_PATIENCE = 1.0  # seconds in which the program may stop in the ordinary way
_SIGNALS = signal.SIGINT, signal.SIGTERM


def stop_promptly() -> None:
    """Call it once, from the main thread of a process that runs one command."""
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer)  # written to by the handler in C, whatever the main thread does
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    Thread(target=_watch, args=[reader], daemon=True).start()


def _watch(reader: int) -> None:
    while os.read(reader, 1)[0] not in _SIGNALS:
        pass
    time.sleep(_PATIENCE)
    try:
        print("hybrid: stopped in the middle of a step", file=sys.stderr, flush=True)
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
        atexit._run_exitfuncs()  # they remove temporary and half-written files
    finally:
        os._exit(128 + signal.SIGINT)
