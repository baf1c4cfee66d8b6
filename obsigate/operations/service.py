"""Installing and removing the service that keeps a vault's daemon running, and uninstalling ObsiGate.

Each system has its own way of starting a program at login, and none needs an administrator. A service does
not see the shell's variables: it gets them from a private file that the user fills in.
"""

import getpass
import os
import plistlib
import re
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from hashlib import blake2s
from pathlib import Path
from xml.sax.saxutils import escape

from platformdirs import user_config_path

from obsigate.base.errors import Problem
from obsigate.base.i18n import Catalogue
from obsigate.base.settings import Settings
from obsigate.core.setup import Setup
from obsigate.engine.engine import Engine
from obsigate.engine.process import LOG_FILE, is_running, only_daemon
from obsigate.engine.recovery import release
from obsigate.store import Store
from obsigate.store.private import write_private

ENTRY = "obsigate.cli.background"
TIMEOUT_SECONDS = 120  # Stopping waits for the pass under way.
RESTART_SECONDS = 60
WAIT_SECONDS = 15  # for a daemon to start or stop
_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
VARIABLES_FILE = "service.env"
_VARIABLE = re.compile(r"^[ \t]*([A-Za-z_]\w*)=([^\n\0]+)$", re.MULTILINE)
_UNIT = """\
[Unit]
Description=ObsiGate

[Service]
ExecStart={command}
Restart=on-failure
RestartSec={seconds}
Nice=5

[Install]
WantedBy=default.target
"""
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%"})
# By default a task stops after three days, and whenever a laptop is unplugged. RestartOnFailure only covers a
# failure to start, so a trigger starts the task each minute, and is ignored while it runs.
_TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>ObsiGate</Description></RegistrationInfo>
  <Triggers>
    <LogonTrigger><UserId>{user}</UserId></LogonTrigger>
    <TimeTrigger>
      <Repetition><Interval>PT1M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="Author"><UserId>{user}</UserId><LogonType>InteractiveToken</LogonType></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
  </Settings>
  <Actions Context="Author">
    <Exec><Command>"{python}"</Command><Arguments>{arguments}</Arguments></Exec>
  </Actions>
</Task>
"""


@dataclass(frozen=True)
class Service(ABC):
    name: str
    state: Path

    @property
    @abstractmethod
    def file(self) -> Path:
        """Holds the definition for as long as the service is installed."""

    @abstractmethod
    def definition(self, python: Path, arguments: list[str]) -> bytes: ...

    @abstractmethod
    def start(self) -> None:
        """Start the daemon now, and at each login."""

    @abstractmethod
    def stop(self) -> None:
        """Stop the daemon, and no longer start it at login."""


def call(*command: str, may_fail: bool = False) -> bool:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )
    except FileNotFoundError:
        raise Problem("service.no_manager", program=command[0]) from None
    except subprocess.TimeoutExpired:
        raise Problem("service.manager_failed", command=" ".join(command), cause="timeout") from None
    if done.returncode and not may_fail:
        cause = " ".join((done.stderr or done.stdout).split()) or done.returncode
        raise Problem("service.manager_failed", command=" ".join(command), cause=cause)
    return not done.returncode


class SystemdUnit(Service):
    @property
    def file(self) -> Path:
        return user_config_path() / "systemd" / "user" / f"{self.name}.service"

    def definition(self, python: Path, arguments: list[str]) -> bytes:
        # Variables are expanded in arguments, but not in the program's path.
        words = [str(python), "-P", "-m", ENTRY, *(word.replace("$", "$$") for word in arguments)]
        command = " ".join(f'"{word.translate(_ESCAPES)}"' for word in words)
        return _UNIT.format(command=command, seconds=RESTART_SECONDS).encode()

    def start(self) -> None:
        call("systemctl", "--user", "daemon-reload")
        call("systemctl", "--user", "enable", "--now", self.file.name)

    def stop(self) -> None:
        call("systemctl", "--user", "disable", "--now", self.file.name)


class LaunchdAgent(Service):
    @property
    def file(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / f"{self.name}.plist"

    def definition(self, python: Path, arguments: list[str]) -> bytes:
        return plistlib.dumps(
            {
                "Label": self.name,
                "ProgramArguments": [str(python), "-P", "-m", ENTRY, *arguments],
                "RunAtLoad": True,
                "KeepAlive": {"SuccessfulExit": False},
                "ThrottleInterval": RESTART_SECONDS,
                "StandardErrorPath": str(self.state / LOG_FILE),  # for when Python itself cannot start
            }
        )

    def start(self) -> None:
        """For some seconds after a stop, launchd refuses the same name."""
        command = ("launchctl", "bootstrap", _session(), str(self.file))
        deadline = time.monotonic() + WAIT_SECONDS
        while time.monotonic() < deadline:
            if call(*command, may_fail=True):
                return
            time.sleep(0.5)
        call(*command)

    def stop(self) -> None:
        if call("launchctl", "print", target := f"{_session()}/{self.name}", may_fail=True):
            call("launchctl", "bootout", target)


def _session() -> str:
    return f"gui/{os.getuid()}"  # type: ignore[attr-defined, unused-ignore]


class LogonTask(Service):
    @property
    def file(self) -> Path:
        return self.state / "service.xml"

    def definition(self, python: Path, arguments: list[str]) -> bytes:
        """The Task Scheduler expands %NAME% and $(Arg0), with no escape. So paths go as Python literals."""
        if str(python).count("%") > 1:
            raise Problem("service.unusable_path", path=str(python))
        literal = ascii(arguments).replace("%", r"\x25").replace("$", r"\x24")
        line = subprocess.list2cmdline(["-P", "-c", f"from {ENTRY} import main; main({literal})"])
        user = "\\".join(filter(None, (os.environ.get("USERDOMAIN"), getpass.getuser())))
        windowless = str(python.with_name("pythonw.exe"))
        return _TASK.format(user=escape(user), python=escape(windowless), arguments=escape(line)).encode(
            "utf-16"
        )

    def start(self) -> None:
        call("schtasks", "/Create", "/F", "/TN", self.name, "/XML", str(self.file))
        call("schtasks", "/Run", "/TN", self.name)

    def stop(self) -> None:
        if call("schtasks", "/Query", "/TN", self.name, may_fail=True):
            call("schtasks", "/End", "/TN", self.name, may_fail=True)
            call("schtasks", "/Delete", "/F", "/TN", self.name)


KINDS: dict[str, type[Service]] = {"darwin": LaunchdAgent, "win32": LogonTask}


def service_of(state: Path) -> Service:
    """Named after the state folder, which stays the same when its vault moves."""
    name = f"obsigate-{blake2s(bytes(state), digest_size=4).hexdigest()}"
    return KINDS.get(sys.platform, SystemdUnit)(name, state)


@dataclass(frozen=True)
class ServiceView:
    name: str
    file: str
    installed: bool
    running: bool  # a daemon, whoever started it
    log: str


def status(state: Path) -> ServiceView:
    service = service_of(state)
    log = state / LOG_FILE
    return ServiceView(service.name, str(service.file), service.file.exists(), is_running(state), str(log))


def install(setup: Setup) -> ServiceView:
    """Installing again restarts it with the current paths. A failure leaves nothing installed."""
    service, vault = service_of(setup.state), setup.settings.vault
    if not vault.is_dir():
        raise Problem("settings.vault_missing", path=str(vault))
    setup.state.mkdir(0o700, parents=True, exist_ok=True)
    Store(setup.state).close()  # A damaged store is reported here, rather than in a log.
    arguments = setup.arguments()
    for path in filter(_UNWRITABLE.search, (sys.executable, *arguments)):
        raise Problem("service.unusable_path", path=ascii(path))
    definition = service.definition(Path(sys.executable), arguments)
    if remove(setup.state).running:
        raise Problem("state.already_running", path=str(setup.state))
    create_variables_file(setup.state, setup.settings)
    service.file.parent.mkdir(parents=True, exist_ok=True)
    service.file.write_bytes(definition)
    try:
        service.start()
    except Problem:
        with suppress(Problem):
            service.stop()
        service.file.unlink()
        raise
    return _status_after_wait(setup.state, running=True)


def remove(state: Path) -> ServiceView:
    service = service_of(state)
    if not service.file.exists():
        return status(state)
    service.stop()
    service.file.unlink(missing_ok=True)
    return _status_after_wait(state, running=False)


def _status_after_wait(state: Path, *, running: bool) -> ServiceView:
    deadline = time.monotonic() + WAIT_SECONDS
    while is_running(state) != running and time.monotonic() < deadline:
        time.sleep(0.2)
    return status(state)


def read_variables(state: Path) -> dict[str, str]:
    """A value is the rest of its line, as written: passwords hold quotes and dollar signs."""
    file = state / VARIABLES_FILE
    return dict(_VARIABLE.findall(file.read_text("utf-8-sig", "replace"))) if file.exists() else {}


def create_variables_file(state: Path, settings: Settings) -> None:
    """With this shell's PATH, so that `password_command` finds its program. No secret is copied."""
    if not (state / VARIABLES_FILE).exists():
        lines = [Catalogue(settings.language)("service.environment_file")]
        lines += [f"PATH={os.environ.get('PATH', os.defpath)}"] if os.name == "posix" else []
        lines += [f"{name}=" for name in missing_variables(state, settings)]
        write_private(state / VARIABLES_FILE, "\n".join(lines) + "\n")


def missing_variables(state: Path, settings: Settings) -> list[str]:
    return sorted({name for name in _needed(settings) if name} - read_variables(state).keys())


def advice_on_variables(setup: Setup) -> list[str]:
    """A line that names the variables which the service lacks, if any."""
    names, t = ", ".join(missing_variables(setup.state, setup.settings)), Catalogue(setup.settings.language)
    return [t("service.variables", names=names, file=setup.state / VARIABLES_FILE)] if names else []


def _needed(settings: Settings) -> Iterator[str | None]:
    for section in (*settings.sources, settings.notifications):
        yield from (value for name, value in section if name.endswith("_env"))
    if settings.llm:
        yield settings.llm.key_variable
    if settings.transcription and settings.transcription.provider != "local":
        yield settings.transcription.key_variable
    if "OBSIGATE_KEY" in os.environ:
        yield "OBSIGATE_KEY"


@dataclass(frozen=True)
class UninstallReport:
    service_removed: bool
    written: list[str]
    state: str  # which is left in place, like the settings


def uninstall(engine: Engine, *, dry_run: bool = False) -> UninstallReport:
    state = engine.setup.state
    had_service = status(state).installed
    if dry_run:
        written, problems = release(engine, dry_run=True)
    elif remove(state).running:
        raise Problem("service.still_running")
    else:
        with only_daemon(state):
            written, problems = release(engine, dry_run=False)
    if problems:
        causes = "\n".join(problem.message(engine.ws.t.language) for problem in problems)
        raise Problem("service.notes_left", count=len(problems), causes=causes)
    return UninstallReport(had_service, written, str(state))
