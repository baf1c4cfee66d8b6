"""A table, read and written as the dataclass that describes its rows."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import Field, fields
from datetime import UTC, date, datetime, time
from operator import attrgetter
from types import UnionType
from typing import Any, ClassVar, Generic, Protocol, TypeVar, get_args, get_origin, is_typeddict

import pydantic_core

Values = tuple[Any, ...]


class Row(Protocol):
    """A dataclass whose fields are the table's columns. The first is its primary key."""

    TABLE: ClassVar[str]
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]


R = TypeVar("R", bound=Row)


def to_json(value: object) -> str:
    return pydantic_core.to_json(value, inf_nan_mode="null").decode()


_READERS: dict[object, Callable[[Any], Any]] = {
    bool: bool,
    date: date.fromisoformat,
    datetime: datetime.fromisoformat,
    time: time.fromisoformat,
    dict: json.loads,
    list: json.loads,
}


def to_sql(value: object) -> object:
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, datetime):  # In UTC, so that text order is time order.
        return value.astimezone(UTC).isoformat(timespec="seconds")
    if isinstance(value, (date, time)):
        return value.isoformat()
    if isinstance(value, (dict, list)):
        return to_json(value)
    return value


def decoded(cell: str) -> Any:
    """The value of a cell that holds JSON, or else its text."""
    if cell.startswith(("[", "{", '"')):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
    return cell


def map_strings(value: Any, change: Callable[[str], str]) -> Any:
    """A JSON value with each of its strings changed, keys included."""
    if isinstance(value, dict):
        return {change(key): map_strings(each, change) for key, each in value.items()}
    if isinstance(value, list):
        return [map_strings(each, change) for each in value]
    return change(value) if isinstance(value, str) else value


def map_cell(cell: object, change: Callable[[str], str]) -> object:
    """The same for a cell as it is stored, whether it holds text, JSON or neither."""
    value = decoded(cell) if isinstance(cell, str) else cell
    if (new := map_strings(value, change)) == value:
        return cell
    return new if value is cell else to_json(new)


def _columns(row_type: Any) -> dict[str, Callable[[Any], Any] | None]:
    readers = {}
    for field in fields(row_type):
        declared = get_args(field.type)[0] if isinstance(field.type, UnionType) else field.type
        readers[field.name] = _READERS.get(
            dict if is_typeddict(declared) else get_origin(declared) or declared
        )
    return readers


class Table(Generic[R]):
    """`condition` is SQL written in the source, and may end with ORDER BY or LIMIT. Values go in `values`."""

    def __init__(self, connection: sqlite3.Connection, row_type: type[R]) -> None:
        self._connection = connection
        self._row_type = row_type
        self._name = row_type.TABLE
        columns = _columns(row_type)
        self._columns = tuple(columns)
        self._key = self._columns[0]
        self._values = attrgetter(*columns)
        self._converted = [(at, name, read) for at, (name, read) in enumerate(columns.items()) if read]
        names = ", ".join(f'"{name}"' for name in columns)
        self._select = f"SELECT {names} FROM {self._name} WHERE "
        updates = ", ".join(f'"{name}" = excluded."{name}"' for name in columns)
        self._upsert = (
            f"INSERT INTO {self._name} ({names}) VALUES ({', '.join('?' * len(columns))})"
            f' ON CONFLICT ("{self._key}") DO UPDATE SET {updates}'
        )

    def get(self, key: object) -> R | None:
        return self.first(f'"{self._key}" = ?', key)

    def first(self, condition: str, *values: object) -> R | None:
        return next(self.each(f"{condition} LIMIT 1", *values), None)

    def where(self, condition: str = "1", *values: object) -> list[R]:
        return list(self.each(condition, *values))

    def each(self, condition: str, *values: object) -> Iterator[R]:
        """Rows are fetched at once, and decoded as they are asked for."""
        return map(self._read, self._run(self._select + condition, values).fetchall())

    def count(self, condition: str = "1", *values: object) -> int:
        query = f"SELECT count(*) FROM {self._name} WHERE {condition}"
        return int(self._run(query, values).fetchone()[0])

    def put(self, row: R) -> R:
        self._run(self._upsert, self._values(row))
        return row

    def put_all(self, rows: Iterable[R]) -> None:
        self._connection.executemany(self._upsert, [tuple(map(to_sql, self._values(row))) for row in rows])

    def delete(self, key: object) -> None:
        self.delete_where(f'"{self._key}" = ?', key)

    def delete_where(self, condition: str, *values: object) -> int:
        query = f"DELETE FROM {self._name} WHERE {condition}"
        return self._run(query, values).rowcount

    def _run(self, sql: str, values: Values) -> sqlite3.Cursor:
        return self._connection.execute(sql, tuple(map(to_sql, values)))

    def _read(self, cells: Values) -> R:
        values = dict(zip(self._columns, cells, strict=True))
        for at, name, read in self._converted:
            if cells[at] is not None:
                values[name] = read(cells[at])
        return self._row_type(**values)


class Bookmarks:
    """Small JSON values kept by name: a cursor, a timer, a flag."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def recall(self, name: str, default: Any = None) -> Any:
        row = self.connection.execute("SELECT value FROM bookmarks WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else default

    def remember(self, name: str, value: object) -> None:
        if self.recall(name) != value:
            self.connection.execute("REPLACE INTO bookmarks VALUES (?, ?)", [name, to_json(value)])

    @property
    def installation(self) -> str:
        """The `by` of the markers that this store writes."""
        return str(self.recall("installation"))
