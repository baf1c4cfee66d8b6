import pytest

from tests.language.promises.reading import read


@pytest.mark.parametrize(
    "text",
    [
        "J'ai envoyé le devis à Marie.",
        "Je viens de renvoyer ses clés à Tom.",
        "J'avais promis le rapport à Karim, je l'ai envoyé hier.",
        "Got the quote Tom promised me.",
        "- [x] rembourser Tom",
        "~~Je dois 20 € à Tom~~",
    ],
)
def test_what_is_done(text):
    assert read(text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "Marie ne va pas me rappeler.",
        "Plus besoin d'envoyer le devis à Marie.",
        "Marie won't send me the file.",
        "I don't owe Tom the money.",
        "I didn't promise Karim the report.",
        "Rose offered to help but I said no.",
    ],
)
def test_what_is_denied(text):
    assert read(text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "Si j'ai le temps, j'enverrai le plan à Marie.",
        "J'enverrai peut-être le plan à Marie.",
        "J'espère que Karim m'enverra le fichier.",
        "I'll send Marie the file unless she objects.",
        "I'll try to send Marie the plan tomorrow.",
    ],
)
def test_what_is_conditional_or_unsure(text):
    assert read(text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "Karim m'envoie le fichier demain ?",
        "J'ai demandé à Tom de m'envoyer ses notes.",
        "Marie asked me to send her the quote.",
        "> Je vais envoyer le devis à Marie.",
        "Karim a écrit à Tom : « je t'envoie le devis demain ».",
        "`I'll send Marie the file`",
    ],
)
def test_what_is_asked_or_quoted(text):
    assert read(text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "Karim doit envoyer le plan à Marie.",
        "Le frère de Marie me doit 20 €.",
        "Marie m'a dit qu'elle allait repeindre sa cuisine.",
        "Tom will send the invoice to the client tomorrow.",
        "Biden promised to cut taxes.",
    ],
)
def test_other_peoples_affairs(text):
    assert read(text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "Marie me donne toujours de bons conseils.",
        "Marie m'appelle ce matin, catastrophée.",
        "Écrire à Marie me fait du bien.",
        "Je dois cette idée à Rose.",
        "Tom is driving me crazy today.",
        "I promised myself I'd call Rose more.",
    ],
)
def test_habits_and_figures_of_speech(text):
    assert read(text) == ""
