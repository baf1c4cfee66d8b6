from dataclasses import replace
from datetime import date

import pytest

from obsigate.core import cards
from obsigate.features import calendars
from tests.calendars.ics import calendar, event
from tests.harness import APPROVALS, CONTROL, TASKS, TODAY
from tests.insights.vaults import promise

MONDAY = date(2026, 10, 12)
AT_TWO = ";TZID=Europe/Paris:20261012T140000"


@pytest.fixture
def agenda(home, tmp_path):
    file = tmp_path / "agenda.ics"
    home.configure(
        me={"name": "Bruno Tremblay", "emails": ["bruno@example.org"]},
        sources=[{"name": "agenda", "type": "ics", "path": str(file)}],
    )
    return lambda *events: file.write_bytes(calendar(*events).encode())


def stored(home, *days):
    """With their attendees worked out."""
    with home.engine() as engine:
        events = calendars.events(ws := engine.read(), *days or [MONDAY])
        return [replace(each, attendees=calendars.attendees(ws, each)) for each in events]


def test_attendees_are_known_by_address_or_name_and_strangers_are_never_imported(home, agenda):
    home.person("Marie Lefèvre", email="ml@example.com")
    attendees = [
        "ORGANIZER:mailto:Bruno@example.org",
        "ATTENDEE;CN=Direction:mailto:ML@example.com",
        'ATTENDEE;CN="Haddad, Karim":mailto:kh@example.com',
        "ATTENDEE;CN=Marie:mailto:other@example.com",
        "ATTENDEE;CN=Zoé Petit:mailto:zp@example.com",
        "ATTENDEE:mailto:x9@example.com",
    ]
    agenda(event("Point avec zp@example.com", AT_TWO, *attendees))
    home.sync()
    (found,) = stored(home)
    assert found.start.hour == 14
    assert [(who.name, bool(who.person)) for who in found.attendees] == [
        ("Marie Lefèvre", True),
        ("Karim Haddad", True),
        ("Marie", False),
        ("Zoé Petit", False),
        ("Quelqu’un", False),
    ]
    assert (home.cards(), len(home.json("people", "list"))) == ([], 2)
    assert b"@example.com" not in (home.state / "assistant.sqlite3").read_bytes()

    home.person("Xavier Neuf", email="x9@example.com")
    home.sync()
    assert stored(home)[0].attendees[-1].name == "Xavier Neuf"


def test_events_are_listed_on_each_day_they_touch_unless_declined(home, agenda):
    agenda(
        event("Salon", ";VALUE=DATE:20261012", "DTEND;VALUE=DATE:20261014"),
        event("Refusé", AT_TWO, "ATTENDEE;PARTSTAT=DECLINED:mailto:bruno@example.org"),
        event("Chantier", ";VALUE=DATE:20250101", "DURATION:P648D"),
        event("Ancien", ";VALUE=DATE:20250101"),
        event("Fête", ";VALUE=DATE:20261210"),
    )
    home.sync()
    titles = [[each.title for each in stored(home, date(2026, 10, day))] for day in (10, 11, 12, 13, 14)]
    assert titles == [["Chantier"], [], ["Salon"], ["Salon"], []]
    assert stored(home, date(2026, 12, 10))[0].all_day


def test_today_shows_each_event_once_and_a_prep_note_for_those_with_others(home, agenda):
    agenda(
        event("Point devis", AT_TWO, "ATTENDEE;CN=Zoé Petit:mailto:zp@example.com"),
        event("Dentiste", ";TZID=America/Toronto:20261012T110000"),
        event("Salon", ";VALUE=DATE:20261011", "DTEND;VALUE=DATE:20261014"),
    )
    home.sync()
    lines = home.read(TODAY).splitlines()
    assert (lines.count("- 17:00 · Dentiste"), lines.count("- Salon")) == (1, 1)
    assert ["préparation" in line for line in lines if "14:00" in line] == [True]


def test_a_moved_event_keeps_its_id_and_a_removed_source_takes_its_events(home, agenda):
    agenda(event())
    home.sync()
    (before,) = stored(home)
    agenda(event(start=";TZID=Europe/Paris:20261012T160000"))
    home.sync()
    assert [(each.id, each.start.hour) for each in stored(home)] == [(before.id, 16)]
    home.configure(sources=[])
    home.sync()
    assert stored(home) == []


def test_a_bad_event_or_file_gives_one_warning_and_loses_nothing_else(home, agenda, tmp_path):
    agenda(event(), event("Cassé", ":demain"))
    (warning,) = home.sync(warnings=True)["warnings"]
    assert "Cassé" in warning["message"]
    assert home.read(CONTROL).count("Cassé") == 1
    (tmp_path / "agenda.ics").write_text("BEGIN:VCALENDAR\n")
    (warning,) = home.sync(warnings=True)["warnings"]
    assert "iCalendar" in warning["message"]
    assert len(stored(home)) == 1
    agenda()
    home.sync()
    assert stored(home) == []


def test_a_caldav_server_gives_events_and_a_wrong_password_one_warning(home, dav_account, monkeypatch):
    dav_account.principal.make_calendar(name="Travail").add_event(calendar(event()))
    home.configure(sources=[dav_account.settings | {"reminders": "ObsiGate"}])
    home.sync()
    monkeypatch.setenv(dav_account.settings["password_env"], "wrong")
    assert len(home.sync(warnings=True)["warnings"]) == 1
    assert [each.title for each in stored(home)] == ["Point devis"]


def test_an_approved_task_goes_to_the_phone_and_is_completed_from_there(home, dav_account):
    home.configure(sources=[dav_account.settings | {"reminders": "ObsiGate"}])
    home.daily("- [ ] Ma propre tâche")
    with home.engine() as engine, engine.change() as ws:
        text, origin = "Appeler [[Marie Lefèvre|Marie]]", cards.Origin("command")
        cards.propose(ws, cards.draft("task", text, origin, due=date(2026, 10, 13), data={"time": "09:00"}))
    home.sync()
    assert dav_account.todos("ObsiGate") == {}
    home.tick(APPROVALS, "Appeler")
    home.json("sync")
    ((title, todo),) = dav_account.todos("ObsiGate").items()
    assert (title, "DUE:20261013T070000Z" in todo.data) == ("Appeler Marie", True)

    todo.complete()
    home.json("sync")
    assert home.line(TASKS, "Appeler").startswith("- [x]")
    home.tick(TASKS, "Appeler", " ")
    home.sync()
    assert home.line(TASKS, "Appeler").startswith("- [ ]")
    assert "NEEDS-ACTION" in dav_account.todos("ObsiGate")["Appeler Marie"].data

    home.tick(TASKS, "Appeler")
    home.sync()
    assert dav_account.todos("ObsiGate") == {}


def test_an_event_with_no_attendees_finds_them_in_its_title_and_keeps_its_agenda(home, agenda):
    home.person("Marie Lefèvre")
    details = ("LOCATION:Salle 2", r"DESCRIPTION:Budget\nÉcrire à zp@example.com")
    agenda(
        event("Bruno / Marie", AT_TWO, *details), event("Fleurs pour Marie"), event("Marie : anniversaire")
    )
    home.sync()
    met, *others = stored(home)
    assert ([who.name for who in met.attendees], met.location) == (["Marie Lefèvre"], "Salle 2")
    assert met.agenda.startswith("Budget\nÉcrire à ") and "zp@" not in met.agenda
    assert [each.attendees for each in others] == [[], []]


def test_a_meeting_counts_as_contact_once_it_is_over(home, agenda):
    home.person("Marie Lefèvre")
    agenda(event("Déjeuner avec Marie", ":20261008T100000Z"), event("Café avec Marie"))
    for day in ("2026-10-08", "2026-10-12"):
        home.sync()
        assert home.json("people", "get", "Marie")[0]["last_interaction"] == day
        home.later(hours=6)


@pytest.mark.parametrize(
    ("title", "names"),
    [
        ("dej marie", ["Marie Lefèvre"]),
        ("Point budget avec marie lefevre", ["Marie Lefèvre"]),
        ("Call re: budget w/ Marie", ["Marie Lefèvre"]),
        ("Budget Review Marie", ["Marie Lefèvre"]),
        ("Copil Orion Marie", ["Marie Lefèvre"]),
        ("Catch Up With Marie And Pierre", ["Marie Lefèvre", "Pierre Roy"]),
        ("marie et pierre", ["Marie Lefèvre", "Pierre Roy"]),
        ("Review Marie Green", []),
        ("Concert Jean Marie", []),
        ("Messe Saint Pierre", []),
        ("Rue Pierre", []),
        ("expo marie curie", []),
        ("tailler la pierre", []),
    ],
)
def test_a_title_names_its_people_whatever_its_capitals(home, agenda, title, names):
    home.person("Marie Lefèvre")
    home.person("Pierre Roy")
    home.write("Projets/Orion.md", "")
    agenda(event(title))
    home.sync()
    assert [who.name for who in stored(home)[0].attendees] == names


def test_an_event_that_names_only_a_project_is_prepared(home, agenda):
    home.write("Projets/Orion.md", "- [ ] Relire le contrat\n")
    home.person("Marie Lefèvre")
    promise(home, "livrer la maquette Orion", due=9)
    promise(home, "rendre la perceuse")
    agenda(event("point orion"), event("Salon Orion", ";VALUE=DATE:20261012"))
    home.sync()
    (prep,) = [path for path in home.files() if "préparation" in path]
    assert "point orion" in prep and "Relire le contrat ([[Orion]])" in home.read(prep)
    assert "maquette" in home.read(prep) and "perceuse" not in home.read(prep)
