"""Restoring a backup, taking over another installation's pages, and removing our markers from a vault."""

import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from obsigate.base.errors import Problem
from obsigate.blocks.markers import installations, linked_ids, released
from obsigate.core import backups
from obsigate.core.edits import NoteEdit
from obsigate.core.parts import Recovery
from obsigate.core.setup import Setup
from obsigate.core.workspace import Features, Workspace
from obsigate.engine.engine import WAITS_FOR_QUIET, Engine, lock_of_passes
from obsigate.engine.files import Files, write_edits
from obsigate.engine.pages import current_pages, is_ours, take_pages_of
from obsigate.engine.passes import Pass
from obsigate.vault.names import is_note
from obsigate.vault.vault import read_bytes, scan


def restore(setup: Setup, features: Features, backup: Path) -> Path | None:
    """Returns where the store that it replaces was put."""
    setup.state.mkdir(0o700, parents=True, exist_ok=True)
    with lock_of_passes(setup.state):
        aside = backups.restore(backup, setup.state)
        with Engine(setup, features) as engine:
            with engine.ws.store.transaction():
                if aside:
                    _keep_places_of_pages(engine.ws, aside)
                names = _installation_of(aside) if aside else set()
                take_pages_of(engine.ws, names - {engine.ws.store.installation})
            _recover(engine.ws)
    return aside


def take_over(engine: Engine) -> None:
    """Under a new id, so that the other installation stops writing as soon as it sees a page of ours."""
    with engine.locked():
        ws = engine.read()
        ws.index.refresh()
        others = {ws.store.installation}
        for path in {path for page in current_pages(ws) for path in ws.index.holding(page.block)}:
            with suppress(Problem):
                others |= installations(Files(ws).read(path) or "")
        with ws.store.transaction():
            take_pages_of(ws, others)
            ws.store.remember("installation", secrets.token_hex(3))
            _recover(ws)


def _keep_places_of_pages(ws: Workspace, replaced: Path) -> None:
    """Take the pages' paths from the replaced store, as a page may have been moved or copied since."""
    for row in backups.rows_of(replaced, "SELECT path, copies, block FROM pages"):
        ws.store.execute("UPDATE pages SET path = ?, copies = ? WHERE block = ?", *row)


def _installation_of(replaced: Path) -> set[str]:
    """The replaced store's installation id. The pages may bear it, and not the backup's."""
    query = "SELECT json_extract(value, '$') FROM bookmarks WHERE name = 'installation'"
    return {str(name) for (name,) in backups.rows_of(replaced, query)}


def _recover(ws: Workspace) -> None:
    this_pass = Pass(ws)
    this_pass.scan()
    with ws.store.transaction():
        ws.drop_caches()
        this_pass.run_steps(early=True)
        for recovery in ws.parts(Recovery):
            try:
                recovery.run(ws)
            except Problem as problem:
                ws.warnings.notice(problem)
        backups.accept_losses(ws)


def release(engine: Engine, *, dry_run: bool) -> tuple[list[str], list[Problem]]:
    """Remove our markers from every note. Returns the notes changed, and why others were not."""
    with engine.locked():
        ws = engine.read()
        last_pass = Pass(ws, dry_run=dry_run)
        last_pass.scan()
        notes = dict(_marked_notes(ws))
        _refuse_foreign(ws, notes)
        files, problems = last_pass.files, list[Problem]()
        if not dry_run:
            last_pass.read_gestures()
            _finish_edits(ws, files)
            notes = dict(_marked_notes(ws))
        linked = {id for text in notes.values() for id in linked_ids(text)}
        for path in (path for path, text in notes.items() if released(text, linked) != text):
            try:
                _release_note(files, path, linked)
            except Problem as problem:
                problems.append(problem)
        return sorted(set(files.written)), problems


def _marked_notes(ws: Workspace) -> Iterator[tuple[str, str]]:
    """From the disk, as the index leaves out excluded notes and conflict copies."""
    for found in scan(ws.vault):
        if not isinstance(found, Problem) and is_note(path := found[0]):
            with suppress(Problem):
                content = read_bytes(ws.vault.file(path), path)
                if b"obsigate:" in content or b"og-" in content:
                    yield path, content.decode(errors="replace")


def _refuse_foreign(ws: Workspace, notes: dict[str, str]) -> None:
    """Blocks of another installation cannot be removed: it would write them again."""
    for path, text in notes.items():
        authors = installations(text)
        if ws.index.note(path) and not all(is_ours(ws, author) for author in authors):
            raise Problem("pages.other_installation", path=path)


def _finish_edits(ws: Workspace, files: Files) -> None:
    for _ in range(WAITS_FOR_QUIET):
        files.retry_in = None
        write_edits(ws, files)
        if not ws.store[NoteEdit].count("1") or files.retry_in is None:
            return
        time.sleep(files.retry_in + 0.02)


def _release_note(files: Files, path: str, linked: set[str]) -> None:
    for _ in range(WAITS_FOR_QUIET):
        files.retry_in, text = None, files.read(path)
        if text is None or files.write(path, text, released(text, linked)):
            return
        time.sleep((files.retry_in or 0) + 0.02)
    raise Problem("pages.busy", path=path)
