"""What the vault holds, in a SQLite cache that can be deleted at any time."""

from obsigate.vault.conventions import Kind
from obsigate.vault.index.cache import Changes
from obsigate.vault.index.index import Hit, Index, IndexedNote, IndexedTask, LikelyFolder, Mention

__all__ = ["Changes", "Hit", "Index", "IndexedNote", "IndexedTask", "Kind", "LikelyFolder", "Mention"]
