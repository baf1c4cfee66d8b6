import json
from datetime import datetime

import pytest

from obsigate.features.insights.idle import HABIT_BROKEN
from obsigate.features.insights.owed import cadence
from tests.harness import COMMITMENTS, INBOX, INSIGHTS, TASKS
from tests.insights.vaults import aged, counts, day, insights, promise

PROJECT = "Projets/Refonte.md"


def test_a_commitment_is_raised_two_days_past_due_and_a_deleted_line_never_comes_back(home):
    promise(home, "envoyer le devis", due=0)
    home.later(days=1)
    assert insights(home) == []
    home.later(days=1)
    home.sync()
    assert home.line(INSIGHTS, "devis").startswith(
        "- [ ] **envoyer le devis** ([[Engagements]]) : promis à Marie Lefèvre pour le lundi 12 octobre."
    )
    home.delete(INSIGHTS, "devis")
    home.sync()
    home.replace(COMMITMENTS, "2026-10-12", "2026-10-13")
    home.later(days=5)
    home.sync()
    assert "devis" not in home.read(INSIGHTS)
    assert counts(home, "commitment_overdue") == (1, 0, 1, 0)


def test_a_tick_on_what_i_owe_adds_a_task_and_an_untick_takes_it_back(home):
    promise(home, "envoyer le devis", due=-3)
    home.tick(INSIGHTS, "devis")
    home.sync()
    assert home.line(TASKS, "devis").startswith("- [ ] Pour Marie Lefèvre : envoyer le devis")
    assert "→ [[Tâches]]" in home.line(INSIGHTS, "devis")
    home.tick(INSIGHTS, "devis", " ")
    home.sync()
    assert "devis" not in home.read(TASKS)
    assert counts(home, "commitment_overdue") == (1, 0, 0, 0)


def test_an_insight_leaves_with_its_cause_which_counts_as_accepted(home):
    promise(home, "envoyer le devis", due=-3)
    home.tick(COMMITMENTS, "devis")
    home.sync()
    assert "~~" in home.line(INSIGHTS, "devis")
    home.later(days=2)
    home.sync()
    assert "devis" not in home.read(INSIGHTS)
    assert counts(home, "commitment_overdue") == (1, 1, 0, 0)


def test_an_undated_wait_is_raised_after_two_weeks(home):
    promise(home, "rendre le livre", direction="on_me_doit")
    promise(home, "prêter la perceuse")
    promise(home, "payer le loyer", due=40, direction="on_me_doit")
    home.later(days=13)
    assert insights(home) == []
    home.later(days=1)
    assert [(i["detector"], i["object"]) for i in insights(home)] == [("waiting_too_long", "rendre le livre")]


def test_what_is_promised_for_the_middle_of_a_month_is_awaited_from_then(home):
    home.person("Marie Lefèvre")
    home.daily("Marie va me rendre le livre mi-novembre.")
    home.sync()
    home.json("cards", "approve", home.cards()[0]["id"])
    home.later(days=42)
    assert insights(home) == []
    home.later(days=1)
    assert [each["detector"] for each in insights(home)] == ["waiting_too_long"]


def test_only_an_idle_project_with_no_open_task_is_raised(home):
    aged(home, PROJECT, "- [x] Maquette\n", 7)
    aged(home, "Projets/Récent.md", "Idée\n", 6)
    aged(home, "Projets/Suivi.md", "- [ ] Appeler\n", 30)
    aged(home, "Projets/Lié.md", "Idée\n", 30)
    aged(home, "Projets/Avancé.md", "Idée\n", 30)
    aged(home, "Projets/Fini.md", "---\nstatus: terminé\n---\n", 30)
    aged(home, "Projets/Oublié.md", "Idée\n", 91)
    aged(home, "Projets/Dossier/Dossier.md", "Idée\n", 30)
    aged(home, "Projets/Dossier/Notes.md", "Idée\n", 1)
    aged(home, "Projets/Cité.md", "Idée\n", 30)
    aged(home, "Projets/Promis.md", "Idée\n", 30)
    home.daily("- [ ] Lire pour [[Lié]]\n- [x] Plan de [[Avancé]]\n\nToute la matinée sur [[Cité]].")
    promise(home, "livrer [[Promis]]", due=20)
    assert [(i["detector"], i["object"]) for i in insights(home)] == [("project_no_next_action", "Refonte")]


@pytest.mark.parametrize(
    ("old", "new", "task"),
    [
        ("ici :", "ici :", "Définir la prochaine action pour [[Refonte]] ^og-"),
        ("ici :", "ici : appeler [[Karim Haddad]]", "appeler [[Karim Haddad]] ^og-"),
        ("ici :", "ici :choisir le thème, pour vendredi", "choisir le thème 📅 2026-10-16 ^og-"),
        ("[[Refonte]]** :", "[[Refonte]]** écrire le plan :", "écrire le plan ^og-"),
    ],
)
def test_a_tick_on_a_project_adds_the_action_typed_on_the_line(home, old, new, task):
    aged(home, PROJECT, "Un site plus simple.\n", 10)
    home.sync()
    home.replace(INSIGHTS, old, new)
    home.tick(INSIGHTS, "Refonte")
    home.sync()
    assert home.read(PROJECT).startswith(f"Un site plus simple.\n\n- [ ] {task}")
    assert "    - " not in home.read(INSIGHTS)

    home.tick(INSIGHTS, "Refonte", " ")
    home.sync()
    assert home.read(PROJECT) == "Un site plus simple.\n"
    assert len(insights(home)) == 1


def test_a_todo_note_is_stale_after_three_weeks_whatever_touches_its_file(home):
    aged(home, "À faire maison.md", "- [ ] Peindre\n", 21)
    aged(home, "Todo daté.md", "- [ ] Peindre 📅 2026-12-01\n- [ ] Arroser 🔁 every week\n", 30)
    aged(home, "Todo fini.md", "- [x] Peindre\n", 30)
    aged(home, f"Journal/{day(home, -30)}.md", "## À faire\n- [ ] Peindre\n", 30)
    assert insights(home) == []
    home.later(days=1)
    aged(home, "À faire maison.md", "- [ ] Peindre\n", 0)
    (stale,) = insights(home)
    assert (stale["detector"], stale["object"]) == ("stale_todo_note", "À faire maison")
    home.json("insights", "act", stale["id"])
    assert home.line(TASKS, "Revoir [[À faire maison]]")
    home.tick(TASKS, "Revoir")
    assert insights(home) == []


def test_a_refusal_follows_a_renamed_note(home):
    aged(home, PROJECT, "Idée\n", 10)
    home.json("insights", "dismiss", insights(home)[0]["id"])
    (home.vault / PROJECT).rename(home.vault / "Projets/Site.md")
    assert insights(home) == []


def move(home, line, *values):
    for value in values:
        home.write("Maison.md", line.format(value) + "\n")
        home.json("sync")


def test_three_later_dates_are_counted_even_if_the_index_is_deleted(home):
    move(home, "- [ ] Peindre 📅 2026-10-{}", 13, 14, 12, "xx", 15)
    assert insights(home) == []
    (home.state / "index.sqlite3").unlink()
    move(home, "- [ ] Peindre 📅 2026-10-{}", 20)
    (postponed,) = insights(home)
    assert (postponed["detector"], postponed["evidence"]) == ("task_postponed", "tâche reportée 3 fois")
    home.json("insights", "act", postponed["id"])
    assert home.line(TASKS, "Découper « Peindre » en étapes ([[Maison]])")


@pytest.mark.parametrize(
    "line",
    ["- [ ] Arroser 🔁 every day 📅 2026-10-{}", "- [ ] Arroser 📅 2026-10-{}\n- [x] Arroser 📅 2026-10-01"],
)
def test_a_recurrence_is_not_a_postponement(home, line):
    move(home, line, 13, 14, 15, 16, 17)
    assert insights(home) == []


def test_a_task_carried_between_daily_notes_is_postponed_unlike_a_template_task(home):
    home.write(".obsidian/daily-notes.json", json.dumps({"template": "Divers/Jour"}))
    home.write("Divers/Jour.md", "- [ ] Relire l’agenda\n")
    home.write("Modèles/Autre.md", "- [ ] Vider le bureau\n")
    for offset in range(-5, 1):
        lines = ["- [ ] Relire l'agenda", "- [ ] Vider le bureau", f"- [{'x' if offset == -5 else ' '}] Lire"]
        lines += ["- [ ] Appeler la banque"] * (offset >= -3) + ["- [ ] Ranger"] * (offset >= -2)
        home.write(f"Journal/{day(home, offset)}.md", "\n".join(lines))
    assert [(i["detector"], i["object"]) for i in insights(home)] == [("task_postponed", "Appeler la banque")]
    home.replace(f"Journal/{day(home, 0)}.md", "[ ] Appeler", "[x] Appeler")
    assert insights(home) == []


def test_a_copy_that_keeps_its_date_and_a_box_of_every_day_are_not_postponed(home):
    for offset in range(-12, 1):
        lines = ["Boire assez", "Sortir le chien"]
        lines += ["Étirements", "Réserver le train 📅 2026-10-20", "refaire passeport"] * (offset >= -4)
        home.write(f"Journal/{day(home, offset)}.md", "".join(f"- [ ] {line}\n" for line in lines))
    assert [each["object"] for each in insights(home)] == ["refaire passeport"]


@pytest.mark.parametrize(
    ("lines", "is_raised"),
    [
        ("- [ ] Read 20 pages", False),
        ("- [ ] Take my vitamins", False),
        ("- [ ] Promener le chien", False),
        ("- [ ] Pas d'écran après le dîner", False),
        ("- [ ] Jouer du piano #habitude", False),
        ("## Routine du matin\n\n- [x] Café\n- [ ] Jouer du piano", False),
        ("- **Habits**\n    - [ ] Play the piano", False),
        ("## Habits\n- [x] Coffee\n## To do\n- [ ] Tune the piano", True),
        ("- [ ] Prendre rendez-vous chez le vétérinaire", True),
    ],
)
def test_a_new_habit_that_is_never_ticked_is_no_postponed_task(home, lines, is_raised):
    home.write(f"Journal/{day(home, -9)}.md", "Rien.\n")
    for offset in range(-4, 1):
        home.write(f"Journal/{day(home, offset)}.md", f"{lines}\n")
    assert bool(insights(home, "task_postponed")) == is_raised


@pytest.mark.parametrize(
    ("line", "owed", "idle"),
    [
        ("Mesuré la cuisine.", None, ["Formation Rezé"]),
        ("Choisi le carrelage et les placards.", None, ["Formation Rezé"]),
        ("Bossé sur les supports de la formation.", None, ["Cuisine"]),
        ("Rien.", "le prix du carrelage", ["Formation Rezé"]),
        ("Déjeuné avec Karim. \nVidé les placards du bureau.", "le roman", ["Cuisine", "Formation Rezé"]),
    ],
)
def test_a_project_is_active_through_lines_and_commitments_that_are_about_it(home, line, owed, idle):
    aged(home, "Projets/Cuisine.md", "Carrelage, placards et évier, avec [[Karim Haddad]].\n", 20)
    aged(home, "Projets/Formation Rezé.md", "Deux jours pour les cadres.\n", 20)
    home.write(f"Journal/{day(home, -2)}.md", line)
    if owed:
        promise(home, owed, due=5, direction="on_me_doit", person="Karim")
    assert sorted(each["object"] for each in insights(home)) == idle


def test_a_project_is_active_through_its_meetings_and_its_commitments(home):
    for name in ("Refonte", "Atlas"):
        aged(home, f"Projets/{name}.md", "Idée\n", 30)
    home.write(f"Réunions/{day(home, -2)} Point.md", "---\nprojet: Atlas\n---\n")
    home.json("commitments", "close", promise(home, "livrer [[Refonte]]")[0]["id"])
    assert insights(home) == []
    home.later(days=7)
    evidence = {each["object"]: each["evidence"] for each in insights(home)}
    assert "12 octobre" in evidence["Refonte"] and "10 octobre" in evidence["Atlas"]


def test_a_task_that_names_a_frozen_person_is_left_alone(home):
    home.person("Karim Haddad", obsigate="frozen")
    for offset in range(-3, 1):
        home.write(f"Journal/{day(home, offset)}.md", "- [ ] Appeler Karim\n- [ ] Appeler Marie\n")
    assert [each["object"] for each in insights(home)] == ["Appeler Marie"]


def test_a_reminder_snoozed_three_times_becomes_a_plain_task(home):
    line = "- [ ] Appeler le 06 12 34 56 78 ⏰ 2026-10-12 {}:00 #tel"
    move(home, line, 11, 12, 13)
    assert insights(home) == []
    move(home, line, 14)
    assert [i["detector"] for i in insights(home)] == ["reminder_snoozed"]
    assert "34 56" not in home.read(INSIGHTS)
    home.tick(INSIGHTS, "Appeler")
    home.sync()
    assert home.read("Maison.md") == "- [ ] Appeler le 06 12 34 56 78 #tel\n"
    home.tick(INSIGHTS, "Appeler", " ")
    home.sync()
    assert home.read("Maison.md") == line.format(14) + "\n"
    assert len(insights(home)) == 1


PROPERTY = {"y": "true", "n": "false", "_": "", "?": "peut-être"}
FORMS = {
    "property": lambda value: f"---\nsport: {PROPERTY[value]}\n---\n",
    "field": lambda value: f"sport:: {PROPERTY[value].replace('true', 'oui')}\n",
    "checkbox": lambda value: f"- [{'x' if value == 'y' else ' '}] sport\n",
}


def broken_habits(home):
    with home.engine() as engine:
        ws, detector = engine.ws, HABIT_BROKEN
        ws.index.refresh()
        found = (detector.examine(ws, key, detector.threshold) for key in detector.objects(ws, 1))
        return [finding.label for finding in found if finding]


# One letter a day, up to today, a Thursday. A space is a day with no note.
@pytest.mark.parametrize(
    ("form", "days", "fires"),
    [
        ("property", "yyyyyn_", True),
        ("field", "yyyyy__", True),
        ("checkbox", "yyyyy__", True),
        ("property", "yy y?yyn_", True),
        ("property", "yyyyynnyyn_", True),  # weekdays only, and Wednesday was missed
        ("property", "yyyyynnyyyy", False),
        ("property", "yyyyynn    ", False),
        ("property", "yyyyn_", False),
        ("property", "yyyyyn", False),  # today is not over
        ("property", "yyyyyny", False),
        ("property", "yyyyy  _", False),
        ("property", "yyyyy??_", False),
        ("property", "nyyyyy__", False),  # this user writes no
    ],
)
def test_a_habit_is_broken_only_by_a_known_miss(home, form, days, fires):
    home.now = datetime(2026, 10, 15, 10)
    for offset, value in enumerate(days, 1 - len(days)):
        if value != " ":
            home.write(f"Journal/{day(home, offset)}.md", FORMS[form](value))
    assert broken_habits(home) == ["sport"] * fires


def test_the_end_of_a_symptom_is_no_broken_habit(home):
    for offset in range(-9, -2):
        home.write(f"Journal/{day(home, offset)}.md", f"migraine:: {'oui' if offset < -3 else 'non'}\n")
    assert broken_habits(home) == []


def test_the_inbox_is_raised_after_a_week_until_it_is_sorted(home):
    home.sync()
    home.append(INBOX, "\nUne idée de jardin\n")
    home.sync()
    home.later(days=6)
    assert insights(home) == []
    home.later(days=1)
    assert [i["evidence"] for i in insights(home, "inbox_aging")] == [
        "1 élément en attente depuis le lundi 12 octobre"
    ]
    home.replace(INBOX, "Une idée de jardin\n", "")
    assert insights(home) == []


def test_keeping_in_touch_counts_from_the_last_real_interaction(home):
    home.person("Marie Lefèvre", keep_in_touch="2 semaines")
    home.person("Karim Haddad", keep_in_touch=30)
    home.person("Léa Roy", keep_in_touch=7, obsigate="frozen")
    home.person("Paul Petit", keep_in_touch="souvent")
    home.write(f"Journal/{day(home, -15)}.md", "Déjeuné avec Marie, Karim, Léa et Paul.\n")
    home.daily("- [ ] Appeler [[Marie Lefèvre]]")
    assert [(i["detector"], i["object"]) for i in insights(home)] == [("keep_in_touch", "Marie Lefèvre")]
    home.daily("Café avec Marie.")
    assert insights(home) == []


@pytest.mark.parametrize(
    ("written", "days"),
    [
        *[
            (30, 30),
            ("45d", 45),
            ("2 weeks", 14),
            ("monthly", 30),
            ("Tous les trois mois", 90),
            ("1 an", 365),
        ],
        *[("every other week", 14), (True, None), (None, None), ("0", None), ("-3", None), ("", None)],
    ],
)
def test_cadences(written, days):
    assert cadence(written) == days


def test_three_a_detector_and_ten_in_all(home):
    for number in range(5):
        aged(home, f"Projets/P{number}.md", f"Idée {number}\n", 30)
        aged(home, f"Todo {number}.md", f"- [ ] Chose {number}\n", 30)
        home.person(f"Ami{'abcde'[number]} Roy", keep_in_touch=7)
        home.append(f"Journal/{day(home, -20)}.md", f"Vu [[Ami{'abcde'[number]} Roy]].\n")
    for offset in range(-11, -3):
        home.write(f"Journal/{day(home, offset)}.md", "".join(f"h{n}:: {offset < -4}\n" for n in range(5)))
    home.sync()
    names = [each["detector"] for each in insights(home)]
    assert sorted(map(names.count, set(names))) == [2, 2, 3, 3]
    assert len(home.items(INSIGHTS, "Ajouter")) == 10


def test_the_daemon_searches_at_night_but_lets_an_insight_go_at_once(home):
    aged(home, PROJECT, "Idée\n", 10)
    home.sync()
    aged(home, "Projets/Autre.md", "Autre idée\n", 10)
    home.append(PROJECT, "- [ ] Appeler\n")
    with home.engine() as engine:
        engine.run_pass("daemon")
    assert len(home.items(INSIGHTS, "- ~~")) == len(home.items(INSIGHTS)) == 1
    home.now = datetime(2026, 10, 13, 0, 0)
    with home.engine() as engine:
        engine.run_pass("daemon")
    assert home.line(INSIGHTS, "[[Autre]]")


def test_sync_searches_where_the_daemon_has_left_it_for_the_night(home):
    home.sync()
    aged(home, PROJECT, "Idée\n", 10)
    with home.engine() as engine:
        engine.run_pass("daemon")
    home.json("sync")
    assert home.line(INSIGHTS, "[[Refonte]]")


@pytest.mark.parametrize(("due", "days"), [(0, 2), (None, 14)])
def test_a_tick_on_what_i_am_owed_offers_a_follow_up(home, due, days):
    promise(home, "rendre le livre", due=due, direction="on_me_doit")
    home.later(days=days)
    home.sync()
    for mark, kinds in (("x", ["followup"]), (" ", []), ("x", ["followup"])):
        home.tick(INSIGHTS, "livre", mark)
        home.sync()
        assert [card["kind"] for card in home.cards()] == kinds


def test_what_has_its_follow_up_is_not_also_an_insight(home):
    promise(home, "rendre le livre", due=-2, direction="on_me_doit")
    assert len(insights(home)) == 1
    home.later(days=1)
    assert insights(home) == [] and counts(home, "commitment_overdue") == (1, 0, 0, 0)
    home.json("cards", "reject", home.cards()[0]["id"])
    assert insights(home) == []


def test_thresholds_are_settings_and_a_wrong_name_is_reported(home):
    aged(home, PROJECT, "Idée\n", 3)
    home.configure(insights={"thresholds": {"project_no_next_action": 3, "projets": 1}})
    (warning,) = home.sync(warnings=True)["warnings"]
    assert "projets" in warning["message"]
    assert len(insights(home)) == 1


def test_an_unknown_id_or_name_is_an_error(home):
    assert home.json("insights", "act", "nope", status=1)["error"]["code"] == "unknown_insight"
    assert home.json("detectors", "reset", "nope", status=1)["error"]["code"] == "unknown_detector"
