"""A store that has lost its content must never take the place of its backups."""

import sqlite3
from contextlib import closing

import pytest


@pytest.fixture(params=["emptied", "deleted"])
def lost(request, owing):
    owing.later(days=1)
    owing.sync()
    store = owing.state / "assistant.sqlite3"
    store.write_bytes(b"") if request.param == "emptied" else store.unlink()
    return owing


def test_it_is_refused_day_after_day_until_it_is_restored(lost):
    pages = lost.files()
    for _ in range(8):
        lost.later(days=1)
        assert lost.json("sync", status=1)["error"]["code"] == "emptied_store"
    status, told, _ = lost.command("doctor")
    assert status == 1 and "obsigate restore" in told and lost.files() == pages
    lost.json("restore")
    assert len(lost.commitments()) == 3


def test_starting_from_the_pages_instead_keeps_the_old_backups(lost):
    good = (lost.state / "backups/daily-2026-10-13.sqlite3").read_bytes()
    lost.json("init", lost.vault, "--take-over")
    for _ in range(8):
        lost.later(days=1)
        lost.json("sync")
    assert len(lost.commitments()) == 3
    assert good in [file.read_bytes() for file in lost.state.glob("backups/*")]


def test_a_store_that_has_lost_its_rows_never_displaces_the_last_good_backup(owing):
    owing.later(days=1)
    owing.sync()
    good = (owing.state / "backups/daily-2026-10-13.sqlite3").read_bytes()
    with closing(sqlite3.connect(owing.state / "assistant.sqlite3")) as store:
        store.executescript("DELETE FROM commitments; DELETE FROM cards")
    for _ in range(8):
        owing.later(days=1)
        owing.json("sync")
    assert good in [file.read_bytes() for file in owing.state.glob("backups/*")]
