"""Reading the user's notes for promises, to-dos and loose ends."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from obsigate.base.errors import Problem
from obsigate.core.cards import Card, Origin, reconcile
from obsigate.core.workspace import Part, Workspace
from obsigate.features import findings, people
from obsigate.language import reader
from obsigate.language.reader import Finding, Segment
from obsigate.language.text import lexicon, words
from obsigate.vault.index import IndexedNote, Kind

DETECTORS = PROMISES, TODOS, LOOSE_ENDS = "promises", "todos", "loose_ends"
DATED: tuple[Kind, ...] = ("daily", "weekly", "meeting")
UNDATED: tuple[Kind, ...] = ("person", "project")
LOOSE_ENDS_AT_A_TIME = 5
# When this many notes look new at once, they were copied or synced, and their undated lines are mostly old.
# Only those in the first person are then read, and only up to so many characters in all.
BULK = 100
MOST_SKIMMED = 20_000
LONGEST_WHOLE_LINE = 400  # A maybe in a longer paragraph quotes only its sentence.
_FIRST_PERSON = lexicon("j je m me moi nous i my we us")
_UNREAD = "promises:unread"  # the notes whose people have changed since they were read
_RULES = 2  # Raise it to have recent notes read again after an upgrade.


@dataclass(frozen=True)
class PromiseFilter(Part):
    """How far the acceptance loop has raised a detector's threshold. None while it is suspended."""

    of: Callable[[Workspace, str], int | None]


@dataclass
class _Skimming:
    left: int = MOST_SKIMMED

    def takes(self, text: str) -> bool:
        is_taken = self.left > 0 and not _FIRST_PERSON.isdisjoint(words(text))
        self.left -= len(text) if is_taken else 0
        return is_taken


def read_again(ws: Workspace) -> None:
    ws.store.remember("promises:settings", None)


def follow_people(ws: Workspace, may_name: Callable[[str], bool]) -> None:
    """A line may read otherwise once its person is known, frozen, or no longer the only one of that name."""
    paths = ws.store.recall(_UNREAD) or []
    for path in dict.fromkeys([*_dated(ws, ws.unread_since), *_with_pending_cards(ws)]):
        with suppress(Problem):
            paths += [path] if may_name(f"{path}\n{ws.vault.text(path)}") else []
    ws.store.remember(_UNREAD, paths)


def detect(ws: Workspace) -> None:
    since = ws.unread_since
    paths = _to_read(ws, since)
    found = _in_bulk(ws, paths, since) if len(paths) > BULK else {p: _drafts(ws, p, since) for p in paths}
    if _propose(ws, found):
        # A sentence that was removed may also stand in another note, where it was skipped as a repeat.
        _propose(ws, {path: _drafts(ws, path, since) for path in _dated(ws, since) if path not in found})


def _propose(ws: Workspace, found: dict[str, list[Card] | None]) -> bool:
    """Loose ends are let in a few at a time. Returns whether a card has expired with its sentence."""
    room = LOOSE_ENDS_AT_A_TIME - ws.store[Card].count("detector = ? AND status = 'pending'", LOOSE_ENDS)
    admitted: dict[str, list[Card]] = {}
    for path, drafts in found.items():
        if drafts is None:
            continue
        asked = sum(card.kind == "fact" and not card.is_gone for card in _asked(ws, path))
        new = [card for card in drafts if card.kind == "fact"][asked:]
        waiting, room = {card.id for card in new[max(room, 0) :]}, room - len(new)
        admitted[path] = [card for card in drafts if card.id not in waiting]
    return reconcile(ws, DETECTORS, admitted)


def _to_read(ws: Workspace, since: date) -> list[str]:
    """The notes that changed, or whose people did; and all recent ones on a new day or with new settings."""
    paths = [*ws.changes.removed, *ws.changes.changed, *(ws.store.recall(_UNREAD) or [])]
    ws.store.remember(_UNREAD, None)
    settings = [_RULES, ws.settings.detection.lookback_days, *people.my_names(ws)]
    if ws.changes.everything or ws.store.recall("promises:settings") != settings:
        saved = ws.at(since).timestamp()
        paths = [path for kind in (*UNDATED, "meeting") for path in ws.index.last_changed(kind, saved)]
    elif not ws.new_day:
        return list(dict.fromkeys(paths))
    ws.store.remember("promises:settings", settings)
    return list(dict.fromkeys([*_dated(ws, since), *paths, *_with_pending_cards(ws)]))


def _in_bulk(ws: Workspace, paths: list[str], since: date) -> dict[str, list[Card] | None]:
    """The index tells which undated notes can hold a recent date, so that the others are not opened."""
    unasked = set(paths) - set(_with_pending_cards(ws))
    undated = {kind: [path for path in ws.index.last_changed(kind) if path in unasked] for kind in UNDATED}
    if sum(map(len, undated.values())) <= BULK:
        undated = {}
    set_aside = {path for each in undated.values() for path in each}
    found = {path: None if path in set_aside else _drafts(ws, path, since) for path in paths}
    skimming = _Skimming()
    for kind, each in undated.items():
        dated = ws.index.with_entries(kind, since)
        personal = ws.index.holding_any(_FIRST_PERSON, kind)
        for path in each:
            if path in dated or (path in personal and skimming.left > 0):
                found[path] = _drafts(ws, path, since, skimming)
    return found


def _dated(ws: Workspace, since: date) -> list[str]:
    """A week's note is dated by its Monday."""
    monday = date.fromordinal(since.toordinal() - since.weekday())
    notes = [note for kind in DATED for note in ws.index.notes(kind, monday if kind == "weekly" else since)]
    return [note.path for note in notes]


def _with_pending_cards(ws: Workspace) -> list[str]:
    pending = ws.store[Card].where("detector IN (?, ?, ?) AND status = 'pending'", *DETECTORS)
    return [card.origin_ref for card in pending if card.origin_ref]


def _asked(ws: Workspace, path: str) -> list[Card]:
    return ws.store[Card].where("origin_ref = ? AND +detector IN (?, ?, ?)", path, *DETECTORS)


def _drafts(ws: Workspace, path: str, since: date, skimming: _Skimming | None = None) -> list[Card] | None:
    """None leaves a note's cards as they are."""
    note = ws.index.note(path)
    if note is None or note.kind not in (*DATED, *UNDATED):
        return []
    asked = _asked(ws, path)
    last_day = ws.saved_on(note) if note.day is None or note.kind in UNDATED else note.day
    if not asked and (since - last_day).days > (6 if note.kind == "weekly" else 0):
        return None
    oldest = min([since, *(card.origin_day for card in asked if card.origin_day)])
    try:
        source = findings.source_of(ws, path, oldest)
    except Problem:  # Unreadable means unchanged, and the index has reported it.
        return None
    segments = [each for each in source.segments if source.context.day or (each.day or oldest) >= oldest]
    if note.kind == "weekly":  # What stands under no dated heading counts from its Monday.
        segments = [replace(each, day=each.day or note.day) for each in segments]
    segments = [each for each in segments if each.day or not skimming or skimming.takes(each.text)]
    drafts = list(_cards(ws, note, segments, reader.findings(segments, source.context), asked))
    if (since - last_day).days > 6:  # An old note is only opened to follow its cards.
        return [card for card in drafts if card.detector in {each.detector for each in asked}]
    return drafts


def _cards(
    ws: Workspace, note: IndexedNote, segments: list[Segment], found: list[Finding], asked: list[Card]
) -> Iterator[Card]:
    """A sentence that already has its card keeps it, whatever the thresholds have become."""
    quoted, starts = {card.origin_quote: card for card in asked}, [segment.line for segment in segments]
    for finding in (each for each in found if not each.is_checkbox):
        line = " ".join(segments[max(bisect_right(starts, finding.line) - 1, 0)].text.split())
        source = "consolidation" if finding.act == "fact" else "meeting" if note.kind == "meeting" else "note"
        for card in findings.drafts_for(ws, finding, Origin(source, note.path, finding.line)):
            card.detector = _detector(note, card)
            if card.detector is None:
                continue
            if earlier := quoted.get(line) or quoted.get(finding.quote):
                card.maybe |= earlier.maybe and earlier.is_open and card.detector == TODOS
            elif not _meets_threshold(ws, finding, card):
                continue
            if card.maybe and finding.quote in line and len(line) <= LONGEST_WHOLE_LINE:
                card.origin_quote = line
            yield from findings.with_people(ws, card)


def _detector(note: IndexedNote, card: Card) -> str | None:
    """None for what is left to a meeting's minutes, and for a standing note's ideas and instructions."""
    if card.kind == "commitment":
        return PROMISES
    if card.origin_day is None or (note.kind == "meeting" and card.kind != "fact"):
        return None
    return LOOSE_ENDS if card.kind == "fact" else TODOS


def _meets_threshold(ws: Workspace, finding: Finding, card: Card) -> bool:
    """A threshold counts signs: a deadline, and a known person (for a promise) or a TODO mark (a to-do)."""
    for part in ws.parts(PromiseFilter):
        threshold = part.of(ws, card.detector or "")
        if threshold is None:
            return False
        if card.detector == PROMISES:
            return bool(people.matches(ws, card.person or "")) + bool(card.due) >= min(threshold, 2)
        is_plain = ("marked" in finding.evidence) + bool(card.due) >= min(threshold, 2)
        card.maybe |= not is_plain
        return finding.is_sure or is_plain
    return True
