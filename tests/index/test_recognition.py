import shutil
import unicodedata
from datetime import date

import pytest

from tests.shared_data import DATA, needs_shared_data

DAY = date(2026, 10, 12)


def front(*lines):
    return "\n".join(["---", *lines, "---", ""])


@pytest.mark.parametrize(
    ("path", "text", "kind", "day"),
    [
        ("People/Marie.md", "", "person", None),
        ("02 👤 GENS/Amis/Marie.md", "", "person", None),
        ("@Marie.md", "", "person", None),
        ("Marie.md", front("Type: Personne"), "person", None),
        ("Marie.md", front('categories: ["[[People]]"]'), "person", None),
        ("Marie.md", front("tags: [type/person]"), "person", None),
        ("Marie.md", front("tags: famille, personne"), "person", None),
        ("Marie.md", "#person/famille", "person", None),
        ("Marie.md", "type:: [[Personne]]", "person", None),
        ("People/People.md", "", None, None),
        ("Idées.md", "`#person`\n\n```\n #person\n```", None, None),
        ("Idées.md", "- [ ] Trier #people [type:: person]", None, None),
        ("Vrac/2026-10-12.md", "#meeting #person", "daily", DAY),
        ("2026-02-30.md", "", None, None),
        ("Réunions/2026-10-12.md", "", "meeting", DAY),
        (unicodedata.normalize("NFD", "🗓️ RÉUNIONS/Point 12-10-2026.md"), "", "meeting", DAY),
        ("Point.md", front("type: réunion", "date: 2026-10-12T14:00"), "meeting", DAY),
        ("Point.md", front("tags: [meeting]", "date: [[2026-10-12]]"), "meeting", DAY),
        ("Point.md", front("type: meeting", "Date: 12 octobre 2026"), "meeting", DAY),
        ("Point.md", "#réunion\n\ndate:: 2026-10-12", "meeting", DAY),
        ("Meetings/Point.md", front("date: bientôt"), "meeting", None),
        ("Projets/Site/Réunions/2026-10-12 Point.md", "", "meeting", DAY),
        ("Projets/Site.md", front("status: actif"), "project", None),
        ("Site.md", front("type: project", "status: not done"), "project", None),
        ("Projets/Site.md", front("statut: Terminée"), None, None),
        ("Projets/Site.md", "Status:: ⏸️ on-hold", None, None),
        ("Projets/Site.md", "- [x] Devis [status:: done]", "project", None),
        ("Projets/Archives/Site.md", "", None, None),
        ("Note.md", "#projet/site", None, None),
        ("Assistant/Réunions/2026-10-12 Point - préparation.md", "", None, None),
    ],
)
def test_what_a_note_is(indexed, path, text, kind, day):
    note = indexed({path: text}).note(unicodedata.normalize("NFC", path))
    assert (note.kind, note.day) == (kind, day)


@pytest.mark.parametrize(
    ("settings", "path"),
    [
        ({"daily-notes.json": {"folder": "Journal", "format": "DD-MM-YYYY"}}, "journal/12-10-2026.md"),
        ({"daily-notes.json": {"format": "dddd Do MMMM YYYY"}}, "lundi 12 octobre 2026.md"),
        (
            {"daily-notes.json": {"format": "YYYY/MM-MMMM/[Daily Notes]/YYYY-MM-DD-dddd"}},
            "2026/10-October/Daily Notes/2026-10-12-Monday.md",
        ),
        (
            {
                "daily-notes.json": {"format": "YYMMDD"},
                "plugins/periodic-notes/data.json": {"daily": {"enabled": True, "format": "YYYY.MM.DD"}},
            },
            "2026.10.12.md",
        ),
    ],
)
def test_daily_notes_follow_the_vaults_settings(indexed, settings, path):
    index = indexed({path: "", **{f".obsidian/{name}": content for name, content in settings.items()}})
    assert [(note.path, note.day) for note in index.notes("daily")] == [(path, DAY)]


def test_a_day_past_the_calendars_end_is_no_day(indexed):
    index = indexed({".obsidian/daily-notes.json": {"format": "YYYY-DDDD"}, "9999-999.md": ""})
    assert index.note("9999-999.md").kind is None


def test_templates_drawings_and_excluded_files_are_skipped_but_can_be_linked_to(indexed):
    skipped = ["🧩 Modèles/a.md", "Gabarits/b.md", "Jour.md", "privé/c.md", "d.draft.md", "e.excalidraw.md"]
    index = indexed(
        {
            **dict.fromkeys([*skipped, ".trash/f.md", "Marie.md"], front("type: person")),
            "Dessin.md": front("excalidraw-plugin: parsed"),
            ".obsidian/templates.json": {"folder": "Gabarits"},
            ".obsidian/daily-notes.json": {"template": "Jour"},
            ".obsidian/app.json": {"userIgnoreFilters": ["Privé/", r"/\.draft\./", "/(/"]},
        }
    )
    assert [note.path for note in index.notes()] == ["Marie.md"]
    assert index.resolve("c", "Marie.md") == "privé/c.md"
    assert index.resolve("f", "Marie.md") is None


def test_signs_can_be_configured(indexed):
    indexed({"Cercle/Marie.md": "", "People/Zoé.md": "", "Point.md": "#cr", "Secret/a.md": ""})
    index = indexed.reopen(person={"folders": ["Cercle"]}, meeting={"types": ["cr"]}, exclude=["Secret/"])
    kinds = {note.name: note.kind for note in index.notes()}
    assert kinds == {"Marie": "person", "Zoé": None, "Point": "meeting"}


def test_a_projects_folder_is_one_project_with_the_tasks_in_it_or_linking_to_it(indexed):
    index = indexed(
        {
            "Projets/Site/Budget.md": "- [ ] Chiffrer",
            "Projets/Site/Site.md": "",
            "Ailleurs.md": "- [ ] Relire [[Budget]]\n- [ ] Lancer [[site#Plan|le site]]\n- [ ] Autre",
        }
    )
    assert [note.path for note in index.notes("project")] == ["Projets/Site/Site.md"]
    assert [task.text.split()[0] for task in index.project_tasks("Projets/Site/Site.md")] == [
        "Relire",
        "Lancer",
        "Chiffrer",
    ]
    (indexed.root / "Projets/Site/Site.md").unlink()
    assert [note.name for note in indexed({}).notes("project")] == ["Budget"]
    assert indexed({"Projets/Site/Plan.md": front("status: terminé")}).notes("project") == []


@pytest.mark.parametrize(
    ("name", "text", "todo"),
    [
        ("À faire", "- [ ] Peindre", True),
        ("TODO maison", "Peindre le mur", True),
        ("Maison", "#todo\n\n- [ ] Peindre", True),
        ("Maison", front("status: to-do") + "Peindre", True),
        ("Maison", front("title: Choses à faire") + "- [ ] Peindre", True),
        ("Maison", "## 📌 À FAIRE\n### Salon\n- [ ] Peindre", True),
        ("Maison", "## To do\n- [x] Peindre\n\n## Idées\n- [ ] Piscine", False),
        ("Todo", "- [x] Peindre\n- [-] Poncer\n- [ ] ", False),
        ("Todo", "- ~~Peindre~~", False),
        ("What to do in Kyoto", "Temples", False),
        ("Code", "```sh\n# todo\nls\n```\nTexte", False),
    ],
)
def test_a_todo_note_says_so_and_has_something_open(indexed, name, text, todo):
    assert bool(indexed({f"{name}.md": text}).todo_notes()) is todo


@needs_shared_data
@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("kepano", {"notes": 51, "person": 3, "daily": 2, "meeting": 1, "project": 1}),
        ("tasks-demo", {"notes": 198, "person": 0, "daily": 4, "meeting": 0, "project": 0}),
    ],
)
def test_real_vaults_need_no_settings(indexed, name, counts):
    shutil.unpack_archive(DATA / "vaults" / f"{name}.tar.gz", indexed.root)
    assert indexed({}).counts() == counts
    assert indexed.problems() == []
