import io
import random
import wave

import pytest

from obsigate.base.errors import Problem
from obsigate.base.settings import Transcription
from obsigate.providers import speech
from obsigate.providers.speech import audio
from obsigate.providers.speech.hallucinations import without_hallucinations
from tests.openai_server import OpenAIServer, Reply, failure, transcript
from tests.recordings import RATE, encoded, hum, silence
from tests.shared_data import DATA, needs_shared_data


@pytest.fixture
def server():
    with OpenAIServer() as server:
        server.exchanges = []
        server.script(transcript("Appeler Marie."))
        yield server


@pytest.fixture
def hear(server, tmp_path):
    def hear(content, extension="wav", skip=0, **settings):
        path = tmp_path / f"Entretien avec Inès.{extension}"
        path.write_bytes(content)
        settings = Transcription(**{"provider": "openai", "base_url": server.url} | settings)
        return speech.transcribe(path, settings, server.exchanges.append, skip)

    return hear


@pytest.fixture(params=[True, False], ids=["with PyAV", "bare"])
def any_install(request, monkeypatch):
    monkeypatch.setattr(audio, "can_decode", lambda: request.param)


def code(hear, *given, **settings):
    with pytest.raises(Problem) as raised:
        list(hear(*given, **settings))
    assert raised.value.message("fr") != raised.value.message("en")
    return raised.value.code


@pytest.mark.parametrize("extension", ["m4a", "webm", "wav", "mp3", "ogg", "flac"])
def test_a_short_recording_goes_as_it_is_under_a_neutral_name(server, hear, any_install, extension):
    content = encoded(hum(2), extension)
    assert list(hear(content, extension)) == ["Appeler Marie."]
    [request] = server.requests
    assert (request.audio, request.form["file"].get_filename()) == (content, f"audio.{extension}")


@pytest.mark.parametrize(("model", "field"), [("whisper-1", "language"), ("gpt-transcribe", "languages[]")])
def test_the_language_goes_in_the_field_that_the_model_reads(server, hear, model, field):
    list(hear(encoded(hum(1)), model=model, language="fr"))
    assert [name for name in server.requests[0].form if name.startswith("language")] == [field]


def test_a_format_that_servers_refuse_is_converted(server, hear):
    list(hear(encoded(hum(2), "3gp"), "3gp"))
    assert server.requests[0].audio.startswith(b"RIFF")


def test_a_file_that_the_server_cannot_open_goes_again_as_wav(server, hear):
    server.script(failure(400, "Invalid file format."), transcript("Oui."))
    assert list(hear(encoded(hum(2), "m4a"), "m4a")) == ["Oui."]
    assert [request.audio.startswith(b"RIFF") for request in server.requests] == [False, True]


@needs_shared_data
def test_a_recording_made_by_chromium_is_sent(hear, any_install):
    assert list(hear((DATA / "recorder.m4a").read_bytes(), "m4a")) == ["Appeler Marie."]


def test_long_audio_is_cut_in_its_pauses_under_the_upload_limit_and_loses_nothing(server, hear):
    samples = (hum(2.4) + silence(0.4)) * 4 + hum(1)
    list(hear(encoded(samples), upload_mb=0.11))
    assert len(server.requests) == 5
    assert all(len(request.body) <= 110_000 for request in server.requests)
    sent = [wave.Wave_read(io.BytesIO(request.audio)).readframes(10 * RATE) for request in server.requests]
    assert b"".join(sent) == samples.tobytes()
    assert all(part.endswith(bytes(200)) for part in sent[:-1])


def test_parts_already_heard_are_not_sent_again(server, hear):
    content = encoded((hum(2.4) + silence(0.4)) * 2 + hum(2))
    list(hear(content, upload_mb=0.11))
    list(hear(content, upload_mb=0.11, skip=2))
    assert [request.audio for request in server.requests[3:]] == [server.requests[2].audio]


def test_a_webm_without_a_declared_duration_is_measured(tmp_path):
    path = tmp_path / "live.webm"
    path.write_bytes(encoded(hum(3), "webm", live="1"))
    assert speech.probe(path, Transcription(provider="local")).seconds == pytest.approx(3, abs=0.1)


@pytest.mark.parametrize("provider", ["openai", "local"])
def test_silence_is_sent_nowhere(server, hear, provider):
    if provider == "local":
        pytest.importorskip("faster_whisper")
    assert list(hear(encoded(silence(3), "m4a"), "m4a", provider=provider)) == [""]
    assert not server.requests + server.exchanges


@pytest.mark.parametrize(
    ("content", "extension", "settings", "expected"),
    [
        (lambda: b"", "m4a", {}, "empty"),
        (lambda: random.Random(1).randbytes(5000), "m4a", {}, "corrupt"),
        (lambda: b"not audio" * 50, "webm", {}, "corrupt"),
        (lambda: b"not audio" * 50, "mp3", {}, "corrupt"),
        (lambda: b"#EXTM3U\n#EXTINF:1,\nother.wav\n", "wav", {}, "corrupt"),
        (lambda: encoded(hum(3), "m4a")[:4000], "m4a", {}, "cut_short"),
        (lambda: encoded(hum(3))[:40000], "wav", {}, "cut_short"),
        (lambda: encoded(hum(3), "webm")[:-500], "webm", {}, "cut_short"),
        (lambda: encoded(hum(3)), "wav", {"max_mb": 0.05}, "too_big"),
        (lambda: encoded(hum(3), "m4a"), "m4a", {"max_minutes": 0.02}, "too_long"),
    ],
)
def test_bad_audio_is_refused_before_anything_is_sent(
    server, hear, any_install, content, extension, settings, expected
):
    assert code(hear, content(), extension, **settings) == expected
    assert not server.requests


def test_a_missing_extra_is_named(hear, monkeypatch):
    monkeypatch.setattr(audio, "can_decode", lambda: False)
    monkeypatch.setattr(speech, "find_spec", lambda _: None)
    assert code(hear, encoded(hum(5)), upload_mb=0.1) == "needs_decoder"
    assert code(hear, encoded(hum(1)), provider="local") == "needs_whisper"


def test_a_folder_that_holds_no_model_is_named(hear, tmp_path):
    pytest.importorskip("faster_whisper")
    assert code(hear, encoded(hum(1)), provider="local", model=str(tmp_path)) == "no_model"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (failure(401), "unauthorized"),
        (failure(413), "too_large"),
        (failure(429), "rate_limited"),
        (Reply(hangs=True), "timeout"),
        (Reply("<html>Log in", content_type="text/html"), "malformed"),
        (Reply({"text": ["a"]}), "malformed"),
    ],
)
def test_each_failure_is_named_after_one_request(server, hear, reply, expected):
    server.script(reply)
    assert code(hear, encoded(hum(1)), timeout_seconds=0.3 if reply.hangs else 30) == expected
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("reported", "usage"),
    [
        (None, {"seconds": 1.5}),
        ({"type": "duration", "seconds": 2}, {"seconds": 2}),
        (
            {
                "type": "tokens",
                "input_tokens": 20,
                "output_tokens": 5,
                "input_token_details": {"audio_tokens": 18},
            },
            {"seconds": 1.5, "input": 2, "audio_input": 18, "output": 5},
        ),
    ],
)
def test_usage_is_what_the_server_reports_and_the_length_sent(server, hear, reported, usage):
    server.script(transcript("Oui.", reported))
    list(hear(encoded(hum(1.5))))
    assert server.exchanges[0].usage == usage


@pytest.mark.parametrize(
    "text",
    [
        " Sous-titres réalisés par la communauté d'Amara.org",
        "Sous-titrage ST' 501",
        "Sous-titrage Société Radio-Canada",
        "Merci d’avoir regardé cette vidéo ! Abonnez-vous !",
        "Subtitles by the Amara.org community",
        "Thanks for watching!",
        "Thank you. Thank you. Bye.",
        " you",
        "[BLANK_AUDIO]",
        "Sous-titrage FR : Jean Dupont",
        "Captioning by CaptionWorks.",
        "♪ ♪ ...",
    ],
)
def test_stock_hallucinations_are_not_speech(text):
    assert without_hallucinations(text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "Merci d'avoir regardé le devis, Marie. Merci.",
        "Sous-titrage de la vidéo à finir vendredi.",
        "Thanks for watching the kids on Friday.",
        "Non. Non. Plutôt jeudi.",
        "Soup",
        "Subtitles by Friday.",
        "Sous-titrage par Marie à relire.",
        "Tell Anna thanks for watching.",
        "Envoyer les sous-titres à Amara demain.",
    ],
)
def test_speech_that_resembles_them_is_kept(text):
    assert without_hallucinations(text) == text


def test_credits_and_loops_go_from_real_speech():
    assert without_hallucinations("Call Tom. " + "I see. " * 9 + "Thanks for watching!") == "Call Tom. I see."


@pytest.mark.parametrize(
    "credit",
    [
        "Sous-titres réalisés para la communauté d’Amara.org",
        "Sous-titrage ST' 501",
        "Thanks for watching",
        "Captions by www.example.com",
        "Untertitel im Auftrag des ZDF, 2021",
        "merci d’avoir regardé cette vidéo",
    ],
)
def test_a_credit_goes_without_punctuation_around_it(credit):
    assert without_hallucinations(f"{credit} " * 4) == ""
    assert without_hallucinations(f"Réserver le train {credit} {credit}") == "Réserver le train"


@pytest.mark.parametrize(
    ("url", "model", "key"),
    [
        ("https://eu.api.openai.com/v1", "gpt-transcribe", "OPENAI_API_KEY"),
        ("https://api.groq.com/openai/v1", "whisper-large-v3-turbo", None),
        ("https://api.openai.com.example.org/v1", "whisper-1", None),
    ],
)
def test_the_default_model_and_key_follow_the_server(url, model, key):
    settings = Transcription(provider="openai", base_url=url)
    assert (settings.model_name, settings.key_variable) == (model, key)
