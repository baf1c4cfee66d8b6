"""Following the inbox's lines, with a card for each thing that they ask."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from obsigate import people
from obsigate.cards import Card, reconcile
from obsigate.errors import Problem
from obsigate.inbox import asks, lines
from obsigate.inbox.items import BLOCK, InboxItem, decided_ids, origin_of, present
from obsigate.store import digest
from obsigate.vault.escape import inert
from obsigate.workspace import Workspace, edits

_OPEN_BOX = re.compile(r"^\[ \] ")


def propose(ws: Workspace) -> None:
    path = ws.page_path(BLOCK)
    note = ws.index.note(path)
    stamp = [path, note and note.digest, note and note.modified, _who_is_known(ws), ws.today.isoformat()]
    if ws.store.recall("inbox:read") != stamp:
        with suppress(Problem):  # Unreadable means unchanged, and the page reports it.
            lines.follow(ws, path)
        _update_cards(ws, path)
        ws.store.remember("inbox:read", stamp)


def capture(ws: Workspace, text: str) -> InboxItem:
    """Add a line. The same words twice in a day are one item; on a later day they count as written anew."""
    path, text = ws.page_path(BLOCK), lines.clean(_OPEN_BOX.sub("", lines.BULLET.sub("", text, count=1)))
    propose(ws)
    same = [item for item in present(ws) if lines.fingerprint(item.text) == lines.fingerprint(text)]
    if same and same[-1].first_seen == ws.today:
        return same[-1]
    item = InboxItem(text=text, first_seen=ws.today, written_at=ws.now)
    if same:
        item.line = same[-1].line
        lines.forget(ws, same[-1])
    else:
        edits.append(ws, path, f"- {inert(text)}")
    ws.store[InboxItem].put(item)
    _update_cards(ws, path)
    return ws.store[InboxItem].get(item.id) or item


def _who_is_known(ws: Workspace) -> str:
    return digest(str([people.revision(ws), people.my_names(ws)]))


def _update_cards(ws: Workspace, path: str) -> None:
    known, decided = _who_is_known(ws), decided_ids(ws)
    drafts: dict[object, list[Card]] = {}
    for stored in present(ws):
        item, refusals = replace(stored), list[Problem]()
        if not item.read_with or (item.read_with != known and item.id not in decided):
            item.asks, item.read_with = asks.read(ws, item.text, item.written_at), known
        if (twin := (item.text, item.first_seen)) not in drafts:  # A line that sync has doubled asks once.
            drafts[twin] = _drafts(ws, item, path, refusals)
        for refusal in refusals if item.id not in decided else []:
            if [refusal.key, refusal.fields["name"]] not in stored.refusals:
                ws.warnings.notice(Problem(refusal.key, path=path, **refusal.fields))
        item.refusals = [[each.key, str(each.fields["name"])] for each in refusals]
        if item.id in decided:  # Someone who has left since was there when it was asked.
            item.refusals = [each for each in item.refusals if each in stored.refusals]
        if item != stored:
            ws.store[InboxItem].put(item)
    reconcile(ws, BLOCK, {path: [card for cards in drafts.values() for card in cards]})


def _drafts(ws: Workspace, item: InboxItem, path: str, refusals: list[Problem]) -> list[Card]:
    cards, ranks = list(asks.cards_for(ws, item.asks, origin_of(ws, item, path), refusals)), Counter[str]()
    for card in cards:
        kind = card.data.get("kind", card.kind)  # a choice stands for the card that it holds back
        ranks[kind] += 1
        if kind != "person":
            card.data["item"] = item.id
        # Each line gets its task, however like another. A promise that a daily note also holds is asked once.
        if kind in ("task", "delegation"):
            card.key = f"{BLOCK}:{item.id}:{kind}:{ranks[kind]}"
    return cards
