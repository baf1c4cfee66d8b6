"""Inbox.md: every line that the user writes there is an item, and what an item asks for becomes a card."""

from obsigate.inbox.asks import drafts
from obsigate.inbox.items import InboxItem, cards_of, questions, unsorted, untriaged
from obsigate.inbox.proposals import capture

__all__ = ["InboxItem", "capture", "cards_of", "drafts", "questions", "unsorted", "untriaged"]
