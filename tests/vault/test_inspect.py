NOTE = """---
type: réunion
date: 2026-10-12
phone: 0639981234
---
# Point

Vu [[marie lefèvre#Suivi|Marie]] (marie@example.org) #suivi ![[plan.png]]

- [/] Envoyer le devis 📅 2026-10-16
"""


def test_inspect_shows_what_is_read_and_writes_nothing(home):
    home.write("Notes/Point.md", NOTE)
    before = home.files()
    assert home.json("inspect", "Notes/Point.md") == [
        {
            "path": "Notes/Point.md",
            "kind": "meeting",
            "day": "2026-10-12",
            "properties": {"type": "réunion", "date": "2026-10-12", "phone": "•••"},
            "tags": ["suivi"],
            "headings": [{"level": 1, "text": "Point", "line": 6}],
            "links": [
                {
                    "target": "marie lefèvre#Suivi",
                    "resolved": "Personnes/Marie Lefèvre.md",
                    "embed": False,
                    "line": 8,
                },
                {"target": "plan.png", "resolved": None, "embed": True, "line": 8},
            ],
            "tasks": [{"line": 10, "status": "/", "text": "Envoyer le devis", "due": "2026-10-16"}],
            "warnings": [],
        }
    ]
    assert "10  [/] Envoyer le devis  2026-10-16" in home.command("inspect", "Point")[1]
    assert home.files() == before


def test_a_note_is_given_by_its_name_or_any_path_inside_the_vault(home):
    path = "Personnes/Karim Haddad.md"
    found = home.json("inspect", "karim haddad", f"./{path}", home.vault / path)
    assert [note["path"] for note in found] == [path] * 3
    assert home.json("inspect", "Absent.md", status=1)["error"]["code"] == "no_such_note"
    assert home.json("inspect", home.config, status=2)["error"]["code"] == "outside"


def test_invalid_properties_are_told(home):
    home.write("a.md", "---\na: [\n---\n#tag")
    (note,) = home.json("inspect", "a.md")
    assert note["tags"] == ["tag"]
    assert "YAML" in note["warnings"][0]
