"""Try or test ObsiGate with nothing but Python: `python run.py demo`, `python run.py test`.

The first use creates .venv beside this file and installs what is needed. Further arguments are passed on.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")

# For each command: what to install, then the programs to run.
# Tests get one worker more than there are cores, as some wait for servers.
COMMANDS = {
    "demo": (".", ["obsigate demo"]),
    "test": (".[test]", [f"pytest -n {(os.cpu_count() or 1) + 1} --dist worksteal"]),
    "lint": (
        ".[test,lint]",
        [
            "ruff check",
            "ruff format --check",
            "lint-imports",
            *(f"mypy --platform {system}" for system in ("linux", "darwin", "win32")),
        ],
    ),
    "python": (".[test]", ["python"]),
}


def call(program: str, *arguments: str, folder: Path | None = ROOT) -> None:
    if status := subprocess.call([str(PROGRAMS / program), *arguments], cwd=folder):
        sys.exit(status)


def install(requirement: str) -> None:
    record = ENVIRONMENT / f"installed{requirement}"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if record.exists() and record.read_bytes() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}", file=sys.stderr)
    if not PROGRAMS.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    call(
        "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", requirement
    )
    record.write_bytes(wanted)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is the first thing that an old Python runs
        sys.exit("ObsiGate needs Python 3.11 or later.")
    if len(sys.argv) < 2 or sys.argv[1] not in COMMANDS:
        sys.exit(f"Usage: python run.py {'|'.join(COMMANDS)} [arguments]")
    requirement, lines = COMMANDS[sys.argv[1]]
    install(requirement)
    for line in lines:
        call(*line.split(), *sys.argv[2:], folder=None if sys.argv[1] == "demo" else ROOT)
