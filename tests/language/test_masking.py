import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from obsigate.language.masking import MARK, find_contacts, mask, mask_strictly

CONTACTS = """marie.lefevre@example.com|o'neill+x@mail.example.co.uk|inès@exemple.fr|mailto:a@example.org
06 12 34 56 78|06.12.34.56.78|06-12-34-56-78|0612345678|06\u00a012\u00a034\u00a056\u00a078|+33 6 12 34 56 78
+33 (0)6 12 34 56 78|(+33) 6 12 34 56 78|0033 6 12 34 56 78|+33612345678|tel:+33612345678|0470/12.34.56
02 123 45 67|+32 470 12 34 56|079 123 45 67|+41 79 123 45 67|(514) 555-0199|514-555-0199|514.555.0199
1-800-555-0199|+1 (514) 555-0199|5145550199|020 7946 0958|(020) 7946 0958|07700 900123|+44 20 7946 0958
+7 912 345-67-89|+49 30 12345678|01 02 20 26 14|tel:5550199
8 (912) 345-67-89|89123456789|612 34 56 78|(11) 91234-5678|98765 43210|138 0013 8000|+352 621 123
011 33 6 12 34 56 78|33612345678|0 805 12 34 56|０６１２３４５６７８|marie\\_l@example.com
699 123 456|0160/987 65 43|3339876543|31 456 789|33 2468 1357|867-5309|45 67 21 12|+65 8123 4567
06_12_34_56_78|06,12,34,56,78|06, 12, 34, 56, 78|+33_6_12_34_56_78|+33 6,12,34,56,78|514_555_0199|514,555,0199
marie [at] example [dot] com|marie at example dot com|marie point roy arobase exemple point fr"""
INNOCENT = """2026-10-12|2026-10-12 14:30|01.02.2026 14:30|05/10/2026 - 09/10/2026|09.00-10.30|@Marie
Recording 20261009143005.m4a|202610091430 Title|2026100914|1 250 000 €|+12 000 000 €|2345678901 €|v1.22.333
192.168.100.200|logo@2x.png|react@18.2.0|[[@Marie Curie]]|(@2026-10-16 09:00)|3.1415926535|1760000000
2026-10-12T09:00:00+02:00|978-2-07-036822-8|01 02 03|2026-01-05 10 12 14
+120 000 000|612 345 678 habitants|look at the dot com era
invoice 2025008841|facture n° 0412345678|order #5145550199|commande 4500 012 345|SIRET 732 829 320 00074
2019-2023|200-1000|48.8566 2.3522|21 22 23 24 25|un budget de 23 456 789|45678912|12/10/26 - 14/10/26
https://example.org/status/3339876543|IP address: 10.0.0.1|Address the 3 open points|adresse : voir le site
1,250,000|+1,250,000,000|612,345,678|0,123456789|12, 15, 18, 21, 24|1_000_000|2026_10_12|parcel 0412345678
0,25 0,50 0,75 1,00|+12 345 678,90|IMG_20261012_143005|01_02_2026
550e8400-e29b-41d4-a716-446655440000"""


def cases(table):
    return table.replace("\n", "|").split("|")


@pytest.mark.parametrize("contact", cases(CONTACTS))
@pytest.mark.parametrize(
    "frame", ["{}", "Voir ({}), le 2026-10-12.", "**{}** 2026-10-12", "_{}_", "2026-10-12 {}."]
)
def test_contacts_are_masked(contact, frame):
    assert mask(frame.format(contact)) == frame.format(MARK)


@pytest.mark.parametrize("text", cases(INNOCENT))
def test_lookalikes_stay(text):
    assert mask(f"Vu {text} hier") == f"Vu {text} hier"


def test_neighbouring_numbers_are_all_masked():
    assert mask("06 12 34 56 78 / 01 23 45 67 89,0612345678") == f"{MARK} / {MARK},{MARK}"
    assert mask("room 12 514-555-0199 (514) 555-0100 / 699 123 456 9am") == "room 12 ••• ••• / ••• 9am"


def test_a_label_makes_any_number_a_phone():
    assert mask("Tél. : 555-0199") == f"Tél. : {MARK}"


def test_a_verb_of_calling_does_too():
    assert (
        mask("appelle-la au 555-0199, or call him on 555 0199")
        == f"appelle-la au {MARK}, or call him on {MARK}"
    )


def test_contacts_are_listed_without_their_scheme():
    found = find_contacts("[m](mailto:a@example.org) ou 06 12 34 56 78")
    assert [(each.kind, each.value) for each in found] == [
        ("email", "a@example.org"),
        ("phone", "06 12 34 56 78"),
    ]


def test_strict_masking_spares_only_dates():
    dates = "2026-10-12 14:30, 20261009143005, 12/10/2026"
    assert mask_strictly(f"{dates}, 87654321, 12 34 56 78") == f"{dates}, {MARK}, {MARK}"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*cases(CONTACTS), *cases(INNOCENT), " ", ", ", "-", "\n"]), max_size=5))
def test_masking_twice_changes_nothing(parts):
    once = mask("".join(parts))
    assert mask(once) == once


@pytest.mark.parametrize("unseen", ["\xad", "\u200b", "\u200e", "\u202c", "\x1b[0m"])
@pytest.mark.parametrize(
    "contact", ["marie@example.com", "+33 6 12 34 56 78", "marie arobase exemple point fr"]
)
def test_an_invisible_character_does_not_shelter_a_contact(contact, unseen):
    for at in range(1, len(contact)):
        assert mask(f"a{unseen}b {contact[:at]}{unseen}{contact[at:]} c") == f"a{unseen}b {MARK} c"


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Adresse : 8 quai Duguay, 35000 Rennes", "Adresse : •••"),
        ("- **Home address:** 221 St. James Road, Leeds\r\nNext", "- **Home address:** •••\r\nNext"),
        ("Her new address is Lindenweg 4, Bonn. I'll write.", "Her new address is •••. I'll write."),
        ("| Adresse postale | lieu-dit Kerhuel | 3 |", "| Adresse postale | ••• | 3 |"),
        ("## Address\n\n9 Mill Lane\nYork\nYO1 7HH\nLikes tea", "## Address\n\n•••\n•••\n•••\nLikes tea"),
        ("Léa\n3 rue Haute\r\n35000 Rennes\nMerci", "Léa\n•••\r\n•••\nMerci"),
        ("ADR;TYPE=home:;;7 allée Verte;Pau", "ADR;TYPE=home:•••"),
        ("« adresse de Léa : 3 rue Haute » ([[2026-10-12]])", "« adresse de Léa : ••• » ([[2026-10-12]])"),
    ],
)
def test_a_labelled_postal_address_is_masked_and_its_lines_are_kept(text, masked):
    assert mask(text) == mask(masked) == masked


@pytest.mark.parametrize(
    "address",
    [
        "8 bis, avenue du Général Foch 69006 Lyon",
        "12 rue des lilas, 35000 Rennes",
        "1234, rue Saint-Denis, Montréal (Québec) H2X 3J6",
        "9 Mill Lane, York YO1 7HH",
        "1600 W 5th Ave, Apt 4, San Jose, CA 95112",
        "Lindenstraße 5, 10115 Berlin",
        "Rue de la Loi 16, 1000 Bruxelles",
        "100 Queen St W, Toronto, ON M5H 2N2",
        "350 Fifth Avenue, New York, New York 10118",
        "Via Roma 10, 00100 Roma",
    ],
)
def test_a_whole_postal_address_needs_no_label(address):
    assert mask(f"Colis pour Léa, {address}, demain.") == "Colis pour Léa, •••, demain."
    assert mask(f"Livré {address}. Merci") == "Livré •••. Merci"


@pytest.mark.parametrize(
    "text",
    [
        "Réserver 1 place pour le salon 2027 Paris",
        "Il reste 1 place dans le budget de 15000 Euros",
        "2 cours de maths, 12000 FCFA",
        "RDV 12 rue Haute à 10 h",
        "Top 10 Wall Street Picks 2026 Edition",
        "Karim habite à 20 minutes, and Ann lives at 300 m",
    ],
)
def test_words_that_resemble_an_address_stay(text):
    assert mask(text) == text


@pytest.mark.parametrize("label", ["Elle habite au", "She lives at", "Mailing address -", "Anschrift:"])
def test_other_words_introduce_an_address(label):
    assert mask(f"{label} 221B Baker Street") == f"{label} •••"


@pytest.mark.parametrize("written", ["699_123_456", "699,123,456", "699123,456", "69 91_23, 456"])
def test_a_held_number_is_found_whatever_parts_its_groups(written):
    assert [each.value for each in find_contacts(f"essayer {written}, ce soir", {"699123456"})] == [written]
