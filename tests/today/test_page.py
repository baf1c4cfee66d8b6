from datetime import datetime

import pytest

from obsigate.blocks.order import Risks
from tests.harness import APPROVALS, COMMITMENTS, INSIGHTS, TODAY
from tests.insights.vaults import promise


def headings(text):
    return [line[4:] for line in text.splitlines() if line.startswith("### ")]


def fill(home):
    home.person("Karim Haddad", birthday="1990-10-13")
    home.write(
        "Maison.md",
        "- [ ] Payer l’eau 📅 2026-10-09\n- [ ] Sortir le vélo ⏳ 2026-10-12\n- [ ] Ramoner 📅 2026-11-01\n"
        "- [ ] Très ancien 📅 2025-01-01\n- [ ] Illisible 📅 2026-13-45\n"
        "- [ ] Appeler le garage ⏰ 2026-10-12 15:00\n",
    )
    home.write("Réunions/2026-10-12 Point budget.md", "---\nparticipants: [Marie]\n---\n")
    home.daily("Je vais envoyer les photos à Karim vendredi.")
    promise(home, "rendre le livre", due=-3, direction="on_me_doit")
    promise(home, "envoyer le devis", due=0)
    promise(home, "prêter la perceuse", due=5)


def boxes(home):
    return [line[6:].partition(" ^og-")[0] for line in home.items(TODAY, "- [ ] ")]


def test_the_page_opens_on_the_day_its_meetings_and_what_is_due(home):
    fill(home)
    home.daily("Je vais envoyer le plan à Karim aujourd’hui.")
    home.sync("--tidy")  # Otherwise the order depends on where each line could go safely.
    page = home.read(TODAY)
    top = [line for line in page.splitlines()[1:] if line]
    assert top[0] == "## Lundi 12 octobre"
    assert "|Point budget]]" in top[1] and top[1].endswith("|préparation]]")
    words = ["Payer l’eau", "rendre le livre", "envoyer le devis", "Sortir le vélo", "garage", "le plan"]
    assert all(word in box for word, box in zip(words, boxes(home), strict=True))
    assert "pour le vendredi 2026-10-09" in boxes(home)[0] and boxes(home)[0].endswith("*en retard*")
    assert "15:00" in home.line(TODAY, "garage")
    assert headings(page) == ["Anniversaires", "À approuver"]
    assert "- [[Karim Haddad]], demain (36 ans)" in page
    assert not any(word in page for word in ("perceuse", "photos", "Ramoner", "ancien", "Illisible", "📅"))

    brief = home.json("brief")
    assert [section["name"] for section in brief["sections"]] == [
        *("meetings", "overdue", "commitments", "tasks", "reminders", "birthdays", "cards")
    ]
    assert all(brief["text"].count(word) == 1 for word in words) and "[ ]" not in brief["text"]


def test_many_late_things_do_not_push_today_down(home):
    home.write("Maison.md", "".join(f"- [ ] Corvée {n} 📅 2026-09-{n:02}\n" for n in range(10, 24)))
    promise(home, "envoyer le devis", due=0)
    home.sync("--tidy")
    assert "devis" in boxes(home)[0] and "Corvée 23" in boxes(home)[1] and len(boxes(home)) == 11
    assert "4 autres lignes sont dans [[Semaine]]" in home.read(TODAY)
    promise(home, "rendre le livre", due=1)
    home.later(days=1)
    home.sync()
    assert "livre" in home.read(TODAY).partition(boxes(home)[6])[0]
    assert len(boxes(home)) == len(home.items(TODAY)) == 12


def test_a_box_that_cannot_move_up_safely_is_named_at_the_top(home, monkeypatch):
    home.write("Maison.md", "".join(f"- [ ] Corvée {n} 📅 2026-09-{n:02}\n" for n in range(10, 18)))
    home.sync()
    monkeypatch.setattr(Risks, "is_as_safe", lambda *layouts, **more: False)
    promise(home, "rendre le livre", due=0)
    home.sync()
    assert "livre" in boxes(home)[-1] and "livre" in home.read(TODAY).partition("- [ ]")[0]
    home.tick(TODAY, "livre")
    home.sync()
    assert home.read(TODAY).count("livre") == 1


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_task_ticked_here_is_ticked_in_its_note(home, newline):
    note = f"# Maison{newline}- [ ] Appeler le 06 12 34 56 78 📅 2026-10-09{newline}"
    home.write("Maison.md", note)
    home.sync()
    assert "34 56" not in home.read(TODAY)
    home.tick(TODAY, "Appeler")
    home.sync()
    assert home.read("Maison.md") == note.replace("[ ]", "[x]")
    assert "retard" not in home.line(TODAY, "- [x] Appeler")
    home.tick(TODAY, "Appeler", " ")
    home.sync()
    assert home.read("Maison.md") == note


def test_a_checkbox_that_says_the_same_as_a_commitment_is_not_a_second_line(home):
    promise(home, "envoyer le devis", due=0)
    home.daily("- [ ] Envoyer le devis à Marie 📅 2026-10-12")
    home.sync()
    assert len(boxes(home)) == 1


def test_a_task_that_repeats_is_left_to_its_plugin(home):
    home.write("Maison.md", "- [ ] Arroser 🔁 every week 📅 2026-10-12\n")
    home.sync()
    assert boxes(home) == [] and "à cocher dans sa note" in home.line(TODAY, "Arroser")


def test_a_card_due_today_is_approved_here(home):
    home.daily("Je vais envoyer le plan à Karim aujourd’hui.")
    home.sync()
    home.replace(TODAY, "le plan", "le plan final")
    home.tick(TODAY, "cocher pour approuver")
    home.sync()
    assert [each["text"] for each in home.commitments()] == ["envoyer le plan final"]
    assert len(boxes(home)) == 1 and "approuver" not in boxes(home)[0]
    assert not home.items(TODAY, "[x]") and home.line(TODAY, "carte approuvée")


def test_a_late_thing_is_told_once_with_its_follow_up(home):
    promise(home, "rendre le livre", due=-2, direction="on_me_doit")
    assert home.line(TODAY, "livre").count("*en retard, relance demain*") == 1
    assert home.read(TODAY).count("livre") == 1
    home.later(days=1)
    home.sync()
    assert "*en retard, [[Approbations|relancer]]*" in home.line(TODAY, "livre")
    assert home.read(TODAY).count("livre") == 1
    home.tick(APPROVALS, "Relancer")
    home.sync()
    assert "relancé aujourd’hui" in home.line(TODAY, "livre")


def test_what_a_note_says_is_done_is_not_called_late(home):
    home.daily("Marie va m’envoyer le contrat demain.")
    home.sync()
    home.tick(APPROVALS, "contrat")
    home.sync()
    home.later(days=5)
    home.daily("Marie m’a envoyé le contrat.")
    home.sync()
    assert "à confirmer" in home.line(TODAY, "contrat") and "retard" not in home.read(TODAY)
    assert not home.items(INSIGHTS, "[ ] **")


def test_a_late_line_is_postponed_by_changing_its_date(home):
    promise(home, "rendre le livre — *vite*", due=-3, direction="on_me_doit")
    home.replace(TODAY, "2026-10-09", "2026-10-20")
    home.sync()
    assert [(each["text"], each["due"]) for each in home.commitments()] == [
        ("rendre le livre — *vite*", "2026-10-20")
    ]
    assert boxes(home) == [] and "plus pour aujourd’hui" in home.line(TODAY, "livre")


def test_an_empty_day_has_no_section(home):
    home.sync()
    assert headings(home.read(TODAY)) == []
    assert "Rien de prévu" in home.read(TODAY)


def test_the_evening_review_is_about_tomorrow(home):
    fill(home)
    home.write("Réunions/2026-10-13 Comité.md", "---\nparticipants: [Marie]\n---\n")
    promise(home, "payer le traiteur", due=1)
    home.now = datetime(2026, 10, 12, 17, 59)
    home.sync()
    assert "Comité" not in home.read(TODAY) and "traiteur" not in home.read(TODAY)
    home.later(minutes=1)
    home.sync()
    page = home.read(TODAY)
    assert "demain, mardi 13 octobre" in page and page.index("Comité") < page.index("- [ ]")
    assert "Point budget" not in page and "perceuse" not in page
    assert home.line(TODAY, "traiteur") and home.line(TODAY, "devis")
    sections = {each["name"]: "".join(each["lines"]) for each in home.json("brief")["sections"]}
    assert "Comité" in sections["tomorrow"] and "traiteur" in sections["owing"]


def test_a_tick_closes_a_commitment_and_a_deletion_decides_nothing(home):
    promise(home, "envoyer le devis", due=0)
    promise(home, "rendre le livre", due=0)
    home.tick(TODAY, "devis")
    home.delete(TODAY, "livre")
    home.sync()
    assert [each["text"] for each in home.commitments()] == ["rendre le livre"]
    assert home.line(TODAY, "livre")


def test_midnight_moves_no_line(home):
    for text in ("envoyer le devis", "payer la facture", "rendre le livre"):
        promise(home, text, due=0)
    promise(home, "prêter la perceuse", due=1)
    home.tick(TODAY, "devis")
    line = home.line(COMMITMENTS, "facture")
    home.replace(COMMITMENTS, line, line.replace("2026-10-12", "2026-10-30"))
    home.now = datetime(2026, 10, 12, 23, 59)
    home.sync()
    ids = [line[-8:] for line in home.items(TODAY)]
    home.later(minutes=1)
    home.sync()
    assert [line[-8:] for line in home.items(TODAY)] == ids
    assert "## Mardi 13 octobre\n" in home.read(TODAY)
    assert home.line(TODAY, "facture").startswith("- payer")


def test_a_leap_day_birthday_comes_every_year(home):
    home.person("Marie Lefèvre", birthday="--02-29")
    home.now = datetime(2027, 2, 28, 10)
    assert "[[Marie Lefèvre]], aujourd’hui" in home.json("brief")["text"]


def test_the_daemon_follows_tasks_from_one_edit_to_the_next(home):
    home.write("A.md", "- [ ] Payer 📅 2026-10-09\n")
    with home.engine() as engine:
        engine.run_pass("daemon")
        home.replace("A.md", "[ ]", "[x]")
        home.write("B.md", "- [ ] Ranger 📅 2026-10-09\n")
        engine.run_pass("daemon", ["A.md", "B.md"])
    assert home.line(TODAY, "[ ] Ranger") and home.line(TODAY, "[x] Payer")


def test_an_overdue_task_is_not_listed_again_for_its_reminder(home):
    home.write("A.md", "- [ ] Appeler la banque ⏰ 2026-10-09 10:00 📅 2026-10-09\n")
    home.sync()
    assert home.read(TODAY).count("Appeler la banque") == 1


def test_a_line_that_became_a_task_is_not_brought_up_as_news(home):
    (card,) = home.json("capture", "rappelle-moi demain à 9h d'appeler le dentiste")["cards"]
    home.json("cards", "approve", card["id"])
    home.later(days=1)
    home.sync()
    assert home.read(TODAY).count("dentiste") == 1


@pytest.mark.parametrize("left_behind", ["- [ ] {}", "- [>] {}", "Rien."])
def test_a_late_task_carried_from_day_to_day_keeps_its_one_line(home, left_behind):
    task = "Déclarer la TVA 📅 2026-10-09"
    note = home.daily(f"- [ ] {task}")
    home.sync()
    id = home.line(TODAY, "TVA").rpartition(" ")[2]
    for _ in range(3):
        home.write(note, left_behind.format(task) + "\n")
        home.later(days=1)
        note = home.daily(f"- [ ] {task}")
        home.sync()
        assert home.read(TODAY).count("TVA") == 1 and home.line(TODAY, "TVA").endswith(id)
    home.tick(TODAY, "TVA")
    home.sync()
    assert home.read(note).startswith("- [x]") and home.line(TODAY, "TVA").startswith("- [x]")


def test_a_scheduled_task_that_was_missed_is_late_unless_it_has_a_deadline_or_a_time_slot(home):
    home.write("Maison.md", "- [ ] Ranger ⏳ 2026-10-09\n- [ ] Peindre ⏳ 2026-10-09 📅 2026-11-20\n")
    home.write("Journal/2026-10-09.md", "- [ ] 10:00 - 11:00 Poncer\n")
    home.write("Jardin.md", "- [ ] Semer ⏳ 2026-10-16\n")
    home.sync()
    assert boxes(home) == ["Ranger ([[Maison]]) — *en retard, prévu vendredi*"]
    assert "Semer" in home.read("Assistant/Semaine.md")


def test_what_someone_owed_when_they_died_is_not_called_late(home):
    promise(home, "rendre le livre", due=-3, direction="on_me_doit")
    home.person("Marie Lefèvre", died="2026-10-11", obsigate="historique")
    home.sync("--tidy")
    assert "livre" not in home.json("brief")["text"] and home.line(COMMITMENTS, "- [ ] rendre le livre")
    for path in ("Assistant/Semaine.md", "Personnes/Marie Lefèvre.md"):
        assert "livre" in home.read(path) and "en retard" not in home.read(path)


def test_the_evening_review_says_that_tomorrow_is_free_above_what_is_still_open(home):
    promise(home, "rendre le livre", due=0)
    home.later(hours=9)
    home.sync()
    assert home.read(TODAY).index("Rien de prévu demain") < home.read(TODAY).index("rendre le livre")


def test_what_is_for_today_is_named_above_a_long_list_that_it_cannot_lead(home):
    for number in range(8):
        promise(home, f"relire le chapitre {number}", due=-1)
    promise(home, "rendre le livre", due=1)
    home.later(days=1)
    home.sync()
    first_screen = home.read(TODAY).split("- [ ] ")[:2]
    assert "rendre le livre (Marie)" in first_screen[0] or first_screen[1].startswith("rendre le livre")
