"""Bringing the index up to date: comparing it with the vault, and reading the files that differ."""

import gc
import json
import os
import signal
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from obsigate.base.errors import Problem
from obsigate.vault.index.extract import extract
from obsigate.vault.index.recogniser import Recogniser
from obsigate.vault.index.scope import Scope, is_copy_of
from obsigate.vault.index.tables import IndexedFile, ReadFile, Tables, digest_of, fingerprint, under
from obsigate.vault.names import caseless, is_conflict_copy, is_note, possible_original
from obsigate.vault.note import Note
from obsigate.vault.vault import Vault, decode, printable, read_bytes, scan, unreadable

SHARED_FROM = 2000  # files; fewer are read before other processes have started
_MOST_WORKERS = 6  # The one process that stores the results would not keep up with more.
_SECOND = 1_000_000_000
Progress = Callable[[int, int], None]

_PROGRESS_STEP = 100


class Stale(NamedTuple):
    """A file that may have changed."""

    path: str
    known: IndexedFile | None


@dataclass
class FileReader:
    vault: Vault
    scope: Scope
    recogniser: Recogniser
    started: int = field(default_factory=time.time_ns)

    def read_all(self, files: list[Stale]) -> Iterator[ReadFile | Problem | None]:
        """In order. A large vault takes a minute on one core, so its first reading uses the others too."""
        done, workers = 0, min(os.cpu_count() or 1, _MOST_WORKERS)
        if len(files) >= SHARED_FROM and workers > 1:
            from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
            from multiprocessing import get_context

            with suppress(BrokenExecutor, OSError, NotImplementedError):  # The rest is then read here.
                # Not forked: the daemon has threads, and holds locks.
                pool = ProcessPoolExecutor(
                    workers, get_context("spawn"), _start_worker, gc.get_threshold()[:1]
                )
                try:
                    for entry in pool.map(self.read, files, chunksize=100):
                        done += 1
                        yield entry
                finally:
                    pool.shutdown(cancel_futures=True)
        yield from map(self.read, files[done:])

    def read(self, stale: Stale) -> ReadFile | Problem | None:
        """None if the file has gone since the scan: the next one settles it."""
        try:
            return self._read(*stale)
        except Problem as problem:
            return problem
        except OSError as error:
            failure = unreadable(stale.path, error)
            return None if isinstance(error, FileNotFoundError) and failure.code == "unreadable" else failure
        except Exception as error:  # One bad note never stops a pass.
            return Problem("vault.not_understood", path=stale.path, cause=type(error).__name__)

    def _read(self, path: str, known: IndexedFile | None) -> ReadFile:
        file = self.vault.file(path)
        status = file.stat()
        entry = ReadFile(path, None if self._may_change_unseen(status) else stamp_of(status), status.st_mtime)
        if self.scope.skips(path):
            return entry
        # A conflict copy gets no stamp, so that each refresh looks at it again.
        if is_conflict_copy(path):
            return entry._replace(stamp=None, problem=Problem("vault.conflict_copy", path=path))
        if not is_note(path):
            return entry._replace(digest=f"{status.st_size}:{status.st_mtime_ns}")
        data = read_bytes(file, path, status)
        content = fingerprint(data)
        if known and known.content == content:
            return entry._replace(content=content, is_unchanged=True)
        note = self.vault.parsed(path, decode(data, path))
        ends_with_blocks = not "".join(note.outside[1:]).strip()
        if known and known.content and ends_with_blocks and known.digest == digest_of(note):
            # Only the inside of its blocks has changed, and the user's lines keep their numbers.
            return entry._replace(content=content, is_unchanged=True)
        if original := self._original_of(note):
            problem = Problem("vault.likely_copy", path=path, original=original)
            return entry._replace(stamp=None, problem=problem)
        found = extract(note, status.st_mtime, self.recogniser, is_own=self.scope.is_own(path))
        return entry._replace(content=content, digest=found and found.digest, extract=found)

    def _original_of(self, note: Note) -> str | None:
        """The note of which this is a sync service's copy. A copy of a page is found by its markers."""
        original = possible_original(note.path)
        with suppress(Problem):
            if original and not self.scope.is_own(note.path) and is_copy_of(note, self.vault.note(original)):
                return original
        return None

    def _may_change_unseen(self, status: os.stat_result) -> bool:
        """A second save within one tick of the file system's clock leaves the same stamp."""
        tick = 2 * _SECOND if status.st_mtime_ns % _SECOND == 0 else _SECOND // 20
        return self.started - tick <= max(status.st_mtime_ns, status.st_ctime_ns) <= time.time_ns() + tick


def stamp_of(status: os.stat_result) -> int:
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size))


def _start_worker(garbage_batch: int) -> None:
    """Ctrl-C is for the parent to answer, and a worker must not outlive it."""
    from multiprocessing import parent_process

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    gc.set_threshold(garbage_batch)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class Refresh:
    def __init__(self, db: sqlite3.Connection, reader: FileReader) -> None:
        self.db = db
        self.reader = reader
        self.vault, self.scope = reader.vault, reader.scope
        self.tables = Tables(db)
        self.problems: list[Problem] = []

    def run(self, places: list[str], progress: Progress | None) -> bool:
        """False if every note known before has gone, as when a drive is not mounted."""
        stale: list[str] = []
        gone: list[str] = []
        for place in places:
            self._compare(place, stale, gone)
        # Linux lets two names differ by their Unicode form alone.
        files = [Stale(path, self.tables.known(path)) for path in dict.fromkeys(stale)]
        for done, entry in enumerate(self.reader.read_all(files)):
            if progress and done % _PROGRESS_STEP == 0:
                progress(done, len(stale))
            if entry:
                self._store(entry)
        if progress and stale:
            progress(len(stale), len(stale))
        for path in gone:
            self.tables.remove(path)
        self.tables.finish()
        self._record_problems(places)
        return not any(map(is_note, gone)) or self.tables.any_note_survives()

    def _compare(self, place: str, stale: list[str], gone: list[str]) -> None:
        query = "SELECT path, stamp FROM files"
        rows = (
            self.db.execute(f"{query} WHERE path = ? OR path > ? AND path < ?", (place, *under(place)))
            if place
            else self.db.execute(query)
        )
        known, unknown = dict(rows), set()
        for found in scan(self.vault, place):
            if isinstance(found, tuple):
                path, status = found
                if known.pop(path, None) != stamp_of(status):
                    stale.append(path)
            elif not found.path:
                raise Problem(
                    "vault.root_refused", root=self.vault.root, cause=found.fields.get("cause", "?")
                )
            else:
                unknown.add(found.path)
                if not (self.scope.skips(found.path) or self.scope.skips(found.path + "/")):
                    self.problems.append(found)
        gone += [path for path in known if not _within(path, unknown)]

    def _store(self, entry: ReadFile | Problem) -> None:
        if isinstance(entry, Problem):
            self.problems += [] if self.scope.skips(entry.path or "") else [entry]
            self.tables.keep(entry.path or "")
        else:
            self.problems += [entry.problem] if entry.problem else []
            self.tables.put(entry)

    def _record_problems(self, places: list[str]) -> None:
        if self.tables.listing_changed or places == [""]:
            with closing(self.db.execute("SELECT path FROM files")) as rows:
                rules = self.scope.idle_rules(path for (path,) in rows)
            if rules:
                self.problems.append(Problem("vault.idle_exclusion", path="", rules=", ".join(rules)))
            query = "SELECT path, key, fields FROM problems WHERE path = ''"
            before = set(self.db.execute(query))
        else:
            before = set()
        query = (
            "SELECT path, key, fields FROM problems WHERE NOT parsed AND (path = ? OR path > ? AND path < ?)"
        )
        before |= {row for place in places for row in self.db.execute(query, (place, *under(place)))}
        now = {(problem.path, problem.key, json.dumps(problem.fields)) for problem in self.problems}
        self.db.executemany("DELETE FROM problems WHERE path = ? AND key = ? AND fields = ?", before - now)
        self.db.executemany("REPLACE INTO problems VALUES (?, ?, ?, 0)", now - before)


def places_of(hints: Iterable[str]) -> list[str]:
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
    places = set(paths.values())
    return (
        [""]
        if "" in places
        else sorted(path for path in places if not _within(path.rpartition("/")[0], places))
    )


def _within(path: str, folders: set[str]) -> bool:
    while path and path not in folders:
        path = path.rpartition("/")[0]
    return bool(path)
