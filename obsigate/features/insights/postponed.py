"""Detectors of tasks and reminders that were put off several times.

A note shows only a task's last date, so the store counts the moves.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from functools import partial
from typing import ClassVar, Literal

from obsigate.base.errors import Problem
from obsigate.core.workspace import Workspace
from obsigate.features import changes
from obsigate.features.insights.detector import DORMANT, Detector, Observation
from obsigate.language.text import fold, lexicon, words
from obsigate.store import digest, new_id
from obsigate.vault.index import IndexedNote, IndexedTask

Count = Literal["postponed", "snoozed"]

ONE_GESTURE = timedelta(minutes=1)  # Closer moves count once: a date being typed is saved several times.
_MOVED_ON = ">"
_DAY = timedelta(days=1)
_LONGEST_CARRY = 10  # daily notes
_DEFINITE = lexicon("the this that le la les l du au ce cet cette")
_BOX = re.compile(r"\W*\[.\]")
_ROUTINE = re.compile(r"\b(?:habit(?:s|udes?)?|routines?|ritu[ae]ls?|tracker|every day|chaque jour)\b")
# In folded words: a daily amount, or what people do each day for their health and their home.
_HABIT = re.compile(
    r"""\b\d+\s?(?:k\s|000\s)?(?:min|mn|minutes|pages|steps|pas|l|litres?|glasses|verres|words|mots)\b
    | \b(?:medit|stretch|etirement|yoga|workout|pushups|push\sups|pompes|gainage|floss|journall?ing|gratitude
        |duolingo|anki|skincare|inbox\szero|before\s(?:bed|midnight)|avant\s(?:minuit|de\sdormir))
    | ^(?:no|pas\sde?|zero|drink|boire|exercise|practi[cs]e|pratiquer|go\sfor\sa|go\sto\s(?:bed|the\sgym)
        |se\s(?:coucher|lever)|faire\s(?:du\ssport|(?:le|mon)\slit)|make\s(?:the|my)\sbed)\b
    | ^(?:take|prendre)\s(?:\w+\s)?(?:vitamin|meds|medic|pill|pilule|supplement|complement|cachet)
    | ^(?:walk|feed|sortir|promener|nourrir)\s(?:the|le|les)\s(?:dog|cat|chien|chat)""",
    re.VERBOSE,
)


@dataclass(kw_only=True)
class History:
    """A task is known by its words: within its note, or across all daily notes."""

    TABLE: ClassVar[str] = "task_histories"
    id: str = field(default_factory=new_id)
    words: str
    path: str
    daily: date | None  # of the latest daily note that holds it
    due: date | None = None
    scheduled: date | None = None
    reminder: str | None = None  # local time, as the note has it
    postponed: int = 0
    snoozed: int = 0
    moved_at: datetime | None = None
    seen: date
    ticked: bool = False
    routine: bool = False  # it came back after a tick


def fingerprint(description: str) -> str:
    return digest(" ".join(words(description)))


def open_task(ws: Workspace, history: History) -> IndexedTask | None:
    tasks = ws.index.tasks(path=history.path, open=True)
    return next((task for task in tasks if fingerprint(task.description) == history.words), None)


def follow(ws: Workspace) -> None:
    if ws.new_day:
        ws.store[History].delete_where("seen < ?", ws.trusted_today - 4 * DORMANT)
    for note in sorted(_to_read(ws), key=lambda note: note.day or date.min):
        copies = defaultdict(list)
        for task in ws.index.tasks(path=note.path):
            if not task.recurring:
                copies[fingerprint(task.description)].append(task)
        for key, tasks in copies.items():
            _follow_task(ws, note, key, tasks)


def _to_read(ws: Workspace) -> Iterator[IndexedNote]:
    paths = set(ws.changes.changed)
    if ws.changes.everything:
        paths = {task.path for task in ws.index.tasks(open=True) if _is_dated(task)}
        paths |= {note.path for note in ws.index.notes("daily", ws.today - DORMANT)}
    return filter(None, map(ws.index.note, sorted(paths)))


def _is_dated(task: IndexedTask) -> bool:
    return bool(task.due or task.scheduled or task.reminder)


def _follow_task(ws: Workspace, note: IndexedNote, key: str, copies: list[IndexedTask]) -> None:
    table, daily = ws.store[History], note.day if note.kind == "daily" else None
    waiting = [task for task in copies if task.open or task.status == _MOVED_ON]
    recent = daily is not None and daily >= ws.today - DORMANT
    if not recent and not any(map(_is_dated, copies)):
        return
    if daily:
        known = table.first("words = ? AND daily IS NOT NULL", key)
    else:
        known = table.first("path = ? AND +words = ?", note.path, key)
    if (known is None and not waiting and not recent) or (known and daily and daily < (known.daily or daily)):
        return
    before = known or History(words=key, path=note.path, daily=daily, seen=ws.today)
    now = replace(before, path=note.path, daily=daily, ticked=not waiting)
    if waiting:
        _count_move(ws, before, now, waiting[0])
        # With two lines of the same words, there is no telling which one moved.
        if len(copies) > 1 and any(_dates(task) != _dates(waiting[0]) for task in copies):
            now.postponed, now.snoozed = before.postponed, before.snoozed
    if now != known:
        table.put(replace(now, seen=ws.today))


def _dates(task: IndexedTask) -> tuple[date | None, date | None, str | None]:
    return task.due, task.scheduled or task.start, task.reminder.isoformat() if task.reminder else None


def _count_move(ws: Workspace, before: History, now: History, task: IndexedTask) -> None:
    """Give `now` the task's dates, and count a move if one is later than `before`."""
    due, scheduled, reminder = _dates(task)
    # A date that is missing or unreadable for a moment says nothing.
    now.due, now.scheduled = due or before.due, scheduled or before.scheduled
    now.reminder = reminder or before.reminder
    new_note = before.daily != now.daily
    snoozed = bool(before.reminder and reminder and reminder > before.reminder)
    later = any(old and new and new > old for old, new in ((before.due, due), (before.scheduled, scheduled)))
    if before.ticked and (new_note or later or snoozed):
        now.postponed, now.snoozed, now.routine = 0, 0, before.routine or new_note
        return
    if new_note and before.daily and now.daily:
        if ws.index.notes("daily", before.daily + _DAY, now.daily - _DAY):
            return
        later = later or not _is_dated(task)  # A copy that keeps its date puts nothing off.
    elif ws.occasion == "daemon" and before.moved_at and abs(ws.now - before.moved_at) < ONE_GESTURE:
        return
    if snoozed or later:
        now.snoozed, now.postponed = before.snoozed + snoozed, before.postponed + (not snoozed)
        now.moved_at = min(ws.at(now.daily), ws.now) if new_note and now.daily else ws.now


# `postponed` counts a date moved later or an undated task carried over; `snoozed`, a later reminder


def _often_moved(count: Count, ws: Workspace, times: int) -> list[str]:
    moved = ws.store[History].where(
        f"{count} >= ? AND NOT ticked AND NOT routine AND moved_at >= ? ORDER BY {count} DESC, rowid",
        *(times, ws.today - DORMANT),
    )
    templates = ws.index.templates() if any(history.daily for history in moved) else []
    templated = {fingerprint(task.description) for note in templates for task in note.tasks}
    return [history.id for history in moved if not (history.daily and history.words in templated)]


def carried_over(ws: Workspace, since: date) -> list[IndexedTask]:
    """The undated tasks that were copied into a daily note since that day, and are still open."""
    histories = map(ws.store[History].get, _often_moved("postponed", ws, 1))
    found = (open_task(ws, each) for each in histories if each and (each.daily or date.min) >= since)
    return [task for task in found if task and not _is_dated(task) and not _is_a_habit(ws, task)]


def _is_a_habit(ws: Workspace, task: IndexedTask) -> bool:
    """By its words or its heading. Else a real task began one day, or names its object."""
    copies, said = ws.index.copies(task), task.description.split()
    if _is_dated(task) or any(each.status == _MOVED_ON for each in copies):
        return False
    plain = " ".join(words(task.description))
    if _HABIT.search(plain) or _ROUTINE.search(f"{plain} {_heading_above(ws, task)}"):
        return True
    first = min((each.day for each in copies if each.day), default=ws.today)
    has_begun = bool(ws.index.notes("daily", ws.today - DORMANT, first - _DAY))
    is_definite = not _DEFINITE.isdisjoint(words(task.description)) or any(map(str.istitle, said[1:]))
    return len(said) < 2 or not (has_begun or (is_definite and len(copies) <= _LONGEST_CARRY))


def _heading_above(ws: Workspace, task: IndexedTask) -> str:
    """Or the label that stands for one, such as `**Habits**` or a parent bullet."""
    with suppress(Problem):
        above = ws.vault.note(task.path).body.splitlines()[: task.line - 1]
        return fold(next((line for line in reversed(above) if words(line) and not _BOX.match(line)), ""))
    return ""


def _examine(name: str, count: Count, ws: Workspace, id: str, times: int) -> Observation | None:
    history = ws.store[History].get(id)
    if history is None or (moves := getattr(history, count)) < times or not history.moved_at:
        return None
    task = open_task(ws, history)
    if task is None or task.recurring or (count == "snoozed" and not task.reminder):
        return None
    if history.daily and _is_a_habit(ws, task):
        return None
    return Observation(
        task.description,
        ws.t(f"insights.{name}.evidence", count=moves),
        state=str(moves - moves % max(times, 1)),  # raised again after `times` more moves
        since=ws.day_of(history.moved_at),
        path=task.path,
        action="drop_reminder" if count == "snoozed" else "task",
        is_asked=changes.is_in_question(ws, task),
    )


def _detector(name: str, count: Count, *, nightly: bool) -> Detector:
    return Detector(name, 3, partial(_often_moved, count), partial(_examine, name, count), nightly)


TASK_POSTPONED = _detector("task_postponed", "postponed", nightly=True)
REMINDER_SNOOZED = _detector("reminder_snoozed", "snoozed", nightly=False)
