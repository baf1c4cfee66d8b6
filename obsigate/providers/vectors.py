"""Each note's vectors, and the queue of notes to encode. It is a cache, and holds no text."""

import heapq
import json
import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, Self

from obsigate.base.errors import Problem

FILE_NAME = "vectors.sqlite3"
_NOTES_AT_ONCE = 200
# A line of a few words is near to almost any question, so each missing word costs it some similarity.
_ENOUGH_WORDS, _COST_OF_A_WORD = 14, 0.018
_SCHEMA = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS notes (path TEXT PRIMARY KEY, keys TEXT NOT NULL, vectors BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS waiting (turn INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE);
CREATE TABLE IF NOT EXISTS bookmarks (name TEXT PRIMARY KEY, value TEXT);
"""


class Match(NamedTuple):
    similarity: float  # at most 1
    path: str
    key: str  # of the note's nearest passage


def packed(vector: Any, text: str) -> bytes:
    """The number of words, then one byte a dimension."""
    levels = (vector * 127 / (abs(vector).max() or 1)).round().astype("int8")
    return bytes([min(len(text.split()), _ENOUGH_WORDS)]) + bytes(levels)


class Vectors:
    """Leaving the `with` block commits."""

    def __init__(self, state: Path) -> None:
        self._file = state / FILE_NAME

    def __enter__(self) -> Self:
        self._file.touch(0o600)
        self._db = sqlite3.connect(self._file, timeout=30)
        try:
            self._db.executescript(_SCHEMA)
        except sqlite3.DatabaseError as error:
            self.__exit__(type(error), error, None)
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if error is None:
            self._db.commit()
        self._db.close()
        if isinstance(error, sqlite3.DatabaseError):
            if error.sqlite_errorname in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
                self._file.unlink()
            raise Problem("search.cache_failed", file=self._file, cause=error) from error

    def bookmarks(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT name, value FROM bookmarks"))

    def remember(self, bookmarks: dict[str, str]) -> None:
        self._db.executemany("REPLACE INTO bookmarks VALUES (?, ?)", bookmarks.items())

    def paths(self) -> set[str]:
        return {path for (path,) in self._db.execute("SELECT path FROM notes UNION SELECT path FROM waiting")}

    def remove(self, paths: Iterable[str]) -> None:
        listed = json.dumps(list(paths))
        for table in ("notes", "waiting"):
            self._db.execute(f"DELETE FROM {table} WHERE path IN (SELECT value FROM json_each(?))", [listed])

    def queue(self, paths: Iterable[str]) -> None:
        """The last one is encoded first. A note that is queued again gets a new `turn` number."""
        self._db.executemany("REPLACE INTO waiting (path) VALUES (?)", ([path] for path in paths))

    def count_waiting(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM waiting").fetchone()[0])

    def next_waiting(self, limit: int) -> list[tuple[int, str]]:
        return self._db.execute(
            "SELECT turn, path FROM waiting ORDER BY turn DESC LIMIT ?", [limit]
        ).fetchall()

    def of(self, path: str) -> dict[str, bytes]:
        """By the key of each passage."""
        for listed, vectors in self._db.execute("SELECT keys, vectors FROM notes WHERE path = ?", [path]):
            size = len(vectors) // len(keys := listed.split())
            return {key: vectors[n * size : (n + 1) * size] for n, key in enumerate(keys)}
        return {}

    def put(self, turn: int, path: str, vectors: dict[str, bytes]) -> None:
        """Nothing is kept of a note that was removed or queued again while it was being encoded."""
        if self._db.execute("DELETE FROM waiting WHERE turn = ?", [turn]).rowcount:
            self._db.execute("DELETE FROM notes WHERE path = ?", [path])
            if vectors:
                row = (path, " ".join(vectors), b"".join(vectors.values()))
                self._db.execute("INSERT INTO notes VALUES (?, ?, ?)", row)

    def nearest(self, question: Any, limit: int) -> list[Match]:
        """The notes whose best passage is nearest to a vector, best first."""
        import numpy

        direction = (question / (numpy.linalg.norm(question) or 1)).astype("float32")
        best: list[Match] = []
        last, size = 0, 1 + len(direction)
        # One short read after another, so that a pass never waits to write.
        query = "SELECT rowid, path, keys, vectors FROM notes WHERE rowid > ? ORDER BY rowid LIMIT ?"
        while rows := self._db.execute(query, (last, _NOTES_AT_ONCE)).fetchall():
            numbers, paths, keys, blobs = zip(*rows, strict=True)
            table = numpy.frombuffer(b"".join(blobs), "int8").reshape(-1, size)
            matrix = table[:, 1:].astype("float32")
            cosines = matrix @ direction / numpy.sqrt(numpy.einsum("ij,ij->i", matrix, matrix)).clip(1)
            scores = cosines - _COST_OF_A_WORD * (_ENOUGH_WORDS - table[:, 0])
            starts = numpy.cumsum([0, *(len(blob) // size for blob in blobs)])
            for n in numpy.maximum.reduceat(scores, starts[:-1]).argsort()[-limit:]:
                own = scores[starts[n] : starts[n + 1]]
                best.append(Match(float(own.max()), paths[n], keys[n].split()[own.argmax()]))
            best, last = heapq.nlargest(limit, best), numbers[-1]
        return best
