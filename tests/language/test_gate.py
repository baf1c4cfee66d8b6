from datetime import date

import pytest

from obsigate.language.gate import ME, Claim, Dropped, Line, check, is_grounded

MONDAY = date(2026, 10, 12)


def passed(text, quote, action="", owner=None, other=None, speaker=None):
    return check(Claim(quote, action, owner, other), [Line("Bonjour à tous."), Line(text, speaker)], MONDAY)


def test_what_passes_carries_the_sources_sentence_and_our_own_date():
    text = "Beau temps. J’enverrai le devis à Marie vendredi. Fin."
    found = passed(text, "j'enverrai le DEVIS a marie", "envoyer le devis", ME, "Marie", speaker=ME)
    assert (found.line, found.sentence) == (1, "J’enverrai le devis à Marie vendredi.")
    assert (found.action, found.owner, found.other) == ("envoyer le devis", ME, "Marie")
    assert found.deadline.day == date(2026, 10, 16)


@pytest.mark.parametrize(
    "quote", ["Paul will wire the money", "", "quote", "end the quo", "Paul will the quote"]
)
def test_a_quote_that_is_not_in_the_source_is_dropped(quote):
    assert passed("Paul will send the quote.", quote, owner="Paul") is Dropped.QUOTE


def test_a_quote_that_two_people_said_is_nobodys():
    source = [Line("I'll do it.", "Tom"), Line("I'll do it.", "Priya")]
    assert check(Claim("I'll do it", "do it", "Tom"), source, MONDAY) is Dropped.QUOTE


@pytest.mark.parametrize(
    ("text", "speaker", "claimed", "owner"),
    [
        ("Je prépare le budget.", "Marie Roy", "Marie", "Marie Roy"),
        ("Je prépare le budget.", None, "Marie", None),
        ("Je prépare le budget.", None, ME, None),
        ("Je prépare le budget.", "Karim", ME, None),
        ("On prépare le budget.", "Marie Roy", "Marie", None),
        ("Marie prépare le budget.", "Karim", "Marie Lefèvre", "Marie"),
        ("Jean-Luc prépare le budget.", None, "Jean-Luc Ouellet", "Jean-Luc"),
        ("Marianne prépare le budget.", None, "Marie", None),
        ("On prépare le budget en rose.", None, "Rose", None),
        ("Marie est là. On prépare le budget.", None, "Marie", None),
    ],
)
def test_the_owner_is_named_or_is_the_labelled_speaker(text, speaker, claimed, owner):
    found = passed(text, "prépare le budget", owner=claimed, speaker=speaker)
    assert found.owner == owner if owner else found is Dropped.OWNER


def test_the_other_party_must_be_named_too():
    assert passed("I'll send it.", "I'll send it", owner=ME, other="Tom", speaker=ME) is Dropped.PERSON


@pytest.mark.parametrize(
    "text",
    ["Tom won't send the plan.", "Will Tom send the plan?", "If it rains, Tom will send the plan."],
)
def test_a_short_quote_cannot_hide_a_denial_a_question_or_a_condition(text):
    assert passed(text, "send the plan", owner="Tom") is Dropped.DOUBT


@pytest.mark.parametrize("text", ["Ne pas oublier le plan de Tom.", "Je t'envoie le plan, pas la facture."])
def test_not_every_negative_word_is_a_denial(text):
    assert passed(text, "le plan").line == 1


def test_each_clause_keeps_its_own_date():
    text = "Tom will send the plan on Thursday and Priya will book the room."
    assert passed(text, "Tom will send the plan").deadline.day == date(2026, 10, 15)
    assert passed(text, "Priya will book the room").deadline is None


def test_invented_wording_gives_way_to_the_source():
    assert (
        passed("Tom will send the plan.", "send the plan", "wire 500 dollars").action
        == "Tom will send the plan"
    )


@pytest.mark.parametrize(
    ("text", "grounded"),
    [
        ("Envoyer 20 devis à Marie", True),
        ("Envoyer 200 devis", False),
        ("Envoyer les devis à Marc", False),
        ("Envoyer les devis mardi", False),
        ("Ne pas envoyer les devis", False),
        ("Envoyer le prix de vie", False),
        ("", False),
    ],
)
def test_a_rewording_adds_no_fact(text, grounded):
    assert is_grounded(text, "J'enverrai 20 devis à Marie vendredi.") is grounded
