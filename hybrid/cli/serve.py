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
    flags: options.LoadFlags | None = None,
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
    hybrid.serve(model, host=host, port=port, max_request=max_request, **options.given(flags))
