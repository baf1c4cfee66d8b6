"""Transcription on this machine, by faster-whisper."""

from collections.abc import Iterator
from importlib.util import find_spec
from itertools import islice
from typing import Any

from obsigate.base.invocation import expanded
from obsigate.base.settings import Transcription
from obsigate.providers.exchange import Exchange, Report, Temporary
from obsigate.providers.speech import audio
from obsigate.providers.speech.audio import RATE, Audio

_PART_SECONDS = 600


def require_whisper() -> None:
    if not find_spec("faster_whisper"):
        raise Temporary("speech.needs_whisper", extra="whisper")


def transcribe(recording: Audio, settings: Transcription, report: Report, skip: int) -> Iterator[str]:
    require_whisper()
    import numpy  # type: ignore[import-not-found, unused-ignore]

    model = None
    for samples in islice(audio.parts(recording.path, _PART_SECONDS), skip, None):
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
