from datetime import datetime

import pytest

from obsigate.features.signals.places import find_place, reached

ALWAYS = (0, 24)


@pytest.mark.parametrize(
    ("text", "place", "weekdays", "hours"),
    [
        ("Doliprane 📍 Pharmacie", "pharmacie", "", ALWAYS),
        ("Colis 📍 [[Bureau de poste]] lun-ven 9h-18h30", "bureau poste", "01234", (9, 18.5)),
        ("Pain [lieu:: Marché, samedi matin]", "marche", "5", (5, 12)),
        (
            "Pain quand je passe à la boulangerie le mardi et le jeudi après 17h",
            "boulangerie",
            "13",
            (17, 24),
        ),
        ("Arroser dès que j’arrive chez moi en semaine entre 18h et 20h", "maison", "01234", (18, 20)),
        ("Quand je suis au bureau, imprimer le bail", "bureau", "", ALWAYS),
        ("Bins when I get home on weekends before 10am", "maison", "56", (0, 10)),
        ("Stamps next time I'm at the post office Mon to Fri 2-5pm", "post office", "01234", (14, 17)),
        ("Badge when I arrive at work from 9 to 5", "work", "", (9, 17)),
        ("Quand je passe à la pharmacie, prendre mon sirop", "pharmacie", "", ALWAYS),
        ("Quand je passe à la pharmacie prendre mon sirop", "pharmacie", "", ALWAYS),
        ("Huîtres 📍 Bord de mer", "bord mer", "", ALWAYS),
        ("Rendre le jeu quand je passe chez Sam", "sam", "", ALWAYS),
        ("When I get to the shop, buy sun cream and a sat nav", "shop", "", ALWAYS),
        ("Pain 📍 Marché les samedis à partir de 8h30", "marche", "5", (8.5, 24)),
        ("Swim 📍 Pool Mon, Wed 7-9pm", "pool", "02", (19, 21)),
        ("Swim 📍 Pool Sat until 2:30 PM", "pool", "5", (0, 14.5)),
        ("Colis 📍 Relais 24", "relais 24", "", ALWAYS),
    ],
)
def test_a_clause_gives_a_place_days_and_hours(text, place, weekdays, hours):
    clause = find_place(text)
    assert (clause.place, clause.weekdays) == (place, set(map(int, weekdays)))
    assert clause.minutes == (hours[0] * 60, hours[1] * 60)


@pytest.mark.parametrize("text", ["Passer à la pharmacie", "Call when I get time", "Lire quand je suis prêt"])
def test_other_tasks_name_no_place(text):
    assert find_place(text) is None


def test_hours_may_span_midnight():
    clause = find_place("Taxi 📍 Gare 22h-2h")
    assert [clause.holds("Gare", datetime(2026, 10, 12, hour)) for hour in (1, 12, 23)] == [True, False, True]


def fired(home):
    with home.engine() as engine:
        return [reminder.text for reminder in reached(engine.read())]


def test_a_reminder_fires_once_when_place_day_and_hour_all_hold(home, signals):
    home.write("Courses.md", "- [ ] Doliprane 📍 Pharmacie mar-ven 9h-18h\n- [x] Sirop 📍 Pharmacie\n")
    for place, hours in (("Pharmacie", 0), ("Pharmacie", 22), ("Gare", 2)):
        home.later(hours=hours)
        signals.pipe({"place": place})
        assert fired(home) == []
    signals.pipe({"place": "Pharmacie", "at": "2026-10-13T09:05"})
    signals.pipe({"_type": "transition", "event": "leave", "desc": "Pharmacie", "tst": "2026-10-13T10:00"})
    assert fired(home) == []
    signals.pipe({"_type": "transition", "event": "enter", "desc": "Pharmacie", "tst": "2026-10-13T10:00"})
    assert fired(home) == ["Doliprane (Pharmacie)"]
    home.later(days=1)
    home.append("Courses.md", "- [ ] Pain\n")
    signals.pipe({"place": "Pharmacie"})
    assert fired(home) == []
