from datetime import UTC

import pytest

from obsigate.features.mail.analysis import Known, read
from obsigate.language.reader import Context
from obsigate.providers.mail import message
from obsigate.providers.mail.message import read_mail
from tests.harness import APPROVALS, COMMITMENTS, CONTROL, MONDAY, TASKS
from tests.mail.letters import BRUNO, MARIE, letter
from tests.servers import PASSWORD, PASSWORD_ENV, SENT, dropping_after, free_port

KARIM = "Karim Haddad <karim@example.com>"
ZOE = "Zoé Petit <zoe@example.com>"


def asked(home):
    return [(card["direction"], card["person"], card["due"]) for card in home.cards()]


def state(home):
    return (home.state / "assistant.sqlite3").read_bytes()


def test_a_promise_gives_one_card_dated_from_the_mail(home, deliver):
    deliver(letter(day="2026-10-06", From="Direction <MARIE@example.com>"))
    home.sync()
    (card,) = home.cards()
    assert asked(home) == [("on_me_doit", "Marie Lefèvre", "2026-10-08")]
    assert (card["origin"]["type"], card["origin"]["ref"]) == ("mail", "<1@example.com>")
    assert "courriel du mardi 2026-10-06" in home.read(APPROVALS)
    home.tick(APPROVALS, "devis")
    home.sync()
    (commitment,) = home.commitments()
    assert (commitment["source"], commitment["source_ref"]) == ("connector", "<1@example.com>")
    assert "Devis" in home.read(COMMITMENTS)
    assert b"marie@example.com" not in state(home)


def test_memory_is_off_by_default_and_turning_it_on_reads_the_window(home, deliver):
    (source,) = home.settings["sources"]
    home.configure(sources=[{key: value for key, value in source.items() if key != "memory"}])
    deliver(letter(), letter("Je vous rendrai le livre demain.", id="old", day="2026-09-01"))
    home.sync()
    assert home.cards("--all") == []
    home.configure(sources=[source])
    home.sync()
    assert len(home.cards()) == 1


@pytest.mark.parametrize(
    ("greeting", "headers", "expected"),
    [
        ("", {"From": BRUNO, "To": MARIE}, ("je_dois", "Marie Lefèvre")),
        ("Bonjour Karim,\n\n", {"From": BRUNO, "To": f"{MARIE}, {KARIM}"}, ("je_dois", "Karim Haddad")),
        ("", {"To": f"{KARIM}, {BRUNO}"}, ("on_me_doit", "Marie Lefèvre")),
        ("", {"To": "contact@example.org"}, ("on_me_doit", "Marie Lefèvre")),
        ("", {"From": '"Petit, Zoé" <zp@example.com>'}, ("on_me_doit", "Zoé Petit")),
        ("", {"From": "jean.dupont@example.com"}, ("on_me_doit", "Jean Dupont")),
        ("Bonjour Karim,\n\n", {"To": f"{KARIM}, {BRUNO}"}, None),
        ("", {"To": ZOE, "Cc": BRUNO}, None),
        ("", {"To": KARIM}, None),
        ("", {"From": BRUNO}, None),
        ("", {"List_Unsubscribe": "<mailto:stop@example.com>"}, None),
        ("", {"Auto_Submitted": "auto-replied"}, None),
        ("Merci.\n\nLe 9 oct. 2026 à 10:02, Marie a écrit :\n> ", {}, None),
    ],
)
def test_who_promises_to_whom(greeting, headers, expected):
    known = Known({"bruno@example.org"}, set(), {"karim haddad"}, Context(MONDAY.date(), me=("Bruno",)), UTC)
    reading = read(read_mail(letter(f"{greeting}Je vous enverrai le devis jeudi.", **headers)), known)
    found = [(each.direction, each.to if reading.sent else each.who[0]) for each in reading.promises]
    assert found == ([expected] if expected else [])


def test_a_sent_mail_offers_to_close_what_it_encloses(home, deliver):
    home.json("commitments", "add", "envoyer le devis", "--person", "Marie")
    deliver(letter("Bonjour Marie,\n\nVous trouverez ci-joint le devis.", From=BRUNO, To=MARIE))
    home.sync()
    assert [(card["kind"], card["origin"]["ref"]) for card in home.cards()] == [
        ("confirm", "<1@example.com>")
    ]


def test_the_sent_folder_tells_who_the_user_is(home, deliver):
    home.configure(me={})
    deliver(letter(From="b@example.net", To=MARIE), folder="Envoyés")
    home.sync()
    assert asked(home) == [("je_dois", "Marie Lefèvre", "2026-10-15")]


def test_a_mail_with_no_date_gives_no_relative_date(home, deliver):
    deliver(letter(day=None))
    home.sync()
    assert asked(home) == [("on_me_doit", "Marie Lefèvre", None)]


def test_a_frozen_correspondent_gives_nothing(home, deliver):
    home.person("Marie Lefèvre", email="marie@example.com", obsigate="frozen")
    deliver(letter(From="ML <marie@example.com>"))
    home.sync()
    assert home.cards() == []


def test_a_stranger_is_offered_a_note_only_once_their_card_is_approved(home, deliver):
    deliver(letter(From=ZOE))
    home.sync()
    home.tick(APPROVALS, "devis")
    home.sync()
    assert [(card["kind"], card["person"]) for card in home.cards()] == [("person", "Zoé Petit")]
    home.tick(APPROVALS, "devis", " ")
    home.sync()
    assert [card["kind"] for card in home.cards()] == ["commitment"]


def test_a_shared_address_asks_who(home, deliver):
    home.person("Karim Haddad", email="marie@example.com")
    deliver(letter(From="Cabinet <marie@example.com>"))
    home.sync()
    home.tick(APPROVALS, "Karim Haddad")
    home.sync()
    assert [each["person"] for each in home.commitments()] == ["Karim Haddad"]


def test_a_proposed_appointment_becomes_one_task(home, deliver):
    answer = letter("Oui, voyons-nous jeudi à 14 h.", id="2", From=BRUNO, To=MARIE)
    deliver(letter("Seriez-vous disponible jeudi à 14 h ?"), answer)
    home.sync()
    assert [(card["kind"], card["due"]) for card in home.cards()] == [("task", "2026-10-15")]
    home.tick(APPROVALS, "Rendez-vous avec Marie Lefèvre")
    home.sync()
    assert "2026-10-15 14:00" in home.line(TASKS, "Rendez-vous")


@pytest.mark.parametrize("ending", ["rejected", "expired", "approved"])
def test_nothing_is_kept_of_a_mail_but_a_pending_quote(home, deliver, ending):
    deliver(letter("Mon divorce avance. Je vous enverrai le devis jeudi.", Subject="Confidences"))
    deliver(letter("Mon divorce est prononcé.", id="2"))
    home.sync()
    assert b"divorce" not in state(home)
    assert b"vous enverrai" in state(home)
    if ending == "rejected":
        home.delete(APPROVALS, "devis")
    elif ending == "approved":
        home.tick(APPROVALS, "devis")
        home.sync()
        home.later(days=1)
    else:
        home.later(days=31)
    home.sync()
    assert [(card["status"], card["origin"]["quote"]) for card in home.cards("--all")] == [(ending, None)]
    for content in (state(home), *home.files().values()):
        assert b"vous enverrai" not in content
        assert ending == "approved" or b"Confidences" not in content


def test_mail_that_came_during_a_long_absence_is_read(home, deliver):
    home.sync()
    home.later(days=40)
    deliver(letter(day="2026-10-13"))
    home.sync()
    assert asked(home) == [("on_me_doit", "Marie Lefèvre", "2026-10-15")]


def test_a_malformed_message_is_reported_and_holds_nothing_back(home, deliver):
    deliver(b"Date: Mon, 12 Oct 2026 08:00:00 +0200\n\n\xff\xfe", letter())
    (warning,) = home.sync(warnings=True)["warnings"]
    assert "mal formé" in warning["message"]
    assert len(home.cards()) == 1


def test_a_message_counts_once_across_folders_and_renumbering(home, imap_account):
    home.configure(sources=[imap_account.settings | {"folders": ["INBOX", "Projets", SENT]}])
    with imap_account.client() as box:
        box.folder.create("Projets")
    imap_account.deliver(letter())
    imap_account.deliver(letter(), folder="Projets")
    home.sync()
    home.delete(APPROVALS, "devis")
    with imap_account.client() as box:
        box.folder.delete("Projets")
        box.folder.create("Projets")
    imap_account.deliver(letter("Je vous rendrai le livre demain.", id="2"), letter(), folder="Projets")
    home.sync()
    assert sorted(card["status"] for card in home.cards("--all")) == ["pending", "rejected"]
    assert all("\\Seen" not in flags for _, flags in imap_account.messages("INBOX"))


@pytest.mark.parametrize("fault", ["password", "certificate", "down"])
def test_a_failing_server_gives_one_warning_and_loses_no_card(home, imap_account, monkeypatch, fault):
    changes = {"certificate": {"ca_file": None}, "down": {"port": free_port()}}.get(fault, {})
    monkeypatch.setenv(PASSWORD_ENV, "wrong" if fault == "password" else PASSWORD)
    home.configure(sources=[imap_account.settings | changes])
    imap_account.deliver(letter())
    home.daily("Je vais envoyer le plan à Karim vendredi.")
    assert len(home.sync(warnings=True)["warnings"]) == 1
    assert len(home.cards()) == 1
    monkeypatch.setenv(PASSWORD_ENV, PASSWORD)
    home.configure(sources=[imap_account.settings])
    home.sync()
    assert len(home.cards()) == 2


def test_a_server_that_drops_mid_sync_neither_loses_nor_repeats_a_card(home, imap_account):
    texts = (f"Je vous enverrai le lot {n}.\n\n-- \n{'mot ' * 500}" for n in range(40))
    imap_account.deliver(*(letter(text, id=f"m{n}") for n, text in enumerate(texts)))
    with dropping_after(90_000, imap_account.server.port) as port:
        home.configure(sources=[imap_account.settings | {"port": port}])
        (warning,) = home.json("sync")["warnings"]
    assert "coupée" in warning["message"]
    assert 0 < len(home.cards()) < 40
    home.configure(sources=[imap_account.settings])
    home.sync()
    assert len({card["origin"]["ref"] for card in home.cards()}) == len(home.cards("--all")) == 40


def test_only_a_source_that_opts_in_gives_its_orders_to_signals(home, deliver):
    (source,) = home.settings["sources"]
    shop = {"From": "Boutique <no-reply@example.com>", "Subject": "Votre commande : chaussettes Halloween"}
    deliver(letter("Merci pour votre commande.", **shop), letter(id="2", Subject="Votre commande de pain"))
    home.sync()
    assert home.json("signals", "list") == []
    home.configure(sources=[source | {"signals": True}])
    home.sync()
    (signal,) = home.json("signals", "list")
    assert "Halloween" in signal["text"]


def test_a_large_mailbox_is_stored_batch_by_batch_with_its_progress(home, deliver, monkeypatch):
    monkeypatch.setattr(message, "BATCH_SIZE", 2)
    things = ("devis", "plan", "livre", "contrat", "logo")
    deliver(
        *(
            letter(f"Je vous enverrai le {each}.", id=each, day=f"2026-10-0{n + 1}")
            for n, each in enumerate(things)
        )
    )
    with home.engine() as engine:
        finished = [job.run() for job in engine.run_pass("daemon").jobs]
        for job in engine.run_pass("daemon", finished=finished).jobs:
            job.lock.release()  # The daemon stops here.
    assert (len(home.items(APPROVALS, "me doit")), len(home.items(APPROVALS, "logo"))) == (2, 1)
    assert "Il reste 3 messages" in home.read(CONTROL)
    home.sync()
    assert len(home.cards()) == 5


def test_the_day_of_a_mail_counts_as_contact_but_not_that_of_a_robots(home, deliver):
    deliver(
        letter("Merci.", day="2026-10-07", From=BRUNO, To=MARIE),
        letter(id="2", Auto_Submitted="auto-replied"),
    )
    home.sync()
    assert home.json("people", "get", "Marie")[0]["last_interaction"] == "2026-10-07"


def test_a_message_that_is_all_subject_is_read_but_not_an_empty_reply_to_it(home, deliver):
    deliver(
        letter("", Subject="Je t'envoie le bail jeudi"),
        letter("", id="2", From=BRUNO, To=MARIE, Subject="RE: Je t'envoie le bail jeudi"),
    )
    home.sync()
    assert [(card["direction"], card["due"]) for card in home.cards()] == [("on_me_doit", "2026-10-15")]


@pytest.mark.parametrize("batch_size", [1, 200])
def test_a_promise_that_a_later_mail_has_kept_asks_nothing(home, deliver, monkeypatch, batch_size):
    monkeypatch.setattr(message, "BATCH_SIZE", batch_size)
    deliver(
        letter("Je vous enverrai le devis jeudi.", day="2026-10-05"),
        letter("Je vous enverrai le bail jeudi.", id="2", day="2026-10-06", Subject="Bail"),
        letter("Vous trouverez ci-joint le devis.", id="3", day="2026-10-08", Subject="Re: Devis"),
    )
    home.sync()
    assert [card["text"].split()[-1] for card in home.cards()] == ["bail"]


@pytest.mark.parametrize("text", ["Je vous enverrai le cadastre.", "Pouvez-vous m'envoyer le cadastre ?"])
def test_a_refused_line_is_kept_only_while_it_can_be_restored(home, deliver, text):
    def holders():
        files = (file for file in home.state.rglob("*") if file.is_file())
        return [file.name for file in files if b"cadastre" in file.read_bytes()]

    deliver(letter(text))
    home.sync()
    (card,) = home.cards()
    home.json("cards", "reject", card["id"])
    for days in (1, 28, 1):
        home.later(days=days)
        home.json("sync")
    assert "cadastre" in home.read(CONTROL) and len(holders()) > 1
    home.later(days=1)
    home.sync()
    assert holders() == []
    assert home.json("cards", "undo", card["id"], status=1)["error"]["code"] == "expired_card"
    home.configure(detection={"lookback_days": 60})
    deliver(letter(text, id="again", day="2026-11-10"))
    home.sync()
    assert home.cards() == []
