"""Turning the lines of the inbox into cards, and adding captures and voice notes to it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from textwrap import shorten

from obsigate.base.errors import BadUsage, NotFound, Problem
from obsigate.core import edits
from obsigate.core.cards import Card, Origin, draft, reconcile
from obsigate.core.cards.wording import folded_transcript
from obsigate.core.workspace import Workspace
from obsigate.features import findings, people
from obsigate.features.inbox.items import (
    BLOCK,
    BULLET,
    DETECTOR,
    Ask,
    InboxItem,
    clean,
    decided_ids,
    fingerprint,
    follow_lines,
    forget,
    origin_of,
    present,
)
from obsigate.language import reader
from obsigate.language.masking import find_contacts
from obsigate.language.reader import Finding
from obsigate.store import digest
from obsigate.vault.escape import as_typed, harmless, inert, with_tags

LONGEST_ON_A_CARD = 5000  # of a transcript; the inbox has all of it
_RULES = 2  # Raise it to have undecided lines read again after an upgrade.


def propose(ws: Workspace) -> None:
    path = ws.page_path(BLOCK)
    note = ws.index.note(path)
    stamp = [path, note and note.digest, note and note.modified, _who_is_known(ws), ws.today.isoformat()]
    if ws.store.recall("inbox:read") != stamp:
        with suppress(Problem):  # Unreadable means unchanged, and the page reports it.
            follow_lines(ws, path)
        update_cards(ws, path)
        ws.store.remember("inbox:read", stamp)


def update_cards(ws: Workspace, path: str) -> None:
    """A line is read again when the known people change, unless the user has answered one of its cards."""
    known, decided = _who_is_known(ws), decided_ids(ws)
    drafts: dict[object, list[Card]] = {}
    for stored in present(ws):
        item, refusals = replace(stored), list[Problem]()
        if not item.read_with or (item.read_with != known and item.id not in decided):
            item.asks, item.read_with = as_asks(ws, item, _read(ws, item)), known
        if (twin := (item.text, item.first_seen)) not in drafts:  # Sync may have doubled a line.
            drafts[twin] = _drafts(ws, item, path, refusals)
        for refusal in refusals if item.id not in decided else []:
            if [refusal.key, refusal.fields["name"]] not in stored.refusals:
                ws.warnings.notice(Problem(refusal.key, path=path, **refusal.fields))
        item.refusals = [[each.key, str(each.fields["name"])] for each in refusals]
        if item.id in decided:  # No new refusal for someone who became inactive after the answer.
            item.refusals = [each for each in item.refusals if each in stored.refusals]
        if item != stored:
            ws.store[InboxItem].put(item)
    reconcile(ws, DETECTOR, {path: [card for cards in drafts.values() for card in cards]})


def as_asks(ws: Workspace, item: InboxItem, found: Sequence[Finding]) -> list[Ask]:
    written, asks = item.written_at.astimezone(ws.clock.zone), list[Ask]()
    for finding in found:
        origin = Origin(BLOCK, quote=finding.quote, day=written.date())
        is_question = finding.act == "question"
        drafts = findings.drafts_for(ws, finding, origin, written=written)
        asks += map(_ask, [draft("question", finding.what, origin)] if is_question else drafts)
    return asks


def address(ws: Workspace, card: Card) -> Card:
    """Resolve a delegation's person, or make it a `choice`. Raises if nobody of that name can take it."""
    written = card.person or ""
    found = people.matches(ws, written, card.origin_ref or "")
    able = {person.id for person in found if person.active and not person.frozen}
    if not found:
        raise NotFound("inbox.unknown_person", name=people.as_name(written))
    if not able:
        raise BadUsage(
            "inbox.frozen_person" if found[0].frozen else "inbox.inactive_person", name=found[0].name
        )
    (addressed,) = people.attach(ws, replace(card, direction="on_me_doit"))
    if "options" in addressed.data:
        addressed.data["options"] = [option for option in addressed.data["options"] if option[1] in able]
    return addressed


def _who_is_known(ws: Workspace) -> str:
    return digest(str([_RULES, people.revision(ws), people.my_names(ws)]))


def _read(ws: Workspace, item: InboxItem) -> list[Finding]:
    return reader.read(
        item.words, replace(findings.context(ws), genre="inbox", day=ws.day_of(item.written_at))
    )


def _ask(card: Card) -> Ask:
    return {
        "kind": card.kind,
        "action": card.text,
        "quote": card.origin_quote,
        "person": card.person,
        "direction": card.direction,
        "due": card.due.isoformat() if card.due else None,
        "time": card.data.get("time"),
        "two_readings": card.data.get("two_readings"),
        "repeat": card.data.get("repeat"),
        "maybe": card.maybe,
    }


def _drafts(ws: Workspace, item: InboxItem, path: str, refusals: list[Problem]) -> list[Card]:
    is_read = any(not ask.get("maybe") for ask in item.asks)
    asks = item.asks if is_read else item.suggested or item.asks
    cards, ranks = list(_cards(ws, asks, origin_of(ws, item, path), refusals)), Counter[str]()
    for card in (each for each in cards if each.kind != "person"):
        ranks[card.asks_for] += 1
        card.data["item"] = item.id
        if item.transcript:
            card.data["transcript"] = shorten(item.transcript, LONGEST_ON_A_CARD, placeholder="…")
        # With a key, two lines that look alike still get a task each. Promises get no key, so that one
        # which is also in a daily note is asked only once.
        if card.asks_for in ("task", "delegation"):
            card.key = f"{BLOCK}:{item.id}:{card.asks_for}:{ranks[card.asks_for]}"
    return cards


def _cards(ws: Workspace, asks: list[Ask], origin: Origin, refusals: list[Problem]) -> Iterator[Card]:
    for ask in (each for each in asks if each["kind"] != "question"):
        maybe = ask.get("maybe", False)
        card = draft(
            ask["kind"],
            ask["action"],
            origin if maybe and origin.type != "voice" else replace(origin, quote=ask["quote"]),
            direction=ask["direction"],
            person=ask["person"],
            due=date.fromisoformat(ask["due"]) if ask["due"] else None,
            maybe=maybe,
            data={"two_readings": ask["two_readings"]} if ask["two_readings"] else {},
        )
        if card.kind == "task" or (card.person and people.is_me(ws, card.person)):
            card.data["note"] = findings.note_named_in(ws, card.text, origin.ref or "")
            card.data |= {"time": ask["time"]} if ask["time"] else {}
            card.data |= {"repeat": repeat} if (repeat := ask.get("repeat")) else {}
            yield replace(card, kind="task", person=None, direction=None)
        elif card.kind == "delegation":
            try:
                yield address(ws, card)
            except Problem as refusal:
                refusals.append(refusal)
        else:
            yield from findings.with_people(ws, card)


# A capture or a voice note is added to Inbox.md, and is from then on a line like any other

_OPEN_BOX = re.compile(r"^\[ \] ")


def capture(ws: Workspace, text: str, origin: str | None = None) -> InboxItem:
    """The same words twice in a day are one item. On a later day, their line counts as written anew."""
    typed = _OPEN_BOX.sub("", BULLET.sub("", text, count=1))
    text, line = clean(typed), f"- {with_tags(harmless(typed))}"
    item = InboxItem(text=text, first_seen=ws.today, written_at=ws.now, origin=origin)
    same = _with_words(ws, text)
    if same is None or not _is_written(ws, typed):  # Two lines may differ only in a masked number.
        return _add(ws, item, line)
    if same.first_seen == ws.today:
        return same
    forget(ws, same)
    return _add(ws, replace(item, line=same.line))


def receive_voice(
    ws: Workspace, summary: str, transcript: str, recorded_at: datetime, audio: str | None = None
) -> InboxItem:
    """Dates count from `recorded_at`. `audio` is the recording's path, if it is in the vault."""
    when = f"{recorded_at.astimezone(ws.clock.zone):%Y-%m-%d %H:%M}"
    source = f"{ws.link(audio, ws.page_path(BLOCK))}, {when}" if audio else when
    line = f"🎙️ {inert(summary)} ({source})"
    item = InboxItem(
        text=clean(line),
        first_seen=ws.today,
        written_at=recorded_at,
        transcript=clean(transcript),
    )
    callout = (f"    {each}" for each in folded_transcript(ws, transcript))
    return _with_words(ws, item.text) or _add(ws, item, f"- {line}", *callout)


def suggest(ws: Workspace, item: InboxItem, found: Sequence[Finding]) -> None:
    """Store what a model found in an item, unless the line has changed since."""
    stored = ws.store[InboxItem].get(item.id)
    if stored and stored.words == item.words and (asked := as_asks(ws, stored, found)) != stored.suggested:
        _add(ws, replace(stored, suggested=asked))


def _with_words(ws: Workspace, text: str) -> InboxItem | None:
    propose(ws)
    wanted = fingerprint(text)
    return next((item for item in reversed(present(ws)) if fingerprint(item.text) == wanted), None)


def _is_written(ws: Workspace, typed: str) -> bool:
    path = ws.page_path(BLOCK)
    page = ws.vault.text(path) if ws.vault.file(path).exists() else ""
    return all(contact.value in as_typed(page) for contact in find_contacts(typed))


def _add(ws: Workspace, item: InboxItem, *written: str) -> InboxItem:
    path = ws.page_path(BLOCK)
    if written:
        edits.append(ws, path, *written)
    ws.store[InboxItem].put(item)
    update_cards(ws, path)
    return ws.store[InboxItem].get(item.id) or item
