"""Prep notes: which meetings have one, until when it is kept up to date, and its text."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import partial
from itertools import chain, count
from typing import ClassVar

from obsigate.base.errors import NotFound, Problem
from obsigate.blocks import Block
from obsigate.core.cards import Card
from obsigate.core.cards.wording import cited, sections
from obsigate.core.parts import Page, View
from obsigate.core.workspace import Workspace
from obsigate.features import commitments, models, people
from obsigate.features.meetings.kinds import recorded_decisions
from obsigate.features.meetings.meeting import Meeting, content_of, is_written_up, of_note, on, with_note
from obsigate.features.people import activity
from obsigate.features.people.page import task_line
from obsigate.features.projects import active_projects
from obsigate.language.contact import is_contact
from obsigate.language.links import find_links, replace_links
from obsigate.language.names import name_key
from obsigate.language.text import words
from obsigate.store import new_id
from obsigate.vault.escape import inert
from obsigate.vault.index import Mention
from obsigate.vault.index.signs import plain
from obsigate.vault.names import safe_name, stem

TIME_TO_WRITE = timedelta(minutes=1)  # for a prep that is asked for once its meeting has begun


@dataclass
class Prep:
    TABLE: ClassVar[str] = "preps"
    id: str
    name: str
    day: date
    path: str | None
    event_id: str | None
    until: datetime  # it is kept up to date until then

    @property
    def block(self) -> str:
        return f"prep-{self.id}"


def prepare_coming(ws: Workspace) -> None:
    for prep in ws.store[Prep].where("until > ? AND path IS NOT NULL", ws.now):
        note = ws.index.note(prep.path or "")
        if note and note.day and prep.day < note.day < date.max:  # Its meeting was put off.
            with suppress(Problem):
                _keep(ws, with_note(ws, note.path))
    for day in (ws.today, ws.today + timedelta(days=1)):
        for meeting in on(ws, day):
            is_worth_it = meeting.path or meeting.participants or (meeting.project and meeting.start)
            if is_worth_it and not ws.erased.is_in(meeting.title):
                _keep(ws, meeting)


def prepare(ws: Workspace, meeting: Meeting) -> str:
    """On demand, whatever the meeting's day. Returns the path of the prep note."""
    prep = _keep(ws, meeting)
    ws.store[Prep].put(replace(prep, until=max(prep.until, ws.now + TIME_TO_WRITE)))
    return ws.page_path(prep.block, prep.name)


def prep_path(ws: Workspace, meeting: Meeting) -> str | None:
    """Where its prep note is, or is about to be."""
    prep = _find(ws, meeting)
    is_there = prep and (prep.until > ws.now or ws.index.holding(prep.block))
    return ws.page_path(prep.block, prep.name) if prep and is_there else None


def pages(ws: Workspace) -> Iterator[Page]:
    for prep in ws.store[Prep].where("until > ? ORDER BY until, name", ws.now):
        yield Page(prep.block, partial(_render, prep), name=prep.name)


def _render(prep: Prep, ws: Workspace, view: View) -> Block | None:
    try:
        if prep.path:
            meeting: Meeting | None = with_note(ws, prep.path)
        else:
            meeting = next((each for each in on(ws, prep.day) if each.event_id == prep.event_id), None)
    except NotFound:
        meeting = None
    return prep_block(ws, meeting, view.path) if meeting else None


def _find(ws: Workspace, meeting: Meeting) -> Prep | None:
    """A prep follows a meeting that is moved; but a note reused for the next meeting gets a new one."""
    return ws.store[Prep].first(
        "(path = ? OR event_id = ?) AND (day = ? OR until > ?) ORDER BY event_id IS NULL, day DESC",
        *(meeting.path, meeting.event_id, meeting.day or ws.today, ws.now),
    )


def _keep(ws: Workspace, meeting: Meeting) -> Prep:
    day = meeting.day or ws.today
    begins = meeting.start or ws.at(day + timedelta(days=1))
    if known := _find(ws, meeting):
        until = begins if begins > ws.now else min(known.until, ws.now + TIME_TO_WRITE)
        prep = replace(known, day=day, path=meeting.path, event_id=meeting.event_id, until=until)
        if meeting.path and day <= ws.today and is_written_up(ws, meeting.path):
            prep.until = known.until
    else:
        until = max(begins, ws.now + TIME_TO_WRITE)
        prep = Prep(new_id(), _free_name(ws, meeting, day), day, meeting.path, meeting.event_id, until)
        ref = meeting.path or ws.page_path(prep.block, prep.name)
        models.record(ws, "prep", ref, participants=len(meeting.participants))
    if prep != known:
        ws.store[Prep].put(prep)
        if meeting.path and meeting.event_id:  # They had one each before they were seen to be one meeting.
            ws.store[Prep].delete_where("path = ? AND day = ? AND id != ?", meeting.path, day, prep.id)
    return prep


def _free_name(ws: Workspace, meeting: Meeting, day: date) -> str:
    title = safe_name(meeting.title if meeting.path else f"{day} {meeting.title}")[:80].rstrip()
    titles = chain(
        [title], [] if str(day) in title else [f"{title} {day}"], (f"{title} {n}" for n in count(2))
    )
    names = (ws.t("meetings.prep.name", meeting=each) for each in titles)
    return next(name for name in names if not ws.store[Prep].count("name = ?", name))


def stop_updating(ws: Workspace, path: str) -> None:
    ws.store.execute(
        "UPDATE preps SET until = ?1 WHERE path = ?2 AND until > ?1 AND day <= ?3", ws.now, path, ws.today
    )


# The text. It holds no checkbox, and no line without a source

MOST_INTERACTIONS = 3
MOST_LINES = 10  # of one kind
MOST_MEETINGS = 3
SERIES_WITHIN = timedelta(days=100)
_MENTIONS_READ = 60
_CANDIDATES_READ = 12
_OWED_READ = 500


def prep_block(ws: Workspace, meeting: Meeting, path: str) -> Block:
    page = _PrepPage(ws, meeting, path)
    # Finding the earlier meetings reads a dozen notes, which every edit would otherwise wait for.
    stamp = (meeting, ws.today, _revision(ws, meeting), people.revision(ws))
    earlier, participants, organisations, documents = ws.cached(f"prep {path}", stamp, page.from_notes)
    topics, owed = page.topics(earlier), list(page.owed())
    parts = {
        "agenda": page.agenda(),
        "participants": participants,
        "owed": owed,
        "earlier": list(page.last_minutes(earlier)),
        "organisations": organisations,
        "topics": [topic for topic in topics if not any(line.endswith(topic[1:]) for line in owed)],
        "documents": documents,
    }
    lines = [
        page.title(),
        "",
        *sections((ws.t(f"meetings.prep.{name}"), each) for name, each in parts.items()),
    ]
    return Block([ws.t("meetings.prep.hint")], outro=lines[:-1])


class _PrepPage:
    def __init__(self, ws: Workspace, meeting: Meeting, path: str) -> None:
        self.ws, self.meeting, self.path = ws, meeting, path
        self.until = min(ws.today, meeting.day or ws.today)
        self.calendar = ws.t("meetings.prep.calendar", name=inert(meeting.calendar or ""))
        self.source = self.link(meeting.path) if meeting.path else self.calendar

    def link(self, path: str) -> str:
        return self.ws.link(path, self.path)

    def from_notes(self) -> tuple[list[Meeting], list[str], list[str], list[str]]:
        earlier = _earlier_meetings(self.ws, self.meeting)
        participants = [line for each in self.meeting.participants for line in self._participant(each)]
        return earlier, participants, list(self._with_organisations()), self._documents(earlier)

    def title(self) -> str:
        meeting = self.meeting
        day = self.ws.t.day(meeting.day, weekday=True) if meeting.day else None
        when = ", ".join(filter(None, (day, f"{meeting.start:%H:%M}" if meeting.start else None)))
        name = self.source if meeting.path else f"**{inert(meeting.title)}** ({self.source})"
        project = self.link(meeting.project) if meeting.project else None
        return " · ".join(filter(None, (name, when, inert(meeting.place), project)))

    def agenda(self) -> list[str]:
        meeting = self.meeting
        noted = [f"- {cited(self.ws, each, meeting.path, self.path)}" for each in meeting.agenda]
        known = [words(each) for each in meeting.agenda]
        invited = [
            f"- {inert(each)} ({self.calendar})" for each in meeting.invitation if words(each) not in known
        ]
        return [*noted[:MOST_LINES], *invited[:MOST_LINES]]

    def _participant(self, participant: people.Attendee) -> Iterator[str]:
        ws, person = self.ws, participant.person
        if person is None:
            names = ", ".join(people.link(ws, each.id, each.name, self.path) for each in participant.matches)
            key = "meetings.prep.several" if names else "meetings.prep.unknown"
            yield f"- {ws.t(key, name=inert(participant.name), names=names)} ({self.source})"
            return
        facts = [] if person.frozen else map(inert, person.position)
        line = " · ".join([people.link(ws, person.id, person.name, self.path), *facts])
        yield f"- {line}" if person.path else f"- {line} ({self.source})"
        if not person.frozen:
            yield from self._mentions(activity.interactions(ws, person, MOST_INTERACTIONS + 1, self.until))

    def _mentions(self, mentions: list[Mention]) -> Iterator[str]:
        for mention in [each for each in mentions if each.path != self.meeting.path][:MOST_INTERACTIONS]:
            prose = replace_links(mention.sentence, lambda link: "")
            says_something = len(words(prose)) > 2 and mention.sentence != stem(mention.path)
            line = self.link(mention.path)
            if says_something:
                quote = self.ws.carried(mention.sentence, mention.path, self.path)
                line = f"{self.ws.t('cards.quote', quote=quote)} ({line})"
            yield f"    - {self._dated(line, mention.path, mention.day)}"

    def _dated(self, line: str, path: str, day: date | None) -> str:
        """A line that links to a note, with its day unless the note's name gives it."""
        return f"{self.ws.t.day(day, weekday=True)} · {line}" if day and str(day) not in stem(path) else line

    def _with_organisations(self) -> Iterator[str]:
        for name in _organisations(self.meeting):
            if lines := list(self._mentions(_dealings(self.ws, name, self.until))):
                note = self.ws.index.resolve(name, self.path)
                member = next(
                    (p.path for p in self.meeting.people if p.path and name in (p.fact("org") or "")), None
                )
                source = self.link(member) if member else self.source
                yield f"- {self.link(note)}" if note else f"- {inert(name)} ({source})"
                yield from lines

    def owed(self) -> Iterator[str]:
        ws = self.ws
        owed = [each for person in self.meeting.people for each in commitments.still_open(ws, person.id)]
        if strangers := {each.name for each in self.meeting.participants if not each.matches}:
            owed += [
                each for each in commitments.still_open(ws) if not each.person_id and each.person in strangers
            ]
        if self.meeting.project and not self.meeting.participants:
            projects = active_projects(ws)
            name, soonest = (
                projects.of_text("", self.meeting.project),
                commitments.still_open(ws, limit=_OWED_READ),
            )
            owed = [each for each in soonest if name and projects.of(each) == name][:MOST_LINES]
        yield from (f"- {commitments.summary(ws, each, self.path)}" for each in owed)
        tasks = (task for person in self.meeting.people for task in activity.of(ws, person).tasks)
        told = {description for each in owed for description in each.tasks}
        others = (task for task in tasks if task["path"] != self.meeting.path and task["text"] not in told)
        lines = (task_line(ws, task, self.path) for task in others)
        yield from (f"- {ws.t('people.task', task=line)}" for line in list(dict.fromkeys(lines))[:MOST_LINES])
        theirs = "status = 'pending' AND direction NOT NULL AND person_id IN (SELECT value FROM json_each(?))"
        if count := ws.store[Card].count(theirs, [person.id for person in self.meeting.people]):
            yield f"- {ws.t('meetings.prep.unapproved', count=count, page=ws.page_link('cards', self.path))}"

    def last_minutes(self, earlier: list[Meeting]) -> Iterator[str]:
        for rank, other in enumerate(earlier):
            path = other.path or ""
            link = self.link(path)
            yield f"- {self._dated(link, path, other.day)}"
            summary = content_of(self.ws, path).summary[:MOST_INTERACTIONS] if rank == 0 else []
            for point in summary:
                yield f"    - {self.ws.t('cards.quote', quote=inert(point.text))} ({link})"
            for decision in recorded_decisions(self.ws, path)[:MOST_LINES]:
                yield f"    - {self.ws.t('meetings.cards.decision', text=inert(decision.text))} ({link})"

    def topics(self, earlier: list[Meeting]) -> list[str]:
        topics: dict[str, str] = {}
        for other in earlier:
            for topic in (each for each in other.agenda if each not in self.meeting.agenda):
                topics.setdefault(" ".join(words(topic)), f"- {inert(topic)} ({self.link(other.path or '')})")
        project = self.meeting.project
        tasks = [task for task in self.ws.index.project_tasks(project) if task.open] if project else []
        soonest = sorted(tasks, key=lambda task: (task.due is None, task.due))[:MOST_LINES]
        return [
            *list(topics.values())[:MOST_LINES],
            *(f"- {cited(self.ws, each.description, each.path, self.path, each.due)}" for each in soonest),
        ]

    def _documents(self, earlier: list[Meeting]) -> list[str]:
        shown = {self.path, self.meeting.path, self.meeting.project, *(other.path for other in earlier)}
        lines: dict[str, str] = {}
        for meeting in (self.meeting, *earlier[:1]):
            for path in self._files(meeting.linked):
                if path not in shown and meeting.path:
                    lines.setdefault(path, f"- {self.link(path)} ({self.link(meeting.path)})")
        return list(lines.values())[: 2 * MOST_LINES]

    def _files(self, paths: Iterable[str]) -> Iterator[str]:
        """Leave out the notes of people and days, and a category such as [[Meetings]]."""
        for path in paths:
            note = self.ws.index.note(path)
            is_category = people.as_name(f"[[{path}]]").lower() in self.ws.settings.recognition.meeting.types
            if not is_category and (note is None or note.kind not in ("person", "daily")):
                yield path


# What came before the meeting


def _earlier_meetings(ws: Workspace, meeting: Meeting) -> list[Meeting]:
    """The latest of the same series or project, or with at least half of the same people."""
    last = min(ws.today, (meeting.day or ws.today) - timedelta(days=1))
    recent = ws.index.notes("meeting", last - SERIES_WITHIN, last)
    series = {note.path: note.day for note in recent if _series(note.name) == _series(meeting.title) != ""}
    mentioned = {
        each.path: each.day
        for key in _keys(meeting)
        for each in ws.index.mentions([key], last, _MENTIONS_READ)
    }
    found, read = [], 0
    for path, _ in sorted((mentioned | series).items(), key=lambda each: (each[1], each[0]), reverse=True):
        note = ws.index.note(path)
        if path == meeting.path or note is None or note.kind != "meeting":
            continue
        try:
            other = of_note(ws, path)
        except Problem:
            continue
        found += [other] if path in series or _is_related(meeting, other) else []
        read += 1
        if len(found) == MOST_MEETINGS or read == _CANDIDATES_READ:
            break
    return found


def _revision(ws: Workspace, meeting: Meeting) -> object:
    """Changes when a note that names its people, project or organisations does. Most edits do not."""
    own = (key for person in meeting.people for keys in activity.keys_of(ws, person) for key in keys)
    return ws.index.revision_for({*_keys(meeting), *own, *map(name_key, _organisations(meeting))})


def _keys(meeting: Meeting) -> set[str]:
    names = [
        name for person in meeting.people for name in (person.name, person.name.split()[0], *person.aliases)
    ]
    project = people.as_name(f"[[{meeting.project}]]") if meeting.project else ""
    return set(map(name_key, (*names, project))) - {""}


def _series(title: str) -> str:
    """Its title without dates or numbers; nothing if that only says "meeting"."""
    name = plain(title)
    return "" if name in ("reunion", "meeting", "cr", "notes", "call") else name


def _is_related(meeting: Meeting, other: Meeting) -> bool:
    ours = {person.id for person in meeting.people}
    shared = ours & {person.id for person in other.people}
    return (bool(shared) and 2 * len(shared) >= len(ours)) or (
        bool(meeting.project) and other.project == meeting.project
    )


def _organisations(meeting: Meeting) -> list[str]:
    written = [*meeting.organisations, *(person.fact("org") for person in meeting.people)]
    names = (
        name
        for each in filter(None, written)
        for name in [link.name or link.shown for link in find_links(each)] or [people.as_name(each)]
    )
    return list({name_key(name): name for name in names}.values())


def _dealings(ws: Workspace, organisation: str, until: date) -> list[Mention]:
    """One sentence of each dated note that names it, newest first."""
    notes: dict[str, Mention] = {}
    for mention in ws.index.mentions([name_key(organisation)], until, _MENTIONS_READ):
        if mention.happened or is_contact(mention.sentence, mention.day):
            notes.setdefault(mention.path, mention)
    return list(notes.values())
