import pytest

from tests.harness import COMMITMENTS
from tests.mail.letters import BRUNO, MARIE, letter

SENT, RECEIVED = {"From": BRUNO, "To": MARIE}, {}


def owe(home, text, direction):
    home.json(
        "commitments", "add", text, "--person", "Marie", "--direction", direction, "--due", "2026-10-16"
    )


@pytest.mark.parametrize(
    ("owed", "direction", "headers", "text", "asked"),
    [
        ("envoyer le devis", "je_dois", SENT, "Tu trouveras ci-joint le devis.", [("confirm", None)]),
        ("envoyer le devis", "je_dois", SENT, "Le devis est en pièce jointe.", [("confirm", None)]),
        ("envoyer le devis", "je_dois", SENT, "Le voici, comme promis.", [("confirm", None)]),
        ("envoyer le devis", "je_dois", SENT, "Le devis n'est pas ci-joint.", []),
        ("envoyer le devis", "je_dois", SENT, "Merci pour le devis.", []),
        ("envoyer le devis", "je_dois", SENT, "Je t'envoie le devis vendredi.", []),
        ("envoyer le devis", "je_dois", RECEIVED, "Merci pour ton devis !", [("confirm", None)]),
        ("envoyer le devis", "je_dois", RECEIVED, "Je n'ai plus besoin du devis.", [("change", None)]),
        (
            "le devis",
            "on_me_doit",
            RECEIVED,
            "Je t'enverrai le devis le 22 octobre.",
            [("change", "2026-10-22")],
        ),
        ("send the report", "je_dois", SENT, "Please find attached the report.", [("confirm", None)]),
        ("send the report", "je_dois", SENT, "Here's my question about the report.", []),
        (
            "the devis",
            "on_me_doit",
            SENT,
            "Sure, I'll get it to you by 22 October.",
            [("commitment", "2026-10-22")],
        ),
        ("répondre", "je_dois", SENT, "C'est entendu.", [("confirm", None)]),
    ],
)
def test_mail_has_its_own_ways_to_change_a_matter(home, deliver, owed, direction, headers, text, asked):
    owe(home, owed, direction)
    deliver(letter(text, **headers))
    home.sync()
    assert [(card["kind"], card["due"]) for card in home.cards()] == asked


def test_a_mail_that_repeats_a_promise_is_one_more_source_and_leaves_no_words(home, deliver):
    owe(home, "envoyer le devis de la cuisine", "on_me_doit")
    deliver(letter("Je vous transmets le devis vendredi."))
    home.sync()
    assert home.cards() == []
    assert "Source\xa0: un courriel du lundi 12 octobre" in home.read(COMMITMENTS)
    assert "vous transmets" not in str(home.json("export"))


@pytest.mark.parametrize(
    ("later", "dates"),
    [
        ("Voici le devis.", []),
        ("Le devis est repoussé au 22.", ["2026-10-22"]),
        ("Bonne journée.", ["2026-10-15"]),
    ],
)
def test_a_later_mail_settles_a_card_that_still_waits(home, deliver, later, dates):
    home.later(days=1)
    deliver(letter("Je vous enverrai le devis jeudi."), letter(later, id="2", day="2026-10-13"))
    home.sync()
    assert [card["due"] for card in home.cards()] == dates


@pytest.mark.parametrize("is_approved", [False, True])
def test_an_apology_with_a_new_day_moves_what_was_asked(home, deliver, is_approved):
    deliver(letter("Can you send me the drawings by Tuesday?", Subject="Drawings", **SENT))
    home.later(days=2)
    home.sync()
    if is_approved:
        home.json("cards", "approve", home.cards()[0]["id"])
    reply = "Sorry for the wait, will get them over to you on Friday."
    deliver(letter(reply, id="2", day="2026-10-14", Subject="Re: Drawings", References="<1@example.com>"))
    home.sync()
    assert [(card["text"], card["due"]) for card in home.cards()] == [("send the drawings", "2026-10-16")]
