"""The command line. Commands import what they need when they run, so that `--help` is instant."""

import atexit
import gc
import os
import sys


def main() -> None:
    # Obsidian names files in UTF-8, whatever the locale.
    if sys.getfilesystemencoding() != "utf-8" and os.name == "posix":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Start-up is most of a short command. None of these three would find anything worth its time:
    gc.set_threshold(200_000)  # looking for garbage among modules as they load,
    atexit.register(gc.freeze)  # or once more on the way out,
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # or for plugins in every installed package.
    from obsigate.cli.app import run

    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    sys.exit(run(sys.argv[1:]))
