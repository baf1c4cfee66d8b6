"""The cards that close, move or drop an open item. Each shows before and after, and quotes why."""

from dataclasses import replace
from datetime import date

from obsigate.base.errors import Problem
from obsigate.core import cards, edits
from obsigate.core.cards import GONE, Card, CardData, CardKind, Origin
from obsigate.core.cards.wording import split_due, with_due, with_weekday
from obsigate.core.workspace import Workspace
from obsigate.features import commitments, people, tasks
from obsigate.features.changes.items import OpenItem
from obsigate.features.commitments import Commitment
from obsigate.features.people.kinds import rename
from obsigate.language.reader.changes import Outcome
from obsigate.store import digest
from obsigate.vault.escape import inert
from obsigate.vault.index import IndexedTask

DETECTOR = "evidence"
OVERTAKEN = "overtaken"  # the reason of an expiry when a later line, or the user, has said something else
_ARROW = " → "


class Offer(CardData, total=False):
    """A `confirm` card closes its item. A `change` card moves it to its date or person, or drops it."""

    commitment: str
    task: str  # present for a task, which is known by its words
    signal: str
    before: str | None  # the item's date
    giver: list[str | None]  # of a hand-over to the card's person: the name and id of who owed it
    closed: bool | list[str]  # whether the commitment was changed, or the notes in which tasks were


def propose(
    ws: Workspace,
    item: OpenItem,
    act: Outcome,
    origin: Origin,
    due: date | None = None,
    data: Offer | None = None,
    *,
    maybe: bool = False,
    heir: str | None = None,
) -> Card | None:
    """One question at a time about an item, the latest; and the same one only once for each source."""
    owed, task, day = item.commitment, item.task, origin.day or ws.today
    person_id, person = (owed.person_id, owed.person) if owed else (None, None)
    if heir:
        person_id, person = rename(ws, heir, None, None)
    is_idle = due and not heir and (due == item.matter.due or (task and not tasks.can_move(task)))
    if is_idle or (owed and owed.status != "open") or (heir and (not owed or person == owed.person)):
        return None
    kind, asked = "confirm" if act == "done" else "change", about(ws, item)
    for card in (each for each in asked if not each.is_gone):
        is_same = (card.kind, card.due, "giver" in card.data) == (kind, due, bool(heir))
        same_source = card.origin_ref == origin.ref and (origin.ref or card.origin_quote == origin.quote)
        if card.status == "pending" and card.maybe and not maybe and (is_same or not due):
            continue  # A guess gives way to plain words, and never takes the place of a plain ending.
        if card.status == "pending" and maybe and not (card.maybe or card.due):
            return card
        if is_same and (
            card.status == "pending" or (same_source and (due is None or card.origin_day == day))
        ):
            return card
        if card.status in ("pending", "approved") and not _is_later(origin, card, day):
            return card if card.status == "pending" else None
    if due and _was_left(ws, item, due, day, asked):
        return None
    for card in asked:
        cards.expire(ws, card, OVERTAKEN)
    subject = Offer(commitment=owed.id) if owed else Offer(task=item.key, note=task.path if task else None)
    subject |= Offer(item=item.key, before=item.matter.due.isoformat() if item.matter.due else None)
    subject |= Offer(giver=[owed.person, owed.person_id]) if owed and heir else Offer()
    card = cards.draft(
        kind,
        item.matter.text,
        origin,
        direction=owed.direction if owed else None,
        person=person,
        due=due,
        detector=DETECTOR,
        key=f"{'maybe ' * maybe}{act}:{item.key}:{digest(f'{origin.ref or origin.quote} {day} {due}')}",
        maybe=maybe,
        data=subject | (Offer(variant="close") if act == "done" else {}) | (data or {}),
    )
    return cards.propose(ws, replace(card, person_id=person_id))


def about(ws: Workspace, item: OpenItem, ref: str | None = None) -> list[Card]:
    """All that was ever offered for an item, or only from one source."""
    found = "json_extract(data, '$.item') = ? AND +detector = ?"
    return [
        card for card in ws.store[Card].where(found, item.key, DETECTOR) if ref in (None, card.origin_ref)
    ]


def is_in_question(ws: Workspace, thing: Commitment | IndexedTask) -> bool:
    """Whether a card asks to close or change it, so that chasing it would go against the evidence."""
    key = thing.id if isinstance(thing, Commitment) else digest(thing.description)
    asking = "status = 'pending' AND kind IN ('confirm', 'change') AND instr(data, ?)"
    return ws.store[Card].first(asking, f'"{key}"') is not None


def _is_later(origin: Origin, card: Card, day: date) -> bool:
    if card.origin_day != day:
        return day > (card.origin_day or date.min)
    if card.origin_ref == origin.ref:
        return (origin.line or 0) > (card.origin_line or 0)
    return card.status == "approved" and card.kind == "change"


def _was_left(ws: Workspace, item: OpenItem, due: date, day: date, asked: list[Card]) -> bool:
    """Whether a line only gives a date that the user has since moved the item from."""
    owed = item.commitment
    if owed and owed.moved_on and (day < owed.moved_on or (day == owed.moved_on and due == owed.was_due)):
        return not any(each.status == "approved" and each.due == owed.due for each in asked)
    card = item.card
    return bool(card and card.origin_day == day and card.gist.get("due") == due.isoformat())


def pending_from(ws: Workspace, ref: str) -> list[Card]:
    return [card for card in cards.pending_from(ws, [ref]) if card.detector == DETECTOR]


def withdraw_stale(ws: Workspace) -> None:
    """The item was closed or moved some other way."""
    for card in ws.store[Card].where("detector = ? AND status = 'pending'", DETECTOR):
        if any(edits.is_pending(ws, path) for path in _changed_in(card)):
            continue  # An undo must be written before its task reads as it was.
        owed = _commitment(ws, card)
        dates = [each.due for each in ([owed] if owed and owed.status == "open" else _open_tasks(ws, card))]
        if not dates:
            cards.expire(ws, card, GONE)
        elif card.due and _before(card) not in dates:
            cards.expire(ws, card, OVERTAKEN)


def _commitment(ws: Workspace, card: Card) -> Commitment | None:
    return commitments.get(ws, card.data_as(Offer).get("commitment"))


def _before(card: Card) -> date | None:
    return date.fromisoformat(day) if (day := card.data_as(Offer).get("before")) else None


def _open_tasks(ws: Workspace, card: Card) -> list[IndexedTask]:
    """It may have been rolled over to another daily note since."""
    found = [each for each in ws.index.alike(card.text, open=True) if "task" in card.data]
    note = card.data.get("note")
    return [each for each in found if each.path == note] or [each for each in found if each.day or not note]


def _line(ws: Workspace, card: Card, path: str) -> str:
    act = "done" if card.kind == "confirm" else "moved" if card.due else "cancelled"
    person = people.link(ws, card.person_id, card.person, path)
    if giver := card.data_as(Offer).get("giver"):
        before = people.link(ws, giver[1], giver[0], path)
        line = ws.t("changes.handed", text=inert(card.text), before=before, person=person)
        return with_due(ws, line, card.due)
    line = ws.t(f"changes.{act}.{card.direction or 'task'}", text=inert(card.text), person=person)
    before = with_weekday(ws, day) if (day := _before(card)) else ws.t("changes.undated")
    if card.due:
        return f"{line}, {before}{_ARROW}{with_weekday(ws, card.due)}"
    return f"{line} ({ws.t('changes.open')}{_ARROW}{ws.t(f'changes.{act}.after')})"


def _edit(ws: Workspace, card: Card, line: str) -> bool:
    """Only the new date of a move can be corrected."""
    if "giver" in card.data:
        card.due = split_due(ws, line)[1]
        return True
    _, arrow, written = line.rpartition(_ARROW.strip())
    due = split_due(ws, f"…, due {written.strip()}")[1] if arrow and card.due else None
    card.due = due or card.due
    return due is not None


def _approve(ws: Workspace, card: Card) -> str | None:
    data = card.data_as(Offer)
    if "commitment" in data:
        owed = commitments.find(ws, data["commitment"])
        data["closed"] = owed.status == "open"
        if not data["closed"]:
            return None
        if "giver" in data:
            owed = commitments.hand_over(ws, owed, card.person, card.person_id)
        if card.due or "giver" in data:
            return commitments.move(ws, owed, card.due or owed.due).id
        return commitments.close(ws, owed, _ending(card), card.origin_quote).id
    data["closed"] = [task.path for task in _open_tasks(ws, card) if _apply(ws, card, task)]
    if not data["closed"]:
        raise Problem("changes.task_gone", id=card.id)
    return data["task"]


def _ending(card: Card) -> commitments.Ending:
    return "done" if card.kind == "confirm" else "dropped"


def _apply(ws: Workspace, card: Card, task: IndexedTask) -> bool:
    if card.due:
        return tasks.move(ws, task, card.due)
    return tasks.complete(ws, task) if card.kind == "confirm" else tasks.cancel(ws, task)


def _undo(ws: Workspace, card: Card) -> bool:
    """What the user has changed again since stays as they left it."""
    owed = _commitment(ws, card)
    if owed and card.data_as(Offer).get("closed"):
        if (giver := card.data_as(Offer).get("giver")) and owed.person == card.person:
            owed = commitments.hand_over(ws, owed, *giver)
        if card.due is None and not giver and owed.status == _ending(card):
            commitments.reopen(ws, owed)
        elif card.due and owed.due == card.due:
            commitments.move(ws, owed, _before(card))
    for task in (each for each in ws.index.alike(card.text) if each.path in _changed_in(card)):
        if card.due is None and not task.open and task.done == (card.kind == "confirm"):
            tasks.complete(ws, task, done=False)
        elif card.due and task.due == card.due:
            tasks.move(ws, task, _before(card))
    return True


def _changed_in(card: Card) -> list[str]:
    closed = card.data_as(Offer).get("closed")
    return closed if isinstance(closed, list) else []


def _result(ws: Workspace, card: Card, path: str) -> str | None:
    notes = _changed_in(card)
    return ws.link(notes[0], path) if notes else ws.page_link("commitments", path)


CLOSE = CardKind("confirm", _line, _approve, _undo, result=_result, variant="close")
CHANGE = CardKind("change", _line, _approve, _undo, _edit, result=_result)
