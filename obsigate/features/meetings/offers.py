"""The `minutes` card, which offers to write up a meeting once its note is quiet, and the `speaker` card."""

import time
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from obsigate.base.errors import Problem
from obsigate.core import cards
from obsigate.core.cards import Card, CardData, CardKind, Event, Observer, Origin
from obsigate.core.cards.card import Option
from obsigate.core.cards.wording import read_back
from obsigate.core.renames import follow_renames
from obsigate.core.workspace import Workspace
from obsigate.features.meetings import minutes
from obsigate.features.meetings.material import DIGEST_FORMAT, SUFFIXES, gather, holds_a_transcript, read
from obsigate.features.meetings.meeting import (
    Content,
    WriteUp,
    find_write_up,
    is_written_up,
    store_minutes,
    with_note,
    write_up_of,
)
from obsigate.language.links import without_links
from obsigate.language.masking import mask
from obsigate.vault.escape import inert
from obsigate.vault.index import IndexedNote, Kind
from obsigate.vault.names import is_note

QUIET_SECONDS = 300
NOT_QUIET_YET = "minutes:waiting"  # the bookmark of the notes to look at again
_KINDS: tuple[Kind, ...] = ("meeting", "daily")


class _Offer(CardData, total=False):
    again: bool
    actions: int  # typed, and with no card until the minutes are written


def offer_minutes(ws: Workspace) -> None:
    waiting = []
    for note in _to_look_at(ws):
        if wait := _wait(ws, note):
            ws.wake_at(ws.now + wait)
            waiting.append(note.path)
            continue
        try:
            _offer(ws, note)
        except Problem as problem:
            if problem.code == "too_long":  # The index reports a note that cannot be read.
                ws.warnings.notice(problem)
    ws.store.remember(NOT_QUIET_YET, waiting)


def _to_look_at(ws: Workspace) -> list[IndexedNote]:
    since, changed = ws.unread_since, ws.changes.changed
    paths = [*ws.store.recall(NOT_QUIET_YET, []), *([] if ws.changes.everything else changed)]
    if ws.new_day or ws.changes.everything or any(map(_may_be_a_transcript, changed)):
        paths += [note.path for kind in _KINDS for note in ws.index.notes(kind, since, ws.today)]
    notes = filter(None, map(ws.index.note, dict.fromkeys(paths)))
    recent = (note for note in notes if note.kind in _KINDS and since <= _day(ws, note) <= ws.today)
    return [note for note in recent if note.kind == "meeting" or _holds_a_meeting(ws, note)]


def _holds_a_meeting(ws: Workspace, day: IndexedNote) -> bool:
    """What is typed in a daily note gets its cards at once, but a transcript waits for its minutes."""
    with suppress(Problem):
        return bool(find_write_up(ws, day.path) or holds_a_transcript(ws, day.path))
    return False


def _may_be_a_transcript(path: str) -> bool:
    return "transcri" in path.lower() if is_note(path) else path.lower().endswith(SUFFIXES)


def _day(ws: Workspace, note: IndexedNote) -> date:
    return note.day or ws.saved_on(note)


def _wait(ws: Workspace, note: IndexedNote) -> timedelta | None:
    """How long until today's meeting has begun and its note has been left alone, in real time."""
    if _day(ws, note) < ws.today:
        return None
    try:
        start = with_note(ws, note.path).start
    except Problem:
        return None
    age = time.time() - note.modified
    typing = QUIET_SECONDS - age if ws.settings.quiet_seconds and age >= -QUIET_SECONDS else 0
    seconds = max(typing, (start - ws.now).total_seconds() if start else 0)
    return timedelta(seconds=seconds + 1) if seconds > 0 else None


def _offer(ws: Workspace, note: IndexedNote) -> None:
    meeting, written = with_note(ws, note.path), write_up_of(ws, note.path)
    material = gather(ws, meeting, note.path)
    for problem in material.problems:
        ws.warnings.notice(problem)
    if written.material and not written.material.startswith(DIGEST_FORMAT):
        # Stored by version 0.1.0, whose digests differ. With no open offer, the notes have not changed.
        if minutes.open_offers(ws, note.path):
            return
        written = ws.store[WriteUp].put(replace(written, material=material.digest))
    if written.material == material.digest:
        minutes.withdraw_offers(ws, note.path)
        if written.was_gone:
            minutes.propose_again(ws, meeting, material)
            ws.store[WriteUp].put(replace(written, was_gone=False))
    elif not material.holds_notes or not (note.kind == "meeting" or written.material or material.is_spoken):
        minutes.withdraw_offers(ws, note.path)
    elif len(material.recordings) < len(written.content.get("recordings", [])) and material.sources[1:]:
        minutes.write_up(ws, note.path)  # They were asked for while a recording had no transcript.
    else:
        data, key = _Offer(again=bool(written.material)), f"minutes:{written.id}:{written.material}"
        text, origin = ws.t(_wording(data), meeting=note.name), Origin("meeting", note.path, day=note.day)
        data["actions"] = 0 if material.is_spoken else minutes.count_unasked(ws, meeting, material)
        offer = cards.propose(ws, cards.draft("minutes", text, origin, key=key, data=data))
        if offer.status == "pending" and offer.data_as(_Offer).get("actions") != data["actions"]:
            ws.store[Card].put(replace(offer, data=data))
        if ws.occasion == "daemon" and material.is_spoken and minutes.open_offers(ws, note.path):
            read(ws, material)  # now, so that the tick does not wait for it


def write_up_as_asked(ws: Workspace, path: str) -> None:
    """For a command, which answers the card if there is one."""
    if offers := minutes.open_offers(ws, path):
        cards.approve(ws, offers[0], reason="command")
    else:
        minutes.write_up(ws, path)


def follow_notes(ws: Workspace) -> None:
    """Withdraw the cards of a deleted meeting note, unless its minutes are found under another name."""
    for path in set(ws.changes.removed) - ws.changes.renamed.keys():
        written = find_write_up(ws, path)
        holders = ws.index.holding(written.block) if written else []
        if len(holders) == 1:  # It was renamed and edited at once, so the index saw no rename.
            follow_renames(ws, {path: holders[0]})
        elif written:
            ws.store[WriteUp].put(replace(written, to_show=False, message_to_show=False, was_gone=True))
            minutes.withdraw_offers(ws, path)
            minutes.withdraw_cards(ws, path)


def _wording(data: _Offer) -> str:
    return "meetings.cards.minutes_again" if data.get("again") else "meetings.cards.minutes"


def _approve(ws: Workspace, card: Card) -> str:
    minutes.write_up(ws, card.origin_ref or "")
    return write_up_of(ws, card.origin_ref or "").id


def _undo(ws: Workspace, card: Card) -> bool:
    """An update cannot be taken back. Cards that were answered since stay as they are."""
    if card.data_as(_Offer).get("again") or not card.origin_ref:
        return False
    store_minutes(ws, card.origin_ref, Content(), material="")
    minutes.withdraw_cards(ws, card.origin_ref)
    return True


def _meeting(ws: Workspace, card: Card, path: str) -> str:
    return ws.link(card.origin_ref or "", path)


def _line(ws: Workspace, card: Card, path: str) -> str:
    data = card.data_as(_Offer)
    line, count = ws.t(_wording(data), meeting=_meeting(ws, card, path)), data.get("actions")
    return ws.t("meetings.cards.minutes_actions", line=line, count=count) if count else line


MINUTES = CardKind("minutes", _line, _approve, _undo, result=_meeting)

# Who a voice is. The approved card is the record, and the minutes are written again from it.


def _speaker_line(ws: Workspace, card: Card, path: str) -> str:
    name = inert(card.person) if card.person else "…"
    return ws.t("meetings.cards.speaker", label=inert(card.text), name=name)


def _type_a_name(ws: Workspace, card: Card, line: str) -> bool:
    name = (read_back("meetings.cards.speaker", line) or {}).get("name", "").strip(" .…")
    if name:
        card.person = mask(without_links(name))
        card.data.pop("chosen", None)
        ws.store[Option].delete_where("card_id = ?", card.id)
    return bool(name)


def _require_a_name(ws: Workspace, card: Card) -> None:
    if not (card.person or card.data.get("chosen")):
        raise Problem("meetings.speaker_needed", label=card.text)


def _write_again(ws: Workspace, card: Card, event: Event) -> None:
    path = card.origin_ref or ""
    if card.kind == "speaker" and event in ("approved", "undone") and is_written_up(ws, path):
        with suppress(Problem):
            minutes.write_up(ws, path)


SPEAKER = CardKind("speaker", _speaker_line, _require_a_name, edit=_type_a_name, result=_meeting)
SPEAKER_NAMED = Observer(_write_again)
