import shutil
import threading

import keyring
import pytest
from keyring.backend import KeyringBackend

from obsigate.core import edits
from obsigate.core.backups import back_up
from obsigate.store import keychain
from tests.harness import APPROVALS

ADDRESS = "zoe@example.net"
KEY, OTHER_KEY = "k" * 40, "o" * 40


class Vault(KeyringBackend):
    """A keyring that, once locked, waits for a click."""

    priority = -1

    def __init__(self):
        self.entries, self.unlocked, self.calls = {}, threading.Event(), 0
        self.unlocked.set()

    def get_password(self, service, name):
        self.calls += 1
        self.unlocked.wait()
        return self.entries.get((service, name))

    def set_password(self, service, name, secret):
        self.entries[service, name] = secret


@pytest.fixture
def ring(monkeypatch):
    before, ring = keyring.get_keyring(), Vault()
    keyring.set_keyring(ring)
    monkeypatch.setattr(keychain, "_requests", {})
    yield ring
    ring.unlocked.set()
    keyring.set_keyring(before)


def lock(ring, monkeypatch):
    ring.unlocked.clear()
    keychain._requests.clear()
    monkeypatch.setattr(keychain, "PATIENCE_SECONDS", 0.05)


def add_zoe(home):
    home.json("people", "add", "Zoé Blanc", "--email", ADDRESS)


def revealed(home, status=0):
    answer = home.json("people", "get", "Zoé", "--reveal", status=status)
    return answer["error"] if status else answer[0]["contacts"]


def test_the_environment_comes_first(home, ring, monkeypatch):
    monkeypatch.setenv("OBSIGATE_KEY", KEY)
    add_zoe(home)
    assert home.json("key", "show") == {"place": "environment", "key": KEY}
    assert not ring.entries and not (home.state / "key").exists()


def test_then_the_keyring(home, ring):
    add_zoe(home)
    keychain._requests.clear()
    assert revealed(home) == [ADDRESS]
    assert list(ring.entries.values()) == [home.json("key", "show")["key"]]
    assert not (home.state / "key").exists()


def test_a_keyring_that_never_answers_gives_way_to_a_file(home, ring, monkeypatch):
    lock(ring, monkeypatch)
    add_zoe(home)
    assert home.json("key", "show")["place"] == "file"


def test_a_state_keeps_the_key_that_it_started_with(home, monkeypatch):
    add_zoe(home)
    monkeypatch.setenv("OBSIGATE_KEY", OTHER_KEY)
    assert revealed(home) == [ADDRESS]
    assert home.json("key", "show")["place"] == "file"


def test_a_locked_keyring_is_asked_once_and_a_late_answer_counts(home, ring, monkeypatch):
    add_zoe(home)
    lock(ring, monkeypatch)
    calls = ring.calls
    home.daily("Je vais envoyer le devis à Marie vendredi.")
    (warning,) = home.json("sync")["warnings"]
    assert "trousseau" in warning["message"] and ring.calls == calls + 1
    assert not (home.state / "key").exists()
    ring.unlocked.set()
    next(iter(keychain._requests.values()))._thread.join()
    home.sync()
    assert home.items(APPROVALS, "devis")


def test_a_service_can_be_given_the_key_in_a_file(home, ring, monkeypatch):
    add_zoe(home)
    (home.state / "key").write_text(home.command("key", "show")[1])
    lock(ring, monkeypatch)
    assert revealed(home) == [ADDRESS]


@pytest.mark.parametrize("now", ["", OTHER_KEY])
def test_a_missing_or_wrong_key_is_never_replaced(home, monkeypatch, now):
    monkeypatch.setenv("OBSIGATE_KEY", KEY)
    add_zoe(home)
    monkeypatch.setenv("OBSIGATE_KEY", now)
    assert revealed(home, status=1)["code"] == "key_unavailable"
    home.daily("Je vais envoyer le devis à Marie vendredi.")
    assert "OBSIGATE_KEY" in home.json("sync")["warnings"][0]["message"]
    monkeypatch.setenv("OBSIGATE_KEY", KEY)
    home.sync()
    assert revealed(home) == [ADDRESS] and home.items(APPROVALS, "devis")


def test_a_short_key_is_refused(home, monkeypatch):
    monkeypatch.setenv("OBSIGATE_KEY", "secret")
    assert home.json("key", "show", status=2)["error"]["code"] == "short_key"


def test_a_backup_restored_without_its_key_works_again_after_a_reset(owing, tmp_path):
    home = owing
    add_zoe(home)
    with home.engine() as engine:
        edits.append(engine.ws, "Personnes/Marie Lefèvre.md", "- une ligne")
        back_up(engine.ws.store, backup := tmp_path / "copy.sqlite3")
    shutil.rmtree(home.state)
    home.json("restore", backup)
    assert "key reset" in home.json("sync")["warnings"][0]["message"]
    assert home.json("key", "reset", status=1)["error"]["code"] == "not_confirmed"
    assert home.json("key", "reset", "--yes")["dropped"] > 1
    home.sync()
    assert len(home.commitments()) == 3 and revealed(home) == []
    assert home.json("key", "reset", "--yes", status=2)["error"]["code"] == "key_in_place"
