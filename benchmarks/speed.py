"""Time the real commands and daemon on generated vaults, against the floor measured in the same run.

python -m benchmarks.speed [--notes 5000 50000] [--cpu] [--quick] [--obsidiantools PYTHON]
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
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from benchmarks.daemon_speed import percentile_95, running
from benchmarks.generate import generate

SETTINGS = "language: fr\nme: {name: Bruno Tremblay}\n"
WARM_UP = 2000  # edits
NOISE_MB = 5  # of the allocator
CONNECT = "import sys, pathlib, obsidiantools.api as api; api.Vault(pathlib.Path(sys.argv[1])).connect()"


class Result(NamedTuple):
    measure: str
    value: float | None  # None: it could not be measured, which misses any target
    unit: str
    limit: float | None = None

    @property
    def missed(self) -> bool:
        return self.limit is not None and (self.value is None or self.value > self.limit)

    def __str__(self) -> str:
        value = "not measured" if self.value is None else f"{round(self.value, 2):g} {self.unit}"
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
            subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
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
        peer = self.options.obsidiantools if self.notes <= 5000 else None
        connect = peer and self.seconds(peer, "-c", CONNECT, self.vault)
        runs = [(self.floor(), self.first_pass()) for _ in range(1 if self.options.quick else 3)]
        floor, first = map(statistics.median, zip(*runs, strict=True))
        report = json.loads(subprocess.check_output([*self.obsigate, "sync", "--json"]))
        if report["notes"] < self.notes or report["written"]:
            raise RuntimeError(f"The first pass left work undone: {report['notes']}, {report['written']}")
        unchanged = self.seconds(*self.obsigate, "sync", runs=5)
        yield Result("Floor", floor, "s")
        yield Result("First pass", first, "s")
        yield Result("First pass", first / floor, "floors", 3)
        if connect:
            yield Result(f"First pass, against obsidiantools' {connect:.0f} s", first, "s", connect / 30)
        yield Result("sync, nothing changed", unchanged, "s", 1.5)
        yield Result("sync, nothing changed", unchanged / floor, "floors", 0.5)
        yield Result("--help", 1000 * self.seconds(*self.obsigate[:3], "--help", runs=5), "ms", 200)
        yield Result("cards list", 1000 * self.seconds(*self.obsigate, "cards", "list", runs=5), "ms", 400)

    def daemon(self) -> Iterator[Result]:
        samples, idle, edits = (10, 10, 500) if self.options.quick else (40, 120, 10_000)
        self.config.write_text(SETTINGS + "quiet_seconds: 0\n")
        with running(self.obsigate, self.vault, self.state) as daemon:
            edited, created = ([action() for _ in range(samples)] for action in (daemon.edit, daemon.create))
            raised, ticked = zip(
                *((daemon.promise(), daemon.tick("doi[st]")) for _ in range(samples)), strict=True
            )
            measured = {
                "edit": edited,
                "new note": created,
                "edit that raises a card": raised,
                "tick": ticked,
            }
            for name, times in measured.items():
                work = None if None in times else 1000 * percentile_95(times)
                yield Result(f"One {name}, p95 of {samples}", work, "ms of CPU", 100)
            write_ups = list(iter(lambda: daemon.tick("compte rendu"), None))
            yield Result(
                "A tick that writes up a meeting, median", 1000 * statistics.median(write_ups), "ms of CPU"
            )
            yield Result(f"Idle for {idle} s", daemon.idle(idle), "% of a core", 0.5)
            yield Result("Memory", daemon.megabytes(), "MB", 150)
            missed, batches = daemon.burst(5000)
            yield Result(f"{min(5000, self.notes)} files at once, missed", missed, "files", 0)
            yield Result(f"{min(5000, self.notes)} files at once, read in", batches, "batches", 1)
            yield Result(f"Growth over {WARM_UP} edits, as caches fill", daemon.growth(WARM_UP), "MB")
            yield Result(f"Growth over {edits} more", daemon.growth(edits), "MB", NOISE_MB)
            yield Result("Memory at the end", daemon.megabytes(), "MB", 150)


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
    parser.add_argument("--obsidiantools", metavar="PYTHON", help="an interpreter that has it installed")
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
