"""The commands, and how messages and errors reach the user."""

import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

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
app.command(run.run, sort_key=0)  # the main job comes first; the others follow by name
app.command(init.init)
app.command(add_table.add_table)
app.command(align.align)
app.command(annotate.annotate)
app.command(factors.factors)
app.command(prepare.prepare)
app.command(resources.app)
app.command(serve.serve)
app.command(sketches.app)
app.command(rmrs.rmrs)
app.command(roles.app)
app.command(rules.app)
app.command(trees.app)
app.command(wsd.wsd)
app.command(check.check)
app.command(chimera.chimera)
app.command(decode.decode)
app.command(evaluate.evaluate)
app.command(evaluate.submission)
app.command(human.app)
app.command(suite.suite)
app.command(suite.retrieval)
app.command(explain.explain)
app.command(export.export)
app.command(tables.app)
app.command(train.train)
app.command(transfer.app)
app.command(translate.translate)
app.command(tune.tune)
app.command(lm.app)
app.command(neural.app)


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
