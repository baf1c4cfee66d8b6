"""A real `obsigate run`, in a process of its own."""

import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path


def wait_until(condition, seconds=60):
    """The limit only keeps a failure from hanging: no test is about speed."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def log_of(home):
    file = home.state / "obsigate.log"
    return file.read_text("utf-8") if file.exists() else ""


@contextmanager
def running(home):
    starts = log_of(home).count("Watching")
    command = [sys.executable, "-m", "obsigate", "run", *home.arguments]
    process = subprocess.Popen(command, cwd=Path(__file__).parents[1], stderr=subprocess.DEVNULL)
    try:
        wait_until(lambda: log_of(home).count("Watching") > starts or process.poll() is not None)
        assert process.poll() is None, log_of(home)
        yield process
    finally:
        process.terminate()
        process.wait(60)
