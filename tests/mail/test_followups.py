import re
from pathlib import Path
from urllib.parse import parse_qs

import pytest

import obsigate
from obsigate.base.errors import Problem
from obsigate.core.cards import Origin
from obsigate.features import followups
from obsigate.features.followups.phrasing import phrased
from obsigate.features.people import named
from obsigate.language.reader.wording import turned
from obsigate.providers.mail import imap
from tests.harness import APPROVALS, COMMITMENTS
from tests.mail.letters import BRUNO, MARIE, letter
from tests.servers import DRAFTS, PASSWORD, PASSWORD_ENV, SENT

FOLLOWUPS = "Assistant/Relances.md"


def owe(home, text="envoyer le devis", direction="on_me_doit", due=("--due", "2026-10-15")):
    return home.json("commitments", "add", text, "--person", "Marie", "--direction", direction, *due)[0]["id"]


def offered(home):
    return [card for card in home.cards() if card["kind"] == "followup"]


def followup(home, id, *flags):
    return home.json("commitments", "followup", id, *flags)[0]


def overdue(home):
    home.later(days=6)
    home.sync()


def test_from_a_mail_to_one_draft_that_is_never_sent(home, imap_account):
    home.configure(sources=[imap_account.settings])
    imap_account.deliver(letter(References="<0@example.org>", From="Marie Lefèvre <pro@example.com>"))
    home.sync()
    home.tick(APPROVALS, "devis")
    home.sync()
    (commitment,) = home.commitments()
    home.later(days=5)
    home.sync()
    assert offered(home) == []
    assert followup(home, commitment["id"])["next_followup"] == "2026-10-18"

    home.later(days=1)
    home.sync()
    assert "vers vous concernant le devis. J’avais noté le jeudi 15 octobre." in home.read(APPROVALS)
    assert imap_account.messages(DRAFTS) == []
    for mark in "x x":
        home.tick(APPROVALS, "Relancer", mark)
        home.sync()

    ((draft, flags),) = imap_account.messages(DRAFTS)
    assert "\\Draft" in flags
    assert [draft[name] for name in ("From", "To", "Subject", "In-Reply-To", "References")] == [
        "Bruno Tremblay <bruno@example.org>",
        "Marie Lefèvre <pro@example.com>",
        "Re: Devis",
        "<1@example.com>",
        "<0@example.org> <1@example.com>",
    ]
    assert draft.get_content().startswith("Bonjour Marie,")
    assert (len(imap_account.messages("INBOX")), imap_account.messages(SENT)) == (1, [])
    last = followup(home, commitment["id"])["last_followup"]
    assert (last["status"], last["date"]) == ("saved", "2026-10-18")
    assert "enregistrée dans les brouillons" in home.command("commitments", "followup", commitment["id"])[1]
    assert FOLLOWUPS not in home.files()

    with imap_account.client() as box:  # The user sends it.
        box.folder.set(DRAFTS)
        box.delete(box.uids())
    overdue(home)
    assert (offered(home), imap_account.messages(DRAFTS)) == ([], [])


def test_the_code_has_no_way_to_send_mail():
    sources = list(Path(obsigate.__file__).parent.rglob("*.py"))
    assert sources
    assert [file for file in sources if re.search(r"smtplib|sendmail", file.read_text("utf-8"))] == []


def test_with_no_imap_source_the_text_stays_in_the_vault(home):
    owe(home, "envoyer le [[Projets/Devis 2026|devis]] <% tp.x %>")
    owe(home, "rendre le livre", "je_dois")
    overdue(home)
    home.tick(APPROVALS, "Relancer")
    home.sync()
    assert home.line(APPROVALS, "Relancer").count("→ [[Relances]]") == 1
    home.later(days=2)
    home.sync("--tidy")
    assert "```text\nBonjour Marie,\n\nPourriez-vous" in home.read(FOLLOWUPS)
    assert "Pourriez-vous m’envoyer le devis" in home.read(FOLLOWUPS)
    assert "<%" not in home.read(FOLLOWUPS)


@pytest.mark.parametrize(
    ("text", "properties", "expected"),
    [
        ("I will send you the quote on Thursday.", {}, "Could you send the quote when you have a moment?"),
        ("Je t'enverrai le devis jeudi.", {}, "Pourrais-tu"),
        ("Je vous enverrai le devis jeudi.", {"langue": "anglais"}, "Hello Marie,"),
    ],
)
def test_the_draft_speaks_the_correspondents_language(home, deliver, text, properties, expected):
    home.person("Marie Lefèvre", **properties)
    deliver(letter(text))
    home.sync()
    home.tick(APPROVALS, "me doit")
    overdue(home)
    assert expected in home.read(APPROVALS)


def test_the_card_follows_its_commitment(home):
    id = owe(home)
    overdue(home)
    home.replace(COMMITMENTS, "le devis", "la facture")
    home.sync()
    assert "la facture quand" in home.read(APPROVALS)
    home.json("commitments", "move", id, "2026-10-20")
    assert offered(home) == []
    overdue(home)
    assert [card["due"] for card in offered(home)] == ["2026-10-20"]
    home.json("commitments", "close", id)
    assert (offered(home), followup(home, id)["followup_state"]) == ([], "closed")


def test_one_offered_at_once_and_refused_comes_back_only_when_asked(home):
    home.configure(followups={"delay_days": 10})
    id = owe(home)
    overdue(home)
    assert offered(home) == []
    assert followup(home, id, "--offer") == followup(home, id, "--offer")
    home.delete(APPROVALS, "Relancer")
    home.later(days=10)
    home.sync()
    assert (offered(home), followup(home, id)["last_followup"]["status"]) == ([], "rejected")
    assert followup(home, id, "--offer")["followup_state"] == "offered"
    mine = owe(home, "rendre le livre", "je_dois", ())
    assert home.json("commitments", "followup", mine, "--offer", status=1)["error"]["code"] == "not_owed"


def test_a_draft_waits_for_the_server_and_survives_a_lost_answer(home, imap_account, monkeypatch):
    home.configure(sources=[imap_account.settings])
    owe(home)
    overdue(home)
    home.tick(APPROVALS, "Relancer")
    monkeypatch.setenv(PASSWORD_ENV, "wrong")
    assert len(home.sync(warnings=True)["warnings"]) == 1
    assert "Bonjour Marie," in home.read(FOLLOWUPS)

    def save_then_drop(source, draft, save=imap.save_draft):
        save(source, draft)
        raise Problem("sources.interrupted", source=source.name)

    monkeypatch.setenv(PASSWORD_ENV, PASSWORD)
    with monkeypatch.context() as patch:
        patch.setattr(imap, "save_draft", save_then_drop)
        home.sync(warnings=True)
    home.sync()
    ((draft, _),) = imap_account.messages(DRAFTS)
    assert (draft["To"], draft["In-Reply-To"]) == ("Marie Lefèvre <marie@example.com>", None)
    assert "Bonjour Marie," not in home.read(FOLLOWUPS)


def test_a_commitment_given_to_someone_else_leaves_the_thread(home, imap_account):
    home.person("Karim Haddad", email="karim@example.com")
    home.configure(sources=[imap_account.settings])
    imap_account.deliver(letter(Subject="Entre nous"))
    home.sync()
    home.replace(APPROVALS, "- [ ] [[Marie Lefèvre]]", "- [x] [[Karim Haddad]]")
    overdue(home)
    home.tick(APPROVALS, "Relancer")
    home.sync()
    ((draft, _),) = imap_account.messages(DRAFTS)
    assert (draft["To"], draft["In-Reply-To"]) == ("Karim Haddad <karim@example.com>", None)
    assert "Entre nous" not in draft["Subject"]


def test_any_draft_can_be_offered_and_no_line_break_adds_a_header(home, imap_account):
    home.person("Karim Haddad", email="karim@example.com")
    home.configure(sources=[imap_account.settings])
    with home.engine() as engine, engine.change() as ws:
        to = [named(ws, name).id for name in ("Marie", "Karim")]
        subject = "Suite\r\nBcc: spy@example.net"
        followups.message(ws, Origin("meeting"), key="k", to=to, subject=subject, body="Merci.\n- [ ] Un")
    home.tick(APPROVALS, "Brouillon pour [[Marie Lefèvre]], [[Karim Haddad]]")
    home.sync()
    ((draft, _),) = imap_account.messages(DRAFTS)
    assert ([one.username for one in draft["To"].addresses], draft["Bcc"]) == (["marie", "karim"], None)


@pytest.mark.parametrize(
    ("noted", "form", "words"),
    [
        (
            "m'envoie la propale pr le siège (pas pressée…) #client",
            "action",
            "m’envoyer la proposition pour le siège",
        ),
        ("doit me rendre sa scie + ses clés 🔧", "action", "me rendre votre scie et vos clés"),
        ("s'occupe du traiteur", "action", "vous occuper du traiteur"),
        ("s'en charge côté compta", "action", "vous en charger côté compta"),
        ("livre les panneaux", "action", "livrer les panneaux"),
        ("tjs son solde", "thing", "votre solde"),
        ("vérifie le délai et me dit", "label", "vérifie le délai et me dit"),
        ("demander à Nadia les badges", "thing", "les badges"),
        ("demande à Nadia de fermer le local", "action", "fermer le local"),
        ("renvoie la convention", "action", "me renvoyer la convention"),
        ("envoyer le dossier à la mairie", "action", "envoyer le dossier à la mairie"),
        ("Nadia doit me rendre mon livre", "action", "me rendre mon livre"),
        ("récupérer la perceuse chez Nadia", "thing", "la perceuse"),
        ("relancer Nadia pour le devis", "thing", "le devis"),
        ("Poncer la porte", "action", "poncer la porte"),
        ("Le CR du comité", "thing", "le compte rendu du comité"),
        ("livre de comptes", "label", "livre de comptes"),
        ("voit avec sa banque et me rappelle", "label", "voit avec sa banque et me rappelle"),
        ("send the quote", "label", "send the quote"),
    ],
)
def test_french_shorthand_becomes_a_sentence_or_is_quoted(noted, form, words):
    matter = phrased(noted, "fr", "Nadia Roy", familiar=False)
    assert (matter.form, matter.words) == (form, words)


@pytest.mark.parametrize(
    ("noted", "theirs", "form", "words"),
    [
        ("sends me his docs w/ the nums", False, "action", "send me your documents with the numbers"),
        ("emailing me her notes", False, "action", "email me your notes"),
        ("send updated forecast", False, "action", "send updated forecast"),
        ("Ask Sam to lock the gate", False, "action", "lock the gate"),
        ("ask Tom about parking permits", False, "thing", "the parking permits"),
        ("review my draft", False, "action", "review my draft"),
        ("send my comments", True, "action", "send your comments"),
        ("review your draft", True, "action", "review my draft"),
        ("report on Q3", False, "thing", "the report on Q3"),
        ("signed NDA", False, "thing", "the signed NDA"),
        ("invoice 4411", False, "thing", "invoice 4411"),
        ("[[Ann Bell]]: revised dwgs", False, "thing", "the revised drawings"),
        ("Ann will send the lease when you get a sec", False, "action", "send the lease"),
        ("get drill back from Ann", False, "thing", "the drill"),
        ("send the minutes from March", False, "action", "send the minutes from March"),
        ("chase Ann re: PO", False, "thing", "the PO"),
        ("owes me a beer", False, "thing", "a beer"),
        ("let me know if she can come", False, "action", "let me know if you can come"),
        ("tell me what she thinks", False, "label", "tell me what she thinks"),
        ("fix login bug", False, "label", "fix login bug"),
        ("check with her boss", False, "label", "check with your boss"),
    ],
)
def test_english_pronouns_are_turned_to_the_reader(noted, theirs, form, words):
    matter = phrased(turned(noted, by_user=False) if theirs else noted, "en", "Ann Bell", familiar=False)
    assert (matter.form, matter.words) == (form, words)


@pytest.mark.parametrize(
    ("properties", "mail", "familiar"),
    [
        ({"tutoiement": True}, "Je vous remercie.", True),
        ({"tags": ["amie"]}, None, True),
        ({}, "Merci, on se voit à ton rendez-vous si tu veux.", True),
        ({"registre": "vous"}, "Merci à toi.", False),
        ({}, None, False),
    ],
)
def test_tu_or_vous_as_their_note_or_any_mail_shows(home, deliver, properties, mail, familiar):
    home.person("Marie Lefèvre", email="marie@example.com", **properties)
    deliver(*([letter(mail, From=BRUNO, To=MARIE)] if mail else []))
    home.sync()
    owe(home)
    overdue(home)
    assert ("Pourrais-tu m’envoyer" if familiar else "Pourriez-vous m’envoyer") in home.read(APPROVALS)


@pytest.mark.parametrize(
    ("mine", "theirs", "opening", "signature"),
    [
        ("Bonjour Maître,\n\nJe vous remercie.", None, "Bonjour Maître,", "Bruno Tremblay"),
        ("Dear Ms Lefèvre,\n\nThank you for the call.", None, "Hello Ms Lefèvre,", "Bruno Tremblay"),
        (None, "Monsieur,\n\nJe vous remercie.", "Bonjour,", "Bruno Tremblay"),
        ("Salut Marie,\n\nMerci à toi.", None, "Salut Marie,", "Bruno"),
    ],
)
def test_the_draft_greets_and_signs_as_the_mail_does(home, deliver, mine, theirs, opening, signature):
    deliver(letter(mine, From=BRUNO, To=MARIE) if mine else letter(theirs))
    home.sync()
    lines = followup(home, owe(home), "--offer")["last_followup"]["text"].splitlines()
    assert (lines[0], lines[-1]) == (opening, signature)


def test_the_draft_gives_a_verb_back_the_pronoun_that_it_had_in_the_note(home):
    home.daily("Karim me rappelle jeudi pour le prêt.")
    home.sync()
    home.json("cards", "approve", home.cards()[0]["id"])
    overdue(home)
    assert "Pourriez-vous me rappeler pour le prêt" in home.read(APPROVALS)


def test_a_waiting_draft_takes_the_tone_of_a_later_mail(home, deliver):
    owe(home)
    overdue(home)
    deliver(letter("Salut Bruno,\n\nBon dimanche à toi.", day="2026-10-18", Subject="Nouvelles"))
    home.json("sync")
    home.sync()
    assert "Pourrais-tu" in home.read(APPROVALS)


def test_an_answered_card_keeps_its_link_and_not_the_whole_draft(home):
    owe(home)
    overdue(home)
    home.tick(APPROVALS, "Relancer")
    home.sync()
    assert "](mailto:" in home.read(APPROVALS) and "> Bonjour" not in home.read(APPROVALS)


def test_the_link_opens_the_whole_draft_with_no_address(home):
    id = owe(home, "envoyer le devis n° 12 à 30 % & la facture")
    overdue(home)
    (query,) = re.findall(r"\]\(mailto:\?(\S+)\)$", home.read(APPROVALS), re.MULTILINE)
    last = followup(home, id)["last_followup"]
    assert parse_qs(query) == {"subject": [last["subject"]], "body": [last["text"].replace("\n", "\r\n")]}


def test_the_users_template_rewords_the_draft_and_is_not_forced_back(home):
    id, template = owe(home), "Assistant/Modèle de relance.md"
    overdue(home)
    home.replace(template, "Merci d’avance,", "Il s’agit de : {{what}}.\n06 12 34 56 78\nBien à vous,")
    home.sync()
    text = followup(home, id)["last_followup"]["text"]
    assert text.endswith("Il s’agit de : le devis.\nBien à vous,\nBruno Tremblay")
    (home.vault / template).unlink()
    owe(home, "rendre le livre")
    home.sync()
    assert template not in home.files() and "Merci d’avance" in home.read(APPROVALS)


def test_a_second_one_comes_after_a_week_of_silence_and_no_third(home, deliver):
    id = owe(home)
    overdue(home)
    home.tick(APPROVALS, "Relancer")
    home.sync()
    assert followup(home, id)["next_followup"] == "2026-10-25"
    deliver(letter("Bien reçu.", day="2026-10-20", Subject="Autre chose"))
    home.later(days=2)
    home.sync()
    overdue(home)
    assert offered(home) == []
    overdue(home)
    assert "Mon précédent message" in followup(home, id)["last_followup"]["text"]
    home.tick(APPROVALS, offered(home)[0]["id"])
    home.sync()
    home.later(days=20)
    home.sync()
    assert offered(home) == []


def test_nobody_is_chased_while_a_card_asks_to_close_or_once_they_have_died(home, deliver):
    owe(home)
    overdue(home)
    deliver(letter("Vous trouverez ci-joint le devis.", day="2026-10-18"))
    home.sync()
    (closing,) = home.cards()
    assert closing["kind"] == "confirm"
    home.delete(APPROVALS, closing["id"])
    home.sync()
    assert len(offered(home)) == 1
    home.person("Marie Lefèvre", died="2026-10-17")
    home.sync()
    assert offered(home) == []


@pytest.mark.parametrize(
    ("written", "by_user", "noted"),
    [
        ("send your rate card", True, "send their rate card"),
        ("send my comments on your draft", False, "send their comments on my draft"),
        ("envoyer tes dates et relire mon rapport", False, "envoyer mes dates et relire son rapport"),
        ("vous appeler", False, "m'appeler"),
        ("vous appeler et te rendre mon livre", True, "l'appeler et lui rendre mon livre"),
        ("passer chez vous", False, "passer chez moi"),
        ("dire si vous venez", True, None),
        ("vous les aurez", True, None),
        ("let me know what you think", False, "let them know what I think"),
        ("let you have the decision", False, "let me have the decision"),
        ("help you write it", True, "help them write it"),
        ("say if you are free", False, None),
        ("envoyer votre RIB, votre facture et votre avis", False, "envoyer mon RIB, ma facture et mon avis"),
        ("envoyer votre proposition", True, "envoyer sa proposition"),
    ],
)
def test_the_pronouns_of_a_mail_become_the_users(written, by_user, noted):
    assert turned(written, by_user=by_user) == noted
