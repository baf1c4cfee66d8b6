"""Serving the API from a thread, beside the daemon or alone, and the token that it asks for."""

import logging
import os
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock

from obsigate.base.errors import BadUsage, Problem
from obsigate.base.invocation import Options
from obsigate.base.settings import Api
from obsigate.core.setup import Setup
from obsigate.server.dispatcher import Dispatcher
from obsigate.store.private import write_private

TOKEN_VARIABLE = "OBSIGATE_API_TOKEN"
TOKEN_FILE = "api.token"
SHORTEST_TOKEN = 24
GRACE_SECONDS = 10
_EXTRA = ("fastapi", "uvicorn", "python_multipart")

log = logging.getLogger(__name__)


@contextmanager
def serving(options: Options, setup: Setup, settings: Api) -> Iterator[str]:
    """Gives the address that it answers at."""
    if not all(map(find_spec, _EXTRA)):
        raise Problem("commands.missing_extra", extra="api")
    import uvicorn

    from obsigate.server.api import create_app

    current_token(setup.state)
    with _listen(settings) as listener, Dispatcher(options, setup, message_ids=True) as dispatcher:
        config = uvicorn.Config(
            create_app(dispatcher, settings, partial(current_token, setup.state)),
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,  # A path may name someone.
            server_header=False,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        server = uvicorn.Server(config)
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        url = f"http://{host}:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        log.info("Serving %s", url)
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


def _listen(settings: Api) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else error
        raise Problem("api.cannot_listen", host=settings.host, port=settings.port, cause=cause) from None
    # Headers and body are sent separately. Without this, the body waits for the headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def current_token(state: Path) -> str:
    """From the environment, else made once and kept in a private file."""
    if token := os.environ.get(TOKEN_VARIABLE, "").strip():
        if len(token) < SHORTEST_TOKEN:
            raise BadUsage("api.short_token", variable=TOKEN_VARIABLE, length=SHORTEST_TOKEN)
        return token
    if kept := _kept_token(state):
        return kept
    state.mkdir(0o700, parents=True, exist_ok=True)
    with FileLock(state / "token.lock", mode=0o600):
        return _kept_token(state) or renew_token(state)


def renew_token(state: Path) -> str:
    """A running server refuses the old token from its next request."""
    if os.environ.get(TOKEN_VARIABLE, "").strip():
        raise BadUsage("api.token_from_environment", variable=TOKEN_VARIABLE)
    state.mkdir(0o700, parents=True, exist_ok=True)
    write_private(state / TOKEN_FILE, (token := secrets.token_urlsafe(32)) + "\n")
    return token


def _kept_token(state: Path) -> str | None:
    with suppress(FileNotFoundError, UnicodeError):
        token = (state / TOKEN_FILE).read_text("utf-8-sig").strip()
        return token if len(token) >= SHORTEST_TOKEN else None
    return None
