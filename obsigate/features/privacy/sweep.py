"""Removing from the state what an erasure covers: first the rows, then their bytes.

People and their cards go. Every other table loses what its feature has declared (see `Holds`), except the
path of a file that the vault still holds.
"""

import sqlite3
from collections import Counter
from contextlib import suppress

from obsigate.base.errors import Problem
from obsigate.core import backups
from obsigate.core.cards.card import Card, Option
from obsigate.core.cards.proposals import without_erased
from obsigate.core.erasures import Erased, Erasure, strings_in
from obsigate.core.parts import Forgets, Holds
from obsigate.core.tables import every_table, forget_versions
from obsigate.core.workspace import Workspace
from obsigate.features import commitments, signals
from obsigate.features.models import history
from obsigate.features.people import directory
from obsigate.language.fingerprints import fingerprint, forms_of
from obsigate.store.table import decoded, map_cell
from obsigate.vault.names import file_name

_PAGE_OF = {"signals": "today", "runs": "control"}


def apply(ws: Workspace, erasure: Erasure) -> dict[str, int]:
    """Returns how many rows of each sort went."""
    before = _counts(ws)
    ids = [id for each in erasure.tombstones for id in each.ids]
    if erasure.scope == "signals":
        _remove_copies(ws, [each.text for each in signals.every(ws) if each.source != "vault"])
        signals.erase(ws)
    elif erasure.scope == "runs":
        history.forget_all(ws, *ids)
    else:
        _remove_people(ws, erasure, set(ids))
        erased = ws.erased_by(erasure, even_lifted=True)
        with suppress(Problem):
            remove_sealed(ws, erased, "note_edits")
        remove_traces(ws, erased)
    ws.drop_caches()
    return dict(before - _counts(ws))


def remove_traces(ws: Workspace, erased: Erased) -> bool:
    """Removes or hides their names in every table. True if any was found."""
    before = ws.store.connection.total_changes
    _remove_cards(ws, erased)
    for part in ws.parts(Forgets):
        part.run(ws, erased)
    with suppress(Problem):  # If the key is missing, `purge` deletes these once it is back.
        remove_sealed(ws, erased)
    for table in every_table(ws):
        if table.erasure != "none":
            _hide_names(ws, erased, table)
    return ws.store.connection.total_changes > before


def remove_sealed(ws: Workspace, erased: Erased, only: str | None = None) -> None:
    """Deletes the encrypted rows that name them or are damaged. Raises if the key is not available."""
    for table in [only] if only else [each.name for each in every_table(ws) if each.erasure == "sealed"]:
        rows = ws.store.database.table(table)
        for (number,) in ws.store.execute(f"SELECT rowid FROM {table}").fetchall():
            (row,) = rows.rows_where("rowid = ?", [number])
            ws.store.cipher.key()
            with suppress(Problem):
                text = ws.store.cipher.open(row["sealed"]).decode(errors="replace")
                if not any(map(erased.is_in, (row.get("path", ""), *strings_in(decoded(text))))):
                    continue
            ws.store.execute(f"DELETE FROM {table} WHERE rowid = ?", number)


def _remove_copies(ws: Workspace, texts: list[str]) -> None:
    for table in (each for each in every_table(ws) if each.quotes_signals):
        for text in texts:
            ws.store.execute(f"DELETE FROM {table.name} WHERE instr({table.quotes_signals}, ?)", text)


def _counts(ws: Workspace) -> Counter[str]:
    counted = (each for each in ws.parts(Holds) if each.counted_as)
    return Counter({each.counted_as: ws.store.database.table(each.name).count for each in counted})


def _remove_people(ws: Workspace, erasure: Erasure, ids: set[str]) -> None:
    """By id, and also by full name, as a restored backup may know the same person under another id."""
    everyone = erasure.scope == "people"
    names = {name for each in erasure.tombstones for name, form in each.names.items() if form == "full"}
    for person in directory.every_record(ws):
        written = map(fingerprint, forms_of(person.name))
        if everyone or {person.id, person.merged_into} & ids or not names.isdisjoint(written):
            ids.add(person.id)
            signals.erase_person(ws, person.id)
            directory.delete(ws, person)
    ws.store[Option].delete_where("value IN (SELECT value FROM json_each(?))", list(ids))
    party = {each.card_id: each.person_id for each in commitments.every(ws) if each.person_id}
    for card in ws.store[Card].where():
        # A commitment goes with its card. The user may have since given it to someone else.
        about = {party[card.id]} if card.id in party else {card.person_id, card.result_id}
        if about & ids or (everyone and card.person is not None):
            ws.store[Card].delete(card.id)
    directory.revise(ws)


def _remove_cards(ws: Workspace, erased: Erased) -> None:
    """Delete the cards that name an erased person but are tied to no record of them."""
    theirs = {
        each.card_id: each.person_id is None and erased.is_name(each.person) for each in commitments.every(ws)
    }
    for card in ws.store[Card].where():
        if theirs.get(card.id, without_erased(erased, card) is None):
            ws.store[Card].delete(card.id)


def _hide_names(ws: Workspace, erased: Erased, table: Holds) -> None:
    def hide(text: str) -> str:
        """The path of a file that the vault still holds is kept whole."""
        is_hidden = erased.is_in(text) and text not in ws.index.names.bearers(file_name(text))
        return erased.hide(text) if is_hidden else text

    rows = ws.store.database.table(table.name)
    keys = [column.name for column in rows.columns if column.is_pk] or list(rows.columns_dict)
    same = " AND ".join(f'"{name}" IS ?' for name in keys)
    for row in list(rows.rows_where(f"NOT ({table.spared})")):
        hidden = {name: map_cell(cell, hide) for name, cell in row.items()}
        if hidden == row:
            continue
        key, columns = [row[name] for name in keys], ", ".join(f'"{name}" = ?' for name in row)
        if table.erasure != "row":
            with suppress(sqlite3.IntegrityError):
                ws.store.execute(f"UPDATE {table.name} SET {columns} WHERE {same}", *hidden.values(), *key)
                continue
        ws.store.execute(f"DELETE FROM {table.name} WHERE {same}", *key)


def purge(ws: Workspace, reasons: list[str]) -> bool:
    """`reasons` are the scopes just erased, `traces` if more of a person was found since, or `notes`.

    False if a reader kept a write-ahead log from being emptied.
    """
    for block in filter(None, map(_PAGE_OF.get, reasons)):
        forget_versions(ws, block)
    is_done = True
    if ws.erased.has_people:
        remove_sealed(ws, ws.erased)  # Rewriting the pages has just saved their old versions.
        _clear_logs(ws)
        is_done = ws.index.forget(lambda text: ws.erased.is_in(text, any_case=True))
    ws.store.execute("VACUUM")
    is_done &= not ws.store.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    backups.replace_automatic(ws, all_of_them="traces" in reasons)
    return is_done


def _clear_logs(ws: Workspace) -> None:
    """In place, as the daemon may have the file open."""
    for file in ws.state.glob("*.log*"):
        with file.open("r+b") as log:
            lines = log.readlines()
            kept = [line for line in lines if not ws.erased.is_in(line.decode(errors="replace"))]
            if kept != lines:
                log.seek(0)
                log.writelines(kept)
                log.truncate()
