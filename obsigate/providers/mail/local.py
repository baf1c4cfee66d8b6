"""Mail on disk: a Maildir, an mbox file, or a folder of messages and mbox files. Nothing is ever changed."""

import gzip
import hashlib
import io
import os
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import groupby
from pathlib import Path

from obsigate.base.errors import Problem
from obsigate.base.settings import MailboxSource
from obsigate.providers.mail import message
from obsigate.providers.mail.message import Batch, Cursor, Folder, folder_named

_MAILDIR_FLAGS = re.compile(r"[:;!]2,([A-Za-z]*)$")
_MBOX_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From (?:\S* .*\d:\d\d|(?:- ?)?\r?\n)")
_ANY_MBOX = re.compile(rb"\W*F\0?r\0?o\0?m\0? (?!:)")  # also in UTF-16, which cannot be split by bytes
_ESCAPED_FROM = re.compile(rb"^>(?=>*From )", re.MULTILINE)
_HEAD_BYTES = 32 * 1024
# What mail programs keep beside the messages.
_NOT_MAIL = re.compile(
    r"\..*|dovecot.*|courier.*|subscriptions|maildirfolder|maildirsize|table_of_contents|attachments"
    r"|thumbs\.db|(?:filter|junk)log\.html|.*\.(?:msf|dat|plist|ini|json|lock|sqlite|mozmsgs|emlxpart)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Place:
    """Where a message lies."""

    sent: datetime
    path: Path
    span: tuple[int, int] | None = None  # in an mbox


class _Poll:
    """One look at a mailbox. A file enters the cursor once all its new messages are in a batch."""

    def __init__(self, source: MailboxSource, cursor: Cursor, since: date) -> None:
        self._source, self._since = source, since
        self._known_files, self._files = set(cursor.get("files", ())), set[str]()
        self._mbox = dict(cursor.get("mbox", {}))
        self._mbox_ends: dict[Path, list[int | str]] = {}
        self._keys: dict[Path, str] = {}
        self._batch = Batch({})

    def batches(self) -> Iterator[Batch]:
        places = [place for path in _files(self._source) for place in self._new_messages(path)]
        places.sort(key=lambda place: place.sent, reverse=True)
        waiting = Counter(place.path for place in places)
        for start in range(0, len(places) or 1, message.BATCH_SIZE):
            some = places[start : start + message.BATCH_SIZE]
            some.sort(key=lambda place: (place.path, place.span))
            for path, in_file in groupby(some, lambda place: place.path):
                with self._reporting_errors(path):
                    waiting[path] -= self._read(path, list(in_file))
                    if not waiting[path]:
                        self._finish(path)
            batch = self._batch
            batch.cursor = {"mbox": dict(self._mbox), "files": sorted(self._files)}
            batch.left = len(places) - start - len(some)
            yield batch
            self._batch = Batch({}, problem=batch.problem)

    def _new_messages(self, path: Path) -> list[_Place]:
        """Where the recent, unread messages of a file are. Only their headers are read here."""
        with self._reporting_errors(path):
            # A mail program renames a Maildir message when it is read, so its flags are left out of its key.
            in_maildir, status = path.parent.name in ("cur", "new"), path.stat()
            same = _MAILDIR_FLAGS.sub("", path.name) if in_maildir else f"{path}/{status.st_size}"
            self._keys[path] = _digest(os.fsencode(same))
            saved = datetime.fromtimestamp(max(status.st_mtime, 0), UTC)
            places = [] if self._keys[path] in self._known_files else self._places(path, saved)
            if not (recent := [place for place in places if place.sent.date() >= self._since]):
                self._finish(path)
            return recent
        return []

    def _places(self, path: Path, saved: datetime) -> list[_Place]:
        with _open(path) as file:
            head = file.read(_HEAD_BYTES)
            is_mbox = path.parent.name not in ("cur", "new") and _ANY_MBOX.match(head)
            if not (is_mbox and b"\n" in head and _MBOX_SEPARATOR.match(head.lstrip())):
                sent = message.date_in(head)
                if not is_mbox and (sent or message.has_sender(head)):
                    return [_Place(sent or saved, path)]
                self._batch.unread += [path.name] if head.strip() else []
                return []
            # Mail is appended. If what precedes the last position changed, the file was compacted.
            offset, check = self._mbox.get(str(path), (0, ""))
            file.seek(offset := offset if _digest_before(file, offset) == check else 0)
            places = []
            for start, end, head, is_whole in _split(file):
                places.append(_Place(message.date_in(head) or saved, path, (start, end)))
                offset = end if is_whole else start  # One that is still being delivered is read again.
            self._mbox_ends[path] = [offset, _digest_before(file, offset)]
            return places

    def _read(self, path: Path, places: list[_Place]) -> int:
        use = _use(self._source, path)
        with _open(path) as file:
            for place in places:
                start, end = place.span or (0, message.MAX_BYTES)
                file.seek(start)
                raw = file.read(min(end - start, message.FIRST_BYTES))
                if message.may_have_more_text(raw):
                    raw += file.read(min(end - start, message.MAX_BYTES) - len(raw))
                if place.span:
                    self._batch.add(_ESCAPED_FROM.sub(b"", raw), f"{path.name}, {start}", use)
                else:
                    self._batch.add(raw, path.name, use)
        return len(places)

    def _finish(self, path: Path) -> None:
        if path in self._mbox_ends:
            self._mbox[str(path)] = self._mbox_ends[path]
        else:
            self._files.add(self._keys[path])

    @contextmanager
    def _reporting_errors(self, path: Path) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            pass  # The mail program has just moved it.
        except (OSError, EOFError, zlib.error):
            self._batch.problem = Problem("sources.path_unreadable", source=self._source.name, file=path)


def fetch(source: MailboxSource, cursor: Cursor, since: date) -> Iterator[Batch]:
    if not source.path.exists():
        raise Problem("sources.path_missing", source=source.name, file=source.path)
    yield from _Poll(source, cursor, since).batches()


def _files(source: MailboxSource) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise Problem("sources.path_unreadable", source=source.name, file=error.filename)

    if source.path.is_file():
        yield source.path
        return
    for root, folders, names in os.walk(source.path, onerror=refuse):
        unfinished = {"tmp"} if {"cur", "new"} & set(folders) else set()
        # A Maildir's folders start with a dot.
        folders[:] = sorted(f for f in folders if _is_read(f.lstrip(".")) and f not in unfinished)
        for name in sorted(filter(_is_read, names)):
            flags = _MAILDIR_FLAGS.search(name)
            is_draft_or_trashed = flags and {"D", "T"} & set(flags[1])
            if not is_draft_or_trashed and Path(root, name).is_file():
                yield Path(root, name)


def _is_read(name: str) -> bool:
    return not _NOT_MAIL.fullmatch(name) and folder_named(name) not in ("drafts", "discarded")


def _use(source: MailboxSource, path: Path) -> Folder | None:
    return "sent" if "sent" in map(folder_named, path.relative_to(source.path.parent).parts) else None


def _open(path: Path) -> io.BufferedIOBase:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def _split(file: io.BufferedIOBase) -> Iterator[tuple[int, int, bytes, bool]]:
    """From here on, each message's start, end and first bytes, and whether it ends with a whole line.

    The standard mbox class cannot start in mid-file.
    """
    start = position = file.tell()
    lines, line = list[bytes](), b""
    for line in file:
        if _MBOX_SEPARATOR.match(line):
            if len(lines) > 1 and any(map(bytes.strip, lines)):
                yield start, position, b"".join(lines), True
            start, lines = position, []
        if position - start < _HEAD_BYTES:
            lines.append(line)
        position += len(line)
    if len(lines) > 1 and any(map(bytes.strip, lines)):
        yield start, position, b"".join(lines), line.endswith(b"\n")


def _digest_before(file: io.BufferedIOBase, offset: int) -> str:
    file.seek(max(0, offset - 4096))
    return _digest(file.read(min(offset, 4096)))


def _digest(data: bytes) -> str:
    return hashlib.blake2s(data, digest_size=6).hexdigest()
