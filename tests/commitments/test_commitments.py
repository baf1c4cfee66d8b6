import json
import os

import pytest

from tests.harness import APPROVALS, COMMITMENTS, PEOPLE, TODAY


def test_a_tick_closes_a_deletion_drops_and_an_untick_reopens(owing):
    owing.tick(COMMITMENTS, "devis")
    owing.delete(COMMITMENTS, "facture")
    owing.sync()
    assert owing.statuses("commitments") == {"devis": "done", "facture": "dropped", "contrat": "open"}
    assert "devis" not in owing.read(PEOPLE) and "facture" not in owing.read(COMMITMENTS)
    owing.tick(COMMITMENTS, "devis", " ")
    owing.sync()
    assert owing.statuses("commitments")["devis"] == "open"


@pytest.mark.parametrize(("count", "asks"), [(5, False), (6, True)])
def test_dropping_over_five_at_once_asks_first(home, count, asks):
    for number in range(count):
        home.json("commitments", "add", f"livrer le lot {number}", "--person", "Marie")
    for number in range(count):
        home.delete(COMMITMENTS, f"lot {number}")
    home.sync()
    assert [card["kind"] for card in home.cards()] == ["confirm"] * asks
    assert len(home.commitments()) == count * asks
    if asks:
        home.tick(APPROVALS, "Abandonner")
        home.sync()
    assert set(home.statuses("commitments").values()) == {"dropped"}


def test_commands_add_list_move_and_close(home):
    home.json("commitments", "add", "rendre la perceuse", "--person", "le voisin")
    (added,) = home.json(
        "commitments",
        "add",
        "relire le bail",
        "--person",
        "karim",
        "--direction",
        "on_me_doit",
        "--due",
        "vendredi",
    )
    assert (added["person"], added["due"], added["source"], added["source_ref"]) == (
        "Karim Haddad",
        "2026-10-16",
        "manual",
        None,
    )
    assert [each["text"] for each in home.commitments()] == ["relire le bail", "rendre la perceuse"]
    home.json("commitments", "move", added["id"], "2026-11-02")
    assert "📅 2026-11-02" in home.line(COMMITMENTS, "bail")
    home.json("commitments", "close", added["id"], "--status", "dropped", "--reason", "plus utile")
    assert home.commitments("--all", "--person", "Karim")[0]["reason"] == "plus utile"
    assert (
        home.json("commitments", "move", added["id"], "31 février", status=2)["error"]["code"] == "bad_date"
    )


def test_only_real_commitments_carry_the_vaults_task_fields(home):
    settings = {"globalFilter": "#task", "taskFormat": "dataview"}
    home.write(".obsidian/plugins/obsidian-tasks-plugin/data.json", json.dumps(settings))
    home.daily("Je vais envoyer le devis à Marie vendredi.")
    home.sync()
    home.tick(APPROVALS, "devis")
    home.sync()
    assert "#task  [due:: 2026-10-16]" in home.line(COMMITMENTS, "devis") and "#task" not in home.read(
        APPROVALS
    )
    home.replace(COMMITMENTS, "2026-10-16", "2026-10-20")
    home.sync()
    assert [(each["text"], each["due"]) for each in home.commitments()] == [
        ("envoyer le devis", "2026-10-20")
    ]


def test_the_users_own_tasks_are_linked_and_never_copied(home):
    home.write(
        "Projets/Toit.md",
        "- [ ] Envoyer les plans à Marie\n- [ ] Devis du couvreur #waiting\n- [ ] Acheter des tuiles\n",
    )
    home.sync()
    page = home.read(COMMITMENTS)
    assert "- Envoyer les plans à Marie ([[Toit]])" in page and "couvreur" in page and "tuiles" not in page
    assert "Envoyer les plans à Marie ([[Toit]])" in home.read(PEOPLE)
    assert "[ ]" not in page and home.cards() == []
    home.replace("Projets/Toit.md", "[ ] Envoyer", "[x] Envoyer")
    home.sync()
    assert "plans" not in home.read(COMMITMENTS) + home.read(PEOPLE)


def test_a_task_that_repeats_a_commitment_stands_once_under_its_person(home):
    home.json("commitments", "add", "envoyer le devis", "--person", "Marie")
    home.write("Maison.md", "- [ ] Envoyer le devis à Marie\n- [ ] Inviter Marie au théâtre\n")
    home.sync()
    assert (home.read(PEOPLE).count("le devis"), home.read(PEOPLE).count("théâtre")) == (1, 1)


def test_promises_are_not_looked_for_in_quotations_code_checkboxes_or_other_notes(home):
    promise = "Je vais envoyer le devis à Marie."
    home.daily(f"> {promise}\n\n```\n{promise}\n```\n\n- [ ] {promise}\n\n%% {promise} %%")
    home.write("Idées.md", promise)
    home.sync()
    assert home.cards() == []


def test_dates_count_from_the_note_and_old_notes_are_left_alone(home):
    home.write("Journal/2026-10-05.md", "Je vais envoyer le devis à Marie vendredi.")
    home.write("Journal/2026-09-01.md", "Je vais rendre le livre à Karim.")
    home.sync()
    assert [(card["text"], card["due"]) for card in home.cards()] == [("envoyer le devis", "2026-10-09")]


def test_what_was_written_while_obsigate_was_off_is_still_found(home):
    home.sync()
    home.later(days=2)
    home.daily("Je vais rendre le livre à Karim.")
    home.later(days=40)
    home.sync()
    assert home.statuses()["livre"] == "pending"


def test_an_undated_line_in_a_persons_note_gets_no_relative_date(home):
    lines = [
        "Je dois lui rendre son livre vendredi.",
        "2026-10-05 : je vais lui envoyer le devis vendredi.",
        "Je dois lui payer le loyer avant le 3 novembre 2026.",
    ]
    home.write("Personnes/Marie Lefèvre.md", "".join(f"- {line}\n" for line in lines))
    os.utime(home.vault / "Personnes/Marie Lefèvre.md", (home.now.timestamp(),) * 2)
    home.sync()
    assert [(card["person"], card["due"]) for card in home.cards()] == [
        ("Marie Lefèvre", due) for due in ("2026-10-09", "2026-11-03", None)
    ]


def test_english_pages(home):
    home.configure(language="en")
    home.daily("Karim will send me the contract on Friday.")
    home.sync()
    home.tick("Assistant/Approvals.md", "[[Karim Haddad]] owes me: send")
    home.sync()
    assert "📅 2026-10-16" in home.line("Assistant/Commitments.md", "contract")


def test_a_line_typed_right_under_a_checkbox_is_prose(home):
    home.daily("- [ ] ranger la cave\n  Je dois rendre le livre à Karim.\nJe vais envoyer le devis à Marie.")
    home.sync()
    found = [(card["text"], card["origin"]["line"]) for card in home.cards()]
    assert found == [("rendre le livre", 2), ("envoyer le devis", 3)]


@pytest.mark.parametrize(
    "fields", ["⏫ 🔁 every week ⏳ 2026-10-14", "[priority:: high]", "⏰ 2026-10-15 09:00"]
)
def test_tasks_fields_stay_on_the_line_and_out_of_the_words(owing, fields):
    before = owing.commitments()
    owing.replace(COMMITMENTS, "devis", f"devis {fields}")
    owing.sync()
    assert owing.commitments() == before
    owing.sync("--tidy")
    assert f" {fields} " in owing.line(COMMITMENTS, "devis")
    owing.replace(COMMITMENTS, f" {fields}", "")
    owing.sync()
    assert fields not in owing.read(COMMITMENTS)


def test_a_correction_on_today_is_stored(home):
    home.json("commitments", "add", "livrer le lot", "--person", "Marie", "--due", "2026-10-12")
    home.replace(COMMITMENTS, "le lot", "le lot ⏫")
    home.sync()
    home.replace(TODAY, "le lot ·", "le lot 2 ·")
    home.replace(TODAY, "2026-10-12 ^", "2026-10-20 ^")
    home.sync()
    assert "mardi ⏫ 📅 2026-10-20" in home.line(COMMITMENTS, "livrer le lot 2 ·")
    assert home.read(TODAY).count("livrer") == 1


def test_a_recorded_promise_is_not_asked_again_after_its_first_sentence_changed(home):
    first = home.daily("Je vais envoyer le devis à Marie vendredi.")
    home.sync()
    home.tick(APPROVALS, "devis")
    home.sync()
    home.replace(first, "vendredi", "jeudi")
    home.sync()
    home.later(days=1)
    home.daily("Je vais envoyer le devis à Marie vendredi.")
    home.sync()
    assert home.cards() == []


def test_relative_links_still_lead_there_from_our_pages(home):
    home.write(".obsidian/app.json", json.dumps({"useMarkdownLinks": True, "newLinkFormat": "relative"}))
    home.write("Plan.md", "")
    home.write(
        "Journal/2026/2026-10-12.md",
        "- [ ] relire le [plan](../../Plan.md) avec Marie 📅 2026-10-12\n\n"
        "Je vais envoyer le [plan](../../Plan.md) à Marie.\n",
    )
    home.sync()
    for page in (TODAY, PEOPLE, COMMITMENTS, APPROVALS):
        assert "[plan](../Plan.md)" in home.read(page) and "../../" not in home.read(page)


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31"])
def test_the_ends_of_the_calendar_are_dates_like_any_other(home, day):
    home.write("Un jour.md", f"- [ ] revoir Marie 📅 {day}\n")
    home.json("commitments", "add", "livrer le lot", "--person", "Marie", "--due", day)
    home.sync()
    assert home.commitments()[0]["due"] == day


def test_a_source_is_followed_when_it_was_moved_and_edited(home):
    path = home.daily("Je vais envoyer le devis à Marie vendredi.")
    home.sync()
    home.tick(APPROVALS, "devis")
    home.sync()
    home.write("Archives/2026-10-12.md", home.read(path) + "Belle journée.\n")
    (home.vault / path).unlink()
    home.sync()
    assert home.commitments()[0]["source_ref"] == "Archives/2026-10-12.md"


@pytest.mark.parametrize(("ending", "asks"), [("done", 1), ("dropped", 0), (None, 0)])
def test_a_promise_made_again_is_new_once_the_first_is_done(home, ending, asks):
    home.daily("Je dois 20 € à Marie.")
    home.sync()
    home.json("cards", "approve", home.cards()[0]["id"])
    if ending:
        home.json("commitments", "close", home.commitments()[0]["id"], "--status", ending)
    home.later(days=7)
    home.daily("Je dois 20 € à Marie.")
    home.sync()
    assert len(home.cards()) == asks


@pytest.mark.parametrize(
    ("line", "direction", "person", "due"),
    [
        ("Envoyer le devis à Marie vendredi", "je_dois", "Marie Lefèvre", "2026-10-16"),
        ("Marie : lui rendre son livre", "je_dois", "Marie Lefèvre", None),
        ("Karim m'envoie le bail 📅 2026-10-23", "on_me_doit", "Karim Haddad", "2026-10-23"),
        ("plans de [[Karim Haddad]] #waiting", "on_me_doit", "Karim Haddad", None),
        ("Rendre la scie à Paul", "je_dois", "Paul", None),
        ("get the drill back from Karim", "on_me_doit", "Karim Haddad", None),
        ("Deck from Karim", "on_me_doit", "Karim Haddad", None),
        ("Review the deck from Karim", "je_dois", "Karim Haddad", None),
        ("Relancer Marie pour le devis", "on_me_doit", "Marie Lefèvre", None),
        ("Vider la cave", None, None, None),
    ],
)
def test_a_checkbox_typed_on_the_page_is_a_commitment_if_it_names_a_person(
    home, line, direction, person, due
):
    home.sync()
    home.replace(COMMITMENTS, "<!-- obsigate:end", f"- [ ] {line}\n\n<!-- obsigate:end")
    home.sync()
    found = [(each["direction"], each["person"], each["due"]) for each in home.commitments()]
    assert found == ([(direction, person, due)] if direction else [])
    assert line.split()[-1].strip("#") in home.read(COMMITMENTS)


def test_a_number_typed_into_a_command_is_said_not_to_be_kept(home):
    status, out, err = home.command("commitments", "add", "rappeler au 06 11 22 33 44", "--person", "Marie")
    assert status == 0 and "rappeler au •••" in out and "people note" in err
