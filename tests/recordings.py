"""Audio for tests: a hum where someone would speak, and true silence."""

import io
import math
import wave
from array import array

RATE = 16_000
CODECS = {
    "m4a": "aac",
    "webm": "libopus",
    "3gp": "aac",
    "mp3": "libmp3lame",
    "flac": "flac",
    "ogg": "libopus",
}


def hum(seconds, pitch=200):
    period = array("h", (int(8000 * math.sin(2 * math.pi * pitch * at / RATE)) for at in range(RATE // 10)))
    return period * round(seconds * 10)


def silence(seconds):
    return array("h", [0]) * round(seconds * RATE)


def encoded(samples, extension="wav", **options):
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, RATE, len(samples), "NONE", ""))
        file.writeframes(samples.tobytes())
    if extension == "wav":
        return content.getvalue()
    import av

    converted = io.BytesIO()
    container = {"m4a": "mp4"}.get(extension, extension)
    with (
        av.open(io.BytesIO(content.getvalue())) as source,
        av.open(converted, "w", container, options) as target,
    ):
        stream = target.add_stream(CODECS[extension], rate=RATE, layout="mono")
        for frame in (*source.decode(audio=0), None):
            target.mux(stream.encode(frame))
    return converted.getvalue()
