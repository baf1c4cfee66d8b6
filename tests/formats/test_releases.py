"""What a release stored opens whole. An archive holds a vault, its state and its settings: see record.py."""

import json
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest

from obsigate.core import cards
from tests.daemon import log_of, wait_until
from tests.harness import APPROVALS, COMMITMENTS, INSIGHTS, TODAY, Home

ARCHIVES = sorted(Path(__file__).parent.glob("*.tar.xz"))
ANSWERED = ("approved", "rejected")


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.name.removesuffix(".tar.xz"))
def home(request, tmp_path, monkeypatch):
    home = Home(tmp_path)
    home.now = datetime(2026, 10, 19, 11)
    shutil.unpack_archive(request.param, tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    home.reports = json.loads((tmp_path / "reports.json").read_bytes())
    return home


def by_id(rows, *keys):
    return {row["id"]: [row[key] for key in keys] for row in rows}


def answers(listed):
    return by_id(
        [card for card in listed if card["status"] in ANSWERED], "kind", "status", "text", "result_id"
    )


def assert_nothing_is_asked_again(home):
    """A new card may only be about a line that had none."""
    before = home.reports["cards list --all"]
    asked = {(card["origin"]["ref"], card["origin"]["quote"]) for card in before if card["origin"]["quote"]}
    new = [card for card in home.cards() if card["id"] not in by_id(before)]
    again = [card for card in new if (card["origin"]["ref"], card["origin"]["quote"]) in asked]
    assert [card for card in again if card["kind"] != "followup"] == []
    refused = {card["text"] for card in before if card["status"] == "rejected"}
    assert refused and not refused & {card["text"] for card in new}


def test_every_record_is_kept_and_the_notes_are_untouched(home):
    notes = {path: text for path, text in home.files().items() if not path.startswith("Assistant/")}
    home.sync()
    assert notes.items() <= home.files().items()
    assert answers(home.cards("--all")) == answers(home.reports["cards list --all"])
    for command in ("commitments list --all", "people list", "runs list", "history list"):
        before = home.reports[command]
        keys = before[0].keys() - {"last_interaction"}  # Mail and events now count too.
        assert by_id(before, *keys).items() <= by_id(home.json(*command.split()), *keys).items(), command
    assert home.json("tasks", "list", "--all") == home.reports["tasks list --all"]
    assert "karim@example.net" in str(home.json("people", "get", "Karim", "--reveal"))

    exported = home.json("export")
    for table, before in home.reports["export"].items():
        if isinstance(before, list) and before:
            assert before[0].keys() <= exported[table][0].keys(), table
            assert len(exported[table]) >= len(before), table


def test_waiting_cards_still_wait_and_nothing_answered_is_asked_again(home):
    home.sync()
    waiting = [card for card in home.reports["cards list --all"] if card["status"] == "pending"]
    now = by_id(home.cards())
    assert [card for card in waiting if card["id"] not in now and card["kind"] != "followup"] == []
    for _ in range(2):
        assert_nothing_is_asked_again(home)
        for note in home.vault.glob("[JR]*/2026-10-1*.md"):  # Each is read afresh.
            note.write_bytes(b"%s\nBelle lumiere.\n" % note.read_bytes())
        home.later(days=1)
        home.sync()


def test_refused_insights_and_an_erased_person_stay_away(home):
    home.later(days=1)
    home.sync()
    raised = [card for card in home.json("export")["cards"] if card["kind"] == "insight"]
    refused = {(card["detector"], card["text"]) for card in raised if card["status"] == "rejected"}
    assert len(refused) == 2
    assert not refused & {(card["detector"], card["text"]) for card in raised if card["status"] == "pending"}
    assert "Gaspard" not in str(home.json("export")) + home.read(APPROVALS)
    assert "Odile" not in str(home.cards())


@pytest.mark.parametrize("decision", ["approve", "reject"])
def test_every_kind_of_waiting_card_can_be_answered_and_undone(home, decision):
    home.sync()
    before = by_id(home.reports["cards list --all"])
    waiting = [card for card in home.cards() if card["id"] in before]
    assert {card["kind"] for card in waiting} >= {"commitment", "task", "choice", "confirm", "minutes"}
    with home.engine() as engine, engine.change() as ws:
        for listed in waiting:
            card, option = cards.find(ws, (listed["options"] or [listed])[0]["id"])
            card = cards.approve(ws, card, option) if decision == "approve" else cards.reject(ws, card)
            assert card.status in ANSWERED
            assert cards.undo(ws, card).status not in ANSWERED
    home.sync()


def test_every_kind_of_answer_can_be_taken_back(home):
    one_of_each = {(card["kind"], card["status"]): card["id"] for card in home.reports["cards list --all"]}
    with home.engine() as engine, engine.change() as ws:
        for (kind, status), id in one_of_each.items():
            if status in ANSWERED:
                assert cards.undo(ws, cards.find(ws, id)[0]).status not in ANSWERED, kind
    home.sync(warnings=True)


def test_gestures_that_wait_on_its_pages_count(home):
    home.tick(APPROVALS, "les accès au serveur")
    home.replace(APPROVALS, "envoyer le devis, pour", "envoyer le devis signé, pour")
    home.tick(APPROVALS, "devis signé")
    home.delete(APPROVALS, "envoyer le planning")
    home.tick(COMMITMENTS, "envoyer le bail")
    home.delete(COMMITMENTS, "livrer les icônes")
    home.tick(TODAY, "rendre la perceuse")
    insight = home.items(INSIGHTS, "- [ ] **")[0]
    home.delete(INSIGHTS, insight)
    home.tick(APPROVALS, "Ranger cette page")
    home.sync()
    owed = home.statuses("commitments")
    expected = {"serveur": "open", "signé": "open", "bail": "done", "icônes": "dropped", "perceuse": "done"}
    assert expected.items() <= owed.items()
    assert home.statuses()["planning"] == "rejected"
    assert by_id(home.json("export")["cards"], "status")[insight[-8:]] == ["rejected"]
    assert not home.items(APPROVALS, "passeport")


def test_its_own_lines_are_not_taken_for_the_users(home):
    home.sync("--tidy")
    with_them = {path: home.read(path) for path in (APPROVALS, COMMITMENTS, INSIGHTS, TODAY)}
    for path in with_them:
        (home.vault / path).unlink()
    home.sync("--tidy", warnings=True)
    for path, text in with_them.items():
        assert sorted(text.splitlines()[1:]) == sorted(home.read(path).splitlines()[1:])


def test_earned_trust_holds(home):
    home.json("capture", "Commander le papier")
    assert home.statuses()["papier"] == "approved"


def test_its_backup_restores(home):
    home.sync()
    home.json("restore", next(home.state.glob("backups/manual-*")))
    home.sync(warnings=True)
    assert by_id(home.commitments("--all"), "text") == by_id(home.reports["commitments list --all"], "text")
    assert home.statuses()["relevé"] == "rejected" and "Gaspard" not in str(home.json("export"))
    assert "karim@example.net" in str(home.json("people", "get", "Karim", "--reveal"))


def test_an_earlier_version_of_a_note_comes_back(home, tmp_path):
    (version,) = [each for each in home.reports["history list"] if each["path"].endswith("12 Rangement.md")][
        -1:
    ]
    home.json("history", "recover", version["id"], "--to", tmp_path / "old.md")
    assert "garder le logo" in (tmp_path / "old.md").read_text("utf-8")


def test_the_command_of_its_service_starts_the_daemon(home):
    home.tick(APPROVALS, "les accès au serveur")
    command = [sys.executable, "-m", "obsigate.cli.background", "--vault", str(home.vault), *home.arguments]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stderr=subprocess.DEVNULL) as daemon:
        try:
            wait_until(lambda: home.items(COMMITMENTS, "serveur") or daemon.poll() is not None)
            assert daemon.poll() is None, log_of(home)
        finally:
            daemon.terminate()
