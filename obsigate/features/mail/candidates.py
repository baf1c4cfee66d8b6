"""Cards for what a message promises or proposes. Its words are kept only while the card is open."""

from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

from obsigate.core import cards
from obsigate.core.cards import GONE, Card, CardData, Event, Origin, gist
from obsigate.core.cards.card import AGED, RESTORABLE
from obsigate.core.cards.wording import with_weekday
from obsigate.core.workspace import Workspace
from obsigate.features import findings, people
from obsigate.features.mail import threads
from obsigate.features.mail.threads import SealedThread
from obsigate.features.people import Person, correspondents, person_card
from obsigate.language.masking import MARK, mask
from obsigate.language.names import name_key
from obsigate.language.text import guess_language

if TYPE_CHECKING:
    from obsigate.features.mail.analysis import Analysis
    from obsigate.providers.accounts import Address

DETECTOR = "mail"
LONGEST_SUBJECT = 80
MOST_REFERENCES = 20


class InUsersWords(CardData, total=False):
    turned: bool


def propose(ws: Workspace, source: str, analysis: "Analysis", other: "Address", found: list[Person]) -> None:
    """`found` is everyone whom the correspondent may be. A stranger's doubtful line is not worth a card."""
    origin = Origin("mail", analysis.mail.id, day=analysis.day)
    data: CardData = {"source": label(ws, analysis.day, analysis.mail.subject)}
    for promise in (replace(each, day=None) for each in analysis.promises if found or each.is_sure):
        for card in findings.drafts_for(ws, promise, origin, detector=DETECTOR, data=data):
            turn(card, by_user=analysis.sent)
            is_theirs = _names(card.person or "", other.name)
            for new in _with_people(ws, card, other, found if is_theirs else None):
                if cards.propose(ws, new) is new and is_theirs:
                    threads.keep(ws, new.id, _thread(ws, source, analysis, other, found))
    offer = analysis.appointment
    if offer and (offer.day is None or offer.day >= ws.today):
        name = found[0].name if len(found) == 1 else other.name
        data |= {"time": f"{offer.time:%H:%M}"} if offer.time else {}
        data |= {"two_readings": offer.words} if offer.day and offer.ambiguous else {}
        text, origin = ws.t("mail.appointment", person=name), replace(origin, quote=offer.quote)
        card = cards.draft("task", text, origin, person=name, due=offer.day, detector=DETECTOR, data=data)
        cards.propose(ws, replace(card, person_id=found[0].id if len(found) == 1 else None))


def turn(card: Card, *, by_user: bool) -> None:
    """On the user's pages, "my" is the user."""
    from obsigate.language.reader.wording import turned

    if text := turned(card.text, by_user=by_user):
        card.text, card.data = text, card.data | InUsersWords(turned=True)


def label(ws: Workspace, day: date | None, subject: str = "") -> str:
    """How a card names its message."""
    named = ws.t("mail.dated", day=with_weekday(ws, day)) if day else ws.t("mail.undated")
    subject = mask(subject)
    short = subject if len(subject) <= LONGEST_SUBJECT else subject[:LONGEST_SUBJECT].rstrip() + "…"
    return ws.t("mail.titled", mail=named, subject=short) if subject else named


def thread_ids(analysis: "Analysis") -> list[str]:
    ids = [*analysis.mail.references[-MOST_REFERENCES:], analysis.mail.id]
    return [id for id in ids if not id.endswith("@obsigate.invalid>")]


def notice(ws: Workspace, card: Card, event: Event) -> None:
    if card.origin_type != "mail" or card.kind == "person":
        return
    if event in ("rejected", "expired"):
        if card.reason != AGED or ws.trusted_now == ws.now:  # What a wrong clock expires must return whole.
            _close(ws, card)
    elif card.kind == "commitment" and card.person and not card.person_id and not card.person[0].islower():
        _offer_a_note(ws, card, card.person, event)


def forget_old(ws: Workspace) -> None:
    """An approved card loses its quote the next day, so that unticking brings it back whole.

    A refused or expired card loses its own line once it cannot be restored. A refusal holds by its gist.
    """
    quoting = "origin_type = 'mail' AND origin_quote IS NOT NULL AND decided_at < ?"
    for card in ws.store[Card].where(f"status = 'approved' AND {quoting}", ws.at(ws.trusted_today)):
        ws.store[Card].put(_forget_words(card))
    for card in ws.store[Card].where(f"reason = ? AND kind != 'person' AND {quoting}", AGED, ws.trusted_now):
        _close(ws, card)
    closed = """origin_type = 'mail' AND kind != 'person' AND status IN ('rejected', 'expired') AND text != ?
        AND decided_at < ? AND NOT EXISTS (SELECT 1 FROM cards AS first
        WHERE first.id = json_extract(cards.data, '$.repeats') AND first.status = 'pending')"""
    for card in ws.store[Card].where(closed, MARK, ws.at(ws.trusted_today - RESTORABLE)):
        cards.save(ws, replace(card, text=MARK, gist=gist.current(card), edited=False))


def _close(ws: Workspace, card: Card) -> None:
    _forget_words(card).data["source"] = label(ws, card.origin_day)
    ws.store[Card].put(card)
    ws.store[SealedThread].delete(card.id)


def _names(written: str, correspondent: str) -> bool:
    return name_key(written) in (name_key(correspondent), name_key(correspondent).partition(" ")[0])


def _with_people(ws: Workspace, card: Card, other: "Address", found: list[Person] | None) -> list[Card]:
    if found is None:
        return people.attach(ws, card)[:1]
    if len(found) <= 1:
        name, id = (found[0].name, found[0].id) if found else (other.name, None)
        return [replace(card, person=name, person_id=id)]
    options = [[f"{each.name} ({each.path or each.id})", each.id] for each in found if not each.frozen]
    data: CardData = {**card.data, "kind": card.kind, "options": options}
    return [replace(card, kind="choice", person=other.name, data=data)]


def _thread(
    ws: Workspace, source: str, analysis: "Analysis", other: "Address", found: list[Person]
) -> threads.Thread:
    mail, mine = analysis.mail, correspondents.my_addresses(ws)
    used = [mail.sender.email] if analysis.sent else [who.email for who in mail.to if who.email in mine]
    return threads.Thread(
        source=source,
        person=other.name,
        person_ids=[person.id for person in found],
        address=other.email,
        my_address=next(iter(used), ""),
        subject=mail.subject,
        ids=thread_ids(analysis),
        language=guess_language(mail.text),
        familiar=bool(threads.says_tu(mail.text)),
    )


def _forget_words(card: Card) -> Card:
    card.origin_quote = None
    card.data.pop("two_readings", None)
    return card


def _offer_a_note(ws: Workspace, card: Card, name: str, event: Event) -> None:
    """Offers a note for a stranger only once their card is approved, as a mailbox is full of strangers."""
    blank = replace(card, status="pending", result_id=None, decided_at=None, reason=None, edited=False)
    offer = replace(person_card(name, blank), origin_quote=name, data={"source": label(ws, card.origin_day)})
    if event == "approved":
        cards.propose(ws, offer)
    elif event == "undone":
        for asked in ws.store[Card].where("key = ? AND origin_ref = ?", offer.key, card.origin_ref):
            cards.expire(ws, asked, GONE)
