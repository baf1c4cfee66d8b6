"""The ledger, and following up on what is owed."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from obsigate.base.errors import BadUsage, Problem
from obsigate.core import cards
from obsigate.core.cards import Card, Origin
from obsigate.core.workspace import Workspace
from obsigate.engine.engine import Engine
from obsigate.features import commitments, followups, people
from obsigate.features.commitments import Commitment
from obsigate.features.commitments.commitment import Ending
from obsigate.features.followups.drafts import ApprovedDraft
from obsigate.features.followups.offers import DraftData
from obsigate.features.people.directory import as_name
from obsigate.features.projects import active_projects
from obsigate.operations import checked_day, checked_text, view_of

Direction = Literal["je_dois", "on_me_doit"]
State = Literal["closed", "mine", "offered", "due_later", "none"]


@dataclass(frozen=True)
class CommitmentView:
    id: str
    direction: str
    person: str
    text: str
    due: date | None
    status: str
    source: str
    source_ref: str | None
    reason: str | None
    asked_by: str | None


def list_commitments(
    engine: Engine, *, everything: bool = False, person: str | None = None, project: str | None = None
) -> list[CommitmentView]:
    """Open ones first, and of those the overdue first."""
    ws = engine.read()
    found = ws.store[Commitment].where(
        "status = 'open' OR ? AND status != 'withdrawn' ORDER BY status != 'open', due IS NULL, due, rowid",
        everything,
    )
    if person:
        id, name = _person(ws, person)
        found = [
            each
            for each in found
            if (each.person_id == id if id else each.person.casefold() == name.casefold())
        ]
    if project:
        name = (projects := active_projects(ws)).named(project)
        found = [each for each in found if projects.of(each) == name]
    return [view_of(CommitmentView, each) for each in found]


def add(
    engine: Engine, text: str, person: str, direction: Direction, due: str | date | None = None
) -> CommitmentView:
    """Record a commitment at once. Only for the command line, where the user has typed it."""
    with engine.change() as ws:
        id, name = _person(ws, person)
        card = replace(draft_commitment(ws, Origin("command"), text, name, direction, due), person_id=id)
        return view_of(CommitmentView, commitments.find(ws, cards.record(ws, card).result_id or ""))


def close(engine: Engine, id: str, ending: Ending = "done", reason: str | None = None) -> CommitmentView:
    with engine.change() as ws:
        reason = checked_text(reason) if reason else None
        return view_of(CommitmentView, commitments.close(ws, commitments.find(ws, id), ending, reason))


def reopen(engine: Engine, id: str) -> CommitmentView:
    with engine.change() as ws:
        return view_of(CommitmentView, commitments.reopen(ws, commitments.find(ws, id)))


def move(engine: Engine, id: str, due: str | date | None) -> CommitmentView:
    with engine.change() as ws:
        return view_of(CommitmentView, commitments.move(ws, commitments.find(ws, id), checked_day(ws, due)))


def _person(ws: Workspace, written: str) -> tuple[str | None, str]:
    """The id and name of the person meant. An unknown name is kept as written, with no id."""
    if people.get(ws, written) or people.matches(ws, written):
        person = people.named(ws, written)
        return person.id, person.name
    return None, as_name(checked_text(written))


def draft_commitment(
    ws: Workspace, origin: Origin, text: str, person: str, direction: str, due: str | date | None
) -> Card:
    text, person = checked_text(text), checked_text(person)
    if people.is_me(ws, person) and not people.matches(ws, person):
        raise BadUsage("commands.owed_to_myself", name=person)
    if ws.erased.is_name(person):
        raise BadUsage("privacy.erased_person", name=person)
    return cards.draft(
        "commitment", text, origin, direction=direction, person=person, due=checked_day(ws, due)
    )


@dataclass(frozen=True)
class FollowUpView:
    card_id: str
    status: str  # pending, rejected or expired; once approved, waiting, saved or vault
    date: date
    subject: str
    text: str


@dataclass(frozen=True)
class FollowedView(CommitmentView):
    followup_state: State
    next_followup: date | None
    last_followup: FollowUpView | None


def show_followup(engine: Engine, id: str) -> FollowedView:
    """Where following up on a commitment stands."""
    ws = engine.current()
    return _followed(ws, commitments.find(ws, id))


def offer_followup(engine: Engine, id: str) -> FollowedView:
    """Propose the follow-up card now."""
    with engine.change() as ws:
        commitment = commitments.find(ws, id)
        if followups.offer(ws, commitment) is None:
            raise Problem("followups.not_owed", id=commitment.id)
        return _followed(ws, commitment)


def _followed(ws: Workspace, commitment: Commitment) -> FollowedView:
    asked = [card for card in followups.history(ws, commitment) if not card.is_gone]
    is_offered, day = any(card.status == "pending" for card in asked), followups.due_on(ws, commitment)
    state: State = "offered" if is_offered else "due_later" if day else "none"
    if not followups.is_owed(commitment):
        state = "mine" if commitment.status == "open" else "closed"
    last = _last_followup(ws, asked[0]) if asked else None
    return view_of(FollowedView, commitment, followup_state=state, next_followup=day, last_followup=last)


def _last_followup(ws: Workspace, card: Card) -> FollowUpView:
    draft = ws.store[ApprovedDraft].get(card.id)
    decided = card.decided_at if card.status != "expired" else None
    day = ws.day_of(draft.written if draft else decided or card.created_at)
    letter = card.data_as(DraftData)
    return FollowUpView(
        card.id, draft.state if draft else card.status, day, letter["subject"], letter["body"]
    )
