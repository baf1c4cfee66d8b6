import json
import re
from datetime import date
from email import message_from_bytes, policy
from zoneinfo import ZoneInfo

import pytest

from obsigate.providers.accounts import Address
from obsigate.providers.mail import body
from obsigate.providers.mail.message import Batch, folder_named, read_mail
from tests.mail.letters import letter
from tests.shared_data import DATA, needs_shared_data

NEW, OLD = "Je vous envoie le plan lundi.", "Je vous enverrai le devis jeudi."


@needs_shared_data
def test_public_replies_give_their_authors_words():
    cases = [json.loads(line) for line in (DATA / "mail/manifest.jsonl").read_text("utf-8").splitlines()]
    assert cases
    for case in cases:
        raw = (DATA / "mail" / case["file"]).read_bytes()
        if case["file"].endswith(".txt"):
            raw = letter(raw.decode())
        # Two of the expected replies keep a signature, which ObsiGate drops.
        expected = re.split(r"\n\n(?:-- |Sent from)", case["expected_reply"])[0]
        assert read_mail(raw).text.split() == expected.split(), case["file"]
        if html := message_from_bytes(raw, policy=policy.default).get_body(("html",)):
            own = "Allo! Follow up MIME!" if "outlook" in case["file"] else "Hello"  # its two parts differ
            assert read_mail(letter(html.get_content(), subtype="html")).text == own, case["file"]


@pytest.mark.parametrize(
    "text",
    [
        f"{NEW}\n\nLe 6 oct. 2026 à 10:02, Bruno <b@example.org> a écrit\xa0:\n> {OLD}",
        f"{NEW}\nLe 6 oct. 2026 à 10:02, Bruno <b@example.org> a\nécrit :\n\n{OLD}",
        f"Le 06/10/2026 à 10:02, Bruno a écrit:\n> {OLD}\n\n{NEW}\n\n> {OLD}",
        f"{NEW}\n\nDe : Bruno\nEnvoyé : mardi\nÀ : Marie\n\n{OLD}",
        f"{NEW}\n\n*From:* Bruno\n*Sent:* Tuesday\n\n{OLD}",
        f"{NEW}\n\n-------- Message transféré --------\n{OLD}",
        f"{NEW}\n\nBegin forwarded message:\n\n{OLD}",
        f"{NEW}\n\n---- Am Di, 06 Okt 2026 10:02:11 +0200 hat b@example.org geschrieben ----\n{OLD}",
        f"{NEW}\n\nW dniu 6.10.2026 o 10:02, Bruno Tremblay pisze:\n{OLD}",
        f"{NEW}\n\n2026年10月6日(火) 10:02 B. <b@example.org>：\n\n{OLD}",
        f"{NEW}\n\nTi 6. lokak. 2026 klo 10.02 Bruno <\nb@example.org> kirjoitti:\n\n{OLD}",
        f"{NEW}\n\nBruno <b@example.org> napsal:\n\n{OLD}",
        f"{NEW}\n\nОт: Tremblay, Bruno\nОтправлено: 6 октября 2026 г. 10:02\nКому: Marie\n\n{OLD}",
        f"{NEW}\n\n-----Messaggio originale-----\nDa: Paul\nInviato: 06/10/26 10:02\nA: M\nOggetto: x\n{OLD}",
        f"{NEW}\n\n10/06/2026 10:02 AM\nTo: Marie\ncc:\nSubject: x\n\n{OLD}",
        f"{NEW}\n\n>>> Bruno 10/06/26 10:02 AM >>>\n{OLD}",
        f"{NEW}\n\nDe : Bruno Tremblay\n\n{OLD}",
        f"{NEW}\n\nFrom: b@example.org\n{OLD}",
        f"{NEW}\n\nVan: Bruno\nAan: Marie\n\n{OLD}",
        f"{NEW}\n\nOnderwerp: offerte\nDatum: gisteren\nVan: Tremblay, Bruno\n\n{OLD}",
        f"{NEW}\n\n发件人：Bruno Tremblay\n\n{OLD}",
        f"{NEW}\n\nDne 6.10.2026 v 9:14 Bruno napsal(a):\n\n{OLD}",
        f"{NEW}\n\nLe mardi 6 octobre, vous écriviez :\n\n{OLD}",
        f"{NEW}\n\nQuoting Bruno <b@example.org>:\n\n{OLD}",
        f"{NEW}\n\nPada 6 Okt 2026 pukul 09.14 Bruno menulis:\n\n{OLD}",
        f"{NEW}\n\nOn Tuesday, Bruno said:\n\n{OLD}",
        f"{NEW}\n\nBruno Tremblay, mardi 6 octobre 2026 09:14\n\n{OLD}",
        f"{NEW}\n\nSelon Bruno Tremblay :\n\n{OLD}",
        f"{NEW}\n\n-----Mensaje original-----\n{OLD}",
        f"{NEW}\n\n-------- Message d'origine --------De : Paul Objet : x {OLD}",
        f"{NEW}\n\nBien cordialement,\nM. L.\n{OLD}",
        f"{NEW}\n\nMarie\n{OLD}",
        f"{NEW}\n-- \n{OLD}",
        f"{NEW}\n\nEnvoyé de mon iPhone",
        f"Cordialement,\nMarie\n\n> {OLD}\nP.S. : {NEW}",
    ],
)
def test_history_and_signatures_are_dropped(text):
    for variant in (text, text.replace("\n", "\r\n")):
        assert read_mail(letter(variant)).text.removeprefix("P.S. : ") == NEW


@pytest.mark.parametrize(
    "text",
    [
        "Le devis partira jeudi\nLe 6 oct. 2026, Bruno a écrit :\n> Alors ?",
        "Date : 15 octobre\nObjet : formation\n\nLe devis partira jeudi",
        "Lieu : Paris\nDébut : 15 octobre 2026 10:00\nContact : z@example.com\n\nLe devis partira jeudi",
        "Pour la réunion du 15 octobre 2026 à 10:00 :\nLe devis partira jeudi",
        "Écrivez à Zoé <z@example.com> :\nLe devis partira jeudi",
        "Réunion du 15 octobre 2026 à 10:00 avec Bruno :\nLe devis partira jeudi",
        "De : Paris\nÀ : Lyon\n\nLe devis partira jeudi",
        "Animateur : Bruno Tremblay\nSecrétaire : Marie Lefèvre\n\nLe devis partira jeudi",
        "Merci,\n- Le devis partira jeudi",
        "Bonjour\n-----\nLe devis partira jeudi",
    ],
)
def test_own_words_that_look_like_history_are_kept(text):
    assert "Le devis partira jeudi" in read_mail(letter(text)).text


@pytest.mark.parametrize(
    "headers",
    [
        "Da: Paolo Rossi\nInviato: 6 ottobre 2026 10:02\nA: Zoé\nOggetto: R: Devis",
        "*Fra:* Bruno\n*Sendt:* 6. oktober 2026\n*Til:* Marie\n*Emne:* devis",
        "Nosūtītājs: Paul\nKam: Zoé\nTēma: Devis",
        "Temat: Devis\nData: 06.10.2026\nNadawca: b@example.org\nAdresat: Marie",
    ],
)
def test_headers_that_name_nobody_known_are_told_by_the_threads_subject(headers):
    assert read_mail(letter(f"{NEW}\n\n{headers}\n\n{OLD}", Subject="SV: Devis")).text == NEW


def test_a_first_mail_may_list_its_own_subject_and_a_date():
    listed = "Thème : Devis\nQuand : 15 octobre 2026 10:00\nLieu : Paris\nSalle : 4"
    assert OLD in read_mail(letter(f"{listed}\n\n{OLD}", Subject="Devis")).text


def test_html_gives_the_same_words():
    html = (
        "<html><head><title>x</title><style>p{}</style></head><body><div>Je vous <b>envoie</b> le"
        f" <a href='https://example.com'>plan</a>&nbsp;lundi.</div><div class=gmail_signature>{OLD}</div>"
        f"<div>Le 6 oct. 2026, Bruno a &eacute;crit&nbsp;:</div><blockquote><p>{OLD}</p></blockquote>"
    )
    assert read_mail(letter(html, subtype="html")).text == NEW


def test_hard_wrapping_is_undone_but_lists_stay():
    wrapped = "Je vous enverrai la version corrigée du contrat ainsi que celle de\nMarie jeudi.\n- un\n- deux"
    assert body.unwrapped(wrapped) == wrapped.replace("de\nMarie", "de Marie")


@pytest.mark.parametrize(
    ("headers", "text", "kind"),
    [
        ({"List_Unsubscribe": "<https://example.com/u>"}, OLD, "bulk"),
        ({"Precedence": "Bulk"}, OLD, "bulk"),
        ({"X_Spam_Status": "Yes, score=7.2"}, OLD, "bulk"),
        ({"X_Spam_Status": "No, score=0.1"}, OLD, "personal"),
        ({"From": "Banque <ne-pas-repondre@example.com>"}, OLD, "bulk"),
        ({}, f"{OLD}\n\n--\nSe désabonner : https://example.com", "bulk"),
        ({"Auto_Submitted": "auto-replied"}, OLD, "automatic_reply"),
        ({"Subject": "Réponse automatique : devis"}, OLD, "automatic_reply"),
        ({"Sender": "Agenda <calendar-notification@example.com>"}, OLD, "bulk"),
        ({"Sender": "Zoé <zoe@example.com>"}, OLD, "personal"),
        ({"From": "Bahn <keine-antwort@example.com>"}, OLD, "bulk"),
        ({"Subject": "***SPAM*** Devis"}, OLD, "bulk"),
        ({"Subject": "Le spam de lundi"}, OLD, "personal"),
        ({"X_MS_Exchange_Organization_SCL": "6"}, OLD, "bulk"),
        ({"X_MS_Exchange_Organization_SCL": "-1"}, OLD, "personal"),
        ({"Return_Path": "<>"}, OLD, "bulk"),
        ({"Subject": "Automatische Antwort: Devis"}, OLD, "automatic_reply"),
        ({"Auto_Submitted": "no"}, OLD, "personal"),
        ({}, "I'll unsubscribe you tomorrow.", "personal"),
        ({}, f"{OLD}\n\n> Se désabonner", "personal"),
    ],
)
def test_automated_mail_is_recognised(headers, text, kind):
    assert read_mail(letter(text, **headers)).kind == kind


def test_headers_and_charsets():
    mail = read_mail(
        "From: Aïcha <AICHA@Example.com>\r\nTo: undisclosed-recipients:;\r\n".encode()
        + b"Subject: =?iso-8859-1?q?R=E9union=0ABcc:_x?=\r\nDate: Mon, 12 Oct 2026 23:30:00 -0700\r\n"
        b"Message-ID: <a@b@c>\r\nReferences: <x@y>\r\n <z@y>\r\n"
        b"Content-Type: text/plain; charset=windows-1252\r\n\r\nJe t\x92\xe9cris."
    )
    assert (mail.sender, mail.to) == (Address("Aïcha", "aicha@example.com"), ())
    assert (mail.subject, mail.text, mail.sent.date()) == (
        "Réunion Bcc: x",
        "Je t’écris.",
        date(2026, 10, 12),
    )
    assert (mail.id, mail.references) == ("<a@b@c>", ("<x@y>", "<z@y>"))


def test_copies_of_a_message_without_an_id_share_one():
    raw = letter(id=None)
    assert read_mail(raw).id == read_mail(b"Received: x\n" + raw).id != read_mail(letter(NEW, id=None)).id


def test_a_malformed_message_costs_only_itself():
    batch = Batch({})
    batch.add(b"\x00\xff not a mail", "junk")
    batch.add(b"From: a@example.com\nContent-Type: multipart/mixed; boundary=x\n\nno parts", "parts")
    batch.add(letter(), "good")
    assert (batch.malformed, len(batch.mails)) == (["junk", "parts"], 1)


def test_a_mail_is_dated_in_the_users_zone_and_tomorrow_counts_from_the_writers_day():
    def days(stamp):
        mail, zone = read_mail(letter(Date=f"12 Oct 2026 23:30 {stamp}")), ZoneInfo("Europe/Paris")
        return mail.day(zone).day, mail.writers_day(zone).day

    assert [days(stamp) for stamp in ("+0000", "-0000", "+0200", "-0700")] == [
        (13, 13),
        (13, 13),
        (12, 12),
        (13, 12),
    ]


def test_wrapping_never_cuts_a_sentence():
    html = (
        f"<img src='data:image/png;base64,{'A' * 600_000}'><p>{NEW.replace(' lundi', chr(10) + 'Lundi')}</p>"
    )
    assert read_mail(letter(html, subtype="html")).text == NEW.replace("lundi", "Lundi")
    head = b"From: m@example.com\nContent-Type: text/plain; format=flowed; delsp=yes\n\n"
    assert read_mail(head + b"Je vous envoie le  \nplan lun \ndi.\n").text == NEW


def test_a_quotation_that_only_its_style_marks_is_dropped():
    html = f"<p>{NEW}</p><div class='yahoo_quoted'><div>{OLD}</div></div>"
    assert read_mail(letter(html, subtype="html")).text == NEW


@pytest.mark.parametrize("folder", ["Correo no deseado", "INBOX.Gelöschte Objekte", "Корзина", "Trash/2025"])
def test_trash_and_spam_are_known_in_other_languages_and_with_their_sub_folders(folder):
    assert folder_named(folder) == "discarded"
