from datetime import date

import pytest

from obsigate.language.reader.grounding import Assertion, Dropped, ground, is_grounded
from obsigate.language.reader.model import ME, Context, Segment

MONDAY = date(2026, 10, 12)
CONTEXT = Context(MONDAY, MONDAY, "speech", me=("Bruno Tremblay",))


def found(text, quote, what="", who=None, to=None, speaker=None, **around):
    segments = [Segment("Bonjour à tous.", 1, MONDAY, None), Segment(text, 2, MONDAY, speaker, **around)]
    return ground(Assertion("promise", quote, what, who, to), segments, CONTEXT)


def test_a_finding_carries_the_source_s_sentence_and_our_own_date():
    text = "Beau temps.\nJ’enverrai le devis à [[Marie Roy|Marie]] vendredi. Fin."
    one = found(text, "j'enverrai le DEVIS a marie", "envoyer le devis", ME, "Marie", speaker=ME)
    assert (one.line, one.quote, one.is_sure) == (3, "J’enverrai le devis à Marie vendredi.", True)
    assert (one.what, one.who, one.to) == ("envoyer le devis", (ME,), "[[Marie Roy]]")
    assert one.deadline.day == date(2026, 10, 16)


@pytest.mark.parametrize(
    "quote", ["Paul will wire the money", "", "quote", "end the quo", "Paul will the quote"]
)
def test_a_quote_that_is_not_in_the_source_is_dropped(quote):
    assert found("Paul will send the quote.", quote, who="Paul") is Dropped.QUOTE


def test_of_two_people_who_said_the_same_the_one_claimed_is_meant():
    said = [Segment("I'll do it.", 1, MONDAY, "Tom"), Segment("I'll do it.", 2, MONDAY, "Priya")]
    assert ground(Assertion("promise", "I'll do it", who="Priya"), said, CONTEXT).line == 2


@pytest.mark.parametrize(
    ("text", "speaker", "claimed", "owner"),
    [
        ("Je prépare le budget.", "Marie Roy", "Marie", "Marie Roy"),
        ("Je prépare le budget.", None, "Marie", None),
        ("Je prépare le budget.", None, ME, None),
        ("Je prépare le budget.", "Karim", ME, None),
        ("Bruno prépare le budget.", "Karim", ME, ME),
        ("On prépare le budget.", "Marie Roy", "Marie", None),
        ("Marie prépare le budget.", "Karim", "Marie Lefèvre", "Marie"),
        ("Jean-Luc prépare le budget.", None, "Jean-Luc Ouellet", "Jean-Luc"),
        ("Marianne prépare le budget.", None, "Marie", None),
        ("On prépare le budget en rose.", None, "Rose", None),
        ("Marie est là. On prépare le budget.", None, "Marie", None),
        ("La mairie prépare le budget.", None, "la mairie", "La mairie"),
        ("La mairie prépare le budget.", None, "la région", None),
    ],
)
def test_the_owner_is_named_or_is_the_one_who_speaks(text, speaker, claimed, owner):
    one = found(text, "prépare le budget", who=claimed, speaker=speaker)
    assert one.who == (owner,) if owner else one is Dropped.OWNER


def test_the_other_party_is_named_in_the_segment_or_above_it():
    claim = ("lui rendre les clés", "rendre les clés", "", ME, "Zoé", ME)
    assert found(*claim) is Dropped.PERSON
    assert found(*claim, above=("Notes", "Vu Zoé")).to == "Zoé"


def test_a_pronoun_may_be_named_just_before():
    def party(text):
        claim = Assertion("promise", "rendre les clés", who=ME, to="Zoé")
        return ground(claim, [Segment(text, 2, MONDAY)], CONTEXT, before="Vu Zoé")

    assert (party("lui rendre les clés").to, party("rendre les clés")) == ("Zoé", Dropped.PERSON)


def test_a_short_quote_cannot_hide_a_denial_a_question_or_a_condition():
    assert found("Tom won't send the plan.", "send the plan", who="Tom") is Dropped.DOUBT
    for text in ("Will Tom send the plan?", "If it rains, Tom will send the plan."):
        assert not found(text, "send the plan", who="Tom").is_sure


@pytest.mark.parametrize("text", ["Ne pas oublier le plan de Tom.", "Je t'envoie le plan, pas la facture."])
def test_not_every_negative_word_is_a_denial(text):
    assert found(text, "le plan").is_sure


def test_each_clause_keeps_its_own_date():
    text = "Tom will send the plan on Thursday and Priya will book the room."
    assert found(text, "Tom will send the plan").deadline.day == date(2026, 10, 15)
    assert found(text, "Priya will book the room").deadline is None


@pytest.mark.parametrize("invented", ["wire 500 dollars", "cancel the contract", "thank Muchael"])
def test_invented_wording_gives_way_to_the_source_and_leaves_a_doubt(invented):
    one = found("That much I can do on the concept.", "much I can do", invented)
    assert (one.what, one.is_sure) == ("That much I can do on the concept", False)


@pytest.mark.parametrize(
    ("text", "grounded"),
    [
        ("Envoyer 20 devis à Marie", True),
        ("Envoyer 200 devis", False),
        ("Envoyer les devis à Marc", False),
        ("Envoyer les devis mardi", False),
        ("Envoyer Marie aux devis", False),
        ("Ne pas envoyer les devis", False),
        ("Envier les devins", False),
        ("", False),
    ],
)
def test_a_rewording_adds_no_fact(text, grounded):
    assert is_grounded(text, "J'enverrai 20 devis à Marie vendredi.") is grounded
