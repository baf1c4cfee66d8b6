"""Applying what the user did on a page. A gesture counts once, and only on what they were looking at."""

import logging
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import cached_property

from obsigate.base.errors import Problem
from obsigate.blocks import KEEPS_ITS_PLACE, LATER, NO, OPEN, YES, Gesture
from obsigate.blocks.gestures import Mended, read_gestures
from obsigate.blocks.lines import Line, as_seen, fingerprints
from obsigate.blocks.markers import outside_blocks
from obsigate.blocks.model import Revision, Shown
from obsigate.core.cards.wording import after_its_weekday
from obsigate.core.edits import LastWrite
from obsigate.core.failures import as_problem
from obsigate.core.locations import Moved, PageRecord
from obsigate.core.parts import Subject
from obsigate.core.workspace import Workspace
from obsigate.engine import moved, revisions
from obsigate.engine.files import Files
from obsigate.engine.pages import (
    OpenPage,
    current_pages,
    item_of,
    mended,
    notice_a_copy,
    open_page,
    record_of,
)
from obsigate.language.masking import mask
from obsigate.store import digest
from obsigate.store.store import is_store_failure

TIDY = "tidy"
UNDO = timedelta(minutes=5)  # to put a deleted line back
PASTE = timedelta(days=1)  # A line that was cut may turn up in another note much later, through a sync.
TYPED_REMEMBERED = timedelta(days=30)
TYPING_PAUSE = 5  # times `quiet_seconds`, before the daemon takes a typed line to be finished
_MARKS = {"yes": YES, "no": NO, "later": LATER}

log = logging.getLogger(__name__)


def apply_gestures(ws: Workspace, files: Files) -> None:
    notice_a_copy(ws)
    notes = moved.Notes(ws)
    records = [(page, record_of(ws, page)) for page in current_pages(ws)]  # first, as any may have moved
    for page, record in records:
        with suppress(Problem):  # A damaged page decides nothing. Writing it will report why.
            text = files.read(record.path)
            is_saved = digest(text) != record.digest
            if text and (is_saved or record.moved or page.typed or notes.changed_with_ids):
                opened = open_page(ws, page, record, text)
                if base := revisions.named_by(ws, opened.disk):
                    _PageGestures(ws, opened, base).apply(files, notes, is_saved)
                    ws.store[PageRecord].put(record)


class _PageGestures:
    def __init__(self, ws: Workspace, opened: OpenPage, base: Revision) -> None:
        self.ws, self.opened, self.record = ws, opened, opened.record
        self.is_latest = revisions.latest_token(ws, opened.disk.name) == opened.disk.revision
        self.seen = opened.as_last_seen(base) if self.is_latest else base
        # An old copy of the page lacks the newer items, whose lines may be in the vault all the same.
        newer = None if self.is_latest else revisions.latest(ws, opened.disk.name)
        self.known = (newer.items if newer else {}) | self.seen.items

    @cached_property
    def outside(self) -> list[Line]:
        return outside_blocks(self.opened.text or "", self.record.path)

    @cached_property
    def reachable(self) -> set[str]:
        ws, record = self.ws, self.record
        note = ws.index.note(record.path)  # The tick may have waited for days, while the computer slept.
        saved_at = ws.saved_at(note) if note else ws.now
        return revisions.reachable(ws, record.block, self.opened.disk.revision, saved_at)

    def apply(self, files: Files, notes: moved.Notes, is_saved: bool) -> None:
        ws, record = self.ws, self.record
        if record.typed:
            self._forget_typed_lines()
        page = mended(ws, self.opened, self.seen)
        disk = replace(self.opened.disk, lines=page.lines)
        in_block = read_gestures(disk, self.seen, self._deleted_within(UNDO)) if is_saved else []
        missing = [gesture.id for gesture in in_block if gesture.deleted]
        doubts = ((id, self.seen.items[id], line) for id, line in page.doubtful.items() if id in missing)
        moved.into_task_notes(ws, record, doubts)
        at_home = {id: shown for id, shown in self.known.items() if not shown.mirror}
        outside = moved.follow(
            ws, replace(self.opened, disk=disk), notes, self._deleted_within(PASTE) | at_home, missing
        )

        elsewhere = {each["id"] for each in record.moved}
        self._apply_in_block(
            [
                each
                for each in in_block
                if not (each.deleted and (each.id in elsewhere or self._is_in_doubt(each, page, notes)))
            ]
        )
        if not self.is_latest:  # An old copy of the page undoes nothing, even outside its block.
            on_this_page = {each["id"] for each in record.moved if each["path"] == record.path}
            outside = [each for each in outside if not (each.undo and each.id in on_this_page)]
        for gesture in outside:
            record.deleted.pop(gesture.id, None)
        moved.catch_up(record, self._apply_all(outside))
        record.deleted = {id: record.deleted[id] for id in self._deleted_within(PASTE)}
        record.digest = digest(self.opened.text)
        if self.opened.page.typed:
            self._take_in_typed_lines(files, page)

    def _deleted_within(self, span: timedelta) -> dict[str, Shown]:
        since = (self.ws.now - span).timestamp()
        return {id: Shown(*shown) for id, (at, shown) in self.record.deleted.items() if at >= since}

    def _is_in_doubt(self, gesture: Gesture, page: Mended, notes: moved.Notes) -> bool:
        """Whether words like the deleted item's have just appeared. It then stays, and the user is told."""
        ws, record = self.ws, self.record
        if line := page.doubtful.get(gesture.id):
            record.in_doubt[line.fingerprint] = gesture.id
        item = item_of(ws, gesture.subject, gesture.id, record.path)
        note = record.path if line else item and notes.with_the_words_of(item, record.block)
        if not note and (written := ws.store[LastWrite].get(record.path)):
            note = notes.unread_with(gesture.id, written.modified)
        if note:
            ws.warnings.notice(Problem("pages.maybe_deleted", path=record.path, id=gesture.id, note=note))
        return bool(note)

    def _apply_in_block(self, gestures: list[Gesture]) -> None:
        record, now = self.record, self.ws.now.timestamp()
        shown = self._deleted_within(UNDO) | self.seen.items
        for gesture in gestures:
            record.tidy_asked |= (gesture.subject, gesture.id, gesture.answer) == (
                TIDY,
                record.tidy_id,
                "yes",
            )
        versions = self._apply_all([self._unless_misplaced(gesture) for gesture in gestures])
        for gesture in (gesture for gesture in gestures if gesture.subject != TIDY):
            before = shown[gesture.id]
            after = _after(before, gesture, versions.get(gesture.id, before.version))
            record.deleted.pop(gesture.id, None)
            if gesture.deleted and gesture.id in versions:
                record.deleted[gesture.id] = [now, after]
            if self.is_latest:
                record.seen[gesture.id] = None if gesture.deleted else after

    def _unless_misplaced(self, gesture: Gesture) -> Gesture:
        """A box that another line's tick could reach through a merge must be ticked twice."""
        asked = self.record.asked_again
        if gesture.answer != "yes" or gesture.id in asked or gesture.id not in self.reachable:
            return gesture
        asked.append(gesture.id)
        self.ws.warnings.notice(Problem("pages.tick_again", path=self.record.path, id=gesture.id))
        return replace(gesture, answer=None)

    def _apply_all(self, gestures: list[Gesture]) -> dict[str, int]:
        by_subject = defaultdict(list)
        for gesture in gestures:
            by_subject[gesture.subject].append(gesture)
        versions: dict[str, int] = {}
        for subject in self.ws.parts(Subject):
            if subject.name in by_subject:
                versions |= _apply_to(self.ws, subject, by_subject[subject.name], self.record)
        return versions

    def _forget_typed_lines(self) -> None:
        """An old copy of the page may bring a typed line back. On a later revision, it was typed anew."""
        ws, record = self.ws, self.record
        written = revisions.written_at(ws, self.opened.disk)
        on_page = {line.fingerprint for line in (*self.opened.disk.lines, *self.outside)}
        for key, (at, id) in list(record.typed.items()):
            is_retyped = key in on_page and at + KEEPS_ITS_PLACE.total_seconds() < written.timestamp()
            is_followed = any(each["id"] == id for each in record.moved)
            if not is_followed and (is_retyped or at < ws.ago(TYPED_REMEMBERED).timestamp()):
                del record.typed[key]

    def _take_in_typed_lines(self, files: Files, page: Mended) -> None:
        """A line typed in the block becomes the item's. One typed outside stays as it is, and is followed."""
        ws, record = self.ws, self.record
        followed = {Shown(*each["shown"]).text for each in record.moved if each["path"] == record.path}
        outside = [line for line in self.outside if fingerprints(line.text)[0] not in followed]
        # A line that may be an item's waits until that item is deleted again.
        on_page = {line.fingerprint for line in page.lines}
        record.in_doubt = {
            key: id for key, id in record.in_doubt.items() if key in on_page and id not in record.deleted
        }
        pause = TYPING_PAUSE if ws.occasion == "daemon" else 1
        for line in filter(_is_a_typed_box, (*page.lines, *outside)):
            if line.fingerprint not in record.in_doubt and files.is_quiet(record.path, times=pause):
                with ws.warnings.guard(f"typed:{record.block}"):
                    self._take_in(line, is_outside=line in outside)

    def _take_in(self, line: Line, *, is_outside: bool) -> None:
        record, typed = self.record, self.opened.page.typed
        if line.fingerprint in record.typed:  # An old copy has brought it back.
            id = record.typed[line.fingerprint][1]
            shown = self.known.get(id)
        elif typed and (item := typed(self.ws, mask(line.text), record.path)):
            id, shown = item.id, Shown(item.subject, OPEN, item.version, "", "", False)
            record.typed[line.fingerprint] = [self.ws.kept_from.timestamp(), id]
        else:
            return
        if shown and is_outside:
            seen = list(as_seen(shown, line)._replace(mark=OPEN))
            record.moved.append(Moved(id=id, path=record.path, stamp="", whole_note=False, shown=seen))
        elif shown and id not in self.known:
            record.seen[id] = as_seen(shown, line)


def _is_a_typed_box(line: Line) -> bool:
    is_open = line.mark == OPEN and bool(line.text) and not line.raw[0].isspace()
    return is_open and "^og-" not in line.raw and not line.id


def _after(before: Shown, gesture: Gesture, version: int) -> Shown:
    """The item as the user has left it on the page."""
    mark = _MARKS[gesture.answer] if gesture.answer else OPEN if gesture.undo else before.mark
    after = before._replace(mark=mark, version=version)
    if gesture.text is not None:
        text, text_without_links = fingerprints(gesture.text)
        after = after._replace(text=text, text_without_links=text_without_links)
    return after


def _apply_to(ws: Workspace, subject: Subject, gestures: list[Gesture], record: PageRecord) -> dict[str, int]:
    """Returns the new version of each item whose gesture counted."""
    current = [gesture for gesture in gestures if _is_current(ws, subject, gesture, record.path)]
    versions = {}
    for gesture in subject.screen(ws, current) if subject.screen else current:
        try:
            with ws.store.transaction():
                absorbed = _act(ws, subject, gesture)
        except Exception as error:
            if is_store_failure(error):
                raise
            problem = as_problem(error, record.path)
            problem.path = problem.path or record.path
            ws.warnings.notice(problem)
            continue
        record.absorbed += absorbed
        if item := subject.item(ws, gesture.id, record.path):
            versions[gesture.id] = item.version
    return versions


def _is_current(ws: Workspace, subject: Subject, gesture: Gesture, path: str) -> bool:
    """Whether the item is unchanged since the user saw it. If not, they are told, unless the store agrees."""
    item = subject.item(ws, gesture.id, path)
    if item is None or item.version == gesture.version:
        return item is not None
    agrees = item.mark == (_MARKS[gesture.answer] if gesture.answer else OPEN)
    if (gesture.answer or gesture.undo) and agrees:
        return False
    if gesture.answer or gesture.undo or not gesture.only_links_changed:
        ws.warnings.notice(Problem("pages.store_wins", path=path, id=gesture.id))
    return False


def _act(ws: Workspace, subject: Subject, gesture: Gesture) -> list[str]:
    """Returns the fingerprint of the edited line, if the store now holds all of its words."""
    absorbed, ws.gestured = [], True
    if gesture.undo:
        subject.answer(ws, gesture.id, "undo")
    line = mask(after_its_weekday(gesture.text or "", gesture.day, ws.today))
    if gesture.text and subject.edit and subject.edit(ws, gesture.id, line):
        absorbed = [fingerprints(gesture.text)[0]] if mask(gesture.text) == gesture.text else []
    if gesture.answer:
        subject.answer(ws, gesture.id, gesture.answer)
    log.info("%s %s: %s", subject.name, gesture.id, gesture.answer or ("undo" if gesture.undo else "edit"))
    return absorbed
