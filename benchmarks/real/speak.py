"""Synthesise the sentences of speech.json with Piper, in the two formats of Obsidian's recorder."""

import io
import json
import sys
import wave
from pathlib import Path

import av
import numpy
from huggingface_hub import hf_hub_download
from piper import PiperVoice

VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
CODECS = {"m4a": "aac", "webm": "libopus"}


def load_voice():
    hf_hub_download("rhasspy/piper-voices", f"{VOICE}.json")
    return PiperVoice.load(hf_hub_download("rhasspy/piper-voices", VOICE))


def encode(speech, path, codec):
    with av.open(io.BytesIO(speech)) as source, av.open(path, "w") as target:
        stream = target.add_stream(codec, rate=48000, layout="mono")
        for frame in (*source.decode(audio=0), None):
            target.mux(stream.encode(frame))


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    voice = load_voice()
    for number, case in enumerate(json.loads(Path(__file__).with_name("speech.json").read_text("utf-8"))):
        speech = io.BytesIO()
        with wave.open(speech, "wb") as file:
            if case["text"]:
                voice.synthesize_wav(case["text"], file)
            else:  # hiss, in which Whisper is tempted to hear words
                file.setparams((1, 2, 16_000, 0, "NONE", ""))
                file.writeframes(numpy.random.default_rng(1).normal(0, 600, 64_000).astype("<i2").tobytes())
        for extension, codec in CODECS.items():
            encode(speech.getvalue(), folder / f"{number}.{extension}", codec)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
