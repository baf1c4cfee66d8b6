import re
from datetime import date, datetime, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import captures
from obsigate.language.names import name_key
from obsigate.language.promises import Cast
from obsigate.language.triage import triage

MONDAY = date(2026, 10, 12)
CAST = Cast(lambda name: name_key(name) in ("marie", "marie lefevre", "jean luc", "mark", "will", "daria"))


def read(line):
    """Each intent as "kind|action|person|day of October"."""
    return [
        f"{each.kind}|{each.action}|{each.person or ''}|{getattr(each.due(MONDAY)[0], 'day', '')}"
        for each in triage(line, MONDAY, CAST)
    ]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("- Détartrer la cafetière", "task|Détartrer la cafetière||"),
        ("s’inscrire à la piscine avant vendredi.", "task|s’inscrire à la piscine||16"),
        ("bon alors euh faut que je fasse la déclaration demain", "task|faire la déclaration||13"),
        ("je sors de chez elle et il faut que j'aille à la mairie", "task|aller à la mairie||"),
        ("appelle le plombier stp", "task|appeler le plombier||"),
        ("Impôts à payer d'ici le 15", "task|Impôts à payer||15"),
        ("Envoyer le devis à Marie vendredi", "task|Envoyer le devis à Marie||16"),
        ("demander à la banque de débloquer la carte", "task|demander à la banque de débloquer la carte||"),
        ("Laminate the signs", "task|Laminate the signs||"),
        ("Mark the essays by Thursday", "task|Mark the essays||15"),
        ("tap is leaking, call the plumber", "task|tap is leaking, call the plumber||"),
        ("remind me tomorrow to pay by Friday", "task|pay by Friday||13"),
        ("remind me to ask Marie to sign", "task|ask Marie to sign||"),
        ("remind me tomorrow, no wait, Thursday to call", "task|call||15"),
        ("Rappelle-moi d'appeler le garage. Demain.", "task|appeler le garage||13"),
        ("payer le loyer le 31 février", "task|payer le loyer le 31 février||"),
        ("book a table for Saturday", "task|book a table for Saturday||17"),
        ("demande à Daria de rappeler le fournisseur jeudi", "delegation|rappeler le fournisseur|Daria|15"),
        ("il faut que jean luc choisisse le logo", "delegation|choisir le logo|jean luc|"),
        ("faire relire le texte par [[Marie Lefèvre|Marie]]", "delegation|relire le texte|Marie Lefèvre|"),
        ("Ask Marie Curie to sign", "delegation|sign|Marie Curie|"),
        ("dis à zoé de venir", "delegation|venir|zoé|"),
        ("remind will to send the agenda", "delegation|send the agenda|will|"),
        ("Could you have Mark check the alarm tomorrow?", "delegation|check the alarm|Mark|13"),
        ("Task for @Marie: book the room", "delegation|book the room|Marie|"),
        ("Où en est le devis ?", "question|Où en est le devis ?||"),
    ],
)
def test_requests(line, expected):
    assert read(line) == [expected]


def test_a_promise_keeps_its_direction():
    lines = ["j'ai promis à Marie de relire son texte", "Mark owes me a quote"]
    found = [(each.kind, each.direction) for line in lines for each in triage(line, MONDAY, CAST)]
    assert found == [("commitment", "je_dois"), ("commitment", "on_me_doit")]


@pytest.mark.parametrize(
    "line",
    [
        "acheter du sirop quand je passe à la pharmacie samedi de 9h à 12h",
        "Rappelle-moi quand je passe à la pharmacie samedi de 9h à 12h d'acheter du sirop.",
        "Quand je passe à la pharmacie samedi de 9h à 12h, acheter du sirop",
        "quand je passe à la pharmacie samedi de 9h à 12h rappelle-moi d'acheter du sirop",
    ],
)
def test_a_place_keeps_its_days_and_hours(line):
    assert read(line) == ["task|acheter du sirop quand je passe à la pharmacie samedi de 9h à 12h||"]


def test_two_people_are_each_asked():
    assert read("demande à Marie et à Daria de signer") == [
        "delegation|signer|Marie|",
        "delegation|signer|Daria|",
    ]


def test_speech_runs_on_into_several_requests():
    assert read("um buy stamps tomorrow and ask Mark to lock up") == [
        "task|buy stamps||13",
        "delegation|lock up|Mark|",
    ]


@pytest.mark.parametrize(
    "line",
    [
        "Partir, c'est mourir un peu",
        "Cuisiner calme les nerfs",
        "Bricoler, mon yoga",
        "rdv annulé jeudi",
        "Mark doit rigoler",
        "Dernier jour de beau temps",
        "Comparé trois aspirateurs",
        "peut-être aller au marché samedi",
        "changer de métier ?",
        "Ne pas appeler le garage",
        "j'ai demandé à Marie de fermer",
        "Marie doit remettre son rapport à Mark",
        "« Ranger le bureau »",
        "idée : ouvrir un café",
        "Appeler le garage. Ah non, laisse tomber.",
        "book clubs are mostly about the wine",
        "Mark loves jazz",
        "We had a beer on the steps",
        "I'll miss the summer",
        "if it rains, I need to cancel",
        "read more",
        "Paid the plumber",
        "https://example.org/call-the-bank",
        "buy " * 300,
    ],
)
def test_thoughts_ask_for_nothing(line):
    assert read(line) == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("remind me in 20 minutes to stir", (date(2026, 10, 13), time(0, 5))),
        ("rappelle-moi à 23h50 de fermer", (MONDAY, time(23, 50))),
        ("rappelle-moi à 8h de fermer", (None, None)),
        ("remind me tomorrow to call at 5pm", (date(2026, 10, 13), time(17))),
    ],
)
def test_times_count_from_the_moment_of_writing(line, expected):
    (intent,) = triage(line, MONDAY, CAST)
    assert intent.due(datetime(2026, 10, 12, 23, 45)) == expected


# Only their meaning tells these from orders: a documented limit.
MAXIMS = {
    "work expands to fill the time",
    "write drunk, edit sober",
    "take the long way home",
    "clean desk, clean mind",
    "ranger sa chambre pour ranger sa tête",
}


def test_the_tuning_lines_keep_their_score():
    rows, who = captures.load("tuning")
    results = [(row, captures.answers(row, who)) for row in rows]
    assert sum(captures.is_exact(*each) for each in results) >= 0.93 * len(rows)
    assert {row["text"] for row, found in results if found and row["expect"]["kind"] == "none"} <= MAXIMS


PIECES = re.split(
    r"\|",
    """remind me|to|ask|Marie|demande à|de|faire|par|il faut que|je|demain|non|jeudi|à 9h|,|:|.|?|-|@
|[[|]]|«|todo|have|le|the|call|appeler|pour|ß|ﬁ|İ|e\u0301|📍|l'|\n""",
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=9))
def test_any_words_give_whole_intents(pieces):
    for intent in triage(" ".join(pieces), MONDAY, CAST):
        assert intent.action.strip()
        assert bool(intent.person) == (intent.kind in ("commitment", "delegation"))
