import pytest

from tests.language.promises.reading import read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Je vais envoyer le devis à Marie vendredi.", "to Marie 16"),
        ("Karim m'enverra le plan demain.", "from Karim 13"),
        ("Il faut que je rende sa scie à Tom.", "to Tom"),
        ("Rose me prête sa tente samedi.", "from Rose 17"),
        ("Je ne manquerai pas de répondre à Tom.", "to Tom"),
        ("I'll send Marie the quote on Friday.", "to Marie 16"),
        ("Tom's bringing me the keys tomorrow.", "from Tom 13"),
        ("Don't forget to pay Karim on the 30th.", "to Karim 30"),
    ],
)
def test_future_duty_and_present_as_future(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tom va me débroussailler le terrain jeudi.", "from Tom 15"),
        ("Karim me plastifiera les menus demain.", "from Karim 13"),
        ("I'll laminate the menus for Rose tomorrow.", "to Rose 13"),
    ],
)
def test_verbs_that_no_list_holds(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Promis à Inès de relire son texte pour jeudi.", "to Inès 15"),
        ("Karim m'a assuré qu'il m'enverrait les chiffres demain.", "from Karim 13"),
        ("Tom s'est engagé à me verser l'acompte le 30.", "from Tom 30"),
        ("Told Marie I'd review her draft by Friday.", "to Marie 16"),
        ("Karim volunteered to read my thesis.", "from Karim"),
        ('"You\'ll have the keys by Friday," Tom told me.', "from Tom 16"),
    ],
)
def test_pledges_and_reported_speech(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tom me doit 20 €.", "from Tom"),
        ("Marie attend mon retour pour jeudi.", "to Marie 15"),
        ("J'attends que Marie me confirme la date.", "from Marie"),
        ("Inès attend ma préface pour le 2 novembre", "to Inès 2"),
        ("Waiting on Karim for the lease.", "from Karim"),
        ("Report due to Tom on Friday.", "to Tom 16"),
    ],
)
def test_what_is_owed_or_awaited(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tom m'a demandé de relire son CV, j'ai dit oui pour samedi.", "to Tom 17"),
        ("Haven't paid Rose for the eggs, must do it Saturday.", "to Rose 17"),
        ("Karim was supposed to send me the logs. Still waiting.", "from Karim"),
    ],
)
def test_what_a_later_clause_confirms(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- jdois rendre le livre a marie demain", "to marie 13"),
        ("Devis à renvoyer à Karim pour le 20.", "to Karim 20"),
        ("Ines ma promis les photos", "from Ines"),
        ("owe tom £15", "to tom"),
        ("Karim to send me the logs by Wed", "from Karim 14"),
    ],
)
def test_telegraphic_and_misspelt_notes(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("J'envoie le plan à Marie demain et Tom me rend les clés jeudi.", "to Marie 13; from Tom 15"),
        ("I'll send Marie the plan tomorrow and Karim the budget on Thursday.", "to Marie 13; to Karim 15"),
        ("Marie et Karim me doivent 12 €.", "from Marie; from Karim"),
        ("Je prépare les slides pour Marie, elle les aura jeudi.", "to Marie 15"),
        ("I owe Tom the forecast, he wants it by the 22nd.", "to Tom 22"),
    ],
)
def test_one_promise_or_two(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("J'ai promis lundi à Marie de lui envoyer le plan.", "to Marie"),
        ("Ce matin j'ai promis à Tom un résumé.", "to Tom"),
        ("Je dois envoyer à Tom le compte rendu de mardi.", "to Tom"),
        ("Je dois 20 € à Tom pour le resto samedi.", "to Tom"),
        ("Je dois rendre le livre à Marie le 31 février.", "to Marie"),
        ("Karim will return the book I lent him on Monday.", "from Karim"),
        ("I'll send Marie the tickets for the 24th.", "to Marie"),
    ],
)
def test_a_date_that_is_not_the_deadline_is_left_out(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tom ne me doit plus que 5 €.", "from Tom"),
        ("Marie won't send me the lease until Thursday.", "from Marie 15"),
        ("Rose m'a fait promettre de lui rendre sa tente samedi.", "to Rose 17"),
        ("I got Karim to agree to lend me his van on Friday.", "from Karim 16"),
        ("I'll make sure Tom gets the deck by Thursday.", "to Tom 15"),
        ("Marie said the contract will be ready by Friday.", "from Marie 16"),
        ("J'ai écrit à Tom « je te rembourse jeudi ».", "to Tom 15"),
        ("Owed to Rose: 12 € for stamps.", "to Rose"),
        ("Je dois rendre à Tom la scie empruntée en mai.", "to Tom"),
        ("J'envoie à Marie mes disponibilités pour jeudi.", "to Marie"),
    ],
)
def test_roundabout_promises(text, expected):
    assert read(text) == expected
