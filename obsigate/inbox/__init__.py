"""Inbox.md: every line that the user writes there is an item, and what an item asks for becomes a card."""

from obsigate.inbox.asks import drafts
from obsigate.inbox.intake import capture, receive_voice, suggest
from obsigate.inbox.items import InboxItem, cards_of, present, questions, unsorted, untriaged
from obsigate.inbox.page import Remarks

__all__ = [
    "InboxItem",
    "Remarks",
    "capture",
    "cards_of",
    "drafts",
    "present",
    "questions",
    "receive_voice",
    "suggest",
    "unsorted",
    "untriaged",
]
