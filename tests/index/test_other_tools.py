"""Tasks as TaskNotes, Kanban, Day Planner, Reminder and Logseq write them."""

from datetime import date, datetime

import pytest

from obsigate.vault.tasks import with_status

DAY = date(2026, 10, 12)
TASK_NOTE = """---
status: in-progress
due: 2026-10-11T22:30:00Z
projects: ["[[Grenier]]"]
tags: [task]
reminders:
  - {id: a, type: relative, relatedTo: due, offset: -PT15M}
---
"""


def test_a_task_note_is_a_task_of_its_project(indexed):
    index = indexed({"Projets/Grenier.md": "", "Projets/Louer une benne.md": TASK_NOTE})
    (task,) = index.project_tasks("Projets/Grenier.md")
    assert (task.description, task.open, task.due) == ("Louer une benne", True, DAY)
    assert task.reminder == datetime(2026, 10, 12, 0, 15)
    assert [note.name for note in index.notes("project")] == ["Grenier"]
    ticked = TASK_NOTE.replace(task.raw, with_status(task.raw, True, index.vault.settings))
    assert [task.done for task in indexed({task.path: ticked}).tasks()] == [True]


def test_task_notes_follow_the_plugins_settings(indexed):
    data = {
        "taskIdentificationMethod": "property",
        "taskPropertyName": "genre",
        "taskPropertyValue": "tâche",
        "fieldMapping": {"status": "état", "due": "pour"},
        "customStatuses": [{"value": "fini", "isCompleted": True}],
    }
    note = "---\ngenre: tâche\nétat: {}\npour: 2026-10-12\n---\n"
    files = {"a.md": note.format("prêt"), "b.md": note.format("fini"), "c.md": TASK_NOTE}
    index = indexed({".obsidian/plugins/tasknotes/data.json": data, **files})
    assert [(task.path, task.open, task.due) for task in index.tasks()] == [
        ("a.md", True, DAY),
        ("b.md", False, DAY),
    ]


def test_kanban_cards_have_their_dates_and_end_in_a_finished_lane(indexed):
    board = """---
kanban-plugin: board
---
## En cours
- [ ] Poncer @{10/12/2026} @@{2:30 pm}
- [ ] Vernir @[[2026-10-12]]
- [ ] Écrire à @[[Marie]]
## Terminé
- [ ] Mesurer @{10/12/2026}

%% kanban:settings
{"date-format":"MM/DD/YYYY"}
%%
"""
    assert [(t.description, t.due, t.reminder) for t in indexed({"b.md": board}).tasks(open=True)] == [
        ("Poncer", DAY, datetime(2026, 10, 12, 14, 30)),
        ("Vernir", DAY, None),
        ("Écrire à @[[Marie]]", None, None),
    ]


def test_a_time_block_is_scheduled_on_the_day_of_its_note(indexed):
    index = indexed({"2026-10-12.md": "- [ ] 10:00 - 11:00 Poncer\n- [ ] Vernir", "a.md": "- [ ] 9:00 Laver"})
    assert [task.description for task in index.tasks(scheduled=(DAY, DAY))] == ["10:00 - 11:00 Poncer"]


@pytest.mark.parametrize(
    ("written", "recurring"), [("(@2026-10-12 14:30 🔁every week)", True), ("⏰ 2026-10-12 2:30 PM", False)]
)
def test_a_reminder_may_recur_or_say_pm(indexed, written, recurring):
    (task,) = indexed({"a.md": f"- [ ] Arroser {written}"}).tasks()
    assert (task.description, task.reminder) == ("Arroser", datetime(2026, 10, 12, 14, 30))
    assert task.recurring is recurring


def test_logseqs_tasks_count_in_a_logseq_graph_only(indexed):
    page = "- LATER [#A] Poncer\n  DEADLINE: <2026-10-12 Mon>\n\t- DONE Mesurer\n"
    assert indexed({"pages/a.md": page}).tasks() == []
    index = indexed({"logseq/config.edn": "{}"})
    tasks = index.tasks()
    assert [(t.description, t.open, t.due) for t in tasks] == [
        ("Poncer", True, DAY),
        ("Mesurer", False, None),
    ]
    assert [with_status(t.raw, t.open, index.vault.settings) for t in tasks] == [
        "- DONE [#A] Poncer",
        "\t- TODO Mesurer",
    ]
