"""The rows that a note gives, already masked."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any

from obsigate.base.errors import Problem
from obsigate.language import attendance, sentences
from obsigate.language.attendance import Listed
from obsigate.language.links import find_links, whole_link
from obsigate.language.names import mention_keys, name_in_address, name_key
from obsigate.language.text import fold, legible
from obsigate.vault.days import day_in
from obsigate.vault.index.privacy import private_text, private_value
from obsigate.vault.index.recogniser import Recognised, Recogniser
from obsigate.vault.index.signs import Signs
from obsigate.vault.index.tables import Extract, Row, digest_of
from obsigate.vault.markdown import find_tags, visible
from obsigate.vault.names import caseless
from obsigate.vault.note import Note
from obsigate.vault.properties import texts
from obsigate.vault.tasks import Task

Mask = Callable[[str], str]

_MAX_SENTENCE = 500  # characters kept with each name
_QUOTATION = re.compile(r'«[^«»]*+»|“[^“”]*+”|(?<!\w)"[^"]*+"')
_NUMBERED_HEADING = re.compile(r"#[ \t]([^\n\d#]*+#?\d.*)")
_NUMBERED_LABEL = re.compile(
    r"\n[-*+>_\[ \t]*+((?:[^\W\d]{2,9}+[.,]? ){0,2}\d(?:\d{3}[-_./]?\d\d[-_./]?\d\d|[^\n:–—|]{0,30}?"
    r"(?=[:–—|]| - |$)))",
    re.MULTILINE,
)
_ENDS = 10  # dated lines read at each end of a log, where its latest entry is
_TIME_BLOCK = re.compile(r"\d\d?[:.]\d\d\b")  # how Day Planner's tasks open
_DECODED_TWICE = re.compile(r"[A-Za-z](?:Ã[©¨ª§´®»¢¼¶¤±]|â€™)")  # é or ’ that another program has garbled
_to_json = json.JSONEncoder(ensure_ascii=False).encode
_RECENT = timedelta(days=45)


def extract(note: Note, modified: float, recogniser: Recogniser, *, is_own: bool) -> Extract | None:
    """None for a drawing. A page of ObsiGate's own is of no kind."""
    if "excalidraw-plugin" in note.properties:
        return None
    outside = "".join(note.outside).strip()
    text = private_text(outside)
    # Most notes hold nothing to hide, and then neither do their parts.
    mask: Mask = str if text == outside else private_text
    properties, signs = private_value(note.properties), Signs(note)
    found = Recognised() if is_own else recogniser.recognise(signs)
    listed = list(note.attendance(recogniser.attendee_keys)) if found.day or found.kind == "meeting" else []
    in_lists = {entry.line for entry in listed}
    # A box before an attendee's name is nothing to do.
    tasks = [_as_planned(task, found) for task in note.tasks if task.is_note or task.line not in in_lists]
    saved = datetime.fromtimestamp(max(modified, 0), note.settings.zone).date()
    last_entry = None if found.day else _last_entry(note, saved)
    if found.day and found.kind != "weekly":
        mentions = [*_attendees(listed, found.day), *_mentions(note, properties, found.day, in_lists, mask)]
    else:
        is_log = found.kind and (found.day or last_entry)
        mentions = _dated_sections(note, found, saved, mask) if is_log else []
    note_row = (
        *(found.kind, not is_own and recogniser.todo.is_todo(signs), _iso(found.day)),
        *(_to_json(properties), " ".join(private_value(_tags(note))), _fields(note)),
        *(found.start and found.start.isoformat(), _iso(last_entry)),
        *(text != outside or properties != note.properties, found.resembles),
        *(found.project_folder, found.project_rank, found.inactive),
    )
    rows: dict[str, list[Row]] = {
        "notes": [note_row],
        "texts": [(private_text(note.name), legible("\n".join([*texts(properties), text])))],
        "blocks": [(name,) for name in note.blocks],
        "tasks": [_task(task, private_text if task.is_note else mask) for task in tasks],
        "task_keys": list({row for task in tasks for row in _task_keys(task)}),
        "mentions": mentions,
    }
    return Extract(digest_of(note), rows, found.project_folder, note.problems + _garbled(note))


def _garbled(note: Note) -> list[Problem]:
    """Warn of accents decoded twice, unless the note also has proper ones: it may explain encodings."""
    found = not note.body.isascii() and "é" not in note.body and _DECODED_TWICE.search(note.body)
    line = found and note.body.count("\n", 0, found.start()) + 1
    return [Problem("vault.garbled", path=note.path, line=line)] if found else []


def _as_planned(task: Task, found: Recognised) -> Task:
    """In a daily note, a task that opens with a time is scheduled for that day."""
    is_planned = found.kind == "daily" and not task.scheduled and _TIME_BLOCK.match(task.description)
    return replace(task, scheduled=found.day) if is_planned else task


def _tags(note: Note) -> list[str]:
    """Parsing every tagged note would double a first pass, so one in indented code may slip in."""
    in_text = find_tags(visible(note.body)) if note.possible_tags else []
    return list(dict.fromkeys(note.property_tags + in_text))


def _iso(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _task(task: Task, mask: Mask) -> Row:
    dates = (task.due, task.scheduled, task.start, task.created, task.completed, task.reminder)
    return (
        *(task.line, task.status, mask(task.text), mask(task.description), mask(task.raw)),
        *(task.open, task.done, task.tracked, *map(_iso, dates)),
        *(task.recurring, " ".join(map(mask, task.tags)), task.block_id, task.is_note),
    )


def _task_keys(task: Task) -> Iterator[Row]:
    text = visible(private_text(task.text if task.is_note else task.description))
    for tag in task.tags:
        yield task.line, "tag", fold(private_text(tag)), ""
    for key in mention_keys(text):
        yield task.line, "name", key, ""
    for link in find_links(text):
        if not link.web:
            yield task.line, "link", caseless(link.name), link.target.partition("#")[0].strip()


def _fields(note: Note) -> str | None:
    if not note.fields:
        return None
    on_tasks = {task.line for task in note.tasks}
    return _to_json(private_value({key: value for key, value, line in note.fields if line not in on_tasks}))


def _named_in(line: str) -> list[tuple[str, str]]:
    has_quotes = "«" in line or "“" in line or '"' in line
    return [
        (key, sentence[:_MAX_SENTENCE])
        for sentence in sentences.split(line)
        for key in mention_keys(_QUOTATION.sub("…", sentence) if has_quotes else sentence)
    ]


def _attendees(listed: list[Listed], day: date) -> Iterator[Row]:
    for entry in listed:
        sentence = private_text(entry.text)[:_MAX_SENTENCE]
        for written in attendance.split(entry, lambda name: False):
            link = whole_link(name := attendance.bare(written))
            key = name_key(private_text(link.name) if link else name or name_in_address(written.strip("<")))
            yield from [(key, entry.line, day.isoformat(), sentence, True)] if key else []


def _mentions(note: Note, properties: dict[str, Any], day: date, skipped: set[int], mask: Mask) -> list[Row]:
    passages = [(line, text, day, False) for line, text in note.narrative]
    passages += [
        (task.line, visible(task.description), task.completed or day, True)
        for task in note.tasks
        if task.done
    ]
    rows: list[Row] = [
        (key, line, when.isoformat(), sentence, happened)
        for first, passage, when, happened in passages
        for line, text in enumerate(mask(passage).split("\n"), first)
        for key, sentence in _named_in(text)
    ]
    title = private_text(note.name)
    rows += [(key, 1, day.isoformat(), title, False) for key in mention_keys(title)]
    for name, value in properties.items():
        for text in texts(value):
            keys = {name_key(link.name) for link in find_links(text)} - {""}
            rows += [
                (key, note.property_line(name), day.isoformat(), text[:_MAX_SENTENCE], False) for key in keys
            ]
    return [row for row in rows if row[1] not in skipped or row[3] == title]


def _last_entry(note: Note, saved: date) -> date | None:
    """The latest day that heads a line or a section. Indexed, so that finding recent logs opens no note."""
    headings, lines = _NUMBERED_HEADING.findall(note.body), _NUMBERED_LABEL.findall("\n" + note.body)
    ends = (each for found in (headings, lines) for each in {*found[:_ENDS], *found[-_ENDS:]})
    return max(filter(None, (day_in(each, note.settings, saved) for each in ends)), default=None)


def _dated_sections(note: Note, found: Recognised, saved: date, mask: Mask) -> list[Row]:
    """The names under the dated headings of a log. In a person's note, each such section is about them."""

    def day_of(heading: str) -> date | None:
        # Without its year, a heading could be years old: it counts only if that would make it recent.
        near = found.day or saved
        day = day_in(heading, note.settings, near)
        return day if day and (abs(near - day) <= _RECENT or day_in(heading, note.settings)) else None

    if not any(map(day_of, _NUMBERED_HEADING.findall(note.body))):
        return []
    headings = {heading.line: heading for heading in note.headings}
    person = mention_keys(f"[[{private_text(note.name)}]]") if found.kind == "person" else set()
    rows: list[Row] = []
    day, level, unmet = None, 0, set[str]()
    for first, passage in note.narrative:
        if heading := headings.get(first):
            if dated := day_of(heading.text):
                day, level, unmet = dated, heading.level, person
            elif heading.level <= level:
                day = None
        elif day:
            lines = mask(passage).split("\n")
            rows += [(key, first, day.isoformat(), lines[0][:_MAX_SENTENCE], True) for key in unmet]
            unmet = set()
            for line, text in enumerate(lines, first):
                rows += [(key, line, day.isoformat(), sentence, False) for key, sentence in _named_in(text)]
    return rows
