import os
from datetime import timedelta

import pytest

from obsigate.base.errors import Problem
from obsigate.features import inbox
from obsigate.language.reader import ME, Finding
from obsigate.operations import assistant
from tests.harness import APPROVALS, INBOX, TASKS, Home


@pytest.fixture
def home(home):
    home.person("Marie Lefèvre")
    home.person("Дарья Волкова", aliases=["Daria"])
    home.sync()
    return home


def jot(home, *lines, warnings=False):
    home.append(INBOX, "".join(f"{line}\n" for line in lines))
    return home.sync(warnings=warnings)


def asked(home):
    return [(card["kind"], card["text"], card["person"], card["due"]) for card in home.cards()]


def test_each_line_is_triaged_and_left_as_it_was(home):
    lines = [
        "- rappelle-moi demain à 9h d'appeler le garage",
        "j'ai promis à Marie de lui envoyer le devis vendredi",
        "demande à Daria de rappeler le fournisseur jeudi",
        "peut-être un truc autour des jardins",
        "",
        "- [ ] payer la cantine",
        "",
        "> acheter une île",
    ]
    jot(home, *lines)
    assert asked(home) == [
        ("task", "appeler le garage", None, "2026-10-13"),
        ("delegation", "rappeler le fournisseur", "Дарья Волкова", "2026-10-15"),
        ("commitment", "envoyer le devis", "Marie Lefèvre", "2026-10-16"),
    ]
    origin = home.cards()[0]["origin"]
    assert origin["ref"] == INBOX
    assert home.read(INBOX).splitlines()[origin["line"] - 1] == lines[0]

    home.tick(APPROVALS, "appeler le garage")
    home.tick(APPROVALS, "rappeler le fournisseur")
    home.sync()
    assert "⏰ 2026-10-13 09:00" in home.line(TASKS, "appeler le garage")
    (owed,) = home.commitments()
    assert (owed["direction"], owed["person"], owed["source"]) == ("on_me_doit", "Дарья Волкова", "chat")
    assert owed["asked_by"] == "Bruno Tremblay"
    assert home.read(INBOX).endswith("\n".join(lines) + "\n")


def test_dates_count_from_the_day_of_writing_even_without_the_index(home):
    jot(home, "appeler le dentsite demain")
    home.later(days=3)
    (home.state / "index.sqlite3").unlink()
    home.replace(INBOX, "dentsite", "dentiste")
    home.sync()
    assert asked(home) == [("task", "appeler le dentiste", None, "2026-10-13")]
    home.replace(INBOX, "demain", "samedi")
    home.sync()
    assert asked(home) == [("task", "appeler le dentiste", None, "2026-10-17")]
    assert len(home.cards("--all")) == 1


def test_a_line_written_while_off_counts_from_its_save_or_its_heading(home):
    home.append(INBOX, "payer le loyer demain\n\n## 2026-10-10\nvider la cave demain\n")
    saved = (home.now + timedelta(days=2)).timestamp()
    os.utime(home.vault / INBOX, (saved, saved))
    home.later(days=5)
    home.sync()
    assert [card["due"] for card in home.cards()] == ["2026-10-11", "2026-10-15"]


def test_a_card_goes_and_returns_with_its_line(home):
    jot(home, "acheter du lait")
    (card,) = home.cards()
    home.replace(INBOX, "acheter du lait\n", "")
    home.sync()
    assert home.cards() == []
    jot(home, "- Acheter du lait")
    assert [each["id"] for each in home.cards()] == [card["id"]]


def test_a_refusal_survives_a_rewording_but_not_another_line(home):
    jot(home, "acheter du lait")
    home.delete(APPROVALS, "acheter du lait")
    home.replace(INBOX, "du lait", "du lait entier")
    home.sync()
    assert home.cards() == []
    home.replace(INBOX, "du lait entier", "du pain")
    home.sync()
    assert asked(home) == [("task", "acheter du pain", None, None)]


@pytest.mark.parametrize("line", ["acheter du lait", "je dois envoyer le rapport à Marie vendredi"])
def test_the_same_words_a_week_later_ask_again(home, line):
    jot(home, line, line)
    (card,) = home.cards()
    home.json("cards", "approve", card["id"])
    home.replace(INBOX, f"{line}\n{line}\n", "")
    home.sync()
    home.later(weeks=1)
    jot(home, line)
    assert len(home.cards()) == 1


@pytest.mark.parametrize(
    ("old", "new", "is_asked"),
    [
        ("call the plumber about the boiler", "call the plumber", True),
        ("buy milk", "buy oat milk", True),
        ("call the plumber tomorrow", "call the plumber on Friday", True),
        ("call the plumber", "call the plumber (the new one)", False),
        ("call the plumbr", "call the plumber", False),
    ],
)
def test_a_line_typed_in_place_of_one_settled_last_week_is_new_unless_it_mends_it(home, old, new, is_asked):
    jot(home, old)
    home.tick(APPROVALS, old[:8])
    home.sync()
    home.tick("Assistant/Tâches.md", old[:8])
    home.sync()
    home.later(weeks=1)
    home.replace(INBOX, old, new)
    home.sync()
    assert [card["kind"] for card in home.cards()] == ["task"] * is_asked


def test_a_promise_also_in_the_journal_is_asked_once(home):
    jot(home, "Je vais envoyer le devis à Marie vendredi")
    home.daily("Je vais envoyer le devis à Marie vendredi.")
    home.sync()
    assert len(home.cards()) == 1


@pytest.mark.parametrize("damage", [lambda text: "", lambda text: text.replace("obsigate:end", "obsigate:")])
def test_an_empty_or_damaged_page_decides_nothing(home, damage):
    jot(home, "acheter du lait")
    before, cards = home.read(INBOX), home.cards()
    home.write(INBOX, damage(before))
    home.json("sync")
    home.write(INBOX, before)
    home.sync(warnings=True)
    assert home.cards("--all") == cards


@pytest.mark.parametrize(
    "line", ["relire le plan de [[Cèdre]] avec [[Marie Lefèvre]]", "relire le plan du projet Cèdre"]
)
def test_a_task_goes_to_the_note_that_it_names(home, line):
    home.write("Projets/Cèdre.md", "# Cèdre\n")
    jot(home, line, "appeler [[Marie Lefèvre]] pour le cèdre")
    for card in home.cards():
        home.json("cards", "approve", card["id"])
    assert home.items("Projets/Cèdre.md") == [home.line("Projets/Cèdre.md", "relire le plan")]
    assert home.line(TASKS, "appeler")


def test_several_matches_ask_which_among_the_active(home):
    home.person("Marie Curie")
    home.person("Marie Roy", active=False)
    jot(home, "demande à Marie de réserver la salle")
    (card,) = home.cards()
    assert card["kind"] == "choice"
    assert [option["label"] for option in card["options"]] == ["Marie Curie", "Marie Lefèvre"]
    home.json("cards", "approve", card["options"][0]["id"])
    assert [(each["direction"], each["person"]) for each in home.commitments()] == [
        ("on_me_doit", "Marie Curie")
    ]


@pytest.mark.parametrize(
    ("properties", "reason"),
    [(None, "Personne ne répond"), ({"active": False}, "inactive"), ({"obsigate": "frozen"}, "gelé")],
)
def test_a_delegation_that_cannot_be_made_is_refused_until_it_can(home, properties, reason):
    if properties:
        home.person("Paul Roy", **properties)
    report = jot(home, "demande à Paul de fermer le local", warnings=True)
    assert home.cards() == []
    assert reason in home.read(INBOX)
    assert reason in report["warnings"][0]["message"]
    home.person("Paul Roy")
    home.sync()
    assert asked(home) == [("delegation", "fermer le local", "Paul Roy", None)]
    assert reason not in home.read(INBOX)


def test_capture_adds_one_line_and_one_card(home):
    for _ in range(2):
        captured = home.json("capture", "remind me in 20 minutes to call 06 12 34 56 78 <% x %>")
    assert [(card["kind"], card["status"]) for card in captured["cards"]] == [("task", "pending")]
    assert "10:20" in home.line(APPROVALS, "call")
    assert home.read(INBOX).count("remind me") == 1
    assert "06 12" not in home.read(APPROVALS)
    assert "<%" not in home.read(INBOX)
    home.sync()
    assert home.cards("--all") == captured["cards"]


def test_capture_takes_a_line_with_its_bullet(home):
    assert [card["text"] for card in home.json("capture", "- [ ] renew the passport")["cards"]] == [
        "renew the passport"
    ]


def test_capture_on_a_later_day_counts_anew(home):
    home.json("capture", "arroser", "les", "plantes", "demain")
    home.later(days=3)
    home.json("capture", "arroser les plantes demain")
    assert asked(home) == [("task", "arroser les plantes", None, "2026-10-16")]


def test_capture_tells_what_became_of_the_text(home):
    assert "reste du texte" in home.command("capture", "la lumière était belle")[1]
    assert "Paul" in home.json("capture", "ask Paul to lock up")["refusals"][0]
    assert len(home.json("capture", "buy milk\n- [ ] call the vet")["cards"]) == 2
    assert home.json("capture", " … ", status=2)["error"]["code"] == "no_words"


def test_a_line_is_read_again_when_its_person_becomes_known(home):
    jot(home, "get ysaline to mow the lawn")
    home.person("Ysaline Roy")
    home.sync()
    assert asked(home) == [("delegation", "mow the lawn", "Ysaline Roy", None)]


def test_capture_can_be_the_first_command(tmp_path):
    home = Home(tmp_path / "new")
    home.write("Note.md", "")
    (card,) = home.json("capture", "buy milk")["cards"]
    assert home.read(INBOX).splitlines()[card["origin"]["line"] - 1] == "- buy milk"


def test_delegate_only_makes_a_card(home):
    with home.engine() as engine:
        card = assistant.delegate(engine, "mcp", "rappeler le fournisseur", "daria", "jeudi")
        assert (card.kind, card.status, card.person) == ("delegation", "pending", "Дарья Волкова")
        for name, code in (("Paul", "unknown_person"), ("Bruno", "to_myself")):
            with pytest.raises(Problem) as refusal:
                assistant.delegate(engine, "mcp", "fermer", name)
            assert refusal.value.code == code
    assert home.commitments() == []


def test_a_voice_note_counts_from_its_recording_and_shows_its_transcript(home):
    said = "Bon. Euh, rappelle-moi demain d'appeler le dentiste. Il fait beau."
    for _ in range(2):
        with home.engine() as engine, engine.change() as ws:
            inbox.receive_voice(ws, "Appeler le dentiste", said, ws.now - timedelta(days=1))
    home.sync()
    assert asked(home) == [("task", "appeler le dentiste", None, "2026-10-12")]
    for page in (INBOX, APPROVALS):
        assert home.read(page).count(f"    > [!quote]- Transcription\n    > {said}\n") == 1
    home.delete(APPROVALS, "appeler le dentiste")
    home.sync()
    assert home.cards() == []
    assert said in home.read(INBOX)


def test_a_suggestion_becomes_a_card_that_follows_its_line(home):
    jot(home, "poubelles !")
    with home.engine() as engine, engine.change() as ws:
        inbox.suggest(ws, inbox.present(ws)[0], [Finding("task", "poubelles", "poubelles !", 1, (ME,))])
    assert asked(home) == [("task", "poubelles", None, None)]
    home.replace(INBOX, "poubelles !", "poubelles sorties")
    home.sync()
    assert home.cards() == []


def test_what_other_features_are_told(home):
    jot(home, "un truc sur les phares", "acheter du lait", "Où en est le devis ?", "![[Recording 1.m4a]]")
    home.json("cards", "approve", home.cards()[0]["id"])
    with home.engine() as engine:
        ws = engine.read()
        assert [item.text for item in inbox.untriaged(ws, ws.today)] == ["un truc sur les phares"]
        assert inbox.untriaged(ws, ws.today - timedelta(days=1)) == []
        assert [text for _, text in inbox.questions(ws)] == ["Où en est le devis ?"]


def test_an_inbox_saved_by_windows_reads_the_same(home):
    home.write(INBOX, "\ufeffRappelle-moi d’appeler le garage demain\r\n\r\n" + "[" * 100_000 + "a\r\n")
    home.sync()
    assert asked(home) == [("task", "appeler le garage", None, "2026-10-13")]


def test_no_line_is_swallowed_by_its_neighbour(home):
    home.sync()
    home.append(
        INBOX, "- [ ] trier\nacheter du pain\n> payer le loyer\nacheter du lait\n---\nacheter du sel\n"
    )
    home.sync()
    assert home.statuses() == {"pain": "pending", "lait": "pending", "sel": "pending"}


@pytest.mark.parametrize("ending", ["```\ncode", "%% brouillon\n"])
def test_a_task_is_not_written_where_it_would_be_hidden(home, ending):
    home.write("Budget.md", ending)
    (card,) = home.json("capture", "relire [[Budget]] demain")["cards"]
    home.json("cards", "approve", card["id"])
    assert home.read("Budget.md") == ending
    assert [task["path"] for task in home.json("tasks", "list")] == [TASKS]
