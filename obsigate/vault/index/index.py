"""The questions that the index answers, and the records that it answers with."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from datetime import time as Time
from math import inf
from typing import Any, NamedTuple

from obsigate.base.errors import Problem
from obsigate.language.text import fold
from obsigate.vault.conventions import Kind
from obsigate.vault.index.cache import Cache
from obsigate.vault.index.signs import plain
from obsigate.vault.index.tables import Row, under
from obsigate.vault.names import caseless, format_link, resolve_link, stem
from obsigate.vault.note import Note
from obsigate.vault.properties import texts
from obsigate.vault.tasks import Task

_NOTES = """SELECT path, kind, todo, day, properties, tags, modified, digest, project_folder, fields, start,
    last_entry, has_contacts FROM notes JOIN files ON id = file"""
_TASKS = "SELECT tasks.*, path, day FROM tasks JOIN files ON id = tasks.file JOIN notes ON notes.file = id"
_WITH_KEY = "(tasks.file, line) IN (SELECT file, line FROM task_keys WHERE kind = '{}' AND {})"
_LISTED = "(SELECT value FROM json_each(?))"
_WITH_TAG = _WITH_KEY.format("tag", "key >= ? AND key < ? AND (key = ? OR key > ?)")
_WITH_NAME = _WITH_KEY.format("name", f"key IN {_LISTED}")
# A later daily note has the same task. A copy with no date does not stand for one that is still to come.
_ROLLED_OVER = """(notes.kind IS 'daily' AND NOT tasks.recurring AND (
    SELECT 1 FROM tasks AS copy CROSS JOIN notes AS later ON later.file = copy.file
    WHERE copy.description = tasks.description AND +later.kind = 'daily' AND +later.day > notes.day
    AND (copy.due NOT NULL OR tasks.due IS NULL OR tasks.due <= later.day)
    ORDER BY copy.rowid DESC) NOT NULL)"""
_WORD = re.compile(r"[^\W_][\w\u0300-\u036f]*")
_MAX_SEARCH_WORDS = 32
_ARTICLES = ("the", "an", "my", "our", "le", "la", "les", "l", "un", "une", "du", "des", "mon", "ma")


@dataclass(frozen=True)
class IndexedNote:
    path: str
    name: str
    kind: Kind | None  # a finished or paused project has none
    todo: bool
    day: date | None  # a note named after a week has its Monday
    properties: dict[str, Any]
    tags: list[str]
    modified: float
    digest: str  # of the text outside managed blocks
    project_folder: str | None  # the project's sub-folder that holds the note
    fields: dict[str, str] = field(default_factory=dict)  # Dataview's, outside tasks; a key's last value
    time: Time | None = None  # when a meeting starts, in the user's zone
    last_entry: date | None = None  # in an undated note, the latest day that heads a line or a section
    has_contacts: bool = False  # something in it was masked or left out

    def values(self, *keys: str) -> Iterator[str]:
        """The texts of these properties or inline fields, whatever the case and accents of their keys."""
        for wanted in keys:
            for key, value in (*self.properties.items(), *self.fields.items()):
                if plain(key) == wanted:
                    yield from filter(None, map(str.strip, texts(value)))


@dataclass(frozen=True)
class IndexedTask(Task):
    path: str
    day: date | None  # its note's


class Mention(NamedTuple):
    path: str
    day: date
    line: int
    sentence: str
    happened: bool = False  # a ticked task or a list of attendees: never a plan, whatever its words


class LikelyFolder(NamedTuple):
    """A folder whose notes look like people or meetings, without enough signs to be sure."""

    folder: str
    kind: Kind
    paths: list[str]  # the notes that look so


class Hit(NamedTuple):
    path: str
    excerpt: str


class Index(Cache):
    def note(self, path: str) -> IndexedNote | None:
        return next(map(_note, self._rows(f"{_NOTES} WHERE path = ?", path)), None)

    def notes(
        self,
        kind: Kind | None = None,
        since: date | None = None,
        until: date | None = None,
        having: str | None = None,
    ) -> list[IndexedNote]:
        """By day, then path. Both bounds are included, and leave out the notes with no day.

        `having` is the name of a property, in any ASCII case.
        """
        named = having and f'%"{having}":%'
        where, values = _where(
            {"kind = ?": kind, "day >= ?": since, "day <= ?": until, "properties LIKE ?": named}
        )
        return [_note(row) for row in self._rows(f"{_NOTES} WHERE {where} ORDER BY day, path", *values)]

    def latest(self, today: date, limit: int) -> list[str]:
        """The notes dated last, up to a month ahead, then as many undated ones, changed last."""
        paths = "SELECT path FROM notes JOIN files ON id = file WHERE"
        dated = f"{paths} day <= date(?, '+1 month') ORDER BY day > ?1, day DESC LIMIT ?"
        undated = f"{paths} day IS NULL ORDER BY modified DESC LIMIT ?"
        return self._column(dated, today.isoformat(), limit) + self._column(undated, limit)

    def last_changed(self, kind: Kind, since: float = -inf) -> list[str]:
        query = """SELECT path FROM notes JOIN files ON id = file WHERE kind = ? AND modified >= ?
            ORDER BY modified DESC, path"""
        return self._column(query, kind, since)

    def with_entries(self, kind: Kind, since: date) -> set[str]:
        """The undated notes in which a line or a section is headed by that day or a later one."""
        query = "SELECT path FROM notes JOIN files ON id = file WHERE kind = ? AND last_entry >= ?"
        return set(self._column(query, kind, since.isoformat()))

    def todo_notes(self) -> list[IndexedNote]:
        return [_note(row) for row in self._rows(f"{_NOTES} WHERE todo ORDER BY +path")]

    def tasks(
        self,
        *,
        path: str | None = None,
        folder: str | None = None,
        open: bool | None = None,
        due_since: date | None = None,
        due_until: date | None = None,
        scheduled: tuple[date, date] | None = None,
        completed_since: date | None = None,
        reminder: bool = False,
        tag: str | None = None,
        keys: Iterable[str] | None = None,
        linked: str | None = None,
        block_id: str | None = None,
        containing: Iterable[str] | None = None,
        all_checkboxes: bool = False,
        limit: int | None = None,
    ) -> list[IndexedTask]:
        """The tasks that pass every filter given, by path and line. A tag includes those nested under it.

        `containing` asks for any of these texts, in any ASCII case. `limit` keeps those indexed last.
        Of a task copied from one daily note to the next, only the last copy can be `open`.
        """
        tag = tag and fold(tag.removeprefix("#"))
        # Left alone, SQLite would rather walk every open task than use a narrower filter.
        narrow = any(given is not None for given in (path, folder, tag, keys, linked, block_id)) or reminder
        where, values = _where(
            {
                "path = ?": path,
                "path > ? AND path < ?": None if folder is None else under(folder.strip("/")),
                "+open = ?" if narrow else "open = ?": open,
                f"{_ROLLED_OVER} = ?": False if open else None,
                "due >= ?": due_since,
                "due <= ?": due_until,
                "scheduled BETWEEN ? AND ?": scheduled,
                "completed >= ?": completed_since,
                "reminder > ?": "" if reminder else None,
                _WITH_TAG: tag and (tag, tag + "0", tag, tag + "/"),
                _WITH_NAME: None if keys is None else json.dumps(list(keys)),
                f"tasks.rowid IN {_LISTED}": linked and json.dumps(self._linking(linked)),
                "block_id = ?": block_id,
                "EXISTS (SELECT 1 FROM json_each(?) WHERE instr(lower(description), lower(value)))": None
                if containing is None
                else json.dumps(list(containing)),
                "tracked = ?": None if all_checkboxes else True,
            }
        )
        order = "+path, line" if limit is None else f"tasks.rowid DESC LIMIT {limit:d}"
        return [_task(row) for row in self._rows(f"{_TASKS} WHERE {where} ORDER BY {order}", *values)]

    def tasks_revision(self) -> Row:
        """Changes with any task. Most edits change none."""
        return self._rows("SELECT identity, tasks FROM state")[0]

    def alike(self, description: str, *, open: bool = False) -> list[IndexedTask]:
        """The tasks that have these very words."""
        only = f"AND +open AND NOT {_ROLLED_OVER}" if open else ""
        return [_task(row) for row in self._rows(f"{_TASKS} WHERE description = ? {only}", description)]

    def copies(self, task: IndexedTask) -> list[IndexedTask]:
        """The tasks of daily notes that have its words, oldest first."""
        query = f"{_TASKS} WHERE description = ? AND +kind = 'daily' ORDER BY +day, line"
        return [_task(row) for row in self._rows(query, task.description)]

    def project_tasks(self, path: str) -> list[IndexedTask]:
        """The tasks in a project's note or folder, and those that link to it."""
        note = self.note(path)
        folder = note and note.project_folder
        members = self._column(f"{_NOTES} WHERE project_folder = ?", folder) or [path]
        found = self.tasks(folder=folder) if folder else self.tasks(path=path)
        found += [task for member in members for task in self.tasks(linked=member)]
        return sorted(set(found), key=lambda task: (task.path, task.line))

    def mentions(self, keys: Iterable[str], until: date, limit: int) -> list[Mention]:
        """The sentences of dated notes that hold one of these names, newest first."""
        query = """SELECT path, day, line, sentence, happened FROM mentions JOIN files ON id = file
            WHERE key = ? AND day <= ? ORDER BY day DESC, path, line, sentence LIMIT ?"""
        rows = sorted({row for key in keys for row in self._rows(query, key, until.isoformat(), limit)})
        found = [
            Mention(path, date.fromisoformat(day), line, sentence, bool(happened))
            for path, day, line, sentence, happened in rows
        ]
        return sorted(found, key=lambda mention: mention.day, reverse=True)[:limit]

    def mention_keys_dated(
        self, since: date, until: date, *, on_days: int = 1, journal: bool = False
    ) -> set[str]:
        """The names that come up on that many of these days, both included.

        `journal` leaves out the dated notes of no kind: a reading note names authors, not acquaintances.
        """
        query = """SELECT key FROM notes CROSS JOIN mentions USING (file)
            WHERE notes.day BETWEEN ? AND ? AND (+kind NOT NULL OR NOT ?)
            GROUP BY key HAVING count(DISTINCT mentions.day) >= ?"""
        return set(self._column(query, since.isoformat(), until.isoformat(), journal, on_days))

    def revision_for(self, keys: Iterable[str]) -> Row:
        """A value that changes after any edit, except one to a daily note that does not touch these names."""
        query = f"""SELECT identity, listing,
            (SELECT max(generation) FROM touched_keys WHERE key IN {_LISTED}),
            (SELECT generation FROM files LEFT JOIN notes ON file = id WHERE kind IS NOT 'daily'
                ORDER BY generation DESC LIMIT 1)
            FROM state"""
        return self._rows(query, json.dumps(list(keys)))[0]

    def holding(self, block_name: str) -> list[str]:
        query = "SELECT path FROM blocks JOIN files ON id = file WHERE blocks.name = ? ORDER BY path"
        return self._column(query, block_name)

    def blocks_named(self, prefix: str) -> dict[str, str]:
        """By path, the name of a block that starts so."""
        query = (
            "SELECT path, blocks.name FROM blocks JOIN files ON id = file WHERE blocks.name BETWEEN ? AND ?"
        )
        return dict(sorted(self._rows(query, prefix, prefix + "~")))

    def with_blocks(self) -> dict[str, str]:
        """Each note that holds a block, with a fingerprint that, unlike `changes`, covers its blocks too."""
        return dict(self._rows("SELECT path, content FROM blocks JOIN files ON id = file"))

    def resolve(self, target: str, source: str) -> str | None:
        return resolve_link(target, source, self.names.bearers)

    def link(self, path: str, source: str, text: str | None = None) -> str:
        return format_link(path, source, text, self.vault.settings, self.names.bearers)

    def is_excluded(self, path: str) -> bool:
        """Whether the user has asked that a note at this path be left unread."""
        return self.scope.is_excluded(path)

    def templates(self) -> list[Note]:
        """Templates are not indexed, so they are read now."""
        unread = self._column(
            "SELECT path FROM files WHERE digest IS NULL AND name LIKE '%.md' ORDER BY path"
        )
        notes = []
        for path in unread:
            with suppress(Problem):
                if self.scope.is_template(path):
                    notes.append(self.vault.note(path))
        return notes

    def likely_folders(self) -> list[LikelyFolder]:
        """The folders where most notes look like people or meetings, yet are not read so. Largest first."""
        alike: dict[tuple[str, Kind], list[str]] = defaultdict(list)
        query = "SELECT path, resembles FROM notes JOIN files ON id = file WHERE resembles NOT NULL"
        for path, kind in sorted(self._rows(query)):
            alike[path.rpartition("/")[0], kind].append(path)
        query = """SELECT count(*) FROM files JOIN notes ON id = file
            WHERE path > ? AND path < ? AND +kind IS NOT ?"""
        found = [
            LikelyFolder(folder, kind, paths)
            for (folder, kind), paths in alike.items()
            if folder and len(paths) > 1 and 2 * len(paths) > self._column(query, *under(folder), kind)[0]
        ]
        return sorted(found, key=lambda each: -len(each.paths))

    def likely_people(self, opening: str = "") -> list[str]:
        """The notes that look like a person's but are not read so, and whose name starts with `opening`."""
        query = """SELECT path FROM files JOIN notes ON id = file
            WHERE name >= ?1 AND name < ?1 || char(0x10ffff) AND resembles = 'person' ORDER BY path"""
        return self._column(query, caseless(opening))

    def search(self, words: str | Iterable[str], limit: int, *, any_word: bool = False) -> list[Hit]:
        """The notes that hold every word, or any, best first. Nothing in `words` is query syntax."""
        terms = _WORD.findall(words if isinstance(words, str) else " ".join(words))[:_MAX_SEARCH_WORDS]
        query = """SELECT path, snippet(texts_fts, 1, '', '', '…', 24)
            FROM texts_fts JOIN files ON id = texts_fts.rowid
            WHERE texts_fts MATCH ? AND rank MATCH 'bm25(5, 1)' ORDER BY rank LIMIT ?"""
        match = (" OR " if any_word else " ").join(f'"{term}"' for term in terms)
        rows = self._rows(query, match, limit) if terms else []
        return [Hit(path, " ".join(excerpt.split())) for path, excerpt in rows]

    def holding_any(self, words: Iterable[str], kind: Kind) -> set[str]:
        """The notes of a kind that hold one of these plain words, whatever its case and accents."""
        query = """SELECT path FROM texts_fts JOIN files ON id = texts_fts.rowid JOIN notes ON file = id
            WHERE texts_fts MATCH ? AND +kind = ?"""
        return {path for (path,) in self._rows(query, " OR ".join(f'"{word}"' for word in words), kind)}

    def has_as_common_noun(self, word: str) -> bool:
        """Whether some note writes this word in lower case, after an article."""
        query = """SELECT text FROM texts_fts WHERE texts_fts MATCH ? LIMIT 20"""
        match = " OR ".join(f'"{article} {" ".join(_WORD.findall(word))}"' for article in _ARTICLES)
        written = re.compile(rf"\b(?i:{'|'.join(_ARTICLES)})[ '’]{re.escape(word.lower())}\b")
        return any(map(written.search, self._column(query, match)))

    def counts(self) -> dict[str, int]:
        """How many `notes`, and how many of each kind."""
        kinds = self._rows("SELECT kind, count(*) FROM notes WHERE kind IS NOT NULL GROUP BY kind")
        (notes,) = self._column("SELECT count(*) FROM notes")
        return {"notes": notes, "person": 0, "daily": 0, "meeting": 0, "project": 0, **dict(kinds)}

    def files(self, suffixes: Iterable[str], folder: str = "") -> list[str]:
        """The files under a folder that end in one of the suffixes, such as `.m4a`."""
        endings = [f"%{suffix}" for suffix in suffixes]
        query = f"""SELECT path FROM files WHERE digest IS NOT NULL AND path > ? AND path < ?
            AND ({" OR ".join(["name LIKE ?"] * len(endings))}) ORDER BY path"""
        return self._column(query, *under(folder.strip("/")), *endings)

    def unread(self, since: float) -> list[str]:
        """The canvases, templates and excluded notes that were saved after that time."""
        query = """SELECT path FROM files WHERE modified > ?
            AND (name LIKE '%.canvas' OR name LIKE '%.md' AND digest IS NULL) ORDER BY modified DESC"""
        return self._column(query, since)

    def _linking(self, path: str) -> list[int]:
        """Links are resolved when asked for, as any new file may change where they lead."""
        query = """SELECT tasks.rowid, target, path FROM task_keys JOIN tasks USING (file, line)
            JOIN files ON id = file WHERE kind = 'link' AND key = ?"""
        rows = self._rows(query, caseless(stem(path)))
        return [task for task, target, source in rows if self.resolve(target, source) == path]


def _where(conditions: dict[str, object]) -> tuple[str, list[object]]:
    """The conditions that have a value, and those values."""
    given = {
        test: value if isinstance(value, tuple) else (value,)
        for test, value in conditions.items()
        if value is not None
    }
    values = [
        value.isoformat() if isinstance(value, date) else value for each in given.values() for value in each
    ]
    return " AND ".join(given) or "1", values


def _day(text: str | None) -> date | None:
    return date.fromisoformat(text) if text else None


def _note(row: Row) -> IndexedNote:
    path, kind, todo, day, properties, tags, modified, digest, project_folder, fields, start, *rest = row
    return IndexedNote(
        path=path,
        name=stem(path),
        kind=kind,
        todo=bool(todo),
        day=_day(day),
        properties=json.loads(properties),
        tags=tags.split(),
        modified=modified,
        digest=digest,
        project_folder=project_folder,
        fields=json.loads(fields) if fields else {},
        time=Time.fromisoformat(start) if start else None,
        last_entry=_day(rest[0]),
        has_contacts=bool(rest[1]),
    )


def _task(row: Row) -> IndexedTask:
    _, line, status, text, description, raw, is_open, done, tracked, *rest = row
    due, scheduled, start, created, completed, reminder, recurring, tags, block_id, is_note, path, day = rest
    return IndexedTask(
        line=line,
        status=status,
        text=text,
        description=description,
        raw=raw,
        open=bool(is_open),
        done=bool(done),
        tracked=bool(tracked),
        due=_day(due),
        scheduled=_day(scheduled),
        start=_day(start),
        created=_day(created),
        completed=_day(completed),
        reminder=datetime.fromisoformat(reminder) if reminder else None,
        recurring=bool(recurring),
        tags=tuple(tags.split()),
        block_id=block_id,
        is_note=bool(is_note),
        path=path,
        day=_day(day),
    )
