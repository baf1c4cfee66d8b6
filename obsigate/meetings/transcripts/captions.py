"""WebVTT and SubRip cues. Subtitle libraries drop line numbers and refuse cues pasted into a note."""

import html
import re

TIMING = re.compile(r"\s*(?:\d+:)?\d+:\d+[.,]\d+\s*-->\s*\d")
_HEADER = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s+([^<>]{1,80})>")
_TAG = re.compile(r"<rt>[^<>]{0,80}|</?[a-z0-9][^<>]{0,80}>|\{\\[^{}]{1,40}\}")


def cue_lines(lines: list[str]) -> dict[int, list[tuple[str | None, str]]]:
    """For the index of each line that belongs to captions, what is said on it and by which voice."""
    found: dict[int, list[tuple[str | None, str]]] = {}
    timings = {index for index, line in enumerate(lines) if TIMING.match(line)}
    inside = None
    for index, line in enumerate(lines if timings else ()):
        if index in timings:
            inside, found[index] = "cue", []
        elif not line.strip():
            inside = None
        elif index + 1 in timings and (not inside or line.strip().isdigit()):
            found[index] = []  # the cue's identifier
        elif inside == "cue":
            found[index] = _voices(line)
        elif inside or _HEADER.match(line):
            inside, found[index] = "header", []
    return found


def _voices(line: str) -> list[tuple[str | None, str]]:
    lead, *rest = _VOICE.split(line)
    spoken = [(None, lead), *zip(map(html.unescape, rest[::2]), rest[1::2], strict=True)]
    return [(voice, html.unescape(_TAG.sub("", text)).strip()) for voice, text in spoken]
