"""Setting what is open against the notes, the inbox, the mail, a receipt, or what a model has found."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from obsigate.base.errors import Problem
from obsigate.core import cards
from obsigate.core.cards import GONE, Card, CardData, Event, Origin
from obsigate.core.workspace import Workspace
from obsigate.features import commitments, findings, inbox, people, tasks
from obsigate.features.changes import items, offers, repeats
from obsigate.features.changes.items import OpenItem
from obsigate.features.changes.offers import Offer
from obsigate.features.changes.repeats import Told
from obsigate.features.commitments import Commitment
from obsigate.language import reader, sentences
from obsigate.language.links import without_links
from obsigate.language.masking import mask
from obsigate.language.reader import ME, Context, Finding, Segment
from obsigate.language.reader.changes import Change, Outcome, change_of, changes
from obsigate.language.text import words
from obsigate.store import digest
from obsigate.vault.index import IndexedNote

LOOKS_BACK = timedelta(days=30)
MOST_EDITED = 20  # More undated notes than this at once were copied or synced, not typed.
LONGEST_MAIL = 5000  # characters that are read
_NEWS = "changes:cards"  # those proposed or approved since the last pass
_SPARED = "ended"  # the reason of an expiry
_SHOPPING = re.compile(r"courses|achats|shopping|grocer", re.IGNORECASE)


class _Spared(CardData, total=False):
    ended_by: list[str]  # a note's path, and a hash of its sentence


class _Ledger:
    """The items that were open on a day or since, and that some texts may speak of."""

    def __init__(self, ws: Workspace, since: date, texts: Sequence[str]) -> None:
        self._ws = ws
        found = [*items.owed_since(ws, since), *items.tasks_near(ws, texts)] if texts else []
        self.items = {item.matter: item for item in found}
        self.told: list[Told] = []

    def offer(self, found: Iterable[Change], origin: Origin, data: Offer | None = None) -> list[Card]:
        """Only the last word on each item."""
        ws, last = self._ws, dict[reader.Matter, tuple[Change, Origin]]()
        for change in sorted(found, key=lambda each: each.day):
            cited = replace(origin, line=change.line or None, quote=change.quote, day=change.day)
            is_allowed = not people.names_someone_frozen(ws, change.quote)
            if is_allowed and self.items[change.matter].is_older_than(ws, cited):
                earlier = last.get(change.matter, (None,))[0]
                if change.is_sure or not (earlier and earlier.is_sure and earlier.due is None):
                    last[change.matter] = change, cited
                self.told.append(Told(self.items[change.matter], cited, change.due, change.act))
        made = [
            offers.propose(
                ws,
                self.items[matter],
                each.act,
                cited,
                each.due,
                data,
                maybe=not each.is_sure,
                heir=each.heir,
            )
            for matter, (each, cited) in last.items()
        ]
        return [card for card in made if card]


def notice(ws: Workspace, card: Card, event: Event) -> None:
    if card.asks_for in (*items.OPENING, "clarify") and event in ("proposed", "revived", "approved"):
        ws.store.remember(_NEWS, [*ws.store.recall(_NEWS, []), card.id])


def follow(ws: Workspace) -> None:
    """Check edited notes against every open item, and newly approved items against the notes since them."""
    news = cards.among(ws, ws.store.recall(_NEWS, []))
    approved = [item for card in news if card.status == "approved" and (item := items.of_result(ws, card))]
    ws.store.remember(_NEWS, [card.id for card in news if tasks.is_unwritten(ws, card.result_id)])
    edited = _edited(ws)
    notes = edited | _written_after(ws, approved)
    told: list[Told] = []
    is_spared = notes and ws.store[Card].first("reason = ?", _SPARED)
    if is_spared or (notes and (commitments.still_open(ws, limit=1) or ws.index.tasks(open=True, limit=1))):
        for note in sorted(notes.values(), key=lambda note: (note.day or ws.today, note.path)):
            if note.path in edited or _speaks_of(ws, note, approved):
                with suppress(Problem):  # Unreadable means unchanged, and the index has reported it.
                    told += _read_note(ws, note)
    if approved or ws.page_path(inbox.BLOCK) in ws.changes.changed:
        told += _read_inbox(ws)
    for path in ws.changes.removed:
        _withdraw(ws, path, [])
    repeats.follow(ws, news, approved, list(notes), told)
    proposed = [items.of_card(ws, card) for card in news if card.status == "pending" and card.origin_day]
    later = (note for path, note in _written_after(ws, proposed).items() if path not in edited)
    _spare_questions(ws, [*edited.values(), *(note for note in later if _speaks_of(ws, note, proposed))])


# Notes


def _edited(ws: Workspace) -> dict[str, IndexedNote]:
    if ws.changes.everything:
        return _dated(ws, ws.unread_since)
    notes = list(filter(None, map(ws.index.note, ws.changes.changed)))
    undated = [note for note in notes if note.kind in ("person", "project") or (note.kind and not note.day)]
    dated = [note for note in notes if note.day and note.day >= ws.today - LOOKS_BACK]
    return {note.path: note for note in [*dated, *(undated if len(undated) <= MOST_EDITED else [])]}


def _written_after(ws: Workspace, approved: list[OpenItem]) -> dict[str, IndexedNote]:
    days = [item.card.origin_day or ws.today for item in approved if item.card]
    return _dated(ws, max(min(days), ws.today - LOOKS_BACK)) if days else {}


def _dated(ws: Workspace, since: date) -> dict[str, IndexedNote]:
    """A week's note is dated by its Monday."""
    notes = ws.index.notes(None, since - timedelta(days=6), ws.today)
    return {note.path: note for note in notes if note.kind == "weekly" or (note.day or since) >= since}


def _news_in(ws: Workspace, note: IndexedNote) -> tuple[list[Segment], Context]:
    """Each line with its day. Of checkboxes, only those that are ticked."""
    oldest = ws.today - LOOKS_BACK
    source = findings.source_of(ws, note.path, oldest)
    boxes = {task.line: task for task in ws.index.tasks(path=note.path, all_checkboxes=True)}
    segments = []
    for segment in (each for each in source.segments if (each.day or oldest) >= oldest):
        box = boxes.get(segment.line)
        day = (box and box.completed) or segment.day or (note.day if note.kind == "weekly" else None)
        if day and day <= ws.today and (box is None or box.done):
            segments.append(replace(segment, day=day, box="closed" if box else segment.box))
    return segments, source.context


def _speaks_of(ws: Workspace, note: IndexedNote, new: list[OpenItem]) -> bool:
    """A note that has not changed has been read for all the other items."""
    with suppress(Problem):
        return any(changes(*_news_in(ws, note), [item.matter for item in new]))
    return False


def _read_note(ws: Workspace, note: IndexedNote) -> list[Told]:
    segments, context = _news_in(ws, note)
    since = min((each.day for each in segments if each.day), default=ws.today)
    ledger = _Ledger(ws, since, [each.text for each in segments])
    boxes = {each.line for each in segments if each.box}  # Ticking one task says nothing of another.
    found = [
        each
        for each in changes(segments, context, list(ledger.items))
        if each.line not in boxes or ledger.items[each.matter].commitment
    ]
    origin = Origin("meeting" if note.kind == "meeting" else "note", note.path)
    _withdraw(ws, note.path, segments)
    ledger.offer(found, origin)
    return ledger.told


def _spare_questions(ws: Workspace, notes: list[IndexedNote]) -> None:
    """Withdraw a pending card if a later line says that it is done or cancelled, while that line stays."""
    if not (notes and (asked := {item.matter: item for item in items.asked_from_notes(ws)})):
        return
    rivals = [item.matter for item in items.owed_since(ws, ws.today)]
    for note in notes:
        with suppress(Problem):
            segments, context = _news_in(ws, note)
            last_day = max((each.day for each in segments if each.day), default=date.min)
            older = [matter for matter in asked if matter.since <= last_day]
            for each in changes(segments, context, [*older, *rivals]) if older else ():
                item, origin = asked.get(each.matter), Origin("note", note.path, each.line, day=each.day)
                if (
                    item
                    and item.card
                    and each.is_sure
                    and each.act != "moved"
                    and item.is_older_than(ws, origin)
                ):
                    item.card.data_as(_Spared)["ended_by"] = [
                        note.path,
                        digest(" ".join(words(without_links(each.quote)))),
                    ]
                    cards.expire(ws, item.card, _SPARED)


def _read_inbox(ws: Workspace) -> list[Told]:
    path, context, oldest = ws.page_path(inbox.BLOCK), findings.context(ws), ws.today - LOOKS_BACK
    lines = [each for each in inbox.present(ws) if each.line and each.first_seen >= oldest]
    segments = [Segment(each.words, each.line or 0, ws.day_of(each.written_at)) for each in lines]
    _withdraw(ws, path, segments)
    ledger = _Ledger(ws, oldest, [each.text for each in segments])
    for change in changes(segments, context, list(ledger.items)):
        line = next(each for each in lines if each.line == change.line)
        ledger.offer([change], inbox.origin_of(ws, line, path))
    return ledger.told


def _withdraw(ws: Workspace, path: str, segments: Sequence[Segment]) -> None:
    """An offer goes with its sentence. One that rests on a ticked box is followed with that box."""

    def sentences_of(text: str) -> set[tuple[str, ...]]:
        return {tuple(words(each)) for each in sentences.split(without_links(text).replace("\n", " "))}

    waiting = [card for card in offers.pending_from(ws, path) if card.origin_type != repeats.TICKED]
    spared = ws.store[Card].where("reason = ? AND json_extract(data, '$.ended_by[0]') = ?", _SPARED, path)
    said = {sentence for each in segments if waiting or spared for sentence in sentences_of(each.text)}
    for card in spared:
        if card.data_as(_Spared)["ended_by"][1] not in {digest(" ".join(each)) for each in said}:
            cards.ask_on_its_own(ws, card)
    for card in waiting:
        if not sentences_of(card.origin_quote or "") <= said:
            cards.expire(ws, card, GONE)


# Other sources


def offer(
    ws: Workspace, owed: Commitment, act: Outcome, origin: Origin, due: date | None = None, source: str = ""
) -> Card | None:
    """For a caller who knows which commitment is meant. None if a later line has settled that."""
    data = Offer(source=source) if source else None
    return offers.propose(ws, items.of_commitment(ws, owed), act, origin, due, data)


def from_findings(ws: Workspace, found: Iterable[Finding], origin: Origin) -> list[Card]:
    """What a model has found to be done, moved or cancelled. The rules find the item that it means."""
    found = [each for each in found if each.act in ("done", "moved", "cancelled") and each.is_sure]
    since = min((each.day or ws.today for each in found), default=ws.today)
    ledger = _Ledger(ws, since, [each.quote for each in found])
    told = (change_of(each, findings.context(ws), list(ledger.items)) for each in found)
    return ledger.offer(filter(None, told), origin)


def from_mail(
    ws: Workspace, origin: Origin, *, person: str, sent: bool, subject: str, text: str, label: str
) -> None:
    """For a personal mail to or from `person`. Only the sentence that is cited is kept."""
    writer, addressee = (ME, person) if sent else (person, ME)
    day, subject, text = origin.day or ws.today, mask(subject), mask(text[:LONGEST_MAIL])
    ledger = _Ledger(ws, day, [subject, text])
    asked = {item.matter: item for item in items.asked_about(ws, person) if item.is_older_than(ws, origin)}
    matters = [matter for matter in (*ledger.items, *asked) if matter.answers_to(person)]
    context = replace(findings.context(ws), genre="mail", day=day, writer=writer, addressee=addressee)
    # "Here it is" speaks of the subject.
    segments = [replace(each, above=(subject,), depth=1) for each in reader.segments(text, context)]
    found = [
        replace(each, line=0) for each in changes(segments, context, matters) if origin.day or not each.due
    ]
    if quote := subject or next(iter(sentences.split(text)), ""):
        replied = (
            each for each in matters if each.is_mine == sent and each.is_answered_by(f"{subject} {text}")
        )
        found += [Change(each, "done", quote, 0, day) for each in replied if each in ledger.items]
    ledger.offer((each for each in found if each.matter in ledger.items), origin, Offer(source=label))
    for change in found:
        if change.matter in asked and (card := asked[change.matter].card):
            _settle_unanswered(ws, card, change, label)


def _settle_unanswered(ws: Workspace, card: Card, change: Change, label: str) -> None:
    """Mail is read only once, so what it says of a card that still waits cannot be kept for later."""
    if change.act != "moved" and change.is_sure:
        cards.expire(ws, card, offers.OVERTAKEN)
    elif card.origin_type == "mail" and change.due not in (None, card.due):
        data = card.data | CardData(source=label)
        data.pop("two_readings", None)
        cards.save(ws, replace(card, due=change.due, origin_quote=change.quote, data=data))


def from_text(ws: Workspace, text: str, origin: Origin, data: Offer) -> None:
    """For words of the user's that stand in no note."""
    ledger = _Ledger(ws, origin.day or ws.today, [text])
    ledger.offer(
        changes([Segment(text, 0, origin.day)], findings.context(ws), list(ledger.items)), origin, data
    )


def from_purchase(ws: Workspace, covers: Callable[[str], bool], origin: Origin, data: Offer) -> None:
    """An order or a receipt ticks a shopping task, and nothing else."""
    for item in items.tasks_near(ws, [origin.quote or ""]):
        matter = item.matter
        is_listed = item.task and not matter.verbs and _SHOPPING.search(f"{item.task.path} {matter.text}")
        if (matter.has_verb("buy") or is_listed) and covers(matter.text) and item.is_older_than(ws, origin):
            offers.propose(ws, item, "done", origin, data=data)
