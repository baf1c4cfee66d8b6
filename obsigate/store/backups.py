"""Copies of the store. The index needs none."""

import sqlite3
import time
from contextlib import closing, suppress
from datetime import date, timedelta
from pathlib import Path

from obsigate.base.errors import NotFound, Problem
from obsigate.store.migrations import copy, database, format_of
from obsigate.store.store import FILE_NAME, Store, backups_in, new_id
from obsigate.store.table import Values

DAILY_BACKUPS = 7
# The rows that only an erasure deletes.
_LASTING = (
    "SELECT id FROM cards WHERE reason IS NOT 'repeat' AND origin_type != 'voice'",
    "SELECT id FROM commitments",
)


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


def back_up_daily(store: Store, today: date, trusted_today: date | None = None) -> None:
    """After a jump of the clock, the backup is named after the last trusted day, and deletes no older one."""
    folder, trusted = folder_of(store.folder), trusted_today or today
    if not (target := folder / f"daily-{min(today, trusted + timedelta(days=1))}.sqlite3").exists():
        _spare_a_fuller_one(store)
        back_up(store, target)
    past = sorted(file for file in folder.glob("daily-*.sqlite3") if file.stem <= f"daily-{trusted}")
    for old in past[:-DAILY_BACKUPS]:
        old.unlink()


def _spare_a_fuller_one(store: Store) -> None:
    """If the store has lost most of its rows, rename the last backup so that it is kept for good."""
    for last in sorted(folder_of(store.folder).glob("daily-*.sqlite3"))[-1:]:
        if _is_fuller(last, store):
            last.replace(last.with_name(f"replaced-{last.name}"))


def fuller_than(store: Store) -> list[Path]:
    """The backups that show a loss which the user has not accepted, oldest first."""
    accepted = store.recall("accepted_losses", [])
    files = [*backups_in(store.folder), *folder_of(store.folder).glob("replaced-daily-*.sqlite3")]
    fuller = (file for file in files if _first_name(file) not in accepted and _is_fuller(file, store))
    return sorted(fuller, key=lambda file: file.stat().st_mtime_ns)


def accept_losses(store: Store) -> None:
    """After a restore or a take-over, the user has chosen to go on with what the store holds."""
    names = map(_first_name, fuller_than(store))
    store.remember("accepted_losses", [*store.recall("accepted_losses", []), *names])


def _first_name(file: Path) -> str:
    return file.name.removeprefix("replaced-")


def _is_fuller(backup: Path, store: Store) -> bool:
    erasures = "SELECT value FROM bookmarks WHERE name = 'erasures'"
    held = ((set(rows_of(backup, query)), set(store.rows(query))) for query in _LASTING)
    is_lost = any(len(before - now) > len(before & now) for before, now in held)
    return is_lost and rows_of(backup, erasures) == store.rows(erasures)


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
