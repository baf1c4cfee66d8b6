"""Mail with no header to say that a machine wrote it."""

import pytest

from obsigate.providers.mail.message import read_mail
from tests.mail.letters import MARIE, letter


@pytest.mark.parametrize(
    ("sender", "text", "kind"),
    [
        (
            MARIE,
            "Bonjour,\n\nJe suis en congé jusqu'au 19. Je vous répondrai dès mon retour.",
            "automatic_reply",
        ),
        (MARIE, "I'm out of the office until Monday and will get back to you.", "automatic_reply"),
        (MARIE, "Bonjour Bruno,\n\nJe suis en congé. Je te répondrai à mon retour, lundi.", "personal"),
        (MARIE, "I'm out of the office today, but I'll send the contract on Friday.", "personal"),
        (MARIE, "Thank you for contacting us. We will get back to you.\n\nThe Support Team", "bulk"),
        ("commandes@example.com", "Merci pour votre commande ! Nous vous écrirons demain.", "bulk"),
        (MARIE, "Next week I'll send you my guide.\n\nDon't want these emails? Opt out here.", "bulk"),
        (
            "contact@example.com",
            "Nous avons reçu votre demande et vous enverrons un devis jeudi.",
            "personal",
        ),
        ("Banque <info@notifications.banque.example>", "Nous vous enverrons un relevé lundi.", "bulk"),
        ("Loca Plus <facturation@loca-plus.example>", "Nous vous enverrons le reçu demain.", "bulk"),
        ("Loca Plus <contact@loca-plus.example>", "Nous vous enverrons le reçu demain.", "personal"),
        ("Zoé Petit <support@loca-plus.example>", "Nous vous enverrons le reçu demain.", "personal"),
        *(
            (sender, "We will send you the report on Friday.", "bulk")
            for sender in (
                "jira@acme.example",
                '"Zoé Petit (Jira)" <tickets@acme.example>',
                "noreply2@acme.example",
                "acmenoreply@acme.example",
                "notifications@acme.example",
                "Do Not Reply <mail@acme.example>",
                "billing@acme.example",
                "Billing Department <invoices@acme.example>",
            )
        ),
        ("Zoé Petit <billing@acme.example>", "We will send you the credit note on Friday.", "personal"),
        ("billing@acme.example", "I'll send you the credit note on Friday.", "personal"),
        ("Jira Suk <jira.suk@acme.example>", "We will send you the report on Friday.", "personal"),
        ("info@example.com", "Merci pour votre commande. Je vous expédierai la pièce jeudi.", "personal"),
    ],
)
def test_kind(sender, text, kind):
    assert read_mail(letter(text, From=sender)).kind == kind


def test_a_slogan_under_a_name_is_part_of_the_signature():
    text = "All good.\n\nThanks,\nMarie L.\nWe'll call you back within the hour, guaranteed."
    assert read_mail(letter(text)).text == "All good.\n\nThanks,"


@pytest.mark.parametrize("charset", ["us-ascii", "iso-8859-1", "unknown-8bit"])
def test_a_wrongly_declared_charset_is_still_read(charset):
    head = f"From: m@example.com\nContent-Type: text/plain; charset={charset}\n\n"
    assert read_mail(f"{head}Je t’écris à 9 h.".encode("cp1252")).text == "Je t’écris à 9 h."
    assert read_mail(f"{head}Je t’écris à 9 h.".encode()).text == "Je t’écris à 9 h."
