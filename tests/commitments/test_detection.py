"""Which notes are read, and the cards that their lines give."""

import random
import re

import pytest

from tests.harness import APPROVALS, TASKS


def asked(home):
    return [(card["kind"], card["text"], card["person"], card["due"]) for card in home.cards()]


@pytest.mark.parametrize(
    ("path", "opening"),
    [
        ("Journal/2026-10-12.md", ""),
        ("Journal/2026-W42.md", ""),
        ("Journal/2026-W42.md", "## mardi 13 octobre\n"),
        ("Projets/Cèdre.md", "## 12 oct. 2026\n"),
        ("Personnes/Karim Haddad.md", "## Oct 12, 2026 - 1:1\n"),
        ("Réunions/2026-10-12 Point.md", ""),
    ],
)
def test_a_promise_reads_the_same_in_any_kind_of_note(home, path, opening):
    home.write(path, f"{opening}Je vais envoyer le devis à Marie vendredi.\n")
    home.sync()
    ((kind, text, *owed),) = [each for each in asked(home) if each[0] != "minutes"]
    assert (kind, text.removesuffix(" à Marie"), owed) == (
        "commitment",
        "envoyer le devis",
        ["Marie Lefèvre", "2026-10-16"],
    )


def test_an_old_section_and_an_undated_instruction_ask_nothing(home):
    home.write("Projets/Cèdre.md", "Appeler le garage.\n\n## 2024-03-04\nJe vais envoyer le devis à Marie.\n")
    home.sync()
    assert home.cards() == []


def test_a_long_note_keeps_its_first_promise(home):
    home.daily("Je vais envoyer le devis à Marie vendredi.")
    home.daily(("Le ciel était gris" + ", et le train lent" * 30 + ".\n\n") * 200)
    home.sync()
    assert [card["text"] for card in home.cards()] == ["envoyer le devis"]


def test_a_to_do_becomes_a_task_with_its_repeat(home):
    home.daily("- TODO sortir les poubelles tous les mardis\n- [ ] arroser les plantes")
    home.daily("rappeler le garage demain")
    home.sync()
    assert asked(home)[-1] == ("task", "rappeler le garage", None, "2026-10-13")
    home.daily("Penser à payer le loyer tous les mois")
    home.sync()
    home.tick(APPROVALS, "payer le loyer")
    home.sync()
    assert "payer le loyer 🔁 every month" in home.line(TASKS, "loyer")
    assert "arroser" not in home.read(APPROVALS)


def test_a_to_do_that_becomes_a_promise_keeps_its_card(home):
    note = home.daily("Je dois envoyer le devis")
    home.sync()
    (card,) = home.cards()
    home.replace(note, "devis", "devis à Marie")
    home.sync()
    assert (card["kind"], [(each["id"], each["kind"]) for each in home.cards("--all")]) == (
        "task",
        [(card["id"], "commitment")],
    )


def test_a_doubtful_line_is_a_maybe_that_quotes_it_whole(home):
    note = home.daily(line := "Bonne réunion. Je vais peut-être envoyer le devis à Marie.")
    home.sync()
    (card,) = home.cards()
    assert (card["kind"], card["person"], card["origin"]["quote"]) == ("maybe", "Marie Lefèvre", line)
    home.later(days=7)
    home.sync()
    assert home.cards() == []
    home.replace(note, "vais peut-être", "vais")
    home.sync()
    assert [each["kind"] for each in home.cards()] == ["commitment"]


def test_refused_to_dos_raise_their_own_threshold(home):
    home.daily("\n".join(f"- ranger le carton {number}" for number in range(20)))
    home.sync()
    for number in range(20):
        home.delete(APPROVALS, f"carton {number} ")
    home.sync()
    thresholds = {each["name"]: each["threshold"] for each in home.json("detectors", "list")}
    assert (thresholds["todos"], thresholds["promises"]) == (1, 0)
    home.daily("- ranger la cave\n- Je vais envoyer le devis à Marie.")
    home.sync()
    assert sorted(card["kind"] for card in home.cards()) == ["commitment", "maybe"]


@pytest.mark.parametrize("place", ["inbox", "journal"])
def test_a_task_holds_every_word_typed(home, place):
    verbs = ["Renew", "Call", "Check", "Print", "Renouveler", "Vérifier", "Imprimer", "Relire"]
    english = "the EU|ER|US|um|like|please|so|OK|Q3|v2|A4|thanks|well|just|no. 5|(twice)|re: tax|50%|& co"
    french = "le EU|merci|bon|alors|euh|donc|voilà|T3|n° 5|(deux fois)|en fait|ou pas|50 %|du coup"
    chance, lines = random.Random(3), []
    for number in range(120):
        verb = chance.choice(verbs)
        article, *others = (english if verbs.index(verb) < 4 else french).replace(" ", "|", 1).split("|")
        lines.append(" ".join([verb, article, f"lot{number}", *chance.sample(others, 2)]))
    home.json("capture", "\n".join(lines)) if place == "inbox" else home.daily("\n\n".join(lines))
    home.sync()
    tasks = [card["text"] for card in home.cards()]
    assert len(tasks) == len(lines)
    for text in tasks:
        typed = lines[int(re.search(r"lot(\d+)", text)[1])]
        assert re.findall(r"\w+", text) == re.findall(r"\w+", typed)


def test_a_running_daemon_follows_an_edit_that_changes_what_later_lines_mean(home):
    home.person("Nadia Roy")
    home.person("Omar Sy")
    path, promise = "Journal/2026-10-12.md", "Je lui envoie le devis vendredi.\n"
    with home.engine() as engine:
        for opening, line, person in (
            ("Vu Nadia.\n", 2, "Nadia Roy"),
            ("Vu Omar.\n", 2, "Omar Sy"),
            ("Il pleut.\nVu Omar.\n", 3, "Omar Sy"),
        ):
            home.write(path, opening + promise)
            engine.run_pass("daemon", [path])
            assert [(card["person"], card["origin"]["line"]) for card in home.cards()] == [(person, line)]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Nadia O'Brien", "O'Brien"),
        ("Jean-Paul Vasseur", "JPV"),
        ("Zoé Ørsted", "zoe"),
        ("Ирина Орлова", "Ирина"),
    ],
)
def test_an_unchanged_note_is_read_again_when_its_person_becomes_known(home, name, written):
    home.daily(f"{written} va m'envoyer le devis vendredi.")
    home.sync()
    home.person(name)
    home.sync()
    assert [card["person"] for card in home.cards() if card["kind"] == "commitment"] == [name]
