"""Running SQL. A pass asks nearly what the last one did, so an answer is kept until its tables change."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

Values = tuple[Any, ...]
Answers = dict[Values, Sequence[Values]]

MOST_ROWS_KEPT = 5000
_WRITING = (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)


class _Use(NamedTuple):
    """The tables of a statement, as SQLite names them while it compiles it: triggers and cascades too."""

    read: set[str]
    written: set[str]


class Queries:
    """Answers are used only in a transaction, where no other process can change them."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._uses: dict[str, _Use] = {}
        self._compiling = _Use(set(), set())
        self._answers: dict[str, Answers] = {}  # by statement
        self._resting_on: dict[str, list[Answers]] = defaultdict(list)  # by table
        self._rows_kept = self._changes = self._version = 0
        self._is_current = False
        connection.set_authorizer(self._note)

    def rows(self, sql: str, values: Values) -> Sequence[Values]:
        connection = self._connection
        if not connection.in_transaction:
            return self.run(sql, values).fetchall()
        if not self._is_current or self._changes != connection.total_changes:
            self._catch_up()
        answers = self._answers.get(sql)
        if answers is not None and (known := answers.get(values)) is not None:
            return known
        rows = self.run(sql, values).fetchall()
        self._keep(sql, values, rows)
        return rows

    def run(self, sql: str, values: Values) -> sqlite3.Cursor:
        return self._watch(self._connection.execute, sql, values)

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        if rows := list(rows):  # Whatever they ask of the store is asked first.
            self._watch(self._connection.executemany, sql, rows)

    def transaction_begins(self) -> None:
        self._is_current = False

    def forget(self) -> None:
        for answers in self._answers.values():
            answers.clear()
        self._rows_kept = 0

    def _catch_up(self) -> None:
        """With what another process wrote, or this one straight on the connection."""
        (version,) = self._connection.execute("PRAGMA data_version").fetchone()
        if (version, self._connection.total_changes) != (self._version, self._changes):
            self.forget()
        self._version, self._changes, self._is_current = version, self._connection.total_changes, True

    def _watch(self, execute: Callable[[str, Any], sqlite3.Cursor], sql: str, values: Any) -> sqlite3.Cursor:
        before, use = self._connection.total_changes, self._uses.get(sql)
        if use is None:
            use = self._compiling = _Use(set(), set())
        try:
            cursor = execute(sql, values)
        except sqlite3.DatabaseError as error:
            # `_note` refuses nothing, but that is what SQLite makes of a Ctrl-C inside it.
            if getattr(error, "sqlite_errorname", "") == "SQLITE_AUTH":
                raise KeyboardInterrupt from None
            raise
        if use is self._compiling:
            self._uses[sql], self._compiling = use, _Use(set(), set())
        if not any(use):  # VACUUM names no table, yet it renumbers rows.
            self.forget()
        elif before == self._changes != self._connection.total_changes:
            for table in use.written:
                for answers in self._resting_on[table]:
                    answers.clear()
            self._changes = self._connection.total_changes
        return cursor

    def _keep(self, sql: str, values: Values, rows: Sequence[Values]) -> None:
        tables = self._uses[sql].read
        if not tables or len(rows) > MOST_ROWS_KEPT // 10:
            return
        if sql not in self._answers:
            self._answers[sql] = {}
            for table in tables:
                self._resting_on[table].append(self._answers[sql])
        if self._rows_kept > MOST_ROWS_KEPT:
            self.forget()
        self._answers[sql][values] = rows
        self._rows_kept += len(rows) + 1

    def _note(self, action: int, table: str | None, *_: object) -> int:
        if table and action == sqlite3.SQLITE_READ:
            self._compiling.read.add(table)
        elif table and action in _WRITING:
            self._compiling.written.add(table)
        return sqlite3.SQLITE_OK
