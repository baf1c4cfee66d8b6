"""Which meetings have a prep note, and until when it is kept up to date."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import partial
from itertools import chain, count
from typing import ClassVar

from obsigate.base.errors import NotFound, Problem
from obsigate.blocks import Block
from obsigate.core.parts import Appointment, Page, View
from obsigate.core.workspace import Workspace
from obsigate.features import models
from obsigate.features.meetings.meeting import Meeting, on, with_note
from obsigate.features.meetings.prep_page import prep_block
from obsigate.features.meetings.record import is_written_up
from obsigate.store import new_id
from obsigate.vault.names import safe_name

TIME_TO_WRITE = timedelta(minutes=1)  # for a prep that is asked for once its meeting has begun


@dataclass
class Prep:
    TABLE: ClassVar[str] = "preps"
    id: str
    name: str
    day: date
    path: str | None
    event_id: str | None
    until: datetime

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


def appointments(ws: Workspace, day: date) -> list[Appointment]:
    return [
        Appointment(each.title, each.start.time() if each.start else None, each.path, prep_path(ws, each))
        for each in on(ws, day)
    ]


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
        models.record(
            ws,
            "prep",
            meeting.path or ws.page_path(prep.block, prep.name),
            participants=len(meeting.participants),
        )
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


def freeze(ws: Workspace, path: str) -> None:
    ws.store.execute(
        "UPDATE preps SET until = ?1 WHERE path = ?2 AND until > ?1 AND day <= ?3", ws.now, path, ws.today
    )
