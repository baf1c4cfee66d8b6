"""From a file to its rows. It needs no database, so any process can do it."""

import os
from typing import NamedTuple

from obsigate.errors import Problem
from obsigate.index.recogniser import Recogniser
from obsigate.index.tables import Extract, fingerprint
from obsigate.vault.note import Note
from obsigate.vault.settings import ObsidianSettings
from obsigate.vault.vault import decode, read_bytes


class Stale(NamedTuple):
    """A note that may have changed."""

    path: str
    file: str
    status: os.stat_result
    stamp: int | None
    known_content: str | None


class Reading(NamedTuple):
    path: str
    stamp: int | None
    modified: float
    content: str | None = None  # None when it is as known
    extract: Extract | None = None


def read(settings: ObsidianSettings, recogniser: Recogniser, note: Stale) -> Reading | Problem:
    try:
        data = read_bytes(note.file, note.path, note.status)
        if (content := fingerprint(data)) == note.known_content:
            return Reading(note.path, note.stamp, note.status.st_mtime)
        from obsigate.index.extract import extract  # the language tools are slow to import

        found = extract(Note(note.path, decode(data, note.path), settings), recogniser)
    except Problem as problem:
        return problem
    except Exception as error:  # One bad note never stops a pass.
        return Problem("vault.not_understood", path=note.path, cause=type(error).__name__)
    return Reading(note.path, note.stamp, note.status.st_mtime, content, found)
