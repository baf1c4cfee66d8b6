"""What the reader makes of the shapes in which people write. The day is Monday 12 October 2026."""

import random
from dataclasses import replace
from datetime import date
from functools import lru_cache
from operator import call

import pytest

from obsigate.language import reader
from obsigate.language.reader import ME, Context, Turn
from obsigate.language.text import guess_language

MONDAY = date(2026, 10, 12)
PEOPLE = {"inès", "aïcha", "claire", "hannah", "omar", "helen", "helen marsh", "karim"}
NOTE = Context(MONDAY, MONDAY, me=("Zed Reader",), known=lambda name: name.lower() in PEOPLE)
MEETING, INBOX = replace(NOTE, genre="meeting"), replace(NOTE, genre="inbox")
MAIL = replace(NOTE, genre="mail", writer="Sender", addressee=ME)


def sure(text, context=NOTE):
    """Each sure action, as "who > for whom @day"."""
    found = [each for each in reader.read(text, context) if each.is_sure and each.act != "decision"]
    return [told(each) for each in found]


def told(finding):
    day = finding.deadline and finding.deadline.day
    to = f" > {finding.to}" if finding.direction == "je_dois" else ""
    return f"{'+'.join(finding.who) or 'nobody'}{to}" + (f" @{day.day}" if day else "")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Inès: devis d'ici ven", "Inès @16"),
        ("CR + slides → Aïcha lundi", "me > Aïcha @19"),
        ("Omar to check the logs", "Omar"),
        ("Helen will have a look", "Helen"),
        ("Claire veut une propale pr le 24, j'ai dit ok", "me > Claire @24"),
        ("Karim renvoie le contrat signé jeudi", "Karim @15"),
        ("Omar sending the drawings Fri", "Omar @16"),
        ("owe Hannah a reference letter", "me > Hannah"),
        ("waiting on Omar for the figures", "Omar"),
        ("gave Omar chapter one, the rest to follow Friday", "me > Omar @16"),
        ("Marie me rappelle jeudi", "Marie @15"),
        ("Helen grovelled and will send the ledger by Thursday", "Helen @15"),
        ("Omar has my word on the rota by Friday", "me > Omar @16"),
        ("Helen / Zorblax - owes me the signed order by Friday", "Helen @16"),
        ("Zorblax / Helen: will send the samples Thursday", "Helen @15"),
        ("Omar gets the rota from me on Friday", "me > Omar @16"),
        ("Omar will get the rota from me", "me > Omar"),
        ("Omar sending the packing list tmrw", "Omar @13"),
        ("je livre les chaises à Karim le 22 plutôt que demain", "me > Karim @22"),
        ("I'll send Helen the rota on Thursday instead of tomorrow", "me > Helen @15"),
        ("Omar to send the site plan for Zorblax House by Wed", "Omar @14"),
        ("banque : je dois envoyer le bilan à Karim jeudi", "me > Karim @15"),
        ("Omar paid 300, balance on the 20th", "Omar @20"),
        ("envoyé à Karim deux planches, la suite jeudi", "me > Karim @15"),
        ("Helen will let me know if the hall is free by Wed", "Helen @14"),
        ("Omar will send me the accounts by November", "Omar @30"),
        ("Karim me renvoie le bail av le 20", "Karim @20"),
        ("told Helen she'll have revised plans by Wed", "me > Helen @14"),
        ("the bank will send the mortgage offer by Thursday", "the bank @15"),
        ("le notaire doit m'envoyer le projet d'acte", "le notaire"),
        ("Zorblax Ltd promised us a refund by the 20th", "Zorblax Ltd @20"),
        ("promis à Karim que je relirais son dossier pour mardi", "me > Karim @13"),
        ("Promised my cousin Hannah I'd book the cottage", "me > Hannah"),
        ("Talk to [[Helen Marsh]] about the lease", "me > [[Helen Marsh]]"),
        ("TODO rappeler le garage", "me"),
        ("Le couvreur a dit qu'il enverrait son devis jeudi", "Le couvreur @15"),
        ("Power BI : corriger les filtres", "me"),
        ("f/u with Hannah nxt wk", "me @23"),
        ("Talk to Omar about the rota", "me"),
        ("LATER renew the parking permit", "me"),
        ("penser à acheter des timbres", "me"),
        ("renew the domain #todo", "me"),
    ],
)
@pytest.mark.parametrize("dress", ["{}", "- {}", "- 09:40 {}", "## 2. Notes\n\n1. {}", "\ufeff* {}\r\n"])
def test_a_line_gives_the_same_finding_however_it_is_dressed(line, expected, dress):
    assert sure(dress.format(line)) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ACTION: Omar to book the hall", ["Omar"]),
        ("AI: Helen and Omar draft the notice", ["Helen+Omar"]),
        ("## Actions\n- Order the badges (Nadir)", ["Nadir"]),
        ("- demander le récépissé -> @loic", ["loic"]),
        ("## Actions for Helen\n- Price the stage\n- Poster", ["Helen", "Helen"]),
        ("## À faire\n- Paul\n  - Mise à jour du site\n  - Affiches", ["Paul", "Paul"]),
        ("| Task | Owner | Due |\n|---|---|---|\n| Order cable | Ben | Friday |", ["Ben @16"]),
        ("| Qui | Quoi |\n|---|---|\n| Inès | Relancer la mairie |", ["Inès"]),
        ("Present: Olive Brandt, Tam Reyes\n\nACTION: OB to circulate the draft", ["Olive Brandt"]),
        ("Attending: kvasir, moth\n\n- kvasir will update the wiki", ["kvasir"]),
        ("- Quentrel va contacter deux imprimeurs", ["Quentrel"]),
        ("- Théo propose de rédiger la charte", ["Théo"]),
        ("- Omar: to champion the reading group", ["Omar"]),
        ("<kvasir> ok, I'll send a mail to the list", ["kvasir"]),
        ("## SUITES À DONNER\n- Commander les chariots", ["nobody"]),
        ("Facture à établir par Inès avant vendredi.", ["Inès @16"]),
        ("Present: Tim, Omar, Helen\n\n- Tim\n  - I will publish the configs tomorrow", ["Tim @13"]),
        ("I'll book the next review", ["me"]),
        ("## Actions\n- Paul relance les mécènes\n- Paul relance les adhérents", ["Paul", "Paul"]),
        ("## Next steps\n- Find a bigger room", ["nobody"]),
    ],
)
def test_typed_minutes(text, expected):
    assert sure(text, MEETING) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Sent Omar the figures this morning.",
        "Je ne vais pas envoyer le devis à Claire.",
        "If the grant comes through, I'll send Helen the contract.",
        "Did I send Helen the contract?",
        "Omar is moving to Leeds in March.",
        "Claire part en vacances jeudi",
        "déj avec Karim jeudi 12h30",
        "Helen owes Omar ten pounds.",
        "This heat will drive me mad.",
        "Visitors must sign in at the desk.",
        "- call Omar re the accounts\n  - he is happy with them",
        "mail Claire :",
        "Omar: lease ends Friday",
        "Helen has her tent back",
        "Helen: review starts Monday, no agenda",
        "Omar: offer stands until Thursday",
        "Karim : le bail se termine vendredi",
        "Karim : devis expire lundi",
        "Lundi prochain, Karim vient nous voir.",
        "Réunion avec un adjoint, élu en charge des travaux.",
        "Walk with Biscuit",
        "See [[Sourdough]] for the long method.",
        "## Agenda\n- Approve the accounts\n- Elect a treasurer",
        "## How to reset the router\n1. Hold the button\n2. Wait for the light",
        "## Actions précédentes\n- Paul : réserver la salle",
        "## Preparation\n- Ask Omar about the budget",
        "- DONE send Helen the contract",
        "- [x] Send Helen the contract",
        "```\nI will send Helen the contract\n```",
        "<% tp.file.cursor(1) %>\nalias:: Hel, HM",
        "> I will send you the contract on Friday.",
        "**Moderator:** @kvasir",
    ],
)
@pytest.mark.parametrize("context", [NOTE, MEETING], ids=["note", "meeting"])
def test_what_is_no_action_gives_no_sure_one(text, context):
    found = [each for each in reader.read(text, context) if each.is_sure and each.act != "decision"]
    is_between_others = "owes Omar" in text  # Minutes list it, and no card of a daily note does.
    assert [each for each in found if each.direction or not is_between_others] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[09:12] Omar: I'll send you the logs tomorrow", ["Omar @13"]),
        ("mail de Claire :\n> Je vous envoie le bon de commande jeudi.", ["Claire @15"]),
        ("## 1:1 [[Helen Marsh]]\n- She will send me the budget on Wednesday", ["[[Helen Marsh]] @14"]),
        (
            "I told Omar that I would send him the revised estimate for the\nloft by Friday.",
            ["me > Omar @16"],
        ),
        ("**Omar** will send me the *logs*", ["Omar"]),
        ("[[Helen Marsh|Hel]] will send me the logs", ["[[Helen Marsh]]"]),
    ],
)
def test_the_lines_around_say_who_speaks_and_who_is_meant(text, expected):
    assert sure(text) == expected


@pytest.mark.parametrize(
    "line", ["TODO add Docker support", "TODO update README", "TODO migrate the site to Hugo2"]
)
def test_a_product_is_no_party(line):
    (found,) = reader.read(line, NOTE)
    assert (found.act, found.to) == ("task", None)


@pytest.mark.parametrize(
    ("line", "what"),
    [
        ("Inès: devis cuisine d'ici ven", "devis cuisine"),
        ("Omar to check the logs by Friday", "check the logs"),
        ("promised Helen the estimate for Tuesday", "the estimate"),
        ("Karim a appelé pour le bail, je le rappelle demain", "Karim a appelé pour le bail, je le rappelle"),
        ("TODO review the PR on Thursday", "review the PR"),
        ("Je dois prendre rendez-vous à Aix-les-Bains", "prendre rendez-vous à Aix-les-Bains"),
        ("Je dois une étude à Karim pour le 2026-10-16", "une étude"),
        ("Omar asked for the March figures, said I'd have them to him by Friday", "the March figures"),
        ("J'attends toujours le retour de Karim", "le retour de Karim"),
        ("tel Karim pour le toit, il m'envoie le chiffrage", "le chiffrage"),
        ("call w/ Omar - he'll send the signed lease by Wed", "send the signed lease"),
        ("Helen rang - I owe her a quote, said Thurs", "a quote"),
        ("call with Helen, I owe her a quote, said Fri", "a quote"),
        ("owe Helen three receipts, will dig out by Fri", "three receipts"),
        ("TODO renew the EU passport, or not", "renew the EU passport, or not"),
    ],
)
def test_a_finding_keeps_the_words_of_its_writer(line, what):
    assert [each.what for each in reader.read(line, NOTE)] == [what]


def test_re_and_its_colon_open_no_log():
    assert sure("Call the bank re: tax", INBOX) == ["me"]


def test_an_aside_in_brackets_is_not_what_is_to_be_done():
    (found,) = reader.read("Helen: scope doc by Wed (ask Omar if stuck)", NOTE)
    assert found.what.startswith("scope doc")


@pytest.mark.parametrize(
    ("words", "day"), [("til Jan", date(2027, 1, 31)), ("for Jan", None), ("until Jan signs", None)]
)
def test_a_month_that_is_also_a_name(words, day):
    (found,) = reader.read(f"Omar will lend me the van {words}", NOTE)
    assert found.due(MONDAY)[0] == day


def test_what_its_writer_doubts_is_a_maybe():
    (found,) = reader.read("Omar will probably send me the logs on Friday", NOTE)
    assert (found.is_sure, told(found)) == (False, "Omar @16")


def test_a_call_and_a_name_may_be_a_call_that_took_place():
    assert sure("- call Omar") == sure("- call Omar 20 min") == []
    assert sure("- call Omar tomorrow") == ["me @13"]


@pytest.mark.parametrize(
    "line", ["todo: call dentist, pay the fine", "à faire : appeler dentiste, payer l'amende"]
)
def test_two_errands_on_a_line_are_two_tasks(line):
    assert ", ".join(each.what for each in reader.read(line, NOTE)) == line.partition(": ")[2]
    assert sure(line) == ["me", "me"]


@pytest.mark.parametrize("text", ["Don't forget the keys for Helen", "Ne pas oublier les clés de Karim"])
def test_what_must_not_be_forgotten_keeps_its_negation(text):
    (found,) = reader.read(text, NOTE)
    assert found.what.split()[:3] == text.split()[:3]


def test_an_owner_and_a_date_in_brackets_leave_nothing_behind():
    (found,) = reader.read("## Actions\n- Réserver la benne (Karim, jeudi)", MEETING)
    assert (found.what, told(found)) == ("Réserver la benne", "Karim @15")


@pytest.mark.parametrize(
    "text",
    [
        "[[Buildbox]] will email me when the job is done",
        "- [[Standup]]\n  - Me: reviews, then the limiter",
        "- Always answer people within a day",
        "- signed contract in from Helen",
        "- Helen back, very tanned",
        "- Omar does have until Thursday",
        "- Helen: visitors mostly want to book a table online",
    ],
)
def test_a_tool_a_page_or_a_maxim_binds_nobody(text):
    assert [each for each in sure(text) if each != "me"] == []


def test_what_is_still_open_in_the_last_list_is_shown():
    text = "## Suivi des actions\n- Inès : devis du cabanon → pas fait\n- Omar : réserver la salle → fait"
    assert [each.who for each in reader.read(text, MEETING)] == [("Inès",)]


@pytest.mark.parametrize("line", ["Il est décidé de fermer le portail.", "- decided to move on 22 March"])
def test_a_decision(line):
    assert [(each.act, each.is_sure) for each in reader.read(line, MEETING)] == [("decision", True)]


@pytest.mark.parametrize(
    "line", ["Café avec Wivine à Roubaix.", "Il fait doux.", "Currently relies on a cron job."]
)
def test_a_plain_remark_is_not_even_a_maybe(line):
    assert reader.read(line, NOTE) == []


def test_a_repeat_is_read_with_its_first_day():
    (found,) = reader.read("TODO sortir les poubelles tous les mardis", NOTE)
    assert (found.what, found.repeat, told(found)) == (
        "sortir les poubelles",
        "every week on Tuesday",
        "me @13",
    )


@pytest.mark.parametrize(
    ("line", "act", "who"),
    [
        ("buy stamps", "task", ME),
        ("ask Omar about the permits", "task", ME),
        ("ask Omar to lock up", "request", "Omar"),
        ("rappeler à Karim de signer le bail", "request", "Karim"),
        ("je dois rendre la perceuse à Karim", "promise", ME),
    ],
)
def test_the_inbox(line, act, who):
    assert [(each.act, each.who) for each in reader.read(line, INBOX)] == [(act, (who,))]


def test_a_mail_has_promises_and_requests_among_its_courtesies():
    text = """Hi Zed,

Please find the survey attached. I will send you the costs on Friday.
Could you sign the lease by Wednesday?

Let me know if you have any questions."""
    found = [(each.act, told(each)) for each in reader.read(text, MAIL) if each.is_sure]
    assert found == [("promise", "Sender @16"), ("request", "me > Sender @14")]


def spoken(*turns):
    found = reader.read_speech([Turn(text, at, who) for at, (who, text) in enumerate(turns, 1)], NOTE)
    return [(each.who, each.what) for each in found if each.is_sure]


def test_a_spoken_request_is_the_work_of_whoever_accepts_it():
    said = spoken(("Helen", "Can you send the uh the floor plan tomorrow?"), ("Omar", "Yes, will do."))
    assert said == [(("Omar",), "send the floor plan")]


def test_an_offer_takes_up_no_remark():
    said = spoken(("Helen", "The dog is better already."), ("Omar", "I'll call them tomorrow."))
    assert [what for _, what in said if "better" in what] == []


def test_a_spoken_action_with_only_a_pronoun_keeps_its_topic():
    said = spoken(("Omar", "The lease came back today. I'll sign it tomorrow."))
    assert said == [(("Omar",), "The lease came back today. I'll sign it tomorrow")]


def test_in_speech_with_no_label_i_is_nobody():
    assert spoken((None, "I'll send the floor plan tomorrow.")) == [((), "send the floor plan")]


@pytest.mark.parametrize(
    ("text", "language"), [("new drawings, Mon 19th", None), ("the list, mon", "en"), ("mon devis", "fr")]
)
def test_monday_in_short_is_no_sign_of_french(text, language):
    assert guess_language(text) == language


def test_a_reader_that_remembers_finds_what_a_fresh_one_does_after_any_edit():
    lines = ["## Omar", "## Divers", "Vu Claire.", "Karim a appelé.", "Je lui envoie le devis vendredi."]
    lines += [
        "Elle me renvoie le contrat jeudi.",
        "- Helen:",
        "  - will send the plans",
        "told him I'd call",
        "",
    ]
    chance, note, remembering = random.Random(0), [], replace(NOTE, remember=lru_cache(50)(call))
    for _ in range(60):
        at = chance.randint(0, len(note))
        note[at : at + chance.randint(0, 1)] = [chance.choice(lines)]
        found = reader.read("\n".join(note), NOTE)
        assert reader.read("\n".join(note), remembering) == found
    assert len({each.who for each in found}) > 1
