"""A store that has lost its content must never take the place of its backups."""

import re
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


def restore_advice(home):
    told = home.command("doctor")[1]
    return re.search(r'obsigate restore "(.+?)"', told)


@pytest.mark.parametrize("days", [0, 3])
@pytest.mark.parametrize("tables", [["commitments"], ["commitments", "cards"]])
def test_doctor_names_the_backup_that_has_the_lost_rows(owing, tables, days):
    owing.later(days=1)
    owing.sync()
    assert not restore_advice(owing)
    with closing(sqlite3.connect(owing.state / "assistant.sqlite3")) as store:
        store.executescript(";".join(f"DELETE FROM {table}" for table in tables))
    for _ in range(days):
        owing.later(days=1)
        owing.json("sync")
    assert owing.command("doctor")[0] == 1
    owing.json("restore", restore_advice(owing)[1])
    assert len(owing.commitments()) == 3 and not restore_advice(owing)


def test_what_the_user_undid_erased_or_went_back_from_is_no_loss(asked, tmp_path):
    asked.json("backup", tmp_path / "early")
    ids = [card["id"] for card in asked.cards()]
    for action in ("approve", "undo", "approve"):
        for id in ids:
            asked.json("cards", action, id)
        assert not restore_advice(asked)
        asked.later(days=1)
        asked.json("backup")
    asked.json("restore", tmp_path / "early")
    assert not restore_advice(asked)
    asked.json("erase", "people", "--yes")
    assert not restore_advice(asked)
