"""The user's task lines: adding and changing them, the `task` card, and their boxes on our pages."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from itertools import takewhile
from typing import ClassVar

from obsigate.base.errors import Problem
from obsigate.blocks import NO, OPEN, YES, Answer, Item, bare_id
from obsigate.core import edits
from obsigate.core.cards import Card, CardKind
from obsigate.core.cards.wording import PlainLine, cited
from obsigate.core.parts import Subject
from obsigate.core.workspace import Workspace
from obsigate.language.masking import MARK
from obsigate.store import new_id
from obsigate.vault.escape import inert, with_tags
from obsigate.vault.index import IndexedTask
from obsigate.vault.index.privacy import private_text
from obsigate.vault.note import Note
from obsigate.vault.tasks import WAITING_TAGS, format_task, task_fields, with_status

LOSS_REPORTED = timedelta(days=3)
_DUE = re.compile(r" *(?:[📅📆🗓]\ufe0f? *\d{4}-\d\d-\d\d|[\[(]due:: *\d{4}-\d\d-\d\d[\])])")
_BLOCK_ID = re.compile(r"( \^[\w-]+)$")


@dataclass
class WrittenTask:
    TABLE: ClassVar[str] = "tasks"
    id: str  # the line ends in ^og-<id>
    card_id: str
    path: str
    line: str
    watched: bool = True  # until it is seen closed, or its loss has been reported
    gone_on: date | None = None


def add(
    ws: Workspace,
    card: Card,
    text: str,
    *,
    due: date | None = None,
    reminder: datetime | None = None,
    note: str | None = None,
) -> str:
    """Write an approved card's task at the end of `note`, else of the tasks page. Returns its id."""
    id = new_id()
    words = inert(text) if card.origin_type == "mail" else with_tags(inert(text))
    path = note if note and _takes_tasks(ws, note) else ws.page_path("tasks")
    if MARK in text and card.origin_ref and card.origin_ref != path and ws.index.note(card.origin_ref):
        words += f" ({ws.link(card.origin_ref, path)})"  # where the hidden number or address can be read
    line = format_task(
        ws.vault.settings,
        words,
        due=due,
        reminder=reminder,
        repeat=card.data.get("repeat"),
        block_id=f"og-{id}",
    )
    ws.store[WrittenTask].put(WrittenTask(id, card.id, path, line))
    edits.append(ws, path, line)
    return id


def written_ids(ws: Workspace, paths: list[str] | None = None) -> list[str]:
    """The ids of the tasks that ObsiGate wrote, oldest first: all, or those last seen in these notes."""
    query = "?1 IS NULL OR path IN (SELECT value FROM json_each(?1)) ORDER BY rowid"
    return [each.id for each in ws.store[WrittenTask].where(query, paths)]


def locate(ws: Workspace, id: str | None) -> IndexedTask | None:
    """A task that `add` wrote, wherever the user has moved it."""
    return next(iter(ws.index.tasks(block_id=f"og-{id}", all_checkboxes=True)), None)


def take_back(ws: Workspace, card: Card) -> bool:
    """Remove the task that `add` wrote for a card. False if the user has changed it, and it then stays."""
    written, found = ws.store[WrittenTask].get(card.result_id), locate(ws, card.result_id)
    if written is None:
        return True
    if found and found.raw != written.line:
        return False
    edits.remove(ws, found.path if found else written.path, written.line)
    ws.store[WrittenTask].delete(written.id)
    return True


def link_to_result(ws: Workspace, card: Card, source: str) -> str | None:
    task = locate(ws, card.result_id) or ws.store[WrittenTask].get(card.result_id)
    return ws.link(task.path, source) if task else None


def complete(ws: Workspace, task: IndexedTask, done: bool = True) -> bool:
    if task.is_note and (task.recurring or not task.raw):
        return False
    is_there = _change(ws, task, lambda line: with_status(line, done, ws.vault.settings))
    if is_there:
        _record_done(ws, task, ws.today if done else None)
    return is_there


def cancel(ws: Workspace, task: IndexedTask) -> bool:
    def cancelled(line: str) -> str:
        return re.sub(r"\[x\]|DONE", lambda mark: "[-]" if mark[0] == "[x]" else "CANCELLED", line, count=1)

    return rewrite(ws, task, lambda line: cancelled(with_status(line, True, ws.vault.settings)))


def can_move(task: IndexedTask) -> bool:
    """False for a reminder, and for a date in a plugin's format that we cannot write."""
    return not task.is_note and not task.reminder and (task.due is None or bool(_DUE.search(task.raw)))


def move(ws: Workspace, task: IndexedTask, due: date | None) -> bool:
    def moved(line: str) -> str:
        if field := _DUE.search(line):
            new = field[0].replace(str(task.due), str(due)) if due else ""
            return line[: field.start()] + new + line[field.end() :]
        words, *id = _BLOCK_ID.split(line.rstrip())
        dated = task_fields(replace(ws.vault.settings, global_filter=""), due)
        return f"{words} {dated}{''.join(id)}"

    return can_move(task) and rewrite(ws, task, moved)


def is_unwritten(ws: Workspace, id: str | None) -> bool:
    """Whether a task that `add` gave has yet to reach its note."""
    written = ws.store[WrittenTask].get(id)
    return written is not None and edits.is_pending(ws, written.path)


def rewrite(ws: Workspace, task: IndexedTask, change: Callable[[str], str]) -> bool:
    """Change one of the user's task lines, as they asked. False if there is no such line any more."""
    return not task.is_note and _change(ws, task, change)


def _change(ws: Workspace, task: IndexedTask, change: Callable[[str], str]) -> bool:
    # The index holds the line masked, so the real one is read from the note.
    lines = [each.raw for each in ws.vault.note(task.path).tasks if private_text(each.raw) == task.raw]
    if lines:
        edits.replace_line(ws, task.path, lines[0], change(lines[0]))
    return bool(lines)


def report_losses(ws: Workspace) -> None:
    """Warn of an approved task that has vanished, as after a git checkout.

    It is not written again, since the user may have deleted it on purpose.
    """
    table, touched = ws.store[WrittenTask], [*ws.changes.changed, *ws.changes.removed]
    concerned = "watched AND (gone_on NOT NULL OR path IN (SELECT value FROM json_each(?)))"
    problems = []
    for written in table.where(concerned, touched):
        if edits.is_pending(ws, written.path) or ws.index.is_excluded(written.path):
            continue
        words = Note(written.path, written.line, ws.vault.settings).tasks[0].description
        found = locate(ws, written.id)
        found = found or next(iter(ws.index.tasks(containing=[words], all_checkboxes=True, open=True)), None)
        if found:
            if found.done:
                _record_done(ws, found, ws.today)
            table.put(replace(written, path=found.path, watched=found.open, gone_on=None))
        elif (gone_on := written.gone_on or ws.today) + LOSS_REPORTED > ws.today:
            table.put(replace(written, gone_on=gone_on))
            problems.append(Problem("tasks.gone", path=written.path, task=words, card=written.card_id))
        else:
            table.put(replace(written, watched=False))
    ws.warnings.report("tasks gone", *problems)


def _takes_tasks(ws: Workspace, path: str) -> bool:
    """The Kanban plugin would drop the line from its board, and unclosed code or a comment would hide it."""
    note = ws.index.note(path)
    if note is None or "kanban-plugin" in note.properties:
        return False
    try:
        text = f"{ws.vault.note(path).body}\n\n- [ ] task"
    except Problem:  # The edit waits until the note can be read.
        return True
    return any(task.line > text.count("\n") for task in Note(path, text, ws.vault.settings).tasks)


def awaited(ws: Workspace) -> list[IndexedTask]:
    """The open tasks that are tagged as waiting for someone else."""
    return list(dict.fromkeys(task for tag in WAITING_TAGS for task in ws.index.tasks(open=True, tag=tag)))


def card_of(ws: Workspace, task: IndexedTask) -> Card | None:
    written = ws.store[WrittenTask].get(bare_id(task.block_id)) if task.block_id else None
    return ws.store[Card].get(written.card_id) if written else None


def written_on(ws: Workspace, task: IndexedTask) -> date:
    """The day on which a task was written, at the latest. One carried over counts from its first copy."""
    card = card_of(ws, task)
    if day := task.created or (card and (card.origin_day or ws.day_of(card.created_at))):
        return day
    if task.day is None:
        note = ws.index.note(task.path)
        return ws.saved_on(note) if note else ws.today
    earlier = [each for each in ws.index.copies(task) if each.day and each.day < task.day]
    running = takewhile(lambda each: not each.done, reversed(earlier))
    return min([task.day, *(each.day for each in running if each.day)])


# The card. Its data may hold `note`, `time`, which makes it a reminder, and `repeat`.

_WORDING = PlainLine("tasks.card")
_REPEAT = re.compile(r" ?\(🔁 ?(every [a-zA-Z0-9, ]{1,80})\)$")
_REMINDER = re.compile(r" *\((?:rappel|reminder)\D{0,5}([01]?\d|2[0-3]) ?[:h] ?([0-5]\d)?\)$", re.IGNORECASE)


def _line(ws: Workspace, card: Card, path: str) -> str:
    line = _WORDING.line(ws, card, path)
    if repeat := card.data.get("repeat"):
        line += f" (🔁 {repeat})"  # In brackets, or the Tasks plugin would repeat the card itself.
    return ws.t("tasks.reminder", line=line, time=card.data["time"]) if card.data.get("time") else line


def _edit(ws: Workspace, card: Card, line: str) -> bool:
    card.data.pop("time", None)
    if reminder := _REMINDER.search(line):
        card.data["time"] = f"{int(reminder[1]):02}:{reminder[2] or '00'}"
    line = _REMINDER.sub("", line)
    card.data.pop("repeat", None)
    if repeat := _REPEAT.search(line):
        card.data["repeat"] = repeat[1]
    return _WORDING.edit(ws, card, _REPEAT.sub("", line))


def _details(ws: Workspace, card: Card, path: str) -> list[str]:
    if (note := card.data.get("note")) and note != card.origin_ref:
        return ["- " + ws.t("tasks.goes_to", note=ws.link(note, path))]
    return []


def _approve(ws: Workspace, card: Card) -> str:
    at = card.data.get("time")
    reminder = datetime.combine(card.due, time.fromisoformat(at)) if at and card.due else None
    return add(ws, card, card.text, due=card.due, reminder=reminder, note=card.data.get("note"))


TASK = CardKind(
    "task",
    _line,
    _approve,
    undo=take_back,
    edit=_edit,
    details=_details,
    forms=("tasks.card",),
    result=link_to_result,
)


# One of the user's tasks as a box on a page of ours. Ticking it there ticks it in its note

KEPT = timedelta(days=30)
_MARKS = {"yes": YES, "undo": OPEN}  # Neither a deletion nor [-] decides anything here.


@dataclass
class MirroredTask:
    """The user's line has no id of ours, so it is known by its note and its words."""

    TABLE: ClassVar[str] = "mirrored_tasks"
    id: str
    path: str
    description: str
    due: date | None
    mark: str  # an answer that has yet to reach the note
    shown_on: date
    done_on: date | None = None  # when ObsiGate ticked it or saw it ticked; its line may not say


def mirror(ws: Workspace, task: IndexedTask, path: str) -> Item:
    """The item for a task on the page at `path`. It has the same id from pass to pass."""
    table = ws.store[MirroredTask]
    alike = table.where(
        "description = ? ORDER BY path != ?, due IS NOT ?", task.description, task.path, task.due
    )
    found = ((row, _task(ws, row)) for row in alike)
    known = next((row for row, its in found if its and (its.path, its.due) == (task.path, task.due)), None)
    row = known or MirroredTask(new_id(), task.path, task.description, task.due, "", ws.today)
    row = replace(row, path=task.path, description=task.description, due=task.due, shown_on=ws.today)
    if row != known:
        table.put(row)
    return _item(ws, row, task, path)


def _record_done(ws: Workspace, task: IndexedTask, day: date | None) -> None:
    table = ws.store[MirroredTask]
    row = table.first("description = ? AND path = ? AND due IS ?", task.description, task.path, task.due)
    row = row or MirroredTask(new_id(), task.path, task.description, task.due, "", ws.today)
    table.put(replace(row, shown_on=ws.today, done_on=day))


def done_since(ws: Workspace, day: date) -> dict[IndexedTask, date]:
    """The tasks that were ticked through ObsiGate, or that it wrote, with the day of the tick."""
    found = ((_task(ws, row), row.done_on) for row in ws.store[MirroredTask].where("done_on >= ?", day))
    return {task: done_on for task, done_on in found if task and task.done and done_on}


def mirrored(ws: Workspace, id: str, path: str) -> Item | None:
    """The item with this id, for a line that the page still shows. It is struck out if its task is gone."""
    row = ws.store[MirroredTask].get(id)
    return _item(ws, row, _task(ws, row), path) if row else None


def clear_old_marks(ws: Workspace) -> None:
    """Forget the ticks that have reached their note, and the tasks that no page has shown for a while."""
    for row in ws.store[MirroredTask].where("mark != ''"):
        if not edits.is_pending(ws, row.path):
            ws.store[MirroredTask].put(replace(row, mark=""))
    ws.store[MirroredTask].delete_where("shown_on < ?", ws.trusted_today - KEPT)


def _task(ws: Workspace, row: MirroredTask) -> IndexedTask | None:
    """The line in its note, or its last copy if it was carried over to a later daily note."""
    same = [task for task in ws.index.tasks(path=row.path) if task.description == row.description]
    task = min(same, key=lambda task: (task.due != row.due, not task.open), default=None)
    if not (day := _daily_date(ws, row.path)):
        return task
    is_closed = task and not task.open and task.status != ">"
    if is_closed or task in ws.index.alike(row.description, open=True):
        return task
    later = (each for each in ws.index.alike(row.description) if each.day and each.day > day)
    copies = [each for each in later if _daily_date(ws, each.path)]
    return max(copies, key=lambda each: each.day or day, default=task)


def _daily_date(ws: Workspace, path: str) -> date | None:
    note = ws.index.note(path)
    return note.day if note and note.kind == "daily" else None


def _mark(task: IndexedTask) -> str:
    return OPEN if task.open else YES if task.done else NO


def _item(ws: Workspace, row: MirroredTask, task: IndexedTask | None, path: str) -> Item:
    text = cited(ws, row.description, (task or row).path, path, (task or row).due)
    item = Item(row.id, SUBJECT.name, text, mirror=True, words=row.description)
    if task is None:
        return replace(item, text=f"~~{item.text}~~", mark=None)
    if task.recurring or not task.raw:  # Only its own plugin can write the next occurrence: it gets no box.
        return replace(item, mark=None, pinned=task.open, text=item.text if task.open else f"~~{item.text}~~")
    return replace(item, mark=row.mark or _mark(task))


def _answer(ws: Workspace, id: str, answer: Answer) -> None:
    row, mark = ws.store[MirroredTask].get(id), _MARKS.get(answer)
    if row is None or mark is None:
        return
    task = _task(ws, row)
    if not (task and complete(ws, task, done=mark == YES)):
        raise Problem("tasks.not_in_note", note=row.path, task=row.description)
    ws.store[MirroredTask].put(replace(ws.store[MirroredTask].get(id) or row, path=task.path, mark=mark))


SUBJECT = Subject("task", mirrored, _answer)
