"""How ObsiGate is invoked: the options of every command, and command lines that work as printed."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path


@dataclass(frozen=True)
class Options:
    """What every command accepts."""

    vault: Path | None = None
    config: Path | None = None
    state_dir: Path | None = None
    now: datetime | None = None
    json: bool = False


def expanded(path: Path | str) -> Path:
    """As in a shell, `~name` stays as it is where there is no such user. `Path.expanduser` would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def obsigate_command(*arguments: str | Path) -> str:
    own = shutil.which("obsigate", path=sysconfig.get_path("scripts"))
    on_path = shutil.which("obsigate")
    if own and on_path and Path(own).samefile(on_path):
        return shell_line("obsigate", *arguments)
    program: list[str | Path] = [Path(own)] if own else [Path(sys.executable), "-m", "obsigate"]
    return shell_line(*program, *arguments)


def install_command(extra: str) -> str:
    """Adds an extra to the environment that is running, which pipx and uv make without pip."""
    requirement = f"obsigate[{extra}]"
    if (Path(sys.prefix) / "pipx_metadata.json").exists():
        return shell_line("pipx", "runpip", Path(sys.prefix).name, "install", requirement)
    if find_spec("pip"):
        return shell_line(sys.executable, "-m", "pip", "install", requirement)
    return shell_line("uv", "pip", "install", "--python", sys.executable, requirement)


def shell_line(*words: str | Path) -> str:
    """A Path under the current folder is shortened."""
    written = [_shortened(word) if isinstance(word, Path) else word for word in words]
    return subprocess.list2cmdline(written) if os.name == "nt" else shlex.join(written)


def _shortened(path: Path) -> str:
    path, here = path.absolute(), Path.cwd()
    if here not in path.parents:
        return str(path)
    short = str(path.relative_to(here))
    return f".{os.sep}{short}" if short.startswith(("-", "~")) else short
