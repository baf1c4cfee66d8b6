"""Every revision of a block is stored before it is written, so that any copy of a page can be understood."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar

from obsigate.base.errors import Problem
from obsigate.blocks import KEEPS_ITS_PLACE
from obsigate.blocks.lines import DIGITS, checksum
from obsigate.blocks.markers import DiskBlock
from obsigate.blocks.model import Revision, Shown
from obsigate.blocks.replay import Replay, around_boxes, with_open_boxes
from obsigate.core.workspace import Workspace
from obsigate.store import digest, new_id

KEEP = 1000
KEEP_OF_LONG_PROSE = 100  # large, and with no gesture to lose
_RANDOM = 6  # characters of a token, before its checksum
_TOKEN = re.compile(r"\brev=\w+")
ANY_TOKEN = "0" * (_RANDOM + DIGITS)


@dataclass
class StoredRevision:
    TABLE: ClassVar[str] = "revisions"
    token: str
    block: str
    at: datetime
    content: dict[str, Any]

    @property
    def revision(self) -> Revision:
        items = {id: Shown(*shown) for id, shown in self.content["items"].items()}
        return Revision(items, self.content["lines"].split())


@dataclass
class RecentPage:
    """A text that another device may still show, on which to replay ticks."""

    TABLE: ClassVar[str] = "recent_pages"
    digest: str
    block: str
    replaced_at: datetime | None
    sealed: bytes


def latest_token(ws: Workspace, block: str) -> str | None:
    rows = ws.store.rows("SELECT token FROM revisions WHERE block = ? ORDER BY rowid DESC LIMIT 1", block)
    return rows[0][0] if rows else None


def latest(ws: Workspace, block: str) -> Revision | None:
    stored = ws.store[StoredRevision].get(latest_token(ws, block))
    return stored.revision if stored else None


def named_by(ws: Workspace, disk: DiskBlock) -> Revision | None:
    stored = ws.store[StoredRevision].first("token = ? AND block = ?", disk.revision, disk.name)
    return stored.revision if stored else None


def written_at(ws: Workspace, disk: DiskBlock) -> datetime:
    stored = ws.store[StoredRevision].get(disk.revision)
    return stored.at if stored else ws.now


def explaining(ws: Workspace, disk: DiskBlock, base: Revision | None) -> list[Revision]:
    """The revisions in which to look for lines that the base does not have."""
    table = ws.store[StoredRevision]
    if base is None:
        return [stored.revision for stored in table.where("block = ?", disk.name)] if disk.lines else []
    strays = [id for id in disk.ids if id not in base.items]
    found = (table.where("block = ? AND instr(content, ?)", disk.name, f'"{id}"') for id in strays)
    return [stored.revision for stored in {one.token: one for many in found for one in many}.values()]


def add(ws: Workspace, block: str, revision: Revision) -> str:
    content = {"items": revision.items, "lines": " ".join(revision.lines)}
    table = ws.store[StoredRevision]
    token = table.put(
        StoredRevision(new_id(_RANDOM) + checksum(revision), block, ws.trusted_now, content)
    ).token
    table.delete_where(
        "rowid IN (SELECT rowid FROM revisions WHERE block = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
        block,
        KEEP_OF_LONG_PROSE if len(revision.lines) > 200 and not revision.items else KEEP,
    )
    return token


def withdraw(ws: Workspace, token: str) -> None:
    """For a revision that never reached the disk."""
    ws.store[StoredRevision].delete(token)


def keep_texts(ws: Workspace, block: str, old: str | None, new: str) -> None:
    table = ws.store[RecentPage]
    table.delete_where("replaced_at <= ?", ws.ago(KEEPS_ITS_PLACE))
    ws.store.execute(
        "UPDATE recent_pages SET replaced_at = ? WHERE block = ? AND replaced_at IS NULL", ws.kept_from, block
    )
    for page, replaced_at in ((old, ws.kept_from), (new, None)):
        if not ws.dry_run and (text := with_open_boxes(page or "")) and not ws.erased.is_in(text):
            key = digest(block + _TOKEN.sub(lambda token: " " * len(token[0]), around_boxes(text)))
            with suppress(Problem):  # With no key, it is the next write that fails, and says why.
                table.put(RecentPage(key, block, replaced_at, ws.store.cipher.seal(text.encode())))


def forget_replaced_texts(ws: Workspace, block: str) -> None:
    ws.store[RecentPage].delete_where("block = ? AND replaced_at IS NOT NULL", block)


def replay(ws: Workspace, block: str, on_disk: str | None) -> Replay:
    """The ticks that another device may still send: one for each open box of the recent versions."""
    texts = _texts(ws, block, ws.now)
    return Replay(filter(None, [with_open_boxes(on_disk or ""), *texts]))


def reachable(ws: Workspace, block: str, token: str | None, saved_at: datetime) -> set[str]:
    """The boxes of a revision on which Obsidian Sync may have put a tick that was made on another line."""
    texts = _texts(ws, block, saved_at) if ws.vault.settings.uses_sync else []
    own = [text for text in texts if f"rev={token}" in text]
    others = [text for text in texts if text not in own]
    if not (own and others):
        return set()
    ticks = Replay(others)
    return {id for text in own for id in ticks.reached(text)}


def _texts(ws: Workspace, block: str, at: datetime) -> list[str]:
    """The versions of a page that a device may have held at that time."""
    recent, texts = "block = ? AND (replaced_at IS NULL OR replaced_at > ?)", []
    for page in ws.store[RecentPage].where(recent, block, at - KEEPS_ITS_PLACE):
        with suppress(Problem):
            texts.append(ws.store.cipher.open(page.sealed).decode())
    return texts
