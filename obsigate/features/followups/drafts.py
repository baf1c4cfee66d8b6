"""A draft on its card, then in the Drafts folder or, with no mailbox, on a page. It is never sent."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Literal
from urllib.parse import quote

from obsigate.base.settings import MailSource
from obsigate.blocks import Block
from obsigate.core.cards import Card
from obsigate.core.failures import SERVER
from obsigate.core.locations import PageRecord
from obsigate.core.parts import Page, View
from obsigate.core.workspace import Job, Workspace
from obsigate.features import commitments, people
from obsigate.features.followups import letter
from obsigate.features.followups.offers import DraftData
from obsigate.features.mail import Thread
from obsigate.features.people import correspondents
from obsigate.vault.escape import inert

if TYPE_CHECKING:
    from obsigate.providers.mail.message import Draft

RETRY = timedelta(minutes=1)
BLOCK = "followups"
MOST_SHOWN = 100
_TO_COPY = (
    "state = 'vault' OR state = 'waiting' AND 'job:draft:' || card_id IN (SELECT value FROM json_each(?))"
)


@dataclass
class ApprovedDraft:
    TABLE: ClassVar[str] = "drafts"
    card_id: str
    written: datetime
    state: Literal["waiting", "saved", "vault"]


def accounts(ws: Workspace) -> list[MailSource]:
    return [
        source for source in ws.settings.sources if isinstance(source, MailSource) and source.keeps_drafts
    ]


def approve(ws: Workspace, card: Card) -> str:
    table = ws.store[ApprovedDraft]
    if table.get(card.id) is None:
        table.put(ApprovedDraft(card.id, ws.now, "waiting" if accounts(ws) else "vault"))
    return card.id


def undo(ws: Workspace, card: Card) -> bool:
    """One that reached the mailbox stays there: it is the user's, and they may have changed it."""
    ws.store[ApprovedDraft].delete_where("card_id = ? AND state != 'saved'", card.id)
    return ws.store[ApprovedDraft].get(card.id) is None


def save_waiting(ws: Workspace) -> None:
    table, sources = ws.store[ApprovedDraft], accounts(ws)
    waiting = table.where("state = 'waiting'")
    for approved in waiting:
        card, key = ws.store[Card].get(approved.card_id), f"draft:{approved.card_id}"
        if not (sources and card):
            table.put(replace(approved, state="vault"))
        elif ws.occasion == "command" and ws.retries.next_try(key, ws.now):
            ws.wake_at(ws.now + RETRY)  # A server that has failed must not slow down every command.
        else:
            commitment = commitments.get(ws, card.data_as(DraftData).get("commitment"))
            thread = letter.thread_for(ws, commitment) if commitment else None
            source = next((each for each in sources if thread and each.name == thread.source), sources[0])
            save = partial(_save, source, _draft(ws, card, approved, source, thread))
            ws.start(Job(key, save, partial(_saved, approved), back_off=SERVER))
    ws.warnings.keep_only("job:draft:", [each.card_id for each in waiting if sources])


def _draft(
    ws: Workspace, card: Card, approved: ApprovedDraft, source: MailSource, thread: Thread | None
) -> "Draft":
    from obsigate.providers.accounts import Address
    from obsigate.providers.mail.message import Draft

    named = [person for id in card.data_as(DraftData)["to"] if (person := people.get(ws, id))]
    to = [Address(each.name, address) for each in named for address in correspondents.addresses(ws, each)[:1]]
    mine = [thread.my_address if thread else "", getattr(source, "username", ""), *ws.settings.me.emails]
    address = next((each for each in mine if "@" in each), "")
    domain = address.rpartition("@")[2]  # Clients may keep this id when they send, and spam filters read it.
    return Draft(
        id=f"<{card.id}.{ws.store.installation}@{domain if domain.isascii() and domain else 'localhost'}>",
        written=approved.written.astimezone(ws.clock.zone),
        sender=Address(ws.settings.me.name or "", address),
        to=(Address(card.person or "", thread.address),) if thread and thread.address else tuple(to),
        subject=letter.reply_subject(thread) or card.data_as(DraftData)["subject"],
        text=card.data_as(DraftData)["body"],
        thread=tuple(thread.ids) if thread else (),
    )


def _save(source: MailSource, draft: "Draft") -> None:
    from obsigate.providers.mail.sources import save_draft

    save_draft(source, draft)


def _saved(approved: ApprovedDraft, ws: Workspace, _: None) -> None:
    if ws.store[Card].get(approved.card_id):
        ws.store[ApprovedDraft].put(replace(approved, state="saved"))


def line(ws: Workspace, card: Card, path: str) -> str:
    if "commitment" in card.data:
        person = people.link(ws, card.person_id, card.person, path)
        return ws.t("followups.card", person=person, text=inert(card.text))
    named = ", ".join(filter(None, (people.link(ws, id, None, path) for id in card.data_as(DraftData)["to"])))
    return ws.t(
        "followups.message" if named else "followups.unaddressed", person=named, text=inert(card.text)
    )


def details(ws: Workspace, card: Card, path: str) -> list[str]:
    """Once the card is answered, the draft would only take up room."""
    if card.status != "pending":
        return [f"- {mail_link(ws, card)}"] if card.status == "approved" else []
    quoted = [f"> {inert(each)}" for each in card.data_as(DraftData)["body"].splitlines() if each.strip()]
    return [
        ws.t("followups.to_mailbox" if accounts(ws) else "followups.to_vault"),
        *quoted,
        f"- {mail_link(ws, card)}",
    ]


def mail_link(ws: Workspace, card: Card) -> str:
    """It opens the draft in a mail program. It has no address, since pages hold no contact details."""
    data = card.data_as(DraftData)
    subject, body = (quote(each.replace("\n", "\r\n"), safe="") for each in (data["subject"], data["body"]))
    return f"[{ws.t('followups.open')}](mailto:?subject={subject}&body={body})"


def result(ws: Workspace, card: Card, path: str) -> str | None:
    if ws.store[ApprovedDraft].count(f"card_id = ? AND ({_TO_COPY})", card.id, ws.warnings.topics()):
        return ws.link(ws.page_path(BLOCK, ws.t("followups.page")), path)
    return None


def pages(ws: Workspace) -> list[Page]:
    """The page appears with its first draft."""
    is_needed = ws.store[PageRecord].get(BLOCK) or ws.store[ApprovedDraft].first(
        _TO_COPY, ws.warnings.topics()
    )
    return [Page(BLOCK, _render, ws.t("followups.page"))] if is_needed else []


def _render(ws: Workspace, view: View) -> Block:
    lines: list[str] = []
    for draft in ws.store[ApprovedDraft].where(
        f"{_TO_COPY} ORDER BY rowid DESC LIMIT ?", ws.warnings.topics(), MOST_SHOWN
    ):
        if card := ws.store[Card].get(draft.card_id):
            data = card.data_as(DraftData)
            lines += ["", f"### {line(ws, card, view.path)} ({ws.spelled(ws.day_of(draft.written))})", ""]
            lines += [
                f"{ws.t('followups.subject', subject=inert(data['subject']))} · {mail_link(ws, card)}",
                "",
            ]
            # Obsidian puts a copy button on a code block.
            lines += ["```text", *map(inert, data["body"].splitlines()), "```"]
    return Block([ws.t("followups.hint")], outro=lines[1:] or [ws.t("followups.none")])
