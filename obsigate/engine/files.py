"""Reading and writing vault files for a pass, and keeping the bytes that each write replaces."""

import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import ClassVar

from obsigate.base.errors import Problem
from obsigate.core import edits
from obsigate.core.edits import LastWrite, NoteEdit, is_as_we_wrote_it
from obsigate.core.erasures import Erased
from obsigate.core.workspace import Workspace
from obsigate.store import digest, new_id
from obsigate.vault import writer
from obsigate.vault.markers import find_spans
from obsigate.vault.vault import read_bytes

KEEP_BYTES = timedelta(days=30)
KEEP_OWN_VERSIONS = 5  # of those that we wrote ourselves, and that the user did not edit
HELD_SECONDS = 60  # A file that Windows keeps locked for longer is reported as unwritable.


@dataclass
class SavedBytes:
    TABLE: ClassVar[str] = "saved_bytes"
    id: str
    path: str
    at: datetime
    ours: bool
    sealed: bytes


class Files:
    def __init__(self, ws: Workspace, *, dry_run: bool = False) -> None:
        self._ws = ws
        self._pretended: dict[str, str | None] | None = {} if dry_run else None
        self.written: list[str] = []
        self.unwritten: dict[str, Problem] = {}  # why a write that was due did not happen
        self.retry_in: float | None = None  # seconds until a file that was busy may be quiet

    def read(self, path: str) -> str | None:
        """The exact text, with its BOM and line ends; None if there is no such file."""
        if self._pretended and path in self._pretended:
            return self._pretended[path]
        file = self._ws.vault.file(path)
        try:
            return read_bytes(file, path, file.stat()).decode()
        except (FileNotFoundError, NotADirectoryError):
            if self._ws.vault.is_in_icloud(path):
                raise Problem("vault.evicted", path=path) from None
            return None
        except UnicodeDecodeError:
            raise Problem("pages.not_utf8", path=path) from None
        except OSError as error:
            raise Problem("pages.unreadable", path=path, cause=error.strerror) from error

    def is_quiet(self, path: str, *, times: int = 1) -> bool:
        try:
            writer.wait_for_quiet(self._ws.vault.file(path), times * self._quiet_seconds(path))
        except writer.NotYet as busy:
            self._wait(path, busy)
            return False
        except OSError:  # A missing file is quiet, and the write will report any other cause.
            pass
        return True

    def write(self, path: str, old: str | None, new: str | None) -> bool:
        """False if the file is busy or no longer `old`: the next pass will try again."""
        if self._pretended is not None:
            self._pretended[path] = new
        elif not self._write(path, old, new):
            return False
        self.written.append(path)
        self.unwritten.pop(path, None)
        return True

    def retry(self, seconds: float) -> None:
        self.retry_in = seconds if self.retry_in is None else min(self.retry_in, seconds)

    def _write(self, path: str, old: str | None, new: str | None) -> bool:
        file, ours = self._ws.vault.file(path), is_as_we_wrote_it(self._ws, path)
        if not self._ws.vault.root.is_dir():
            return False
        expected, content = (None if text is None else text.encode() for text in (old, new))
        if old is None:  # The store is committed before any write. For an existing file, `_keep` does it.
            self._ws.store.commit_so_far()
        try:
            writer.write(
                file,
                expected,
                content,
                quiet=0 if ours else self._ws.settings.quiet_seconds,
                keep=lambda replaced: self._keep(path, replaced, ours and replaced == expected),
            )
        except writer.NotYet as busy:
            self._wait(path, busy)
            return False
        except OSError as error:
            raise self._refused(path, error.strerror) from error
        self._ws.store.remember(f"held:{digest(path)}", None)
        stamp = writer.stamp(file)
        if content is not None and file.read_bytes() == content:
            self._ws.store[LastWrite].put(LastWrite(path, stamp))
        return True

    def _wait(self, path: str, busy: writer.NotYet) -> None:
        if isinstance(busy, writer.Held):
            since = self._ws.store.recall(bookmark := f"held:{digest(path)}") or time.time()
            self._ws.store.remember(bookmark, since)
            if time.time() - since > HELD_SECONDS:
                raise self._refused(path, getattr(busy.__cause__, "strerror", None))
        self.unwritten[path] = Problem("pages.busy", path=path)
        self.retry(busy.seconds)

    def _refused(self, path: str, cause: str | None) -> Problem:
        self.unwritten[path] = Problem("pages.unwritable", path=path, cause=cause)
        return self.unwritten[path]

    def _quiet_seconds(self, path: str) -> float:
        """Our own write is no sign that someone is typing."""
        return (
            0
            if self._pretended is not None or is_as_we_wrote_it(self._ws, path)
            else self._ws.settings.quiet_seconds
        )

    def _keep(self, path: str, content: bytes, ours: bool) -> None:
        store, content = self._ws.store, _without_erased_names(self._ws.erased, content)
        with store.transaction():
            store[SavedBytes].put(
                SavedBytes(new_id(), path, self._ws.kept_from, ours, store.cipher.seal(content))
            )
            store[SavedBytes].delete_where(
                """id IN (SELECT id FROM saved_bytes WHERE path = ? AND ours
                ORDER BY rowid DESC LIMIT -1 OFFSET ?)""",
                path,
                KEEP_OWN_VERSIONS,
            )
        store.commit_so_far()


def _without_erased_names(erased: Erased, content: bytes) -> bytes:
    """What stands outside blocks is the user's, and is kept as it is."""
    if not erased.has_people:
        return content
    text = content.decode(errors="surrogateescape")
    for _, start, end in reversed(list(find_spans(text))):
        text = text[:start] + erased.hide(text[start:end]) + text[end:]
    return text.encode(errors="surrogateescape")


def write_edits(ws: Workspace, files: Files) -> None:
    """Carry out the recorded changes to the user's own notes, in order."""
    waiting: set[str] = set()
    problems = []
    for edit in ws.store[NoteEdit].where("1 ORDER BY rowid"):
        try:
            if edit.path not in waiting and _write_edit(ws, files, edit):
                ws.store[NoteEdit].delete(edit.id)
                continue
        except Problem as problem:
            problems.append(problem)
            files.unwritten[edit.path] = problem
        waiting.add(edit.path)
    ws.warnings.report("note edits", *problems)


def _write_edit(ws: Workspace, files: Files, edit: NoteEdit) -> bool:
    action, text, new = edits.read(ws, edit)
    path, note = edit.path, files.read(edit.path)
    if note is None and action == "append":  # The user deleted that note: the line must still go somewhere.
        path = ws.page_path("tasks")
        note = files.read(path)
    if not files.is_quiet(path):
        return False
    edited = edits.applied(note, action, text, new)
    return edited == note or files.write(path, note, edited)
