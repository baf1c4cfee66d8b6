"""Which pages there are, and opening one safely."""

import platform
import secrets
from contextlib import suppress
from dataclasses import dataclass, replace

from obsigate.base.errors import Problem
from obsigate.blocks import Item
from obsigate.blocks.gestures import Mended, mend
from obsigate.blocks.lines import ID, Line, without_links
from obsigate.blocks.markers import DiskBlock, find_block
from obsigate.blocks.model import Revision, Shown
from obsigate.core.locations import PageRecord
from obsigate.core.parts import Page, Pages, Subject
from obsigate.core.workspace import Workspace
from obsigate.engine import revisions
from obsigate.engine.files import Files
from obsigate.store import digest
from obsigate.vault.markers import find_markers
from obsigate.vault.names import is_conflict_copy


@dataclass
class OpenPage:
    page: Page
    record: PageRecord
    text: str | None
    disk: DiskBlock

    def as_last_seen(self, latest: Revision) -> Revision:
        """The revision, plus the gestures already counted on a page that has yet to be rewritten."""
        items = {**latest.items, **{id: shown and Shown(*shown) for id, shown in self.record.seen.items()}}
        return replace(latest, items={id: shown for id, shown in items.items() if shown})


def current_pages(ws: Workspace) -> list[Page]:
    pages = list(ws.parts(Page))
    for source in ws.parts(Pages):
        with ws.warnings.guard(f"pages:{source.name}"):
            pages += source.current(ws)
    return pages


def record_of(ws: Workspace, page: Page) -> PageRecord:
    """The page's record, at the path where it is now. Duplicates are reported and remembered."""
    stored = ws.store[PageRecord].get(page.block)
    path = page.host or ws.page_path(page.block, page.name)
    record = stored or PageRecord(page.block, path)
    copies = sorted(other for other in ws.index.holding(page.block) if other != path)
    if (record.path, record.copies) != (path, copies):
        record.path, record.copies = path, copies
        ws.store[PageRecord].put(record)
    duplicates = [other for other in copies if not is_conflict_copy(other)]  # The index reports the rest.
    ws.warnings.report(
        f"copies:{page.block}", *(Problem("pages.duplicate", path=other, page=path) for other in duplicates)
    )
    return record


def open_page(ws: Workspace, page: Page, record: PageRecord, text: str | None) -> OpenPage:
    """Raises a Problem for a page that may be neither read nor written."""
    disk = find_block(text or "", page.block, record.path)
    if disk.installation and not _is_our_block(ws, disk.installation, disk.revision):
        raise Problem("pages.other_installation", path=record.path)
    latest = revisions.latest(ws, page.block) if disk.revision is None else None
    if latest and not latest.items.keys().isdisjoint(ID.findall(text or "")):
        raise Problem("pages.markers_gone", path=record.path)
    return OpenPage(page, record, text, disk)


def item_of(ws: Workspace, subject: str, id: str, path: str) -> Item | None:
    return next((each.item(ws, id, path) for each in ws.parts(Subject) if each.name == subject), None)


def mended(ws: Workspace, opened: OpenPage, seen: Revision) -> Mended:
    """The block's lines, each with the id of the item that it stands for."""
    record = opened.record
    ours, theirs = set(map(without_links, seen.lines)), set(record.theirs)

    def is_new(line: Line) -> bool:
        return line.fingerprint not in theirs and without_links(line.fingerprint) not in ours

    typed = {fingerprint: id for fingerprint, (_, id) in record.typed.items()}
    lines = [
        replace(line, id=typed[line.fingerprint]) if not line.id and line.fingerprint in typed else line
        for line in opened.disk.lines
    ]
    return mend(lines, seen.items, lambda id: item_of(ws, seen.items[id].subject, id, record.path), is_new)


# One installation writes a vault's pages. Markers name it by `by`.


def is_ours(ws: Workspace, installation: str) -> bool:
    former = [*ws.store.recall("taken_over", []), *ws.store.recall("copied_from", [])]
    return installation == ws.store.installation or installation in former


def _is_our_block(ws: Workspace, installation: str, token: str | None) -> bool:
    """A copied state once had the original's id, so under that id only the revisions it knows are ours."""
    if installation in ws.store.recall("copied_from", []):
        return ws.store[revisions.StoredRevision].count("token = ?", token) > 0
    return is_ours(ws, installation)


def notice_a_copy(ws: Workspace) -> None:
    """If the state is on another computer or in another folder, take a new id: the original may still run."""
    place, before = digest(f"{platform.node()}\n{ws.state.resolve()}"), ws.store.recall("place")
    if before not in (None, place):
        ws.store.remember("copied_from", [*ws.store.recall("copied_from", []), ws.store.installation])
        ws.store.remember("installation", secrets.token_hex(3))
    ws.store.remember("place", place)


def take_pages_of(ws: Workspace, others: set[str]) -> None:
    """From now on, blocks signed by these installations count as ours, like those under our earlier ids."""
    notice_a_copy(ws)
    former = {*ws.store.recall("taken_over", []), *ws.store.recall("copied_from", []), *others}
    ws.store.remember("taken_over", sorted(former))
    ws.store.remember("copied_from", [])


def is_kept_elsewhere(ws: Workspace, files: Files) -> bool:
    """Nothing at all is written in a vault where another installation writes a page."""
    for page in ws.parts(Page):
        path = record_of(ws, page).path
        with suppress(Problem):  # It is reported when its turn comes.
            for marker in find_markers(files.read(path) or ""):
                by, token = marker.attributes.get("by"), marker.attributes.get("rev")
                if by and marker.name == page.block and not _is_our_block(ws, by, token):
                    ws.warnings.report(f"page:{page.block}", Problem("pages.other_installation", path=path))
                    return True
    return False
