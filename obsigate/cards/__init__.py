"""The one queue of questions to the user: proposing, deciding, undoing, and remembering refusals."""

from obsigate.cards.card import Card, Origin, draft
from obsigate.cards.decisions import approve, expire, find, record, reject, save, undo
from obsigate.cards.kinds import CardKind, Event, Observer, kind_of
from obsigate.cards.proposals import propose, reconcile

__all__ = [
    "Card",
    "CardKind",
    "Event",
    "Observer",
    "Origin",
    "approve",
    "draft",
    "expire",
    "find",
    "kind_of",
    "propose",
    "reconcile",
    "record",
    "reject",
    "save",
    "undo",
]
