import pytest

from tests.language.promises.reading import read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[Personnes/Marie Lefèvre|Marie]] me doit le plan.", "from Marie Lefèvre"),
        ("[Marie](Marie%20Lef%C3%A8vre.md) me doit le plan.", "from Marie Lefèvre"),
        ("@tom me doit le plan.", "from tom"),
        ("Дарья me doit le plan.", "from Дарья"),
        ("Wivine va me remettre le dossier jeudi.", "from Wivine 15"),
        ("Mme Roux me doit le constat.", "from Mme Roux"),
        ("Will will send me the lease.", "from Will"),
        ("Will send Will the lease.", "to Will"),
        ("Tom doit 20 € à Bruno.", "from Tom"),
    ],
)
def test_names_as_people_write_them(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Long appel avec Marie. Je lui envoie le devis demain.", "to Marie 13"),
        ("Appel avec Karim au sujet de Tom. Il m'envoie le contrat.", "from Karim"),
        ("Marie a croisé Tom. Il me doit 5 €.", "from Tom"),
        ("Vu Karim, qui me doit toujours le devis.", "from Karim"),
        ("Saw Tom, owes me a tenner.", "from Tom"),
    ],
)
def test_pronouns(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Il m'envoie le devis demain.",
        "Vu Marie et Rose. Elle m'envoie le devis demain.",
        "Le plombier est passé. Il m'envoie le devis demain.",
        "Amazon me livre le colis demain.",
        "Je dois ramener le camion à Ploërmel jeudi.",
        "I will send the contract to Huntsville tomorrow.",
        "The rose will give me one more bloom tomorrow.",
    ],
)
def test_nobody_rather_than_a_guess(text):
    assert read(text) == ""


def test_a_pronoun_points_to_the_lines_before_or_to_the_person_whose_note_it_is():
    assert read("- il me rend le plan", before="Point avec Tom :\n- je lui envoie mes notes") == "from Tom"
    assert read("Me doit 20 €.", topic="Marie Lefèvre") == "from Marie Lefèvre"
