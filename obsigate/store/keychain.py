"""The system keyring. It may be absent, locked, or waiting for a click that never comes: no call hangs."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

SERVICE = "obsigate"
PATIENCE_SECONDS = 10.0
ASK_AGAIN_SECONDS = 60.0


class _Request:
    """Runs in a thread, which is no longer waited for if it takes too long. A late answer is still used."""

    def __init__(self, ask: Callable[[], str | None]) -> None:
        self.answer: str | None = None
        self._asked_at = time.monotonic()
        self._thread = threading.Thread(target=self._ask, args=[ask], daemon=True)
        self._thread.start()
        self._thread.join(PATIENCE_SECONDS)

    def _ask(self, ask: Callable[[], str | None]) -> None:
        with suppress(Exception):  # Each backend fails in its own way.
            self.answer = ask()

    @property
    def is_worth_repeating(self) -> bool:
        is_old = time.monotonic() - self._asked_at >= ASK_AGAIN_SECONDS
        return self.answer is None and is_old and not self._thread.is_alive()


_requests: dict[str, _Request] = {}


def read(name: str) -> str | None:
    def ask() -> str | None:
        import keyring

        return keyring.get_password(SERVICE, name)

    if name not in _requests or _requests[name].is_worth_repeating:
        _requests[name] = _Request(ask)
    return _requests[name].answer


def keep(name: str, secret: str) -> str | None:
    """What the keyring holds afterwards under that name. An entry is never overwritten."""

    def ask() -> str | None:
        import keyring

        if keyring.get_password(SERVICE, name) is None:
            keyring.set_password(SERVICE, name, secret)
        return keyring.get_password(SERVICE, name)

    _requests[name] = _Request(ask)
    return _requests[name].answer
