"""Checking the host, token and size of every request, and answering failures."""

import base64
import hmac
import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from obsigate.base.errors import BadUsage, NotFound, Problem
from obsigate.base.settings import Api
from obsigate.core.failures import as_problem
from obsigate.server.dispatcher import Dispatcher

LARGEST_BODY = 1_000_000
HEALTH, UPLOADS, SIGNALS = "/health", "/api/voice/transcribe", "/api/signals"

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+?)\.?)(?::\d{1,5})?")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Gate:
    def __init__(self, app: ASGIApp, dispatcher: Dispatcher, settings: Api, token: Callable[[], str]) -> None:
        self._app = app
        self._dispatcher = dispatcher
        self._settings = settings
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        limit = int(self._settings.max_upload_mb * 1_000_000) if scope["path"] == UPLOADS else LARGEST_BODY
        try:
            self._check(scope["path"], Headers(scope=scope), limit)
            await self._app(scope, _capped(receive, limit), _with_no_store_header(send))
        except Exception as error:
            problem = as_problem(error)
            challenge = {"WWW-Authenticate": "Bearer"} if problem.code == "unauthorized" else None
            await _answer(self._dispatcher, problem, challenge)(scope, receive, send)

    def _check(self, path: str, headers: Headers, limit: int) -> None:
        if not self._is_our_name(host := headers.get("host", "")):
            raise Problem("api.bad_host", host=host[:100])
        given = _token_in(headers.get("authorization", ""), basic=path == SIGNALS)
        if path != HEALTH and not hmac.compare_digest(given, self._token().encode()):
            raise Problem("api.unauthorized")
        if int(headers.get("content-length", 0)) > limit:
            raise _too_large(limit)

    def _is_our_name(self, header: str) -> bool:
        """Stops DNS rebinding: a web page can point its own name at this machine, but must send that name."""
        if not (found := _HOST.fullmatch(header.lower())):
            return False
        name, bound = found[1] or found[2], self._settings.host
        if name in map(str.lower, (*_LOOPBACK, bound, *self._settings.allowed_hosts)):
            return True
        with suppress(ValueError):
            return ip_address(bound).is_unspecified and not ip_address(name).is_unspecified
        return False


def _token_in(header: str, *, basic: bool) -> bytes:
    """OwnTracks only knows Basic authentication, so there the token may be the password."""
    scheme, _, value = header.partition(" ")
    if basic and scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(value).partition(b":")[2]
    return value.strip().encode() if scheme.lower() == "bearer" else b""


def _capped(receive: Receive, limit: int) -> Receive:
    """Count the bytes as they come, since a body sent in chunks announces no length."""
    received = 0

    async def capped() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise _Refusal(_too_large(limit))
        return message

    return capped


def _with_no_store_header(send: Send) -> Send:
    async def with_header(message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message["headers"], (b"cache-control", b"no-store")]
        await send(message)

    return with_header


def _too_large(limit: int) -> Problem:
    return BadUsage("api.body_too_large", limit=f"{limit / 1_000_000:g}")


# Every failure is `{error: {code, message}}`, with the status that fits its cause.

_STATUS_OF_KEY = {
    "api.bad_host": 400,
    "api.unreadable_body": 400,
    "api.unauthorized": 401,
    "api.wrong_method": 405,
    "voice.no_transcription": 409,
    "api.body_too_large": 413,
    "speech.too_big": 413,
    "voice.not_audio": 415,
    "state.internal": 500,
    "vault.root_missing": 503,
    "vault.all_notes_missing": 503,
    "vault.index_failed": 503,
}
_STATUS_OF_TOPIC = {"state": 503, "keys": 503, "speech": 422}
_MOST_FAULTS = 5


@dataclass(frozen=True)
class Cause:
    code: str
    message: str


@dataclass(frozen=True)
class Failure:
    error: Cause


class _Refusal(HTTPException):
    """Carries a Problem out of the reading of a body, where FastAPI turns other errors into a 400."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(_status(problem))
        self.problem = problem


def _answer(dispatcher: Dispatcher, problem: Problem, headers: Mapping[str, str] | None = None) -> Response:
    body = json.dumps({"error": {"code": problem.code, "message": dispatcher.explain(problem)}})
    return Response(body, _status(problem), headers, "application/json")


async def handle_failure(request: Request, error: Exception) -> Response:
    return _answer(request.app.state.dispatcher, _problem(request, error), getattr(error, "headers", None))


def _problem(request: Request, error: Exception) -> Problem:
    if isinstance(error, _Refusal):
        return error.problem
    if isinstance(error, RequestValidationError):
        faults = (f"{'.'.join(map(str, each['loc']))[:80]}: {each['msg']}" for each in error.errors())
        return BadUsage("api.invalid_request", faults="; ".join(list(faults)[:_MOST_FAULTS]))
    if not isinstance(error, HTTPException):
        return as_problem(error)
    if error.status_code == 404:
        return NotFound("api.unknown_route")
    if error.status_code == 405:
        return BadUsage("api.wrong_method", method=request.method)
    return BadUsage("api.unreadable_body", cause=error.detail)


def _status(problem: Problem) -> int:
    usual = 404 if isinstance(problem, NotFound) else 422 if isinstance(problem, BadUsage) else 409
    return _STATUS_OF_KEY.get(problem.key) or _STATUS_OF_TOPIC.get(problem.key.partition(".")[0], usual)
