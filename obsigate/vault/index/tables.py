"""The index's file and tables, and the writes to them.

Each refresh that changes something takes the next *generation* number. A file records the generation in which
it appeared (`born`) and the one in which it last changed, so that a query can tell what has changed since.
"""

import json
import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from obsigate.base.errors import Problem
from obsigate.vault.names import caseless, file_name
from obsigate.vault.note import Note

# Raise it when the tables, or what is read from a note, change: the index is then rebuilt.
VERSION = 15

_SCHEMA = """
-- `identity` changes when everything is read again, which makes earlier generations meaningless.
-- `listing` goes up when any file is added or removed, even one that is not read.
-- `tasks` goes up when any task comes, goes, moves or changes.
-- `settings_files` keeps what Obsidian's settings said, for the time when they are in the cloud only.
CREATE TABLE state (
    identity TEXT NOT NULL, generation INTEGER NOT NULL, listing INTEGER NOT NULL, settings TEXT NOT NULL,
    settings_files TEXT NOT NULL, tasks INTEGER NOT NULL
);

-- Every file that a link can name. `digest` is null for those that are not read.
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, name TEXT NOT NULL, stamp INTEGER, modified REAL,
    content TEXT, digest TEXT, born INTEGER, generation INTEGER
);
CREATE INDEX files_name ON files (name);
CREATE INDEX files_generation ON files (generation);

-- The files that have gone, kept to recognise a rename.
CREATE TABLE tombstones (path TEXT PRIMARY KEY, digest TEXT, born INTEGER, generation INTEGER);
CREATE INDEX tombstones_generation ON tombstones (generation);

CREATE TABLE notes (
    file INTEGER PRIMARY KEY, kind TEXT, todo INTEGER, day TEXT, properties TEXT, tags TEXT,
    fields TEXT, start TEXT, last_entry TEXT, has_contacts INTEGER, resembles TEXT,
    project_folder TEXT, project_rank INTEGER, inactive INTEGER
);
CREATE INDEX notes_kind ON notes (kind, day) WHERE kind IS NOT NULL;
CREATE INDEX notes_day ON notes (day) WHERE day IS NOT NULL;
CREATE INDEX notes_resembles ON notes (resembles) WHERE resembles IS NOT NULL;
CREATE INDEX notes_todo ON notes (todo) WHERE todo;
CREATE INDEX notes_project ON notes (project_folder) WHERE project_folder IS NOT NULL;

CREATE TABLE tasks (
    file INTEGER, line INTEGER, status TEXT, text TEXT, description TEXT COLLATE NOCASE, raw TEXT,
    open INTEGER, done INTEGER, tracked INTEGER,
    due TEXT, scheduled TEXT, start TEXT, created TEXT, completed TEXT, reminder TEXT,
    recurring INTEGER, tags TEXT, block_id TEXT COLLATE NOCASE, is_note INTEGER, PRIMARY KEY (file, line)
);
CREATE INDEX tasks_open ON tasks (open, due);
CREATE INDEX tasks_description ON tasks (description);
CREATE INDEX tasks_due ON tasks (due) WHERE due IS NOT NULL;
CREATE INDEX tasks_completed ON tasks (completed) WHERE completed IS NOT NULL;
CREATE INDEX tasks_reminder ON tasks (reminder) WHERE reminder IS NOT NULL;
CREATE INDEX tasks_block ON tasks (block_id) WHERE block_id IS NOT NULL;

-- A task's tags, the names that it mentions, and the file names that it links to.
CREATE TABLE task_keys (
    file INTEGER, line INTEGER, kind TEXT, key TEXT, target TEXT, PRIMARY KEY (file, line, kind, key, target)
) WITHOUT ROWID;
CREATE INDEX task_keys_key ON task_keys (kind, key);

CREATE TABLE mentions (file INTEGER, key TEXT, line INTEGER, day TEXT, sentence TEXT, happened INTEGER);
CREATE INDEX mentions_file ON mentions (file);
CREATE INDEX mentions_key ON mentions (key, day);

-- For each name, the last generation in which a sentence or a task that holds it changed.
CREATE TABLE touched_keys (key TEXT PRIMARY KEY, generation INTEGER) WITHOUT ROWID;
CREATE INDEX touched_keys_generation ON touched_keys (generation);

CREATE TABLE blocks (file INTEGER, name TEXT, PRIMARY KEY (file, name)) WITHOUT ROWID;
CREATE INDEX blocks_name ON blocks (name);

-- `parsed` problems last as long as the note's content; the others until the path is next looked at.
CREATE TABLE problems (path TEXT, key TEXT, fields TEXT, parsed INTEGER, PRIMARY KEY (path, key));

CREATE TABLE texts (file INTEGER PRIMARY KEY, name TEXT, text TEXT);
"""
Row = tuple[Any, ...]

_BATCH_FILES = 500
_BATCH_CHARACTERS = 5_000_000


class Extract(NamedTuple):
    """What one note gives."""

    digest: str
    rows: dict[str, list[Row]]  # by table, without the file's id
    project_folder: str | None
    problems: list[Problem]


class ReadFile(NamedTuple):
    """A file as it has just been read."""

    path: str
    stamp: int | None  # None has the next refresh read it again
    modified: float
    content: str | None = None  # a fingerprint of its bytes
    digest: str | None = None  # without one, the file can be linked to and nothing more
    extract: Extract | None = None
    is_unchanged: bool = False  # in all that is indexed, so that only its stamp is stored
    problem: Problem | None = None


class IndexedFile(NamedTuple):
    """A file as the index has it."""

    id: int
    content: str | None = None
    digest: str | None = None
    born: int | None = None
    generation: int | None = None


def connect(file: Path) -> sqlite3.Connection:
    """The index in that file, or an empty one if it is absent, corrupt or of another version."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch(0o600)
    db = sqlite3.connect(file, timeout=60, isolation_level=None, check_same_thread=False)
    try:
        db.execute("PRAGMA page_size = 8192")
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
        if _version(db) == 0:
            _create(db)
        if _version(db) == VERSION:
            return db
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            db.close()
            raise
    return start_afresh(db, file)


def start_afresh(db: sqlite3.Connection, file: Path) -> sqlite3.Connection:
    db.close()
    for suffix in ("-wal", "-shm", ""):
        file.with_name(file.name + suffix).unlink(missing_ok=True)
    return connect(file)


def is_damage(error: sqlite3.DatabaseError) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or str(error).startswith(
        ("no such table", "Could not decode")
    )


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def new_identity() -> str:
    return secrets.token_hex(6)


def under(folder: str) -> tuple[str, str]:
    """The bounds of the paths in a folder, for `path > ? AND path < ?`: `0` follows `/`."""
    return (folder + "/", folder + "0") if folder else ("", "\U0010ffff")


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _create(db: sqlite3.Connection) -> None:
    from sqlite_utils import Database

    with transaction(db):
        # Another process may have been first.
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            for statement in _SCHEMA.split(";\n"):
                db.execute(statement)
            db.execute("INSERT INTO state VALUES (?, 0, 0, '', '{}', 0)", (new_identity(),))
            texts = Database(db, recursive_triggers=False, execute_plugins=False).table("texts")
            texts.enable_fts(["name", "text"], tokenize="unicode61 remove_diacritics 2")
            # Fewer, larger segments to merge: a first index spends a third less on its words.
            db.execute("INSERT INTO texts_fts (texts_fts, rank) VALUES ('hashsize', 8000000)")
            db.execute(f"PRAGMA user_version = {VERSION}")


def fingerprint(data: bytes) -> str:
    return sha256(data).hexdigest()[:24]


def digest_of(note: Note) -> str:
    """A fingerprint of the note, without what is inside its managed blocks."""
    return fingerprint("\0".join([note.frontmatter, *note.outside, *note.blocks]).encode())


class Tables:
    """The writes of one refresh."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.generation: int = db.execute("SELECT generation + 1 FROM state").fetchone()[0]
        self.changed = self.listing_changed = self.tasks_changed = False
        self.keys: set[str] = set()
        self.project_folders: set[str | None] = set()
        self.pending: dict[str, list[Row]] = defaultdict(list)
        self.characters = 0
        self.last_id: int = db.execute("SELECT coalesce(max(id), 0) FROM files").fetchone()[0]
        self.was_empty = not self.last_id

    def known(self, path: str) -> IndexedFile | None:
        query = "SELECT id, content, digest, born, generation FROM files WHERE path = ?"
        row = None if self.was_empty else self.db.execute(query, (path,)).fetchone()
        return IndexedFile(*row) if row else None

    def keep(self, path: str) -> None:
        """An unreadable note stays as it was, and is tried again at the next refresh."""
        if known := self.known(path):
            self.db.execute("UPDATE files SET stamp = NULL WHERE id = ? AND stamp", (known.id,))
        else:
            self.put(ReadFile(path, None, 0))

    def put(self, entry: ReadFile) -> None:
        path, stamp, modified, content, digest, extract, *_ = entry
        if entry.is_unchanged:
            query = "UPDATE files SET stamp = ?, modified = ?, content = ? WHERE path = ?"
            self.db.execute(query, (stamp, modified, content, path))
            return
        if not (known := self.known(path)):
            self.last_id += 1
            self.listing_changed = True
        file, _, previous, born, generation = known or IndexedFile(self.last_id)
        changed = digest != previous
        self._compare_tasks(file if known else None, extract)
        before = self._delete_rows(file, path, changed) if known else set()
        self._touch_keys(before.symmetric_difference(extract.rows["mentions"] if extract else ()))
        if changed:
            self.changed, generation = True, self.generation
            if not previous:
                born = generation
            elif not digest:
                self._record_removal(path, previous, born)
        row = (file, path, caseless(file_name(path)), stamp, modified, content, digest, born, generation)
        self.pending["files"].append(row)
        if extract:
            self._add(file, path, extract, changed)
        if len(self.pending["files"]) >= _BATCH_FILES or self.characters >= _BATCH_CHARACTERS:
            self._flush()

    def remove(self, path: str) -> None:
        file, digest, born = self.db.execute(
            "SELECT id, digest, born FROM files WHERE path = ?", (path,)
        ).fetchone()
        self._compare_tasks(file, None)
        self._touch_keys(self._delete_rows(file, path, changed=True))
        self.listing_changed = True
        if digest:
            self._record_removal(path, digest, born)

    def finish(self) -> None:
        self._flush()
        for folder in self.project_folders - {None}:
            self._choose_project_note(folder)
        self.db.executemany(
            "REPLACE INTO touched_keys VALUES (?, ?)", ((key, self.generation) for key in self.keys)
        )
        if self.listing_changed or self.tasks_changed:
            query = "UPDATE state SET listing = listing + ?, tasks = tasks + ?"
            self.db.execute(query, (self.listing_changed, self.tasks_changed))
        if self.changed:
            self.db.execute(
                """DELETE FROM tombstones
                WHERE path IN (SELECT path FROM files WHERE generation = ? AND digest IS NOT NULL)""",
                (self.generation,),
            )
            self.db.execute("UPDATE state SET generation = ?", (self.generation,))

    def any_note_survives(self) -> bool:
        """Whether a note known before is still there, if only under another name."""
        query = """
            SELECT 1 FROM notes JOIN files ON id = file
            WHERE born < :now OR digest IN (SELECT digest FROM tombstones WHERE generation = :now)
            UNION ALL SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM tombstones WHERE generation = :now) LIMIT 1"""
        return self.db.execute(query, {"now": self.generation}).fetchone() is not None

    def _add(self, file: int, path: str, extract: Extract, changed: bool) -> None:
        for table, rows in extract.rows.items():
            if rows:
                self.pending[table] += [(file, *row) for row in rows]
        self.characters += sum(len(text) for _, text in extract.rows["texts"])
        for problem in extract.problems:
            row = (path, problem.key, json.dumps(problem.fields))
            self.db.execute("REPLACE INTO problems VALUES (?, ?, ?, 1)", row)
        if changed:
            self.keys.update(key for _, sort, key, _ in extract.rows["task_keys"] if sort == "name")
        self.project_folders.add(extract.project_folder)

    def _flush(self) -> None:
        for table, rows in self.pending.items():
            self.db.executemany(
                f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows
            )
        if texts := self.pending.get("texts"):
            # Not REPLACE, whose savepoint has FTS5 write out a small segment, to be merged later.
            self.db.executemany("INSERT OR IGNORE INTO texts_fts (rowid, name, text) VALUES (?, ?, ?)", texts)
        self.pending.clear()
        self.characters = 0

    def _compare_tasks(self, file: int | None, extract: Extract | None) -> None:
        """With their note's day and kind, which tell whether a task is a copy of an earlier one."""
        if not self.tasks_changed:
            query = "SELECT tasks.*, kind IS 'daily', day FROM tasks JOIN notes USING (file) WHERE file = ?"
            before = {row[1:] for row in self.db.execute(query, (file,))} if file else set()
            rows = product(extract.rows["tasks"], extract.rows["notes"]) if extract else ()
            now = {(*task, kind == "daily", day) for task, (kind, _, day, *_) in rows}
            self.tasks_changed = before != now

    def _touch_keys(self, mentions: set[Row]) -> None:
        self.keys.update(key for key, *_ in mentions)

    def _delete_rows(self, file: int, path: str, changed: bool) -> set[Row]:
        """Delete a file's rows. Returns the mentions that it had."""
        self.db.execute("DELETE FROM files WHERE id = ?", (file,))
        note = self.db.execute("SELECT project_folder FROM notes WHERE file = ?", (file,)).fetchone()
        if not note:
            return set()
        self.project_folders.add(note[0])
        if changed:
            query = "SELECT key FROM task_keys WHERE file = ? AND +kind = 'name'"
            self.keys.update(key for (key,) in self.db.execute(query, (file,)))
        query = "SELECT key, line, day, sentence, happened FROM mentions WHERE file = ?"
        mentions = set(self.db.execute(query, (file,)))
        self.db.execute("DELETE FROM texts_fts WHERE rowid = ?", (file,))  # before its text goes
        for table in ("notes", "texts", "blocks", "tasks", "task_keys", "mentions"):
            self.db.execute(f"DELETE FROM {table} WHERE file = ?", (file,))
        self.db.execute("DELETE FROM problems WHERE path = ? AND parsed", (path,))
        return mentions

    def _record_removal(self, path: str, digest: str, born: int | None) -> None:
        self.changed = True
        self.db.execute("REPLACE INTO tombstones VALUES (?, ?, ?, ?)", (path, digest, born, self.generation))

    def _choose_project_note(self, folder: str | None) -> None:
        """A project's folder is one project: only its best-ranked note gets that kind."""
        members = self.db.execute(
            """SELECT file, kind, inactive FROM notes JOIN files ON id = file
            WHERE project_folder = ? AND project_rank IS NOT NULL ORDER BY project_rank, path""",
            (folder,),
        ).fetchall()
        for position, (file, kind, inactive) in enumerate(members):
            chosen = "project" if position == 0 and not inactive else None
            if kind != chosen:
                self.db.execute("UPDATE notes SET kind = ? WHERE file = ?", (chosen, file))
                if self.changed:
                    self.db.execute("UPDATE files SET generation = ? WHERE id = ?", (self.generation, file))
