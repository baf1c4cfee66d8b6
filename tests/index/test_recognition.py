import gzip
import json
import shutil
import unicodedata
from datetime import date, time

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
        ("Projets/README.md", "", None, None),
        ("Réseau/Marie.md", front("type: Contact"), "person", None),
        ("Réseau/Marie.md", front("FN: Marie Roy"), "person", None),
        ("Réseau/Marie.md", front("iCloudVCard: '{}'"), "person", None),
        ("Réseau/p Marie.md", front("s_id: c1", "s_name: Marie", "s_synced: 2026-01-05"), "person", None),
        ("Lectures/@durandMarees2019.md", "", None, None),
        ("Lectures/@Les marées.md", front("citekey: marees"), None, None),
        ("Lectures/@durandLesMarees.md", "", None, None),
        ("@maison.md", "", None, None),
        ("@MarieRoy.md", "", "person", None),
        ("pages/people___Marie.md", "", "person", None),
        ("Réseau/p Marie.md", front("id: c1", "name: Marie", "email_1: m@x.example"), "person", None),
        ("Réseau/Da Mario.md", front("FN: Da Mario", "KIND: org"), None, None),
        ("Jours/Lundi.md", front("journal: Daily", "journal-date: 2026-10-12"), "daily", DAY),
        ("Vrac/2026-10-12 Call with Ana.md", "", "meeting", DAY),
        ("daily.journal.2026.10.12.md", "", "daily", DAY),
        ("Journal du 12 octobre 2026.md", "", "daily", DAY),
        ("Journal/2026/10-Octobre/12 lundi.md", "", "daily", DAY),
        ("Journal/2026/26-10-12.md", "", "daily", DAY),
        ("2026-10-12_Mon_W42.md", "", "daily", DAY),
        ("1-1s/2026-10-12 Ana.md", "", "meeting", DAY),
        ("Calls/2026-10-12 Acme.md", "", "meeting", DAY),
        ("People/People MOC.md", "", None, None),
        ("People/Sans titre 1.md", "", None, None),
        ("Person template.md", front("type: person"), None, None),
        ("People/Ana Roy/Ana Roy.md", "", "person", None),
        ("People/Ana Roy/Gift ideas.md", "", None, None),
        ("Projets/Dashboard des ventes.md", "", "project", None),
        ("Meetings/Board meeting.md", "", "meeting", None),
        ("Acme/2026-10-12 Cadrage.md", "Beau temps.\n\n## Ordre du jour\n- budget", "meeting", DAY),
        ("1-1s/Ana Roy.md", "## 2026-10-12\n- budget", None, None),
        ("Meetings/Meeting 12.md", "", "meeting", None),
        ("Meetings/Meeting 2026-10-12 .md", "", "meeting", DAY),
        ("Meetings/README.md", "", None, None),
        ("Club/Comptes-rendus/cr20261012.md", "", "meeting", DAY),
        ("Club/PV du 12 octobre 2026.md", "", "meeting", DAY),
        ("Club/Bureau.md", "**Date :** 12/10/2026\n\n**Présent·es :** Ana, Léo", "meeting", DAY),
        ("Club/Budget.md", "# Budget meeting, Oct 12, 2026", "meeting", DAY),
        ("Club/2026-10-12.md", "# Board minutes\n\n## Attendees\n\n- Ana Roy", "meeting", DAY),
        ("Team meetings/2026/Oct 12.md", "", "meeting", DAY),
        ("Sync/Budget.md", front("granola_id: x", "created: 2026-10-11T22:30:00.000Z"), "meeting", DAY),
        ("Sync/Budget-transcript.md", front("granola_id: x", "type: transcript"), None, None),
        ("Meetings/Budget.md", front("date: 2026-10-12", "created: 2026-10-01"), "meeting", DAY),
        ("Web/How to run a meeting.md", front("date: 2026-10-12"), None, DAY),
        ("Sport/2026-10-12 Run of 40 minutes.md", "", None, DAY),
        ("Essays/Time.md", front("date: 2026-10-12") + "## Present\nIt is all that we ever get.", None, DAY),
        ("Daily/2026-10-12.md", "# Meeting\nAttendees: Ana", "daily", DAY),
        ("journals/2026_10_12.md", "", "daily", DAY),
        ("Vrac/2026-10-12-Monday.md", "", "daily", DAY),
        ("Vrac/lundi 12 octobre 2026.md", "", "daily", DAY),
        ("Journal/2026-10-12 Retour de Lyon.md", "", "daily", DAY),
        ("Jour 3.md", front("journal-section: day", "journal-start-date: 2026-10-12"), "daily", DAY),
        ("Zettel/202610121030.md", "", None, DAY),
        ("Vrac/12 octobre.md", "", None, None),
        ("2026-W42.md", "", "weekly", DAY),
        ("Bilans/Semaine 42 2026.md", "", "weekly", DAY),
        ("Weekly/2026-10-12.md", "", "weekly", DAY),
        ("Bilan.md", front("tags: [weekly]", "date: 2026-10-12"), "weekly", DAY),
        ("Journal/Week 42/2026-10-12.md", "", "daily", DAY),
        ("Essai.md", front("date: 2026-10-12", "participants: 120") + "Participants: 120", None, DAY),
        ("Club/Bureau.md", "Date\xa0:\xa012\xa0octobre\xa02026\nPrésents\xa0:\xa0Ana\xa0Roy", "meeting", DAY),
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


@pytest.mark.parametrize(
    ("plugin", "data", "path", "text"),
    [
        ("periodic-notes", {"weekly": {"enabled": True, "format": "gggg.ww"}}, "2026.42.md", ""),
        (
            "calendar",
            {"weeklyNoteFolder": "Revues", "weeklyNoteFormat": "YYYY-MM-DD"},
            "Revues/2026-10-12.md",
            "",
        ),
        (
            "journals",
            {"journals": {"Travail": {"name": "Travail", "write": {"type": "week"}}}},
            "Bilan.md",
            front("journal: Travail", "journal-date: 2026-10-12"),
        ),
    ],
)
def test_weekly_notes_follow_the_plugins_settings(indexed, plugin, data, path, text):
    index = indexed({path: text, f".obsidian/plugins/{plugin}/data.json": data})
    assert [(note.path, note.day) for note in index.notes("weekly")] == [(path, DAY)]


@pytest.mark.parametrize(
    ("lines", "start"),
    [
        (["date: 2026-10-11", "start: 2026-10-11T22:30:00.000Z"], time(0, 30)),
        (["date: 2026-10-12T08:00:00-04:00"], time(14)),
        (["date: 2026-10-12", "time: 2:30 PM"], time(14, 30)),
        (["date: 2026-10-12", "heure: 14h"], time(14)),
        (["date: 2026-10-11", "time: 11:30 PM UTC"], time(1, 30)),
        (["date: 2026-10-12", "time: 8:30 AM EST"], time(14, 30)),
        (["date: Mon, 12 Oct 2026 12:30:00 GMT"], time(14, 30)),
        (["date: October 12, 2026 7:30 AM (UTC-5)"], time(14, 30)),
        (["date: 2026-10-12", "time: 12:30Z"], time(14, 30)),
        (["date: 2026-10-12 8:30 America/New_York"], time(14, 30)),
        (["date: Mon, 12 Oct 2026 08:30:00 -0400"], time(14, 30)),
        (["date: 20261012T123000Z"], time(14, 30)),
        (["date: 12 octobre 2026", "heure: 9h15"], time(9, 15)),
        (["date: 2026-10-12T00:00:00.000Z"], None),
    ],
)
def test_a_meeting_starts_at_the_users_own_time(indexed, lines, start):
    note = indexed({"Meetings/Call.md": front(*lines)}).note("Meetings/Call.md")
    assert (note.day, note.time) == (DAY, start)


def test_a_folder_that_looks_like_people_is_read_so_once_approved(indexed):
    people = {
        "Base/Fiches/Ana Roy.md": front("company: Acme"),
        "Base/Fiches/Paul Wit.md": "",
        "Base/Fiches/Xolo de Wit.md": "Role: chef",
    }
    books = {"Base/Livres/Deep Work.md": front("author: X"), "Base/Livres/Moby Dick.md": ""}
    index = indexed({**people, **books, "Base/Fiches/Fiches.md": ""})
    assert index.likely_folders() == [("Base/Fiches", "person", list(people))]
    indexed.approved["Base/Fiches"] = "person"
    assert [note.path for note in indexed({}).notes("person")] == list(people)
    assert index.likely_folders() == []


def test_a_dated_section_of_a_persons_note_is_an_interaction(indexed):
    log = "## Oct 9, 2025 - catch-up\nTalked about Léo.\n\n## 2025-11-03\n\n## Family\nMarried to Zoé."
    index = indexed({"People/Ana Roy.md": log})
    found = {
        key: [each.day for each in index.mentions([key], date.max, 9)] for key in ("ana roy", "leo", "zoe")
    }
    assert found == {"ana roy": [date(2025, 10, 9)], "leo": [date(2025, 10, 9)], "zoe": []}


@pytest.mark.parametrize(
    "rule",
    [
        "Privé",
        "privé/",
        "Privé/*",
        "Privé/**",
        "/Privé",
        "./Privé/",
        "Privé\\",
        "**/Privé/**",
        "Pri*",
        "{root}/Privé/",
    ],
)
def test_an_exclusion_is_understood_in_its_ordinary_spellings(indexed, rule):
    indexed.write({"Privé/a.md": "", "Privé/Santé/b.md": "", "Travail/c.md": ""})
    index = indexed.reopen(exclude=rule.format(root=indexed.root))
    assert ([note.name for note in index.notes()], indexed.problems()) == (["c"], [])
    assert index.is_excluded("Privé/gone.md")


def test_an_exclusion_that_matches_nothing_is_reported_until_it_does(indexed):
    indexed.write({"Travail/Privé/a.md": "", "b.draft.md": ""})
    index = indexed.reopen(exclude=["Privé/*", "*.draft.md"])
    assert ["Privé/* matches no file" in str(problem) for problem in index.problems()] == [True]
    indexed.write({"Privé/c.md": ""})
    index.refresh(["Privé/c.md"])
    assert indexed.problems() == []


def test_a_day_past_the_calendars_end_is_no_day(indexed):
    index = indexed({".obsidian/daily-notes.json": {"format": "YYYY-DDDD"}, "9999-999.md": ""})
    assert index.note("9999-999.md").kind is None


def test_templates_drawings_and_excluded_files_are_skipped_but_can_be_linked_to(indexed):
    skipped = ["🧩 Modèles/a.md", "Gabarits/b.md", "Jour.md", "privé/c.md", "d.draft.md", "e.excalidraw.md"]
    skipped.append("logseq/bak/pages/g.md")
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
    assert [note.name for note in index.templates()] == ["b", "Jour", "a"]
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
        ("Maison", "- [ ] Peindre #todo", False),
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
        ("tasks-demo", {"notes": 198, "person": 0, "daily": 5, "meeting": 0, "project": 0}),
    ],
)
def test_real_vaults_need_no_settings(indexed, name, counts):
    shutil.unpack_archive(DATA / "vaults" / f"{name}.tar.gz", indexed.root)
    assert indexed({}).counts() == counts
    assert indexed.problems() == []


@needs_shared_data
def test_real_minutes_are_meetings_under_their_own_paths(indexed):
    with gzip.open(DATA / "real" / "minutes.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = {f"{n:02}/{row['path']}": row for row in map(json.loads, lines) for n in [len(row["source"])]}
    meetings = indexed({path: row["text"] for path, row in rows.items()}).notes("meeting")
    missed = set(rows) - {note.path for note in meetings}
    assert [path.split("/")[2] for path in missed] == ["actualites"]  # a news post about a general meeting
