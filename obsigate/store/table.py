"""A table, read and written as the dataclass that describes its rows."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from dataclasses import Field, fields
from datetime import UTC, date, datetime, time
from functools import cache
from types import UnionType
from typing import Any, ClassVar, Generic, Protocol, TypeVar, get_args, get_origin

import msgspec


class Row(Protocol):
    """A dataclass whose fields are the table's columns. The first is its primary key."""

    TABLE: ClassVar[str]
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]


R = TypeVar("R", bound=Row)

from_json = msgspec.json.decode


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


_READERS: dict[object, Callable[[Any], Any]] = {
    bool: bool,
    date: date.fromisoformat,
    datetime: datetime.fromisoformat,
    time: time.fromisoformat,
    dict: from_json,
    list: from_json,
}


def to_sql(value: object) -> object:
    if value is None or type(value) is str or type(value) is int:
        return value
    if isinstance(value, datetime):  # In UTC, so that text order is time order.
        return value.astimezone(UTC).isoformat(timespec="seconds")
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, dict | list):
        return to_json(value)
    return value


@cache
def _columns(row_type: Any) -> dict[str, Callable[[Any], Any] | None]:
    readers = {}
    for field in fields(row_type):
        declared = get_args(field.type)[0] if isinstance(field.type, UnionType) else field.type
        readers[field.name] = _READERS.get(get_origin(declared) or declared)
    return readers


class Table(Generic[R]):
    """`condition` is SQL written in the source, and may end with ORDER BY or LIMIT. Values go in `values`."""

    def __init__(self, connection: sqlite3.Connection, row_type: type[R]) -> None:
        self._connection = connection
        self._row_type = row_type
        self._name = row_type.TABLE
        self._columns = _columns(row_type)
        self._key = next(iter(self._columns))
        self._readers = [(name, read) for name, read in self._columns.items() if read]
        self._names = ", ".join(f'"{name}"' for name in self._columns)
        self._by_key = f'SELECT {self._names} FROM {self._name} WHERE "{self._key}" = ?'
        updates = ", ".join(f'"{name}" = excluded."{name}"' for name in self._columns)
        self._upsert = (
            f"INSERT INTO {self._name} ({self._names}) VALUES ({', '.join('?' * len(self._columns))})"
            f' ON CONFLICT ("{self._key}") DO UPDATE SET {updates}'
        )

    def get(self, key: object) -> R | None:
        row = self._run(self._by_key, key).fetchone()
        return self._read(row) if row else None

    def first(self, condition: str, *values: object) -> R | None:
        return next(self.each(f"{condition} LIMIT 1", *values), None)

    def where(self, condition: str = "1", *values: object) -> list[R]:
        return list(self.each(condition, *values))

    def each(self, condition: str, *values: object) -> Iterator[R]:
        """Rows are fetched at once, and decoded as they are asked for."""
        rows = self._run(f"SELECT {self._names} FROM {self._name} WHERE {condition}", *values)
        return map(self._read, rows.fetchall())

    def count(self, condition: str = "1", *values: object) -> int:
        return int(self._run(f"SELECT count(*) FROM {self._name} WHERE {condition}", *values).fetchone()[0])

    def put(self, row: R) -> R:
        self._connection.execute(self._upsert, self._cells(row))
        return row

    def put_all(self, rows: Iterable[R]) -> None:
        self._connection.executemany(self._upsert, map(self._cells, rows))

    def delete(self, key: object) -> None:
        self.delete_where(f'"{self._key}" = ?', key)

    def delete_where(self, condition: str, *values: object) -> int:
        return self._run(f"DELETE FROM {self._name} WHERE {condition}", *values).rowcount

    def _run(self, sql: str, *values: object) -> sqlite3.Cursor:
        return self._connection.execute(sql, tuple(map(to_sql, values)))

    def _cells(self, row: R) -> list[object]:
        return [to_sql(getattr(row, name)) for name in self._columns]

    def _read(self, row: tuple[Any, ...]) -> R:
        cells = dict(zip(self._columns, row, strict=True))
        for name, read in self._readers:
            if cells[name] is not None:
                cells[name] = read(cells[name])
        return self._row_type(**cells)
