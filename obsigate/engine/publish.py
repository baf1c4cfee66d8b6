"""Bringing a page up to date with the store, around whatever the user has written in it."""

from dataclasses import replace
from datetime import timedelta

from obsigate.base.errors import Problem
from obsigate.blocks import KEEPS_ITS_PLACE, NO, OPEN, YES, Block, Item
from obsigate.blocks.layout import Layout, Past, lay_out
from obsigate.blocks.lines import Line, as_seen, fingerprints, read_line, written_lines
from obsigate.blocks.markers import DiskBlock
from obsigate.blocks.model import Revision, Shown, with_options
from obsigate.blocks.order import Risks, arrange, cleared, moved_up
from obsigate.core.erasures import Erased
from obsigate.core.locations import PageRecord
from obsigate.core.parts import Page, View
from obsigate.core.workspace import Workspace
from obsigate.engine import revisions
from obsigate.engine.files import Files
from obsigate.engine.gestures import TIDY
from obsigate.engine.pages import OpenPage, mended, open_page, record_of
from obsigate.language.masking import mask
from obsigate.store import digest, new_id

RETRY_CLEARING = timedelta(hours=3)
STUCK_BEFORE_ASKING = 5  # old settled lines that cannot go safely, before a box offers a full tidy


def publish(ws: Workspace, files: Files, page: Page, *, tidy: bool) -> tuple[str, str]:
    """Returns the page's path and the digest of what it now holds."""
    with ws.store.transaction():
        record = record_of(ws, page)
        text = files.read(record.path)
        if text is None and page.host:
            return record.path, ""
        opened = open_page(ws, page, record, text)
        base = revisions.named_by(ws, opened.disk)
        if digest(text) != record.digest and base is not None:
            files.retry(0)  # Saved since its gestures were read: writing now could erase a tick.
            return record.path, digest(text)
        rewrite = _Rewrite(ws, files, opened, base)
        block = page.render(ws, View(record.path, rewrite.disk.ids))
    if block is not None:
        is_new_day = record.cleared_on is not None and record.cleared_on < ws.today
        is_asked = tidy or record.tidy_asked
        tidy = is_asked or (is_new_day and ws.settings.tidy == "daily")
        text = rewrite.show(_without_erased_names(ws.erased, block), tidy=tidy)
        if is_asked:  # The user has said that no device holds an older version.
            revisions.forget_replaced_texts(ws, record.block)
        if (page.typed or record.moved) and opened.text and not rewrite.is_latest and text != opened.text:
            files.retry(0)  # Typed and moved lines are read in full only on the latest revision.
    return record.path, digest(text)


class _Rewrite:
    def __init__(self, ws: Workspace, files: Files, opened: OpenPage, base: Revision | None) -> None:
        self.ws, self.files, self.opened, self.record, self.base = ws, files, opened, opened.record, base
        self.is_latest = (
            base is not None and revisions.latest_token(ws, opened.disk.name) == opened.disk.revision
        )
        self.latest = (
            base if base and self.is_latest else revisions.latest(ws, opened.disk.name) or Revision()
        )
        seen = opened.as_last_seen(self.latest) if self.is_latest else base or self.latest
        self.disk = replace(opened.disk, lines=mended(ws, opened, seen).lines)

    def show(self, block: Block, *, tidy: bool) -> str | None:
        """Returns what the page holds afterwards."""
        ws, record, text = self.ws, self.record, self.opened.text
        done = replace(record, tidy_asked=False, cleared_on=ws.today, seen={}, absorbed=[])
        if record.tidy_asked:  # An old copy of the ticked box must not ask again.
            done.tidy_id = new_id()
        block, staying = self._without_moved(self._asking_again(block, done))
        tidy_box = Item(done.tidy_id, TIDY, ws.t("pages.tidy"))
        known = replace(block, items=[*block.items, tidy_box])
        past, disk = self._past(block), _without_erased_items(ws.erased, self.disk, block)

        def laid_out(items: list[Item]) -> Layout:
            intro = list(map(ws.erased.hide, block.intro_for(items))) if block.intro_for else block.intro
            return lay_out(replace(known, intro=intro), items, disk, past)

        if tidy:
            items = [item for item in staying if item.live]
        else:
            # Like any open box, the one that offers a tidy keeps its place.
            offered = [tidy_box] * (tidy_box.id in self.disk.ids)
            risks = Risks(
                lambda: revisions.replay(ws, record.block, self.opened.text),
                lambda items: self._text(laid_out(items)),
            )
            items = self._safely_ordered(replace(block, items=[*staying, *offered]), risks, done)
            others = [item for item in items if item is not tidy_box]
            if len(self._old(items)) >= STUCK_BEFORE_ASKING:
                items = items if offered else [*items, tidy_box]
            elif offered and (not self._old(items) or risks.is_as_safe(others, items)):
                items = others
        layout = laid_out(items)

        if not self._is_on_disk(layout):
            text = self._write(layout)
            if text is None:
                ws.store[PageRecord].put(replace(record, tidy_asked=tidy))
                return self.opened.text
            revisions.keep_texts(ws, record.block, self.opened.text, text)
        self._conclude(done, items, layout, text)
        return text

    def _safely_ordered(self, block: Block, risks: Risks, done: PageRecord) -> list[Item]:
        """Lines keep their places and new ones go last, unless moving them sends no more ticks astray."""
        placed, new = arrange(block.items, self.disk.ids, self.latest)
        items, tried_at = [*placed, *new], self.record.cleared_at
        old = self._old(placed)
        is_due = old and not (tried_at and tried_at <= self.ws.now < tried_at + RETRY_CLEARING)
        if not (placed and (new or is_due) and self.files.is_quiet(self.record.path)):
            return items
        if old:
            done.cleared_at = self.ws.now
        items = cleared(placed, new, old, risks)
        return moved_up(items, new, block.items, risks) if block.keeps_order else items

    def _asking_again(self, block: Block, done: PageRecord) -> Block:
        """Says under the boxes why a tick has gone. Saying it on the line would shift the boxes below."""
        waiting = [
            item for item in with_options(block.items) if item.mark == OPEN and item.id in done.asked_again
        ]
        done.asked_again = [item.id for item in waiting]
        notes = [self.ws.t("pages.tick_once_more", text=item.text) for item in waiting]
        return replace(block, outro=[*notes, "", *block.outro]) if notes else block

    def _without_moved(self, block: Block) -> tuple[Block, list[Item]]:
        """A moved item gives way to a line that says where it went. It returns if it changes in the store."""
        ws, path = self.ws, self.record.path
        on_page = self.latest.items.keys() & self.disk.ids
        versions = {item.id: item.version for item in block.items}
        places = {
            each["id"]: each
            for each in self.record.moved
            if each["id"] not in on_page and Shown(*each["shown"]).version == versions.get(each["id"])
        }
        away = {item.id: item for item in block.items if item.id in places and not item.options}
        pointers = [
            ws.t("pages.moved", text=item.text, note=ws.link(place["path"], path))
            for item in away.values()
            if item.live and (place := places[item.id])["path"] != path and not place["whole_note"]
        ]
        block = replace(block, outro=[*pointers, "", *block.outro] if pointers else block.outro)
        return block, [item for item in block.items if item.id not in away]

    def _past(self, block: Block) -> Past:
        typed = (line.text for line in self.disk.lines if line.id and line.fingerprint in self.record.typed)
        absorbed = [*self.record.absorbed, *(fingerprints(text)[0] for text in typed if mask(text) == text)]
        others = revisions.explaining(self.ws, self.disk, self.base)
        return Past(self.base or self._from_checksum(block), others, absorbed)

    def _from_checksum(self, block: Block) -> Revision:
        """The lines of ours that can go without loss, when the store does not know their revision."""
        known, revision, is_kept = {item.id for item in block.items}, Revision(), False
        for line in written_lines(self.opened.disk.lines, self.disk.revision or ""):
            if line.id:
                is_settled = line.mark in (YES, NO, None) and line.id not in known
                is_kept = self.opened.page.holds_originals and not is_settled
            elif not line.raw[0].isspace():
                is_kept = False
            if line.id and not is_kept:
                revision.items[line.id] = as_seen(Shown("", line.mark, 0, "", "", False), line)
            elif not is_kept:
                revision.lines.append(line.fingerprint)
        return revision

    def _old(self, items: list[Item]) -> set[str]:
        """Those that have been settled for long enough to go."""
        since, now = (self.ws.now - KEEPS_ITS_PLACE).timestamp(), self.ws.now.timestamp()
        return {item.id for item in items if not item.live and self.record.settled.get(item.id, now) <= since}

    def _is_on_disk(self, layout: Layout) -> bool:
        is_taken_over = self.disk.installation in self.ws.store.recall("taken_over", [])
        is_current = self.is_latest and not is_taken_over and not self.record.seen
        return is_current and layout.revision == self.latest and layout.reads_like(self.opened.disk)

    def _text(self, layout: Layout, token: str = revisions.ANY_TOKEN) -> str:
        if self.opened.page.goes_when_empty and not "".join(layout.lines).strip():
            return self.disk.removed()
        return self.disk.replaced(layout.lines, token, self.ws.store.installation)

    def _write(self, layout: Layout) -> str | None:
        ws, files, record = self.ws, self.files, self.record
        if not files.is_quiet(record.path):
            return None
        with ws.store.transaction():
            token = revisions.add(ws, record.block, layout.revision)
            # `seen` belongs to the previous revision, so it must go even if the process dies now.
            ws.store[PageRecord].put(replace(record, seen={}))
        text = self._text(layout, token)
        try:
            if files.write(record.path, self.opened.text, text):
                return text
        except Problem:
            self._withdraw(token)
            raise
        self._withdraw(token)
        return None

    def _withdraw(self, token: str) -> None:
        if token not in (self.files.read(self.record.path) or ""):
            with self.ws.store.transaction():
                revisions.withdraw(self.ws, token)
                self.ws.store[PageRecord].put(self.record)

    def _conclude(self, done: PageRecord, items: list[Item], layout: Layout, text: str | None) -> None:
        ws, now = self.ws, self.ws.now.timestamp()
        done.digest = digest(text)
        done.theirs = _users_fingerprints(list(map(read_line, layout.lines)), layout.revision)
        done.settled = {item.id: min(done.settled.get(item.id, now), now) for item in items if not item.live}
        if done != ws.store[PageRecord].get(done.block):
            ws.store[PageRecord].put(done)
        if done.settled:
            old_at = ws.now + KEEPS_ITS_PLACE - timedelta(seconds=now - min(done.settled.values()))
            ws.wake_at(max(old_at, done.cleared_at + RETRY_CLEARING) if done.cleared_at else old_at)


def _users_fingerprints(lines: list[Line], revision: Revision) -> list[str]:
    theirs = (line for line in lines if line.text and line.id not in revision.items)
    return sorted({line.fingerprint for line in theirs} - set(revision.lines))


def _without_erased_names(erased: Erased, block: Block) -> Block:
    def item(shown: Item) -> Item:
        children, options = list(map(erased.hide, shown.children)), list(map(item, shown.options))
        return replace(shown, text=erased.hide(shown.text), children=children, options=options)

    if not erased.has_people:
        return block
    intro, outro = (list(map(erased.hide, lines)) for lines in (block.intro, block.outro))
    return replace(block, intro=intro, items=list(map(item, block.items)), outro=outro)


def _without_erased_items(erased: Erased, disk: DiskBlock, block: Block) -> DiskBlock:
    """Drops the lines about an erased person, which in an unknown revision would pass for the user's."""
    if not erased.has_people:
        return disk
    kept = {None, *(item.id for item in with_options(block.items))}
    lines, is_erased = [], False
    for line in disk.lines:
        if not (is_erased and line.raw[:1].isspace() and erased.knows(line.fingerprint)):
            is_erased = line.id not in kept and erased.is_in(line.raw)
            lines += [] if is_erased else [line]
    return replace(disk, lines=lines)
