import pytest

from tests.harness import APPROVALS, COMMITMENTS, INSIGHTS, PEOPLE, TASKS, TODAY


def open_tasks(home):
    home.sync()
    return [task["path"] for task in home.json("tasks", "list")]


def test_a_task_rolled_over_is_one_task_and_is_done_when_its_last_copy_is(home):
    for day in (9, 10, 11):
        home.write(f"Journal/2026-10-{day:02}.md", "- [ ] Rendre la scie à [[Karim Haddad]] 📅 2026-10-10\n")
    assert open_tasks(home) == ["Journal/2026-10-11.md"]
    assert [home.read(page).count("Rendre la scie") for page in (TODAY, COMMITMENTS, PEOPLE)] == [1, 1, 1]
    home.replace("Journal/2026-10-11.md", "[ ]", "[x]")
    assert open_tasks(home) == []
    assert "Rendre la scie" not in home.read(COMMITMENTS) + home.read(PEOPLE)


@pytest.mark.parametrize(
    ("path", "task"),
    [("Journal/2026-10-09.md", "Appeler la banque 📅 2026-10-30"), ("Maison.md", "Appeler la banque")],
)
def test_the_same_words_are_no_copy_of_a_task_for_later_or_of_another_kind_of_note(home, path, task):
    home.write(path, f"- [ ] {task}\n")
    home.daily("- [x] Appeler la banque")
    assert open_tasks(home) == [path]


def test_a_waiting_task_ages_from_its_first_copy_and_a_tick_adds_a_task_to_chase_it(home):
    for day in ("09-25", "10-09"):
        home.write(f"Journal/2026-{day}.md", "- [ ] Plans du géomètre #waiting\n")
    home.write("Journal/2026-10-08.md", "- [ ] Colis #attente\n")
    home.sync()
    (insight,) = home.json("insights", "list")
    assert (insight["detector"], insight["object"]) == ("waiting_too_long", "Plans du géomètre")
    home.tick(INSIGHTS, "Plans du géomètre")
    home.sync()
    assert "#" not in home.line(TASKS, "Relancer : Plans du géomètre")


@pytest.mark.parametrize("marker", ["TODO", "DOING", "LATER"])
def test_a_logseq_marker_gives_a_card_then_a_task(home, marker):
    home.daily(f"- {marker} rappeler le garage")
    home.sync()
    home.tick(APPROVALS, "Tâche : rappeler le garage")
    home.sync()
    assert home.line(TASKS, "garage").startswith("- [ ] rappeler le garage ^og-")


def test_in_a_logseq_graph_a_marker_is_a_task_already(home):
    home.write("logseq/config.edn", "{}")
    home.daily("- LATER rappeler le garage\n- DONE vider la cave")
    assert (len(open_tasks(home)), home.cards()) == (1, [])


def test_a_repeat_goes_from_the_line_to_its_card_and_to_the_task(home):
    home.daily("- TODO sortir les poubelles tous les mardis")
    home.sync()
    home.replace(APPROVALS, "every week on Tuesday", "every week on Wednesday")
    home.tick(APPROVALS, "sortir les poubelles")
    home.sync()
    assert "sortir les poubelles 🔁 every week on Wednesday 📅 2026-10-13" in home.read(TASKS)


def test_a_task_retyped_with_another_capital_is_a_copy(home):
    home.write("Journal/2026-10-11.md", "- [ ] Réserver le train 📅 2026-10-11\n")
    home.sync()
    note = home.daily("- [ ] réserver le train 📅 2026-10-11")
    assert open_tasks(home) == [note] and len(home.items(TODAY, "le train")) == 1


def test_a_promise_that_is_a_task_already_is_one_more_source_of_it(home):
    home.person("Marie Lefèvre", obsigate="historique")
    home.write("Liste.md", "- [ ] Envoyer le devis à Marie 📅 2026-10-16\n")
    home.daily("Je vais envoyer le devis à Marie vendredi.")
    home.sync()
    assert home.cards() == []
    assert "([[Liste]])\n    - Aussi dans [[2026-10-12]]\n" in home.read(COMMITMENTS)
    assert "Dans mes tâches\n\n- Envoyer le devis à Marie" in home.read("Personnes/Marie Lefèvre.md")
    home.json("erase", "person", "Marie Lefèvre", "--yes")
    assert "Marie" not in str(home.json("export")["cards"])


def test_a_commitment_has_the_project_of_any_of_its_sources(home):
    home.write("Projets/Atlas.md", "")
    home.write("Journal/2026-10-11.md", "Karim va m'envoyer le planning jeudi.\n")
    home.sync()
    home.json("cards", "approve", home.cards()[0]["id"])
    home.write("Réunions/2026-10-12 Point Atlas.md", "Karim va m'envoyer le planning jeudi.\n")
    home.sync()
    assert len(home.commitments("--project", "Atlas")) == len(home.commitments()) == 1


def test_a_running_daemon_shows_a_task_as_it_now_stands(home):
    path = "Maison.md"
    with home.engine() as engine:
        for text, shown in (
            ("- [ ] Peindre la grille 📅 2026-10-12\n", "Peindre"),
            ("Au jardin :\n\n- [ ] Poncer la grille 📅 2026-10-12\n", "Poncer"),
            ("Au jardin : rien.\n", None),
        ):
            home.write(path, text)
            engine.run_pass("daemon", [path])
            week = home.read("Assistant/Semaine.md")
            assert [verb for verb in ("Peindre", "Poncer") if verb in week] == [shown] * bool(shown)
