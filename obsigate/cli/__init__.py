"""The command line. What a command needs is only imported when it runs, so that `--help` is instant."""

import atexit
import gc
import os
import sys
from collections.abc import Callable


def main(on_failure: Callable[[str], None] | None = None) -> None:
    # Obsidian names files in UTF-8, whatever the locale.
    if sys.getfilesystemencoding() != "utf-8" and os.name == "posix":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Start-up is most of a short command, so skip collecting garbage during imports and at exit,
    # and searching every installed package for pydantic plugins.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    from obsigate.cli.app import run

    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    sys.exit(run(sys.argv[1:], on_failure))
