import pytest

from tests.language.promises.reading import read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Je vous enverrai le devis jeudi.", "from Marie 15"),
        ("Je regarde ça demain et je reviens vers vous.", "from Marie 13"),
        ("Vous recevrez le contrat d'ici vendredi.", "from Marie 16"),
        ("Le contrat signé vous parviendra mercredi.", "from Marie 14"),
        ("Mon assistante vous enverra le contrat jeudi.", "from Marie 15"),
        (
            "Je m'engage à :\n- vous transmettre les statuts mercredi\n- relire le bail",
            "from Marie 14; from Marie",
        ),
        ("Next steps on my side:\n1. Send you the shortlist by Wednesday", "from Marie 14"),
        ("Je relis le contrat et vous fais part de mes remarques mercredi.", "from Marie 14"),
        ("Je vous enverrai le devis reçu ce matin.", "from Marie"),
        ("Let me check with finance and get back to you tomorrow.", "from Marie 13"),
        ("Le devis vous sera envoyé jeudi.", "from Marie 15"),
        ("Tu m'avais promis les photos pour vendredi !", "to Marie 16"),
    ],
)
def test_a_received_mail(text, expected):
    assert read(text, speaker="Marie") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I'll keep you posted.", "to Marie"),
        ("The report will be with you on Wednesday.", "to Marie 14"),
        ("I can have it ready by Friday.", "to Marie 16"),
    ],
)
def test_a_sent_mail(text, expected):
    assert read(text, addressee="Marie") == expected


@pytest.mark.parametrize(
    "text",
    [
        "Je vous envoie le devis en pièce jointe.",
        "Je t'envoie le lien : https://example.org/a",
        "I owe you one.",
        "I'll leave it with you.",
        "Pour toi :\n- envoyer le devis jeudi",
        "Je vous fais suivre le devis reçu ce matin.",
        "Je te mets en copie.",
        "Je vous écris au sujet de la facture.",
        "Je vous confirme le rendez-vous jeudi à 14h.",
        "Merci de m'envoyer le bilan jeudi.",
        "Tu m'envoies les chiffres jeudi stp.",
        "We're leaving on Friday.",
        "I'll send the contract to Karim tomorrow.",
    ],
)
def test_courtesies_enclosures_requests_and_news(text):
    assert read(text, speaker="Marie") == ""
