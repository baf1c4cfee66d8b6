"""What other features may supply to meetings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from obsigate.workspace import Workspace

if TYPE_CHECKING:
    from obsigate.language.minutes import Turn


@dataclass(frozen=True)
class Transcripts:
    """The transcripts of the recordings in a meeting note, each with the path of its recording."""

    of: Callable[[Workspace, str], Sequence[tuple[str, str]]]


@dataclass(frozen=True)
class WrittenUp:
    """Told of each offline write-up: the note's path, its masked turns, and the text of the procedure."""

    notice: Callable[[Workspace, str, Sequence["Turn"], str], None]
