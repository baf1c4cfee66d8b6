"""The kinds of mailbox. A new one is a module that follows `Mailbox`, its settings, and an entry below."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any, Protocol, cast

from obsigate.base.errors import Problem
from obsigate.base.settings import ImapSource, MailboxSource, MailSource
from obsigate.providers.mail import imap, local
from obsigate.providers.mail.message import Batch, Cursor, Draft


class Mailbox(Protocol):
    def fetch(self, source: Any, cursor: Cursor, since: date) -> Iterator[Batch]:
        """The mail that the cursor does not cover, newest first, in one batch or more.

        Mail dated before `since` is not used, so it need not be downloaded.
        A failure is raised as a `Problem`, or set on the last batch so that what came is kept.
        """


class KeepsDrafts(Protocol):
    """What a mailbox adds when its settings say `keeps_drafts`."""

    def save_draft(self, source: Any, draft: Draft) -> None:
        """Saves it once, however often it is called."""


MAILBOXES: dict[type, Mailbox] = {ImapSource: imap, MailboxSource: local}


def fetch(source: MailSource, cursor: Cursor, since: date) -> Iterator[Batch]:
    """Never raises a `Problem`: the last batch has it."""
    try:
        for batch in MAILBOXES[type(source)].fetch(source, cursor, since):
            cursor = batch.cursor
            batch.mails = [mail for mail in batch.mails if not mail.sent or mail.sent.date() >= since]
            yield batch
    except Problem as problem:
        yield Batch(cursor, problem=problem)


def try_mailbox(source: MailSource, today: date) -> None:
    """Raises what a poll would report. No mail is as recent as it asks, so none is downloaded."""
    for batch in fetch(source, {}, today + timedelta(days=2)):
        if batch.problem:
            raise batch.problem


def save_draft(source: MailSource, draft: Draft) -> None:
    cast(KeepsDrafts, MAILBOXES[type(source)]).save_draft(source, draft)
