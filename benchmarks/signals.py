"""The cost of one more signal, and of `context`, as the store grows.

python -m benchmarks.signals [--signals 10000 100000]
Times are processor time in a running process, so without Python's start. The exit status is 1 if a target is
missed.
"""

import argparse
import json
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks.generate import Generator, generate
from obsigate.base.invocation import Options
from obsigate.core.setup import load_setup
from obsigate.engine.engine import Engine
from obsigate.engine.process import only_daemon
from obsigate.features.registry import all_features
from obsigate.features.signals import Signal
from obsigate.operations import briefing, signals

NOW = datetime(2026, 10, 12, 10)
NOTES, SAMPLES = 500, 40
LIMITS = {"an order": 50, "an event": 50, "context": 300}  # ms
FLAT = 2  # the most that a median may grow from the first size to the last
# Each kind, its share, and how many days back it goes.
MIX = (("capture", 40, 1800), ("order", 25, 180), ("music", 20, 6), ("place", 12, 6), ("event", 3, 29))


class Life:
    """Seeded signals whose words follow Zipf's law. One in five names somebody."""

    def __init__(self) -> None:
        self.random, self.source = random.Random(1), Generator(NOTES, NOW.date())

    def text(self, length: int = 6) -> str:
        words = self.random.choices(self.source.vocabulary, cum_weights=self.source.weights, k=length)
        named = [f"avec {self.random.choice(self.source.people)}"] * (self.random.random() < 0.2)
        return " ".join([*words, *named])

    def line(self) -> bytes:
        ((kind, _, days),) = self.random.choices(MIX, [share for _, share, _ in MIX])
        at = NOW - timedelta(days=self.random.uniform(-days if kind == "event" else 0, days))
        return json.dumps({"text": self.text(), "kind": kind, "at": f"{at:%FT%T}"}).encode()


def timed(action: Callable[[], object]) -> list[float]:
    times = []
    for _ in range(SAMPLES):
        start = time.process_time()
        action()
        times.append(1000 * (time.process_time() - start))
    return times


def measure(engine: Engine, life: Life) -> dict[str, list[float]]:
    with only_daemon(engine.ws.state):  # Beside a daemon, intake leaves the pass to it.
        times = {
            "an order": timed(lambda: signals.add(engine, life.text(), kind="order")),
            "an event": timed(lambda: signals.add(engine, f"{life.text()} demain", kind="event")),
        }
    return times | {
        "an order, with a whole pass": timed(lambda: signals.add(engine, life.text(), kind="order")),
        "context": timed(lambda: briefing.context(engine, life.text(2))),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--signals", type=int, nargs="+", default=[10_000, 100_000])
    life, missed, first = Life(), False, dict[str, float]()
    with tempfile.TemporaryDirectory() as name:
        vault, config = Path(name, "vault"), Path(name, "config.yaml")
        generate(vault, NOTES, NOW.date())
        config.write_text("quiet_seconds: 0\n")
        with Engine(load_setup(Options(vault, config, Path(name, "state"), NOW)), all_features) as engine:
            engine.sync()
            for size in parser.parse_args().signals:
                start, wanted = time.process_time(), size - engine.ws.store[Signal].count()
                signals.take(engine, (life.line() for _ in range(wanted)))
                each = 1000 * (time.process_time() - start) / wanted
                print(
                    f"{engine.ws.store[Signal].count()} signals, taken in at {each:.1f} ms each", flush=True
                )
                for what, times in measure(engine, life).items():
                    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
                    is_missed = slow > LIMITS.get(what, slow) or median > FLAT * first.setdefault(
                        what, median
                    )
                    missed |= is_missed
                    print(
                        f"  {what:<28} median {median:.0f} ms, 95th percentile {slow:.0f} ms",
                        "MISSED" * is_missed,
                    )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
