"""Looking for promises in daily, meeting and person notes."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import partial

from obsigate import people
from obsigate.cards import Card, Origin, draft, reconcile
from obsigate.errors import Problem
from obsigate.index import IndexedNote, Kind
from obsigate.language.masking import mask
from obsigate.people.profile import display_name
from obsigate.vault.note import Note
from obsigate.workspace import Workspace

DETECTOR = "promises"
KINDS: tuple[Kind, ...] = ("daily", "meeting", "person")
LONG_AGO = timedelta(days=400)

_DATED = re.compile(r"\W{0,4}(\d{4}-\d\d-\d\d)[\]*_)]*\s*[:–—-]?\s*")
_SPEAKER = re.compile(r"[*_\[]{0,4}[^\W\d_a-zà-ÿ][^:.,;!?]{0,40}?[*_\]]{0,4} ?:")


def detect(ws: Workspace) -> None:
    since = min(ws.today - timedelta(days=ws.settings.detection.lookback_days), ws.last_day or ws.today)
    found = {path: _drafts(ws, path, since) for path in _to_read(ws, since)}
    if reconcile(ws, DETECTOR, {path: drafts for path, drafts in found.items() if drafts is not None}):
        # A sentence that went may also stand in another note, where it was passed over as a twin.
        recent = {note.path: _drafts(ws, note.path, since) for note in _dated(ws, since)}
        reconcile(ws, DETECTOR, {path: drafts for path, drafts in recent.items() if drafts})


def _to_read(ws: Workspace, since: date) -> list[str]:
    """What changed; and all that is recent when the same words could now be read differently."""
    paths = [*ws.changes.removed, *ws.changes.changed]
    reading = [ws.settings.detection.lookback_days, *people.my_names(ws)]
    if ws.changes.everything or ws.store.recall("promises:settings") != reading:
        paths = [note.path for note in ws.index.notes("person") if _modified(ws, note) >= since]
    elif ws.store.recall("promises:people") == people.revision(ws):
        return paths
    ws.store.remember("promises:settings", reading)
    ws.store.remember("promises:people", people.revision(ws))
    asked = ws.store[Card].where("detector = ? AND status = 'pending'", DETECTOR)
    recent = [note.path for note in _dated(ws, since)]
    return list(dict.fromkeys([*recent, *paths, *(card.origin_ref or "" for card in asked)]))


def _dated(ws: Workspace, since: date) -> list[IndexedNote]:
    return ws.index.notes("daily", since) + ws.index.notes("meeting", since)


def _modified(ws: Workspace, note: IndexedNote) -> date:
    return datetime.fromtimestamp(note.modified, ws.clock.zone).date()


def _drafts(ws: Workspace, path: str, since: date) -> list[Card] | None:
    """None leaves a note's cards as they are."""
    note = ws.index.note(path)
    if note is None or note.kind not in KINDS:
        return []
    asked = ws.store[Card].where("origin_ref = ? AND +detector = ?", path, DETECTOR)
    since = min([since, *(card.origin_day for card in asked if card.origin_day)])
    if (note.day or _modified(ws, note)) < since and not asked:
        return None
    try:
        return list(_promises(ws, note, ws.vault.note(path), since))
    except Problem:  # Unreadable means unchanged, and the index has reported it.
        return None


def _promises(ws: Workspace, indexed: IndexedNote, note: Note, since: date) -> Iterator[Card]:
    topic = display_name(indexed.name) if indexed.kind == "person" else None
    if topic and any(person.frozen for person in people.matches(ws, f"[[{indexed.path}]]")):
        return
    from obsigate.language.promises import Cast, find_promises

    cast = partial(Cast, partial(people.is_known, ws), people.my_names(ws), topic=topic and f"[[{indexed.name}]]")
    before = ""
    for line, text, day in _lines(indexed, note):
        if (day is None or day >= since) and not (indexed.kind == "meeting" and _is_speech(text)):
            promises = find_promises(text, day or ws.today, cast(before=before))
            # With no day to count from, only a date that reads the same on any day is kept.
            anyday = find_promises(text, ws.today - LONG_AGO, cast(before=before)) if promises and not day else []
            sure = [each.deadline.day for each in anyday if each.deadline]
            for promise in promises:
                deadline = promise.deadline
                card = draft(
                    "commitment",
                    promise.action,
                    Origin("meeting" if indexed.kind == "meeting" else "note", note.path, line, promise.quote, day),
                    direction=promise.direction,
                    person=promise.person,
                    deadline=deadline if day or (deadline and deadline.day in sure) else None,
                )
                yield from [] if people.is_me(ws, promise.person) else people.attach(ws, card)
        before = text


def _lines(indexed: IndexedNote, note: Note) -> Iterator[tuple[int, str, date | None]]:
    """Each line of prose with its day. In a person's note that is the line's own date, or its heading's."""
    headings, section = list(reversed(note.headings)) if indexed.day is None else [], None
    for passage in note.prose:
        while headings and headings[-1].line < passage.line:
            section = _split_day(headings.pop().text)[0]
        for line, text in _unwrapped(passage.line, mask(passage.text)):
            day, text = _split_day(text) if indexed.day is None else (indexed.day, text)
            yield line, text, day or section


def _unwrapped(first: int, passage: str) -> list[tuple[int, str]]:
    """A long line that stops in mid-sentence was wrapped by an editor, and goes on in the next."""
    lines: list[tuple[int, list[str]]] = []
    for number, text in enumerate(passage.split("\n"), first):
        above = lines[-1][1][-1] if lines else ""
        if len(above) > 60 and (above[-1].isalpha() or above[-1] == ",") and text.lstrip()[:1].islower():
            lines[-1][1].append(text.strip())
        else:
            lines.append((number, [text.strip()]))
    return [(number, " ".join(parts)) for number, parts in lines]


def _split_day(text: str) -> tuple[date | None, str]:
    try:
        return (date.fromisoformat(dated[1]), text[dated.end() :]) if (dated := _DATED.match(text)) else (None, text)
    except ValueError:
        return None, text


def _is_speech(text: str) -> bool:
    """In `Marie: I'll do it`, "I" is not the user. Such turns are left to the minutes."""
    return _SPEAKER.match(text) is not None
