"""Build the wheel, install it with no extras outside the checkout, and use it as a newcomer would.

With the path of an `obsigate` program as its argument, it checks that installation instead.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
import venv
from datetime import date
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
USER_FOLDERS = ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")


def install(folder: Path) -> Path:
    venv.create(folder / "venv", with_pip=True)
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip = [programs / "python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    subprocess.run([*pip, "install", "--no-compile", *folder.glob("*.whl")], check=True)
    return programs / "obsigate"


def become_a_newcomer(folder: Path) -> None:
    for name in [name for name in os.environ if name.startswith(("OBSIGATE_", "PYTHONPATH"))]:
        del os.environ[name]
    os.environ.update(dict.fromkeys(USER_FOLDERS, str(folder / "home")))
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    os.chdir(folder)


def output(*command: str | Path, status: int = 0) -> str:
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=300
    )
    assert done.returncode == status, f"{command}: {done.stdout}{done.stderr}"
    return done.stdout


def wait_for(words: str, file: Path) -> None:
    deadline = time.monotonic() + 120
    while not (file.exists() and words in file.read_text("utf-8")):
        assert time.monotonic() < deadline, f"{file} never held {words!r}"
        time.sleep(0.2)


def try_the_demo(obsigate: Path) -> None:
    printed = next(line for line in output(obsigate, "demo").splitlines() if line.endswith(" brief"))
    assert "perceuse" in output(*(word.strip('"') for word in shlex.split(printed, posix=os.name != "nt")))
    insights = json.loads(output(obsigate, "--vault", "obsigate-demo", "insights", "list", "--json"))
    assert len({insight["detector"] for insight in insights}) == 9


def try_a_vault(obsigate: Path) -> None:
    (vault := Path("Mes notes d'été")).mkdir()
    (vault / "@Maya Collins.md").touch()
    output(obsigate, "init", vault, "--name", "Alex Morgan", "--language", "en")
    approvals = vault / "Assistant" / "Approvals.md"
    with subprocess.Popen([obsigate, "run"], stderr=subprocess.DEVNULL) as daemon:
        try:
            wait_for("obsigate:end", approvals)
            (vault / f"{date.today()}.md").write_text("I'll send the quote to Maya tomorrow.", "utf-8")
            wait_for("- [ ] I owe", approvals)
            approvals.write_bytes(approvals.read_bytes().replace(b"- [ ] I owe", b"- [x] I owe"))
            wait_for("send the quote", vault / "Assistant" / "Commitments.md")
            assert "All is well" in output(obsigate, "doctor")
        finally:
            daemon.terminate()
    assert "obsigate[mcp]" in output(obsigate, "mcp", "--json", status=1)
    assert "obsigate[api]" in output(obsigate, "serve", "--json", status=1)


if __name__ == "__main__":
    start = Path.cwd()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        program = Path(sys.argv[1]).absolute() if sys.argv[1:] else install(Path(name))
        become_a_newcomer(Path(name))
        try:
            try_the_demo(program)
            try_a_vault(program)
        finally:
            os.chdir(start)
    print("demo, init, run and doctor work with no extras.")
