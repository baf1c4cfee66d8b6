"""Approving cards without asking, once the user has approved many alike in a row and has agreed to it.

That agreement, or grant, is an approved `trust` card. It covers one scope: adding the user's own tasks, or
closing them. A single undo ends it.
"""

from dataclasses import replace
from datetime import timedelta

from obsigate.blocks import Item
from obsigate.core import cards
from obsigate.core.cards import Card, CardData, CardKind, Event, Observer, Origin
from obsigate.core.cards.card import TRUSTED
from obsigate.core.cards.queue import item
from obsigate.core.parts import ControlSection, Step, View
from obsigate.core.workspace import Feature, Workspace
from obsigate.store import new_id

APPROVALS_IN_A_ROW = 20
STILL_TYPING = timedelta(minutes=1)
# What a mail, a recording or another program says always waits for the user.
_OWN_WORDS = ("inbox", "note", "consolidation", "meeting")


class _Grant(CardData, total=False):
    scope: str


def scope_of(card: Card) -> str | None:
    if card.maybe or card.origin_type not in _OWN_WORDS:
        return None
    if card.kind == "confirm" and card.data.get("variant") == "close" and "task" in card.data:
        return "closing"
    return "task" if card.kind == "task" and card.person is None else None


def notice(ws: Workspace, card: Card, event: Event) -> None:
    scope = scope_of(card)
    if scope is None:
        return
    if event == "proposed" and _grant(ws, scope):
        ws.store.remember("trust:waiting", [*ws.store.recall("trust:waiting", []), card.id])
    elif event == "undone":
        _end(ws, scope)
    elif event == "rejected" or (event == "approved" and card.edited):
        _start_again(ws, scope)
    elif event == "approved" and card.reason is None:
        _count(ws, scope, card)


def apply(ws: Workspace) -> None:
    waiting = []
    for id in ws.store.recall("trust:waiting", []):
        card = ws.store[Card].get(id)
        if not (card and card.is_open and not card.edited and _grant(ws, scope_of(card))):
            continue
        if ws.occasion == "daemon" and ws.now < (ready := card.created_at + STILL_TYPING):
            waiting.append(id)
            ws.wake_at(ready)
        else:
            with ws.warnings.guard("trust"):
                cards.approve(ws, card, reason=TRUSTED)
    ws.store.remember("trust:waiting", waiting)


def items(ws: Workspace, view: View) -> list[Item]:
    """Each grant stays in the control center, where unticking it ends it."""
    granted = ws.store[Card].where("status = 'approved' AND kind = 'trust'")
    ended = [card for id in view.shown if (card := ws.store[Card].get(id)) and card.kind == "trust"]
    listed = {card.id: card for card in (*ended, *granted)}.values()
    return [replace(item(ws, card, view.path), pinned=card.status == "approved") for card in listed]


def _offers(ws: Workspace, scope: str | None, *statuses: str) -> list[Card]:
    return ws.store[Card].where(
        "status IN (SELECT value FROM json_each(?)) AND kind = 'trust' AND json_extract(data, '$.scope') = ?",
        *(list(statuses), scope),
    )


def _grant(ws: Workspace, scope: str | None) -> Card | None:
    return next(iter(_offers(ws, scope, "approved")), None)


def _count(ws: Workspace, scope: str, card: Card) -> None:
    run = [*ws.store.recall(f"trust:{scope}", []), card.id][-APPROVALS_IN_A_ROW:]
    ws.store.remember(f"trust:{scope}", run)
    # Counted anew each time, as a card can be corrected after its tick.
    unedited = ws.store[Card].count("id IN (SELECT value FROM json_each(?)) AND NOT edited", run)
    if unedited == APPROVALS_IN_A_ROW and not _offers(ws, scope, "pending", "approved", "rejected"):
        ws.store.remember(f"trust:{scope}", [])
        text = ws.t(f"trust.offer_{scope}")
        cards.propose(ws, cards.draft("trust", text, Origin("trust"), key=new_id(), data=_Grant(scope=scope)))


def _start_again(ws: Workspace, scope: str) -> None:
    ws.store.remember(f"trust:{scope}", [])
    for offer in _offers(ws, scope, "pending"):
        cards.expire(ws, offer, "broken")


def _end(ws: Workspace, scope: str) -> None:
    for grant in _offers(ws, scope, "approved"):
        cards.undo(ws, grant)
    _start_again(ws, scope)


TRUST = CardKind(
    "trust",
    lambda ws, card, path: ws.t(f"trust.offer_{card.data_as(_Grant)['scope']}"),
    approve=lambda ws, card: None,
    details=lambda ws, card, path: ["- " + ws.t("trust.terms", count=APPROVALS_IN_A_ROW)],
)


FEATURE = Feature(
    TRUST,
    Observer(notice),
    Step("trusted cards", apply),
    ControlSection("trust.title", lambda ws, path: [], items),
)
