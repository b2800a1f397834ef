"""The routes: a JSON API, mosesserver's XML-RPC call, and a page."""

from codecs import BOM_UTF8
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from anyio import CapacityLimiter, to_thread
from pydantic import Field
from pydantic_core import from_json
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from hybrid.core.errors import HybridError, InputError
from hybrid.core.names import Name
from hybrid.core.threads import thread_count
from hybrid.core.validation import Settings, validated
from hybrid.core.version import __version__
from hybrid.serving.rpc import answer_call
from hybrid.system.explaining import explanation
from hybrid.system.translator import Translator, load
lazy from hybrid.plugins.transfer.system import TransferSystem

MAX_REQUEST = 100_000  # bytes
LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_PAGE = {"/": "index.html", "/page.js": "page.js", "/page.css": "page.css"}
_POLICY = {"Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'"}

type System = Translator | TransferSystem


class _Translate(Settings):
    text: str | list[str]
    tokenized: bool = False


class _Explain(Settings):
    text: str
    tokenized: bool = False
    runners_up: int = Field(4, ge=0, le=100)


def create_app(
    model: Name,
    *,
    max_request: int = MAX_REQUEST,
    hosts: Sequence[str] = LOOPBACK,
    **options: Any,
) -> Starlette:
    """Load a model, and return the ASGI application that serves it.

    It answers only under the names in `hosts`, or any for "*". `options` are those of `load`.
    """
    if max_request < 1:
        raise InputError(f"max_request is {max_request}; give a number of bytes, 1 or more")
    system = load(model, **options)
    source, target = _languages(system)
    with suppress(InputError):  # a model of factored text has no use for these words
        system.translate(["a b"] * system.is_interactive, tokenized=not source)  # loads kernels
    turns = CapacityLimiter(thread_count(options.get("threads")))

    def post(path: str, answer: Callable[[System, bytes], Response]) -> Route:
        async def endpoint(request: Request) -> Response:
            origin = request.headers.get("origin")
            if origin and urlsplit(origin).netloc != request.headers.get("host"):
                return JSONResponse({"error": "pages of other sites may not use it"}, 403)
            return await to_thread.run_sync(answer, system, await request.body(), limiter=turns)

        return Route(path, endpoint, methods=["POST"])

    facts: dict[str, Any] = {"source": source, "target": target, "version": __version__}
    facts |= {"explains": isinstance(system, Translator), "max_request": max_request}
    page = Path(__file__).with_name("page")
    routes = [
        post("/translate", partial(_in_json, _translate)),
        post("/explain", partial(_in_json, _explain)),
        post("/RPC2", lambda own, body: Response(answer_call(own, body), media_type="text/xml")),
        Route("/model", _always(partial(JSONResponse, facts))),
        *(
            Route(path, _always(partial(FileResponse, page / name, headers=_POLICY)))
            for path, name in _PAGE.items()
        ),
    ]
    # Without this check, a site whose name is made to point here could read the answers.
    trusted = Middleware(TrustedHostMiddleware, allowed_hosts=hosts)
    return Starlette(routes=routes, middleware=[trusted], max_body_size=max_request)


def _languages(system: System) -> Sequence[str | None]:
    """Those of a bare build may be unknown. It then takes only prepared text."""
    return system.folder.languages if isinstance(system, Translator) else system.languages


def _always(response: Callable[[], Response]) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        return response()

    return endpoint


def _in_json(answer: Callable[[System, object], object], system: System, body: bytes) -> Response:
    try:
        values = from_json(body.removeprefix(BOM_UTF8))
    except ValueError as error:
        problem = f'the request is not JSON in UTF-8 ({error}); send {{"text": "..."}}'
        return JSONResponse({"error": problem}, 400)
    try:
        return JSONResponse(answer(system, values))
    except HybridError as error:
        return JSONResponse({"error": str(error)}, 400 if isinstance(error, InputError) else 500)


def _translate(system: System, values: object) -> dict[str, Any]:
    asked = validated(_Translate, values, "the request")
    texts = [asked.text] if isinstance(asked.text, str) else asked.text
    lines = [text.replace("\r\n", "\n").split("\n") for text in texts]
    found = iter(system.translate([*chain(*lines)], tokenized=asked.tokenized))
    translations = ["\n".join(islice(found, len(own))) for own in lines]
    return {"translation": translations[0] if isinstance(asked.text, str) else translations}


def _explain(system: System, values: object) -> dict[str, Any]:
    asked = validated(_Explain, values, "the request")
    found = explanation(system, asked.text, asked.runners_up, asked.tokenized)
    return asdict(found, dict_factory=_without_folders)


def _without_folders(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key: Path(value).name if key == "file" else value for key, value in fields}
