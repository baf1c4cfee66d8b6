"""Durable state: decisions and their history, kept outside the vault."""

from obsigate.store.store import Store, new_id

__all__ = ["Store", "new_id"]
