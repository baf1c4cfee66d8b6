"""Copies of the store: making them, choosing which to keep, and restoring one. The index needs none."""

import sqlite3
import time
from contextlib import closing, suppress
from datetime import timedelta
from pathlib import Path

from obsigate.base.errors import NotFound, Problem
from obsigate.core import erasures
from obsigate.core.parts import Holds
from obsigate.core.workspace import Workspace
from obsigate.store.migrations import copy, database, format_of
from obsigate.store.store import FILE_NAME, Store, backups_in, new_id
from obsigate.store.table import Values

DAILY_BACKUPS = 7
_ERASURES = f"""SELECT json_extract(each.value, '$.id') FROM bookmarks, json_each(bookmarks.value) AS each
    WHERE name = '{erasures.BOOKMARK}'"""
_AUTOMATIC = ("daily-*", "format-*", "replaced-*")


def folder_of(state: Path) -> Path:
    return state / "backups"


def is_sound(connection: sqlite3.Connection) -> bool:
    try:
        return connection.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    except sqlite3.DatabaseError:
        return False


def is_backup(file: Path) -> bool:
    """Whether a backup may replace this file: it is a store, or is empty, as `mktemp` makes it."""
    with suppress(sqlite3.Error), closing(_read_only(file)) as connection:
        return file.stat().st_size == 0 or _is_a_store(connection)
    return False


def back_up(store: Store, target: Path) -> None:
    try:
        if not is_sound(store.connection):  # A damaged copy must not push out a good one.
            raise Problem("state.corrupt_store", path=str(store.file), cause="quick_check")
        copy(store.connection, target)
    except (OSError, sqlite3.Error) as error:
        raise Problem("state.backup_failed", path=str(target), cause=error) from error


def back_up_daily(ws: Workspace) -> None:
    """After a jump of the clock, the backup is named after the last trusted day, and deletes no older one."""
    folder, trusted = folder_of(ws.state), ws.trusted_today
    if not (target := folder / f"daily-{min(ws.today, trusted + timedelta(days=1))}.sqlite3").exists():
        for last in sorted(folder.glob("daily-*.sqlite3"))[-1:]:
            if _is_fuller(last, ws):  # Under this name it is kept for good.
                last.replace(last.with_name(f"replaced-{last.name}"))
        back_up(ws.store, target)
    past = sorted(file for file in folder.glob("daily-*.sqlite3") if file.stem <= f"daily-{trusted}")
    for old in past[:-DAILY_BACKUPS]:
        old.unlink()


def automatic(state: Path) -> list[Path]:
    """All but those that the user asked for."""
    return [file for pattern in _AUTOMATIC for file in folder_of(state).glob(pattern)]


def replace_automatic(ws: Workspace, *, all_of_them: bool) -> None:
    """Put a new backup in place of those made before the last erasure, or of all the automatic ones."""
    erased = {each.id for each in ws.erased.erasures}
    outdated = [file for file in automatic(ws.state) if all_of_them or not erased <= _erasures_in(file)]
    for file in outdated:
        file.unlink(missing_ok=True)
    if outdated:
        back_up_daily(ws)


def fuller_than(ws: Workspace) -> list[Path]:
    """The backups that show a loss which the user has not accepted, oldest first."""
    accepted = ws.store.recall("accepted_losses", [])
    files = [*backups_in(ws.state), *folder_of(ws.state).glob("replaced-daily-*.sqlite3")]
    fuller = (file for file in files if _first_name(file) not in accepted and _is_fuller(file, ws))
    return sorted(fuller, key=lambda file: file.stat().st_mtime_ns)


def accept_losses(ws: Workspace) -> None:
    """After a restore or a take-over, the user has chosen to go on with what the store holds."""
    names = map(_first_name, fuller_than(ws))
    ws.store.remember("accepted_losses", [*ws.store.recall("accepted_losses", []), *names])


def _first_name(file: Path) -> str:
    return file.name.removeprefix("replaced-")


def _is_fuller(backup: Path, ws: Workspace) -> bool:
    """Whether the store has lost most of the lasting rows of a table, with no erasure to explain it."""
    queries = (f"SELECT id FROM {each.name} WHERE {each.lasting}" for each in ws.parts(Holds) if each.lasting)
    held = ((set(rows_of(backup, query)), set(ws.store.rows(query))) for query in queries)
    is_lost = any(len(before - now) > len(before & now) for before, now in held)
    return is_lost and _erasures_in(backup) == {id for (id,) in ws.store.rows(_ERASURES)}


def _erasures_in(backup: Path) -> set[str]:
    return {id for (id,) in rows_of(backup, _ERASURES)}


def latest(state: Path) -> Path:
    def recency(file: Path) -> tuple[bool, int, str]:
        saved = file.stat().st_mtime_ns
        return saved <= time.time_ns(), saved, file.name  # A date in the future came from a wrong clock.

    if not (backups := backups_in(state)):
        raise NotFound("state.no_backup", path=str(folder_of(state)))
    return max(backups, key=recency)


def allow_fresh_start(state: Path) -> None:
    """If the store is gone or empty, rename its backups so that they are kept for good."""
    try:
        state.mkdir(0o700, parents=True, exist_ok=True)
        Store(state).close()
    except Problem as problem:
        if problem.code != "emptied_store":
            raise
        _set_aside(state)
        (state / FILE_NAME).unlink(missing_ok=True)
        for file in backups_in(state):
            file.replace(file.with_name(f"replaced-{file.name}"))


def restore(backup: Path, state: Path) -> Path | None:
    """Replace the store, under the lock of passes. Returns where the one that it replaces was put."""
    if not backup.is_file():
        raise NotFound("state.bad_backup", path=str(backup))
    with closing(_read_only(backup)) as source:
        if not is_sound(source) or not _is_a_store(source):
            raise Problem("state.bad_backup", path=str(backup))
        format_of(source, backup)  # refuses one from a newer version
        aside = _set_aside(state)
        (state / FILE_NAME).touch(0o600)
        # Written through SQLite, so that a running daemon sees the new content at once.
        with closing(sqlite3.connect(state / FILE_NAME, timeout=60)) as store:
            source.backup(store)
            store.execute("PRAGMA journal_mode = WAL")
    return aside


def rows_of(file: Path, query: str) -> list[Values]:
    """The result of a query on another store. It is empty if that store is damaged, or lacks the table."""
    with suppress(sqlite3.Error), closing(_read_only(file)) as connection:
        return connection.execute(query).fetchall() if is_sound(connection) else []
    return []


def _read_only(file: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)


def _is_a_store(connection: sqlite3.Connection) -> bool:
    return "bookmarks" in database(connection).table_names()


def _set_aside(state: Path) -> Path | None:
    file, aside = state / FILE_NAME, folder_of(state) / f"replaced-{new_id()}.sqlite3"
    if not file.exists():
        return None
    with closing(sqlite3.connect(file, timeout=60)) as store:
        if is_sound(store):
            copy(store, aside)
            return aside
    aside.parent.mkdir(0o700, exist_ok=True)
    file.replace(aside)
    for leftover in state.glob(f"{FILE_NAME}-*"):
        leftover.unlink()
    return aside
