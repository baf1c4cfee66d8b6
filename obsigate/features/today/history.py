"""On request, a block in a person's or a project's own note: what is owed both ways, and what has happened.

The request is the property `obsigate: history`. The block goes when the property does.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cache, partial
from itertools import count
from typing import NamedTuple

from obsigate.base.errors import Problem
from obsigate.blocks import Block
from obsigate.core.cards.wording import sections, shortened
from obsigate.core.parts import Page, View
from obsigate.core.workspace import Workspace
from obsigate.features import commitments, meetings, people
from obsigate.features.commitments import Commitment
from obsigate.features.people import Person, activity
from obsigate.features.people.page import task_line
from obsigate.features.projects import Projects, name_of
from obsigate.features.today.day import has_died
from obsigate.features.today.week import late, owed_line
from obsigate.language.names import name_key
from obsigate.language.text import lexicon, words
from obsigate.store import digest
from obsigate.vault.escape import inert
from obsigate.vault.index import IndexedNote, Mention
from obsigate.vault.names import stem

PROPERTY, PREFIX = "obsigate", "history-"
MOST_NOTES, MOST_EVENTS, MOST_OWED = 100, 30, 20
PROJECT_YEAR = timedelta(days=365)
_ASKING = lexicon("history historique true")
_MARKUP = re.compile(r"^[\s>#]*(?:(?:[-*+]|\d+[.)]) +)?(?:\[.\] +)?")


class Happening(NamedTuple):
    day: date
    text: str
    note: str | None = None  # its source, unless its text links to it


@dataclass
class ProjectHistory:
    """What belongs to one project."""

    owed: list[Commitment] = field(default_factory=list)
    meetings: list[IndexedNote] = field(default_factory=list)
    decisions: list[Happening] = field(default_factory=list)


def pages(ws: Workspace) -> Iterator[Page]:
    """A block that is no longer wanted is listed too, to be emptied."""
    blocks = ws.index.blocks_named(PREFIX)
    asking = ws.cached(  # The search goes through the properties of every person.
        "notes that ask for a history",
        ws.index.revision_for([]),
        lambda: [note for kind in ("person", "project") for note in ws.index.notes(kind, having=PROPERTY)],
    )
    asking = sorted(filter(_asks, asking), key=lambda note: (note.path not in blocks, note.path))
    too_many = (Problem("history.too_many", path=note.path, most=MOST_NOTES) for note in asking[MOST_NOTES:])
    ws.warnings.report("histories", *list(too_many)[:1])
    taken, by_project = set[str](), cache(partial(_by_project, ws))
    for note in asking[:MOST_NOTES]:
        fresh = (PREFIX + digest(f"{note.path}{number}")[:8] for number in count())
        name = blocks.get(note.path) or next(each for each in fresh if each not in blocks.values())
        if name not in taken:  # The engine reports a note that was duplicated with its block.
            taken.add(name)
            yield Page(name, partial(_render, note, by_project), host=note.path)
    for path, name in blocks.items():
        if name not in taken and (holder := ws.index.note(path)) and not _asks(holder):
            yield Page(name, lambda ws, view: Block(), host=path, goes_when_empty=True)


def report_misplaced(ws: Workspace) -> None:
    """The property does nothing in other notes. A finished project keeps the block that it has."""
    for path in [] if ws.changes.everything else ws.changes.changed[:MOST_NOTES]:
        note = ws.index.note(path)
        is_misplaced = note and note.kind not in ("person", "project") and _asks(note)
        if is_misplaced and path not in ws.index.blocks_named(PREFIX):
            ws.warnings.notice(Problem("history.misplaced", path=path))


def _asks(note: IndexedNote) -> bool:
    said = words(" ".join(str(value) for key, value in note.properties.items() if key.lower() == PROPERTY))
    return not _ASKING.isdisjoint(said)


def _render(
    note: IndexedNote, by_project: Callable[[], dict[str | None, ProjectHistory]], ws: Workspace, view: View
) -> Block:
    tasks = []
    if note.kind == "project":
        owed, events = _of_project(ws, note, by_project())
    elif (person := people.of_note(ws, note.path)) and not person.frozen:
        owed, events = commitments.with_person(ws, person.id), _of_person(ws, person, note.path)
        told = {description for each in owed if each.status == "open" for description in each.tasks}
        tasks = [t for t in activity.of(ws, person).tasks if t["path"] != note.path and t["text"] not in told]
    else:
        return Block([ws.t("history.left_alone")])
    parts = {}
    for direction in ("je_dois", "on_me_doit"):
        waiting = [each for each in owed if each.status == "open" and each.direction == direction]
        parts[direction] = shortened(ws, [f"- {_owed(ws, each, note)}" for each in waiting], MOST_OWED)
    parts["tasks"] = shortened(ws, [f"- {task_line(ws, task, note.path)}" for task in tasks], MOST_OWED)
    events += [event for each in owed for event in _of_commitment(ws, each, note)]
    latest = sorted(dict.fromkeys(events), key=lambda event: event.day, reverse=True)[:MOST_EVENTS]
    parts["title"] = [_line(ws, event, note.path) for event in latest]
    lines = sections((ws.t(f"history.{name}"), each) for name, each in parts.items())[:-1]
    hint = ws.t("history.hint", page=ws.page_link("commitments", note.path))
    return Block([hint], outro=lines or [ws.t("history.nothing")])


def _owed(ws: Workspace, owed: Commitment, note: IndexedNote) -> str:
    line = _what(ws, owed, note)
    if owed.due is None or has_died(ws, owed):
        return line
    key = late(ws, owed) if owed.due < ws.today else "due"
    return f"{line} — *{ws.t(f'week.{key}', day=ws.spelled(owed.due))}*"


def _what(ws: Workspace, owed: Commitment, note: IndexedNote) -> str:
    """In a person's note, their name would be on every line."""
    if note.kind == "project":
        return owed_line(ws, owed, note.path)
    return ws.carried(owed.text, owed.source_ref, note.path) + commitments.source_of(ws, owed, note.path)


def _line(ws: Workspace, event: Happening, path: str) -> str:
    source = f" ({ws.link(event.note, path)})" if event.note and event.note != path else ""
    return f"- **{ws.spelled(event.day)}** · {event.text}{source}"


def _of_commitment(ws: Workspace, owed: Commitment, note: IndexedNote) -> Iterator[Happening]:
    what = _what(ws, owed, note)
    if closed := commitments.closed_on(ws, owed):
        key = "dropped" if owed.status == "dropped" else f"done.{owed.direction}"
        yield Happening(closed, ws.t(f"history.{key}", what=what))
    if owed.due and owed.was_due and (moved := commitments.moved_on(ws, owed)):
        yield Happening(moved, ws.t("history.moved", what=what, day=ws.spelled(owed.due)))


def _of_person(ws: Workspace, person: Person, path: str) -> list[Happening]:
    keys = [key for some in activity.keys_of(ws, person) for key in some]
    stamp = (ws.today, people.revision(ws), ws.index.revision_for(keys))
    found = ws.cached(f"history of {path}", stamp, partial(activity.interactions, ws, person, MOST_EVENTS))
    met = [each for each in found if each.path != path and not people.names_someone_frozen(ws, each.sentence)]
    events = [_mentioned(ws, mention, path, person.name) for mention in met]
    noted = {each.day for each in met}
    for each in activity.contact_days(ws, person, MOST_EVENTS):
        if each.source == "mail" or each.day not in noted:
            events.append(Happening(each.day, ws.t(f"history.{each.source}")))
    return events


def _by_project(ws: Workspace) -> dict[str | None, ProjectHistory]:
    """Kept between passes, as finding a meeting's project may mean reading its note."""
    projects = ws.cached("projects of histories", ws.index.revision_for([]), partial(Projects, ws))
    since, records = ws.today - PROJECT_YEAR, defaultdict[str | None, ProjectHistory](ProjectHistory)
    for owed in (*commitments.still_open(ws), *commitments.closed_since(ws, since)):
        records[projects.of(owed)].owed.append(owed)
    for note in ws.index.notes("meeting", since, ws.today):
        records[projects.of_text("", note.path)].meetings.append(note)
    for each in meetings.recorded_decisions(ws):
        if each.origin_day:
            decided = Happening(
                each.origin_day, ws.t("history.decided", what=inert(each.text)), each.origin_ref
            )
            records[projects.of_text(each.text, each.origin_ref)].decisions.append(decided)
    return records


def _of_project(
    ws: Workspace, note: IndexedNote, records: dict[str | None, ProjectHistory]
) -> tuple[list[Commitment], list[Happening]]:
    name = name_of(note)
    record = records.get(name, ProjectHistory())
    held = record.meetings
    events = [Happening(each.day, ws.link(each.path, note.path)) for each in held if each.day]
    told = {note.path, *(each.path for each in held)}
    events += [
        _mentioned(ws, mention, note.path, name)
        for mention in ws.index.mentions({name_key(name), name_key(note.name)}, ws.today, MOST_EVENTS)
        if mention.path not in told and not people.names_someone_frozen(ws, mention.sentence)
    ]
    for task in commitments.without_our_lines(ws, ws.index.project_tasks(note.path)):
        if task.done and task.completed and not task.day:
            what = ws.carried(task.description, task.path, note.path)
            events.append(Happening(task.completed, ws.t("history.task", what=what), task.path))
    return record.owed, events + record.decisions


def _mentioned(ws: Workspace, mention: Mention, path: str, name: str) -> Happening:
    """The sentence with its source, or only the link if the name stands in a title or a meeting."""
    sentence = _MARKUP.sub("", mention.sentence)
    note = ws.index.note(mention.path)
    is_bare = sentence == stem(mention.path) or len(words(sentence)) < 2 or words(sentence) == words(name)
    if is_bare or (note and note.kind == "meeting"):
        return Happening(mention.day, ws.link(mention.path, path))
    return Happening(mention.day, ws.carried(sentence, mention.path, path), mention.path)
