"""What a running daemon spends: on an edit, a tick, a burst of changes, and on nothing."""

import random
import re
import sqlite3
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import cycle
from pathlib import Path

import psutil

PATIENCE = 300  # seconds
CALM = 0.4  # seconds without processor time, after which a pass is taken to be over


class Daemon:
    def __init__(self, process: psutil.Process, vault: Path, state: Path) -> None:
        self.process = process
        self.vault = vault
        self.state = state
        self.marks = 0
        self.chance = random.Random(0)
        self.notes = sorted(vault.glob("[JMNP]*/**/*.md"))
        self.people = sorted(file.stem for file in vault.glob("People/*.md"))
        *_, self.today = days = sorted(vault.glob("Journal/*.md"))
        self.recent_days = cycle(days[-10:])

    def cpu(self) -> float:
        if (
            sys.platform == "linux"
        ):  # There `cpu_times` counts in steps of 10 ms: read the process's own clock.
            return time.clock_gettime(~self.process.pid << 3 | 2)
        return sum(self.process.cpu_times()[:2])

    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6

    def edit(self) -> float:
        """The processor time spent on one more sentence in today's note."""
        before = self.cpu()
        word = self._append([self.today])
        self._wait(lambda: self._holding(word) == 1)
        return self.cpu() - before

    def create(self) -> float:
        """The same for a new note."""
        before, note = self.cpu(), self.vault / "Notes" / f"Nouvelle {self.marks}.md"
        note.touch()
        word = self._append([note])
        self._wait(lambda: self._holding(word) == 1)
        return self.cpu() - before

    def promise(self) -> float:
        """The same when the sentence raises a card. The last ten daily notes take turns."""
        before, person = self.cpu(), self.people.pop()
        word = self._append([next(self.recent_days)], f"Je dois rendre son livre à [[{person}]].")
        self._wait(lambda: self._holding(word) == 1)
        return self.cpu() - before

    def tick(self, wording: str) -> float | None:
        """The same for approving the first card that is worded so, if there is one."""
        page = self.vault / "Assistant" / "Approbations.md"
        text = page.read_bytes().decode()
        ticked, found = re.subn(rf"(?m)^- \[ \](?= .*{wording})", "- [x]", text, count=1)
        if not found:
            return None
        before = self.cpu()
        page.write_bytes(ticked.encode())
        self._wait(lambda: page.read_bytes() != ticked.encode())
        return self.cpu() - before

    def burst(self, count: int) -> tuple[int, int]:
        """How many of the files changed at once are missed, and in how many batches the others are read."""
        files = self.notes[:count]
        generation = self._ask("SELECT generation FROM state")
        word = self._append(files)
        self._wait(lambda: self._holding(word) == len(files), or_calm_for=15)
        return len(files) - self._holding(word), self._ask("SELECT generation FROM state") - generation

    def idle(self, seconds: float) -> float:
        """Per cent of a core."""
        before = self.cpu()
        time.sleep(seconds)
        return 100 * (self.cpu() - before) / seconds

    def growth(self, edits: int) -> float:
        """Megabytes gained over that many saves, made fifty at a time in notes of every kind."""
        before = self.megabytes()
        for _ in range(edits // 50):
            files = self.chance.sample(self.notes, 50)
            word = self._append(files)
            self._wait(lambda word=word, files=files: self._holding(word) == len(files), calm=0)
        return self.megabytes() - before

    def _append(self, files: list[Path], sentence: str = "") -> str:
        self.marks += 1
        word = f"repere{self.marks}"
        for file in files:
            file.write_bytes(file.read_bytes() + f"\nUne phrase de plus, {word}. {sentence}\n".encode())
        return word

    def _holding(self, word: str) -> int:
        return self._ask("SELECT count(*) FROM words WHERE words MATCH ?", word)

    def _ask(self, query: str, *values: str) -> int:
        with closing(sqlite3.connect(self.state / "index.sqlite3", timeout=PATIENCE)) as db:
            return db.execute(query, values).fetchone()[0]

    def _wait(self, done: Callable[[], bool], calm: float = CALM, or_calm_for: float = PATIENCE) -> None:
        started = moved = time.monotonic()
        spent = self.cpu()
        while (still := time.monotonic() - moved) < or_calm_for and not (still >= calm and done()):
            if self.process.status() == psutil.STATUS_ZOMBIE or time.monotonic() > started + PATIENCE:
                raise RuntimeError("The daemon stopped, or did not answer.")
            time.sleep(0.05)
            if (now := self.cpu()) > spent + 0.015:
                spent, moved = now, time.monotonic()
        while calm and self.cpu() > spent + 0.015:  # The pass began during the last look.
            spent = self.cpu()
            time.sleep(calm)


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


def percentile_95(values: list[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]
