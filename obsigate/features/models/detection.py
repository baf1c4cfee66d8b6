"""What the model finds in notes and in the inbox becomes cards."""

from contextlib import suppress
from dataclasses import replace

from obsigate.base.errors import Problem
from obsigate.core.cards import Card, Origin, reconcile
from obsigate.core.workspace import Workspace
from obsigate.features import changes, findings, inbox
from obsigate.features.models import reading
from obsigate.features.models.reading import ToRead
from obsigate.features.people import frozen_names
from obsigate.language import reader
from obsigate.language.text import words
from obsigate.vault.index import Kind

DETECTOR = "model"
_KINDS: tuple[Kind, ...] = ("daily", "weekly", "meeting", "project", "person")
_MOST_EDITED = 20  # More undated notes than this at once were copied or synced, not typed.
WAITING = "assist:notes"


def read_notes(ws: Workspace) -> None:
    touched = {*ws.changes.changed, *ws.changes.removed}
    asked = ws.store[Card].where("status = 'pending' AND detector = ?", DETECTOR) if touched else []
    for path in touched & {card.origin_ref for card in asked}:
        with suppress(Problem):  # Unreadable means unchanged.
            _propose(ws, path, _text_of(ws, path))
    waiting = _to_read(ws)
    while waiting and _is_read(ws, waiting[0]):
        del waiting[0]
    if not waiting:
        ws.warnings.keep_only("job:model:detection:", [])
    ws.store.remember(WAITING, waiting)
    reading.hold_first_day(ws, "detection", is_behind=bool(waiting))


def _to_read(ws: Workspace) -> list[str]:
    """Recent dated notes, newest first, and the others when they are edited."""
    days = ws.settings.detection.lookback_days if ws.settings.llm else None
    is_new = ws.store.recall("assist:days") != days or ws.new_day or ws.changes.everything
    ws.store.remember("assist:days", days)
    if days is None:
        return []
    changed = [] if ws.changes.everything else filter(None, map(ws.index.note, ws.changes.changed))
    edited = [note for note in changed if note.kind in _KINDS]
    undated = [note for note in edited if note.day is None]
    dated = (
        [note for kind in _KINDS[:3] for note in ws.index.notes(kind, ws.unread_since)] if is_new else edited
    )
    recent = sorted(
        ((note.day, note.path) for note in dated if note.day and note.day >= ws.unread_since), reverse=True
    )
    paths = [*(path for _, path in recent), *(note.path for note in undated if len(undated) <= _MOST_EDITED)]
    earlier = ws.store.recall(WAITING, [])
    return list(dict.fromkeys([*paths, *earlier, *reading.to_read_again(ws, "detection")]))


def _is_read(ws: Workspace, path: str) -> bool:
    with suppress(Problem):
        if (note := ws.index.note(path)) and (text := _text_of(ws, path)):
            if not reading.has_read(ws, text, saved=note.modified):
                return False
            _propose(ws, path, text)
    return True


def _text_of(ws: Workspace, path: str) -> ToRead | None:
    note = ws.index.note(path)
    if note is None or note.kind not in _KINDS:
        return None
    if note.kind == "person" and frozen_names(ws).is_in(note.name):
        return None
    asked = ws.store[Card].where("origin_ref = ? AND +detector = ?", path, DETECTOR)
    since = min([reading.first_day(ws, "detection"), *(card.origin_day for card in asked if card.origin_day)])
    source = findings.source_of(ws, path, since)
    segments = [
        each
        for each in source.segments
        if each.box is None and each.role in ("text", "actions") and (each.day or since) >= since
    ]
    return ToRead("detection", path, segments, source.context)


def _propose(ws: Workspace, path: str, text: ToRead | None) -> None:
    """A sure card of the rules is kept. The model's replaces a maybe, or a task that is in fact a promise."""
    source = "meeting" if text and text.context.genre == "meeting" else "note"
    found = [finding for _, finding in reading.findings_in(ws, text)] if text else []
    changes.from_findings(ws, found, Origin(source, path))
    # As for the rules, a meeting's tasks are left to its minutes, and an undated line is no to-do.
    found = [each for each in found if each.direction or (each.day and source == "note")]
    drafts = [
        card for each in found for card in findings.cards_for(ws, each, Origin(source, path, each.line))
    ]
    for card in ws.store[Card].where("origin_ref = ? AND +key = '' AND +detector != ?", path, DETECTOR):
        rivals = [new for new in drafts if new.kind != "person" and _is_same_sentence(card, new)]
        finds_its_party = card.kind == "task" and any(new.direction == "je_dois" for new in rivals)
        is_unanswered = card.status == "pending" or (card.status == "expired" and card.maybe)
        if is_unanswered and (card.maybe or finds_its_party) and not card.edited:
            if not all(new.maybe for new in rivals):
                ws.store[Card].put(replace(card, detector=DETECTOR))
        elif card.kind != "person" and all(new.direction not in (None, card.direction) for new in rivals):
            for new in rivals:
                _as_second_opinion(ws, new, card)
    reconcile(ws, DETECTOR, {path: drafts})


def _is_same_sentence(card: Card, new: Card) -> bool:
    """A maybe, or the model, may quote the whole line."""
    quoted, sentence = (" ".join(words(each.origin_quote or "")) for each in (card, new))
    return card.origin_day == new.origin_day and bool(quoted) and (sentence in quoted or quoted in sentence)


def _as_second_opinion(ws: Workspace, new: Card, card: Card) -> None:
    """The two readers disagree on who owes whom. With a key, the model's card is not taken for a repeat."""
    key = f"second opinion:{card.id}:{new.direction}"
    if card.is_open or (card.status == "rejected" and ws.store[Card].count("key = ?", key)):
        new.maybe, new.key = True, key


def read_inbox(ws: Workspace) -> None:
    if not ws.settings.llm:
        ws.warnings.keep_only("job:model:triage:", [])
        return
    since, frozen = reading.first_day(ws, "triage"), frozen_names(ws)
    items = [each for each in inbox.present(ws) if each.first_seen >= since and not frozen.is_in(each.words)]
    page = ws.page_path("inbox")
    segments = [reader.Segment(item.words, item.line or 0, ws.day_of(item.written_at)) for item in items]
    text = ToRead("triage", page, segments, replace(findings.context(ws), genre="inbox"))
    found = list(reading.findings_in(ws, text))
    for index in dict.fromkeys(index for index, _ in found):
        said = [finding for at, finding in found if at == index]
        changes.from_findings(ws, said, inbox.origin_of(ws, items[index], page))
        inbox.suggest(ws, items[index], [each for each in said if each.act not in reading.CHANGES])
    note = ws.index.note(page)
    is_read = reading.has_read(ws, text, saved=note.modified if note else 0)
    reading.hold_first_day(ws, "triage", is_behind=not is_read)
