"""What has been erased, as fingerprints, so that nothing brings it back.

The record is a file beside the store, which a restore leaves alone. The store has a copy, for its backups.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from obsigate.base.errors import Problem
from obsigate.language.fingerprints import Form, NameList
from obsigate.store import Store, digest, new_id
from obsigate.store.private import write_private

FILE_NAME = "erasures.json"
BOOKMARK = "erasures"
TO_PURGE = "privacy:purge"

Scope = Literal["person", "people", "signals", "runs"]


@dataclass
class Tombstone:
    """What is kept of someone or something erased: enough to recognise it, and not to read it."""

    names: dict[str, Form] = field(default_factory=dict)  # by fingerprint
    marks: list[str] = field(default_factory=list)  # fingerprints of paths, addresses, lines and keys
    ids: list[str] = field(default_factory=list)
    lifted: bool = False  # The user has added that person again.


@dataclass
class Erasure:
    scope: Scope
    at: str
    tombstones: list[Tombstone]
    removed: dict[str, int] = field(default_factory=dict)
    id: str = field(default_factory=new_id)


def mark(text: str) -> str:
    return digest(text.casefold())[:12]


def strings_in(value: Any) -> Iterator[str]:
    """Every string in a JSON value."""
    if isinstance(value, str):
        yield value
        with suppress(UnicodeError):  # Signals that wait to be parsed hold their UTF-8 bytes as Latin-1.
            yield value.encode("latin-1").decode()
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings_in(each)


def recorded(store: Store) -> list[Erasure]:
    """Every erasure, oldest first."""
    file, entries = store.folder / FILE_NAME, store.recall(BOOKMARK, [])
    try:
        with suppress(FileNotFoundError):
            entries += json.loads(file.read_bytes())
        return list({entry["id"]: _erasure(entry) for entry in entries}.values())
    except (OSError, ValueError, TypeError, KeyError):
        raise Problem("privacy.record_damaged", file=file) from None


def record(state: Path, erasures: list[Erasure]) -> None:
    write_private(state / FILE_NAME, json.dumps([asdict(each) for each in erasures]))


def ask_for_purge(store: Store, *reasons: str) -> None:
    """Have the pass end by clearing the bytes of deleted rows. `privacy.sweep.purge` lists the reasons."""
    store.remember(TO_PURGE, sorted({*(store.recall(TO_PURGE) or []), *reasons}))


def _erasure(entry: dict[str, Any]) -> Erasure:
    tombstones = [Tombstone(**each) for each in entry["tombstones"]]
    return Erasure(entry["scope"], entry["at"], tombstones, entry["removed"], entry["id"])


class Erased(NameList):
    """What must stay out of the state and the pages. It is false if nothing was ever erased."""

    def __init__(
        self, erasures: Iterable[Erasure], is_taken: Callable[[str], bool], *, even_lifted: bool = False
    ) -> None:
        self.erasures = list(erasures)
        standing = [t for each in self.erasures for t in each.tombstones if even_lifted or not t.lifted]
        super().__init__((name for each in standing for name in each.names.items()), is_taken)
        self._marks = {mark for each in standing for mark in each.marks}
        of_people = (each for each in self.erasures if each.scope in ("person", "people"))
        self.has_people = any(even_lifted or not t.lifted for each in of_people for t in each.tombstones)
        signals = [datetime.fromisoformat(each.at) for each in self.erasures if each.scope == "signals"]
        self.signals_until = signals[-1] if signals else None

    def __bool__(self) -> bool:
        return bool(self.erasures)

    def knows(self, text: str) -> bool:
        """Whether this exact path, address, sentence or line was erased."""
        return bool(self._marks) and mark(text) in self._marks

    def is_person(self, name: str, handle: str = "") -> bool:
        """`handle` is their address, or the path of their note."""
        return self.knows(handle) or self.is_name(name)
