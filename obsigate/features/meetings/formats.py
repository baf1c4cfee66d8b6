"""The formats that transcripts come in: text in any encoding, Word, and captions."""

import html
import io
import re
import zipfile
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from obsigate.base.errors import Problem
from obsigate.language.text import legible
from obsigate.providers.text import decoded

MOST_MEGABYTES = 20  # once unzipped


def transcript_text(path: str, content: bytes) -> str:
    """In a Word file, which has no lines of its own, each paragraph or line break counts as one."""
    _refuse_oversized(path, len(content))
    if path.lower().endswith(".docx"):
        return legible(_word_text(path, content))
    return legible(decoded(content))


def _word_text(path: str, content: bytes) -> str:
    import docx
    from docx.table import Table

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _refuse_oversized(path, sum(part.file_size for part in archive.infolist()))
        document = docx.Document(io.BytesIO(content))
    except Problem:
        raise
    except Exception as error:  # zip, zlib, XML and package errors have no common base
        raise Problem("meetings.transcript_damaged", path=path) from error
    lines: list[str] = []
    for part in document.iter_inner_content():
        if isinstance(part, Table):
            lines += ["|" + "|".join(" ".join(cell.text.split()) for cell in row.cells) for row in part.rows]
        else:
            lines.append(part.text)
    return "\n".join(lines)


def _refuse_oversized(path: str, size: int) -> None:
    if size > MOST_MEGABYTES * 1_000_000:
        raise Problem("meetings.transcript_too_large", path=path, limit=MOST_MEGABYTES)


# WebVTT, SubRip and SubViewer cues. Subtitle libraries drop line numbers and refuse cues pasted into a note.

_TIMING = re.compile(r"\s{0,9}(?:\d+:)?\d+:\d+(?:(?:[.,]\d+)?\s*-->\s*\d|\.\d{3},\d+:\d)")
_HEADER = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_NUMBERED = re.compile(r'(?:[\w/-]{0,80}[/-])?\d+(?: "(?P<who>[^"]{0,80})"(?: \(\d+\))?)?')
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,80})?\s([^<>]{1,80})>")
_TAG = re.compile(r"<rt>[^<>]{0,80}|</?[a-z0-9][^<>]{0,80}>|\{\\[^{}]{1,40}\}")


class Caption(NamedTuple):
    text: str | None  # None for the line of times that starts a cue
    voice: str | None  # the speaker that its markup or the cue's id names


def find_captions(source: list[str], is_a_name: Callable[[str], bool]) -> dict[int, list[Caption]]:
    """For the number of each line that belongs to captions, what is said on it."""
    filled = [(number, line.strip()) for number, line in enumerate(source, 1) if line.strip()]
    timings = {number for number, line in filled if _TIMING.match(line)}
    if not timings:
        return {}
    # Pasting may leave an empty line after every line. A cue then ends at a wider gap, or with its sentence.
    step = min(
        (after - number for (number, _), (after, _) in pairwise(filled) if number in timings), default=1
    )
    found: dict[int, list[Caption]] = {}
    inside, voice, before = None, None, 0
    for (number, line), (after, _) in pairwise([*filled, (0, "")]):
        if number > before + step and before not in timings and not line.endswith("</v>"):
            inside = None
        numbered = _NUMBERED.fullmatch(line)
        if number in timings:
            inside, found[number], voice = "cue", [Caption(None, voice)], None
        elif after in timings and (numbered or (after <= number + step and not inside)):
            names_its_speaker = not _HEADER.match(line) and is_a_name(line)
            found[number], voice = [], numbered["who"] if numbered else line if names_its_speaker else None
        elif _HEADER.match(line) and (not inside or number > before + 1):
            inside, found[number] = "header", []
        elif inside:
            found[number] = _voices(line) if inside == "cue" else []
        before = number
    return found


def _voices(line: str) -> list[Caption]:
    lead, *rest = _VOICE.split(line)
    spoken = [("", lead), *zip(rest[::2], rest[1::2], strict=True)]
    return [
        Caption(html.unescape(_TAG.sub("", text)), html.unescape(voice).strip() or None)
        for voice, text in spoken
    ]
