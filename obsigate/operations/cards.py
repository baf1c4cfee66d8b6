"""Listing cards, and answering them."""

from dataclasses import dataclass
from datetime import date
from typing import Self

from obsigate.core import cards
from obsigate.core.cards import Card
from obsigate.core.cards.queue import SOONEST_FIRST
from obsigate.core.workspace import Workspace
from obsigate.engine.engine import Engine
from obsigate.operations import view_of


@dataclass(frozen=True)
class OriginView:
    type: str
    ref: str | None
    line: int | None
    quote: str | None


@dataclass(frozen=True)
class OptionView:
    id: str
    label: str


@dataclass(frozen=True)
class CardView:
    id: str
    kind: str
    status: str
    text: str
    direction: str | None
    person: str | None
    due: date | None
    result_id: str | None
    origin: OriginView
    options: list[OptionView]
    guess: str | None  # of a `maybe`: the kind of card that a tick takes it for

    @classmethod
    def of(cls, ws: Workspace, card: Card) -> Self:
        return view_of(
            cls,
            card,
            kind="maybe" if card.maybe else card.kind,
            result_id=card.result_id if card.status == "approved" else None,
            origin=view_of(OriginView, card.origin),
            options=[view_of(OptionView, option) for option in cards.options_of(ws, card)],
            guess=card.asks_for if card.maybe else None,
        )


def list_cards(engine: Engine, *, everything: bool = False) -> list[CardView]:
    """Every pending card, shown or not, due soonest first. Insights have their own list."""
    ws = engine.read()
    found = ws.store[Card].where(
        f"kind != 'insight' AND id != ? AND reason IS NOT ? AND (? OR status = 'pending') {SOONEST_FIRST}",
        cards.LEFT_OUT,
        cards.REPEAT,
        everything,
    )
    return [CardView.of(ws, card) for card in found]


def approve(engine: Engine, id: str) -> CardView:
    """`id` is a card's, or that of one of its options."""
    with engine.change() as ws:
        card = cards.approve(ws, *cards.find(ws, id))
    return _after_the_pass(engine, card)


def reject(engine: Engine, id: str) -> CardView:
    with engine.change() as ws:
        card = cards.reject(ws, cards.find(ws, id)[0])
    return _after_the_pass(engine, card)


def undo(engine: Engine, id: str) -> CardView:
    with engine.change() as ws:
        card = cards.undo(ws, cards.find(ws, id)[0])
    return _after_the_pass(engine, card)


def _after_the_pass(engine: Engine, card: Card) -> CardView:
    return CardView.of(engine.ws, engine.ws.store[Card].get(card.id) or card)
