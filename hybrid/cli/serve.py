"""`hybrid serve`."""

from pathlib import Path

import hybrid
from hybrid.cli import options


def serve(
    model: Path,
    /,
    *,
    host: str = "127.0.0.1",
    port: int = 8080,
    max_request: int = 100_000,
    source: options.OwnSource = None,
    target: options.OwnTarget = None,
    second_system: options.SecondSystems = None,
    timeout: options.Timeout = None,
    glossary: options.Glossary = None,
    memory: options.Memory = None,
    threads: options.Threads = None,
) -> None:
    """Translate over HTTP: a JSON API, mosesserver's XML-RPC call, and a page to try sentences.

    Parameters
    ----------
    model
        A model folder or a moses.ini.
    host
        The address to listen on. By default, only this machine can connect.
    port
        0 for any free one.
    max_request
        Bytes. A larger request is refused.
    """
    hybrid.serve(
        model,
        host=host,
        port=port,
        max_request=max_request,
        source=source,
        target=target,
        second_system=second_system,
        timeout=timeout,
        glossary=glossary,
        memory=memory,
        threads=threads,
    )
