"""From a file to its rows. It needs no database, so any process can do it."""

import os
from typing import NamedTuple

from obsigate.errors import Problem
from obsigate.index.recogniser import Recogniser
from obsigate.index.tables import Extract, Known, fingerprint
from obsigate.vault.note import Note
from obsigate.vault.settings import ObsidianSettings
from obsigate.vault.vault import decode, read_bytes


class Stale(NamedTuple):
    """A note that may have changed."""

    path: str
    file: str
    status: os.stat_result
    stamp: int | None
    known: Known | None


class Reading(NamedTuple):
    path: str
    stamp: int | None
    modified: float
    content: str
    is_as_known: bool = False  # in all that is indexed
    extract: Extract | None = None


def read(settings: ObsidianSettings, recogniser: Recogniser, stale: Stale) -> Reading | Problem:
    path, known = stale.path, stale.known
    try:
        data = read_bytes(stale.file, path, stale.status)
        reading = Reading(path, stale.stamp, stale.status.st_mtime, fingerprint(data))
        if known and known.content == reading.content:
            return reading._replace(is_as_known=True)
        from obsigate.index.extract import digest_of, extract  # the language tools are slow to import

        note = Note(path, decode(data, path), settings)
        # Mostly a page of ours: only its block has changed, and no line of the user's has moved.
        if known and known.content and _ends_with_blocks(note) and known.digest == digest_of(note):
            return reading._replace(is_as_known=True)
        return reading._replace(extract=extract(note, recogniser))
    except Problem as problem:
        return problem
    except Exception as error:  # One bad note never stops a pass.
        return Problem("vault.not_understood", path=path, cause=type(error).__name__)


def _ends_with_blocks(note: Note) -> bool:
    return not "".join(note.outside[1:]).strip()
