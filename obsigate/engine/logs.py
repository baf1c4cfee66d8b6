"""The daemon's log, on standard error and in the state folder, with contact details masked."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import RotatingFileHandler
from pathlib import Path

from obsigate.language.masking import mask

FILE_NAME = "obsigate.log"


class _Masking(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        """The time stays out of the masking, which then knows most lines already."""
        return f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {mask(super().format(record))}"


class _PrivateFile(RotatingFileHandler):
    def rotate(self, source: str, dest: str) -> None:
        super().rotate(source, dest)
        Path(source).touch(0o600)


@contextmanager
def logging_to(state: Path) -> Iterator[None]:
    (state / FILE_NAME).touch(0o600)
    file = _PrivateFile(state / FILE_NAME, maxBytes=1_000_000, backupCount=1, encoding="utf-8")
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
