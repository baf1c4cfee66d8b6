"""Reading the user's calendars, and mirroring approved tasks to a list of reminders.

Both run beside the passes. Events are stored with names and never an address. A calendar that fails keeps
its events.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta, tzinfo
from functools import cache, partial
from typing import TYPE_CHECKING, Any, ClassVar

from obsigate.base.errors import Problem
from obsigate.base.settings import CalDavSource, CalendarSource
from obsigate.core import edits
from obsigate.core.failures import SERVER
from obsigate.core.workspace import Job, Workspace
from obsigate.features import people, tasks
from obsigate.features.people import Attendee, Person, correspondents
from obsigate.language.masking import mask
from obsigate.language.names import is_first_name, name_key, names_a_thing
from obsigate.language.reader.tokens import NOTHING, tokenize
from obsigate.language.text import fold
from obsigate.store import digest, new_id
from obsigate.vault.escape import plain_text
from obsigate.vault.index import IndexedTask

if TYPE_CHECKING:
    from obsigate.providers.calendar.events import Agenda, Occurrence

_ABOUT = re.compile(r"\b(?:for|pour|about|re|au sujet)\b.*?(?=\b(?:with\b|avec\b|w/)|$)", re.IGNORECASE)
_OCCASION = re.compile(r"\b(?:birthday|anniversaire|gift|cadeau|ooo|out of office|absente?|conges?)\b")
READ_EVERY = timedelta(minutes=10)
BEHIND, AHEAD = timedelta(days=14), timedelta(days=62)
MOST_ATTENDEES = 100
LARGEST_MEETING = 12


@dataclass
class Event:
    TABLE: ClassVar[str] = "events"
    id: str  # the same when the event is moved or renamed
    source: str
    title: str
    start: datetime  # midnight for an all-day event
    end: datetime  # exclusive
    all_day: bool
    location: str
    attendees: list[list[Any]]  # [name, person id] as the calendar listed them; see `attendees`
    agenda: str = ""  # its description, masked; it may have several lines


def events(ws: Workspace, first: date, last: date | None = None) -> list[Event]:
    """Those that touch these days, in order. An event that two calendars show is given once."""
    start, end = ws.at(first), ws.at((last or first) + timedelta(days=1))
    rows = ws.store[Event].where(
        'start < ?1 AND ("end" > ?2 OR start >= ?2) ORDER BY start, title, source, id', end, start
    )
    seen: dict[tuple[datetime, str], str] = {}
    return [
        replace(row, start=row.start.astimezone(ws.clock.zone), end=row.end.astimezone(ws.clock.zone))
        for row in rows
        if seen.setdefault((row.start, row.title), row.source) == row.source
    ]


def revision(ws: Workspace) -> str:
    """Changes whenever `events` may answer differently."""
    return f"{ws.store.recall('calendars')} {people.revision(ws)}"


def attendees(ws: Workspace, event: Event) -> list[Attendee]:
    """The others. Published calendars list nobody, so then those whom the title names."""
    if event.attendees or event.all_day:
        return [_attendee(ws, *each) for each in event.attendees]
    # A present for Marie, or her birthday, is no meeting with her.
    said = "" if _OCCASION.search(fold(event.title)) else _ABOUT.sub("", event.title)
    named = {each.id: each for each in people.named_in(ws, said).values() or _named_in_any_case(ws, said)}
    return [Attendee(each.name, (each,)) for each in named.values() if not people.is_me(ws, each.name)]


def _named_in_any_case(ws: Workspace, title: str) -> Iterator[Person]:
    """For a title with capitals on every word or on none. "Marie Curie" is not the user's Marie."""
    if not any(people.is_known(ws, word) for word in title.split()):
        return
    tokens = [NOTHING, *tokenize(title)[0], NOTHING]
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        is_inside_a_name = is_first_name(before.text) or names_a_thing(f"{before.text} {token.text}".title())
        stands_alone = not (is_inside_a_name or before.is_("article") or after.is_content)
        name = token.text if stands_alone else f"{token.text} {after.text}" if after.is_content else ""
        if (token.text.istitle() or title[1:].islower()) and len(found := people.matches(ws, name)) == 1:
            yield found[0]


def _attendee(ws: Workspace, name: str, person_id: str | None) -> Attendee:
    """Someone may have been renamed, or given a note, since the calendar was read."""
    person = people.get(ws, person_id)
    found = [person] if person else people.matches(ws, name) if " " in name else []
    return (
        Attendee(found[0].name, (found[0],)) if len(found) == 1 else Attendee(name or ws.t("people.nameless"))
    )


def poll(ws: Workspace) -> None:
    sources = [source for source in ws.settings.sources if isinstance(source, CalendarSource)]
    _forget_all_but(ws, [source.name for source in sources])
    for source in sources:
        if ws.is_due(f"calendar:{digest(repr(source))}", READ_EVERY, f"calendar:{source.name}"):
            read, keep = partial(_read, source, ws.today, ws.clock.zone), partial(_keep, source)
            ws.start(Job(f"calendar:{source.name}", read, keep, partial(_failed, source), back_off=SERVER))


def _read(source: CalendarSource, today: date, zone: tzinfo) -> "Agenda":
    from obsigate.providers.calendar.events import Days
    from obsigate.providers.calendar.sources import read_source

    return read_source(source, Days(today - BEHIND, today + AHEAD, zone))


def _forget_all_but(ws: Workspace, names: list[str]) -> None:
    if ws.store.recall("calendars:sources", []) != names:
        ws.store.remember("calendars:sources", names)
        ws.store[Event].delete_where("source NOT IN (SELECT value FROM json_each(?))", names)
        ws.store.remember("calendars", new_id())
        for prefix in ("job:calendar:", "calendar:"):
            ws.warnings.keep_only(prefix, names)


def _failed(source: CalendarSource, ws: Workspace, problem: Problem) -> None:
    ws.warnings.report(f"calendar:{source.name}")  # One warning a source: the failure's.


def _about_events(key: str, source: CalendarSource, titles: list[str]) -> Problem:
    some = ", ".join(sorted(filter(None, titles))[:3]) or "?"
    return Problem(key, source=source.name, count=len(titles), titles=some)


def _keep(source: CalendarSource, ws: Workspace, agenda: "Agenda") -> None:
    if source not in ws.settings.sources:
        return
    faults = {"sources.malformed_event": agenda.malformed, "sources.unknown_zone": agenda.unplaced}
    problems = [_about_events(key, source, titles) for key, titles in faults.items() if titles]
    ws.warnings.report(f"calendar:{source.name}", *problems)
    _store(ws, source, agenda)
    _record_contacts(ws)


def _record_contacts(ws: Workspace) -> None:
    """A meeting that is over counts as contact with those who were in it, unless it was a crowd."""
    for event in events(ws, ws.today - BEHIND, ws.today):
        if event.end <= ws.now and len(present := attendees(ws, event)) <= LARGEST_MEETING:
            for person in filter(None, (each.person for each in present)):
                people.record_contact(ws, person, event.start.date(), "calendar")


def _store(ws: Workspace, source: CalendarSource, agenda: "Agenda") -> None:
    # Finding an address may read every person's note: not when nothing has changed.
    edits = [note.modified for note in ws.index.notes("person")]
    stamp = digest(repr((agenda.events, people.revision(ws), edits, ws.settings.me)))
    table, bookmark = ws.store[Event], f"calendars:read:{source.name}"
    known = {row.id: row for row in table.where("source = ?", source.name)}
    if known and ws.store.recall(bookmark) == stamp:
        return
    ws.store.remember(bookmark, stamp)
    mine, guest = set(correspondents.my_addresses(ws)), cache(partial(_guest, ws))
    rows = (_row(ws, source, event, guest) for event in agenda.events if mine.isdisjoint(event.declined))
    if (current := {row.id: row for row in rows}) != known:
        table.delete_where("source = ?", source.name)
        for row in current.values():
            table.put(row)
        ws.store.remember("calendars", new_id())


def _guest(ws: Workspace, written_name: str, address: str) -> list[Any] | None:
    """A name and a person's id. None for the user, and for someone who was erased."""
    name = correspondents.name_of(written_name, address)
    if address in correspondents.my_addresses(ws) or name_key(name) in correspondents.my_full_names(ws):
        return None
    found = correspondents.identify(ws, name, address)
    if not found and ws.erased.is_person(name, address):
        return None
    return [found[0].name, found[0].id] if len(found) == 1 else [name, None]


def _row(
    ws: Workspace,
    source: CalendarSource,
    event: "Occurrence",
    guest: Callable[[str, str], list[Any] | None],
) -> Event:
    others = [guest(who.name, who.email) for who in event.attendees[:MOST_ATTENDEES]]
    return Event(
        id=digest(f"{source.name}\n{event.id}"),
        source=source.name,
        title=ws.erased.hide(mask(event.title)),
        start=event.start,
        end=event.end,
        all_day=event.all_day,
        location=ws.erased.hide(mask(event.location)),
        agenda=ws.erased.hide(mask(event.agenda)),
        attendees=list(filter(None, others)),
    )


# Approved tasks, mirrored to one CalDAV list. Completing one is all that comes back from there

MIRRORED_EVERY = timedelta(minutes=5)
Reminder = tuple[str, str, date | None]  # a task's id, words and date


def mirror_tasks(ws: Workspace) -> None:
    lists = [each for each in ws.settings.sources if isinstance(each, CalDavSource) and each.reminders]
    if not lists:
        ws.warnings.report("job:reminders")
        return
    is_due = ws.is_due(f"reminders:{digest(repr(lists[0]))}", MIRRORED_EVERY, "reminders")
    if not (is_due or _tasks_changed(ws)):
        return
    still_open = _open_tasks(ws)
    reminders = [(id, plain_text(task.description), _due(ws, task)) for id, task in still_open.items()]
    if is_due or ws.store.recall("reminders:asked") != digest(repr(reminders)):
        ws.store.remember("reminders:asked", digest(repr(reminders)))
        completed = still_open.keys() & ws.store.recall("reminders:completed", [])
        reopened = [id for id in completed if not edits.is_pending(ws, still_open[id].path)]
        run = partial(_send, lists[0], reminders, ws.now, reopened)
        ws.start(Job("reminders", run, _complete, back_off=SERVER))


def _tasks_changed(ws: Workspace) -> bool:
    """Whether a note that holds one of our tasks has changed. Other changes wait for the next poll."""
    return bool(tasks.written_ids(ws, [*ws.changes.changed, *ws.changes.removed]))


def _open_tasks(ws: Workspace) -> dict[str, IndexedTask]:
    found = ((id, tasks.locate(ws, id)) for id in tasks.written_ids(ws))
    return {id: task for id, task in found if task and task.open}


def _due(ws: Workspace, task: IndexedTask) -> date | None:
    return task.reminder.replace(tzinfo=ws.clock.zone) if task.reminder else task.due


def _send(source: CalDavSource, reminders: list[Reminder], now: datetime, reopened: list[str]) -> list[str]:
    from obsigate.providers.calendar import dav

    return dav.mirror(source, [dav.Todo(*each) for each in reminders], now, reopened)


def _complete(ws: Workspace, ids: list[str]) -> None:
    found = ((id, tasks.locate(ws, id)) for id in ids)
    done = [id for id, task in found if task and (not task.open or tasks.complete(ws, task))]
    ws.store.remember("reminders:completed", done)
