"""Listening."""

import ipaddress
import logging
import socket
from typing import Any

import uvicorn

from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.serving.app import LOOPBACK, create_app

log = logging.getLogger(__name__)


def serve(model: Name, *, host: str = "127.0.0.1", port: int = 8080, **options: Any) -> None:
    """Serve a model until interrupted. Port 0 is any free one. `options` go to `create_app`."""
    is_six = ":" in host
    try:  # before the model is loaded, so that a busy port is refused at once
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if is_six else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise InputError(
            f"cannot listen on {host}, port {port} ({error}); choose another --host or --port"
        ) from None
    with listener:
        # Else each reply's body waits for the client to acknowledge its header.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address, port = listener.getsockname()[:2]
        name = f"[{host}]" if is_six else host
        is_private = ipaddress.ip_address(address).is_loopback
        options.setdefault("hosts", [*LOOPBACK, name] if is_private else ["*"])
        app = create_app(model, **options)
        if not is_private:
            log.warning("Anyone who can reach this address can use the model.")
        log.info("Serving at http://%s:%d", name, port)
        config = uvicorn.Config(app, log_config=None, access_log=False, lifespan="off", ws="none")
        uvicorn.Server(config).run([listener])
