"""A commitment's life. The store refuses to create one without an approved card."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import ClassVar, Literal

from obsigate.base.errors import NotFound
from obsigate.blocks import bare_id
from obsigate.core.cards import Card
from obsigate.core.cards.queue import SOONEST_FIRST
from obsigate.core.workspace import Workspace
from obsigate.features import people
from obsigate.language.masking import mask
from obsigate.store import new_id
from obsigate.vault.index import IndexedTask

Ending = Literal["done", "dropped"]

TASK_PREFIX = "task:"
_SOURCES = {"mail": "connector", "meeting": "meeting", "consolidation": "consolidation", "command": "manual"}


@dataclass(kw_only=True)
class Commitment:
    TABLE: ClassVar[str] = "commitments"
    id: str = field(default_factory=new_id)
    card_id: str
    direction: str
    person: str
    person_id: str | None
    text: str
    due: date | None
    source: str
    source_ref: str | None
    asked_by: str | None  # of a delegation, for which `person` is responsible
    made_on: date
    status: Literal["open", "done", "dropped", "withdrawn"] = "open"  # withdrawn: its approval was undone
    planning: str = ""  # the Tasks fields that the user added to its line
    reason: str | None = None
    closed_at: datetime | None = None
    later_until: date | None = None
    was_due: date | None = None  # before its date last changed
    moved_on: date | None = None
    tasks: list[str] = field(default_factory=list)  # the words of the user's checkboxes that say the same
    changed: bool = False  # by the user, since its approval
    version: int = 0


def create(ws: Workspace, card: Card) -> str:
    source = _SOURCES.get(card.origin_type, "chat")
    delegated = card.kind == "delegation"
    made = Commitment(
        id=card.data.get("commitment_id") or new_id(),
        card_id=card.id,
        direction="on_me_doit" if delegated else card.direction or "je_dois",
        person=card.person or "",
        person_id=card.person_id,
        text=card.text,
        due=card.due,
        source=source,
        source_ref=card.origin_ref or (None if source == "manual" else card.origin_type),
        asked_by=card.data.get("asked_by") or ws.settings.me.name or "me" if delegated else None,
        made_on=min(card.origin_day or ws.today, ws.today),
    )
    if withdrawn := ws.store[Commitment].first("card_id = ?", card.id):
        made.id, made.version = withdrawn.id, withdrawn.version
    return save(ws, _with_person(ws, made)).id


def withdraw(ws: Workspace, card: Card) -> bool:
    commitment = ws.store[Commitment].get(card.result_id)
    if commitment and (commitment.changed or commitment.status != "open"):
        return False
    if commitment:
        save(ws, replace(commitment, status="withdrawn"))
    return True


def get(ws: Workspace, id: str | None) -> Commitment | None:
    return ws.store[Commitment].get(id)


def move(ws: Workspace, commitment: Commitment, due: date | None) -> Commitment:
    return commitment if due == commitment.due else save(ws, replace(commitment, due=due, changed=True))


def hand_over(ws: Workspace, commitment: Commitment, name: str | None, person_id: str | None) -> Commitment:
    return save(ws, replace(commitment, person=name or "", person_id=person_id, changed=True))


def add_task(ws: Workspace, commitment: Commitment, task: IndexedTask) -> None:
    """A checkbox of the user's that says the same. It is known by its words."""
    if commitment.status == "open" and task.description not in commitment.tasks:
        commitment.tasks.append(task.description)
        ws.store[Commitment].put(commitment)


def task_key(description: str) -> str:
    """What a card refers to when it only repeats one of the user's tasks."""
    return TASK_PREFIX + description


def with_tasks(ws: Workspace) -> list[Commitment]:
    return ws.store[Commitment].where("status = 'open' AND tasks != '[]'")


def tasks_of(ws: Workspace, commitment: Commitment) -> list[IndexedTask]:
    return [task for words in commitment.tasks for task in ws.index.alike(words, open=True)]


def release_tasks(ws: Workspace) -> Iterator[tuple[Commitment, IndexedTask]]:
    """The checkboxes that are still open although their commitment has just been closed."""
    for closed in ws.store[Commitment].where("tasks != '[]' AND status != 'open'"):
        ws.store[Commitment].put(replace(closed, tasks=[]))
        yield from ((closed, task) for task in tasks_of(ws, closed) if closed.status != "withdrawn")


def find(ws: Workspace, id: str) -> Commitment:
    commitment = ws.store[Commitment].get(bare_id(id))
    if commitment is None or commitment.status == "withdrawn":
        raise NotFound("commitments.unknown_commitment", id=id)
    return commitment


def still_open(ws: Workspace, person_id: str | None = None, *, limit: int = -1) -> list[Commitment]:
    """Overdue first."""
    if person_id:
        return ws.store[Commitment].where(f"person_id = ? AND +status = 'open' {SOONEST_FIRST}", person_id)
    return ws.store[Commitment].where(f"status = 'open' {SOONEST_FIRST} LIMIT ?", limit)


def due_by(ws: Workspace, day: date) -> list[Commitment]:
    """Open, and not put off until later."""
    return ws.store[Commitment].where(
        f"status = 'open' AND later_until IS NULL AND due <= ? {SOONEST_FIRST}", day
    )


def awaited_with_no_date(ws: Workspace, first: date, last: date) -> list[Commitment]:
    """Owed to the user, and promised between those days. Oldest first."""
    condition = "status = 'open' AND direction = 'on_me_doit' AND due IS NULL AND made_on BETWEEN ? AND ?"
    return ws.store[Commitment].where(f"{condition} ORDER BY made_on, rowid", first, last)


def every(ws: Workspace) -> list[Commitment]:
    """Withdrawn ones too."""
    return ws.store[Commitment].where()


def closed_since(ws: Workspace, day: date) -> list[Commitment]:
    condition = "status IN ('done', 'dropped') AND closed_at >= ? ORDER BY closed_at, rowid"
    return ws.store[Commitment].where(condition, ws.at(day))


def with_person(ws: Workspace, person_id: str) -> list[Commitment]:
    """Open or closed."""
    return ws.store[Commitment].where(f"person_id = ? AND +status != 'withdrawn' {SOONEST_FIRST}", person_id)


def close(ws: Workspace, commitment: Commitment, ending: Ending, reason: str | None = None) -> Commitment:
    if commitment.status == ending and reason in (None, commitment.reason):
        return commitment
    closed = replace(
        commitment, status=ending, reason=reason and mask(reason), closed_at=ws.now, later_until=None
    )
    return save(ws, closed)


def closed_on(ws: Workspace, commitment: Commitment) -> date | None:
    return _told_on(ws, commitment, ws.day_of(commitment.closed_at), None) if commitment.closed_at else None


def moved_on(ws: Workspace, commitment: Commitment) -> date | None:
    return _told_on(ws, commitment, commitment.moved_on, commitment.due) if commitment.moved_on else None


def _told_on(ws: Workspace, commitment: Commitment, recorded: date, due: date | None) -> date:
    """The day of the note or mail that told of a change, whose card may have been ticked days later."""
    told = "json_extract(data, '$.item') = ? AND +status = 'approved' AND +due IS ?"
    card = ws.store[Card].first(f"{told} ORDER BY decided_at DESC", commitment.id, due)
    is_its_card = card and card.decided_at and ws.day_of(card.decided_at) == recorded
    return min(card.origin_day or recorded, recorded) if card and is_its_card else recorded


def reopen(ws: Workspace, commitment: Commitment) -> Commitment:
    if commitment.status == "open" and not commitment.later_until:
        return commitment
    return save(ws, replace(commitment, status="open", reason=None, closed_at=None, later_until=None))


def save(ws: Workspace, commitment: Commitment) -> Commitment:
    before = ws.store[Commitment].get(commitment.id)
    if before and before.status == "open" and before.due != commitment.due:
        is_back = before.moved_on is not None and before.was_due == commitment.due
        commitment.was_due, commitment.moved_on = (None, None) if is_back else (before.due, ws.today)
    commitment.version += 1
    return ws.store[Commitment].put(commitment)


def follow(ws: Workspace) -> None:
    """Follow people who were renamed, merged or became known. A tick made before that still counts."""
    table = ws.store[Commitment]
    if ws.store.recall("people:commitments") != people.revision(ws):
        ws.store.remember("people:commitments", people.revision(ws))
        named = ws.store.rows("SELECT DISTINCT person_id, person FROM commitments WHERE person_id NOT NULL")
        changed = [
            id for id, name in named if not (now := people.get(ws, id)) or (now.id, now.name) != (id, name)
        ]
        outdated = "status = 'open' AND person_id IS NULL OR person_id IN (SELECT value FROM json_each(?))"
        for commitment in table.where(outdated, changed):
            table.put(_with_person(ws, commitment))
    for commitment in table.where("status = 'open' AND later_until <= ?", ws.today) if ws.new_day else []:
        reopen(ws, commitment)


def _with_person(ws: Workspace, commitment: Commitment) -> Commitment:
    person = people.get(ws, commitment.person_id)
    found = [person] if person else people.matches(ws, commitment.person)
    if len(found) == 1:
        return replace(commitment, person=found[0].name, person_id=found[0].id)
    return replace(commitment, person_id=None)
