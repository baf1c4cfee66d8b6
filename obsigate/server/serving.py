"""Serving the API from a thread, beside the daemon or alone."""

import logging
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from obsigate.base.errors import Problem
from obsigate.base.invocation import Options
from obsigate.base.settings import Api
from obsigate.base.setup import Setup
from obsigate.server import token
from obsigate.server.dispatcher import Dispatcher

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

    token.current(setup.state)
    with _listen(settings) as listener, Dispatcher(options, setup, message_ids=True) as dispatcher:
        config = uvicorn.Config(
            create_app(dispatcher, settings),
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
    # Headers and body leave apart, and the second must not wait for the first to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
