from datetime import date
from random import Random

import pytest

from benchmarks.changes import MISREAD, TEXTS, misjudged_repeats, misread
from obsigate.core import cards
from obsigate.language.reader import Context, Matter, Segment
from obsigate.language.reader.changes import changes
from obsigate.store import digest
from tests.harness import APPROVALS, COMMITMENTS, TASKS


def offers(home):
    home.sync()
    return [card for card in home.cards() if card["kind"] in ("confirm", "change")]


def owe(home, text="envoyer le devis", person="Marie", direction="je_dois"):
    home.json("commitments", "add", text, "--person", person, "--direction", direction, "--due", "2026-10-16")


def ledger(home):
    home.sync()
    return [(each["status"], each["due"]) for each in home.commitments("--all")]


def approve_all(home):
    home.sync()
    for card in home.cards():
        home.json("cards", "approve", card["id"])


def test_a_later_note_offers_to_close_a_commitment_and_an_undo_reopens_it(home):
    owe(home)
    home.later(days=1)
    home.daily("Pas envoyé le devis à Marie. Envoyé le devis à Karim.")
    assert offers(home) == []
    path = home.daily("Belle journée. Envoyé le devis à Marie.")
    (card,) = offers(home)
    assert card["origin"] == {"type": "note", "ref": path, "line": 3, "quote": "Envoyé le devis à Marie."}
    assert len(home.commitments()) == 1
    for mark, status in (("x", "done"), (" ", "open")):
        home.tick(APPROVALS, "Clore", mark)
        home.sync()
        assert home.commitments("--all")[0]["status"] == status


def test_an_offer_follows_its_sentence_and_once_refused_is_not_made_again(home):
    owe(home)
    path = home.daily("Envoyé le devis à Marie.")
    assert len(offers(home)) == 1
    home.replace(path, "Envoyé", "Pas envoyé")
    assert offers(home) == []
    home.replace(path, "Pas envoyé", "Enfin envoyé")
    home.json("cards", "reject", offers(home)[0]["id"])
    home.replace(path, "Enfin envoyé", "J'ai envoyé")
    assert offers(home) == []


def test_an_offer_that_the_first_release_stored_keeps_its_meaning(home):
    owe(home)
    home.write("Maison.md", "- [ ] Tondre la pelouse\n")
    path, (owed,) = f"Journal/{home.now.date()}.md", home.commitments()
    stored = {
        "Envoyé le devis à Marie.": ("envoyer le devis", {"item": owed["id"], "commitment": owed["id"]}),
        "Tondu la pelouse.": ("Tondre la pelouse", {"item": digest("Tondre la pelouse"), "task": "a signal"}),
    }
    with home.engine() as engine, engine.change() as ws:
        for quote, (text, data) in stored.items():
            origin, key = (
                cards.Origin("note", path, 1, quote, ws.today),
                f"close:{data['item']}:{digest(path)}",
            )
            card = cards.draft(
                "confirm", text, origin, detector="evidence", key=key, data=data | {"variant": "close"}
            )
            cards.propose(ws, card)
            if "commitment" in data:
                cards.reject(ws, card)
    home.daily("Envoyé le devis à Marie. Tondu la pelouse.")
    assert [each["id"] for each in offers(home)] == [card.id]
    approve_all(home)
    assert home.read("Maison.md") == "- [x] Tondre la pelouse\n"


def test_only_what_follows_the_promise_counts_even_if_it_is_approved_late(home):
    home.daily("Envoyé le devis à Marie.\n\nJe dois envoyer le devis à Marie.")
    home.daily("Je dois rendre la perceuse à Karim demain.")
    home.later(days=1)
    home.daily("Karim : c'est fait")
    approve_all(home)
    home.sync()
    assert (len(home.commitments()), [card["person"] for card in home.cards()]) == (2, ["Karim Haddad"])


@pytest.mark.parametrize(
    "line",
    ["- [x] Rendre la perceuse à Karim", "Perceuse rendue à Karim.", "Karim n'a plus besoin de la perceuse"],
)
def test_what_a_later_note_plainly_ends_is_not_asked_while_that_line_stands(home, line):
    home.daily("Je dois rendre la perceuse à Karim.")
    home.later(days=1)
    path = home.daily(line)
    for _ in range(2):
        home.sync()
        assert home.cards() == []
        home.append("Journal/2026-10-12.md", "Belle journée.")
    home.write(path, "Repos.")
    home.sync()
    assert [card["text"] for card in home.cards()] == ["rendre la perceuse"]


@pytest.mark.parametrize(
    ("line", "due"),
    [
        ("Karim reprend le devis.", "2026-10-16"),
        ("Karim m'enverra le devis le 22 à la place de Marie.", "2026-10-22"),
    ],
)
def test_a_hand_over_changes_who_owes_it_and_opens_nothing(home, line, due):
    owe(home, direction="on_me_doit")
    home.later(days=1)
    home.daily(line)
    assert offers(home) == home.cards()
    for mark, after in (("x", ("Karim Haddad", due)), (" ", ("Marie Lefèvre", "2026-10-16"))):
        home.tick(APPROVALS, "Changer de personne", mark)
        home.sync()
        assert [(each["person"], each["due"]) for each in home.commitments()] == [after]


def test_a_sentence_that_fits_two_people_closes_neither(home):
    owe(home)
    owe(home, person="Karim")
    home.daily("Devis envoyé.")
    assert offers(home) == []


def test_what_two_people_owe_together_moves_for_both(home):
    home.daily("Marie et Karim doivent m'envoyer l'inventaire vendredi.")
    approve_all(home)
    home.later(days=1)
    home.daily("inventaire repoussé au 22")
    approve_all(home)
    assert ledger(home) == [("open", "2026-10-22")] * 2


def test_nothing_is_offered_about_a_frozen_person(home):
    owe(home)
    home.person("Marie Lefèvre", obsigate="frozen")
    home.daily("Devis envoyé.")
    assert offers(home) == []


def test_a_receipt_ticks_a_shopping_task_and_nothing_else(home):
    tasks = "- [ ] Acheter des ampoules\n- [ ] Changer les ampoules\n- [ ] Acheter du terreau\n"
    home.write("Maison.md", tasks)
    home.sync()
    home.json("signals", "add", "Votre reçu : 4 ampoules LED", "--stream", "received")
    (card,) = offers(home)
    home.json("cards", "approve", card["id"])
    assert home.read("Maison.md") == tasks.replace("[ ]", "[x]", 1)
    home.json("cards", "undo", card["id"])
    assert (home.read("Maison.md"), offers(home)) == (tasks, [card])


@pytest.mark.parametrize(
    ("line", "shown", "after"),
    [
        ("prévenu Marie : devis le 22/10", "vendredi 2026-10-16 → jeudi 2026-10-22", ("open", "2026-10-22")),
        ("Je dois envoyer le devis à Marie le 22 octobre.", "→ jeudi 2026-10-22", ("open", "2026-10-22")),
        ("Marie n'a plus besoin du devis", "en cours → abandonné", ("dropped", "2026-10-16")),
        ("devis → Marie done", "en cours → fait", ("done", "2026-10-16")),
    ],
)
def test_a_change_shows_before_and_after_opens_nothing_and_is_undone_by_unticking(home, line, shown, after):
    owe(home)
    home.later(days=1)
    home.daily(line)
    assert offers(home) == home.cards()
    home.tick(APPROVALS, shown)
    assert (ledger(home), home.cards()) == ([after], [])
    home.tick(APPROVALS, shown, " ")
    assert ledger(home) == [("open", "2026-10-16")]
    home.delete(APPROVALS, shown)
    home.later(days=1)
    assert (ledger(home), home.cards()) == ([("open", "2026-10-16")], [])


def test_a_line_that_is_rewritten_asks_what_it_now_says(home):
    owe(home)
    path = home.daily("")
    for line, kind, due in (
        ("devis envoyé à Marie", "confirm", None),
        ("prévenu Marie : devis le 20/10", "change", "2026-10-20"),
        ("Marie n’a plus besoin du devis", "change", None),
    ):
        home.write(path, line)
        home.sync()
        assert [(card["kind"], card["due"]) for card in home.cards()] == [(kind, due)]


def test_the_new_date_can_be_corrected_before_the_tick(home):
    owe(home)
    home.daily("devis Marie repoussé au 22/10")
    home.sync()
    home.replace(APPROVALS, "→ jeudi 2026-10-22", "→ 23 octobre")
    home.tick(APPROVALS, "Déplacer")
    assert (ledger(home), home.cards()) == ([("open", "2026-10-23")], [])


def test_only_the_latest_word_is_asked_and_a_date_set_by_hand_stands(home):
    owe(home)
    for day in (20, 22):
        home.daily(f"devis Marie repoussé au {day}/10")
        assert [card["due"] for card in offers(home)] == [f"2026-10-{day}"]
        home.later(days=1)
    home.replace(COMMITMENTS, "2026-10-16", "2026-10-27")
    assert offers(home) == []
    home.append("Journal/2026-10-12.md", "Belle journée.")
    assert (offers(home), ledger(home)) == ([], [("open", "2026-10-27")])


@pytest.mark.parametrize(
    ("line", "after"),
    [
        ("passeport : renouvellement repoussé au 22/10", "- [ ] Renouveler le passeport 📅 2026-10-22 ^p\n"),
        ("plus besoin de renouveler le passeport", "- [-] Renouveler le passeport 📅 2026-10-16 ^p\n"),
        ("passeport renouvelé", "- [x] Renouveler le passeport 📅 2026-10-16 ^p\n"),
    ],
)
def test_a_task_is_changed_in_its_own_note(home, line, after):
    home.write("Maison.md", before := "- [ ] Renouveler le passeport 📅 2026-10-16 ^p\n")
    home.daily(line)
    assert len(offers(home)) == len(home.cards()) == 1
    for mark, text in (("x", after), (" ", before)):
        home.tick(APPROVALS, "passeport", mark)
        home.sync()
        assert home.read("Maison.md") == text


def test_a_task_approved_late_is_set_against_the_days_since(home):
    home.daily("- TODO renouveler le passeport vendredi")
    home.later(days=1)
    home.daily("passeport : renouvellement repoussé au 22/10")
    home.sync()
    home.json("cards", "approve", home.cards()[0]["id"])
    approve_all(home)
    assert "2026-10-22" in home.line(TASKS, "passeport")


def test_a_line_of_the_inbox_counts(home):
    owe(home)
    home.json("capture", "devis envoyé à Marie")
    assert [card["origin"]["type"] for card in offers(home)] == ["inbox"]
    approve_all(home)
    home.later(days=10)
    assert home.json("insights", "list") == []


def test_a_move_written_before_the_promise_is_approved_makes_no_second_commitment(home):
    home.daily("Je dois envoyer le devis à Marie vendredi.")
    home.later(days=1)
    home.daily("Je dois envoyer le devis à Marie le 22 octobre.")
    approve_all(home)
    approve_all(home)
    assert ledger(home) == [("open", "2026-10-22")]


def test_refusing_a_promise_does_not_refuse_it_for_another_date(home):
    for day in (16, 22):
        home.daily(f"Je dois envoyer le devis à Marie le {day} octobre.")
        home.later(days=1)
    home.sync()
    (card,) = home.cards()
    home.json("cards", "reject", card["id"])
    assert [card["due"] for card in home.cards()] == ["2026-10-22"]


def test_another_promise_that_was_taken_for_a_move_is_asked_once_the_move_is_refused(home):
    owe(home)
    home.later(days=1)
    home.daily("Je dois envoyer le devis du garage à Marie le 22 octobre.")
    home.sync()
    for card in (each for each in home.cards() if each["kind"] != "commitment"):
        home.json("cards", "reject", card["id"])
    assert [(card["kind"], card["text"]) for card in home.cards()] == [
        ("commitment", "envoyer le devis du garage")
    ]


def test_one_matter_in_a_note_a_meeting_and_a_task_is_one_item_with_its_sources(home):
    home.daily("Je dois envoyer le devis de la cuisine à Marie vendredi.")
    approve_all(home)
    home.later(days=1)
    home.write("Réunions/2026-10-13 Chantier.md", "J'ai promis à Marie de lui transmettre le devis.")
    home.write("Maison.md", "- [ ] Envoyer le devis cuisine à [[Marie Lefèvre]]\n")
    home.sync()
    assert [card for card in home.cards() if card["kind"] != "minutes"] == []
    page = home.read(COMMITMENTS)
    assert "[[2026-10-12]], [[2026-10-13 Chantier]], [[Maison]]" in page and page.count("devis") == 1
    home.tick(COMMITMENTS, "devis")
    home.sync()
    home.tick(APPROVALS, "Cocher la tâche")
    home.sync()
    assert home.read("Maison.md").startswith("- [x]")


def test_ticking_its_checkbox_in_any_note_offers_to_close_a_commitment(home):
    owe(home)
    for mark, asked in ((" ", []), ("x", ["confirm"]), (" ", []), ("-", ["change"])):
        home.write("Maison.md", f"- [{mark}] Envoyer le devis à Marie\n")
        assert [card["kind"] for card in offers(home)] == asked


def test_an_earlier_move_in_the_same_note_does_not_come_back(home):
    owe(home)
    path = home.daily("devis Marie repoussé au 20/10\n\ndevis Marie repoussé au 22/10")
    approve_all(home)
    home.write(path, "Lever tôt.\n\nCourses.\n\nMénage.\n\n" + home.read(path))
    assert (offers(home), ledger(home)) == ([], [("open", "2026-10-22")])


def test_what_is_a_task_already_is_not_asked_until_the_line_says_something_else(home):
    home.write("Maison.md", "- [ ] Envoyer le devis à Marie\n")
    path = home.daily("Je dois envoyer le devis à Marie.")
    home.sync()
    assert home.cards("--all") == []
    home.replace(path, "le devis", "le devis du garage")
    home.sync()
    assert [card["text"] for card in home.cards()] == ["envoyer le devis du garage"]


def test_a_repeat_is_asked_once_the_first_sentence_is_gone(home):
    first = home.daily("Je dois envoyer le devis de la cuisine à Marie.")
    home.later(days=1)
    second = home.daily("Je dois transmettre le devis à Marie.")
    home.sync()
    assert [card["origin"]["ref"] for card in home.cards()] == [first]
    home.write(first, "")
    home.sync()
    assert [card["origin"]["ref"] for card in home.cards()] == [second]


def test_the_reader_misreads_only_the_lines_that_are_listed():
    assert misread() == MISREAD.read_text("utf-8").splitlines()


def guesses(home):
    home.sync()
    return [(card["guess"], card["text"]) for card in home.cards() if card["guess"] in ("confirm", "change")]


def test_a_line_that_only_names_the_person_is_a_maybe_that_can_be_ticked_and_unticked(home):
    owe(home)
    home.daily("Marie : c'est fait")
    assert (guesses(home), offers(home)) == ([("confirm", "envoyer le devis")], [])
    for mark, status in (("x", "done"), (" ", "open")):
        home.tick(APPROVALS, "Clore", mark)
        assert ledger(home) == [(status, "2026-10-16")]


def test_nothing_is_guessed_between_two_items_but_the_direction_tells_them_apart(home):
    owe(home)
    owe(home, "rendre la perceuse", direction="on_me_doit")
    home.daily("Marie : c'est fait")
    assert guesses(home) == []
    home.daily("Marie a tout envoyé")
    assert guesses(home) == [("confirm", "rendre la perceuse")]


def test_of_two_items_with_one_person_a_hint_is_about_the_one_that_falls_due(home):
    for text, due in (("envoyer le devis", home.now.date()), ("rendre la perceuse", "2027-03-01")):
        home.json(
            "commitments", "add", text, "--person", "Marie", "--direction", "je_dois", "--due", str(due)
        )
    home.daily("Marie : c'est fait")
    assert guesses(home) == [("confirm", "envoyer le devis")]


def test_a_guess_gives_way_to_plain_words_and_never_replaces_them(home):
    owe(home)
    home.daily(hint := "Marie : décalé au 23 octobre")
    assert guesses(home) == [("change", "envoyer le devis")]
    for line in ("Envoyé le devis à Marie.", hint):
        home.later(days=1)
        home.daily(line)
        assert (guesses(home), [card["kind"] for card in offers(home)]) == ([], ["confirm"])


def test_no_jumble_of_words_breaks_the_reader_and_a_question_changes_nothing():
    random, day = Random(1), date(2026, 10, 12)
    words = [word for file in sorted(TEXTS.iterdir()) for word in file.read_text("utf-8").split()]
    context = Context(day, day, known=lambda name: name in ("Marie", "Noor"))
    for _ in range(400):
        text, line = (" ".join(random.choices(words, k=random.randint(0, most))) for most in (4, 9))
        matter = Matter(
            text, day, context, random.choice([(), ("Marie",)]), random.random() < 0.5, source=line
        )
        list(changes([Segment(f"{line} {text} {random.choice(words)}", 1, day)], context, [matter]))
    matter = Matter("envoyer le devis", day, context, ("Marie",))
    for line in ("devis envoyé à Marie", "devis repoussé au 22", "devis annulé"):
        found = [list(changes([Segment(line + end, 1, day)], context, [matter])) for end in (".", " ?")]
        assert list(map(len, found)) == [1, 0]


@pytest.mark.parametrize(
    ("text", "names", "line", "expected"),
    [
        ("book the chimney sweep", (), "chimney sweep coming Tues 27th", ("done", None)),
        ("confirmer la salle", ("Marie",), "Marie a confirmé, on a la salle le 5 novembre", ("done", None)),
        ("send the survey", ("Marie",), "Marie needs another ten days for the survey", ("moved", "10-23")),
        ("send the survey", ("Marie",), "survey pushed to November", ("moved", "11-30")),
        ("send the survey", ("Marie",), "survey is late, probably Friday says Marie", ("moved", "10-16")),
        ("send the survey", ("Marie",), "house is off the market, so no survey", ("cancelled", None)),
        ("send the survey", ("Marie",), "Marie still hasnt done the survey", None),
        ("envoyer les photos", ("Marie",), "Marie va m'envoyer le rapport jeudi.", None),
        ("la note de synthèse", ("Marie",), "toujours pas la note de Marie", None),
        ("send the survey", ("Marie",), "paid Marie back", None),
        ("renew the parking permit", (), "permit renewed for another year", ("done", None)),
        ("send the survey", ("Robert Hale",), "got the survey from Bob", ("done", None)),
        ("send the survey", ("Le", "Robert Hale"), "got the survey from Bob", ("done", None)),
        ("send the survey", ("Pauline Hale",), "got the survey from Paul", None),
        ("send the survey", ("Marie",), "Marie is moving out, so scratch the survey", ("cancelled", None)),
        ("send the survey", ("Marie",), "Marie no longer needs the tent", None),
        ("choisir la couleur", ("Marie",), "Oublié la facture de Marie. Je la fais demain.", None),
        ("file the VAT claim", ("Marie",), "VAT claim filed", ("done", None)),
        ("send the survey", ("Marie",), "Marie repainted her kitchen", None),
    ],
)
def test_what_a_line_does_to_a_matter(text, names, line, expected):
    day = date(2026, 10, 12)
    context = Context(day, day, known=lambda name: name == "Marie")
    matter = Matter(text, day, context, names, not names, date(2026, 10, 13))
    found = changes([Segment(line, 1, day)], context, [matter])
    assert [(each.act, each.due and f"{each.due:%m-%d}") for each in found] == [expected] * bool(expected)


@pytest.mark.parametrize(
    "line",
    [
        "Marie impact report - still need the case studies, due Fri",
        "still nothing for Marie, report was due 30 Sep",
        "Marie chasing her report, reminded her it is due Friday",
        "I have still not put my mind to the impact report I owe Marie.",
    ],
)
def test_a_remark_on_an_item_is_no_second_item(home, line):
    owe(home, "the impact report")
    home.later(days=1)
    home.daily(line)
    home.sync()
    assert home.cards() == []


def test_a_reminder_of_another_thing_is_its_own_item(home):
    owe(home, "the impact report")
    home.later(days=1)
    home.daily("I still owe Marie the budget report.")
    home.sync()
    assert [card["text"] for card in home.cards()] == ["the budget report"]


def test_a_matter_that_is_said_again_in_other_words_is_told_from_another():
    assert misjudged_repeats() == []


@pytest.mark.parametrize(
    ("direction", "line", "asked"),
    [
        ("je_dois", "proposal off to Marie 10am", ["confirm"]),
        ("je_dois", "proposal to Marie yday, she likes it", ["confirm"]),
        ("je_dois", "Karim's picking up the proposal, not me", ["change"]),
        ("je_dois", "Karim wrote the proposal, so it's off my plate", ["change"]),
        ("on_me_doit", "proposal here but it's last year's, asked Marie for the right one", []),
    ],
)
def test_news_of_an_item_opens_no_debt(home, direction, line, asked):
    owe(home, "send the proposal", direction=direction)
    home.later(days=1)
    home.daily(line)
    home.sync()
    shown = [card for card in home.cards() if asked or card["kind"] != "maybe"]
    assert [card["guess"] or card["kind"] for card in shown] == asked


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("coffee w/ Karim, said I'd intro him to Marie", ("Karim Haddad", "intro to Marie", None)),
        ("Marie wants a summary too, said 28th", ("Marie Lefèvre", "a summary too", "2026-10-28")),
        ("waiting on Karim for the stock count", ("Karim Haddad", "the stock count", None)),
        (
            "Karim was here. Marie will pay her rent by the 19th",
            ("Marie Lefèvre", "pay her rent", "2026-10-19"),
        ),
        ("call Marie, she'll send the lease by Wed", ("Marie Lefèvre", "send the lease", "2026-10-14")),
    ],
)
def test_a_line_that_names_two_people_or_tells_of_a_call_opens_one_item(home, line, expected):
    home.daily(line)
    home.sync()
    assert [(card["person"], card["text"], card["due"]) for card in home.cards()] == [expected]
