import pytest

from obsigate.base.errors import Problem
from obsigate.core import cards
from tests.harness import APPROVALS, INBOX
from tests.openai_server import transcript
from tests.recordings import encoded, hum, silence

MEETING = "Réunions/2026-10-12 Budget.md"
SAID = "Karim va envoyer le budget vendredi. Je vais réserver la salle."
TEXT = "---\nparticipants: [Karim Haddad]\n---\n![[point budget.wav]]\n"


@pytest.fixture
def meeting(home, server):
    server.script(transcript(SAID))
    home.write("point budget.wav", encoded(hum(1)))
    home.write(MEETING, TEXT)
    home.sync()


def test_a_recording_waits_for_a_tick_on_a_card_that_says_what_to_tell_people(home, server, meeting):
    assert [card["kind"] for card in home.cards()] == ["minutes"]
    assert all(words in home.read(APPROVALS) for words in ("informés", "À lire à voix haute", "coût estimé"))
    assert home.json("voice", "transcribe", "point budget.wav", status=1)["error"]["code"] == "needs_consent"
    home.later(days=1)
    home.sync()
    assert not server.requests
    home.tick(APPROVALS, "Transcrire")
    home.sync()
    assert home.read(MEETING).count(f"> {SAID}") == 1 and "budget" not in home.read(INBOX)
    assert len(server.requests) == 1
    assert [(card["kind"], card["person"], card["due"]) for card in home.cards()] == [
        ("delegation", "Karim Haddad", "2026-10-16"),
        ("clarify", None, None),  # nobody knows who said « je »
    ]


def test_a_refusal_is_remembered_even_for_a_copy(home, server, meeting):
    home.delete(APPROVALS, "Transcrire")
    home.sync()
    home.write("Assistant/Notes vocales/copie.wav", home.files()["point budget.wav"])
    home.append(INBOX, "\n![[point budget.wav]]\n")
    home.append(MEETING, "\n")
    home.sync()
    assert (home.cards(), server.requests, "point budget.wav" in home.files()) == ([], [], True)


def test_a_refusal_after_the_transcription_keeps_nothing_but_the_cost(home, server, meeting):
    server.script(transcript("Karim va réserver le zeppelin vendredi."))
    (card,) = home.cards()
    home.json("cards", "approve", card["id"])
    home.later(days=1)
    home.sync()  # which makes a backup
    home.json("cards", "reject", card["id"])
    home.sync()
    assert "zeppelin" not in home.read(MEETING)
    with home.engine() as engine:
        assert "zeppelin" not in "".join(engine.ws.store.connection.iterdump())
    assert not any(b"zeppelin" in file.read_bytes() for file in home.state.glob("[brv]*/*.*"))
    assert "0,10" in home.command("runs", "list")[1]


def test_a_refusal_stops_the_work_under_way(home, server):
    home.configure(transcription=server.settings | {"upload_mb": 0.1})
    home.write("point budget.wav", encoded(hum(2.5) + silence(0.4) + hum(2)))
    home.write(MEETING, TEXT)
    home.sync()
    (card,) = home.cards()
    server.script(lambda request: home.json("cards", "reject", card["id"]) and transcript("Le zeppelin."))
    home.tick(APPROVALS, "Transcrire")
    home.sync()
    assert len(server.requests) == 1
    assert not any(b"zeppelin" in file.read_bytes() for file in home.state.glob("[rv]*/*.*"))


def test_no_rule_can_give_consent(home, meeting):
    (card,) = home.cards()
    with home.engine() as engine, pytest.raises(Problem, match="no rule"), engine.change() as ws:
        cards.approve(ws, *cards.find(ws, card["id"]), reason="trust")


@pytest.mark.parametrize("link", ["![[réunion 1.wav]]", "![](Assistant/Voice/r%C3%A9union%201.wav)"])
def test_an_old_meetings_recording_in_the_voice_folder_still_needs_consent(home, server, link):
    home.write("Réunions/2024-01-08 Ancienne.md", link + "\n")
    home.write("Assistant/Voice/réunion 1.wav", encoded(hum(1)))
    home.write("Réunions/2024-01-09 Autre.md", "![[autre.wav]]\n")
    home.write("autre.wav", encoded(hum(2)))
    home.sync()
    assert ([card["text"] for card in home.cards()], server.requests) == (["réunion 1.wav"], [])


def test_the_card_follows_the_embed_and_the_file(home, server, meeting):
    (card,) = home.cards()
    home.write(MEETING, TEXT.replace("![[point budget.wav]]", ""))
    home.sync()
    assert home.cards() == []
    home.write(MEETING, TEXT)
    home.sync()
    assert [each["id"] for each in home.cards()] == [card["id"]]
    home.json("cards", "approve", card["id"])
    home.write("point budget.wav", encoded(hum(2)))  # another recording, which that tick was not for
    home.sync()
    assert (len(server.requests), [each["kind"] for each in home.cards()].count("minutes")) == (1, 1)
