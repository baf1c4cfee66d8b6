"""Durable state: decisions and their history, kept outside the vault."""

from obsigate.store.store import Store, digest, new_id

__all__ = ["Store", "digest", "new_id"]
