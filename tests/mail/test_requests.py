from datetime import date

import pytest

from obsigate.language import reader
from obsigate.language.reader import ME, Context
from obsigate.providers.mail import message
from tests.harness import APPROVALS
from tests.mail.letters import BRUNO, MARIE, letter

ASK = "Peux-tu m'envoyer le bail d'ici jeudi ?"
MINE = {"From": BRUNO, "To": MARIE}
KARIM = "Karim Haddad <karim@example.com>"


def reply(text, day="2026-10-13", **headers):
    return letter(
        text,
        id=str(len(text)),
        day=day,
        **{"Subject": "Re: Devis", "In_Reply_To": "<1@example.com>"} | headers,
    )


def asked(home):
    return [(card["kind"], card["direction"], card["due"]) for card in home.cards()]


def test_a_request_from_a_known_person_becomes_a_commitment_as_edited(home, deliver):
    deliver(letter(ASK))
    home.sync()
    assert asked(home) == [("request", "je_dois", "2026-10-15")]
    home.replace(
        APPROVALS,
        "- [ ] [[Marie Lefèvre]] me demande : envoyer le bail",
        "- [x] [[Marie Lefèvre]] me demande : envoyer le bail signé",
    )
    home.sync()
    (made,) = home.commitments()
    assert (made["direction"], made["person"], made["due"]) == ("je_dois", "Marie Lefèvre", "2026-10-15")
    assert made["text"].startswith("envoyer le bail signé")


@pytest.mark.parametrize(
    ("text", "headers"),
    [
        (ASK, {"From": "Zoé Petit <zoe@example.com>"}),
        (ASK, {"To": KARIM, "Cc": BRUNO}),
        (ASK, {"To": f"{KARIM}, {BRUNO}"}),
        (ASK, {"To": "equipe@example.org"}),
        (ASK, {"List_Id": "<equipe.example.org>"}),
        (ASK, {"Auto_Submitted": "auto-generated"}),
        ("Merci de m'avoir envoyé le bail ! N'hésite pas à me dire si tu as des questions.", {}),
    ],
)
def test_strangers_copies_groups_lists_robots_and_thanks_open_nothing(home, deliver, text, headers):
    deliver(letter(text, **headers))
    home.sync()
    assert home.cards("--all") == []


def in_a_mail(text):
    day = date(2026, 10, 12)
    found = reader.read(text, Context(day, day, "mail", writer="Marie", addressee=ME))
    return [(each.act, each.what, each.deadline and each.deadline.day.day) for each in found if each.is_sure]


@pytest.mark.parametrize(
    ("text", "what", "due"),
    [
        ("Je vous remercie de bien vouloir me retourner le bail avant le 15.", "retourner le bail", 15),
        ("Est-ce que tu aurais le temps de relire mon article ?", "relire mon article", None),
        ("Serait-il possible d’avoir une copie du contrat ?", "une copie du contrat", None),
        ("Pour le dossier, il me faudrait votre attestation.", "votre attestation", None),
        ("J'ai besoin de ton retour avant jeudi.", "ton retour", 15),
        ("I was wondering if you could write a reference.", "write a reference", None),
        ("Bruno, can I have the logo files by tomorrow?", "the logo files", 13),
        ("Bruno - need your comments before Friday pls.", "your comments", 16),
        ("Could you send me the budget when you get a sec?", "send the budget", None),
    ],
)
def test_a_polite_formula_is_no_part_of_what_is_asked(text, what, due):
    assert in_a_mail(text) == [("request", what, due)]


@pytest.mark.parametrize(
    "text",
    [
        "Je vous remercie de votre confiance.",
        "Je vous remercie de m'avoir envoyé le devis.",
        "Je vous prie de bien vouloir trouver ci-joint la facture.",
        "Je vous demande de ne pas tenir compte du message.",
        "I need a holiday.",
        "Can I have a think about it?",
        "Please say hi to Jo!",
        "Please accept my apologies for the delay.",
    ],
)
def test_good_manners_ask_for_nothing(text):
    assert in_a_mail(text) == []


@pytest.mark.parametrize("arrival", ["one by one", "together", "newest first"])
def test_my_ok_makes_it_a_commitment_for_my_date(home, deliver, monkeypatch, arrival):
    monkeypatch.setattr(message, "BATCH_SIZE", 1 if arrival == "newest first" else 200)
    deliver(letter(ASK))
    if arrival == "one by one":
        home.sync()
    home.later(days=1)
    deliver(reply("Bonjour Marie,\n\nOk pour vendredi.\n\nBruno", **MINE))
    home.sync()
    assert asked(home) == [("commitment", "je_dois", "2026-10-16")]
    assert "envoyer le bail" in home.cards()[0]["text"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sure, I'll send it on Friday.", [("commitment", "je_dois", "2026-10-16")]),
        ("Will do!", [("commitment", "je_dois", "2026-10-15")]),
        ("Je t'enverrai le bail lundi.", [("commitment", "je_dois", "2026-10-19")]),
        ("C'est noté, vous l'aurez vendredi.", [("commitment", "je_dois", "2026-10-16")]),
        ("Désolé du retard, je te l'adresse demain.", [("commitment", "je_dois", "2026-10-14")]),
        ("Vendredi, ça me va.", [("commitment", "je_dois", "2026-10-16")]),
        ("I'll have a look and get back to you by Friday.", [("commitment", "je_dois", "2026-10-16")]),
        ("That's fine, I'll have it ready for Monday.", [("commitment", "je_dois", "2026-10-19")]),
        ("Happy to. Leave it with me.", [("commitment", "je_dois", "2026-10-15")]),
        ("Pas encore, je suis en déplacement.", [("request", "je_dois", "2026-10-15")]),
        ("Oui, le code est 4512.", []),
        ("Lequel, celui de Lyon ?", [("request", "je_dois", "2026-10-15")]),
        ("Oui, le voici ci-joint.", []),
        ("Désolé, je ne l'ai plus.", []),
    ],
)
def test_what_my_reply_does_to_the_card(home, deliver, text, expected):
    deliver(letter(ASK))
    home.sync()
    home.later(days=1)
    deliver(reply(text, **MINE))
    home.sync()
    assert asked(home) == expected
    assert all("le bail" in card["text"] for card in home.cards())


def test_a_request_takes_the_date_of_the_next_sentence_if_that_is_a_deadline(home, deliver):
    deliver(letter("Peux-tu m'envoyer le bail ? J'en ai besoin pour jeudi."))
    deliver(letter("Peux-tu m'envoyer les plans ? Je suis à Lyon vendredi.", id="2", Subject="Plans"))
    home.sync()
    assert [card["due"] for card in home.cards()] == ["2026-10-15", None]


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("Oui pardon, je te les rapporte lundi !", [("change", "2026-10-19")]),
        ("Désolée ! Mercredi, ça irait ?", [("change", "2026-10-21")]),
        ("Je ne les retrouve pas.", []),
        ("Les voici.", [("confirm", None)]),
    ],
)
def test_a_reply_to_a_request_that_i_track_closes_it_only_if_it_delivers(home, deliver, text, offered):
    deliver(letter("Peux-tu me rapporter les clés ?", **MINE))
    home.later(days=4)
    home.sync()
    home.tick(APPROVALS, "En attente")
    home.sync()
    deliver(reply(text, "2026-10-16"))
    home.sync()
    assert [(card["kind"], card["due"]) for card in home.cards()] == offered


@pytest.mark.parametrize(
    ("text", "written", "late"),
    [
        ("Peux-tu m'envoyer le bail ?", "2026-10-08", 1),
        ("Peux-tu m'envoyer le bail ?", "2026-10-12", 3),
        ("Peux-tu m'envoyer le bail d'ici demain ?", "2026-10-12", 2),
    ],
)
def test_my_request_shows_as_waiting_after_three_working_days_or_its_date(home, deliver, text, written, late):
    deliver(letter(text, day=written, **MINE))
    home.later(days=late - 1)
    home.sync()
    assert home.cards("--all") == []
    home.later(days=1)
    home.sync()
    assert home.line(APPROVALS, "En attente de [[Marie Lefèvre]] : envoyer le bail")


@pytest.mark.parametrize("headers", [{}, {"In_Reply_To": None}])
def test_a_reply_ends_the_waiting_but_an_absence_notice_does_not(home, deliver, headers):
    deliver(letter(ASK, **MINE), reply("Je suis absente.", Auto_Submitted="auto-replied"))
    home.later(days=4)
    home.sync()
    assert asked(home) == [("request", "on_me_doit", "2026-10-15")]
    deliver(reply("Le voici.", "2026-10-16", **headers))
    home.sync()
    assert home.cards() == []


def test_a_request_answered_in_time_leaves_no_word(home, deliver):
    deliver(letter(ASK, **MINE))
    home.sync()
    deliver(reply("Le voici."))
    home.later(days=7)
    home.sync()
    assert home.cards("--all") == home.json("export")["mail_requests"] == []


def test_a_reply_offers_to_close_a_request_that_i_chose_to_track(home, deliver):
    deliver(letter("Peux-tu me confirmer le prix ?", **MINE))
    home.later(days=4)
    home.sync()
    home.tick(APPROVALS, "En attente")
    home.sync()
    deliver(reply("450 euros.", "2026-10-16"))
    home.sync()
    home.tick(APPROVALS, home.cards()[0]["id"])
    home.sync()
    assert [each["status"] for each in home.commitments("--all")] == ["done"]


@pytest.mark.parametrize(
    ("answer", "owed"),
    [
        ("Ok, ce sera fait.", ["Inès Caron"]),
        ("Entendu, je m'en occupe.", ["Inès Caron"]),
        ("Sure, it will be done.", ["Inès Caron"]),
        ("Non merci.", []),
    ],
)
def test_a_strangers_request_counts_once_i_accept_it(home, deliver, answer, owed):
    stranger = "Inès Caron <ines@example.net>"
    deliver(letter(ASK, From=stranger))
    home.sync()
    assert home.cards() == []
    home.later(days=1)
    deliver(reply(answer, **MINE | {"To": stranger}))
    home.sync()
    assert [(card["kind"], card["direction"], card["person"]) for card in home.cards()] == [
        ("commitment", "je_dois", name) for name in owed
    ]
    assert home.json("export")["mail_requests"] == []


def test_a_reply_that_only_gives_a_day_takes_the_requests_words(home, deliver):
    deliver(
        letter("Can you send me the floor plan?", **MINE), reply("You'll have it Thursday.", day="2026-10-12")
    )
    home.sync()
    assert [(card["text"], card["due"]) for card in home.cards()] == [("send the floor plan", "2026-10-15")]


def test_erasing_someone_takes_the_request_that_they_made_as_a_stranger(home, deliver):
    deliver(letter(ASK, From="Inès Caron <ines@example.net>"))
    home.sync()
    assert len(home.json("export")["mail_requests"]) == 1
    home.person("Inès Caron")
    home.json("erase", "person", "Inès Caron", "--yes")
    assert home.json("export")["mail_requests"] == []


@pytest.mark.parametrize(
    ("text", "stays"),
    [
        ("Petite relance : peux-tu m'envoyer le bail ? Merci !", True),
        ("Des nouvelles ?\n\nMerci,\nMarie", True),
        ("Je suis à Lyon cette semaine.\n\nMerci d'avance,\nMarie", True),
        ("Bien reçu le bail, merci !", False),
    ],
)
def test_the_thanks_that_end_a_reminder_do_not_end_the_request(home, deliver, text, stays):
    deliver(letter(ASK))
    home.sync()
    home.later(days=1)
    deliver(reply(text))
    home.sync()
    assert [card["kind"] for card in home.cards()] == ["request"] * stays


def test_a_request_holds_the_list_that_it_announces(home, deliver):
    deliver(letter("Pourriez-vous m'envoyer ces pièces :\n\n- le bail ;\n- un RIB.\n\nÀ jeudi."))
    home.sync()
    assert [card["text"] for card in home.cards()] == ["envoyer ces pièces : le bail, un RIB"]


def test_i_do_not_wait_for_what_my_notes_say_has_come(home, deliver):
    deliver(letter("Peux-tu m'envoyer le bail ?", **MINE))
    home.sync()
    home.later(days=1)
    home.daily("- reçu le bail de Marie par la poste")
    home.sync()
    home.later(days=3)
    home.json("sync")
    assert "- [ ] En attente" not in home.read(APPROVALS) and home.cards() == []


@pytest.mark.parametrize(
    ("asker", "text", "headers", "stays"),
    [
        ({}, "Bien reçu, merci Marie.", MINE, True),
        ({}, "Thanks Marie, received.", MINE, True),
        ({}, "Pas la peine de te presser.", {}, True),
        ({}, "Laisse tomber, je l'ai retrouvé !", {}, False),
        (MINE, "Please ignore that, I found it.", MINE, False),
        (MINE, "Le bail est signé et posté.", {"Subject": "Nouvelles", "In_Reply_To": None}, False),
        (MINE, "Le plan est signé et posté.", {"Subject": "Nouvelles", "In_Reply_To": None}, True),
    ],
)
def test_a_request_ends_with_news_of_it_and_not_with_a_receipt(home, deliver, asker, text, headers, stays):
    deliver(letter(ASK, **asker))
    home.sync()
    home.later(days=1)
    deliver(reply(text, **headers))
    home.later(days=3)
    home.sync()
    assert [card["kind"] for card in home.cards()] == ["request"] * stays


def test_a_request_that_names_no_thing_takes_its_subject(home, deliver):
    deliver(letter("Please pay by 20 October.", Subject="Re: Invoice 204"))
    home.sync()
    assert [card["text"] for card in home.cards()] == ["pay (Invoice 204)"]
