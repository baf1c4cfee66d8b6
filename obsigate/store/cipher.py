"""Encryption at rest, for contact details and the previous bytes of notes.

The store records a fingerprint of its key, so that no other key is ever used over what it has sealed.
"""

import hmac
import os
import secrets
import zlib
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from obsigate.base.errors import BadUsage, Problem
from obsigate.store import keychain
from obsigate.store.migrations import database
from obsigate.store.private import write_private
from obsigate.store.table import Bookmarks

if TYPE_CHECKING:
    from cryptography.fernet import Fernet

VARIABLE = "OBSIGATE_KEY"
SHORTEST = 32

Place = Literal["environment", "keyring", "file"]


class Key(NamedTuple):
    place: Place
    secret: str

    def derive(self, purpose: str) -> bytes:
        return hmac.digest(self.secret.encode(errors="replace"), purpose.encode(), "sha256")

    @property
    def fingerprint(self) -> str:
        return self.derive("fingerprint").hex()[:16]


class Cipher:
    def __init__(self, store: Bookmarks, store_file: Path) -> None:
        self._store = store
        self._store_file = store_file
        self.file = store_file.with_name("key")
        self._found: dict[str, Key] = {}

    def seal(self, content: bytes) -> bytes:
        return self._fernet().encrypt(zlib.compress(content, 1))

    def open(self, sealed: bytes) -> bytes:
        from cryptography.fernet import InvalidToken

        try:
            return zlib.decompress(self._fernet().decrypt(sealed))
        except InvalidToken:
            raise Problem("keys.unreadable_data", store=self._store_file) from None

    @property
    def place(self) -> Place | None:
        """Where the key was first put. None until something has been sealed."""
        place: Place | None = self._store.recall("key", {}).get("place")
        return place

    def key(self) -> Key:
        """The key that the store names. The store is asked each time, as a restore may have changed it."""
        record = self._store.recall("key") or self._choose_key()
        wanted = record["fingerprint"]
        if wanted not in self._found:
            found = next((key for key in self._available(record) if key.fingerprint == wanted), None)
            if found is None:
                raise Problem(f"keys.{record['place']}.key_unavailable", file=self.file)
            self._found[wanted] = found
        return self._found[wanted]

    def give_up(self) -> int:
        """Drop all that is sealed, so that another key can be used. Returns the number of values lost."""
        db, lost = database(self._store.connection), 0
        for table in db.tables:
            for column in (column for column in table.columns if column.type == "BLOB"):
                clear = f"UPDATE {table.name} SET {column.name} = NULL WHERE {column.name} NOT NULL"
                lost += db.execute(f"DELETE FROM {table.name}" if column.notnull else clear).rowcount
        self._store.remember("key", None)
        return lost

    def _fernet(self) -> "Fernet":
        from cryptography.fernet import Fernet

        return Fernet(urlsafe_b64encode(self.key().derive("sealing")))

    def _available(self, record: dict[str, str] | None = None) -> Iterator[Key]:
        if secret := os.environ.get(VARIABLE, "").strip():
            yield Key("environment", secret)
        with suppress(OSError, UnicodeError):
            if secret := self.file.read_text("utf-8-sig").strip():
                yield Key("file", secret)
        if record and record["place"] == "keyring" and (kept := keychain.read(record["name"])):
            yield Key("keyring", kept)

    def _choose_key(self) -> dict[str, str]:
        name = self._store.installation
        key = next(self._available(), None) or self._new_key(name)
        if len(key.secret) < SHORTEST:
            where = VARIABLE if key.place == "environment" else self.file
            raise BadUsage("keys.short_key", where=where, length=SHORTEST)
        record = {"place": key.place, "name": name, "fingerprint": key.fingerprint}
        self._store.remember("key", record)
        return record

    def _new_key(self, name: str) -> Key:
        secret = secrets.token_urlsafe(32)
        if kept := keychain.keep(name, secret):
            return Key("keyring", kept)
        if self.file.exists() and self.file.stat().st_size:  # It cannot be read, and must not be replaced.
            raise Problem("keys.file.key_unavailable", file=self.file)
        write_private(self.file, secret + "\n")
        return Key("file", secret)
