import io
import json

import pytest

from tests.calendars.ics import calendar


class Signals:
    """The `signals` commands of one vault."""

    def __init__(self, home, monkeypatch):
        self.home, self._monkeypatch = home, monkeypatch

    def add(self, text, stream="produced", *flags):
        return self.home.json("signals", "add", text, "--stream", stream, *flags)[0]

    def pipe(self, *lines):
        """The exit status, the JSON printed, and standard error."""
        raw = b"\n".join(line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines)
        self._monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(raw)))
        status, out, err = self.home.command("signals", "add", "--json")
        return status, json.loads(out), err

    def all(self, words=""):
        return [signal for signal in self.home.json("signals", "list") if words in signal["text"]]

    def one(self, words):
        (found,) = self.all(words)
        return found

    def score(self, words):
        return self.one(words)["score"]


@pytest.fixture
def signals(home, monkeypatch):
    return Signals(home, monkeypatch)


@pytest.fixture
def agenda(home, tmp_path):
    file = tmp_path / "agenda.ics"

    def show(*events):
        file.write_bytes(calendar(*events).encode())
        home.configure(sources=[{"name": "agenda", "type": "ics", "path": str(file)}])
        home.sync()

    return show
