from dataclasses import replace

from obsigate.blocks import Block
from obsigate.cards import Card
from obsigate.cards.items import item
from obsigate.insights.kind import still_open
from obsigate.workspace import View, Workspace


def render(ws: Workspace, view: View) -> Block:
    shown = [card for id in view.shown if (card := ws.store[Card].get(id))]
    while shown and shown[-1].status == "expired":  # Its line can go at once, as no checkbox is below it.
        shown.pop()
    waiting = still_open(ws)
    listed = {card.id: card for card in (*waiting, *shown)}.values()
    items = [replace(item(ws, card, view.path), children=()) for card in listed]
    return Block([ws.t("insights.hint")], items, [] if waiting else [ws.t("insights.none")])
