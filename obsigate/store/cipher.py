"""Encryption at rest, for contact details and the previous bytes of notes."""

import os
import zlib
from pathlib import Path


class Cipher:
    def __init__(self, folder: Path) -> None:
        from cryptography.fernet import Fernet

        file = folder / "key"
        if "OBSIGATE_KEY" not in os.environ and not file.exists():
            file.touch(0o600)
            file.write_bytes(Fernet.generate_key())
        self._fernet = Fernet(os.environ.get("OBSIGATE_KEY") or file.read_bytes())

    def seal(self, content: bytes) -> bytes:
        return self._fernet.encrypt(zlib.compress(content, 1))

    def open(self, sealed: bytes) -> bytes:
        return zlib.decompress(self._fernet.decrypt(sealed))
