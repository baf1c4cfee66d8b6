"""What another program may propose, and only the user may approve.

`origin` says whether it came through the API or MCP.
"""

from dataclasses import replace
from datetime import date, timedelta

from obsigate.base.errors import BadUsage, Problem
from obsigate.core import cards
from obsigate.core.cards import Origin
from obsigate.engine.engine import Engine
from obsigate.features import commitments, inbox, people
from obsigate.features.answers import second_reader
from obsigate.features.answers.second_reader import UnansweredLine
from obsigate.features.commitments.commitment import Ending
from obsigate.language.reader.changes import Outcome
from obsigate.language.reader.grounding import Assertion
from obsigate.operations import checked_day, checked_text
from obsigate.operations.cards import CardView
from obsigate.operations.commitments import Direction, draft_commitment


def propose_commitment(
    engine: Engine, origin: str, text: str, person: str, direction: Direction, due: str | date | None = None
) -> CardView:
    with engine.change() as ws:
        drafts = people.attach(
            ws, draft_commitment(ws, Origin(origin, day=ws.today), text, person, direction, due)
        )
        first, *_ = [cards.propose(ws, draft) for draft in drafts]
        if first.id == cards.LEFT_OUT:
            raise BadUsage("people.is_frozen", name=person)
        return CardView.of(ws, first)


def delegate(engine: Engine, origin: str, text: str, person: str, due: str | date | None = None) -> CardView:
    """Propose that `person`, a name or an id, do something."""
    with engine.change() as ws:
        name, source = checked_text(person), Origin(origin, day=ws.today)
        if people.is_me(ws, name):
            raise BadUsage("inbox.to_myself", name=name)
        card = cards.draft("delegation", checked_text(text), source, person=name, due=checked_day(ws, due))
        if known := people.get(ws, name):
            card = replace(card, person=f"[[{known.path}]]" if known.path else known.name)
        return CardView.of(ws, cards.propose(ws, inbox.address(ws, card)))


def propose_closing(
    engine: Engine, origin: str, id: str, ending: Ending, reason: str | None = None
) -> CardView:
    with engine.change() as ws:
        commitment, reason = commitments.find(ws, id), checked_text(reason) if reason else None
        if commitment.status != "open":
            raise Problem("requests.already_closed", id=commitment.id)
        _refuse_if_frozen(people.get(ws, commitment.person_id))
        return CardView.of(
            ws, commitments.ask_to_close(ws, Origin(origin, day=ws.today), commitment, ending, reason)
        )


def propose_line(engine: Engine, origin: str, name: str, text: str) -> CardView:
    with engine.change() as ws:
        _refuse_if_frozen(person := people.named(ws, name))
        return CardView.of(
            ws, people.ask_to_add(ws, Origin(origin, day=ws.today), person, checked_text(text))
        )


def _refuse_if_frozen(person: people.Person | None) -> None:
    if person and person.frozen:
        raise BadUsage("people.is_frozen", name=person.name)


def lines_without_card(engine: Engine, days: int) -> list[UnansweredLine]:
    ws = engine.current()
    return second_reader.without_card(ws, ws.today - timedelta(days=days))


def propose_finding(engine: Engine, note: str, claim: Assertion) -> list[CardView]:
    engine.current()  # The rules read a new line first, so that it gets one card.
    with engine.change() as ws:
        return [CardView.of(ws, card) for card in second_reader.propose_finding(ws, note, claim)]


def propose_change(engine: Engine, id: str, note: str, act: Outcome, quote: str) -> CardView:
    engine.current()
    with engine.change() as ws:
        return CardView.of(ws, second_reader.propose_change(ws, id, note, act, quote))
