"""A draft, from plain data to bytes."""

import re
from dataclasses import dataclass
from datetime import datetime
from email import policy
from email.message import EmailMessage
from email.utils import formataddr

from obsigate.providers.accounts import Address

_CONTROL = re.compile(r"[\s\x00-\x1f\x7f]+")
_PLAIN_ADDRESS = re.compile(r"[\w.!#$%&'*+/=^`{|}~-]+@[\w.-]+", re.ASCII)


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
