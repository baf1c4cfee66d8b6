from datetime import date

import pytest

from obsigate.features import people
from tests.harness import INSIGHTS, PEOPLE


def last_met(home, name="Marie"):
    return home.json("people", "get", name)[0]["last_interaction"]


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("- call Marie", True),
        ("- tel Marie, ok pour le devis", True),
        ("Tel Marie", True),
        ("10h visio KH + Marie", True),
        ("Déjeuné avec Marie.", True),
        ("- cadeau pour Marie", False),
        ("- écharpe pour Marie", False),
        ("- scarf for Marie", False),
        ("- dîner pour Marie", True),
        ("- left vm for Marie", False),
        ("**09:30** call with Marie", True),
        ("zoom with Marie about next week's launch", True),
        ("Bought a present for Marie.", False),
        ("acheté des fleurs pour Marie", False),
        ("toujours pas de nouvelles de Marie", False),
        ("rdv Marie annulé", False),
        ("dinner with Marie moved to Friday", False),
        ("reminder: book a train for Marie", False),
        ("Marie didn't call", False),
        ("prépa rdv Marie", False),
        ("Appeler Marie demain.", False),
    ],
)
def test_a_call_in_shorthand_is_a_contact_and_a_present_is_not(home, line, counts):
    home.write("Journal/2026-10-05.md", line)
    assert last_met(home) == ("2026-10-05" if counts else None)


@pytest.mark.parametrize(
    "text",
    [
        "Présents : Ugo, [[Karim Haddad]]\nExcusés : Marie\n",
        "## Present\n- [x] karim\n- [ ] Marie\n",
        "## Present\n- Haddad, Karim\n## Apologies\n- Marie\n",
        "---\nattendees: [karim.haddad@x.example]\n---\n",
    ],
)
def test_those_who_came_to_a_meeting_were_met_and_the_others_were_not(home, text):
    home.write("Réunions/2026-10-05 Point.md", text)
    assert (last_met(home, "Karim"), last_met(home)) == ("2026-10-05", None)
    assert "Tâche" not in home.read(PEOPLE)


def test_initials_count_only_where_they_stand_for_someone(home):
    home.write("Journal/2026-10-05.md", "- call KH\n")
    home.write("Journal/2026-10-08.md", "Le format KH est lent.\n")
    assert last_met(home, "Karim") == "2026-10-05"


def test_a_dated_heading_in_their_note_is_a_contact(home):
    home.write("Personnes/Marie Lefèvre.md", "## 2026-09-30\nParlé du bail.\n\n## 2026-11-20\nÀ prévoir.\n")
    assert last_met(home) == "2026-09-30"


def test_the_day_of_a_mail_outlives_the_index_and_a_future_event_does_not_count(home):
    with home.engine() as engine, engine.change() as ws:
        people.record_contact(ws, people.named(ws, "Marie"), date(2026, 10, 9), "mail")
        people.record_contact(ws, people.named(ws, "Marie"), date(2026, 10, 20), "calendar")
    for file in home.state.glob("index.sqlite3*"):
        file.unlink()
    home.later(days=10)
    assert last_met(home) == "2026-10-09" and "Dernier courriel : vendredi 2026-10-09" in home.read(PEOPLE)


def met_on(home, *days):
    for day in days:
        home.write(f"Journal/2026-{day}.md", "Déjeuné avec Marie.")
    home.sync()
    return [each["action"] for each in home.json("insights", "list")]


def test_one_tick_sets_a_cadence_for_someone_met_regularly_and_then_no_more(home):
    assert met_on(home, "06-01", "06-15", "06-30", "07-13", "07-27") == ["Me le rappeler à ce rythme"]
    home.tick(INSIGHTS, "tous les 14 jours")
    home.sync()
    home.write("Journal/2026-10-12.md", "Vu Marie.")
    home.sync()
    assert home.json("insights", "list") == []
    home.later(days=15)
    home.sync()
    assert "14 jours" in home.json("insights", "list")[0]["evidence"]


@pytest.mark.parametrize(
    "days",
    [
        ("07-13", "07-27"),
        ("07-20", "07-21", "07-22", "07-23"),
        ("01-05", "07-01", "07-08", "07-15"),
        ("08-17", "08-31", "09-14", "09-28"),
    ],
)
def test_no_cadence_is_offered_without_a_habit_that_has_stopped(home, days):
    assert met_on(home, *days) == []
