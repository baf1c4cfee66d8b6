"""What a day holds, as data."""

import calendar
from datetime import date, time, timedelta
from typing import NamedTuple

from obsigate.core.cards import Card
from obsigate.core.workspace import Workspace
from obsigate.features import calendars, commitments, meetings, people, signals
from obsigate.features.commitments import Commitment
from obsigate.features.meetings import Meeting
from obsigate.features.people import Person
from obsigate.features.signals import Reminder
from obsigate.language.text import words
from obsigate.store import digest
from obsigate.vault.index import IndexedTask

EVENING = time(18)
WEEK = timedelta(days=7)
TASKS_SINCE = timedelta(days=90)
REMINDERS_SINCE = timedelta(days=30)
_WORK = ("commitment", "delegation", "task", "request", "clarify")  # the cards that would add to a day


class Due(NamedTuple):
    day: date
    thing: Commitment | IndexedTask | Card


class Birthday(NamedTuple):
    day: date
    person: Person
    age: int | None


def is_evening(ws: Workspace) -> bool:
    return ws.now.time() >= EVENING


def day_ahead(ws: Workspace) -> date:
    """The day to get ready for: today, and in the evening tomorrow."""
    return ws.today + timedelta(days=is_evening(ws))


def due(ws: Workspace, until: date) -> list[Due]:
    """What is late, then what is for each day up to `until`. Of cards, only those due today."""
    found = [
        *(
            Due(each.due, each)
            for each in commitments.due_by(ws, until)
            if each.due and not has_died(ws, each)
        ),
        *(each for each in planned_tasks(ws) if each.day <= until),
        *(Due(ws.today, card) for card in cards_due(ws, ws.today)),
    ]
    return sorted(found, key=lambda each: (each.day, _rank(ws, each)))


def has_died(ws: Workspace, owed: Commitment) -> bool:
    """What was owed to or by them stays on its own page, and is never called late."""
    person = people.get(ws, owed.person_id)
    return person is not None and bool(person.died)


def cards_due(ws: Workspace, until: date) -> list[Card]:
    """The pending cards, due from today on, that would add something to do. Maybes are left out."""
    waiting = (
        "status = 'pending' AND later_until IS NULL AND NOT maybe AND due BETWEEN ? AND ? ORDER BY rowid"
    )
    return [card for card in ws.store[Card].where(waiting, ws.today, until) if card.asks_for in _WORK]


def _rank(ws: Workspace, each: Due) -> tuple[int, float]:
    """Within a day: what I owe, my tasks, what I am owed, then cards; the most salient first."""
    match each.thing:
        case Commitment() as owed:
            return 0 if owed.direction == "je_dois" else 2, -signals.commitment_score(ws, owed)
        case IndexedTask() as task:
            return 1, -signals.task_score(ws, task) if each.day >= ws.today else 0
    return 3, 0


def planned_tasks(ws: Workspace) -> list[Due]:
    """The open tasks that are late or for the coming week, each on the first day that calls for it."""
    found, owed = [], commitments.due_by(ws, ws.today + WEEK)
    told = {words for each in owed for words in each.tasks}  # tasks that a commitment already shows
    still_open = (task for task in recent_tasks(ws) if task.open and task.description not in told)
    for task in commitments.without_our_lines(ws, still_open):
        days = (
            (task.due, ws.today - TASKS_SINCE),
            (task.reminder and task.reminder.date(), ws.today - REMINDERS_SINCE),
            (task.scheduled, ws.today - REMINDERS_SINCE if _can_be_missed(task) else ws.today),
        )
        first = min((day for day, since in days if day and day >= since), default=None)
        if first and first <= ws.today + WEEK:
            found.append(Due(first, task))
    return found


def _can_be_missed(task: IndexedTask) -> bool:
    """Past its scheduled day it is late, unless it has a deadline or only fills a slot in a daily note."""
    return not task.due and task.scheduled != task.day


def recent_tasks(ws: Workspace) -> list[IndexedTask]:
    """The tasks with a date near today, open or not."""
    tasks, today = ws.index.tasks, ws.today

    def find() -> list[IndexedTask]:
        found = {
            *tasks(open=True, due_since=today - TASKS_SINCE, due_until=today + WEEK),
            *tasks(open=True, scheduled=(today - REMINDERS_SINCE, today + WEEK)),
            *tasks(open=True, reminder=True),
            *tasks(open=False, due_since=today - WEEK, due_until=today + WEEK),
            *tasks(completed_since=today - WEEK),
        }
        return sorted(found, key=lambda task: (task.path, task.line))

    return ws.cached("recent tasks", (today, ws.index.tasks_revision()), find)


def reminders(ws: Workspace) -> list[Reminder]:
    """Today's reminders, and earlier ones that are still open, in the order of their times."""
    found = [
        # Its note is no part of the key, so that a task moved or carried over does not ring again.
        Reminder(
            digest(f"{words(task.description)} {at}"),
            task.description,
            ws.at(at.date(), at.time()),
            task.path,
        )
        for task in recent_tasks(ws)
        if task.open and (at := task.reminder) and ws.today - REMINDERS_SINCE <= at.date() <= ws.today
    ]
    found += signals.reached(ws)
    return sorted({each.key: each for each in found}.values(), key=lambda each: each.at.timestamp())


def appointments(ws: Workspace, day: date) -> list[Meeting]:
    """The day's meetings and the events that began earlier, each once. Those with no time come first."""
    held = {(each.path or each.title, each.start): each for each in meetings.on(ws, day)}.values()
    titles = {" ".join(words(each.title)) for each in held}
    going_on = [
        Meeting(event.title, day)
        for event in calendars.events(ws, day)
        if event.start.date() < day and " ".join(words(event.title)) not in titles
    ]
    return sorted([*going_on, *held], key=lambda each: (each.start is not None, each.start, each.title))


def birthdays(ws: Workspace) -> list[Birthday]:
    """The birthdays of the coming week."""

    def coming() -> list[Birthday]:
        found = [
            birthday
            for person in people.with_a_birthday(ws)
            if person.active and not person.frozen
            if (birthday := _next_birthday(person, ws.today)).day <= ws.today + WEEK
            if not people.is_me(ws, person.name)
        ]
        return sorted(found, key=lambda birthday: (birthday.day, birthday.person.name))

    return ws.cached("birthdays", (ws.today, people.revision(ws)), coming)


def _next_birthday(person: Person, today: date) -> Birthday:
    born, month, day = person.fact("birthday").rsplit("-", 2)
    year = today.year + ((int(month), int(day)) < (today.month, today.day))
    next_one = date(year, int(month), min(int(day), calendar.monthrange(year, int(month))[1]))
    return Birthday(next_one, person, year - int(born) if born.isdigit() and int(born) < year else None)
