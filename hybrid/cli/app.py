"""The commands, and how messages and errors reach the user."""

import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from typing import Any

from cyclopts import App, CycloptsError, Group, Parameter

from hybrid.cli import (
    add_table,
    align,
    annotate,
    check,
    chimera,
    decode,
    evaluate,
    explain,
    export,
    factors,
    human,
    init,
    lm,
    neural,
    prepare,
    project,
    puns,
    resources,
    rmrs,
    roles,
    rules,
    run,
    serve,
    sketches,
    suite,
    tables,
    train,
    transfer,
    translate,
    treebank,
    trees,
    tune,
    wsd,
)
from hybrid.cli.interrupts import stop_promptly
from hybrid.core.errors import HybridError
from hybrid.core.version import __version__

_OBJECTS_BETWEEN_COLLECTIONS = 200_000

app = App(
    name="hybrid",
    help="Train, tune and compare Moses systems, with no Moses installed.",
    version=__version__,
    help_format="plaintext",  # rendering Markdown would add a third to the time of --help
    default_parameter=Parameter(negative=()),
)
_TASKS: dict[str, list[Any]] = {
    "Train and translate": [
        *(run.run, init.init, train.train, tune.tune, translate.translate, serve.serve)
    ],
    "Work with a Moses build": [
        *(add_table.add_table, check.check, explain.explain, decode.decode, export.export)
    ],
    "Evaluate": [evaluate.evaluate, evaluate.submission, human.app, suite.suite, suite.retrieval],
    "Run one stage": [prepare.prepare, align.align, lm.app, tables.app, neural.app],
    "Make tables and corpora from linguistics": [
        *(chimera.chimera, factors.factors, rules.app, sketches.app, transfer.app)
    ],
    "Analyse text": [
        *(resources.app, annotate.annotate, wsd.wsd, trees.app, roles.app, rmrs.rmrs),
        *(project.app, treebank.app, puns.app),
    ],
}


def _register() -> None:
    for title, commands in _TASKS.items():
        group = Group.create_ordered(title)
        for place, command in enumerate(commands):
            if isinstance(command, App):
                command.group, command.sort_key = group, place
                app.command(command)
            else:
                app.command(command, group=group, sort_key=place)
    app["--help"].group = app["--version"].group = Group.create_ordered("Options")


_register()


class _StandardError(logging.Handler):
    """Looks the stream up each time, because a progress display swaps it."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr, flush=True)


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:  # else a program of someone else's is calling
        _own_the_process()
    log = logging.getLogger("hybrid")
    log.handlers, log.propagate = [_StandardError()], False
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as every file that we write, in any locale
    try:
        command, bound, _ = app.parse_args(arguments, exit_on_error=False, print_error=False)
        status = command(*bound.args, **bound.kwargs)
        sys.stdout.flush()
    except CycloptsError as error:
        return _fail(f"{error} See --help.", status=2)
    except HybridError as error:
        return _fail(str(error))
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        return _fail("out of memory; give it more, or less input")
    except KeyboardInterrupt:
        return _fail("interrupted", status=128 + signal.SIGINT)
    return status or 0


def moses_main() -> int:
    """`hybrid-moses`: the decoder as the one executable that mert-moses.pl needs."""
    _own_the_process()
    return main(["decode", *sys.argv[1:]])


def _own_the_process() -> None:
    stop_promptly()
    # The collector would scan the imported libraries' objects again and again.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def _fail(message: str, status: int = 1) -> int:
    print(f"hybrid: error: {' '.join(message.splitlines())}", file=sys.stderr)
    return status
