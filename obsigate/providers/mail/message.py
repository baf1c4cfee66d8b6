"""Messages and drafts, between bytes and plain data; and the batches in which mailboxes give mail."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, tzinfo
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import formataddr, parsedate_to_datetime
from typing import Any, Literal, cast

from obsigate.base.errors import Problem
from obsigate.language.links import without_links
from obsigate.language.text import fold, legible
from obsigate.providers.accounts import Address
from obsigate.providers.mail import body
from obsigate.providers.mail.automated import Kind, kind_of
from obsigate.providers.text import decoded, html_to_text

Cursor = dict[str, Any]  # JSON: how far a mailbox has been read, in its provider's own terms
Folder = Literal["sent", "drafts", "discarded", "archive", "all"]

BATCH_SIZE = 200
FIRST_BYTES = 512 * 1024  # The text nearly always comes before the attachments, which are never needed.
MAX_BYTES = 32 * 1024 * 1024
MAX_CHARACTERS = 50_000
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,500}>")
_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_ATTACHMENT = re.compile(rb"^content-disposition:\s*attachment", re.IGNORECASE | re.MULTILINE)
_FIRST_HEADER = re.compile(rb"^[A-Za-z][\w-]*:", re.MULTILINE)
_EMLX_LENGTH = re.compile(rb"(\d{1,10}) *\r?\n")
_EMLX_TRAILER = re.compile(rb"<\?xml [^>]*>\s*<!DOCTYPE plist")
_FOLDER_NAMES: dict[Folder, str] = {
    "sent": "sent|sent items|sent mail|sent messages|envoyes|elements envoyes|messages envoyes|gesendet"
    "|gesendete elemente|enviados|posta inviata|verzonden items",
    "drafts": "drafts|draft|brouillons|brouillon|entwurfe|borradores|bozze|concepten|rascunhos|utkast|kladder"
    "|luonnokset|koncepty|robocze|wersje robocze|черновики|草稿箱|下書き"
    "|outbox|boite d'envoi|unsent messages|postausgang",
    "discarded": "trash|bin|deleted|deleted items|deleted messages|corbeille|elements supprimes"
    "|messages supprimes|papierkorb|geloschte elemente|geloschte objekte|geloscht|papelera"
    "|elementos eliminados|cestino|posta eliminata|prullenbak|verwijderde items|lixeira|itens excluidos"
    "|kosz|papperskorgen|papirkurv|roskakori|корзина|удаленные|已删除|ゴミ箱"
    "|junk|junk email|junk e-mail|junk-e-mail|junk mail|bulk|bulk mail|spam|quarantine|indesirables"
    "|courrier indesirable|pourriel|pourriels|spamverdacht|correo no deseado|posta indesiderata"
    "|ongewenste e-mail|lixo eletronico|skrappost|roskaposti|спам|垃圾邮件|迷惑メール"
    "|templates|modeles",
    "archive": "archive|archives",
}
_FOLDERS = {fold(name): use for use, names in _FOLDER_NAMES.items() for name in names.split("|")}
_CONTROL = re.compile(r"[\s\x00-\x1f\x7f]+")
_PLAIN_ADDRESS = re.compile(r"[\w.!#$%&'*+/=^`{|}~-]+@[\w.-]+", re.ASCII)


@dataclass(frozen=True)
class Mail:
    id: str  # the Message-ID, with its angle brackets
    sent: datetime | None
    sender: Address
    to: tuple[Address, ...]
    subject: str
    text: str  # the author's own words
    kind: Kind
    references: tuple[str, ...]  # ending with the message that this one answers
    cc: tuple[Address, ...] = ()
    folder: Folder | None = None
    is_cut: bool = False

    def day(self, zone: tzinfo) -> date | None:
        return self.sent.astimezone(zone).date() if self.sent else None

    def writers_day(self, zone: tzinfo) -> date | None:
        """The day that "tomorrow" counts from. A UTC date is often a server's, so `zone` is used then."""
        return self.sent.date() if self.sent and self.sent.utcoffset() else self.day(zone)


@dataclass
class Batch:
    """Some new mail. The cursor covers these messages and those of earlier batches, and no others."""

    cursor: Cursor
    mails: list[Mail] = field(default_factory=list)
    left: int = 0  # messages in the batches to come
    problem: Problem | None = None
    # Where to find what was not read:
    malformed: list[str] = field(default_factory=list)
    withheld: list[str] = field(default_factory=list)  # by the server
    unread: list[str] = field(default_factory=list)  # files that are not mail
    cut: list[str] = field(default_factory=list)

    def add(self, raw: bytes, place: str, folder: Folder | None = None) -> None:
        try:
            mail = read_mail(raw, folder)
        except Exception:  # on broken headers, the email package raises nearly anything
            self.malformed.append(place)
            return
        if mail.folder not in ("drafts", "discarded"):
            self.mails.append(mail)
            self.cut += [place] if mail.is_cut and mail.kind == "personal" else []


def folder_named(name: str) -> Folder | None:
    """What `INBOX.Envoyés`, `[Gmail]/Spam` or `Trash.sbd` is for, where nothing else says so."""
    path = re.sub(r"(?:\.(?:mbox|mbx|sbd|gz))+$", "", fold(name))
    uses = [_FOLDERS.get(part.strip()) for part in re.split("[./]", path)]
    return "discarded" if "discarded" in uses else uses[-1]  # A deleted folder goes into the trash whole.


def may_have_more_text(start: bytes) -> bool:
    """Whether to read past the first bytes. Apple Mail puts more text after a picture, however large."""
    return len(start) >= FIRST_BYTES and not _ATTACHMENT.search(start)


def read_mail(raw: bytes, folder: Folder | None = None) -> Mail:
    message = message_from_bytes(_unwrapped(raw), policy=policy.default)
    senders, to, cc = (_addresses(message, header) for header in ("From", "To", "Cc"))
    if not senders:
        raise ValueError("the message has no sender")
    sender, subject = senders[0], _one_line(message.get("Subject", ""))
    whole = body.without_history(_body(message), [who.name for who in (sender, *to, *cc)], subject)
    text, sent = whole[:MAX_CHARACTERS], _sent_at(_raw_header(message, "Date"))
    # A message with no Message-ID gets one that is the same for each of its copies.
    digest = hashlib.sha256(f"{sender.email}{sent}{subject}{text}".encode()).hexdigest()[:24]
    earlier = _MESSAGE_ID.findall(
        f"{_raw_header(message, 'References')} {_raw_header(message, 'In-Reply-To')}"
    )
    return Mail(
        id=_id(_raw_header(message, "Message-ID")) or f"<{digest}@obsigate.invalid>",
        sent=sent,
        sender=sender,
        to=to,
        cc=cc,
        subject=without_links(subject),  # In the vault, a stranger's link would be live.
        text=without_links(body.unwrapped(body.without_signature(text, sender.name))),
        kind=kind_of(message, sender, subject, text),
        references=tuple(dict.fromkeys(earlier)),
        folder=_marked_folder(message) or folder,
        is_cut=len(whole) > MAX_CHARACTERS,
    )


def id_in(raw: bytes) -> str | None:
    return _id(_header_in(raw, b"message-id"))


def date_in(raw: bytes) -> datetime | None:
    return _sent_at(_header_in(raw, b"date"))


def has_sender(raw: bytes) -> bool:
    return "@" in _header_in(raw, b"from")


def _header_in(raw: bytes, name: bytes) -> str:
    """One header, without parsing the message: the date is all that is needed of most of a mailbox."""
    head = _END_OF_HEADERS.split(_unwrapped(raw), maxsplit=1)[0]
    found = re.search(rb"(?im)^" + name + rb":(.*(?:\n[ \t].*)*)", head)
    return found[1].decode("latin-1") if found else ""


def _unwrapped(raw: bytes) -> bytes:
    """Without what precedes the headers, such as a byte-order mark, or what Apple Mail adds around them."""
    if raw.startswith((b"\xff\xfe", b"\xfe\xff")):  # saved by Notepad
        raw = decoded(raw[: len(raw) // 2 * 2]).encode()
    raw = raw.removeprefix(b"\xef\xbb\xbf")
    raw = raw if b"\n" in raw else raw.replace(b"\r", b"\n")
    if _EMLX_LENGTH.match(raw):
        raw = _EMLX_TRAILER.split(raw)[0]
    first = _FIRST_HEADER.search(raw, 0, 1000)
    return raw[first.start() :] if first else raw


def _id(header: str) -> str | None:
    return next(iter(_MESSAGE_ID.findall(f"<{header.strip().strip('<>')}>")), None)


def _sent_at(header: str) -> datetime | None:
    for read in (parsedate_to_datetime, datetime.fromisoformat):
        try:
            sent = read(header.strip())
        except (ValueError, OverflowError):
            continue
        return sent.replace(tzinfo=sent.tzinfo or UTC) if 1970 < sent.year < 9999 else None
    return None


def _marked_folder(message: EmailMessage) -> Folder | None:
    """Google Takeout and Thunderbird keep drafts and deleted mail in one file with the rest."""
    labels = {folder_named(label) for label in str(message.get("X-Gmail-Labels", "")).split(",")}
    flags = [_raw_header(message, f"X-Mozilla-Status{number}").strip() for number in ("", "2")]
    status, more = (int(each, 16) if re.fullmatch("[0-9a-fA-F]+", each) else 0 for each in flags)
    if "discarded" in labels or status & 0x8 or more & 0x200000 or "D" in _raw_header(message, "X-Status"):
        return "discarded"
    if "drafts" in labels or "X-Mozilla-Draft-Info" in message or _raw_header(message, "X-Unsent") == "1":
        return "drafts"
    return "sent" if "sent" in labels else None


def _raw_header(message: EmailMessage, name: str) -> str:
    """Unparsed, since the strict parser gives up on ids that real clients write."""
    return next((str(value) for key, value in message.raw_items() if key.lower() == name.lower()), "")


def _addresses(message: EmailMessage, header: str) -> tuple[Address, ...]:
    found = message[header].addresses if header in message else ()
    return tuple(
        Address(_one_line(one.display_name).strip("'"), _one_line(one.addr_spec).lower())
        for one in found
        if one.domain
    )


def _one_line(header: str) -> str:
    # Raw bytes in a header reach us as surrogates.
    text = header if header.isascii() else decoded(header.encode("utf-8", "surrogateescape"))
    return " ".join(unicodedata.normalize("NFC", text).split())[:300]


def _body(message: EmailMessage) -> str:
    if message.get_content_maintype() == "multipart" and not message.is_multipart():
        raise ValueError("the parts of the message cannot be told apart")
    return unicodedata.normalize("NFC", legible("\n\n".join(_texts(message))))


def _texts(part: EmailMessage) -> Iterator[str]:
    """Every text that a mail program shows, in order. Of alternatives, the plain one unless it is empty."""
    if part.is_attachment() or part.get_content_maintype() == "message":
        return
    if part.is_multipart():
        parts = cast(list[EmailMessage], list(part.iter_parts()))
        if part.get_content_subtype() == "alternative":
            parts.sort(key=lambda each: each.get_content_type() != "text/plain")
            yield from next(filter(None, (list(_texts(each)) for each in parts)), [])
        else:
            yield from (text for each in parts if not each.get_filename() for text in _texts(each))
    elif part.get_content_type() in ("text/plain", "text/html"):
        text = decoded(cast(bytes, part.get_payload(decode=True)), part.get_content_charset("utf-8"))
        if part.get_content_subtype() == "html":
            text = html_to_text(text)
        elif str(part.get_param("format")).lower() == "flowed":
            text = body.unflowed(text, drop_space=str(part.get_param("delsp")).lower() == "yes")
        if text.strip():
            yield text


@dataclass(frozen=True)
class Draft:
    id: str  # a Message-ID whose part before the @ stays the same across attempts, so that it is saved once
    written: datetime
    sender: Address
    to: tuple[Address, ...]
    subject: str
    text: str
    thread: tuple[str, ...] = ()  # Message-IDs, ending with the one that this answers


def compose(draft: Draft) -> bytes:
    message = EmailMessage(policy.SMTP.clone(max_line_length=998, cte_type="7bit"))
    message["Message-ID"] = _inert(draft.id)
    message["Date"] = draft.written
    for header, everyone in (("From", [draft.sender]), ("To", draft.to)):
        usable = [who for who in everyone if _PLAIN_ADDRESS.fullmatch(who.email)]
        if usable:  # otherwise the user fills it in
            message[header] = ", ".join(formataddr((_inert(who.name), who.email)) for who in usable)
    message["Subject"] = _inert(draft.subject)
    if draft.thread:
        message["In-Reply-To"] = _inert(draft.thread[-1])
        message["References"] = _inert(" ".join(draft.thread))
    message.set_content(draft.text, cte="quoted-printable")
    return message.as_bytes()


def _inert(text: str) -> str:
    """No line break, and no encoded word that would decode into one."""
    return _CONTROL.sub(" ", text).replace("=?", "= ?").strip()
