"""Writing to the index's tables, and keeping track of what really changed."""

import json
import sqlite3
from collections import defaultdict
from hashlib import sha256
from typing import Any, NamedTuple

from obsigate.errors import Problem
from obsigate.vault.names import caseless, file_name

Row = tuple[Any, ...]

_BATCH = 500  # notes


class Extract(NamedTuple):
    """What one note gives."""

    digest: str
    rows: dict[str, list[Row]]  # by table, without the file's id
    keys: set[str]  # of the names in its mentions and tasks
    project_folder: str | None
    problems: list[Problem]


def fingerprint(data: bytes) -> str:
    return sha256(data).hexdigest()[:24]


class Tables:
    """The writes of one refresh, which make at most one generation."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.generation: int = db.execute("SELECT generation + 1 FROM state").fetchone()[0]
        self.changed = False
        self.keys: set[str] = set()
        self.project_folders: set[str | None] = set()
        self.pending: dict[str, list[Row]] = defaultdict(list)

    def restamp(self, path: str, content: str, stamp: int | None, modified: float) -> bool:
        """True if the file is known with these very bytes."""
        query = "UPDATE files SET stamp = ?, modified = ? WHERE path = ? AND content = ?"
        return self.db.execute(query, (stamp, modified, path, content)).rowcount > 0

    def keep(self, path: str) -> None:
        """An unreadable note stays as it was, and is tried again at the next refresh."""
        self.db.execute(
            "INSERT INTO files (path, name) VALUES (?, ?) ON CONFLICT DO UPDATE SET stamp = NULL WHERE stamp",
            (path, caseless(file_name(path))),
        )

    def put(
        self,
        path: str,
        stamp: int | None,
        modified: float,
        digest: str | None,
        content: str | None = None,
        extract: Extract | None = None,
    ) -> None:
        """Record a file. Without a digest it can be linked to, and nothing more."""
        known = self.db.execute("SELECT id, digest, born, generation FROM files WHERE path = ?", (path,))
        file, previous, born, generation = known.fetchone() or (None, None, None, None)
        changed = digest != previous
        if file is not None:
            self._forget(file, path, changed)
        if changed:
            self.changed, generation = True, self.generation
            if not previous:
                born = generation
                self.db.execute("DELETE FROM tombstones WHERE path = ?", (path,))
            elif not digest:
                self._bury(path, previous, born)
        row = (file, path, caseless(file_name(path)), stamp, modified, content, digest, born, generation)
        file = self.db.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
        if extract:
            self._add(file, path, extract, changed)

    def remove(self, path: str) -> None:
        file, digest, born = self.db.execute(
            "SELECT id, digest, born FROM files WHERE path = ?", (path,)
        ).fetchone()
        self._forget(file, path, changed=True)
        self.db.execute("DELETE FROM files WHERE id = ?", (file,))
        if digest:
            self._bury(path, digest, born)

    def finish(self) -> None:
        self._flush()
        for folder in self.project_folders - {None}:
            self._elect(folder)
        self.db.executemany(
            "REPLACE INTO touched_keys VALUES (?, ?)", ((key, self.generation) for key in self.keys)
        )
        if self.changed:
            self.db.execute("UPDATE state SET generation = ?", (self.generation,))

    def any_note_survives(self) -> bool:
        """Whether a note known before is still there, if only under another name."""
        query = """
            SELECT 1 FROM notes JOIN files ON id = file
            WHERE born < :now OR digest IN (SELECT digest FROM tombstones WHERE generation = :now)
            UNION ALL SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM tombstones WHERE generation = :now) LIMIT 1"""
        return self.db.execute(query, {"now": self.generation}).fetchone() is not None

    def _add(self, file: int | None, path: str, extract: Extract, changed: bool) -> None:
        for table, rows in extract.rows.items():
            if rows:
                self.pending[table] += [(file, *row) for row in rows]
        for problem in extract.problems:
            row = (path, problem.key, json.dumps(problem.fields))
            self.db.execute("REPLACE INTO problems VALUES (?, ?, ?, 1)", row)
        if changed:
            self.keys |= extract.keys
        self.project_folders.add(extract.project_folder)
        if len(self.pending["notes"]) >= _BATCH:
            self._flush()

    def _flush(self) -> None:
        for table, rows in self.pending.items():
            target = "words (rowid, name, text)" if table == "words" else table
            self.db.executemany(f"REPLACE INTO {target} VALUES ({', '.join('?' * len(rows[0]))})", rows)
        self.pending.clear()

    def _forget(self, file: int, path: str, changed: bool) -> None:
        note = self.db.execute("SELECT project_folder FROM notes WHERE file = ?", (file,)).fetchone()
        if not note:
            return
        self.project_folders.add(note[0])
        if changed:
            query = """SELECT key FROM mentions WHERE file = :file
                UNION SELECT key FROM task_keys WHERE file = :file AND +kind = 'name'"""
            self.keys.update(key for (key,) in self.db.execute(query, {"file": file}))
        for table in ("notes", "blocks", "tasks", "task_keys", "mentions"):
            self.db.execute(f"DELETE FROM {table} WHERE file = ?", (file,))
        self.db.execute("DELETE FROM words WHERE rowid = ?", (file,))
        self.db.execute("DELETE FROM problems WHERE path = ? AND parsed", (path,))

    def _bury(self, path: str, digest: str, born: int) -> None:
        self.changed = True
        self.db.execute("REPLACE INTO tombstones VALUES (?, ?, ?, ?)", (path, digest, born, self.generation))

    def _elect(self, folder: str | None) -> None:
        """One note stands for a project's folder."""
        members = self.db.execute(
            """SELECT file, kind, inactive FROM notes JOIN files ON id = file
            WHERE project_folder = ? AND project_rank IS NOT NULL ORDER BY project_rank, path""",
            (folder,),
        ).fetchall()
        for position, (file, kind, inactive) in enumerate(members):
            elected = "project" if position == 0 and not inactive else None
            if kind != elected:
                self.db.execute("UPDATE notes SET kind = ? WHERE file = ?", (elected, file))
                if self.changed:
                    self.db.execute("UPDATE files SET generation = ? WHERE id = ?", (self.generation, file))
