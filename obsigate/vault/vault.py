"""A vault's folder: listing, finding and reading its files."""

import errno
import json
import os
import stat
import unicodedata
from collections.abc import Callable, Iterator
from datetime import UTC, tzinfo
from itertools import accumulate
from operator import attrgetter
from pathlib import Path, PurePath
from typing import Any

from obsigate.base.errors import BadUsage, NotFound, Problem
from obsigate.vault.note import Note
from obsigate.vault.settings import ObsidianSettings, Part, read_parts

MAX_NOTE_BYTES = 10_000_000
_LONGEST_WINDOWS_PATH = 260  # past it, Windows says that a file which it has just listed is not found
_DATALESS = 0x40000000  # macOS
_RECALL_ON_ACCESS = 0x400000  # Windows
MAX_FOLDER_DEPTH = 100
_JUNCTION = 0xA0000003
_NOTES_KEPT, _LONGEST_KEPT = 50, 200_000

Found = tuple[str, os.stat_result]  # the path has composed accents


class Vault:
    def __init__(self, root: Path, zone: tzinfo = UTC, *, month_first: bool = False) -> None:
        self.root = root
        self.settings_problems: list[Problem] = []
        self.known_settings: dict[str, Part] = {}  # by file, as last read
        self._locale: Part = {"zone": zone, "month_first": month_first}
        self._settings: ObsidianSettings | None = None
        self._parsed: dict[str, tuple[str, Note]] = {}  # the one used last comes last

    @property
    def settings(self) -> ObsidianSettings:
        return self._settings or self.reload_settings()

    def reload_settings(self) -> ObsidianSettings:
        folder = self._settings_folder()
        self.settings_problems = []
        parts = read_parts(lambda name, reader: self._load(f"{folder}/{name}", reader))
        logseq = os.path.lexists(self.root / "logseq/config.edn") or self.is_in_icloud("logseq/config.edn")
        settings = ObsidianSettings(**parts, **self._locale, logseq=logseq)
        if settings != self._settings:
            self._settings, self._parsed = settings, {}
        return settings

    def __getstate__(self) -> dict[str, Any]:
        """The processes that share a first reading have no use for the notes parsed here."""
        return vars(self) | {"_parsed": {}}

    def is_in_icloud(self, path: str) -> bool:
        """Whether iCloud has left a stub, `.name.icloud`, in the place of the file."""
        folder, slash, name = path.rpartition("/")
        return os.path.lexists(self.file(f"{folder}{slash}.{name}.icloud"))

    def file(self, path: str) -> Path:
        """Where a path is, or would be, on disk, whichever Unicode form its accents have there."""
        file = _inside(self.root, path)
        if path.isascii() or os.path.lexists(file):
            return file
        file = self.root
        for name in PurePath(path).parts:
            file = _child(file, name)
        return file

    def text(self, path: str) -> str:
        return decode(read_bytes(self.file(path), path), path)

    def note(self, path: str, *, own_blocks: bool = False) -> Note:
        text = self.text(path)
        return Note(path, text, self.settings, own_blocks=True) if own_blocks else self.parsed(path, text)

    def parsed(self, path: str, text: str) -> Note:
        """The index and the features share one `Note` for as long as its text is the same."""
        known, note = self._parsed.pop(path, ("", None))
        if note is None or known != text:
            note = Note(path, text, self.settings)
        if len(text) <= _LONGEST_KEPT:
            self._parsed[path] = text, note
        if len(self._parsed) > _NOTES_KEPT:
            del self._parsed[next(iter(self._parsed))]
        return note

    def _settings_folder(self) -> str:
        if os.path.isdir(_inside(self.root, ".obsidian")):  # noqa: PTH112 - unlike Path.is_dir, it never raises
            return ".obsidian"
        return min((file.parent.name for file in self.root.glob(".*/app.json")), default=".obsidian")

    def _load(self, path: str, reader: Callable[[Any], Part]) -> Part:
        """If the file is only in the cloud, or half saved by Obsidian, its last known settings are used."""
        try:
            self.known_settings[path] = reader(json.loads(read_bytes(self.root / path, path)))
        except NotFound:
            if self.is_in_icloud(path):
                self.settings_problems.append(Problem("vault.evicted", path=path))
            else:
                self.known_settings.pop(path, None)
        except Problem as problem:
            self.settings_problems.append(problem)
        except (ValueError, RecursionError):
            self.settings_problems.append(Problem("vault.bad_settings", path=path))
        return self.known_settings.get(path, {})


def read_bytes(file: Path | str, path: str, status: os.stat_result | None = None) -> bytes:
    """A note's bytes. It never waits for a cloud download."""
    try:
        status = status or os.stat(file)  # noqa: PTH116 - a Path for each note slows a first index
        if not stat.S_ISREG(status.st_mode):
            raise NotFound("vault.no_such_note", path=path)
        if (
            getattr(status, "st_flags", 0) & _DATALESS
            or getattr(status, "st_file_attributes", 0) & _RECALL_ON_ACCESS
        ):
            raise Problem("vault.evicted", path=path)
        if status.st_size > MAX_NOTE_BYTES:
            raise Problem("vault.too_large", path=path, limit=MAX_NOTE_BYTES // 1_000_000)
        with open(file, "rb", buffering=0) as stream:  # noqa: PTH123
            return stream.readall()
    except (FileNotFoundError, NotADirectoryError):
        raise NotFound("vault.no_such_note", path=path) from None
    except OSError as error:
        raise unreadable(path, error) from None


def decode(data: bytes, path: str) -> str:
    if b"\0" in data[:2]:  # UTF-16 without its mark can pass for UTF-8
        raise Problem("vault.not_utf8", path=path, line=1)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        raise Problem("vault.not_utf8", path=path, line=data.count(b"\n", 0, error.start) + 1) from None


def unreadable(path: str, error: OSError) -> Problem:
    if error.errno == errno.ELOOP:
        return Problem("vault.symlink_loop", path=path)
    if error.errno == errno.EDEADLK:  # what macOS answers a background process that would have to download
        return Problem("vault.evicted", path=path)
    if isinstance(error, FileNotFoundError) and len(str(error.filename)) >= _LONGEST_WINDOWS_PATH:
        return Problem("vault.path_too_long", path=path, limit=_LONGEST_WINDOWS_PATH)
    return Problem("vault.unreadable", path=path, cause=error.strerror)


def _inside(root: Path, path: str) -> Path:
    relative = PurePath(path)
    if relative.anchor or ".." in relative.parts or "\0" in path:
        raise BadUsage("vault.outside", path=path)
    return root / relative


def _child(folder: Path, name: str) -> Path:
    if name.isascii() or os.path.lexists(folder / name):
        return folder / name
    composed = unicodedata.normalize("NFC", name)
    try:
        with os.scandir(folder) as entries:
            same = (entry.name for entry in entries if unicodedata.normalize("NFC", entry.name) == composed)
            return folder / next(same, name)
    except OSError:
        return folder / name


def scan(vault: Vault, path: str = "") -> Iterator[Found | Problem]:
    """The file at `path`, or every file under it. Like Obsidian, this skips names that start with a dot.

    A Problem stands for a path that may or may not be there.
    """
    file = vault.file(path)
    try:
        if path and not os.path.lexists(file) and vault.is_in_icloud(path):
            yield Problem("vault.evicted", path=path)
            return
        status = file.stat()
        walked = [vault.root]
        # Links to folders are judged on the way down, so that a part is seen just as in a whole scan.
        for step in map(vault.file, accumulate(path.split("/"), "{}/{}".format) if path else ()):
            if _is_link(step.lstat()) and step.is_dir() and not _follow(step, walked):
                if step == file and _loops(step):
                    yield Problem("vault.symlink_loop", path=path)
                return
    except (FileNotFoundError, NotADirectoryError) as error:
        if os.path.lexists(file):
            yield unreadable(path, error)
    except OSError as error:
        yield unreadable(path, error)
    else:
        if stat.S_ISDIR(status.st_mode):
            yield from _walk(str(file), path, walked)
        elif stat.S_ISREG(status.st_mode):
            yield path, status


def _walk(folder: str, path: str, walked: list[Path]) -> Iterator[Found | Problem]:
    if path.count("/") >= MAX_FOLDER_DEPTH:
        yield Problem("vault.folder_too_deep", path=path, limit=MAX_FOLDER_DEPTH)
        return
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=attrgetter("name"), reverse=True)
    except OSError as error:
        yield unreadable(path, error)
        return
    prefix = path and path + "/"
    while entries:
        entry = entries.pop()  # Each entry holds its status in memory, so drop it once it is used.
        name = entry.name
        if name[0] == ".":
            if name.endswith(".icloud"):
                yield Problem("vault.evicted", path=prefix + printable(name[1:].removesuffix(".icloud")))
            continue
        child = prefix + (name if name.isascii() else printable(name))
        try:
            status = entry.stat()
        except OSError as error:
            if os.path.lexists(entry.path):
                yield unreadable(child, error)
            continue
        if "\ufffd" in child and "\ufffd" not in entry.path:
            yield Problem("vault.bad_name", path=child)
        elif stat.S_ISREG(status.st_mode):
            yield child, status
        elif stat.S_ISDIR(status.st_mode):
            if not _is_link(entry.stat(follow_symlinks=False)) or _follow(Path(entry.path), walked):
                yield from _walk(entry.path, child, walked)
            elif _loops(Path(entry.path)):
                yield Problem("vault.symlink_loop", path=child)


def printable(name: str) -> str:
    """A name with composed accents, and U+FFFD for bytes that are not UTF-8."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def _is_link(status: os.stat_result) -> bool:
    """A junction, on Windows, leads elsewhere just as a symbolic link does."""
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION


def _follow(link: Path, walked: list[Path]) -> bool:
    """Like Obsidian, follow a link to a folder only if no file would be seen twice."""
    target, seen = link.resolve(), [walked[0].resolve(), *walked[1:]]
    if any(target.is_relative_to(folder) or folder.is_relative_to(target) for folder in seen):
        return False
    walked.append(target)
    return True


def _loops(link: Path) -> bool:
    return any(parent.resolve().is_relative_to(link.resolve()) for parent in link.parents)
