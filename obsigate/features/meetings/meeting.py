"""A meeting, as its note and its calendar event describe it, and what is stored of its minutes.

An event and the note for it are one meeting.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import date, datetime
from typing import Any, ClassVar

from pydantic import TypeAdapter

from obsigate.base.errors import NotFound, Problem
from obsigate.core.workspace import Workspace
from obsigate.features import calendars, people
from obsigate.features.people import Attendee, Person
from obsigate.features.projects import IN_ANY_TITLE, active_projects
from obsigate.language.attendance import LIST_ITEM
from obsigate.language.masking import mask
from obsigate.language.text import blank, legible, without_hidden, words
from obsigate.store import new_id
from obsigate.vault.index.signs import plain, plain_set
from obsigate.vault.note import Note

_AGENDA = plain_set(["agenda", "ordre du jour", "odj", "topics", "sujets", "questions and topics"])
_QUOTATION = re.compile(r"(?:^ {0,3}>.*\n?)+", re.MULTILINE)
_CALLOUT_OR_TURN = re.compile(
    r">> [^:\n]{1,40}: |"  # as captions mark a new speaker
    r"[> ]*(?:\[!(?!quote|cite)|\[!.*(?i:transcri)|[^:\n]{1,40}: \S.*\n[> \n]*[^:\n]{1,40}: )"
)
_OURS = re.compile(r"^(?:.*\^og-[a-z0-9]+.*|> \[!quote\]- Transcript(?:ion)?\r?\n> .*$(?!\n>))", re.MULTILINE)


@dataclass(frozen=True)
class Meeting:
    title: str
    day: date | None
    participants: tuple[Attendee, ...] = ()  # the user is not among them
    path: str | None = None  # of its note
    start: datetime | None = None
    project: str | None = None
    place: str = ""
    organisations: tuple[str, ...] = ()
    agenda: tuple[str, ...] = ()  # in its note
    linked: tuple[str, ...] = ()  # the files that its note links to
    event_id: str | None = None
    calendar: str | None = None
    invitation: tuple[str, ...] = ()  # the agenda in its event

    @property
    def people(self) -> list[Person]:
        """The participants who are known for sure, and not frozen."""
        return [each.person for each in self.participants if each.person and not each.person.frozen]


def on(ws: Workspace, day: date) -> list[Meeting]:
    """A day's meeting notes and events, in order of time; those with no time last."""
    notes = []
    for note in ws.index.notes("meeting", day, day):
        with suppress(Problem):  # The index reports a note that cannot be read.
            notes.append(of_note(ws, note.path))
    return _merged(
        notes, [_of_event(ws, each) for each in calendars.events(ws, day) if each.start.date() == day]
    )


def with_note(ws: Workspace, path: str) -> Meeting:
    """The meeting of a note, with what its calendar event adds."""
    meeting = of_note(ws, path)
    same_day = on(ws, meeting.day) if meeting.day and calendars.events(ws, meeting.day) else []
    return next((each for each in same_day if each.path == path), meeting)


# From a note


def of_note(ws: Workspace, path: str) -> Meeting:
    indexed = ws.index.note(path)
    if indexed is None:
        raise NotFound("vault.no_such_note", path=path)
    note = ws.vault.note(path)
    linked = list(dict.fromkeys(filter(None, (ws.index.resolve(each.target, path) for each in note.links))))
    named = [person.name for person in people.named_in(ws, indexed.name).values()]
    return Meeting(
        title=indexed.name,
        day=indexed.day,
        participants=tuple(people.attendees(ws, path) or people.as_attendees(ws, named, path)),
        path=path,
        start=ws.at(indexed.day, indexed.time) if indexed.day and indexed.time is not None else None,
        project=active_projects(ws).note_of_meeting(indexed),
        place=next(indexed.values("location", "place", "lieu"), ""),
        organisations=tuple(indexed.values("org", "company", "organisation", "organization", "client")),
        agenda=(*indexed.values(*_AGENDA), *_agenda_in(own_text(note))),
        linked=tuple(each for each in linked if each != path),
    )


def own_text(note: Note) -> str:
    """Masked, on the file's line numbers, without code, comments, quotations or the tasks that we added."""
    text = without_hidden(legible(without_ours(note.body)))
    text = _QUOTATION.sub(lambda quote: quote[0] if _CALLOUT_OR_TURN.match(quote[0]) else blank(quote), text)
    return mask(text)


def without_ours(text: str) -> str:
    """Without the tasks and the transcripts that we added."""
    return _OURS.sub(blank, text)


def _agenda_in(text: str) -> Iterator[str]:
    """What follows the title "Agenda": on its own line after a colon, or in the list below it."""
    depth: int | None = None  # of the title, while its list lasts
    first: int | None = None  # the depth of its first item: deeper ones are remarks
    for line in filter(str.strip, text.split("\n")):
        item = LIST_ITEM.fullmatch(line)
        indent, said = (len(item[1].expandtabs(4)), item[3].strip()) if item else (-1, line)
        label, _, rest = said.partition(":")
        if len(label) < 60 and plain(label) in _AGENDA:
            rest = rest.strip(" :*_")
            depth, first = None if rest else indent, None
            yield from filter(None, [rest])
        elif depth is not None and indent > depth:
            first = indent if first is None else first
            yield from [said] if indent <= first and said else []
        else:
            depth = None


# From a calendar


def _of_event(ws: Workspace, event: calendars.Event) -> Meeting:
    return Meeting(
        title=event.title or ws.t("meetings.prep.untitled"),
        day=event.start.date(),
        participants=tuple(calendars.attendees(ws, event)),
        start=None if event.all_day else event.start,
        project=active_projects(ws).note_written_in(event.title, is_title=True),
        place=event.location,
        event_id=event.id,
        calendar=event.source,
        invitation=tuple(_invitation(event.agenda)),
    )


def _invitation(description: str) -> Iterator[str]:
    """An event's agenda: its list, else its lines without the greeting, farewell and signature."""
    lines = [line.strip() for line in description.split("\n")]
    listed = [item[3] for line in lines if (item := LIST_ITEM.fullmatch(line))]
    for number, line in enumerate(listed or lines):
        if not listed and line.endswith(",") and len(line.split()) < 5:
            if number:
                return
        elif words(line) and plain(line) not in _AGENDA:
            label, _, rest = line.partition(":")
            yield rest.strip() if plain(label) in _AGENDA else line


def _merged(notes: list[Meeting], events: list[Meeting]) -> list[Meeting]:
    pairs = [(_likeness(note, event), n, e) for n, note in enumerate(notes) for e, event in enumerate(events)]
    matched: dict[int, int] = {}
    for likeness, n, e in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness > 0 and n not in matched and e not in matched.values():
            matched[n] = e
    meetings = [_as_one(note, events[matched[n]]) if n in matched else note for n, note in enumerate(notes)]
    meetings += [event for e, event in enumerate(events) if e not in matched.values()]
    return sorted(meetings, key=lambda each: (each.start is None, each.start, each.title))


def _likeness(note: Meeting, event: Meeting) -> float:
    """Above zero when they have the same title, the same people, or the same time and nothing against it."""
    title = _overlap(*(set(plain(each.title).split()) - IN_ANY_TITLE for each in (note, event)))
    title = 1 if plain(note.title) == plain(event.title) != "" else title
    who = _overlap(*({one.key for one in each.participants} for each in (note, event)))
    others = bool(note.participants and event.participants) and not who
    if note.start and event.start:
        return 1 + title + who - others if note.start == event.start else title + who - 1.5
    return title + who - others / 2 if title > 0.5 or who >= 0.5 else 0


def _overlap(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0


def _as_one(note: Meeting, event: Meeting) -> Meeting:
    listed = {each.key for each in note.participants}
    return replace(
        note,
        participants=note.participants + tuple(each for each in event.participants if each.key not in listed),
        start=event.start or note.start,
        project=note.project or event.project,
        place=note.place or event.place,
        event_id=event.event_id,
        calendar=event.calendar,
        invitation=event.invitation,
    )


# What is stored of its minutes. Their words are masked before they get here


@dataclass(frozen=True)
class Point:
    """One line of the minutes, with where it was said."""

    text: str
    quote: str
    line: int
    file: str | None = None  # the transcript, when it was not in the note itself
    speaker: str | None = None
    owner: str | None = None  # a name, or "me"
    to: str | None = None
    due: str | None = None


@dataclass
class Content:
    summary: list[Point] = field(default_factory=list)
    decisions: list[Point] = field(default_factory=list)
    actions: list[Point] = field(default_factory=list)
    themes: dict[str, list[Point]] = field(default_factory=dict)  # for the procedure's own headings
    sections: list[list[str]] = field(default_factory=list)  # [role, title], from the procedure
    speakers: list[str] = field(default_factory=list)
    doubts: int = 0  # the lines that may be actions, asked as maybes or not
    recordings: list[str] = field(default_factory=list)  # those that had no transcript yet


_CONTENT = TypeAdapter(Content)  # It skips the fields that only earlier versions stored.


@dataclass
class WriteUp:
    TABLE: ClassVar[str] = "write_ups"
    id: str
    path: str
    material: str = ""  # the digest of what was written up; empty until then
    content: dict[str, Any] = field(default_factory=dict)
    to_show: bool = False  # until the block holds `content`; after that, it is the user's to correct
    message_to_show: bool = False  # the same for the follow-up message, each time a card is approved
    was_gone: bool = False  # its note was deleted, and its cards are to come back with it

    @property
    def minutes(self) -> Content:
        return _CONTENT.validate_python(self.content)

    @property
    def block(self) -> str:
        return f"minutes-{self.id}"

    @property
    def message_block(self) -> str:
        return f"message-{self.id}"


def find_write_up(ws: Workspace, path: str | None) -> WriteUp | None:
    return ws.store[WriteUp].first("path = ?", path)


def write_up_of(ws: Workspace, path: str) -> WriteUp:
    return find_write_up(ws, path) or ws.store[WriteUp].put(WriteUp(_id_for(ws, path), path))


def _id_for(ws: Workspace, path: str) -> str:
    """After a restore or a take-over, the minutes that the note holds are updated, not doubled."""
    with suppress(Problem):
        for name in ws.vault.note(path).blocks:
            if (id := name.removeprefix("minutes-")) != name and not ws.store[WriteUp].get(id):
                return id
    return new_id()


def store_minutes(ws: Workspace, path: str, content: Content, material: str) -> None:
    record = write_up_of(ws, path)
    record.content, record.material = asdict(content), material
    record.to_show = record.message_to_show = True
    ws.store[WriteUp].put(record)


def content_of(ws: Workspace, path: str) -> Content:
    record = find_write_up(ws, path)
    return record.minutes if record else Content()


def is_written_up(ws: Workspace, path: str) -> bool:
    return ws.store[WriteUp].count("path = ? AND material != ''", path) > 0
