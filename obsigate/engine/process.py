"""What a process that runs until it is stopped needs: a lock, a log, and settings that follow their file."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import RotatingFileHandler
from pathlib import Path

from filelock import FileLock, Timeout

from obsigate.base.errors import Problem
from obsigate.base.invocation import Options
from obsigate.core.setup import Setup, load_setup
from obsigate.language.masking import mask
from obsigate.vault.writer import stamp

LOG_FILE = "obsigate.log"
SAVING_SECONDS = 0.2  # An editor may be in the middle of saving the settings.


@contextmanager
def only_daemon(state: Path, *, patience: float = 1) -> Iterator[None]:
    """Hold the daemon's lock. It waits `patience` seconds, as `is_running` also takes it for an instant."""
    state.mkdir(0o700, parents=True, exist_ok=True)
    lock = FileLock(state / "daemon.lock", mode=0o600)
    try:
        lock.acquire(timeout=patience)
    except Timeout:
        raise Problem("state.already_running", path=str(state)) from None
    try:
        yield
    finally:
        lock.release()


def is_running(state: Path) -> bool:
    try:
        with only_daemon(state, patience=0):
            return False
    except Problem:
        return True


class _Masking(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        """The time is added afterwards, so that it is never taken for a phone number."""
        return f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {mask(super().format(record))}"


class _PrivateFile(RotatingFileHandler):
    def rotate(self, source: str, dest: str) -> None:
        super().rotate(source, dest)
        Path(source).touch(0o600)


@contextmanager
def logging_to(state: Path) -> Iterator[None]:
    """On standard error and in the state folder, with contact details masked."""
    (state / LOG_FILE).touch(0o600)
    file = _PrivateFile(state / LOG_FILE, maxBytes=1_000_000, backupCount=1, encoding="utf-8")
    handlers: list[logging.Handler] = [logging.StreamHandler(), file]
    log = logging.getLogger("obsigate")
    log.setLevel(logging.INFO)
    for handler in handlers:
        handler.setFormatter(_Masking("%(levelname)-7s %(message)s"))
        log.addHandler(handler)
    try:
        yield
    finally:
        for handler in handlers:
            log.removeHandler(handler)
            handler.close()


class SettingsFile:
    def __init__(self, options: Options, setup: Setup) -> None:
        self._options = options
        self._setup = setup
        self._stamp = stamp(setup.config)

    def reloaded(self) -> Setup | None:
        """The new settings, if it has changed. A change that cannot be followed raises a Problem, once."""
        if self._stamp == (current := stamp(self._setup.config)):
            return None
        time.sleep(SAVING_SECONDS)
        if current != stamp(self._setup.config):
            return None
        self._stamp = current
        setup = load_setup(self._options)
        if (setup.state, setup.settings.vault) != (self._setup.state, self._setup.settings.vault):
            raise Problem("settings.other_vault", path=str(setup.config))
        self._setup = setup
        return setup
