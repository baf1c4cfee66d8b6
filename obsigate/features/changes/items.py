"""Commitments and tasks, as matters that the reader can follow."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from functools import lru_cache, partial

from obsigate.core import cards
from obsigate.core.cards import Card, Origin
from obsigate.core.workspace import Workspace
from obsigate.features import commitments, findings, people, tasks
from obsigate.features.commitments import Commitment
from obsigate.features.people import Person
from obsigate.language.reader.likeness import rough_keys
from obsigate.language.reader.matters import Matter
from obsigate.store import digest
from obsigate.vault.index import IndexedTask
from obsigate.vault.tasks import WAITING_TAGS

MOST_TASKS = 1000  # those written last
OPENING = ("commitment", "delegation", "request", "task")  # the kinds of card that make an item


@dataclass(frozen=True)
class OpenItem:
    matter: Matter
    commitment: Commitment | None = None
    task: IndexedTask | None = None
    card: Card | None = None  # that it was made from

    @property
    def key(self) -> str:
        """A task that was copied from day to day is one item."""
        return self.commitment.id if self.commitment else digest(self.matter.text)

    def is_older_than(self, ws: Workspace, origin: Origin) -> bool:
        day, card = origin.day or ws.today, self.card
        if self.task and (self.task.path, self.task.line) == (origin.ref, origin.line):
            return False
        if card and origin.ref and (card.origin_ref, card.origin_day) == (origin.ref, day):
            return (origin.line or 0) > (card.origin_line or 0)
        return day >= (tasks.written_on(ws, self.task) if self.task else self.matter.since)


def of_commitment(ws: Workspace, owed: Commitment) -> OpenItem:
    return _item(ws, owed, ws.store[Card].get(owed.card_id), people.get(ws, owed.person_id))


def _item(ws: Workspace, owed: Commitment, card: Card | None, person: Person | None) -> OpenItem:
    until = ws.day_of(owed.closed_at) if owed.closed_at else None
    return OpenItem(_matter(ws, owed, person, owed.made_on, card, until), commitment=owed, card=card)


def of_task(ws: Workspace, task: IndexedTask) -> OpenItem:
    is_mine = not any(tag.lstrip("#").lower() in WAITING_TAGS for tag in task.tags)
    matter = _reader(ws)(task.description, date.min, is_mine=is_mine, due=task.due)
    return OpenItem(matter, task=task, card=tasks.card_of(ws, task))


def of_card(ws: Workspace, card: Card) -> OpenItem:
    since = card.origin_day or ws.day_of(card.created_at)
    return OpenItem(_matter(ws, card, people.get(ws, card.person_id), since, card, None), card=card)


def of_result(ws: Workspace, card: Card) -> OpenItem | None:
    if owed := commitments.get(ws, card.result_id):
        return of_commitment(ws, owed)
    task = tasks.locate(ws, card.result_id)
    return of_task(ws, task) if task else None


def asked_about(ws: Workspace, person: str) -> list[OpenItem]:
    """The cards that still wait, as ObsiGate wrote them."""
    found = ws.store[Card].where("status = 'pending' AND person = ? AND NOT edited", person)
    return [of_card(ws, card) for card in found if card.kind in OPENING]


def asked_from_notes(ws: Workspace) -> list[OpenItem]:
    found = ws.store[Card].where(
        """status = 'pending' AND origin_type IN ('note', 'meeting', 'mail') AND NOT edited AND key = ''
        ORDER BY rowid DESC LIMIT ?""",
        MOST_TASKS,
    )
    return [of_card(ws, card) for card in found if card.kind in OPENING]


def asked_before(ws: Workspace, card: Card) -> list[OpenItem]:
    """The cards that still wait, come from an earlier source, and are at least as sure."""
    found = ws.store[Card].where(
        """status = 'pending' AND person IS ?1 AND maybe <= ?2
        AND (origin_day, rowid) < (?3, (SELECT rowid FROM cards WHERE id = ?4))""",
        *(card.person, card.maybe, card.origin_day, card.id),
    )
    return [of_card(ws, each) for each in found if each.kind in OPENING]


def owed_since(ws: Workspace, day: date) -> list[OpenItem]:
    """The commitments that were open on that day or later."""
    found = [*commitments.still_open(ws), *commitments.closed_since(ws, day)]
    made_from = {card.id: card for card in cards.among(ws, [each.card_id for each in found])}
    parties = {id: people.get(ws, id) for id in {each.person_id for each in found}}
    return [
        _item(ws, each, made_from.get(each.card_id), person)
        for each in found
        if not ((person := parties[each.person_id]) and person.frozen)
    ]


def tasks_near(ws: Workspace, texts: Iterable[str], among: list[IndexedTask] | None = None) -> list[OpenItem]:
    """The open tasks that may share a word with these texts. One that repeats is left to its own plugin."""
    said = {key for text in texts for key in rough_keys(text)}
    found = _open_tasks(ws) if said and among is None else _with_keys(among or [])
    near = {each.description: each for each, keys in found if not said.isdisjoint(keys)}
    return [
        of_task(ws, each) for each in commitments.without_our_lines(ws, near.values()) if not each.recurring
    ]


def _open_tasks(ws: Workspace) -> list[tuple[IndexedTask, set[str]]]:
    """A pass asks for them several times, and most edits change none."""
    return ws.cached(
        "open tasks",
        ws.index.tasks_revision(),
        lambda: _with_keys(ws.index.tasks(open=True, limit=MOST_TASKS)),
    )


def _with_keys(found: list[IndexedTask]) -> list[tuple[IndexedTask, set[str]]]:
    return [(each, rough_keys(each.description)) for each in reversed(found)]


def _matter(
    ws: Workspace,
    owed: Commitment | Card,
    person: Person | None,
    since: date,
    card: Card | None,
    until: date | None,
) -> Matter:
    names = (person.name, *person.aliases) if person else (owed.person,) if owed.person else ()
    is_mine, source = owed.direction != "on_me_doit", (card and card.origin_quote) or ""
    return _reader(ws)(
        owed.text, since, names=names, is_mine=is_mine, due=owed.due, source=source, until=until
    )


def _reader(ws: Workspace) -> Callable[..., Matter]:
    """A matter reads its words once, so the daemon keeps it for as long as the same people are known."""

    def new() -> Callable[..., Matter]:
        return lru_cache(10 * MOST_TASKS)(partial(Matter, context=findings.context(ws)))

    return ws.cached("matters", people.revision(ws), new)
