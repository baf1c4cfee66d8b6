"""Where signals come from: the notes, the calendars, open commitments, automated mail, and what is asked.

A note gives its open tasks, and its sentences if it is dated, or else one signal for the whole of it.
"""

from collections.abc import Iterator
from datetime import date, timedelta

from obsigate.base.errors import Problem
from obsigate.core.workspace import Workspace
from obsigate.features import calendars, commitments, findings, people
from obsigate.features.signals import records
from obsigate.features.signals.signal import Signal, is_wish, note_key, reduce_mail, words_of
from obsigate.language import sentences
from obsigate.language.masking import mask
from obsigate.language.reader import ME
from obsigate.language.text import fold
from obsigate.store import digest
from obsigate.vault.index import IndexedNote, IndexedTask

# However many notes change at once, only this much is read. The index still knows the rest.
MOST_NOTES, MOST_OLD_TASKS = 30, 100
MOST_IN_A_NOTE = 100
LONGEST_SENTENCE = 400
TASKS_AHEAD = timedelta(days=30)
EVENTS_BACK, EVENTS_AHEAD = timedelta(days=7), timedelta(days=90)
MOST_EVENTS = MOST_COMMITMENTS = 500


def follow_notes(ws: Workspace) -> None:
    changes = ws.changes
    to_read = _to_read(ws)
    differences = [_differences(ws, path, only_known) for path, only_known in to_read.items()]
    current = [signal for found, _ in differences for signal in found]
    if changes.everything or ws.new_day:
        tasks = ws.index.tasks(
            open=True, due_since=ws.today, due_until=ws.today + TASKS_AHEAD, limit=MOST_OLD_TASKS
        )
        tasks += ws.index.tasks(open=True, limit=MOST_OLD_TASKS) if changes.everything else []
        current += [signal for task in tasks if _is_wanted(ws, signal := _task(ws, task))]
    records.update(ws, current, [signal for _, gone in differences for signal in gone])
    records.update(ws, gone=_left_behind(ws, {each.text for each in current if each.kind == "task"}))


def _left_behind(ws: Workspace, descriptions: set[str]) -> list[Signal]:
    """A task that is copied from day to day is one task: its last copy."""
    keys = [
        note_key(task.path, "task", task.description)
        for text in descriptions
        for task in set(ws.index.alike(text)).difference(ws.index.alike(text, open=True))
        if task.open
    ]
    return ws.store[Signal].where("key IN (SELECT value FROM json_each(?))", keys)


def _to_read(ws: Workspace) -> dict[str, bool]:
    """Each path, and whether to update only the signals that it has already, adding none."""
    touched = {*ws.changes.changed, *ws.changes.removed}
    if not ws.changes.everything and len(touched) <= MOST_NOTES:
        return dict.fromkeys(sorted(touched), False)
    followed = {
        path for (path,) in ws.store.execute("SELECT DISTINCT ref FROM signals WHERE source = 'vault'")
    }
    if ws.changes.everything:  # A new index: the notes that are older than the last pass are as they were.
        since = ws.at(ws.last_day or ws.today).timestamp()
        followed = {path for path in followed if not (note := ws.index.note(path)) or note.modified >= since}
    else:
        followed &= touched
    latest = [path for path in ws.index.latest(ws.today, MOST_NOTES) if path in touched]
    return dict.fromkeys(sorted(followed), True) | dict.fromkeys(latest, False)


def _known(ws: Workspace, path: str) -> list[Signal]:
    return ws.store[Signal].where("ref = ? AND +source = 'vault'", path)


def _differences(ws: Workspace, path: str, only_known: bool) -> tuple[list[Signal], list[Signal]]:
    """What is new or changed in a note, and what is gone from it."""
    known, note = {signal.key: signal for signal in _known(ws, path)}, ws.index.note(path)
    try:
        found = list(_in_note(ws, note, known)) if note else []
    except Problem:  # Unreadable means unchanged, and the index has reported it.
        return [], []
    current = {each.key: each for each in found if each.key in known or not only_known}
    same = {key for key, each in current.items() if key in known and _is_as_known(each, known[key])}
    new = [each for key, each in current.items() if key not in same and _is_wanted(ws, each)]
    for signal in new:
        signal.at = known[signal.key].at if signal.key in known else signal.at
    return new, [each for key, each in known.items() if key not in current]


def _is_as_known(signal: Signal, known: Signal) -> bool:
    fields = ("line", "text", "detail", "resolved", *(["day"] if signal.kind == "task" else []))
    return all(getattr(signal, name) == getattr(known, name) for name in fields)


def _is_wanted(ws: Workspace, signal: Signal) -> bool:
    is_template = "<%" in signal.text or "{{" in signal.text
    return (
        bool(words_of(signal.text)) and not is_template and not people.names_someone_frozen(ws, signal.text)
    )


def _in_note(ws: Workspace, note: IndexedNote, known: dict[str, Signal]) -> Iterator[Signal]:
    since = ws.unread_since
    tasks = ws.index.tasks(path=note.path)
    found = [
        _task(ws, task) for task in sorted(tasks, key=lambda task: task.open)
    ]  # Of two alike, the open one wins.
    recent = {task.line for task in tasks if task.done and (task.completed or task.day or date.min) >= since}
    yield from _bounded([s for s in found if s.key in known or not s.resolved or s.line in recent], known)
    is_inbox = note.path == ws.page_path("inbox")
    is_ours = note.path.startswith(f"{ws.settings.folder}/") and note.day is None
    if is_inbox or (not is_ours and (known or note.day is None or note.day >= since)):
        days = [since, *(ws.day_of(each.at) for each in known.values() if each.kind != "task" and each.line)]
        found = list(_prose(ws, note, is_inbox, date.min if is_inbox else min(days)))
        yield from _bounded([s for s in found if s.key in known or ws.day_of(s.at) >= since], known)


def _bounded(signals: list[Signal], known: dict[str, Signal]) -> list[Signal]:
    return [s for s in signals[:-MOST_IN_A_NOTE] if s.key in known] + signals[-MOST_IN_A_NOTE:]


def _task(ws: Workspace, task: IndexedTask) -> Signal:
    day = task.created or task.day if task.open else task.completed or task.day
    # An undated task found by the first pass is taken to be older than the notes read with it.
    unknown = ws.unread_since if ws.changes.everything else ws.today
    signal = _written(ws, task.path, task.line, "task", task.description, min(day or unknown, ws.today))
    signal.day, signal.resolved = task.due or task.scheduled, not task.open
    return signal


def _prose(ws: Workspace, note: IndexedNote, is_inbox: bool, since: date) -> Iterator[Signal]:
    if not is_inbox and note.kind not in ("daily", "person"):
        whole = _written(ws, note.path, None, "note", mask(note.name), note.day or ws.saved_on(note))
        prose = ws.vault.note(note.path).prose
        opening = prose[0].text[:LONGEST_SENTENCE] if prose else ""
        whole.detail = mask(" ".join([f"[[{note.name}]]", *(f"#{tag}" for tag in note.tags[:5]), opening]))
        whole.day = note.day if note.day and note.day >= ws.today else None
        yield whole
    if not (is_inbox or note.day or note.last_entry):
        return
    for each in findings.source_of(ws, note.path, since).segments:
        if (is_inbox or each.day) and each.speaker == ME and not (each.box or each.is_quoted):
            for sentence in sentences.split(" ".join(each.text.split())):
                kind = "wish" if is_wish(sentence) else "capture" if is_inbox else "note"
                if len(sentence) <= LONGEST_SENTENCE:
                    yield _written(ws, note.path, each.line, kind, sentence, each.day or ws.today)


def _written(ws: Workspace, path: str, line: int | None, kind: str, text: str, day: date) -> Signal:
    name = note_key(path, kind, text if line else "")
    return Signal(
        key=name, stream="produced", kind=kind, text=text, source="vault", ref=path, line=line, at=ws.at(day)
    )


def follow_calendars(ws: Workspace) -> None:
    if ws.new_day or ws.store.recall("signals:calendars") != calendars.revision(ws):
        ws.store.remember("signals:calendars", calendars.revision(ws))
        first = ws.today - EVENTS_BACK
        events = [each for each in calendars.events(ws, first, ws.today + EVENTS_AHEAD) if each.title]
        known = ws.store[Signal].where("source = 'calendar' AND last_day >= ?", first)
        records.mirror(ws, known, (_event(ws, each) for each in events[:MOST_EVENTS]))


def follow_commitments(ws: Workspace) -> None:
    soonest = commitments.still_open(ws, limit=MOST_COMMITMENTS)
    current = (_commitment(ws, each) for each in soonest if not people.is_frozen(ws, each.person_id))
    records.mirror(ws, ws.store[Signal].where("source = 'commitments'"), current)


def from_mail(
    ws: Workspace, *, id: str, day: date | None, sender: str, subject: str, text: str, candidates: bool = True
) -> None:
    """For automated mail only. Without `candidates`, the record has no reference for a card to cite."""
    if record := reduce_mail(sender, subject, text):
        signal = Signal(
            key=f"mail:{digest(id)}",
            stream="received",
            kind=record[0],
            text=record[1],
            source="mail",
            ref=id if candidates else None,
            at=ws.at(min(day or ws.today, ws.today)),
        )
        records.update(ws, [signal])


def asked(ws: Workspace, kind: str, text: str = "") -> None:
    """Record that the user asked for a `brief`, or asked a `question`. The same one counts once a day."""
    if not people.names_someone_frozen(ws, text):
        key = f"{kind}:{digest(fold(text))}:{ws.today}"
        text = text or ws.t("signals.brief")
        records.update(
            ws, [Signal(key=key, stream="produced", kind=kind, text=text, source="asked", at=ws.now)]
        )


def _commitment(ws: Workspace, commitment: commitments.Commitment) -> Signal:
    return Signal(
        key=f"commitment:{commitment.id}",
        stream="produced",
        kind="commitment",
        text=commitment.text,
        source="commitments",
        ref=commitment.id,
        at=ws.at(commitment.made_on),
        day=commitment.due,
        detail=commitment.person,
    )


def _event(ws: Workspace, event: calendars.Event) -> Signal:
    known = [each.person for each in calendars.attendees(ws, event)[:10] if each.person]
    return Signal(
        key=f"event:{event.source}:{event.id}",
        stream="context",
        kind="event",
        text=event.title,
        source="calendar",
        at=event.start,
        timed=not event.all_day,
        day=event.start.date(),
        last_day=max(event.end - timedelta(seconds=1), event.start).date(),
        detail=", ".join(person.name for person in known if not person.frozen),
    )
