"""Where pages are, and where a new note may go."""

from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import chain, count
from posixpath import split
from typing import TYPE_CHECKING, Any, ClassVar, TypedDict
from unicodedata import normalize

from obsigate.store import Store, new_id
from obsigate.vault.names import caseless, is_conflict_copy

if TYPE_CHECKING:
    from obsigate.vault.index import Index


class Moved(TypedDict):
    """An item's line outside its block, as it was last read."""

    id: str
    path: str
    stamp: str  # of that file
    whole_note: bool  # the line has become that note
    shown: list[Any]


@dataclass
class PageRecord:
    TABLE: ClassVar[str] = "pages"
    block: str
    path: str
    tidy_id: str = field(default_factory=new_id)
    cleared_on: date | None = None
    copies: list[str] = field(default_factory=list)  # duplicates, never to be taken for the page
    seen: dict[str, Any] = field(default_factory=dict)  # gestures counted since the latest revision
    absorbed: list[str] = field(default_factory=list)  # fingerprints of the edited lines that were understood
    deleted: dict[str, Any] = field(default_factory=dict)  # lines whose return would be an undo
    tidy_asked: bool = False
    digest: str = ""  # of the file, when its gestures were last read
    theirs: list[str] = field(default_factory=list)  # the fingerprints of the user's own lines in the block
    typed: dict[str, Any] = field(default_factory=dict)  # when a typed line was taken in, and as which item
    in_doubt: dict[str, str] = field(default_factory=dict)  # a typed line, and the item that it may be
    moved: list[Moved] = field(default_factory=list)
    settled: dict[str, float] = field(default_factory=dict)  # since when each settled line has stood
    asked_again: list[str] = field(default_factory=list)  # boxes that wait for their second tick
    cleared_at: datetime | None = None  # the last try at clearing settled lines


def locate(index: "Index", block: str, usual: str, record: PageRecord | None) -> str:
    """A page's recorded path if it is there, else the note with its marker, else a name like `usual`."""
    if record and index.vault.file(record.path).exists():
        # Windows and macOS still find a file under the case that it had before a rename.
        listed = index.names.bearers(split(record.path)[1])
        same = (path for path in listed if caseless(path) == caseless(record.path))
        return record.path if record.path in listed else next(same, record.path)
    holders = [path for path in index.holding(block) if not (record and path in record.copies)]
    if record and record.path in holders:
        return record.path
    originals = [path for path in holders if not is_conflict_copy(path)]
    if originals:
        return min(originals, key=lambda path: (path != f"{usual}.md", len(path), path))
    if record and not index.names.bearers(split(record.path)[1]):
        return record.path
    return free_path(index, usual, may_exist=True)


def free_path(index: "Index", stem: str, *, may_exist: bool = False) -> str:
    """`stem`.md, unless a note elsewhere has that name: a namesake would capture the user's links."""
    suffixes = chain(["", " (ObsiGate)"], (f" (ObsiGate {number})" for number in count(2)))
    for path in (f"{stem}{suffix}.md" for suffix in suffixes):
        namesakes = index.names.bearers(split(path)[1])
        same = [other for other in namesakes if other.casefold() == path.casefold()]
        if may_exist and same:
            return same[0]
        if not namesakes:
            return _in_existing_folders(index, path)
    raise AssertionError


def _in_existing_folders(index: "Index", path: str) -> str:
    """The path with its folders spelled as on disk, since most computers ignore their case."""
    *folders, name = path.split("/")
    spelled = ""
    for folder in folders:
        siblings = [normalize("NFC", each.name) for each in index.vault.file(spelled).glob("*/")]
        same = (each for each in siblings if caseless(each) == caseless(folder))
        spelled += (folder if folder in siblings else next(same, folder)) + "/"
    return spelled + name


def moved_to(store: Store, block: str) -> set[str]:
    """The notes that hold one of a page's lines outside its block."""
    query = "SELECT json_extract(line.value, '$.path') FROM pages, json_each(moved) AS line WHERE block = ?"
    return {path for (path,) in store.rows(query, block)}
