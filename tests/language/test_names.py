from datetime import date

import pytest

from obsigate.language.dates.stamps import parse_birthday
from obsigate.language.names import is_plainly_a_person, may_name_a_person, mention_keys, name_key
from obsigate.language.sentences import split
from obsigate.language.text import guess_language


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("@Jean-Luc 🚲", "jean luc"),
        ("Dr. Inès Moreau", "INES MOREAU"),
        ("Hannah O’Neill", "hannah oneill"),
        ("Волкова", "Volkova"),
        ("Søren", "Soren"),
    ],
)
def test_spellings_of_a_name_share_a_key(one, other):
    assert name_key(one) == name_key(other) != ""


@pytest.mark.parametrize(
    ("sentence", "keys"),
    [
        ("Lu une biographie de Marie Curie", {"marie curie"}),
        ("Vu Marie et le frère d'Inès", {"marie", "ines"}),
        (
            "Avec [[People/Tom Becker|Tom]] et [P](Gens/Priya%20Raman.md), @karim.",
            {"tom becker", "priya raman", "karim"},
        ),
        ("Met Tom's sister and @Rose Martin Friday", {"tom", "rose martin"}),
        ("Will you see Mme Diallo?", {"diallo"}),
        ("Le soir, rien de `Neuf` #Marie", set()),
        ("Met प्रिया and Łukasz, łza", {"priya", "lukasz"}),
        ("Café avec Дарья", {name_key("Дарья")}),
    ],
)
def test_mentions(sentence, keys):
    assert mention_keys(sentence) == keys


@pytest.mark.parametrize(
    ("may_be", "is_plain", "names"),
    [
        (True, True, ["Ann Paris", "Dr Okonjo", "Anne-Lise de Vries", "LE GALL Yann", "Zoé d'Arvor"]),
        (True, False, ["Tiwonge", "McKenna Oduya", "Дарья"]),
        (False, False, ["Charlotte Street", "Santa Fe", "Crédit Mutuel", "GitHub", "IRIs", "URSSAF", "Lyon"]),
        (
            False,
            False,
            ["Garage Martin", "Power BI", "Waiting for it", "Atlas 2", "The Others", "lunch", "", "(…)"],
        ),
    ],
)
def test_what_the_words_of_a_name_show(may_be, is_plain, names):
    found = {name: (may_name_a_person(name), is_plainly_a_person(name)) for name in names}
    assert found == dict.fromkeys(names, (may_be, is_plain))


@pytest.mark.parametrize(
    ("expected", "values"),
    [
        (
            "1985-03-14",
            [date(1985, 3, 14), "14/03/1985", "March 14th, 1985", "[[1985-03-14]]", "14 mars 1985"],
        ),
        ("--03-14", ["--03-14", "14 mars", "03-14", "14/3", "0000-03-14", "Mar 14"]),
        ("1990-03-14", ["19900314"]),
        ("--02-29", ["29 février"]),
        (None, ["31 février", "mars 1985", "1985", None, "", True]),
    ],
)
def test_birthdays(expected, values):
    assert {parse_birthday(value) for value in values} == {expected}


def test_language():
    assert [guess_language(text) for text in ("je lui dois 5 €", "I owe him", "Marie")] == ["fr", "en", None]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Vu M. Diallo, cf. la v3.11 de [[Notes. Suite]].", "je lui dois 2.5 h !", "Ok"],
        ["Il dit « Non. Jamais. »", "Le 5 nov. au plus tard… ou pas."],
        ["1. Call J. Smith by Oct. 5.", "Done?"],
    ],
)
def test_sentences(sentences):
    assert split(" ".join(sentences)) == split("\r\n\r\n".join(sentences)) == sentences


def test_a_letter_ends_a_sentence_only_before_a_subject():
    assert split("Sent to Marie L. I'll call her.") == ["Sent to Marie L.", "I'll call her."]
    assert split("Pris le plan B. J’envoie le devis.") == ["Pris le plan B.", "J’envoie le devis."]
    assert split("Vu M. Le Gall et J. I. Roy.") == ["Vu M. Le Gall et J. I. Roy."]


def test_a_soft_hyphen_does_not_cut_a_name():
    assert name_key("Ma\xadrie Le\u200bfèvre") == "marie lefevre"
