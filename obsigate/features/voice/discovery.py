"""Noticing audio: embedded in the inbox, dropped in the voice folder, or held by a meeting's note."""

import re
import shutil
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from urllib.parse import quote

from obsigate.base.errors import Problem
from obsigate.base.i18n import LANGUAGES, Catalogue
from obsigate.core.workspace import Workspace
from obsigate.features import inbox
from obsigate.features.models import history
from obsigate.features.models.history import Journal
from obsigate.features.voice import consent, transcription
from obsigate.features.voice.recording import (
    UNSETTLED,
    Recording,
    digest_of,
    discard_parts,
    folder,
    recorded_at,
    stamp_of,
)
from obsigate.language.links import find_links
from obsigate.language.masking import mask
from obsigate.vault.index import IndexedNote
from obsigate.vault.names import AUDIO_EXTENSIONS, caseless, file_name, is_audio
from obsigate.vault.vault import printable

_AUDIO = re.compile("|".join(map(re.escape, AUDIO_EXTENSIONS)), re.IGNORECASE)
_MOST_HOLDERS = 500
EMBEDDED = "voice:embedded"  # the bookmark of the audio that the inbox embeds


def voice_folders(ws: Workspace) -> list[str]:
    if ws.settings.voice.folder:
        return [ws.settings.voice.folder]
    names = (Catalogue(language)("voice.folder") for language in LANGUAGES)
    return [f"{ws.settings.folder}/{name}".lstrip("/") for name in names]


def follow(ws: Workspace) -> None:
    changes, table, inbox = ws.changes, ws.store[Recording], ws.page_path("inbox")
    scope = [*voice_folders(ws), ws.settings.detection.lookback_days]
    everything = changes.everything or ws.store.recall("voice:scope") != scope
    ws.store.remember("voice:scope", scope)
    audio = ws.index.files(AUDIO_EXTENSIONS) if everything else list(filter(is_audio, changes.changed))
    touched = "path IN (SELECT value FROM json_each(?))", [*changes.removed, *changes.renamed.values()]
    for recording in table.where("path NOT NULL") if everything else table.where(*touched):
        if recording.path not in audio:
            forget_file(ws, recording)
    for path in audio:
        _notice_change(ws, path)
    if audio or everything or changes.changed or changes.removed:
        _follow_meetings(ws, audio, everything=everything)
    if audio or inbox in changes.changed:
        _follow_voice_notes(ws, audio, inbox)


def at(ws: Workspace, path: str) -> Recording | None:
    return ws.store[Recording].first("path = ?", path)


def add(ws: Workspace, path: str, note: str | None = None) -> Recording:
    """A recording that a meeting holds is never a voice note, wherever else it is found."""
    if (recording := at(ws, path)) is None:
        name, file = file_name(path), ws.vault.file(path)
        recording = Recording(
            name=mask(name), path=path, recorded_at=recorded_at(ws, name, file), stamp=stamp_of(file)
        )
        note = note or next((holder.path for holder in meetings_holding(ws, path)), None)
    elif note is None:
        return recording
    if note and not recording.note:
        discard_parts(ws, recording)  # Stop any transcription of it as a voice note.
        if recording.status in ("done", "duplicate"):
            recording.become(ws, "new")
    recording.note = note
    return ws.store[Recording].put(recording)


def forget_file(ws: Workspace, recording: Recording) -> None:
    """For audio that is gone. If it was transcribed or refused, its digest is kept in case it comes back."""
    consent.withdraw(ws, recording)
    if recording.is_settled:
        recording.path, recording.problem = None, {}
        ws.store[Recording].put(recording)
    else:
        ws.store[Recording].delete(recording.id)
        if recording.status != "duplicate":
            promote = "UPDATE recordings SET status = 'new' WHERE status = 'duplicate' AND digest = ?"
            ws.store.execute(promote, recording.digest)


def meetings_holding(ws: Workspace, path: str) -> list[IndexedNote]:
    name = file_name(path)
    hits = [
        hit
        for form in {mask(name), quote(name), name.replace(" ", "%20")}
        for hit in ws.index.search(form, _MOST_HOLDERS)
    ]
    notes = filter(None, map(ws.index.note, sorted({hit.path for hit in hits})))
    return [note for note in notes if note.kind == "meeting" and path in (_audio_in(ws, note.path) or [])]


def _notice_change(ws: Workspace, path: str) -> None:
    recording = at(ws, path)
    if recording and recording.name != (name := mask(file_name(path))):
        recording = ws.store[Recording].put(replace(recording, name=name))
    if recording and recording.stamp != (stamp := stamp_of(ws.vault.file(path))):
        recording.stamp, recording.failures = stamp, 0
        if recording.is_settled:  # Measure it again: its bytes may be the same.
            forget_file(ws, recording)
            add(ws, path, recording.note)
        else:
            recording.become(ws, "new")


def _follow_voice_notes(ws: Workspace, audio: list[str], inbox: str) -> None:
    embedded = _audio_in(ws, inbox, embeds_only=True)
    folders = tuple(f"{caseless(folder)}/" for folder in voice_folders(ws))
    for path in [*(path for path in audio if caseless(path).startswith(folders)), *(embedded or [])]:
        add(ws, path)
    waiting = ws.store[Recording].where(f"{UNSETTLED} AND note IS NULL AND path NOT NULL")
    before = ws.store.recall(EMBEDDED, [])
    for recording in waiting if embedded is not None else []:
        path = recording.path or ""
        if path in before and path not in (embedded or []) and not caseless(path).startswith(folders):
            forget_file(ws, recording)
    if embedded is not None:
        ws.store.remember(EMBEDDED, embedded)


def _follow_meetings(ws: Workspace, audio: list[str], *, everything: bool) -> None:
    since = ws.unread_since
    if everything:
        paths = [note.path for note in ws.index.notes("meeting") if audio and _day(ws, note) >= since]
    else:
        paths = [*ws.changes.changed, *ws.changes.removed]
        paths += [note.path for path in audio for note in meetings_holding(ws, path)]
    for path in dict.fromkeys(paths):
        note = ws.index.note(path)
        held = _audio_in(ws, path) if note and note.kind == "meeting" else []
        if held is None:
            continue
        for each in held:
            if note and (_day(ws, note) >= since or at(ws, each)):
                consent.ask(ws, add(ws, each, path))
        for recording in ws.store[Recording].where("note = ?", path):
            if recording.path not in held:
                consent.withdraw(ws, recording)


def _day(ws: Workspace, note: IndexedNote) -> date:
    return note.day or ws.saved_on(note)


def _audio_in(ws: Workspace, path: str, *, embeds_only: bool = False) -> list[str] | None:
    """The audio files that a note links to. None if it cannot be read."""
    try:
        note = ws.vault.note(path)
    except Problem:
        return None
    links = note.links if _AUDIO.search(note.body) or _AUDIO.search(note.frontmatter) else []
    targets = (link.target.partition("#")[0] for link in links if link.embed or not embeds_only)
    return list(
        dict.fromkeys(filter(None, (ws.index.resolve(each, path) for each in targets if is_audio(each))))
    )


# Audio that a command or an upload hands over


def receive(ws: Workspace, file: Path, name: str, found: transcription.Measures) -> Recording:
    """Audio that is transcribed already is not sent again. Any other is tried at once."""
    path = _in_vault(ws, file)
    recording = add(ws, path) if path else None
    recording = recording or Recording(
        name=mask(name), recorded_at=recorded_at(ws, name, file, found.created)
    )
    recording.digest = recording.digest if recording.status != "new" else found.digest
    if twin := transcription.with_same_audio(ws, recording):
        ws.store.execute(
            "UPDATE recordings SET status = 'duplicate', digest = ? WHERE id = ?", twin.digest, recording.id
        )
        recording = twin
    if recording.status == "done" or (recording.note and recording.status == "refused"):
        return recording
    if not (recording.path or recording.copy):
        recording.copy = recording.id + Path(name).suffix.lower()
        folder(ws).mkdir(0o700, exist_ok=True)
        recording.file(ws).touch(0o600)
        shutil.copyfile(file, recording.file(ws))
    if recording.status == "held":
        consent.withdraw(ws, recording)
    recording.stamp = stamp_of(recording.file(ws))
    recording.size, recording.seconds = found.size, found.seconds
    recording.become(ws, "measured")
    consent.ask(ws, recording)
    if consent.is_given(ws, recording):
        Journal(ws, recording.run_id).write(
            "queued", kind="transcription", ref=recording.path or recording.name
        )
        history.collect(ws)
    return recording


def _in_vault(ws: Workspace, file: Path) -> str | None:
    root, file = ws.vault.root.resolve(), file.resolve()
    path = printable(file.relative_to(root).as_posix()) if file.is_relative_to(root) else None
    return path if path and path in ws.index.names.bearers(printable(file.name)) else None


def recognise_transcribed(ws: Workspace) -> None:
    """After a restore or a take-over, audio whose transcript is in the inbox is not paid for again."""
    page = ws.page_path("inbox")
    lines = ws.vault.note(page).body.split("\n") if ws.index.note(page) else []
    for link in find_links("\n".join(filter(inbox.VOICE_NOTE.search, lines))):
        path = ws.index.resolve(link.target, page) if is_audio(link.target) else None
        if path and not (recording := add(ws, path)).note:
            with suppress(OSError):
                recording.digest = digest_of(recording.file(ws))
            recording.become(ws, "done")
