import pytest

from tests.harness import APPROVALS, COMMITMENTS, INBOX, PEOPLE


def everyone(home):
    return {person["name"]: person for person in home.json("people", "list")}


def test_the_page_shows_facts_and_interactions_but_no_contact_detail(home):
    facts = {
        "role": "Acheteuse",
        "org": "[[Acme]]",
        "anniversaire": "14 mars",
        "conjoint": "[[Karim Haddad]]",
    }
    home.person("Marie Lefèvre", **facts, contact={"email": "marie@acme.example", "phone": "06 12 34 56 78"})
    home.write("Journal/2026-10-01.md", "Déjeuné avec Marie.")
    home.write("Journal/2026-10-05.md", "Appeler Marie demain.\n\n> Marie a dit oui.\n\n- [ ] Voir Marie\n")
    home.write("Réunions/Point.md", "---\ndate: 2026-10-08\nparticipants: ['[[Marie Lefèvre]]']\n---\n")
    home.sync()
    page = home.read(PEOPLE)
    assert (
        "### [[Marie Lefèvre]]\n\n- Acheteuse · [[Acme]]\n- Conjoint : [[Karim Haddad]]\n"
        "- Anniversaire : 14 mars\n"
        "- Derniers échanges : [[Point]] (jeudi 2026-10-08), [[2026-10-01]]\n"
    ) in page
    assert "\n- [[Karim Haddad]]\n" in page and "acme.example" not in page and "06 12" not in page
    marie = everyone(home)["Marie Lefèvre"]
    assert (marie["birthday"], marie["last_interaction"]) == ("--03-14", "2026-10-08")
    assert home.json("people", "get", "Marie")[0]["contacts"] is None
    assert home.json("people", "get", "Marie", "--reveal")[0]["contacts"] == [
        "marie@acme.example",
        "06 12 34 56 78",
    ]


def test_a_meeting_to_come_counts_once_its_day_has(home):
    home.write("Réunions/Point.md", "---\ndate: 2026-10-14\nparticipants: [Karim Haddad]\n---\n")
    assert everyone(home)["Karim Haddad"]["last_interaction"] is None
    home.later(days=3)
    assert everyone(home)["Karim Haddad"]["last_interaction"] == "2026-10-14"


@pytest.mark.parametrize(
    "written", ["marie lefevre", "Mimi", "@Marie", "LEFÈVRE, Marie", "Mme Lefèvre", "Marie L."]
)
def test_a_name_resolves_however_it_is_written(home, written):
    home.person("Marie Lefèvre", aliases=["Mimi"])
    assert home.json("people", "get", written)[0]["name"] == "Marie Lefèvre"


def test_names_resolve_in_any_script_and_never_by_guess(home):
    home.person("Дарья Иванова")
    assert home.json("people", "get", "Дарья")[0]["name"] == "Дарья Иванова"
    assert home.json("people", "get", "Marie Dupont", status=1)["error"]["code"] == "unknown_person"


@pytest.fixture
def two_maries(home):
    home.person("Marie Roy")
    home.daily("Je vais envoyer le devis à Marie vendredi.")
    home.sync()
    return home


def test_several_matches_make_a_choice_and_one_tick_answers_it(two_maries):
    home = two_maries
    assert [(card["kind"], len(card["options"])) for card in home.cards()] == [("choice", 2)]
    assert everyone(home)["Marie Roy"]["last_interaction"] is None
    home.tick(APPROVALS, "Marie Roy")
    home.sync()
    assert [(each["person"], each["due"]) for each in home.commitments()] == [("Marie Roy", "2026-10-16")]
    home.tick(APPROVALS, "[x] Marie Roy", " ")
    home.sync()
    home.tick(APPROVALS, "Marie Lefèvre")
    home.sync()
    assert [each["person"] for each in home.commitments("--all")] == ["Marie Lefèvre"]


@pytest.mark.parametrize("ticks", [["devis"], ["Marie Roy", "Marie Lefèvre"]])
def test_a_choice_takes_exactly_one_option(two_maries, ticks):
    for words in ticks:
        two_maries.tick(APPROVALS, words)
    assert len(two_maries.sync(warnings=True)["warnings"]) == 1
    assert two_maries.commitments() == [] and "[x]" not in two_maries.read(APPROVALS)


def test_deleting_a_choice_refuses_it_with_its_options(two_maries):
    two_maries.delete(APPROVALS, "devis")
    two_maries.sync()
    assert two_maries.statuses() == {"devis": "rejected"} and "Marie" not in two_maries.read(APPROVALS)


def test_a_link_needs_no_choice(two_maries):
    two_maries.replace("Journal/2026-10-12.md", "Marie", "[[Marie Roy|Marie]]")
    two_maries.sync()
    assert [(card["kind"], card["person"]) for card in two_maries.cards("--all")] == [
        ("commitment", "Marie Roy")
    ]


def test_an_unknown_name_is_kept_and_a_note_is_offered(home):
    home.daily("Je vais envoyer le devis à Zoé Martin vendredi.")
    home.sync()
    assert [(card["kind"], card["person"]) for card in home.cards()] == [
        ("commitment", "Zoé Martin"),
        ("person", "Zoé Martin"),
    ]
    home.tick(APPROVALS, "devis")
    home.sync()
    assert "Personnes/Zoé Martin.md" not in home.files()
    home.tick(APPROVALS, "Créer")
    home.sync()
    assert "Personnes/Zoé Martin.md" in home.files() and "[[Zoé Martin]]" in home.line(COMMITMENTS, "devis")
    home.tick(APPROVALS, "Créer", " ")
    home.sync()
    assert "Personnes/Zoé Martin.md" not in home.files() and "Zoé Martin" not in everyone(home)


def test_add_keeps_contact_details_encrypted_and_makes_a_note_only_when_asked(home):
    home.json(
        "people",
        "add",
        "Zoé Martin",
        "--email",
        "zoe@example.org",
        "--birthday",
        "1990-03-14",
        "--alias",
        "Zozo",
    )
    assert everyone(home)["Zoé Martin"]["path"] is None
    assert not any(b"zoe@example" in file.read_bytes() for file in home.state.rglob("*") if file.is_file())
    assert home.json("people", "get", "Zozo", "--reveal")[0]["contacts"] == ["zoe@example.org"]
    home.json("people", "note", "Zoé", "aime le thé vert")
    assert home.read("Personnes/Zoé Martin.md").endswith("\n- 2026-10-12 : aime le thé vert\n")
    assert everyone(home)["Zoé Martin"]["birthday"] == "1990-03-14"


def test_merging_brings_names_and_commitments_together(two_maries):
    home = two_maries
    home.json("commitments", "add", "rendre le livre", "--person", "Marie Roy")
    home.json("people", "merge", "Marie Roy", "Marie Lefèvre")
    home.sync()
    assert "Marie Roy" not in everyone(home) and everyone(home)["Marie Lefèvre"]["aliases"] == ["Marie Roy"]
    assert [each["person"] for each in home.commitments() + home.cards()] == ["Marie Lefèvre"] * 2


@pytest.mark.parametrize("how", ["command", "property"])
def test_a_frozen_person_is_left_out_of_detection(asked, how):
    if how == "command":
        asked.json("people", "freeze", "Karim")
    else:
        asked.person("Karim Haddad", obsigate="frozen")
    asked.daily("Vu Karim. Je dois rendre le livre à Karim.")
    asked.sync()
    assert [card["person"] for card in asked.cards()] == ["Marie Lefèvre"]
    assert everyone(asked)["Karim Haddad"]["last_interaction"] is None


def test_a_person_keeps_their_id_through_a_move_and_a_new_index(home):
    id = everyone(home)["Karim Haddad"]["id"]
    home.write("Contacts/@Karim Haddad.md", "Changé en même temps.")
    (home.vault / "Personnes/Karim Haddad.md").unlink()
    (home.state / "index.sqlite3").unlink()
    assert everyone(home)["Karim Haddad"]["id"] == id


def test_a_running_engine_links_to_a_person_who_has_moved(home):
    home.write(".obsidian/app.json", '{"newLinkFormat": "absolute"}')
    (home.vault / "Contacts").mkdir()
    with home.engine() as engine:
        engine.sync()
        (home.vault / "Personnes/Karim Haddad.md").rename(home.vault / "Contacts/Karim Haddad.md")
        engine.sync()
    assert "[[Contacts/Karim Haddad|Karim Haddad]]" in home.read(PEOPLE)
    assert home.sync()["written"] == []


def test_broken_properties_do_not_unfreeze(home):
    home.person("Karim Haddad", obsigate="frozen")
    home.sync()
    home.replace("Personnes/Karim Haddad.md", "frozen", "frozen\nrole: [")
    assert everyone(home)["Karim Haddad"]["frozen"]


def test_what_the_user_types_into_their_notes_stays_whole(home):
    home.json("people", "note", "Marie", "nouveau numéro : 06 12 34 56 78")
    for number in ("01 23 45 67 89", "01 98 76 54 32", "01 98 76 54 32"):
        home.json("capture", f"Appeler le garage au {number} demain")
    home.sync()
    assert "06 12 34 56 78" in home.read("Personnes/Marie Lefèvre.md")
    assert home.read(INBOX).count("01 23 45 67 89") == home.read(INBOX).count("01 98 76 54 32") == 1
    assert "garage au •••" in home.read(APPROVALS) and "01 23" not in home.command("export")[1]


def test_a_running_engine_tells_a_person_from_a_new_note_of_the_same_name(home):
    with home.engine() as engine:
        engine.sync()
        home.write("Karim Haddad.md", "A book.")
        engine.sync()
    assert "[[Personnes/Karim Haddad|Karim Haddad]]" in home.read(PEOPLE)


def test_a_running_engine_drops_the_tasks_of_a_person_who_is_gone(home):
    home.write("Notes.md", "- [ ] Appeler Karim Haddad\n")
    with home.engine() as engine:
        engine.sync()
        assert "Appeler Karim" in home.read(COMMITMENTS)
        (home.vault / "Personnes/Karim Haddad.md").unlink()
        engine.sync()
    assert "Appeler Karim" not in home.read(COMMITMENTS)
