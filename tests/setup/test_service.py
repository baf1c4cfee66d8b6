"""No real service manager is reached: PATH holds only stand-ins, which start the real daemon."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from obsigate.engine.process import only_daemon
from obsigate.operations import service
from obsigate.operations.service import KINDS, LaunchdAgent, LogonTask, SystemdUnit
from tests.daemon import log_of, wait_until
from tests.harness import Home

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-ins are shell scripts")

AWKWARD = 'Mes notes à 100% %h %TEMP% $HOME & <"l\'été">'
ANALYZE = shutil.which("systemd-analyze")


@pytest.fixture
def home(tmp_path, monkeypatch):
    (programs := tmp_path / "bin").mkdir()
    for name in ("systemctl", "launchctl", "schtasks"):
        script = (
            f'#!/bin/sh\nexec "{sys.executable}" "{Path(__file__).with_name("stand_in.py")}" {name} "$@"\n'
        )
        (programs / name).write_text(script)
        (programs / name).chmod(0o700)
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setenv("STAND_IN", str(programs))
    home = Home(tmp_path / AWKWARD)
    home.person("Marie Lefèvre")
    yield home
    if (programs / "pid").exists():
        os.kill(int((programs / "pid").read_text()), signal.SIGTERM)


@pytest.mark.parametrize("kind", [SystemdUnit, LaunchdAgent, LogonTask])
def test_a_service_runs_the_daemon_until_it_is_removed(home, monkeypatch, kind):
    if kind is SystemdUnit and sys.platform != "linux":
        pytest.skip("its folder is found the Linux way")
    monkeypatch.setitem(KINDS, sys.platform, kind)
    installed = home.json("service", "install")
    assert installed["installed"] and installed["running"]
    wait_until(lambda: f"Watching {home.vault}" in log_of(home))
    home.configure(tidy="wrong")
    assert home.json("service", "status") == installed
    assert home.json("service", "remove") == installed | {"installed": False, "running": False}
    assert not Path(installed["file"]).exists()
    assert not home.json("service", "remove")["installed"]


def test_installing_again_outlasts_launchd_unloading_the_agent(home, monkeypatch):
    monkeypatch.setitem(KINDS, sys.platform, LaunchdAgent)
    assert home.json("service", "install") == home.json("service", "install")


def test_the_windows_task_is_started_again_each_minute_unless_it_runs(tmp_path):
    task = ElementTree.fromstring(LogonTask("", tmp_path).definition(Path(sys.executable), []))
    assert task.findtext(".//{*}TimeTrigger/{*}Repetition/{*}Interval") == "PT1M"
    assert task.findtext(".//{*}MultipleInstancesPolicy") == "IgnoreNew"


def test_uninstall_stops_the_service(home):
    home.sync()
    home.json("service", "install")
    assert home.json("uninstall")["service_removed"]
    assert not home.json("status")["running"]
    assert not any(b"obsigate:" in content for content in home.files().values())


def test_a_refusal_leaves_nothing_installed(home, monkeypatch):
    monkeypatch.setenv("REFUSE", "1")
    assert "no session" in home.json("service", "install", status=1)["error"]["message"]
    monkeypatch.setenv("PATH", str(home.vault))
    assert home.json("service", "install", status=1)["error"]["code"] == "no_manager"
    assert not home.json("service", "status")["installed"]


def test_a_daemon_started_by_hand_is_not_doubled(home):
    with only_daemon(home.state):
        assert home.json("service", "install", status=1)["error"]["code"] == "already_running"


def test_secrets_are_asked_for_and_never_copied(home, monkeypatch):
    monkeypatch.setenv("MODEL_KEY", "sesame")
    home.configure(llm={"base_url": "http://model.invalid/v1", "model": "m", "api_key_env": "MODEL_KEY"})
    with home.engine() as engine:
        settings = engine.ws.settings
    service.create_variables_file(home.state, settings)
    file = home.state / service.VARIABLES_FILE
    assert "sesame" not in file.read_text("utf-8")
    assert service.missing_variables(home.state, settings) == ["MODEL_KEY"]
    file.write_bytes(b'\xef\xbb\xbfMODEL_KEY=a"b #$c=\r\n')
    assert service.read_variables(home.state) == {"MODEL_KEY": 'a"b #$c='}


@pytest.mark.skipif(not ANALYZE, reason="systemd-analyze is not installed")
def test_systemd_reads_the_unit_as_it_was_meant(tmp_path):
    file = tmp_path / "obsigate-test.service"
    file.write_bytes(SystemdUnit("", tmp_path).definition(Path(sys.executable), ["--vault", "/a b/100% %h"]))
    variables = {"XDG_RUNTIME_DIR": str(tmp_path), "HOME": str(tmp_path)}
    verify = [ANALYZE, "--user", "--man=no", "verify", str(file)]
    checked = subprocess.run(verify, env=variables, capture_output=True, text=True)
    assert checked.returncode == 0 and file.name not in checked.stderr
    dump = subprocess.run(
        verify, env=variables | {"SYSTEMD_LOG_LEVEL": "debug"}, capture_output=True, text=True
    )
    assert '--vault "/a b/100% %h"' in dump.stdout
