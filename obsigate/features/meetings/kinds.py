"""A meeting's own kinds of card: decisions, actions with no owner, and one for all."""

from dataclasses import replace

from obsigate.core import cards
from obsigate.core.cards import GONE, Card, CardData, CardKind, Event, Observer, Origin
from obsigate.core.cards.wording import PlainLine, read_back, with_due
from obsigate.core.workspace import Workspace
from obsigate.features import tasks
from obsigate.features.meetings.meeting import WriteUp, find_write_up
from obsigate.language.text import words
from obsigate.store import digest
from obsigate.vault.escape import inert
from obsigate.vault.index import IndexedTask
from obsigate.vault.names import stem
from obsigate.vault.tasks import task_fields


def of_meeting(ws: Workspace, path: str | None, status: str) -> list[Card]:
    """Its actions and decisions, whoever found them, in the order in which they were proposed."""
    found = ws.store[Card].where("origin_ref = ? AND +status = ? ORDER BY rowid", path, status)
    return [
        card for card in found if card.asks_for in ("task", "commitment", "delegation", "clarify", "decision")
    ]


def agreed_in(ws: Workspace, path: str) -> list[Card]:
    """Its approved cards, and those that only repeat what was approved elsewhere."""
    repeats = [card for card in of_meeting(ws, path, "expired") if card.reason == cards.REPEAT]
    firsts = filter(None, (ws.store[Card].get(card.data.get("repeats")) for card in repeats))
    return [*of_meeting(ws, path, "approved"), *(card for card in firsts if card.status == "approved")]


def _link_to_source(ws: Workspace, card: Card, path: str) -> str | None:
    return ws.link(card.origin_ref, path) if card.origin_ref else None


# Decisions. Once approved, the card itself is the record.


def recorded_decisions(ws: Workspace, path: str | None = None) -> list[Card]:
    """Newest first: all of them, or those of one meeting."""
    where = "status = 'approved' AND kind = 'decision'" + (" AND origin_ref = ?" if path else "")
    return ws.store[Card].where(f"{where} ORDER BY origin_day DESC, rowid", *filter(None, [path]))


def _edit_decision(ws: Workspace, card: Card, line: str) -> bool:
    card.text = (read_back("meetings.cards.decision", line) or {"text": line})["text"]
    return bool(card.text)


DECISION = CardKind(
    "decision",
    lambda ws, card, path: ws.t("meetings.cards.decision", text=inert(card.text)),
    approve=lambda ws, card: card.id,
    edit=_edit_decision,
    result=_link_to_source,
    forms=("meetings.cards.decision",),
)

# Actions with no owner

_UNOWNED = PlainLine("meetings.cards.clarify")


def _clarify(ws: Workspace, card: Card) -> str:
    text = ws.t("meetings.cards.clarify", text=card.text)
    return tasks.add(ws, card, text, due=card.due, note=card.data.get("note"))


def _link_to_task(ws: Workspace, card: Card, path: str) -> str | None:
    return tasks.link_to_result(ws, card, path) or _link_to_source(ws, card, path)


CLARIFY = CardKind(
    "clarify",
    _UNOWNED.line,
    _clarify,
    undo=tasks.take_back,
    edit=_UNOWNED.edit,
    details=lambda ws, card, path: (
        ["- " + ws.t("meetings.cards.clarify_hint")] if card.status == "pending" else []
    ),
    result=_link_to_task,
    forms=("meetings.cards.clarify",),
)

# A task that is a checkbox of the meeting's note already: a tick only gives it its date.


class _Checkbox(CardData, total=False):
    added: str  # to the user's line


def _checkbox(ws: Workspace, card: Card) -> IndexedTask | None:
    """The user's own line, when writing the task would only put a second one in the same note."""
    if card.edited or card.data.get("note") != card.origin_ref:
        return None
    wanted = set(words(card.origin_quote or ""))
    found = ws.index.tasks(path=card.origin_ref, all_checkboxes=True)
    return next((task for task in found if wanted <= set(words(task.raw))), None)


def _date_checkbox(ws: Workspace, card: Card) -> str | None:
    task = _checkbox(ws, card)
    if task is None or (card.due and (task.due or task.block_id) and task.due != card.due):
        return tasks.TASK.approve(ws, card)
    if card.due and not task.due:
        fields = task_fields(replace(ws.vault.settings, global_filter=""), card.due)
        card.data_as(_Checkbox)["added"] = added = f" {fields.strip()}"
        tasks.rewrite(ws, task, lambda line: line + added)
    return None


def _undate_checkbox(ws: Workspace, card: Card) -> bool:
    if (added := card.data_as(_Checkbox).pop("added", None)) and (task := _checkbox(ws, card)):
        tasks.rewrite(ws, task, lambda line: line.removesuffix(added))
    return tasks.take_back(ws, card)


CHECKBOX_TASK = replace(
    tasks.TASK,
    variant="checkbox",
    approve=_date_checkbox,
    undo=_undate_checkbox,
    result=_link_to_task,
    forms=(),
)

# One tick for all of a meeting's sure tasks and decisions. What others owe is never part of it.


class _Together(CardData, total=False):
    ids: list[str]
    approved: list[str]


def offer_together(ws: Workspace, path: str) -> None:
    """When the list of what a tick would approve changes, the card is replaced by a new one."""
    ids = [card.id for card in of_meeting(ws, path, "pending") if _goes_together(card)]
    key = f"together:{digest(' '.join(ids))}"
    for card in _offers(ws, path):
        if card.key != key:
            cards.expire(ws, card, GONE)
    refused = "origin_ref = ? AND +status = 'rejected' AND instr(key, 'together:') = 1"
    if len(ids) > 1 and not ws.store[Card].count(refused, path):
        text = ws.t("meetings.cards.together", meeting=stem(path))
        data = _Together(variant="meeting", ids=ids)
        cards.propose(ws, cards.draft("confirm", text, Origin("meeting", path), key=key, data=data))


def _goes_together(card: Card) -> bool:
    return card.kind in ("task", "decision") and card.is_open and not card.maybe


def _offers(ws: Workspace, path: str | None) -> list[Card]:
    found = ws.store[Card].where("origin_ref = ? AND +kind = 'confirm' AND +status = 'pending'", path)
    return [card for card in found if card.data.get("variant") == "meeting"]


def _listed(ws: Workspace, offer: Card) -> list[Card]:
    """The cards that its tick approved, or would approve."""
    data = offer.data_as(_Together)
    among = "id IN (SELECT value FROM json_each(?)) ORDER BY rowid"
    if offer.status == "approved" and "approved" in data:
        return ws.store[Card].where(among, data["approved"])
    return list(filter(_goes_together, ws.store[Card].where(among, data["ids"])))


def _together_details(ws: Workspace, offer: Card, path: str) -> list[str]:
    # In quotation marks, or deleting one of those cards would look as if its line had moved here.
    lines = (with_due(ws, inert(each.text), each.due) for each in _listed(ws, offer))
    return [f"- {ws.t('cards.quote', quote=line)}" for line in lines]


def _approve_all(ws: Workspace, offer: Card) -> None:
    data = offer.data_as(_Together)
    data.pop("approved", None)
    data["approved"] = [cards.approve(ws, each).id for each in _listed(ws, offer)]


def _undo_all(ws: Workspace, offer: Card) -> bool:
    for each in _listed(ws, offer):
        if each.status == "approved":
            cards.undo(ws, each)
    return True


def _together_line(ws: Workspace, offer: Card, path: str) -> str:
    return ws.t("meetings.cards.together", meeting=_link_to_source(ws, offer, path) or inert(offer.text))


TOGETHER = CardKind(
    "confirm", _together_line, _approve_all, _undo_all, details=_together_details, variant="meeting"
)


def _notice(ws: Workspace, card: Card, event: Event) -> None:
    """An answer updates the follow-up message, and may leave the card for all with nothing to approve."""
    if card.origin_type != "meeting" or card.key or not (written := find_write_up(ws, card.origin_ref)):
        return
    if event in ("approved", "undone"):
        ws.store[WriteUp].put(replace(written, message_to_show=True))
    for offer in _offers(ws, card.origin_ref) if event in ("approved", "rejected", "expired") else []:
        if not _listed(ws, offer):
            cards.expire(ws, offer, GONE)


ANSWERS = Observer(_notice)
