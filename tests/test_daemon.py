import errno
import sys
import threading

import pytest
from watchdog.observers import Observer

from obsigate.base.invocation import Options
from obsigate.core.setup import load_setup
from obsigate.engine import daemon
from obsigate.features.registry import all_features
from tests.daemon import log_of, running, wait_until
from tests.harness import APPROVALS, COMMITMENTS, PEOPLE


def test_the_daemon_follows_edits_and_settings_and_stops_cleanly(home):
    home.sync()
    with running(home) as process:
        assert home.json("run", status=1)["error"]["code"] == "already_running"
        home.daily("Je vais envoyer le devis à Marie vendredi.")
        wait_until(lambda: home.items(APPROVALS, "devis"))
        home.tick(APPROVALS, "devis")
        wait_until(lambda: home.items(COMMITMENTS, "devis") and "devis" in home.read(PEOPLE))

        home.configure(language="klingon")
        wait_until(lambda: "language" in log_of(home))
        home.daily("Je dois rendre le livre à Karim.")
        wait_until(lambda: home.items(APPROVALS, "Je dois à [[Karim Haddad]]"))
        home.configure(language="en")
        wait_until(lambda: home.items(APPROVALS, "I owe [[Karim Haddad]]"))
    left_to_write = home.sync()["written"]
    assert len(home.items(APPROVALS, "Karim")) == 1
    if sys.platform != "win32":  # Windows ends a process at once, even in the middle of a pass.
        assert process.returncode == 0 and "Stopped" in log_of(home) and left_to_write == []


def refuse(observer):
    raise OSError(errno.ENOSPC, "inotify watch limit reached")


@pytest.mark.parametrize("cause", ["watch limit", "silent drive"])
def test_without_file_events_the_daemon_says_so_and_polls(asked, monkeypatch, cause):
    if cause == "watch limit":
        monkeypatch.setattr(Observer, "start", refuse)
    else:
        monkeypatch.setattr(daemon.Watcher, "on_any_event", lambda self, event: None)
        monkeypatch.setattr(daemon, "RESCAN_SECONDS", 1)
    monkeypatch.setattr(daemon, "POLL_SECONDS", 1)
    options = Options(config=asked.config, state_dir=asked.state, now=asked.now)
    polling = daemon.Daemon(options, load_setup(options), all_features)
    (thread := threading.Thread(target=polling.run)).start()
    try:
        for words in ("devis", "facture", "contrat"):  # The first pass alone could account for one.
            asked.daily("Un mot de plus.")
            asked.tick(APPROVALS, words)
            wait_until(lambda words=words: "→" in asked.line(APPROVALS, words))
        assert "relu toutes les 1 s" in log_of(asked)
    finally:
        polling.stop()
        thread.join()
    assert asked.json("status")["warnings"] == []
