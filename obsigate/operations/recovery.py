"""Backups of the store, the previous bytes of notes, and the key that encrypts them."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from obsigate.base.errors import BadUsage, NotFound, Problem
from obsigate.core import backups
from obsigate.core.setup import Setup
from obsigate.engine import recovery
from obsigate.engine.engine import Engine
from obsigate.engine.files import Files, SavedBytes
from obsigate.features.registry import all_features
from obsigate.operations.vault import note_path
from obsigate.store.cipher import Place
from obsigate.vault.vault import decode


@dataclass(frozen=True)
class BackupView:
    path: str


@dataclass(frozen=True)
class RestoreView:
    path: str
    replaced: str | None  # where the store that was in use now is


@dataclass(frozen=True)
class VersionView:
    id: str
    path: str
    replaced_at: datetime


@dataclass(frozen=True)
class KeyView:
    place: Place
    key: str


@dataclass(frozen=True)
class ResetView:
    place: Place
    dropped: int


def back_up(engine: Engine, target: Path | None = None) -> BackupView:
    ws = engine.current()
    name = f"manual-{ws.now:%Y-%m-%d-%H%M%S}.sqlite3"
    folder = target or backups.folder_of(ws.state)
    file = target if target and not target.is_dir() else folder / name
    if file.resolve() == ws.store.file.resolve() or (file.exists() and not backups.is_backup(file)):
        raise BadUsage("state.file_exists", path=str(file))
    with engine.locked():
        backups.back_up(ws.store, file)
    return BackupView(str(file))


def restore(setup: Setup, backup: Path | None = None) -> RestoreView:
    """Takes no engine, as the store may be too damaged to open."""
    backup = backup or backups.latest(setup.state)
    aside = recovery.restore(setup, all_features, backup)
    with Engine(setup, all_features) as engine:
        engine.current()
    return RestoreView(str(backup), str(aside) if aside else None)


def take_over(engine: Engine) -> None:
    recovery.take_over(engine)
    engine.current()


def list_versions(engine: Engine, note: str | None = None) -> list[VersionView]:
    """What ObsiGate's writes have replaced in the last 30 days, newest first."""
    ws = engine.read()
    query = """SELECT id, path, at FROM saved_bytes
        WHERE ?1 IS NULL OR path IN (?1, ?1 || '.md') ORDER BY rowid DESC"""
    rows = ws.store.execute(query, note and note_path(ws, note))
    return [
        VersionView(id, path, datetime.fromisoformat(at).astimezone(ws.clock.zone)) for id, path, at in rows
    ]


def recover_version(engine: Engine, id: str, target: Path | None = None) -> VersionView:
    """Put a version back in its note, whose present bytes are kept in turn; or copy it to `target`."""
    with engine.locked():
        ws = engine.read()
        if (saved := ws.store[SavedBytes].get(id)) is None:
            raise NotFound("state.unknown_version", id=id)
        content, files = ws.store.cipher.open(saved.sealed), Files(ws)
        if target and target.exists():
            raise BadUsage("state.file_exists", path=str(target))
        if target:
            target.write_bytes(content)
        elif not files.write(saved.path, files.read(saved.path), decode(content, saved.path)):
            raise Problem("pages.busy", path=saved.path)
    return VersionView(saved.id, saved.path, saved.at.astimezone(ws.clock.zone))


def show_key(engine: Engine) -> KeyView:
    with engine.locked():
        return KeyView(*engine.read().store.cipher.key())


def reset_key(engine: Engine) -> ResetView:
    """Start again with a new key, and drop what the lost one encrypted. Refused if the key is found."""
    with engine.locked(), engine.read().store.transaction():
        cipher = engine.ws.store.cipher
        try:
            cipher.key()
        except Problem:
            dropped = cipher.give_up()
        else:
            raise BadUsage("keys.key_in_place")
        place = cipher.key().place
        engine.ws.drop_caches()
    engine.current()
    return ResetView(place, dropped)
