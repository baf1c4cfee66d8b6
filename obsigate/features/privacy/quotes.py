"""Words that ObsiGate may no longer keep: those of an answered mail, and those of an excluded note."""

import os
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from obsigate.core import backups, cards
from obsigate.core.cards import GONE, Card
from obsigate.core.erasures import strings_in
from obsigate.core.parts import Holds
from obsigate.core.workspace import Workspace
from obsigate.language.masking import MARK
from obsigate.store.table import decoded
from obsigate.vault.names import file_name, is_note

_RULES = "privacy:exclude"
_EXCLUDED = "privacy:excluded"  # the index and the backups still hold what was copied from excluded notes


def forget_excluded(ws: Workspace) -> None:
    """Drop what cards quote from excluded notes. Only an approved or edited card keeps its own text."""
    if not (ws.changes.everything or any(_is_excluded(ws, path) for path in ws.changes.removed)):
        return
    before = ws.store.connection.total_changes
    for card in ws.store[Card].where("origin_quote IS NOT NULL"):
        if _is_excluded(ws, card.origin_ref):
            cards.expire(ws, card, GONE)
            card.data.pop("two_readings", None)
            card.data.pop("doubts", None)
            text = card.text if card.status == "approved" or card.edited else MARK
            ws.store[Card].put(replace(card, text=text, origin_quote=None))
    _remove_copies(ws, ws.store.connection)
    rules = list(ws.settings.recognition.exclude)
    if ws.store.connection.total_changes > before or ws.store.recall(_RULES, rules) != rules:
        ws.store.remember(_EXCLUDED, True)
    ws.store.remember(_RULES, rules)


def clear_backups(ws: Workspace) -> None:
    forgotten = ws.store.rows(
        "SELECT text, data, gist, id FROM cards WHERE id IN (SELECT card_id FROM forgotten_quotes)"
    )
    if not (forgotten or ws.store.recall(_EXCLUDED)):
        return
    for file in backups.automatic(ws.state):
        with suppress(sqlite3.DatabaseError):  # A damaged backup is skipped. Newer ones will replace it.
            _clear(ws, file, forgotten)
    is_cleared = not ws.store.recall(_EXCLUDED) or ws.index.forget(lambda text: False)
    # Another process may be reading the store. The next pass then tries again.
    if is_cleared and not ws.store.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        ws.store.execute("DELETE FROM forgotten_quotes")
        ws.store.remember(_EXCLUDED, None)


def _clear(ws: Workspace, file: Path, forgotten: list[tuple[object, ...]]) -> None:
    saved = file.stat()
    with closing(sqlite3.connect(file)) as backup, backup:
        backup.execute("PRAGMA secure_delete = ON")
        backup.executemany(
            "UPDATE cards SET origin_quote = NULL, text = ?, data = ?, gist = ? WHERE id = ?", forgotten
        )
        if ws.store.recall(_EXCLUDED):
            _remove_copies(ws, backup)
    os.utime(file, ns=(saved.st_atime_ns, saved.st_mtime_ns))  # `restore` takes the latest by this date.


def _remove_copies(ws: Workspace, store: sqlite3.Connection) -> None:
    for table in (each for each in ws.parts(Holds) if each.source):
        with suppress(sqlite3.OperationalError):  # An older backup lacks the table.
            for (cell,) in store.execute(f"SELECT DISTINCT {table.source} FROM {table.name}").fetchall():
                if any(_is_excluded(ws, each) for each in strings_in(decoded(cell or ""))):
                    store.execute(f"DELETE FROM {table.name} WHERE {table.source} = ?", [cell])
    for table in (each for each in ws.parts(Holds) if each.orphans):
        store.execute(f"DELETE FROM {table.name} WHERE {table.orphans}")


def _is_excluded(ws: Workspace, ref: str | None) -> bool:
    """A note that has moved into an excluded folder is not followed, so it is looked for by its name."""
    if ref is None or not is_note(ref):
        return False
    namesakes = ws.index.names.bearers(file_name(ref))
    return any(map(ws.index.is_excluded, [ref] if ref in namesakes else [ref, *namesakes]))
