"""One of the user's tasks as a box on a page of ours. Ticking it there ticks it in its note."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import ClassVar

from obsigate.base.errors import Problem
from obsigate.blocks import NO, OPEN, YES, Answer, Item
from obsigate.core import edits
from obsigate.core.cards.wording import cited
from obsigate.core.parts import Subject
from obsigate.core.workspace import Workspace
from obsigate.features.tasks import lines
from obsigate.store import new_id
from obsigate.vault.index import IndexedTask

KEPT = timedelta(days=30)
_NAME = "task"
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


def mirror(ws: Workspace, task: IndexedTask, path: str) -> Item:
    """The item for a task on the page at `path`. It has the same id from pass to pass."""
    table = ws.store[MirroredTask]
    alike = table.where(
        "description = ? ORDER BY path != ?, due IS NOT ?", task.description, task.path, task.due
    )
    found = ((row, _task(ws, row)) for row in alike)
    known = next((row for row, its in found if its and (its.path, its.due) == (task.path, task.due)), None)
    id, mark = (known.id, known.mark) if known else (new_id(), "")
    if (row := MirroredTask(id, task.path, task.description, task.due, mark, ws.today)) != known:
        table.put(row)
    return _item(ws, row, task, path)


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
    item = Item(row.id, _NAME, text, mirror=True, words=row.description)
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
    if not (task and lines.complete(ws, task, done=mark == YES)):
        raise Problem("tasks.not_in_note", note=row.path, task=row.description)
    ws.store[MirroredTask].put(replace(row, path=task.path, mark=mark))


SUBJECT = Subject(_NAME, mirrored, _answer)
