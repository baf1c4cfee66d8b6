"""Following an item's line once the user has moved or copied it out of its block, or made a note of it."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from obsigate.base.errors import Problem
from obsigate.blocks import NO, OPEN, YES, Gesture, Item
from obsigate.blocks.gestures import change_of, mend, resemblance, with_what_follows
from obsigate.blocks.lines import Line, as_seen, read_line, written_day
from obsigate.blocks.markers import find_block, outside_blocks
from obsigate.blocks.model import Shown
from obsigate.core.locations import Moved, PageRecord
from obsigate.core.parts import Page
from obsigate.core.workspace import Workspace
from obsigate.engine import revisions
from obsigate.engine.pages import OpenPage, item_of
from obsigate.language.links import whole_link
from obsigate.vault.index import IndexedTask
from obsigate.vault.markers import find_spans
from obsigate.vault.names import is_note
from obsigate.vault.writer import stamp

_MOST_NOTES = 1000
_MOST_READ_FOR_WORDS = 50


class Notes:
    """The notes that one pass looks into."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    @cached_property
    def changed(self) -> list[str]:
        changes = self._ws.changes
        return self.holding("") if changes.everything else list(filter(is_note, changes.changed))

    @cached_property
    def changed_with_ids(self) -> list[str]:
        return [path for path in self.changed if "^og-" in self._text(path)]

    @cached_property
    def _copies_of_pages(self) -> set[str]:
        records = self._ws.store[PageRecord].where()
        return {path for each in records for path in self._ws.index.holding(each.block) if path != each.path}

    def holding(self, id: str) -> list[str]:
        return [hit.path for hit in self._ws.index.search(f"og {id}", _MOST_NOTES)]

    def lines(self, path: str, home: str) -> list[Line]:
        """The note's lines outside blocks, and those pasted into a block other than `home`."""
        if path in self._copies_of_pages:
            return []
        text = self._ws.vault.text(path)
        lines, names = outside_blocks(text, path), [span.name for span in find_spans(text)]
        if not names and self._ws.store[PageRecord].count("path = ?", path):
            raise Problem("pages.markers_gone", path=path)
        for disk in (find_block(text, name, path) for name in names if name != home):
            if base := revisions.named_by(self._ws, disk):
                lines += [line for line in disk.lines if line.id and line.id not in base.items]
        return lines

    def with_the_words_of(self, item: Item, home: str) -> str | None:
        """A changed note that holds the item without its id, as when its line was cut in Reading view."""
        for path in self.changed[:_MOST_READ_FOR_WORDS]:
            with suppress(Problem):
                lines = {at: line for at, line in enumerate(self.lines(path, home)) if not line.id}
                if any(line.mark and resemblance(item, line.text)[0] == 1 for line in lines.values()):
                    return path
                scores = (resemblance(item, line.text) for line in with_what_follows(lines))
                if path != item.source and any(own == 1 and whole >= 0.85 for own, whole in scores):
                    return path
        return None

    def unread_with(self, id: str, since: float) -> str | None:
        """A recently saved file that has this id where we read no lines: in code, a canvas or a template."""
        paths = [*self.changed_with_ids, *self._ws.index.unread(since)[:_MOST_READ_FOR_WORDS]]
        texts = ((path, self._text(path)) for path in paths)
        return next((path for path, text in texts if f"^og-{id}" in text and not any(find_spans(text))), None)

    def _text(self, path: str) -> str:
        with suppress(Problem):
            return self._ws.vault.text(path)
        return ""


def follow(
    ws: Workspace, opened: OpenPage, notes: Notes, shown: Mapping[str, Shown], missing: Collection[str]
) -> list[Gesture]:
    """Brings the page's record of moved lines up to date, and returns what the user did to them.

    `shown` holds the items whose home is this page, and `missing` those that have just left it.
    """
    record, known = opened.record, opened.record.moved
    paths = {each["path"] for each in known if each["stamp"] != stamp(ws.vault.file(each["path"]))}
    paths |= {*notes.changed_with_ids, *(path for id in missing for path in notes.holding(id))}
    if missing:
        paths |= {ws.page_path(page.block, page.name) for page in ws.parts(Page)}
    record.moved = [each for each in known if each["path"] not in paths]
    gestures: list[Gesture | None] = []
    for path in sorted(paths):
        here, saved = {each["id"]: each for each in known if each["path"] == path}, stamp(ws.vault.file(path))
        try:
            lines = _lines_of_items(ws, opened, notes, path, shown, here) if saved else {}
        except Problem:  # A note that cannot be read counts as unchanged.
            record.moved += here.values()
            continue
        for id, line in lines.items():
            was = Shown(*here[id]["shown"]) if id in here else shown[id]
            if not (item := item_of(ws, was.subject, id, record.path)):
                continue
            # We never rewrite a moved line, so it counts for as long as it holds the item's words.
            has_its_words = resemblance(item, line.text)[0] == 1
            if id not in here and id in opened.disk.ids:  # A copy may be older than the page's line.
                can_answer = was.mark == OPEN and has_its_words
                was = as_seen(was, line)._replace(mark=OPEN if can_answer else line.mark or OPEN)
            is_current = id in here and has_its_words
            gestures.append(change_of(id, was._replace(version=item.version) if is_current else was, [line]))
            seen = list(as_seen(was, line)._replace(mark=line.mark or was.mark))
            is_whole = id in here and here[id]["whole_note"]
            record.moved.append(Moved(id=id, path=path, stamp=saved, whole_note=is_whole, shown=seen))
    record.moved.sort(key=lambda each: each["path"])
    return [gesture for gesture in gestures if gesture]


def catch_up(record: PageRecord, versions: Mapping[str, int]) -> None:
    """Record the new `versions` of items just changed from their moved lines, so later gestures count."""
    for each in (each for each in record.moved if each["id"] in versions):
        each["shown"] = list(Shown(*each["shown"])._replace(version=versions[each["id"]]))


def into_task_notes(ws: Workspace, record: PageRecord, links: Iterable[tuple[str, Shown, Line]]) -> None:
    """TaskNotes replaces a line by a link to a new note, whose status is the box from then on."""
    for id, shown, line in links:
        link = whole_link(line.text)
        path = link and ws.index.resolve(link.target.partition("#")[0], record.path)
        is_known = any(each["id"] == id or each["path"] == path for each in record.moved)
        if path and not is_known and _task_note(ws, path):
            seen = list(shown._replace(day=""))
            record.moved.append(Moved(id=id, path=path, stamp="new", whole_note=True, shown=seen))


def _lines_of_items(
    ws: Workspace,
    opened: OpenPage,
    notes: Notes,
    path: str,
    shown: Mapping[str, Shown],
    here: dict[str, Moved],
) -> dict[str, Line]:
    def find(id: str) -> Item | None:
        return item_of(ws, wanted[id].subject, id, opened.record.path)

    lines = notes.lines(path, opened.page.block)
    wanted = {line.id: shown[line.id] for line in lines if line.id and line.id in shown}
    wanted |= {id: Shown(*each["shown"]) for id, each in here.items()}
    as_lines = {id: was for id, was in wanted.items() if not (id in here and here[id]["whole_note"])}
    of_others = {line for line, (_, id) in opened.record.typed.items() if id not in as_lines}
    mended = mend(lines, as_lines, find, lambda line: bool(line.mark) and line.fingerprint not in of_others)
    claims = Counter(line.raw for line in mended.doubtful.values())
    found = {
        id: replace(line, id=id)
        for id, line in mended.doubtful.items()
        if line.mark == as_lines[id].mark == OPEN and "^og-" not in line.raw and claims[line.raw] == 1
    }
    # Of two copies in one note, the one that is answered counts.
    for line in sorted(mended.lines, key=lambda line: line.mark not in (OPEN, None)):
        if line.id and line.id in as_lines:
            found[line.id] = line
    whole_notes = filter(None, map(find, wanted.keys() - as_lines.keys()))
    task = _task_note(ws, path)
    return found | {item.id: _as_line(task, item) for item in whole_notes if task}


def _task_note(ws: Workspace, path: str) -> IndexedTask | None:
    return next((task for task in ws.index.tasks(path=path, all_checkboxes=True) if task.is_note), None)


def _as_line(task: IndexedTask, item: Item) -> Line:
    text = item.text
    if task.due:
        before, old, after = text.rpartition(written_day(text) or "\0")
        text = f"{before}{task.due}{after}" if old else f"{text} 📅 {task.due}"
    return read_line(f"- [{OPEN if task.open else YES if task.done else NO}] {text} ^og-{item.id}")
