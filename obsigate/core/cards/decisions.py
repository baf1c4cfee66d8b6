"""Finding cards, and deciding on them. Repeating a decision changes nothing."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from obsigate.base.errors import BadUsage, NotFound, Problem
from obsigate.blocks import bare_id
from obsigate.core.cards.card import Card, CardKind, Option, Status, announce, kind_of
from obsigate.core.cards.gist import gist_of
from obsigate.core.cards.wording import read_back
from obsigate.core.workspace import Workspace
from obsigate.language.masking import MARK

LATER = timedelta(weeks=1)


def find(ws: Workspace, id: str) -> tuple[Card, Option | None]:
    """By a card's id or an option's, with or without the `^og-` that pages show."""
    id = bare_id(id)
    option = ws.store[Option].get(id)
    if card := ws.store[Card].get(option.card_id if option else id):
        return card, option
    raise NotFound("cards.unknown_card", id=id)


def among(ws: Workspace, ids: Sequence[str]) -> list[Card]:
    return ws.store[Card].where("id IN (SELECT value FROM json_each(?))", list(ids))


def pending_from(ws: Workspace, refs: Sequence[str]) -> list[Card]:
    return ws.store[Card].where(
        "origin_ref IN (SELECT value FROM json_each(?)) AND +status = 'pending'", list(refs)
    )


def options_of(ws: Workspace, card: Card) -> list[Option]:
    return ws.store[Option].where("card_id = ? ORDER BY rowid", card.id)


def save(ws: Workspace, card: Card) -> Card:
    """Store a new version of a card. A gesture made on an older version no longer counts."""
    card.version += 1
    return ws.store[Card].put(card)


def approve(ws: Workspace, card: Card, option: Option | None = None, *, reason: str | None = None) -> Card:
    if card.status == "approved" and (option is None or option.value == card.data.get("chosen")):
        return card
    if card.status == "expired":
        raise Problem("cards.expired_card", id=card.id)
    if option is None and (options := options_of(ws, card)):
        raise BadUsage("cards.option_needed", options=", ".join(f"{o.id} ({o.label})" for o in options))
    undo(ws, card)
    if option:
        card.data["chosen"] = option.value
    _settle(ws, card, "approved", reason)
    if card.result_id is None:  # It has one if an undo could not remove its earlier result.
        card.result_id = kind_of(ws, card).approve(ws, card)
        ws.store[Card].put(card)
    announce(ws, card, "approved")
    return card


def record(ws: Workspace, card: Card) -> Card:
    """Store a card and approve it at once, for a command that the user typed."""
    card.created_at, card.gist = ws.now, {} if card.key else gist_of(card)
    return approve(ws, ws.store[Card].put(card), reason="command")


def reject(ws: Workspace, card: Card) -> Card:
    if card.status != "rejected":
        undo(ws, card)
        announce(ws, _settle(ws, card, "rejected"), "rejected")
    return card


def postpone(ws: Workspace, card: Card) -> Card:
    undo(ws, card)
    card.later_until = ws.today + LATER
    return save(ws, card)


def expire(ws: Workspace, card: Card, reason: str) -> Card:
    """With the reason `GONE`, the card returns when it is proposed again."""
    if card.status == "pending":
        announce(ws, _settle(ws, card, "expired", reason), "expired")
    return card


def undo(ws: Workspace, card: Card) -> Card:
    """Make the card pending again. It keeps its `reason`, so that observers know how it was decided."""
    if card.is_open or card.status == "expired":
        return card
    if card.status == "rejected" and card.origin_type == "mail" and card.text == MARK:
        raise Problem("cards.expired_card", id=card.id)
    decided = card.status != "pending"
    if card.status == "approved" and kind_of(ws, card).undo(ws, card):
        card.result_id = None
    card.data.pop("chosen", None)
    card.status, card.decided_at, card.later_until = "pending", None, None
    card.created_at, card.shown_on = ws.now, None  # The wait for its expiry starts again.
    save(ws, card)
    if decided:
        announce(ws, card, "undone")
    return card


def edit(ws: Workspace, card: Card, line: str) -> bool:
    """Store the user's version of a card. False if the line cannot be understood as one."""
    kind, edited = kind_of(ws, card), replace(card, data=card.data.copy())
    if card.maybe and (fields := read_back("cards.maybe", line)):
        line = fields["text"]
    if other := _retyped_as(ws, kind, line):
        edited.kind, edited.direction, edited.person, edited.person_id = other.name, None, None, None
    read_line = (other or kind).edit
    if card.status == "expired" or not read_line or not read_line(ws, edited, line):
        return False
    if edited == card:
        return True
    if card.status == "approved":  # The correction came just after the tick.
        if not kind.undo(ws, card):
            return False
        edited.result_id = kind_of(ws, edited).approve(ws, edited)
    if edited.kind != card.kind:
        ws.store[Option].delete_where("card_id = ?", card.id)
    if edited.due != card.due:
        edited.data.pop("two_readings", None)
    edited.edited = True
    save(ws, edited)
    return True


def _retyped_as(ws: Workspace, kind: CardKind, line: str) -> CardKind | None:
    def fits(each: CardKind) -> bool:
        return any(read_back(form, line) for form in each.forms)

    return next(filter(fits, ws.parts(CardKind)), None) if kind.forms and not fits(kind) else None


def _settle(ws: Workspace, card: Card, status: Status, reason: str | None = None) -> Card:
    card.status, card.reason, card.decided_at, card.later_until = status, reason, ws.now, None
    return save(ws, card)
