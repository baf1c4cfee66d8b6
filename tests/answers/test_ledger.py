from datetime import date

import pytest

from obsigate.core import cards
from obsigate.core.cards import Origin
from obsigate.features.answers.questions import read_question
from obsigate.language.reader import Context
from tests.harness import COMMITMENTS, INBOX

PROMISES = [
    ("envoyer le devis pour [[Atlas]]", "Marie", "je_dois", "2026-10-16"),
    ("rendre la perceuse", "Karim", "je_dois", "2026-10-09"),
    ("relire le bail", "Marie", "je_dois", "2026-10-21"),
    ("livrer les plans", "Karim", "on_me_doit", "2026-10-08"),
    ("confirmer le prêt", "la banque", "on_me_doit", "2026-10-14"),
]


@pytest.fixture
def ledger(home):
    home.write("Projets/Atlas.md", "")
    home.write("Projets/Refonte site.md", "---\nresponsable: '[[Karim Haddad]]'\n---\n")
    home.write("Réunions/2026-10-08 Point Atlas.md", "---\nparticipants: [Marie Lefèvre]\n---\nRAS.\n")
    home.write("Journal/2026-10-02.md", "Déjeuné avec Karim au port.\n")
    with home.engine() as engine, engine.change() as ws:
        for text, person, direction, due in PROMISES:
            origin, due = (
                Origin("note", "Journal/2026-10-02.md", day=date(2026, 10, 2)),
                date.fromisoformat(due),
            )
            cards.record(
                ws, cards.draft("commitment", text, origin, direction=direction, person=person, due=due)
            )
        for text in ("Héberger chez Scaleway", "Garder le logo bleu"):
            origin = Origin("meeting", "Réunions/2026-10-08 Point Atlas.md", day=date(2026, 10, 8))
            cards.record(ws, cards.draft("decision", text, origin))
    return home


def listed(home, question):
    view = home.json("ask", question)
    assert view["from_ledger"] and all(each["ref"] for each in view["citations"]), view
    assert view["context"]["notes"] == view["context"]["signals"] == []
    things = ("devis", "perceuse", "bail", "plans", "prêt", "Scaleway", "logo", "au port")
    return " ".join(thing for each in view["citations"] for thing in things if thing in each["text"])


def test_each_answer_holds_what_was_asked_and_nothing_else(ledger):
    expected = {
        "Qu'est-ce que je dois à qui cette semaine ?": "devis",
        "what do i owe by friday": "perceuse devis",
        "Que dois-je à Marie ?": "devis bail",
        "karim me doit quoi": "plans",
        "What is late?": "plans perceuse",
        "Who should I chase?": "plans",
        "engagements Atlas": "devis",
        "What's open on Refonte site?": "plans perceuse",
        "Qu'est-ce que j'attends pour le prêt ?": "prêt",
        "Qu'est-ce que j'attends de la banque ?": "prêt",
        "Quelles promesses n'ai-je pas tenues ?": "perceuse",
        "mes engagements pour octobre": "perceuse devis bail",
        "Est-ce que je dois encore le bail à Marie ?": "bail",
        "When did I last write to Karim?": "au port",
        "What does Zoltan owe me?": "",
        "What did I promise last week?": "",
        "Qu'a-t-on décidé pour le logo ?": "logo",
        "Decisions with Marie last week": "Scaleway logo",
        "When did I last see Karim?": "au port",
    }
    assert {question: listed(ledger, question) for question in expected} == expected
    assert "un engagement antérieur" in ledger.command("ask", "Je dois quoi cette semaine ?")[1]
    said = ledger.command("ask", "Que me doit Marie demain ?")[1]
    assert said == "Ce qu’on vous doit (Marie Lefèvre, le mardi 2026-10-13) : rien.\n"


def test_an_empty_list_says_what_else_is_due(home):
    home.write("Maison.md", "- [ ] ramoner 📅 2026-10-01\n- [ ] tondre 📅 2026-10-30\n")
    home.daily("Je vais envoyer le devis à Marie vendredi.")
    (late,), (owed,) = (
        home.json("ask", each)["context"]["warnings"] for each in ("Des retards ?", "Que dois-je à Marie ?")
    )
    assert "ramoner" in late and "Une carte" in owed


def test_a_topic_that_the_ledger_lacks_is_left_to_the_notes(ledger):
    ledger.write("Impôts.md", "Taxe foncière : je dois 1 200 €.\nToiture : ce sera de l'ardoise.\n")
    for question, words in {
        "Combien je dois pour la taxe ?": "1 200",
        "Décidé quoi pour la toiture ?": "ardoise",
    }.items():
        view = ledger.json("ask", question)
        assert not view["from_ledger"] and words in view["context"]["notes"][0]["text"]


def test_a_list_in_the_inbox_stays_true_and_leaves_out_the_frozen(ledger):
    ledger.append(INBOX, "\nQu'est-ce que je dois ?\n")
    ledger.sync()
    assert all(word in ledger.read(INBOX) for word in ("devis", "bail", "perceuse", "[[2026-10-02]]"))
    ledger.tick(COMMITMENTS, "bail")
    ledger.person("Karim Haddad", obsigate="frozen")
    ledger.sync()
    assert [word for word in ("devis", "bail", "perceuse", "plans") if word in ledger.read(INBOX)] == [
        "devis"
    ]


def test_commitments_are_listed_by_project(ledger):
    assert [each["text"] for each in ledger.commitments("--project", "refonte")] == [
        "livrer les plans",
        "rendre la perceuse",
    ]
    assert (
        ledger.json("commitments", "list", "--project", "Lune", status=1)["error"]["code"]
        == "unknown_project"
    )


@pytest.mark.parametrize(
    ("question", "since", "until"),
    [
        ("what's due next week", "2026-10-19", "2026-10-25"),
        ("mes échéances d'ici fin octobre", None, "2026-10-31"),
        ("deadlines in the next 10 days", "2026-10-12", "2026-10-22"),
        ("décisions depuis jeudi", "2026-10-08", "2026-10-12"),
        ("decisions in September", "2026-09-01", "2026-09-30"),
        ("decisions in October", "2026-10-01", "2026-10-31"),
        ("what was decided in December?", "2025-12-01", "2025-12-31"),
        ("qu'a-t-on décidé le 30 ?", "2026-09-30", "2026-09-30"),
        ("what did we decide at the weekend", "2026-10-10", "2026-10-11"),
        ("what was due on Thursday", "2026-10-08", "2026-10-08"),
        ("decisions since September", "2026-09-01", "2026-10-12"),
        ("decisions in the last two weeks", "2026-09-28", "2026-10-12"),
        ("décisions des 15 derniers jours", "2026-09-27", "2026-10-12"),
        ("decisions between August and September", "2026-08-01", "2026-09-30"),
        ("what do I owe from Tuesday to Thursday", "2026-10-13", "2026-10-15"),
        ("mes échéances du 14 au 20 octobre", "2026-10-14", "2026-10-20"),
        ("what do I owe before November", None, "2026-10-31"),
        ("what do I owe after Friday", "2026-10-17", None),
    ],
)
def test_a_period_has_both_its_ends(question, since, until):
    read = read_question(question, Context(date(2026, 10, 12)))
    assert (read.since and str(read.since), read.until and str(read.until)) == (since, until)
    assert not read.topic
