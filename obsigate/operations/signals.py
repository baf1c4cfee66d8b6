"""Listing signals, and taking them in one at a time or in batches."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import IO, Self

from obsigate.core.workspace import Workspace
from obsigate.engine.engine import Engine
from obsigate.engine.process import is_running
from obsigate.features import signals
from obsigate.features.signals import Signal, intake
from obsigate.features.signals.signal import LONGEST_LINE, Stream
from obsigate.operations import checked_text, view_of

LINES_AT_ONCE = 1000  # The lock is released between two batches, so that a tick need not wait.
LONGEST_DOCUMENT = 10_000_000  # bytes
_OPENS_A_DOCUMENT = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:\[|\{\s*$)|\xff\xfe")
_VALUE = re.compile(r"\S")


@dataclass(frozen=True)
class SignalView:
    id: str
    stream: str
    kind: str
    text: str
    at: datetime
    ref: str | None
    score: float
    reasons: list[str]

    @classmethod
    def of(cls, ws: Workspace, signal: Signal) -> Self:
        return view_of(
            cls, signal, at=signal.at.astimezone(ws.clock.zone), reasons=signals.reasons(ws, signal)
        )


@dataclass(frozen=True)
class Refusal:
    line: int
    code: str
    message: str


@dataclass(frozen=True)
class IntakeReport:
    signals: list[SignalView]
    repeated: list[int]  # line numbers
    ignored: list[int]
    refused: list[Refusal]


def list_signals(
    engine: Engine, *, stream: Stream | None = None, limit: int | None = None
) -> list[SignalView]:
    """Highest score first."""
    ws = engine.current()
    found = ws.store[Signal].where(
        "+stream = coalesce(?, stream) ORDER BY score DESC, at DESC LIMIT ?", stream, limit or -1
    )
    return [SignalView.of(ws, signal) for signal in found]


def add(engine: Engine, text: str, stream: Stream | None = None, kind: str | None = None) -> list[SignalView]:
    """Empty if the signal is already past its retention."""
    receipt = _receive(engine, [json.dumps({"text": checked_text(text), "kind": kind}).encode()], stream)
    if receipt.refused:
        raise receipt.refused[0][1]
    return _views(engine.read(), receipt)


def take(engine: Engine, lines: Iterable[bytes], stream: Stream | None = None) -> IntakeReport:
    """JSON Lines, ours or OwnTracks'. `stream` is for the lines that name none."""
    receipt, ws = _receive(engine, lines, stream), engine.read()
    refused = [Refusal(line, each.code, each.message(ws.t.language)) for line, each in receipt.refused]
    return IntakeReport(_views(ws, receipt), receipt.repeated, sorted(receipt.ignored), refused)


def read_lines(source: IO[bytes]) -> Iterator[bytes]:
    """One signal a line, also from a list or from indented objects, as `jq` prints them."""
    first = _line(source)
    if _OPENS_A_DOCUMENT.match(first):
        first += source.read(LONGEST_DOCUMENT) + _line(source)
        with suppress(ValueError, RecursionError):
            yield from list(_records(first.decode(json.detect_encoding(first))))
            first = b""
    yield from first.splitlines()
    while line := _line(source):
        yield line.rstrip(b"\r\n")


def _records(document: str) -> Iterator[bytes]:
    decoder, position = json.JSONDecoder(), 0
    while start := _VALUE.search(document, position):
        value, position = decoder.raw_decode(document, start.start())
        yield from map(as_line, value if isinstance(value, list) else [value])


def as_line(signal: object) -> bytes:
    return json.dumps(signal, ensure_ascii=False).encode(errors="replace")


def _line(source: IO[bytes]) -> bytes:
    """The next line. One that is too long is cut, and is refused later."""
    line = rest = source.readline(LONGEST_DOCUMENT)
    while rest and not rest.endswith(b"\n"):
        rest = source.readline(LONGEST_LINE)
    return line


def _receive(engine: Engine, lines: Iterable[bytes], stream: Stream | None) -> intake.Receipt:
    numbered = ((n, line[: LONGEST_LINE + 1]) for n, line in enumerate(lines, 1) if line.strip())
    receipt = intake.Receipt()
    while some := list(islice(numbered, LINES_AT_ONCE)):
        with engine.locked():
            batch = intake.store(engine.read(), some, stream)
        with _changing(engine) as ws:
            intake.parse(ws, batch, receipt)
    return receipt


@contextmanager
def _changing(engine: Engine) -> Iterator[Workspace]:
    """Like `engine.change`, but leaves the pass to a running daemon, as a phone may post every minute."""
    if is_running(engine.ws.state):
        with engine.locked(), engine.ws.store.transaction():
            yield engine.read()
            engine.ws.unsettle()
    else:
        with engine.change() as ws:
            yield ws


def _views(ws: Workspace, receipt: intake.Receipt) -> list[SignalView]:
    found = (ws.store[Signal].get(id) for id in dict.fromkeys(receipt.ids))
    return [SignalView.of(ws, signal) for signal in found if signal]
