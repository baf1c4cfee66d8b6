"""A wrong clock must cost nothing, and a real absence must still let things age."""

import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from tests.harness import APPROVALS, COMMITMENTS, INBOX

# Worked out again by each pass, or bounded by a count and not by age.
RECOMPUTED = {"warnings", "revisions", "saved_bytes", "job_failures"}


def keys_by_table(home):
    with closing(sqlite3.connect(home.state / "assistant.sqlite3")) as store:
        names = [name for (name,) in store.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        # Pages replaced over two days ago go at the next write, whatever the clock says.
        recent = {
            "recent_pages": f"WHERE replaced_at IS NULL OR replaced_at > '{home.now - timedelta(1):%F}'"
        }
        return {
            name: {row[0] for row in store.execute(f"SELECT * FROM {name} {recent.get(name, '')}")}
            for name in set(names) - RECOMPUTED
        }


def backups(home):
    return {file.name for file in home.state.glob("backups/*")}


def versions(home):
    return {each["id"] for each in home.json("history", "list", "Personnes/Marie Lefèvre.md")}


def pass_at(home, **offset):
    """One pass at another time. The clock is then put right."""
    right = home.now
    home.later(**offset)
    home.json("sync")
    home.now = right + timedelta(minutes=5)


@pytest.fixture
def lived_in(asked):
    for _ in range(8):
        asked.later(days=1)
        asked.json("sync")
    asked.daily("Je dois rendre le livre à Karim demain.\n\n- [ ] Réserver la salle 📅 2026-10-23")
    asked.append(INBOX, "\nAppeler le dentiste demain\n")
    asked.json("people", "note", "Marie", "aime le thé")
    asked.json("signals", "add", "Commande de chaussures")
    asked.sync()
    return asked


@pytest.mark.parametrize("days", [40, 3650, -40, -3650])
def test_a_pass_with_a_wrong_clock_loses_nothing(lived_in, days):
    home = lived_in
    cards, rows, copies, kept = home.cards(), keys_by_table(home), backups(home), versions(home)
    assert cards and kept and rows["signals"] and len(copies) == 7
    pass_at(home, days=days)
    home.sync()
    assert home.cards() == cards
    assert backups(home) >= copies and versions(home) == kept
    after = keys_by_table(home)
    assert {name: lost for name in rows if (lost := rows[name] - after[name])} == {}


def test_what_is_made_under_a_clock_in_the_past_has_its_thirty_days(home):
    home.sync()
    home.daily("Je dois rendre le livre à Karim.")
    home.sync()
    right = home.now
    home.later(days=-400)
    home.json("people", "note", "Marie", "aime le thé")
    home.json("capture", "Réserver la salle")
    cards = home.cards()
    home.now = right + timedelta(days=1)
    home.sync()
    assert versions(home) and [card["id"] for card in home.cards()] == [card["id"] for card in cards]


def test_a_line_typed_on_a_page_written_under_a_wrong_clock_counts_once(owing):
    owing.tick(COMMITMENTS, "facture")
    pass_at(owing, days=4000)
    owing.replace(COMMITMENTS, "<!-- obsigate:end", "- [ ] rendre le livre à Karim\n<!-- obsigate:end")
    on_the_phone = owing.read(COMMITMENTS)
    owing.json("sync")
    owing.replace(COMMITMENTS, "le livre", "la perceuse")
    owing.json("sync")
    owing.write(COMMITMENTS, on_the_phone)
    owing.json("sync")
    assert len(owing.commitments()) == 3


def test_after_a_long_absence_cards_wait_one_more_day(asked):
    asked.later(days=60)
    asked.sync()
    assert len(asked.cards()) == 3
    asked.later(days=1)
    asked.sync()
    assert set(asked.statuses().values()) == {"expired"}


def test_things_age_for_someone_who_syncs_once_a_week(asked):
    for _ in range(9):
        asked.later(days=7)
        asked.sync()
    assert asked.cards() == [] and len(backups(asked)) <= 8


@pytest.mark.parametrize("days", [400, -40])
def test_the_demo_keeps_its_cards_and_insights_through_a_wrong_clock(home, tmp_path, days):
    home.vault = tmp_path / "demo"
    home.json("demo", home.vault)
    home.configure(vault=str(home.vault))

    def pending():
        home.json("sync")
        return {each["id"] for kind in ("cards", "insights") for each in home.json(kind, "list")}

    before = pending()
    pass_at(home, days=days)
    assert len(before) > 10 and pending() >= before


def test_cards_that_two_wrong_jumps_expired_come_back(asked):
    cards, right = asked.cards(), asked.now
    for _ in range(2):
        asked.later(days=45)
        asked.json("sync")
    assert asked.cards() == []
    asked.now = right + timedelta(minutes=5)
    asked.sync()
    assert asked.cards() == cards
    asked.tick(APPROVALS, "devis")
    asked.sync()
    assert len(asked.commitments()) == 1


def test_a_clock_set_back_gives_expired_cards_no_new_month(asked):
    for days in (60, 1, -50, 50):
        asked.later(days=days)
        asked.json("sync")
    assert asked.cards() == []
