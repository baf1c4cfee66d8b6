"""What a running daemon spends on an edit or a tick, in processor time, and its memory at rest."""

import re
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import count, cycle
from pathlib import Path

import psutil

PATIENCE = 300  # seconds
CALM = 0.4  # seconds without processor time, after which a pass is taken to be over


class Daemon:
    def __init__(self, process: psutil.Process, vault: Path, state: Path) -> None:
        self.process = process
        self.vault = vault
        self.state = state
        self.numbers = count()
        self.people = sorted(file.stem for file in vault.glob("People/*.md"))
        *_, self.today = days = sorted(vault.glob("Journal/*.md"))
        self.recent_days = cycle(days[-10:])
        kinds = (sorted(vault.glob(pattern))[:10] for pattern in ("People/*.md", "Notes/Rayon 0/*.md"))
        self.other_notes = cycle(file for pair in zip(*kinds, strict=False) for file in pair)

    def cpu(self) -> float:
        if sys.platform == "linux":  # `cpu_times` counts in steps of 10 ms: read the process's own clock.
            return time.clock_gettime(~self.process.pid << 3 | 2)
        return sum(self.process.cpu_times()[:2])

    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6

    def edit(self) -> float:
        """One more sentence in today's note."""
        return self._append(self.today, f"Une phrase de plus, la {next(self.numbers)}e.")

    def edit_elsewhere(self) -> float:
        """The same in a person's note and in a note of no kind, in turn."""
        return self._append(next(self.other_notes), "Une phrase de plus.")

    def promise(self) -> float:
        """A sentence that raises a card. The last ten daily notes take turns."""
        return self._append(next(self.recent_days), f"Je dois rendre son livre à [[{self.people.pop()}]].")

    def tick(self, page: str, wording: str) -> float:
        """The first open box of a page that is worded so."""
        file = self.vault / "Assistant" / f"{page}.md"
        text = file.read_bytes().decode()
        ticked, found = re.subn(rf"(?m)^- \[ \](?= .*{wording})", "- [x]", text, count=1)
        if not found:
            raise RuntimeError(f"Nothing to tick in {file}")
        spent = self._cost_of(lambda: file.write_bytes(ticked.encode()))
        if file.read_bytes() == ticked.encode():
            raise RuntimeError(f"The tick in {file} was not read")
        return spent

    def _append(self, file: Path, sentence: str) -> float:
        return self._cost_of(lambda: file.write_bytes(file.read_bytes() + f"\n{sentence}\n".encode()))

    def _cost_of(self, change: Callable[[], object]) -> float:
        """From the change until a pass has ended and the process is at rest."""
        before, earlier_pass = self.cpu(), self._last_pass()
        change()
        started = moved = time.monotonic()
        spent = before
        while time.monotonic() - moved < CALM or self._last_pass() in (earlier_pass, "null"):
            if self.process.status() == psutil.STATUS_ZOMBIE or time.monotonic() > started + PATIENCE:
                raise RuntimeError("The daemon stopped, or did not answer.")
            time.sleep(0.05)
            if (now := self.cpu()) > spent + 0.015:
                spent, moved = now, time.monotonic()
        return self.cpu() - before

    def _last_pass(self) -> str:
        with closing(sqlite3.connect(self.state / "assistant.sqlite3", timeout=PATIENCE)) as store:
            return store.execute("SELECT value FROM bookmarks WHERE name = 'settled'").fetchone()[0]


@contextmanager
def running(command: list[str], vault: Path, state: Path) -> Iterator[Daemon]:
    with subprocess.Popen([*command, "run"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        try:
            daemon = Daemon(psutil.Process(child.pid), vault, state)
            daemon.edit()  # The first edits pay for starting and for imports.
            daemon.edit()
            yield daemon
        finally:
            child.terminate()
