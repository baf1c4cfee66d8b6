"""Time the real commands and daemon on generated vaults, against the floor measured in the same run.

python -m benchmarks.speed [--notes 5000 50000] [--cpu] [--quick] [--no-daemon]
The exit status is 1 if a target is missed.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from benchmarks.daemon_speed import running
from benchmarks.generate import generate
from obsigate.base.invocation import Options
from obsigate.base.setup import load_setup
from obsigate.core import cards
from obsigate.core.cards.card import AGED
from obsigate.core.workspace import Workspace
from obsigate.engine.engine import Engine
from obsigate.features import people
from obsigate.features.registry import all_features

SETTINGS = "language: fr\nme: {name: Bruno Tremblay}\n"
OPEN_COMMITMENTS = 5000


class Result(NamedTuple):
    measure: str
    value: float
    unit: str
    limit: float | None = None

    @property
    def missed(self) -> bool:
        return self.limit is not None and self.value > self.limit

    def __str__(self) -> str:
        value = f"{round(self.value, 2):g} {self.unit}"
        target = "" if self.limit is None else f"at most {round(self.limit, 2):g}"
        return f"  {self.measure:<48}{value:<18}{target:<16}{'MISSED' * self.missed}".rstrip()


class Bench:
    def __init__(self, folder: Path, notes: int, options: argparse.Namespace) -> None:
        self.folder = folder
        self.notes = notes
        self.options = options
        self.vault, self.config = folder / "vault", folder / "config.yaml"
        self.state = folder / "state"
        places = ("--vault", self.vault, "--config", self.config, "--state-dir", self.state)
        self.obsigate = [sys.executable, "-m", "obsigate", *map(str, places)]
        generate(self.vault, notes, date.today())
        self.config.write_text(SETTINGS)

    def seconds(self, *command: object, runs: int = 1) -> float:
        clock = (lambda: sum(os.times()[2:4])) if self.options.cpu else time.perf_counter
        times = []
        for _ in range(runs):
            start = clock()
            subprocess.run(list(map(str, command)), check=True, capture_output=True)
            times.append(clock() - start)
        return statistics.median(times)

    def floor(self) -> float:
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            script = Path(__file__).with_name("floor.py")
            return self.seconds(sys.executable, script, self.vault, Path(folder, "floor.sqlite3"))

    def first_pass(self) -> float:
        for folder in (self.state, self.vault / "Assistant"):
            shutil.rmtree(folder, ignore_errors=True)
        return self.seconds(*self.obsigate, "sync")

    def commands(self) -> Iterator[Result]:
        is_long = self.options.quick or self.notes > 10_000
        runs = [(self.floor(), self.first_pass()) for _ in range(1 if is_long else 3)]
        floor, first = map(statistics.median, zip(*runs, strict=True))
        report = json.loads(subprocess.check_output([*self.obsigate, "sync", "--json"]))
        if report["notes"] < self.notes or report["written"]:
            raise RuntimeError(f"The first pass left work undone: {report['notes']}, {report['written']}")
        unchanged = self.seconds(*self.obsigate, "sync", runs=5)
        yield Result("Floor", floor, "s")
        yield Result("First pass", first, "s")
        yield Result("First pass", first / floor, "floors", 2.5)
        yield Result("sync with nothing new", unchanged, "s", max(floor / 2, 0.7))
        yield Result("--help", 1000 * self.seconds(*self.obsigate[:3], "--help", runs=5), "ms", 200)
        yield Result("cards list", 1000 * self.seconds(*self.obsigate, "cards", "list", runs=5), "ms", 600)

    def daemon(self) -> Iterator[Result]:
        samples = 6 if self.options.quick else 20
        self.config.write_text(SETTINGS + "quiet_seconds: 0\n")
        self.empty_the_queue()
        with running(self.obsigate, self.vault, self.state) as daemon:
            daemon.promise()  # The first card and the first tick load what they need, once.
            daemon.tick("Approbations", "doi[st]")
            edits = [daemon.edit() for _ in range(samples)]
            pairs = [(daemon.promise(), daemon.tick("Approbations", "doi[st]")) for _ in range(samples)]
            promises, ticks = zip(*pairs, strict=True)
            for name, times in (
                ("An edit", edits),
                ("An edit that raises a card", promises),
                ("A tick", ticks),
            ):
                yield Result(f"{name}, p95 of {samples}", 1000 * percentile_95(times), "ms of CPU", 250)
            yield Result("Idle daemon", daemon.megabytes(), "MB", 150)
        self.owe(OPEN_COMMITMENTS)
        with running(self.obsigate, self.vault, self.state) as daemon:
            tick = statistics.median(daemon.tick("Engagements", "dossier") for _ in range(samples // 2))
            yield Result(f"A tick among {OPEN_COMMITMENTS} open commitments, median", tick, "s of CPU", 1)

    @contextmanager
    def change(self) -> Iterator[Workspace]:
        setup = load_setup(Options(self.vault, self.config, self.state))
        with Engine(setup, all_features) as engine, engine.change() as ws:
            yield ws

    def empty_the_queue(self) -> None:
        """So that the page has room for each card that an edit raises."""
        with self.change() as ws:
            for card in ws.store[cards.Card].where("status = 'pending' AND kind != 'insight'"):
                cards.expire(ws, card, AGED)

    def owe(self, count: int) -> None:
        """Commitments in both directions with 200 people, due over the coming year or never."""
        with self.change() as ws:
            known = ws.store[people.Person].where("1 ORDER BY name LIMIT 200")
            for number in range(count):
                person = known[number % len(known)]
                card = cards.draft(
                    "commitment",
                    f"envoyer le dossier {number}",
                    cards.Origin("command"),
                    direction=("je_dois", "on_me_doit")[number % 2],
                    person=person.name,
                    due=ws.today + timedelta(number % 365) if number % 3 else None,
                )
                card.person_id = person.id
                cards.record(ws, card)


def percentile_95(values: Sequence[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


def warm_up(options: argparse.Namespace) -> None:
    """An installed package has its bytecode compiled already."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), 50, options)
        bench.floor()
        bench.seconds(*bench.obsigate, "sync")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--notes", type=int, nargs="+", default=[5000, 50_000], help="the vaults' sizes")
    parser.add_argument("--cpu", action="store_true", help="count processor time, on a busy Unix machine")
    parser.add_argument("--quick", action="store_true", help="take fewer samples")
    parser.add_argument("--no-daemon", action="store_true", help="time the commands only")
    options = parser.parse_args()
    warm_up(options)
    missed = False
    for notes in options.notes:
        print(f"{notes} notes, {'processor' if options.cpu else 'elapsed'} time", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(Path(folder), notes, options)
            for part in (bench.commands,) if options.no_daemon else (bench.commands, bench.daemon):
                for result in part():
                    print(result, flush=True)
                    missed |= result.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
