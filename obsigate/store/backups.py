"""Copies of the store. The index needs none."""

import sqlite3
from datetime import date
from pathlib import Path

from obsigate.errors import Problem
from obsigate.store.migrations import copy
from obsigate.store.store import Store

DAILY_BACKUPS = 7


def folder_of(state: Path) -> Path:
    return state / "backups"


def back_up(store: Store, target: Path) -> None:
    try:
        copy(store.connection, target)
    except (OSError, sqlite3.Error) as error:
        raise Problem("state.backup_failed", path=str(target), cause=error) from error


def back_up_daily(store: Store, today: date) -> None:
    folder = folder_of(store.folder)
    if not (target := folder / f"daily-{today}.sqlite3").exists():
        back_up(store, target)
    for old in sorted(folder.glob("daily-*.sqlite3"))[:-DAILY_BACKUPS]:
        old.unlink()
