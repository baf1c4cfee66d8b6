"""The tables of the store, as their features declare them, and what an export gives of them."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from obsigate.core.failures import Alert
from obsigate.core.parts import Holds
from obsigate.core.workspace import Workspace

OF_THE_ENGINE = (
    Holds(Alert, "warnings", "path message until", erasure="row"),
    Holds("bookmarks", spared="name = 'erasures'"),
    Holds("pages"),
    Holds("revisions", erasure="none"),  # fingerprints, by which a stale page's lines are known to be ours
    Holds("saved_bytes", erasure="sealed"),
    Holds("recent_pages", erasure="sealed"),
    Holds("note_edits"),
    Holds("held_numbers", erasure="none"),  # They go with their owner.
    Holds("last_writes", erasure="row"),
    Holds("job_failures", erasure="row"),
)


def every_table(ws: Workspace) -> list[Holds]:
    declared = {each.name: each for each in ws.parts(Holds)}
    names = (name for name in ws.store.database.table_names() if not name.startswith(("sqlite_", "_")))
    return [declared.get(name) or Holds(name, exported_as=name) for name in names]


def export(ws: Workspace) -> dict[str, Any]:
    return {table.exported_as: _rows(ws, table) for table in every_table(ws) if table.exported_as}


def _rows(ws: Workspace, table: Holds) -> list[dict[str, Any]]:
    if isinstance(table.table, str):
        plain = ws.store.database.table(table.name).rows
        return [{name: cell for name, cell in row.items() if not isinstance(cell, bytes)} for row in plain]
    stored = map(asdict, ws.store[table.table].where("1 ORDER BY rowid"))
    return [{name: _local(ws, row[name]) for name in table.columns.split()} for row in stored]


def _local(ws: Workspace, value: object) -> object:
    return value.astimezone(ws.clock.zone) if isinstance(value, datetime) else value
