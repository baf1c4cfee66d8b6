"""Time the real commands and daemon on generated vaults, against the floor measured in the same run.

python -m benchmarks.speed [--notes 6500 50000] [--cpu] [--quick] [--no-daemon]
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
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from benchmarks.daemon_speed import running
from benchmarks.generate import generate, real_prose
from obsigate.base.invocation import Options
from obsigate.core import cards
from obsigate.core.cards.card import AGED
from obsigate.core.setup import load_setup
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
        return f"  {self.measure:<52}{value:<18}{target:<16}{'MISSED' * self.missed}".rstrip()


class Timing(NamedTuple):
    elapsed: float
    processor: float  # on all cores together. Windows does not tell it, and gives 0.


def timed(*command: object) -> Timing:
    start, spent = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return Timing(time.perf_counter() - start, sum(os.times()[2:4]) - spent)


def medians(timings: Sequence[Timing]) -> Timing:
    return Timing(*map(statistics.median, zip(*timings, strict=True)))


class Bench:
    def __init__(self, folder: Path, notes: int, options: argparse.Namespace, *, diary: bool = True) -> None:
        self.folder = folder
        self.notes = notes
        self.options = options
        self.vault, self.config = folder / "vault", folder / "config.yaml"
        self.state = folder / "state"
        places = ("--vault", self.vault, "--config", self.config, "--state-dir", self.state)
        self.obsigate = [sys.executable, "-m", "obsigate", *map(str, places)]
        generate(self.vault, notes, date.today(), real_prose(), diary=diary)
        self.config.write_text(SETTINGS)

    def seconds(self, *command: object, runs: int = 1) -> float:
        timing = medians([timed(*command) for _ in range(runs)])
        return timing.processor if self.options.cpu else timing.elapsed

    def floor(self) -> Timing:
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            script = Path(__file__).with_name("floor.py")
            return timed(sys.executable, script, self.vault, Path(folder, "floor.sqlite3"))

    def sync_afresh(self) -> Timing:
        for folder in (self.state, self.vault / "Assistant"):
            shutil.rmtree(folder, ignore_errors=True)
        return timed(*self.obsigate, "sync")

    def first_pass(self, measure: str) -> Generator[Result, None, float]:
        """Returns the floor. The target is for elapsed time, in which the cores share the reading."""
        is_long = self.options.quick or self.notes > 10_000
        runs = [(self.floor(), self.sync_afresh()) for _ in range(1 if is_long else 3)]
        floor, first = map(medians, zip(*runs, strict=True))
        if not self.options.cpu:
            ratio = first.elapsed / floor.elapsed
            yield Result(f"{measure}, {first.elapsed:.1f} s elapsed", ratio, "floors", 2.5)
        if floor.processor:
            ratio = first.processor / floor.processor
            yield Result(f"{measure}, {first.processor:.1f} s of CPU", ratio, "floors")
        asked = json.loads(subprocess.check_output([*self.obsigate, "cards", "list", "--json"]))
        yield Result("  Cards that it raises", len(asked), "cards")
        return floor.processor if self.options.cpu else floor.elapsed

    def commands(self) -> Iterator[Result]:
        floor = yield from self.first_pass("First pass with a diary")
        report = json.loads(subprocess.check_output([*self.obsigate, "sync", "--json"]))
        if report["notes"] < self.notes or report["written"]:
            raise RuntimeError(f"The first pass left work undone: {report['notes']}, {report['written']}")
        unchanged = self.seconds(*self.obsigate, "sync", runs=5)
        yield Result("Floor", floor, "s")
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
            others = [daemon.edit_elsewhere() for _ in range(samples)]
            pairs = [(daemon.promise(), daemon.tick("Approbations", "doi[st]")) for _ in range(samples)]
            promises, ticks = zip(*pairs, strict=True)
            for name, times in (
                ("An edit to today's note", edits),
                ("An edit to another note", others),
                ("An edit that raises a card", promises),
                ("A tick", ticks),
            ):
                measure = f"{name}, median {1000 * statistics.median(times):.0f}, p95"
                yield Result(measure, 1000 * percentile_95(times), "ms of CPU", 250)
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


def results(notes: int, options: argparse.Namespace) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        yield from Bench(Path(folder), notes, options, diary=False).first_pass("First pass")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), notes, options)
        yield from bench.commands()
        if not options.no_daemon:
            yield from bench.daemon()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--notes", type=int, nargs="+", default=[6500, 50_000], help="the vaults' sizes")
    parser.add_argument("--cpu", action="store_true", help="count processor time, on a busy Unix machine")
    parser.add_argument("--quick", action="store_true", help="take fewer samples")
    parser.add_argument("--no-daemon", action="store_true", help="time the commands only")
    options = parser.parse_args()
    warm_up(options)
    missed = False
    for notes in options.notes:
        print(f"{notes} notes, {'processor' if options.cpu else 'elapsed'} time", flush=True)
        for result in results(notes, options):
            print(result, flush=True)
            missed |= result.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
