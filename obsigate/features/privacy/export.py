"""What an export gives of the tables of the store."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from obsigate.core.parts import Holds
from obsigate.core.tables import every_table
from obsigate.core.workspace import Workspace


def export_tables(ws: Workspace) -> dict[str, Any]:
    return {table.exported_as: _rows(ws, table) for table in every_table(ws) if table.exported_as}


def _rows(ws: Workspace, table: Holds) -> list[dict[str, Any]]:
    if isinstance(table.table, str):
        plain = ws.store.database.table(table.name).rows
        return [{name: cell for name, cell in row.items() if not isinstance(cell, bytes)} for row in plain]
    stored = map(asdict, ws.store[table.table].where("1 ORDER BY rowid"))
    return [{name: _local(ws, row[name]) for name in table.columns.split()} for row in stored]


def _local(ws: Workspace, value: object) -> object:
    return value.astimezone(ws.clock.zone) if isinstance(value, datetime) else value
