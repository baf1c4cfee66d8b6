from datetime import date

import pytest

from obsigate.language.loose_ends import find_loose_ends, people_in
from obsigate.language.promises import Cast

MONDAY = date(2026, 10, 12)
CAST = Cast(lambda name: name in ("Marie", "Tom"), me=("Bruno",))


@pytest.mark.parametrize(
    ("text", "person", "direction"),
    [
        ("À suivre avec la banque.", None, "je_dois"),
        ("budget a revoir avec Marie", "Marie", "je_dois"),
        ("La question du loyer reste en suspens.", None, "je_dois"),
        ("Il faudra en reparler avec Gaétan.", "Gaétan", "je_dois"),
        ("Toujours pas de nouvelles de Tom.", "Tom", "on_me_doit"),
        ("Tarifs à clarifier avec Marie et Tom.", None, "je_dois"),
        ("Need to look into the pension transfer.", None, "je_dois"),
        ("Venue still up in the air with Tom.", "Tom", "je_dois"),
    ],
)
def test_what_is_left_open(text, person, direction):
    (end,) = find_loose_ends(text, MONDAY, CAST)
    assert (end.quote, end.person, end.direction) == (text, person, direction)


@pytest.mark.parametrize(
    "text",
    [
        "À suivre.",
        "Le cours était difficile à suivre.",
        "La main gauche commence à suivre.",
        "J'ai réussi à régler la chaudière.",
        "Plus rien à vérifier sur le contrat.",
        "Contrat à vérifier : c'est fait.",
        "Pas de nouvelles de Tom, qui me doit le devis.",
        "> à suivre avec la banque",
        "No need to follow up on the invoice.",
        "Lovely to revisit the old house.",
    ],
)
def test_what_is_settled_promised_or_says_nothing(text):
    assert find_loose_ends(text, MONDAY, CAST) == []


def test_people_are_told_from_places_by_their_part_in_the_sentence():
    assert people_in("Déjeuner avec Gaétan à Roubaix.", MONDAY, CAST) == ["Gaétan"]
    assert people_in("Ngozi said that Swindon is flooded.", MONDAY, CAST) == ["Ngozi"]
    assert people_in("Course avec Bruno.", MONDAY, CAST) == []
