"""Bringing the index up to date with the vault, inside the caller's transaction."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable
from pathlib import PurePath

from obsigate.errors import Problem
from obsigate.index.database import under
from obsigate.index.recogniser import Recogniser
from obsigate.index.tables import Tables, fingerprint
from obsigate.vault.names import caseless, is_conflict_copy, is_note
from obsigate.vault.note import Note
from obsigate.vault.scan import printable, scan
from obsigate.vault.vault import Vault, decode, read_bytes

Progress = Callable[[int, int], None]

_SECOND = 1_000_000_000
_PROGRESS_STEP = 100


class Refresh:
    def __init__(self, db: sqlite3.Connection, vault: Vault, recogniser: Recogniser) -> None:
        self.db = db
        self.vault = vault
        self.recogniser = recogniser
        self.tables = Tables(db)
        self.started = time.time_ns()
        self.problems: list[Problem] = []

    def run(self, scopes: list[str], progress: Progress | None) -> bool:
        """Whether the vault is still the one that was known."""
        stale: list[str] = []
        gone: list[str] = []
        for scope in scopes:
            self._compare(scope, stale, gone)
        stale = list(dict.fromkeys(stale))  # Linux lets two names differ by their Unicode form alone.
        for done, path in enumerate(stale):
            if progress and done % _PROGRESS_STEP == 0:
                progress(done, len(stale))
            self._update(path)
        if progress and stale:
            progress(len(stale), len(stale))
        for path in gone:
            self.tables.remove(path)
        self._record_problems(scopes)
        self.tables.finish()
        return not any(map(is_note, gone)) or self.tables.any_note_survives()

    def _compare(self, scope: str, stale: list[str], gone: list[str]) -> None:
        query = "SELECT path, stamp FROM files"
        rows = (
            self.db.execute(f"{query} WHERE path = ? OR path > ? AND path < ?", (scope, *under(scope)))
            if scope
            else self.db.execute(query)
        )
        known, unknown = dict(rows), set()
        for found in scan(self.vault, scope):
            if isinstance(found, tuple):
                path, status = found
                if known.pop(path, None) != _stamp(status):
                    stale.append(path)
            elif not found.path:
                raise Problem("vault.root_missing", root=self.vault.root)
            else:
                unknown.add(found.path)
                if not (self.recogniser.skips(found.path) or self.recogniser.skips(found.path + "/")):
                    self.problems.append(found)
        gone += [path for path in known if not _within(path, unknown)]

    def _update(self, path: str) -> None:
        file = f"{self.vault.root}/{path}" if path.isascii() else self.vault.file(path)
        try:
            status = os.stat(file)  # noqa: PTH116 - a Path for each note slows a first index
        except OSError:
            return  # it changed since the scan: the next one settles it
        stamp = None if self._may_change_unseen(status) else _stamp(status)
        if self.recogniser.skips(path):
            self.tables.put(path, stamp, status.st_mtime, None)
        elif is_conflict_copy(path):
            self.problems.append(Problem("vault.conflict_copy", path=path))
            self.tables.put(path, None, status.st_mtime, None)
        elif not is_note(path):
            self.tables.put(path, stamp, status.st_mtime, f"{status.st_size}:{status.st_mtime_ns}")
        else:
            try:
                self._read(path, read_bytes(file, path, status), stamp, status.st_mtime)
            except Problem as problem:
                self.problems.append(problem)
                self.tables.keep(path)

    def _read(self, path: str, data: bytes, stamp: int | None, modified: float) -> None:
        content = fingerprint(data)
        if (known := self.tables.known(path)) and known.content == content:
            self.tables.restamp(known, stamp, modified)
            return
        from obsigate.index.extract import extract  # the language tools are slow to import

        text = decode(data, path)
        try:
            found = extract(Note(path, text, self.vault.settings), self.recogniser)
        except Exception as error:  # One bad note never stops a pass.
            raise Problem("vault.not_understood", path=path, cause=type(error).__name__) from error
        self.tables.put(path, stamp, modified, found.digest if found else None, content, found)

    def _may_change_unseen(self, status: os.stat_result) -> bool:
        """A second save within one tick of the file system's clock leaves the same stamp."""
        tick = 2 * _SECOND if status.st_mtime_ns % _SECOND == 0 else _SECOND // 20
        return self.started - tick <= max(status.st_mtime_ns, status.st_ctime_ns) <= time.time_ns() + tick

    def _record_problems(self, scopes: list[str]) -> None:
        query = (
            "SELECT path, key, fields FROM problems WHERE NOT parsed AND (path = ? OR path > ? AND path < ?)"
        )
        before = {row for scope in scopes for row in self.db.execute(query, (scope, *under(scope)))}
        now = {(problem.path, problem.key, json.dumps(problem.fields)) for problem in self.problems}
        self.db.executemany("DELETE FROM problems WHERE path = ? AND key = ? AND fields = ?", before - now)
        self.db.executemany("REPLACE INTO problems VALUES (?, ?, ?, 0)", now - before)


def scopes_of(hints: Iterable[str]) -> list[str]:
    """The files and folders to look at, none inside another."""
    paths: dict[str, str] = {}
    for hint in hints:
        parts = PurePath(printable(hint)).parts
        if parts and parts[-1].endswith(".icloud"):
            parts = (*parts[:-1], parts[-1].removeprefix(".").removesuffix(".icloud"))
        if not PurePath(hint).anchor and not any(part.startswith(".") for part in parts):
            path = "/".join(parts)
            # Some systems still find a file under the case that it had before: only a listing tells.
            if paths.setdefault(caseless(path), path) != path:
                return [""]
    scopes = set(paths.values())
    return (
        [""]
        if "" in scopes
        else sorted(path for path in scopes if not _within(path.rpartition("/")[0], scopes))
    )


def _within(path: str, folders: set[str]) -> bool:
    while path and path not in folders:
        path = path.rpartition("/")[0]
    return bool(path)


def _stamp(status: os.stat_result) -> int:
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size))
