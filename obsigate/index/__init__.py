"""What the vault holds, in a SQLite cache that can be deleted at any time."""

from obsigate.index.index import Index
from obsigate.index.records import Changes, Hit, IndexedNote, IndexedTask, Kind, Mention

__all__ = ["Changes", "Hit", "Index", "IndexedNote", "IndexedTask", "Kind", "Mention"]
