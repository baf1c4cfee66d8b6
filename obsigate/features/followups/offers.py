"""When a follow-up is offered, and when it is withdrawn."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from obsigate.core import cards
from obsigate.core.cards import Card, CardData, Origin
from obsigate.core.cards.card import GONE
from obsigate.core.workspace import Workspace
from obsigate.features import changes, commitments, people
from obsigate.features.commitments import Commitment
from obsigate.features.followups import letter
from obsigate.features.mail import style_of
from obsigate.language.masking import mask
from obsigate.store import new_id

KIND = "followup"
SILENCE = timedelta(days=7)


class DraftData(CardData, total=False):
    commitment: str
    to: list[str]  # ids of people
    subject: str
    body: str
    asked_for: bool  # by the user, who then knows best


def is_owed(commitment: Commitment) -> bool:
    return commitment.status == "open" and commitment.direction == "on_me_doit"


def history(ws: Workspace, commitment: Commitment) -> list[Card]:
    """Newest first. Their keys begin with the commitment's id."""
    prefix = f"{KIND}:{commitment.id}"
    return ws.store[Card].where("key > ? AND key < ? ORDER BY rowid DESC", f"{prefix}:", f"{prefix};")


def due_on(ws: Workspace, commitment: Commitment) -> date | None:
    """When a follow-up will be offered unasked."""
    planned = _planned(ws, commitment)
    return planned[0] if planned else None


def offer(ws: Workspace, commitment: Commitment) -> Card | None:
    """At once, whatever the delay and whatever became of earlier ones."""
    if not is_owed(commitment) or people.is_frozen(ws, commitment.person_id):
        return None
    earlier = history(ws, commitment)
    if pending := next((card for card in earlier if card.status == "pending"), None):
        return pending
    is_late = commitment.due is not None and commitment.due < ws.today
    is_first = all(card.is_gone for card in earlier if card.key == _key(commitment))
    key = _key(commitment) if is_late and is_first else f"{KIND}:{commitment.id}:{new_id()}"
    return _propose(ws, commitment, key, asked_for=True)


def offer_by_id(ws: Workspace, id: str) -> Card | None:
    commitment = commitments.get(ws, id)
    return offer(ws, commitment) if commitment else None


def message(ws: Workspace, origin: Origin, *, key: str, to: Sequence[str], subject: str, body: str) -> Card:
    """Offer any draft, to the people with these ids."""
    data = DraftData(to=list(to), subject=mask(subject), body=mask(body))
    card = cards.draft(KIND, subject, origin, key=key, data=data)
    if len(to) == 1 and (person := people.get(ws, to[0])):
        card.person, card.person_id = person.name, person.id
    return cards.propose(ws, card)


def keep_current(ws: Workspace) -> None:
    for card in ws.store[Card].where("status = 'pending' AND kind = ?", KIND):
        if id := card.data_as(DraftData).get("commitment"):
            _follow(ws, card, commitments.get(ws, id))
    for commitment in _worth_planning(ws):
        if (planned := _planned(ws, commitment)) and planned[0] <= ws.today:
            _propose(ws, commitment, planned[1], asked_for=False)


def _worth_planning(ws: Workspace) -> list[Commitment]:
    """Those that are late and were never chased for that date, and those that were chased already."""
    query = (
        "SELECT key, status, json_extract(data, '$.commitment') FROM cards WHERE kind = ? AND reason IS NOT ?"
    )
    offered = ws.store.rows(query, KIND, GONE)
    keys, chased = {key for key, *_ in offered}, {id for _, status, id in offered if status == "approved"}
    late = commitments.due_by(ws, ws.today - timedelta(days=ws.settings.followups.delay_days))
    found = [each for each in late if _key(each) not in keys and each.id not in chased]
    found += filter(None, (commitments.get(ws, id) for id in sorted(filter(None, chased))))
    return [each for each in found if each.status == "open" and each.direction == "on_me_doit"]


def _planned(ws: Workspace, commitment: Commitment) -> tuple[date, str] | None:
    """The day and key of the next follow-up: one for each due date, and a second after more silence."""
    asked = [card for card in history(ws, commitment) if not card.is_gone]
    if not _may_chase(ws, commitment) or any(card.status == "pending" for card in asked):
        return None
    asked = [card for card in asked if card.due == commitment.due]
    sent = [ws.day_of(card.decided_at) for card in asked if card.status == "approved" and card.decided_at]
    earliest = commitment.later_until or date.min
    if commitment.due:
        delay = timedelta(days=ws.settings.followups.delay_days)
        earliest = max(earliest, min(commitment.due, date.max - delay) + delay)
        if all(card.key != _key(commitment) for card in asked) and not any(
            day > commitment.due for day in sent
        ):
            return earliest, _key(commitment)
    if len(sent) != 1 or asked[0].status != "approved":
        return None
    mail = style_of(ws, commitment.person_id)
    silent_since = max(sent[0], (mail and mail.heard_on) or date.min)
    return max(earliest, silent_since + SILENCE), f"{_key(commitment)}:again"


def _may_chase(ws: Workspace, commitment: Commitment) -> bool:
    is_spared = people.is_left_alone(ws, commitment.person_id)
    return is_owed(commitment) and not is_spared and not changes.is_in_question(ws, commitment)


def _follow(ws: Workspace, card: Card, commitment: Commitment | None) -> None:
    asked_for = card.data_as(DraftData).get("asked_for", False)
    if not (
        commitment
        and commitment.due == card.due
        and (is_owed(commitment) if asked_for else _may_chase(ws, commitment))
    ):
        cards.expire(ws, card, GONE)
        return
    person = people.get(ws, commitment.person_id)
    is_restyled = not {letter.template_path(ws), person and person.path}.isdisjoint(ws.changes.changed)
    mail = style_of(ws, commitment.person_id)
    is_restyled |= mail is not None and mail.day >= ws.day_of(card.created_at)
    if is_restyled or (card.text, card.person) != (commitment.text, commitment.person):
        new = _card(ws, commitment, card.key, asked_for)
        if (new.text, new.person, new.data) != (card.text, card.person, card.data):
            cards.save(
                ws, replace(card, text=new.text, person=new.person, person_id=new.person_id, data=new.data)
            )


def _key(commitment: Commitment) -> str:
    return f"{KIND}:{commitment.id}:{commitment.due}"


def _propose(ws: Workspace, commitment: Commitment, key: str, *, asked_for: bool) -> Card:
    letter.offer_template(ws)
    return cards.propose(ws, _card(ws, commitment, key, asked_for))


def _card(ws: Workspace, commitment: Commitment, key: str, asked_for: bool) -> Card:
    again = any(card.status == "approved" and card.due == commitment.due for card in history(ws, commitment))
    subject, body = letter.write(ws, commitment, again=again)
    to = [commitment.person_id] if commitment.person_id else []
    card = cards.draft(
        KIND,
        commitment.text,
        Origin("commitment", commitment.source_ref),
        direction=commitment.direction,
        person=commitment.person,
        due=commitment.due,
        key=key,
        data=DraftData(commitment=commitment.id, to=to, subject=subject, body=body, asked_for=asked_for),
    )
    return replace(card, person_id=commitment.person_id)
