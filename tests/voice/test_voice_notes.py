import os
from datetime import UTC, datetime

import pytest

from obsigate.features.voice.recording import recorded_at
from obsigate.features.voice.transcription import one_line
from obsigate.operations import inbox as operations
from tests.harness import APPROVALS, INBOX, TASKS
from tests.openai_server import Reply, failure, transcript
from tests.recordings import encoded, hum, silence

FOLDER = "Assistant/Notes vocales"
NOTE = f"{FOLDER}/memo.wav"
AUDIO = encoded(hum(1))


def copies(home):
    return list(home.state.glob("voice/*"))


@pytest.fixture
def outside(tmp_path):
    (file := tmp_path / "Recording 20261009143005.wav").write_bytes(AUDIO)
    return file


def test_an_embedded_recording_becomes_a_task_dated_from_when_it_was_made(home, server):
    home.sync()
    home.append(INBOX, "\n![[Recording 20261011180000.m4a]]\n")
    home.sync()
    home.write("Fichiers/Recording 20261011180000.m4a", encoded(hum(1), "m4a"))  # synced after the note
    home.sync()
    (card,) = home.cards()
    assert (card["kind"], card["due"], card["origin"]["type"]) == ("task", "2026-10-12", "voice")
    for page in (INBOX, APPROVALS):
        assert "> [!quote]- Transcription\n    > Rappelle-moi demain d'appeler" in home.read(page)
    home.tick(APPROVALS, "dentiste")
    home.sync()
    assert "appeler le dentiste 📅 2026-10-12" in home.read(TASKS)
    assert (len(server.requests), copies(home)) == (1, [])
    assert [(run["status"], run["cost"] > 0) for run in home.json("runs", "list")] == [("ok", True)]


def test_an_ambiguous_note_stays_text_and_what_it_says_stays_harmless(home, server):
    server.script(transcript("La lumière était belle <% tp.run() %> ![[x]] au 06 12 34 56 78."))
    home.write(NOTE, AUDIO)
    home.sync()
    assert home.cards() == []
    assert "La lumière était belle" in (page := home.read(INBOX))
    assert not any(active in page for active in ("<%", "![[", "56 78"))
    assert not any(b"34 56 78" in file.read_bytes() for file in home.state.rglob("*") if file.is_file())


def test_nothing_happens_until_a_provider_is_chosen(home, server, outside):
    home.configure(transcription=None, voice={"folder": "Mémos"})
    home.write("Mémos/a.wav", AUDIO)
    home.write("Musique/b.wav", encoded(hum(2)))
    home.sync()
    assert "1 enregistrement n’est pas transcrit" in home.read(INBOX)
    assert home.json("voice", "transcribe", outside, status=2)["error"]["code"] == "no_transcription"
    home.configure(transcription=server.settings)
    home.json("sync", "--dry-run")
    assert (server.requests, copies(home)) == ([], [])
    home.sync()
    assert (len(server.requests), "pas transcrit" in home.read(INBOX)) == (1, False)


def test_the_page_shows_caps_and_cost_before_anything_is_sent(home, server):
    seen = []
    server.script(lambda request: seen.append(home.read(INBOX)) or transcript("Une idée de roman."))
    home.write(NOTE, AUDIO)
    home.sync()
    assert all(figure in seen[0] for figure in ("0 min 01 s", "180 min", "500 Mo", "coût estimé 0,10"))
    assert "coût estimé" not in home.read(INBOX)


def test_a_file_that_is_touched_moved_copied_or_indexed_anew_is_paid_once(home, server):
    home.write(NOTE, AUDIO)
    home.sync()
    os.utime(home.vault / NOTE, (1e9, 1e9))
    home.sync()
    (home.vault / NOTE).rename(home.vault / FOLDER / "dentiste.wav")
    home.write(f"{FOLDER}/copie.wav", AUDIO)
    home.sync()
    (home.state / "index.sqlite3").unlink()
    home.sync()
    assert (len(server.requests), home.read(INBOX).count("[!quote]")) == (1, 1)


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"", "vide"), (b"junk" * 99, "illisible"), (AUDIO[:9000], "incomplet"), (encoded(hum(4)), "plafond")],
    ids=["empty", "corrupt", "copying", "long"],
)
def test_bad_audio_gives_a_line_and_is_taken_up_once_mended(home, server, content, words):
    home.configure(transcription=server.settings | {"max_minutes": 0.05})
    home.write(NOTE, content)
    (warning,) = home.sync(warnings=True)["warnings"]
    assert words in warning["message"] and words in home.read(INBOX)
    assert (server.requests, home.files()[NOTE]) == ([], content)
    home.write(NOTE, AUDIO)
    home.sync()
    assert len(home.cards()) == 1


@pytest.mark.parametrize("content", [encoded(silence(1)), AUDIO], ids=["silence", "hallucination"])
def test_silence_is_not_a_success(home, server, content):
    server.script(transcript("Sous-titres réalisés para la communauté d'Amara.org"))
    home.write(NOTE, content)
    home.sync(warnings=True)
    assert "Aucune parole" in home.read(INBOX) and "Amara" not in home.read(INBOX)
    assert [run["status"] for run in home.json("runs", "list")] == ["failed"]
    home.later(days=9)
    home.sync()
    assert len(server.requests) == (content == AUDIO)


def test_a_failure_halfway_backs_off_and_pays_for_each_part_once(home, server):
    home.configure(transcription=server.settings | {"upload_mb": 0.1})
    server.script(transcript("Une idée"), failure(503), failure(429), transcript("de roman."))
    home.write(NOTE, encoded(hum(2.5) + silence(0.4) + hum(2)))
    sent = []
    for minutes in (0, 1, 1, 1):
        home.later(minutes=minutes)
        home.sync(warnings=True)
        sent.append(len(server.requests))
    assert sent == [2, 3, 3, 4]
    assert "> Une idée de roman." in home.read(INBOX)
    assert [(run["status"], run["cost"]) for run in home.json("runs", "list")] == [
        ("ok", pytest.approx(0.49))
    ]


def test_a_failure_under_a_wrong_clock_is_tried_again_once_the_clock_is_right(home, server):
    server.script(failure(503), transcript("Une idée de roman."))
    home.write(NOTE, AUDIO)
    home.later(days=3000)
    home.sync(warnings=True)
    home.later(days=-3000)
    home.sync(warnings=True)
    assert "> Une idée de roman." in home.read(INBOX)


@pytest.mark.parametrize("reply", [Reply(hangs=True), Reply("<html>")], ids=["time-out", "malformed"])
def test_a_try_that_may_have_been_billed_is_repeated_only_after_a_tick(home, server, reply):
    home.configure(transcription=server.settings | {"timeout_seconds": 1})
    server.script(reply, transcript("Une idée de roman."))
    home.write(NOTE, AUDIO)
    home.sync(warnings=True)
    home.later(days=1)
    home.sync(warnings=True)
    assert len(server.requests) == 1
    home.tick(APPROVALS, "Réessayer")
    home.sync()
    assert "roman" in home.read(INBOX)


def test_audio_that_would_pass_the_cap_waits(home, server):
    home.configure(costs=home.settings["costs"] | {"monthly_cap": 0.15})
    home.write(f"{FOLDER}/a long.wav", encoded(hum(2)))
    home.write(NOTE, AUDIO)
    home.sync(warnings=True)
    assert len(server.requests) == 1 and "plafond mensuel" in home.read(INBOX)
    home.configure(costs=home.settings["costs"] | {"monthly_cap": 1})
    home.sync()
    assert len(server.requests) == 2


def test_removing_the_embed_gives_up(home, server):
    home.write("a.wav", b"")
    home.write(INBOX, "![[a.wav]]\n")
    home.sync(warnings=True)
    home.replace(INBOX, "![[a.wav]]", "")
    home.sync()
    assert "a.wav" not in home.read(INBOX) and "a.wav" in home.files()


def test_the_command_tells_the_cost_first_and_keeps_no_copy(home, server, outside):
    assert home.json("voice", "transcribe", outside, "--dry-run")["cost"] == pytest.approx(0.1)
    assert not server.requests
    status, out, err = home.command("voice", "transcribe", outside)
    assert (status, "coût estimé" in err, "2026-10-10" in out) == (0, True, True)
    again = home.json("voice", "transcribe", outside)
    assert (again["status"], again["run"]["status"], len(again["cards"])) == ("done", "ok", 1)
    assert (len(server.requests), copies(home), outside.exists()) == (1, [], True)


def test_a_copy_outlives_a_failure_and_then_six_months_at_most(home, server, outside):
    home.configure(transcription=server.settings | {"keep_audio": True})
    server.script(failure(401), transcript("Une idée de roman."))
    assert home.json("voice", "transcribe", outside, status=1)["error"]["code"] == "unauthorized"
    outside.unlink()
    home.later(minutes=2)
    home.sync()
    assert "roman" in home.read(INBOX)
    assert [file.read_bytes() for file in copies(home)] == [AUDIO]
    home.later(days=181)
    home.sync()
    assert copies(home) == []


def test_an_upload_is_answered_with_a_run_that_a_later_pass_does(home, server, tmp_path):
    (upload := tmp_path / "upload").write_bytes(AUDIO)
    with home.engine(patient=False) as engine:
        run = operations.transcribe(engine, upload, name="../../2026-10-05 09.30.wav").run
    upload.unlink()
    assert (run.status, server.requests) == ("queued", [])
    home.sync()
    assert home.json("runs", "show", run.id)["status"] == "ok"
    assert home.cards()[0]["due"] == "2026-10-06"


@pytest.mark.parametrize(
    ("name", "code", "status"), [("x.wav", "no_such_file", 1), ("Personnes/Karim Haddad.md", "not_audio", 2)]
)
def test_the_command_names_a_wrong_file(home, server, name, code, status):
    assert home.json("voice", "transcribe", name, status=status)["error"]["code"] == code


@pytest.mark.parametrize(
    ("name", "created", "expected"),
    [
        ("Recording 20261009143005.m4a", None, "10-09 14:30"),
        ("2026-10-09 at 14.30.05.m4a", None, "10-09 14:30"),
        ("REC_20261009_143005.mp3", None, "10-09 14:30"),
        ("PTT-20261009-WA0001.opus", None, "10-09 23:59"),
        ("Recording 20269999999999.m4a", None, "10-11 02:00"),
        ("Rue Oberkampf 3.m4a", datetime(2026, 10, 8, 22, 30, tzinfo=UTC), "10-09 00:30"),
    ],
)
def test_the_time_of_recording(home, outside, name, created, expected):
    os.utime(outside, (saved := datetime(2026, 10, 11, tzinfo=UTC).timestamp(), saved))
    with home.engine() as engine:
        assert f"{recorded_at(engine.ws, name, outside, created):%m-%d %H:%M}" == expected


def test_a_summary_is_one_short_line_that_says_something():
    assert (
        one_line("Bon, alors. Il faut revoir le plan du jardin. Voilà.")
        == "Il faut revoir le plan du jardin."
    )
    assert [len(one_line(text)) <= 100 for text in ("roman fleuve " * 99, "字" * 500)] == [True, True]


def test_after_a_restore_a_voice_note_keeps_its_day_and_is_not_paid_for_again(home, server, tmp_path):
    home.json("backup", tmp_path / "old")
    home.write(f"{FOLDER}/Recording 20261011180000.wav", AUDIO)
    home.sync()
    home.json("restore", tmp_path / "old")
    home.sync()
    assert ([card["due"] for card in home.cards()], len(server.requests)) == (["2026-10-12"], 1)
