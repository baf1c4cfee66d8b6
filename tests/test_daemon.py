import errno
import sys
import threading

from watchdog.observers import Observer

from obsigate.config.setup import load_setup
from obsigate.engine import daemon
from obsigate.options import Options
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
    assert sys.platform == "win32" or (process.returncode == 0 and "Stopped" in log_of(home))
    assert len(home.items(APPROVALS, "Karim")) == 1 and home.sync()["written"] == []


def test_without_file_events_the_daemon_says_so_and_polls(asked, monkeypatch):
    def refuse(observer):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(Observer, "start", refuse)
    monkeypatch.setattr(daemon, "POLL_SECONDS", 1)
    options = Options(config=asked.config, state_dir=asked.state, now=asked.now)
    polling = daemon.Daemon(options, load_setup(options))
    (thread := threading.Thread(target=polling.run)).start()
    try:
        wait_until(lambda: "watch limit" in log_of(asked))
        for words in ("devis", "facture"):  # The first pass alone could account for one.
            asked.tick(APPROVALS, words)
            wait_until(lambda words=words: "→" in asked.line(APPROVALS, words))
    finally:
        polling.stop()
        thread.join()
