"""The command line. Commands import what they need when they run, so that `--help` is instant."""

import sys


def main() -> None:
    from obsigate.cli.app import run

    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    sys.exit(run(sys.argv[1:]))
