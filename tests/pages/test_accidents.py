"""The rows of the gesture table in which nothing is decided."""

import re
import shutil

import pytest

from obsigate.core import cards
from obsigate.operations import assistant
from tests.harness import APPROVALS, COMMITMENTS, TASKS, Home


@pytest.mark.parametrize("accident", ["missing", "empty", "no block"])
def test_a_page_that_is_gone_is_written_afresh(asked, accident):
    asked.write(APPROVALS, "Mes mots.\n" if accident == "no block" else "")
    if accident == "missing":
        (asked.vault / APPROVALS).unlink()
    asked.sync()
    assert set(asked.statuses().values()) == {"pending"}
    assert len(asked.items(APPROVALS, "Karim")) == 2
    assert asked.read(APPROVALS).startswith("Mes mots.\n") == (accident == "no block")


def test_an_unknown_revision_decides_nothing_and_keeps_unknown_lines(asked):
    asked.delete(APPROVALS, "devis")
    asked.tick(APPROVALS, "facture")
    asked.replace(APPROVALS, "<!-- obsigate:end", "- [ ] autre chose ^og-zzzzzz\n\n<!-- obsigate:end")
    asked.write(APPROVALS, re.sub(r"rev=\w+", "rev=inconnue", asked.read(APPROVALS)))
    asked.sync()
    assert set(asked.statuses().values()) == {"pending"}
    assert asked.line(APPROVALS, "devis") and asked.line(APPROVALS, "autre chose")


@pytest.mark.parametrize("slip", ["id shortened", "id gone", "typed after the id", "lines joined"])
def test_a_slip_of_the_keyboard_refuses_nothing(asked, slip):
    line, next_line = asked.line(APPROVALS, "devis"), asked.line(APPROVALS, "facture")
    slipped = {"id shortened": line[:-1], "id gone": line[:-13], "typed after the id": line + "ok"}
    if slip == "lines joined":
        asked.replace(APPROVALS, next_line + "\n", "")
    asked.replace(APPROVALS, line, slipped.get(slip, f"{line} {next_line}"))
    asked.sync(warnings=True)
    assert [card["status"] for card in asked.cards("--all")] == ["pending"] * 3


def test_the_same_words_without_a_box_do_not_undo_a_deletion(asked):
    words = asked.line(APPROVALS, "devis").removeprefix("- [ ] ").partition(" ^og-")[0]
    asked.replace(APPROVALS, "<!-- obsigate:end", f"- {words}\n\n<!-- obsigate:end")
    asked.sync()
    asked.delete(APPROVALS, "devis")
    asked.sync()
    assert asked.statuses()["devis"] == "rejected" and f"- {words}\n" in asked.read(APPROVALS)


DAMAGE = {
    "cut short": lambda page: page[: page.index("Karim")],
    "no begin marker": lambda page: page.partition("\n")[2],
    "no marker": lambda page: re.sub(r"<!--.*-->", "", page),
    "damaged marker": lambda page: page.replace("obsigate:begin", "obsigate:begn"),
    "two blocks": lambda page: page + page,
    "git conflict": lambda page: page.replace("- [ ] Je dois", "<<<<<<< HEAD\n- [ ] Je dois", 1),
    "newer format": lambda page: page.replace("v=1", "v=2"),
    "other installation": lambda page: re.sub(r"by=\w+", "by=abcdef", page),
    "not UTF-8": lambda page: page.encode("cp1252", "replace"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_page_is_reported_and_left_alone_until_mended(asked, damage):
    asked.tick(APPROVALS, "devis")
    sound = asked.read(APPROVALS)
    asked.write(APPROVALS, DAMAGE[damage](sound))
    damaged = asked.files()[APPROVALS]
    asked.daily("Je dois rendre le livre à Marie.")
    report = asked.sync(warnings=True)
    assert {warning["path"] for warning in report["warnings"]} == {APPROVALS}
    assert ("init --take-over" in report["warnings"][0]["message"]) == (damage == "other installation")
    assert asked.files()[APPROVALS] == damaged
    assert set(asked.statuses().values()) == {"pending"}

    asked.write(APPROVALS, sound)
    asked.sync()
    assert asked.statuses()["devis"] == "approved" and asked.line(APPROVALS, "livre")


@pytest.mark.parametrize(
    "name",
    [
        "Approbations.sync-conflict-20261012-143000-ABCDEFG",
        "Approbations (Conflicted copy Phone 202610121430)",
        "Approbations 2",
        "A",
    ],
)
def test_a_copy_of_a_page_is_reported_and_never_read(asked, name):
    copy = f"Assistant/{name}.md"
    asked.write(copy, ticked := asked.read(APPROVALS).replace("[ ]", "[x]"))
    assert [warning["path"] for warning in asked.sync(warnings=True)["warnings"]] == [copy]
    (asked.vault / APPROVALS).unlink()
    asked.sync(warnings=True)
    assert asked.commitments() == [] and asked.read(copy) == ticked


def test_a_moved_page_is_found_by_its_marker(asked):
    asked.tick(APPROVALS, "devis")
    (asked.vault / APPROVALS).rename(asked.vault / "À valider.md")
    asked.sync()
    assert "→" in asked.line("À valider.md", "devis") and APPROVALS not in asked.files()


def test_a_page_never_takes_the_name_of_one_of_the_users_notes(home):
    home.write("Index/engagements.md", "À moi.")
    home.sync()
    assert "Assistant/Engagements (ObsiGate).md" in home.files() and COMMITMENTS not in home.files()


@pytest.mark.parametrize("root_stays", [True, False])
def test_a_vanished_vault_stops_the_pass(asked, root_stays):
    away = asked.vault.rename(asked.vault.with_name("away"))
    if root_stays:
        asked.vault.mkdir()
    assert str(asked.vault) in asked.json("sync", status=1)["error"]["message"]
    assert not root_stays or asked.files() == {}
    shutil.copytree(away, asked.vault, dirs_exist_ok=True)
    assert asked.sync()["written"] == []


def test_a_second_installation_writes_nothing(asked, tmp_path):
    other, before = Home(tmp_path / "other"), asked.files()
    other.configure(vault=str(asked.vault))
    assert "init --take-over" in other.json("sync")["warnings"][0]["message"]
    assert asked.files() == before


def test_a_dry_run_changes_nothing_and_says_what_a_pass_would(asked):
    asked.tick(APPROVALS, "devis")
    before = asked.files()
    would = asked.json("sync", "--dry-run")["written"]
    assert asked.files() == before and asked.commitments() == []
    assert set(would) == set(asked.sync()["written"]) >= {APPROVALS, COMMITMENTS}


def test_inserted_text_cannot_run_load_or_forge_anything(home):
    text = "<%* run() %> ![[secret]] <img src=x> ^og-abc123 [due:: 2027-01-01] %% `= 1`\n- [x] 06 12 34 56 78"
    with home.engine() as engine:
        assistant.propose_commitment(engine, "api", text, "Marie", "je_dois")
    home.tick(APPROVALS, "Marie")
    home.sync()
    for page in (home.line(APPROVALS, "secret"), home.line(COMMITMENTS, "secret")):
        assert not any(
            live in page for live in ("<%", "![[", "<img", "^og-abc123", "due::", "%%", "`=", "06 12")
        )


@pytest.mark.parametrize(("origin", "tags"), [("mail", []), ("api", ["urgent", "2026/devis"])])
def test_a_strangers_tag_is_never_live_and_the_users_is_on_their_task(home, origin, tags):
    text = "lire l’offre #urgent #2026/devis n° #12"
    with home.engine() as engine, engine.change() as ws:
        cards.propose(ws, cards.draft("task", text, cards.Origin(origin, quote=text)))
    home.tick(APPROVALS, "offre")
    home.sync()
    assert [page["tags"] for page in home.json("inspect", APPROVALS, TASKS)] == [[], tags]


def test_markers_in_fenced_code_are_examples(asked):
    example = f"```markdown\n{asked.read(APPROVALS)}```\n\n"
    asked.tick(APPROVALS, "devis")
    asked.write(APPROVALS, example + asked.read(APPROVALS))
    asked.write("Mode d’emploi.md", example)
    asked.sync()
    assert asked.read(APPROVALS).startswith(example) and asked.statuses()["devis"] == "approved"


def test_sync_fails_when_a_file_stands_where_the_pages_go(home):
    home.write("Assistant", "Un fichier.")
    assert home.json("sync", status=1)["error"]["code"] == "unwritable"
