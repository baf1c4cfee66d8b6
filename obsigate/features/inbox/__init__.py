"""Inbox.md: every line that the user writes there is an item, and what an item asks for becomes a card."""

from obsigate.core.parts import Holds, Page, Step
from obsigate.core.workspace import Feature
from obsigate.features.inbox import asks, items
from obsigate.features.inbox.asks import address, capture, receive_voice, suggest
from obsigate.features.inbox.items import (
    BLOCK,
    DETECTOR,
    VOICE_NOTE,
    InboxItem,
    Remarks,
    cards_of,
    get,
    origin_of,
    present,
    questions,
    untriaged,
)

FEATURE = Feature(
    Step("inbox", asks.propose),
    Page(BLOCK, items.render),
    Holds(
        InboxItem,
        "inbox",
        "id text line first_seen written_at transcript asks suggested gone_at",
        erasure="row",
        spared="gone_at IS NULL",  # the user's own lines, for as long as the inbox holds them
    ),
)
