"""Speech to text, through an OpenAI-compatible server or faster-whisper."""

import io
import wave
from array import array
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

from obsigate.base.errors import Problem
from obsigate.base.invocation import expanded
from obsigate.base.settings import Transcription
from obsigate.providers.endpoint import Exchange, Report, ResponseBody, Temporary, connect, read_usage
from obsigate.providers.speech import audio
from obsigate.providers.speech.audio import MB, RATE, Audio, created, probe
from obsigate.providers.speech.hallucinations import without_hallucinations

__all__ = ["Audio", "created", "probe", "transcribe", "try_transcription"]


def transcribe(path: Path, settings: Transcription, report: Report, skip: int = 0) -> Iterator[str]:
    """The text of each part of a recording in turn, empty where nobody speaks.

    A caller that keeps the parts resumes after a failure by skipping them, and so pays for each once.
    """
    provider = _locally if settings.provider == "local" else _remotely
    return map(without_hallucinations, provider(probe(path, settings), settings, report, skip))


def try_transcription(settings: Transcription) -> None:
    """Looks for the extra, or asks the server for its models. No audio is sent."""
    import openai

    if settings.provider == "local":
        _require_whisper()
        return
    with connect(settings) as client, suppress(openai.NotFoundError):  # Many have no list of models.
        client.models.with_raw_response.list()


# On this machine

_LOCAL_PART_SECONDS = 600


def _require_whisper() -> None:
    if not find_spec("faster_whisper"):
        raise Temporary("speech.needs_whisper", extra="whisper")


def _locally(recording: Audio, settings: Transcription, report: Report, skip: int) -> Iterator[str]:
    _require_whisper()
    import numpy  # type: ignore[import-not-found, unused-ignore]

    model = None
    for samples in islice(audio.parts(recording.path, _LOCAL_PART_SECONDS), skip, None):
        if audio.is_silent(samples):
            yield ""
            continue
        model = model or _load(settings)
        # No initial prompt: on unclear speech Whisper answers with the prompt itself.
        segments, _ = model.transcribe(
            numpy.array(samples, numpy.float32) / 32768,
            language=settings.language,
            vad_filter=True,
            condition_on_previous_text=False,
        )
        text = "".join(segment.text for segment in segments)
        report(Exchange(settings.model_name, "audio", text, {"seconds": round(len(samples) / RATE, 2)}))
        yield text


def _load(settings: Transcription) -> Any:
    from faster_whisper import WhisperModel  # type: ignore[import-untyped, import-not-found, unused-ignore]

    folder = expanded(settings.model_name)
    try:
        model = WhisperModel(
            str(folder) if folder.is_dir() else settings.model_name, "cpu", compute_type="int8"
        )
    except (OSError, RuntimeError, ValueError) as error:
        raise Temporary("speech.no_model", model=settings.model_name) from error
    if settings.language not in (None, *model.supported_languages):
        raise Temporary("speech.unknown_language", model=settings.model_name, language=settings.language)
    return model


# By any server that offers /audio/transcriptions

# Some models refuse 25 minutes of audio, and their answer stops well before that.
_PART_SECONDS = 300
_FORM_BYTES = 4_000
_ACCEPTED = (".flac", ".m4a", ".mp3", ".mp4", ".ogg", ".wav", ".webm")


class _Transcript(ResponseBody):
    text: str | None = None


def _remotely(recording: Audio, settings: Transcription, report: Report, skip: int) -> Iterator[str]:
    room = settings.upload_mb * MB - _FORM_BYTES
    extension = recording.path.suffix.lower()
    sendable = recording.size <= room and extension in _ACCEPTED
    if not audio.can_decode():
        if not sendable:
            raise Temporary("speech.needs_decoder", extra="audio", cap=f"{settings.upload_mb:g}")
        if not skip:
            yield _send(recording.path.read_bytes(), extension, recording.seconds, settings, report)
        return
    part_seconds = min(_PART_SECONDS, room / (2 * RATE))

    def as_wav(samples: "array[int]") -> str:
        if audio.is_silent(samples):
            return ""
        return _send(_wav(samples), ".wav", len(samples) / RATE, settings, report)

    def as_it_is(samples: "array[int]") -> str:
        if audio.is_silent(samples):
            return ""
        try:
            return _send(recording.path.read_bytes(), extension, len(samples) / RATE, settings, report)
        except Temporary as problem:
            if extension == ".wav" or problem.fields.get("status") not in (400, 415):
                raise
        # Servers refuse some phones' .m4a files, which hold another format than their name says.
        return " ".join(map(as_wav, audio.parts(recording.path, part_seconds)))

    whole = sendable and (recording.seconds or 0) <= _PART_SECONDS
    parts = audio.parts(recording.path, 2 * _PART_SECONDS if whole else part_seconds)
    yield from map(as_it_is if whole else as_wav, islice(parts, skip, None))


def _send(
    content: bytes, extension: str, seconds: float | None, settings: Transcription, report: Report
) -> str:
    from openai import omit

    takes_a_list = settings.model_name.startswith("gpt-transcribe")
    with connect(settings) as client:
        body = client.audio.transcriptions.with_raw_response.create(
            file=(f"audio{extension}", content),  # the real name may say who was there
            model=settings.model_name,
            language=omit if takes_a_list else settings.language or omit,
            languages=[settings.language] if takes_a_list and settings.language else omit,
            response_format="json",
        ).text
    answer = _Transcript.read(body, settings)
    usage = ({"seconds": round(seconds, 2)} if seconds else {}) | read_usage(answer.usage)
    sent = f"audio{extension}, {len(content) // 1000} kB"
    report(Exchange(settings.model_name, sent, answer.text or body, usage))
    if answer.text is None:
        raise Problem("model.malformed", host=settings.host)
    return answer.text


def _wav(samples: "array[int]") -> bytes:
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, RATE, len(samples), "NONE", ""))
        file.writeframes(samples.tobytes())
    return content.getvalue()
