"""Opening the index, refreshing it, rebuilding it when it is damaged, and saying what has changed."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from obsigate import __version__
from obsigate.base.errors import Problem
from obsigate.vault.conventions import Kind
from obsigate.vault.index.recogniser import Recogniser
from obsigate.vault.index.refresh import FileReader, Progress, Refresh, places_of
from obsigate.vault.index.scope import Scope
from obsigate.vault.index.tables import (
    Row,
    connect,
    fingerprint,
    is_damage,
    new_identity,
    start_afresh,
    transaction,
)
from obsigate.vault.names import caseless, file_name, is_note
from obsigate.vault.vault import Vault

if TYPE_CHECKING:  # Each process that reads notes would wait for pydantic.
    from obsigate.base.settings import Recognition

T = TypeVar("T")


class Changes(NamedTuple):
    """A renamed file is also in `removed` under its old path, and in `changed` under its new one."""

    everything: bool
    changed: list[str]
    removed: list[str]
    renamed: dict[str, str]


class Names:
    """Which files bear a name, extension included. Even an excluded file counts: links still reach it."""

    def __init__(self, ask: Callable[[str, str], list[Row]]) -> None:
        self._ask = ask
        self.revision: object = None  # changes when any file is added or removed
        self._bearers: dict[str, list[str]] = {}  # A long page links to the same notes thousands of times.

    def bearers(self, name: str) -> list[str]:
        if name not in self._bearers:
            rows = self._ask("SELECT path FROM files WHERE name = ? ORDER BY path", caseless(name))
            self._bearers[name] = [path for (path,) in rows]
        return self._bearers[name]

    def catch_up(self, revision: object) -> None:
        if revision != self.revision:
            self.revision, self._bearers = revision, {}


class Cache:
    def __init__(
        self,
        file: Path,
        vault: Vault,
        recognition: "Recognition",
        own_folder: str = "",
        approved: Callable[[], Mapping[str, Kind]] = dict,
    ) -> None:
        """`own_folder` holds ObsiGate's pages: never excluded, and never a person, meeting or project.

        `approved` gives the folders whose kind the user confirmed on a card.
        """
        self.file = file
        self.vault = vault
        self._recognition = recognition
        self._own_folder = own_folder
        self._approved = approved
        self._scope: Scope | None = None
        self.names = Names(self._rows)
        self._cursor = ""
        self._is_steady = False
        try:
            self._db = connect(file)
        except (OSError, sqlite3.DatabaseError) as error:
            raise Problem("vault.index_failed", index=file, cause=error) from error
        stored = json.loads(self._column("SELECT settings_files FROM state")[0])
        vault.known_settings = stored | vault.known_settings

    def close(self) -> None:
        self._db.close()

    def refresh(self, paths: Iterable[str] | None = None, progress: Progress | None = None) -> None:
        """Look at the whole vault, or at some files and folders, present or gone."""
        places = [""] if paths is None else places_of(paths)
        self._rebuilding_if_damaged(lambda: self._refresh(places, progress))
        self.catch_up()

    @property
    def scope(self) -> Scope:
        if self._scope is None:
            self._scope = Scope(self.vault.root, self._recognition, self.vault.settings, self._own_folder)
        return self._scope

    @contextmanager
    def steady(self) -> Iterator[None]:
        """Run many queries in one transaction, which spares locking the file for each."""
        self._is_steady = True
        try:
            yield
        finally:
            self._is_steady = False
            self._db.commit()

    def catch_up(self) -> None:
        """Notice the refreshes that this process or another has made."""
        ((identity, listing, generation),) = self._rows("SELECT identity, listing, generation FROM state")
        self._cursor = f"{identity}:{generation}"
        self.names.catch_up((identity, listing))

    @property
    def cursor(self) -> str:
        """A position to give to `changes` later. It differs only once something has changed."""
        if not self._cursor:
            self.catch_up()
        return self._cursor

    def changes(self, since: str | None) -> Changes:
        generation = self._generation(since)
        query = "SELECT path, digest, born FROM files WHERE generation > ? AND digest IS NOT NULL"
        if generation is None:
            return Changes(
                True, self._column("SELECT path FROM files WHERE digest NOT NULL ORDER BY path"), [], {}
            )
        changed = sorted(self._rows(query, generation))
        removed = sorted(
            self._rows("SELECT path, digest, born FROM tombstones WHERE generation > ?", generation)
        )
        old = {path: digest for path, digest, born in removed if born <= generation}
        new = {path: digest for path, digest, born in changed if born > generation}
        return Changes(False, [row[0] for row in changed], [row[0] for row in removed], _renames(old, new))

    def mention_keys_changed(self, since: str | None) -> set[str]:
        """The names in the sentences that came, went or moved, and in the tasks of the notes that changed."""
        query = "SELECT key FROM touched_keys WHERE generation > ?"
        return set(self._column(query, self._generation(since) or 0))

    def problems(self) -> list[Problem]:
        rows = self._rows("SELECT path, key, fields FROM problems ORDER BY path, key")
        stored = [Problem(key, path=path or None, **json.loads(fields)) for path, key, fields in rows]
        return [*self.vault.settings_problems, *stored]

    def forget(self, is_erased: Callable[[str], bool]) -> bool:
        """Wipe from the file whatever the notes no longer say. False if another process is reading it."""
        keys = [key for key in self._column("SELECT key FROM touched_keys") if is_erased(key)]
        paths = [path for path in self._column("SELECT path FROM tombstones") if is_erased(path)]
        self._rows("DELETE FROM touched_keys WHERE key IN (SELECT value FROM json_each(?))", json.dumps(keys))
        self._rows("DELETE FROM tombstones WHERE path IN (SELECT value FROM json_each(?))", json.dumps(paths))
        self._rows("INSERT INTO texts_fts (texts_fts) VALUES ('rebuild')")  # Deleted words linger until then.
        self._rows("VACUUM")
        return not self._column("PRAGMA wal_checkpoint(TRUNCATE)")[0]

    def _generation(self, cursor: str | None) -> int | None:
        identity, _, generation = (cursor or "").partition(":")
        ours, _, latest = self.cursor.partition(":")
        return int(generation) if identity == ours and int(generation) <= int(latest) else None

    def _refresh(self, places: list[str], progress: Progress | None) -> None:
        try:
            if not self.vault.root.is_dir():
                raise Problem("vault.root_missing", root=self.vault.root)
        except OSError as error:
            raise Problem("vault.root_refused", root=self.vault.root, cause=error.strerror) from None
        settings, approved = self.vault.reload_settings(), self._approved()
        self._scope, recogniser = None, Recogniser(self._recognition, settings, approved)
        # A new release may read or mask differently.
        rules = (__version__, settings, self._recognition, self._own_folder, sorted(approved.items()))
        state = {
            "settings": fingerprint(ascii(rules).encode()),
            "identity": new_identity(),
            "files": json.dumps(self.vault.known_settings, sort_keys=True),
        }
        with transaction(self._db):
            self._db.execute("UPDATE state SET settings_files = :files WHERE settings_files != :files", state)
            reset = "UPDATE state SET settings = :settings, identity = :identity WHERE settings != :settings"
            if self._db.execute(reset, state).rowcount:
                self._db.execute("UPDATE files SET stamp = NULL, content = NULL")
                places = [""]
            if not Refresh(self._db, FileReader(self.vault, self.scope, recogniser)).run(places, progress):
                raise Problem("vault.all_notes_missing", root=self.vault.root, index=self.file)

    def _rows(self, query: str, *parameters: object) -> list[Row]:
        def ask() -> list[Row]:
            if self._is_steady and not self._db.in_transaction:
                self._db.execute("BEGIN")
            return self._db.execute(query, parameters).fetchall()

        return self._rebuilding_if_damaged(ask)

    def _column(self, query: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self._rows(query, *parameters)]

    def _rebuilding_if_damaged(self, action: Callable[[], T]) -> T:
        """Damage can show at any read. The index is then rebuilt, and the action done again."""
        try:
            try:
                return action()
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
            self._db = start_afresh(self._db, self.file)
            self._cursor = ""
            self.names.catch_up(None)
            self._refresh([""], None)
            return action()
        except sqlite3.OperationalError as error:
            raise Problem("vault.index_failed", index=self.file, cause=error) from error


def _renames(old: dict[str, str], new: dict[str, str]) -> dict[str, str]:
    """Pair paths by content and name, by content, then by name. When in doubt, there is no rename."""
    renamed = {}
    for by_content, by_name in ((True, True), (True, False), (False, True)):
        groups: dict[Sequence[str], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, paths in enumerate((old, new)):
            for path, digest in paths.items():
                if by_content or is_note(path):
                    groups[digest if by_content else "", file_name(path) if by_name else ""][side].append(
                        path
                    )
        for before, after in groups.values():
            if len(before) == len(after) == 1:
                renamed[before[0]] = after[0]
                del old[before[0]], new[after[0]]
    return renamed
