"""The parts that a feature is made of. `cards` and some features define more types of part.

A function that takes a path writes for the page there, and must pass users' text through `inert`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from obsigate.blocks import Answer, Block, Gesture, Item
from obsigate.core.erasures import Erased
from obsigate.core.workspace import Part, Workspace


@dataclass(frozen=True)
class Step(Part):
    """Work done in every pass that has something new. It must cost what changed, and be safe to repeat."""

    name: str
    run: Callable[[Workspace], None]
    daily: bool = False  # only in the first pass of a day
    early: bool = False  # before gestures are read


@dataclass(frozen=True)
class Recovery(Part):
    """Work done after `restore` or a take-over, when the pages may know more than the store."""

    run: Callable[[Workspace], None]


@dataclass(frozen=True)
class Cleanup(Part):
    """Work done once the pages are written, outside any transaction. Not in a dry run."""

    name: str
    run: Callable[[Workspace], None]


@dataclass(frozen=True)
class View:
    """A page that is about to be rendered."""

    path: str
    shown: Sequence[str]  # The ids now in the block. Render each, even if settled, so that no line moves.


@dataclass(frozen=True)
class Page(Part):
    block: str
    render: Callable[[Workspace, View], Block | None]  # None leaves the page as it is
    name: str | None = None  # under the pages' folder, without .md; by default from the catalogue
    host: str | None = None  # the user's note that holds the block, when it is not a page of ours
    goes_when_empty: bool = False  # An empty block is removed, unless the user has written in it.
    holds_originals: bool = False  # It keeps open lines that the store lacks, as after a restore.
    typed: Callable[[Workspace, str, str], Item | None] | None = None  # makes an item of a typed checkbox


@dataclass(frozen=True)
class Pages(Part):
    """Pages that come and go, such as prep notes. One that is no longer listed is left as it is."""

    name: str  # the topic of its warnings
    current: Callable[[Workspace], Iterable[Page]]


@dataclass(frozen=True)
class Subject(Part):
    """A kind of thing that items stand for, and what gestures do to it."""

    name: str
    item: Callable[[Workspace, str, str], Item | None]  # by id, for the page at a path
    answer: Callable[[Workspace, str, Answer], None]
    # Takes in a reworded line. If it returns False, the words are kept as a line of the user's.
    edit: Callable[[Workspace, str, str], bool] | None = None
    # Given all the gestures on a page, it returns those to apply.
    screen: Callable[[Workspace, list[Gesture]], list[Gesture]] | None = None


class Follows(Part):
    """The columns (`table.column`) and bookmarks that hold paths. They follow renames before any step runs.

    A path may be the whole value, its first line, or any string of its JSON. A bookmark may name folders too.
    """

    def __init__(self, *columns: str, bookmarks: Sequence[str] = ()) -> None:
        self.columns, self.bookmarks = columns, bookmarks


@dataclass(frozen=True)
class Holds(Part):
    """How one of a feature's tables is exported and erased.

    A table that nobody declares is exported whole, under its own name, and loses the erased names in it.
    """

    table: Any  # its row class, or only its name if it is not exported
    exported_as: str = ""  # the key in an export; none for cursors, fingerprints and work under way
    columns: str = ""  # Those exported. Once named here, a column is promised to users.
    # A row that names an erased person loses the name, or goes whole. `sealed` rows are decrypted to see.
    erasure: Literal["name", "row", "sealed", "none"] = "name"
    spared: str = "0"  # an SQL condition: the rows that an erasure leaves alone
    source: str = ""  # the column with a row's source note; the row is deleted if that note is excluded
    orphans: str = ""  # an SQL condition: the rows to delete after an exclusion has deleted others
    quotes_signals: str = ""  # the column that may quote a signal; the row goes when signals are erased
    counted_as: str = ""  # what an erasure calls these rows, when it says how many went
    lasting: str = ""  # an SQL condition: rows that only an erasure deletes, so that their loss shows damage

    @property
    def name(self) -> str:
        return self.table if isinstance(self.table, str) else str(self.table.TABLE)


@dataclass(frozen=True)
class Forgets(Part):
    """More work for an erasure of people, such as deleting a file. It runs before rows are changed."""

    run: Callable[[Workspace, Erased], None]


@dataclass(frozen=True)
class TodaySection(Part):
    """A section of Today. Its lines have a bullet and no checkbox. With none, it is left out."""

    name: str
    title: str  # a catalogue key
    lines: Callable[[Workspace, str], Sequence[str]]


@dataclass(frozen=True)
class ControlSection(Part):
    """A section of the control center. Its `items` are shown at the top, and need their own Subject."""

    title: str  # a catalogue key
    lines: Callable[[Workspace, str], Sequence[str]]
    items: Callable[[Workspace, View], Sequence[Item]] | None = None
