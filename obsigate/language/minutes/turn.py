"""What the minutes are made from: one stretch of speech, or one typed line."""

from dataclasses import dataclass
from typing import Literal

Form = Literal["text", "item", "open", "closed", "heading", "row"]


@dataclass(frozen=True)
class Turn:
    text: str
    """Holds one line feed for each source line that it runs over, so every word keeps its line."""
    line: int
    speaker: str | None = None
    """The label as written."""
    form: Form = "text"
    """`item` is a bullet, `open` and `closed` are checkboxes, and a `row` has its cells parted by `|`."""
    depth: int = 0
    """The level of a heading, or the indentation of a list item."""
