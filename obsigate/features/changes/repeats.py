"""One matter, said in several places, is one item. The other places are only its sources."""

from datetime import date, timedelta
from typing import NamedTuple

from obsigate.core import cards
from obsigate.core.cards import Card, Event, Origin
from obsigate.core.workspace import Workspace
from obsigate.features import commitments, tasks
from obsigate.features.changes import items, offers
from obsigate.features.changes.items import OpenItem
from obsigate.language.reader.sameness import is_recalled, is_repeated

FORGOTTEN_AFTER = timedelta(days=30)  # An older task is no reason to pass over the same words.
MOST_NOTES = 20  # When more change at once, their tasks were copied or synced, not typed.
TICKED = "task"  # the origin of an offer that rests on a commitment's own checkbox


class Told(NamedTuple):
    """A line that changes an item, whether or not it is the last word on it."""

    item: OpenItem
    origin: Origin
    due: date | None
    act: offers.Outcome


def follow(
    ws: Workspace, news: list[Card], approved: list[OpenItem], read: list[str], told: list[Told]
) -> None:
    """`read` are the notes whose cards may have been reworded."""
    for item in approved:
        for again in cards.repeats_of(ws, item.card.id) if item.card else []:
            _offer_its_date(ws, item, again)
    _link_tasks(ws, approved)
    _fold(ws, {card.id: card for card in (*news, *cards.pending_from(ws, read))}, told)
    _follow_ticks(ws)
    for owed, task in commitments.release_tasks(ws):
        act: offers.Outcome = "done" if owed.status == "done" else "cancelled"
        offers.propose(ws, items.of_task(ws, task), act, Origin("commitment", day=ws.today))


def notice(ws: Workspace, card: Card, event: Event) -> None:
    """After a rejection, ask the cards that were held back: repeats with another date, or misread changes."""
    if event != "rejected":
        return
    passed_over = [
        each for each in cards.repeats_of(ws, card.id) if card.due and each.due not in (None, card.due)
    ]
    if card.detector == offers.DETECTOR:
        same_line = "origin_ref = ? AND origin_line IS ? AND +reason = ? AND NOT maybe"
        passed_over += ws.store[Card].where(same_line, card.origin_ref, card.origin_line, cards.REPEAT)
    for again in passed_over:
        cards.ask_on_its_own(ws, again)


def _link_tasks(ws: Workspace, approved: list[OpenItem]) -> None:
    """A checkbox that says the same as a commitment, whichever came first."""
    changed = ws.changes.changed if len(ws.changes.changed) <= MOST_NOTES else []
    typed = [task for path in changed for task in ws.index.tasks(path=path, open=True)]
    said = items.tasks_near(ws, [item.matter.text for item in approved if item.commitment])
    owed = items.owed_since(ws, ws.today) if typed or said else []
    said += items.tasks_near(ws, [item.matter.text for item in owed], typed)
    for item in owed:
        for each in said:
            if item.commitment and each.task and is_repeated(item.matter, each.matter):
                commitments.add_task(ws, item.commitment, each.task)


def _follow_ticks(ws: Workspace) -> None:
    """Closing the checkbox offers to close the commitment, in whatever note it stands."""
    for owed in commitments.with_tasks(ws):
        item, copies = (
            items.of_commitment(ws, owed),
            [each for words in owed.tasks for each in ws.index.alike(words)],
        )
        if copies and not commitments.tasks_of(ws, owed):
            last = max(copies, key=lambda each: each.day or date.min)
            origin = Origin(TICKED, last.path, last.line, last.description, ws.today)
            offers.propose(ws, item, "done" if last.done else "cancelled", origin)
        else:
            for card in (each for each in offers.about(ws, item) if each.origin_type == TICKED):
                cards.expire(ws, card, cards.GONE)


def _fold(ws: Workspace, found: dict[str, Card], told: list[Told]) -> None:
    """Withdraw the cards that only repeat or change an item, or repeat a card that was proposed before."""
    new = [
        card for card in found.values() if card.kind in items.OPENING and card.is_open and card.origin_quote
    ]
    new = sorted((card for card in new if not card.edited), key=lambda card: card.origin_day or ws.today)
    if not new:
        return
    known = items.owed_since(ws, new[0].origin_day or ws.today)
    known += [item for item in items.tasks_near(ws, [card.text for card in new]) if _is_alive(ws, item)]
    for card in new:
        same = [] if card.key else _same_as(ws, card, known)
        is_moved = card.due and all(item.matter.due != card.due for item in same)
        if is_moved and len(same) > 1:  # There is no telling which one it moves.
            continue
        if is_moved and same:
            _offer_its_date(ws, same[0], card)
        if not same and _may_be_news(ws, card, told):
            same = [item for item in known if _is_changed_by(ws, item, card, told)]
        if same:
            first, task = same[0].card, same[0].task
            cards.keep_as_repeat(
                ws, card, commitments.task_key(task.description) if task else first.id if first else ""
            )


def _is_alive(ws: Workspace, item: OpenItem) -> bool:
    task = item.task
    return task is not None and (task.due or tasks.written_on(ws, task)) >= ws.today - FORGOTTEN_AFTER


def _same_as(ws: Workspace, card: Card, known: list[OpenItem]) -> list[OpenItem]:
    """Every line of one list is its own matter, however alike two are."""
    said, place = items.of_card(ws, card).matter, (card.origin_ref, card.origin_day)
    return [
        item
        for item in (*known, *items.asked_before(ws, card))
        if not (item.card and (item.card.origin_ref, item.card.origin_day) == place)
        if not (item.task and (item.task.path, item.task.line) == (card.origin_ref, card.origin_line))
        if said.since <= (item.matter.until or said.since)
        if is_repeated(item.matter, said) or is_recalled(item.matter, said, is_sure=not card.maybe)
    ]


def _may_be_news(ws: Workspace, card: Card, told: list[Told]) -> bool:
    """Whether its line was ever read as news of anything."""
    place = card.origin_ref, card.origin_line
    offered = ws.store[Card].first(
        "origin_ref IS ? AND origin_line IS ? AND +detector = ?", *place, offers.DETECTOR
    )
    return offered is not None or any((each.origin.ref, each.origin.line) == place for each in told)


def _is_changed_by(ws: Workspace, item: OpenItem, card: Card, told: list[Told]) -> bool:
    """A line that moves a matter reads like a promise too, and so may one that ends it."""

    def is_its_line(origin: Origin) -> bool:
        is_there = (origin.ref, origin.line) == (card.origin_ref, card.origin_line)
        return is_there and bool(origin.quote) and str(origin.quote) in (card.origin_quote or "")

    offered = [each for each in offers.about(ws, item, card.origin_ref) if is_its_line(each.origin)]
    if any("giver" in each.data and each.status in ("pending", "approved") for each in offered):
        return True
    is_ended = any(t.act != "moved" and t.item.key == item.key and is_its_line(t.origin) for t in told)
    if _is_only_about(card, item) and any(each.status != "rejected" for each in offered):
        return True
    is_only_that = card.due in (None, card.origin_day) and item.matter.is_named_in(card.text)
    if is_ended and is_only_that and all(each.status != "rejected" for each in offered):
        return True
    dates = [each.due for each in offered if not each.is_gone]
    # A sure card is only given up for a question that the user will see.
    dates += [
        each.due
        for each in told
        if each.item.key == item.key
        and is_its_line(each.origin)
        and (card.maybe or each.due != item.matter.due)
    ]
    if card.maybe:
        return any(card.due in (None, due) for due in dates)
    return card.due is not None and card.due in dates and all(each.status != "rejected" for each in offered)


def _is_only_about(card: Card, item: OpenItem) -> bool:
    """Whether a card holds no action, only a whole sentence about the item's person: "Ann's back Monday"."""
    name = card.text.split()[0].removesuffix("'s") if card.text else ""
    return item.matter.answers_to(name) and (card.origin_quote or "").startswith(name)


def _offer_its_date(ws: Workspace, item: OpenItem, card: Card) -> None:
    is_recorded = item.commitment or item.task
    if is_recorded and card.due not in (None, item.matter.due) and item.is_older_than(ws, card.origin):
        source = offers.Offer(source=card.data["source"]) if "source" in card.data else None
        offers.propose(ws, item, "moved", card.origin, card.due, source)
