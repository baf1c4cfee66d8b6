"""Managed blocks, as pure functions: find one in a note, read the user's gestures, lay out its next text."""

from obsigate.blocks.model import KEEPS_ITS_PLACE, LATER, NO, OPEN, YES, Answer, Block, Gesture, Item, bare_id

__all__ = ["KEEPS_ITS_PLACE", "LATER", "NO", "OPEN", "YES", "Answer", "Block", "Gesture", "Item", "bare_id"]
