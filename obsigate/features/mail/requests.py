"""What the user and other people ask of each other by mail, until a reply answers it.

Requests and replies are both stored, then matched: a large mailbox is read newest first.
"""

from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING, Any, ClassVar

from obsigate.core import cards
from obsigate.core.cards import Card, CardData, Origin
from obsigate.core.cards.wording import read_back, with_due, with_weekday
from obsigate.core.workspace import Workspace
from obsigate.features import changes, commitments, people
from obsigate.features.commitments.kinds import COMMITMENT
from obsigate.features.mail import threads
from obsigate.features.mail.candidates import DETECTOR, label, thread_ids, turn
from obsigate.features.people import Person
from obsigate.language.masking import mask
from obsigate.language.reader.tokens import tokenize
from obsigate.language.text import words as words_of
from obsigate.providers.mail.body import topic_of
from obsigate.store import digest, new_id

if TYPE_CHECKING:
    from obsigate.features.mail.analysis import Analysis
    from obsigate.providers.accounts import Address

KIND = "request"
WORKING_DAYS = 3
MATCHED_FOR = timedelta(days=90)
A_STRANGERS_KEPT_FOR = timedelta(days=14)


@dataclass(kw_only=True)
class Request:
    TABLE: ClassVar[str] = "mail_requests"
    id: str = field(default_factory=new_id)
    message: str  # its Message-ID
    topic: str  # a hash of the person and the subject, for replies that cite no id
    person_id: str | None  # With a stranger, it only gets a card once it is accepted.
    is_mine: bool  # the user asks
    sent: datetime
    due: date | None
    words: dict[str, Any]  # what its card will need; empty once it has one
    card_id: str | None = None


@dataclass
class Reply:
    """How a mail would answer a request. It holds no word of the mail."""

    TABLE: ClassVar[str] = "mail_replies"
    id: str
    parent: str  # a hash of the Message-ID that it answers
    topic: str
    is_mine: bool
    sent: datetime
    answer: str  # see `replies.Answer`
    due: date | None


def record(ws: Workspace, source: str, analysis: "Analysis", other: "Address", person: Person | None) -> bool:
    """Stores what the mail asks, and how it answers. True if it takes on a request that is known."""
    mail, sent = analysis.mail, analysis.mail.sent or ws.now
    subject = topic_of(mail.subject)
    person_id = person.id if person else None
    topic = digest(f"{person_id or other.email} {subject}") if subject else new_id()
    if not (mail.references or analysis.sent) and (awaited := _awaited_in(ws, analysis, person_id)):
        topic = awaited.topic
    parent = digest(mail.references[-1]) if mail.references else ""
    reply = Reply(digest(mail.id), parent, topic, analysis.sent, sent, analysis.answer, analysis.accepted_for)
    ws.store[Reply].put(reply)
    for asked in analysis.requests:
        deadline = asked.deadline if asked.deadline and asked.deadline.day else None
        words = {"text": asked.what, "quote": asked.quote, "subject": mask(mail.subject), "source": source}
        ws.store[Request].put(
            Request(
                message=mail.id,
                topic=topic,
                person_id=person_id,
                is_mine=analysis.sent,
                sent=sent,
                due=deadline.day if deadline else None,
                words={
                    **words,
                    "person": mask(other.name),
                    "ids": thread_ids(analysis),
                    "two_readings": deadline.words if deadline and deadline.ambiguous else None,
                },
            )
        )
    theirs = ws.store[Request].where("person_id IS ?", person_id) if analysis.answer == "accepts" else []
    return any(reply.id == getattr(_reply(ws, each), "id", None) for each in theirs)


def _awaited_in(ws: Workspace, analysis: "Analysis", person_id: str | None) -> Request | None:
    """The user's request that a new thread of theirs answers: it names the thing that was asked for."""
    said = set(words_of(f"{analysis.mail.subject} {analysis.mail.text}"))
    for request in ws.store[Request].where("is_mine AND person_id = ?", person_id):
        card = ws.store[Card].get(request.card_id)
        tokens = tokenize(card.text if card else request.words.get("text", ""))[0]
        thing = {token.key for token in tokens[1:] if token.is_content}
        if thing and thing <= said:
            return request
    return None


def follow(ws: Workspace, *, is_all_read: bool) -> None:
    """A request to the user gets its card at once. The user's own waits until the answer is late."""
    table = ws.store[Request]
    for request in table.where():
        if reply := _reply(ws, request):
            _settle(ws, request, reply)
            table.delete(request.id)
        elif not (request.words and request.person_id):
            continue
        elif not request.is_mine or (is_all_read and _late_on(ws, request) <= ws.today):
            card = _propose(ws, request, KIND)
            table.put(replace(request, words={}, card_id=card.id if card else None))


def forget_old(ws: Workspace) -> None:
    old = min(ws.ago(MATCHED_FOR), ws.at(ws.unread_since))
    ws.store[Request].delete_where("sent < ?", old)
    ws.store[Request].delete_where(
        "person_id IS NULL AND sent < ?", min(ws.ago(A_STRANGERS_KEPT_FOR), ws.at(ws.unread_since))
    )
    ws.store[Reply].delete_where("sent < ?", old)


def _reply(ws: Workspace, request: Request) -> Reply | None:
    """The first reply that answers it. A reply that puts it off only counts if the request is the user's."""
    replies = ws.store[Reply].where(
        """(is_mine != ?1 OR answer = 'withdraws' AND sent > ?4)
        AND (parent = ?2 OR topic = ?3 AND sent > ?4) ORDER BY sent""",
        *(request.is_mine, digest(request.message), request.topic, request.sent),
    )
    return next((each for each in replies if each.answer != "defers" or request.is_mine), None)


def _late_on(ws: Workspace, request: Request) -> date:
    asked = ws.day_of(request.sent)
    following = (asked + timedelta(days=count) for count in range(1, 14))
    late = [day for day in following if day.weekday() < 5][WORKING_DAYS - 1]
    return request.due + timedelta(days=1) if request.due and request.due < late else late


def _settle(ws: Workspace, request: Request, reply: Reply) -> None:
    card, day = ws.store[Card].get(request.card_id), ws.day_of(reply.sent)
    if request.words and reply.answer == "accepts":
        card = _propose(ws, request, "commitment")
    if card and card.status == "pending" and reply.answer == "accepts":
        source = ws.t("mail.accepted", mail=card.data.get("source", ""), day=with_weekday(ws, day))
        data: CardData = {**card.data, "source": source}
        if reply.due:
            data.pop("two_readings", None)
        due = card.due if card.edited else reply.due or card.due
        cards.save(ws, replace(card, kind="commitment", due=due, data=data))
    elif card and card.status == "pending":
        cards.expire(ws, card, "answered")
    elif card and card.status == "approved":
        _offer_a_change(ws, card, reply, day)


def _offer_a_change(ws: Workspace, card: Card, reply: Reply, day: date) -> None:
    """The request was approved, so a reply only offers to close or move its commitment."""
    owed, origin = commitments.get(ws, card.result_id), Origin("mail", card.origin_ref, day=day)
    source = ws.t("mail.i_replied" if reply.is_mine else "mail.replied", day=with_weekday(ws, day))
    if owed and reply.answer == "settles":
        changes.offer(ws, owed, "done", origin, source=source)
    elif owed and reply.answer == "withdraws":
        changes.offer(ws, owed, "cancelled", origin, source=source)
    elif owed and reply.due:
        changes.offer(ws, owed, "moved", origin, reply.due, source)


def _propose(ws: Workspace, request: Request, kind: str) -> Card | None:
    person, words, day = people.get(ws, request.person_id), request.words, ws.day_of(request.sent)
    name, ids = (person.name, [person.id]) if person else (words["person"], [])
    data: CardData = {"source": label(ws, day, words["subject"]), "variant": KIND}
    data |= {"two_readings": words["two_readings"]} if words["two_readings"] else {}
    new = cards.draft(
        kind,
        words["text"],
        Origin("mail", request.message, None, words["quote"], day),
        direction="on_me_doit" if request.is_mine else "je_dois",
        person=name,
        due=request.due,
        detector=DETECTOR,
        data=data,
    )
    new.person_id = person.id if person else None
    turn(new, by_user=request.is_mine)
    if cards.propose(ws, new) is not new:
        return None
    thread = threads.Thread(words["source"], name, ids, "", "", words["subject"], words["ids"], None, False)
    threads.keep(ws, new.id, thread)
    return new


def _line(ws: Workspace, card: Card, path: str) -> str:
    person, text = people.link(ws, card.person_id, card.person, path), ws.carried(card.text, None, path)
    return with_due(ws, ws.t(f"mail.request.{card.direction}", person=person, text=text), card.due)


def _edit(ws: Workspace, card: Card, line: str) -> bool:
    """The line is read as that of the commitment which it would become."""
    for direction in ("je_dois", "on_me_doit"):
        if fields := read_back(f"mail.request.{direction}", line):
            line = ws.t.entry(f"commitments.typed.{direction}")[0].format_map(fields)
    return bool(COMMITMENT.edit and COMMITMENT.edit(ws, card, line))


REQUEST = replace(COMMITMENT, name=KIND, line=_line, edit=_edit, forms=())
