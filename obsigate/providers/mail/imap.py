"""An IMAP account. Folders are opened read-only; the one change ever made is to add a draft."""

import imaplib
import math
import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from typing import Any

from imap_tools import AND, BaseMailBox, FolderInfo, MailBox, MailBoxStartTls
from imap_tools.errors import ImapToolsError, MailboxLoginError

from obsigate.base.errors import Problem
from obsigate.base.settings import ImapSource
from obsigate.language.text import fold
from obsigate.providers import accounts
from obsigate.providers.mail import message
from obsigate.providers.mail.message import Batch, Cursor, Draft, Folder, compose, folder_named

_MESSAGES_A_REQUEST = 25
_IDS_LOOKED_AT = 2000
_AFTER_NO_DATE = date(1970, 1, 3)  # A server may date an undated message 1970-01-01.
_UID = re.compile(rb"\bUID (\d+)")
_REFUSALS = (imaplib.IMAP4.error, ImapToolsError)
_SPECIAL_USES: dict[str, Folder] = {  # RFC 6154
    "\\sent": "sent",
    "\\drafts": "drafts",
    "\\junk": "discarded",
    "\\trash": "discarded",
    "\\archive": "archive",
    "\\all": "all",
}


@dataclass
class _Unread:
    """What is left to read in one folder."""

    folder: str
    use: Folder | None
    validity: int  # IMAP's UIDVALIDITY, which changes when the server renumbers the folder
    newest: int  # the highest UID
    waiting: list[int]  # UIDs, newest first
    done: set[int]
    filed: dict[str, Folder]  # by Message-ID, where else a message of "All Mail" lies

    def position(self) -> list[int]:
        """For the cursor: the validity, the UID up to which all is read, then the UIDs read above it."""
        last = min(set(self.waiting) - self.done, default=self.newest + 1) - 1
        return [self.validity, last, *sorted(uid for uid in self.done if uid > last)]


def fetch(source: ImapSource, cursor: Cursor, since: date) -> Iterator[Batch]:
    """Each batch takes its share of every folder, so that a mail and its answer come close together."""
    batch = Batch(dict(cursor))
    try:
        with _session(source) as box:
            folders = list(_unread_folders(source, box, since, batch))
            rounds = math.ceil(sum(len(each.waiting) for each in folders) / message.BATCH_SIZE)
            for turn in range(rounds):
                if turn:
                    yield batch
                    batch = Batch(dict(batch.cursor), problem=batch.problem)
                for unread in folders:
                    start, end = (len(unread.waiting) * each // rounds for each in (turn, turn + 1))
                    _read(box, unread, unread.waiting[start:end], batch)
                    batch.left += len(unread.waiting) - end
    except Problem as problem:
        batch.problem, batch.left = problem, 0
    yield batch


def save_draft(source: ImapSource, draft: Draft) -> None:
    """Adds the draft to the Drafts folder, unless an earlier attempt already did."""
    with _session(source) as box:
        uses, wanted = _folders(box), source.drafts_folder
        folder = _named(uses, wanted) if wanted else next((f for f in uses if uses[f] == "drafts"), None)
        if folder is None:
            raise _no_folder(source, wanted or "Drafts", uses)
        if not any(id.startswith(draft.id.partition("@")[0]) for id in _ids(box, folder, AND(all=True))):
            box.append(compose(draft), folder, flag_set=["\\Draft", "\\Seen"])


def _unread_folders(source: ImapSource, box: BaseMailBox, since: date, batch: Batch) -> Iterator[_Unread]:
    """A folder that is missing or refused is reported, and the others are read."""
    uses = _folders(box)
    everything = [folder for folder, use in uses.items() if use == "all"]
    usual = ["INBOX", *(folder for folder, use in uses.items() if use in ("sent", "archive"))]
    for wanted in source.folders or everything[:1] or usual:
        if not (folder := _named(uses, wanted)):
            batch.problem = _no_folder(source, wanted, uses)
            continue
        try:
            unread = _unread(box, folder, uses[folder], since, batch.cursor)
            if unread.waiting and unread.use == "all":
                unread.filed = _uses_by_id(box, uses, since)
        except imaplib.IMAP4.abort:
            raise
        except _REFUSALS as error:
            batch.problem = Problem("sources.refused", source=source.name, said=f"{folder}: {_said(error)}")
        else:
            batch.cursor[folder] = unread.position()
            yield unread


def _unread(box: BaseMailBox, folder: str, use: Folder | None, since: date, cursor: Cursor) -> _Unread:
    is_empty = not _open(box, folder)
    validity, newest = _announced(box, "UIDVALIDITY"), _announced(box, "UIDNEXT") - 1
    known_validity, last, *done = cursor.get(folder, (validity, 0))
    if known_validity != validity:
        last, done = 0, []  # the server renumbered the folder
    # Two flat searches, as some servers fail on nested ones and on headers.
    new: dict[str, Any] = {"uid": f"{last + 1}:*", "date_gte": since}
    arrived = set() if is_empty else _search(box, AND(**new, draft=False, deleted=False))
    # The day of arrival is not enough: after a migration, years of mail arrived on one day.
    old = arrived and _search(box, AND(**new, sent_date_gte=_AFTER_NO_DATE, sent_date_lt=since))
    # `N:*` matches the last message even when its UID is below N.
    waiting = sorted((uid for uid in arrived - old - set(done) if uid > last), reverse=True)
    return _Unread(folder, use, validity, max(last, newest, *done, *waiting[:1]), waiting, set(done), {})


def _uses_by_id(box: BaseMailBox, uses: dict[str, Folder | None], since: date) -> dict[str, Folder]:
    """Which messages are drafts, sent or deleted. "All Mail" mixes them in, in Gmail and Proton."""
    return {
        id: kind
        for kind in ("drafts", "sent", "discarded")
        for folder, use in uses.items()
        if use == kind
        for id in _ids(box, folder, AND(date_gte=since))
    }


def _read(box: BaseMailBox, unread: _Unread, uids: list[int], batch: Batch) -> None:
    """A message that the server withholds is reported, and asked for again at the next poll."""
    if uids:
        _open(box, unread.folder)
    for start in range(0, len(uids), _MESSAGES_A_REQUEST):
        some = uids[start : start + _MESSAGES_A_REQUEST]
        came = _fetch(box, some, f"BODY.PEEK[]<0.{message.FIRST_BYTES}>")
        for uid in some:
            raw = came.get(uid)
            if not raw or message.may_have_more_text(raw):
                raw = _fetch(box, [uid], f"BODY.PEEK[]<0.{message.MAX_BYTES}>").get(uid)
            if raw:
                use = unread.filed.get(message.id_in(raw) or "", unread.use)
                batch.add(raw, f"{unread.folder}, {uid}", use)
                unread.done.add(uid)
            else:
                batch.withheld.append(f"{unread.folder}, {uid}")
        batch.cursor[unread.folder] = unread.position()


def _open(box: BaseMailBox, folder: str) -> int:
    """How many messages it holds. Proton Bridge refuses any search in an empty folder."""
    return int(box.folder.set(folder, readonly=True)[1][-1] or 0)


def _search(box: BaseMailBox, criteria: AND) -> set[int]:
    return set(map(int, box.uids(criteria, charset=None)))  # Exchange refuses a charset


def _fetch(box: BaseMailBox, uids: list[int], section: str) -> dict[int, bytes]:
    """By UID, the messages that came, even if the server ended with a refusal."""
    try:
        status, parts = box.client.uid("FETCH", ",".join(map(str, uids)), f"({section})")
    except imaplib.IMAP4.abort:
        raise
    except imaplib.IMAP4.error:
        status = "BAD"
    if status != "OK":
        parts = box.client.response("FETCH")[1]
    found = {}
    for part, after in zip(parts, [*parts[1:], b""], strict=True):
        # Exchange gives the UID after the message.
        if isinstance(part, tuple) and (
            uid := _UID.search(part[0] + (after if type(after) is bytes else b""))
        ):
            found[int(uid[1])] = part[1]
    return found


def _ids(box: BaseMailBox, folder: str, criteria: AND) -> list[str]:
    """Some servers answer a search by Message-ID with nothing, so the ids themselves are read."""
    uids = sorted(_search(box, criteria))[-_IDS_LOOKED_AT:] if _open(box, folder) else []
    parts = (uids[start : start + 500] for start in range(0, len(uids), 500))
    heads = [
        raw for some in parts for raw in _fetch(box, some, "BODY.PEEK[HEADER.FIELDS (MESSAGE-ID)]").values()
    ]
    return [id for head in heads if (id := message.id_in(head))]


def _announced(box: BaseMailBox, code: str) -> int:
    """A number that the server gave on opening the folder."""
    return int(box.client.response(code)[1][-1] or 0)


@contextmanager
def _session(source: ImapSource) -> Iterator[BaseMailBox]:
    secret = accounts.secret_of(source)
    box = _connect(source, source.host)
    try:
        _log_in(box, source, secret)
        yield box
        box.client.logout()
    except (OSError, imaplib.IMAP4.abort):
        raise Problem("sources.interrupted", source=source.name) from None
    except _REFUSALS as error:
        raise Problem("sources.refused", source=source.name, said=_said(error)) from None
    finally:
        with suppress(OSError):
            box.client.shutdown()


def _connect(source: ImapSource, host: str) -> BaseMailBox:
    context = accounts.tls_context(source)
    connect, port = (MailBox, 993) if source.security == "tls" else (MailBoxStartTls, 143)
    try:
        return connect(host, source.port or port, accounts.TIMEOUT_SECONDS, ssl_context=context)
    except (OSError, ValueError, imaplib.IMAP4.abort) as error:
        if host == "localhost" and isinstance(error, ssl.SSLCertVerificationError):
            return _connect(source, "127.0.0.1")  # Proton Bridge's certificate names only the address.
        raise accounts.connection_problem(source.name, error) from None
    except _REFUSALS as error:
        raise Problem("sources.refused", source=source.name, said=_said(error)) from None


def _log_in(box: BaseMailBox, source: ImapSource, secret: str) -> None:
    try:
        if source.uses_token:
            # Gmail explains a refusal in a second challenge, and waits for an empty answer to it.
            answers = iter([f"user={source.username}\1auth=Bearer {secret}\1\1".encode()])
            box.client.authenticate("XOAUTH2", lambda _: next(answers, b""))
        elif (source.username + secret).isascii() and secret.isprintable():
            box.login(source.username, secret, initial_folder=None)
        else:
            box.login_utf8(source.username, secret, initial_folder=None)
    except imaplib.IMAP4.abort:
        raise
    except (imaplib.IMAP4.error, MailboxLoginError) as error:
        raise Problem("sources.login_refused", source=source.name, said=_said(error, secret)) from None


def _said(error: Exception, secret: str = "") -> str:
    """The server's own words, less the password if it repeats the command."""
    words = getattr(error, "command_result", (None, error.args))[1]
    text = " ".join(each.decode(errors="replace") if isinstance(each, bytes) else str(each) for each in words)
    return " ".join((text.replace(secret, "…") if secret else text).split())[:200]


def _folders(box: BaseMailBox) -> dict[str, Folder | None]:
    """What each folder is for. If the server marks no folder for some use, it is guessed from names."""
    if not (listed := box.folder.list()):  # imap-tools takes a refusal for an empty list
        raise imaplib.IMAP4.error(*box.client.list()[1])
    marked = {folder.name: _marked_use(folder) for folder in listed if "\\Noselect" not in folder.flags}
    guessed = {name: use for name in marked if (use := folder_named(name)) not in marked.values()}
    return {name: use or guessed.get(name) for name, use in marked.items()}


def _marked_use(folder: FolderInfo) -> Folder | None:
    return next(filter(None, (_SPECIAL_USES.get(flag.lower()) for flag in folder.flags)), None)


def _named(folders: dict[str, Folder | None], wanted: str) -> str | None:
    return wanted if wanted in folders else next((f for f in folders if fold(f) == fold(wanted)), None)


def _no_folder(source: ImapSource, wanted: str, folders: dict[str, Folder | None]) -> Problem:
    return Problem(
        "sources.no_folder", source=source.name, folder=wanted, folders=", ".join(sorted(folders)[:20])
    )
