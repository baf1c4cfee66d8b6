"""A question is asked once, and follows its sentence."""

import random
import shutil
import sqlite3
from dataclasses import replace
from pathlib import Path

import pytest

from obsigate.core import cards
from obsigate.core.cards import Card, Origin
from tests.harness import APPROVALS, MONDAY, Home
from tests.safety.test_formats import KEY

NOTE = "Journal/2026-10-12.md"
SENTENCE = "Je vais envoyer le devis à Marie vendredi."


@pytest.mark.parametrize("answer", ["pending", "approve", "reject"])
@pytest.mark.parametrize(
    "reworded",
    [
        "J'ai promis à Marie de lui transmettre le devis vendredi.",
        "Je dois envoyer le devis signé à [[Marie Lefèvre]].",
    ],
)
def test_rewording_makes_no_second_card(asked, answer, reworded):
    ids = [card["id"] for card in asked.cards()]
    if answer != "pending":
        asked.json("cards", answer, ids[0])
    asked.replace(NOTE, SENTENCE, f"Une ligne de plus.\n\n{reworded}")
    asked.sync()
    assert {card["id"] for card in asked.cards("--all")} == set(ids)


def test_another_promise_in_the_place_of_a_refused_one_is_asked(asked):
    asked.delete(APPROVALS, "devis")
    asked.sync()
    asked.replace(NOTE, SENTENCE, "Je vais rendre le livre à Marie vendredi.")
    asked.sync()
    assert asked.statuses()["livre"] == "pending"


@pytest.mark.parametrize("also_edited", [False, True])
def test_renaming_the_note_makes_no_second_card(asked, also_edited):
    ids = [card["id"] for card in asked.cards()]
    asked.write("Archives/2026-10-12.md", asked.read(NOTE) + "Autre chose.\n" * also_edited)
    (asked.vault / NOTE).unlink()
    asked.sync()
    assert [(card["id"], card["origin"]["ref"]) for card in asked.cards("--all")] == [
        (id, "Archives/2026-10-12.md") for id in ids
    ]


def test_a_tick_still_counts_after_its_sentence_has_moved(asked):
    on_the_phone = asked.read(APPROVALS)
    asked.replace(NOTE, SENTENCE, "")
    asked.write("Archives/2026-10-12.md", SENTENCE)
    asked.sync()
    asked.write(APPROVALS, on_the_phone)
    asked.tick(APPROVALS, "devis")
    asked.sync()
    assert [each["source_ref"] for each in asked.commitments()] == ["Archives/2026-10-12.md"]


def test_a_card_expires_with_its_sentence_and_returns_with_it(asked):
    id = asked.cards()[0]["id"]
    asked.replace(NOTE, SENTENCE, "")
    asked.sync()
    assert asked.statuses()["devis"] == "expired" and asked.line(APPROVALS, "devis").startswith("- ~~")
    asked.daily(SENTENCE)
    asked.sync()
    assert asked.line(APPROVALS, f"^og-{id}").startswith("- [ ] ")


def test_a_sentence_in_two_notes_keeps_its_card_while_either_has_it(asked):
    asked.later(days=1)
    other = asked.daily(SENTENCE)
    asked.sync()
    asked.replace(NOTE, SENTENCE, "")
    asked.sync()
    assert [card["origin"]["ref"] for card in asked.cards("--all") if "devis" in card["text"]] == [other]


def test_next_weeks_same_promise_is_a_new_question(owing):
    owing.later(days=7)
    owing.daily(SENTENCE)
    owing.sync()
    assert [card["due"] for card in owing.cards()] == ["2026-10-23"]


def test_what_the_first_release_was_told_is_not_asked_again(tmp_path, monkeypatch):
    """It worded and sorted these sentences otherwise, and took the T4 report for the T3."""
    monkeypatch.setenv("OBSIGATE_KEY", KEY)
    home, kept = Home(tmp_path / "upgraded"), Path(__file__).parent / "answered"
    shutil.copytree(kept / "vault", home.vault, dirs_exist_ok=True)
    home.state.mkdir()
    shutil.copy(kept / "assistant.sqlite3", home.state)
    for _ in range(2):
        home.sync(warnings=True)
        assert [card["origin"]["quote"] for card in home.cards()] == [
            "Je vais envoyer le rapport T4 à Marie."
        ]
        home.daily("Belle journée.")


@pytest.mark.parametrize("answer", ["approve", "reject"])
@pytest.mark.parametrize(
    ("other", "is_asked"),
    [
        ("le rapport Q4", True),
        ("la rapportrice Q3", True),
        ("le raport Q3", False),
        ("le rapport Q3 signé", False),
    ],
)
def test_an_answer_holds_for_a_mended_sentence_but_not_for_another_thing(home, answer, other, is_asked):
    home.daily("Je vais envoyer le rapport Q3 à Marie vendredi.")
    home.sync()
    home.json("cards", answer, home.cards()[0]["id"])
    home.replace(NOTE, "le rapport Q3", other)
    home.sync()
    assert len(home.cards()) == is_asked


def promise(person, noun, number, ref):
    text = f"envoyer le {noun} {number}"
    origin = Origin("note", ref, 1, f"Je vais {text} à {person}.", MONDAY.date())
    return cards.draft("commitment", text, origin, direction="je_dois", person=person)


def test_two_promises_that_differ_in_a_name_a_number_or_a_noun_are_two(home):
    parts = (
        ["Paul Martin", "Paul Durand", "Pauline Martin", "Jo", "李明"],
        ["contrat", "contravention", "contre-projet", "CV", "cr", "plan", "planning", "rapport", "report"],
        ["Q3", "Q4", "2025", "2026", "v2", "A", "B", "du lundi", "du mardi", "1", "11"],
    )
    chance = random.Random(17)
    with home.engine() as engine, engine.change() as ws:
        for _ in range(300):
            first, at = [chance.choice(each) for each in parts], chance.randrange(3)
            second = first.copy()
            second[at] = chance.choice([each for each in parts[at] if each != first[at]])
            ref = chance.choice(["a.md", "b.md"])
            with ws.store.transaction(commit=False):
                cards.reconcile(ws, "promises", {"a.md": [promise(*first, "a.md")]})
                cards.reject(ws, ws.store[Card].where("detector = 'promises'")[0])
                kept = [promise(*first, ref)] if ref == "a.md" and chance.random() < 0.5 else []
                cards.reconcile(ws, "promises", {ref: [*kept, promise(*second, ref)]})
                assert ws.store[Card].count("status = 'pending'") == 1, (first, second, ref)


def test_every_item_of_a_list_has_its_card(home):
    things = ["le devis", "le devis signé", "le devis éditeur", "le devis signé éditeur"]
    home.daily("\n".join(f"- Je dois envoyer {thing} à Marie" for thing in [*things, things[0]]))
    home.sync()
    assert [card["text"] for card in home.cards()] == [f"envoyer {thing}" for thing in things]


def test_repeating_a_decision_succeeds_and_changes_nothing(asked):
    id = asked.cards()[0]["id"]
    assert asked.json("cards", "approve", id) == asked.json("cards", "approve", f"^og-{id}")
    assert len(asked.commitments()) == 1
    assert asked.json("cards", "approve", "nothing", status=1)["error"]["code"] == "unknown_card"


def test_the_store_refuses_a_commitment_whose_card_is_not_approved(asked):
    from obsigate.features.commitments.commitment import create

    with asked.engine() as engine, pytest.raises(sqlite3.IntegrityError, match="approved card"):
        create(engine.ws, engine.ws.store[Card].first("kind = 'commitment'"))


def as_the_first_release_stored(ws, card):
    card.gist = {key: card.gist[key] for key in ("kind", "who", "quote", "due")}
    ws.store[Card].put(card)


def test_a_waiting_card_of_the_first_release_stays_as_long_as_its_sentence(home):
    home.daily("Le ciel est bleu.")
    with home.engine() as engine, engine.change() as ws:
        origin = Origin("note", NOTE, 1, "Le ciel est bleu.", MONDAY.date())
        as_the_first_release_stored(
            ws, cards.propose(ws, cards.draft("task", "ciel", origin, detector="promises"))
        )
    for text, count in (("Le ciel est bleu. Il fait doux.", 1), ("Il fait doux.", 0)):
        home.write(NOTE, text)
        home.sync()
        assert len(home.cards()) == count


def test_a_sentence_answered_in_the_first_release_is_not_asked_again_in_two_parts(home):
    sentence = "Je vais envoyer le devis à Marie et Karim va me rendre la scie."
    with home.engine() as engine, engine.change() as ws:
        origin = Origin("note", NOTE, 1, sentence, MONDAY.date())
        card = cards.draft(
            "commitment", "envoyer le devis", origin, direction="je_dois", person="Marie Lefèvre"
        )
        as_the_first_release_stored(ws, cards.record(ws, replace(card, detector="promises")))
        home.daily(sentence)
    for _ in range(2):
        home.sync()
        assert home.cards() == []
        home.daily("Belle journée.")


@pytest.mark.parametrize("answer", ["approve", "reject"])
def test_an_answer_does_not_hold_for_the_same_words_but_a_small_one(home, answer):
    pairs = {
        "le premier chapitre": "le dernier chapitre",
        "les deux contrats": "les trois contrats",
        "la version 1.2": "la version 2.1",
        "la facture 2026-041": "la facture 2026-014",
        "50 €": "50 $",
        "le passe": "le passeport",
        "le plan": "le planning",
    }
    for things in (pairs, pairs.values()):
        home.daily("\n".join(f"- Je dois envoyer {thing} à Marie" for thing in things))
        home.sync()
        assert len(home.cards()) == len(things)
        for card in home.cards():
            home.json("cards", answer, card["id"])
        home.later(days=1)


@pytest.mark.parametrize("answer", ["approve", "reject", None])
@pytest.mark.parametrize("place", ["same line", "next day"])
def test_an_owner_a_mark_or_a_shorter_word_makes_another_promise(home, answer, place):
    pairs = {
        "my CV": "her CV",
        "the C++ test": "the C# test",
        "the passport": "the pass",
        "the carpet": "the car",
    }
    path = home.daily("\n".join(f"- I'll send {thing} to Marie" for thing in pairs))
    home.sync()
    for card in home.cards() if answer else []:
        home.json("cards", answer, card["id"])
    if place == "same line":
        home.write(path, "\n".join(f"- I'll send {thing} to Marie" for thing in pairs.values()))
    else:
        home.later(days=1)
        home.daily("\n".join(f"- I promised to send {thing} to Marie" for thing in pairs.values()))
    home.sync()
    waiting = [*pairs.values(), *(pairs if place == "next day" and not answer else [])]
    asked = [card["text"].removesuffix(" to Marie") for card in home.cards()]
    assert sorted(asked) == sorted(f"send {thing}" for thing in waiting)


def test_a_thing_with_no_owner_may_be_anyones(home):
    for thing in ("my CV", "the CV", "our CV"):
        home.daily(f"I'll send {thing} to Marie.")
        home.sync()
        home.later(days=1)
    assert len(home.cards()) == 1
