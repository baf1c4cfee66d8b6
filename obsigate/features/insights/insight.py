"""An insight's life: how it is raised and withdrawn, its line, and what a tick does."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import chain, islice, zip_longest

from obsigate.base.errors import Problem
from obsigate.blocks import Block
from obsigate.core import cards, edits
from obsigate.core.cards import Card, CardKind, Origin
from obsigate.core.cards.card import GONE
from obsigate.core.cards.queue import item
from obsigate.core.cards.wording import split_due, with_due
from obsigate.core.parts import View
from obsigate.core.workspace import Workspace
from obsigate.features import followups, people, tasks
from obsigate.features.insights import postponed, tuning
from obsigate.features.insights.detector import (
    DORMANT,
    KIND,
    Detector,
    InsightData,
    Observation,
    data_of,
    detectors,
)
from obsigate.features.insights.tuning import RESOLVED, Emission
from obsigate.features.people import activity
from obsigate.language.links import LINK_PATTERN
from obsigate.language.text import fold
from obsigate.store import new_id
from obsigate.vault.escape import as_typed, inert
from obsigate.vault.index import IndexedTask
from obsigate.vault.names import stem
from obsigate.vault.tasks import REMINDER

OPEN_AT_ONCE = 10
OPEN_FOR_A_DETECTOR = 3


def detect(ws: Workspace) -> None:
    if ws.kept_from > ws.now:  # The clock has jumped back, and may be wrong.
        return
    for detector in detectors(ws).values():
        with ws.warnings.guard(f"recheck:{detector.name}"):
            for card in ws.store[Card].where("detector = ? AND status = 'pending'", detector.name):
                _recheck(ws, detector, card)
    tuning.review(ws)
    waiting = [card.detector for card in pending(ws)]
    room = OPEN_AT_ONCE - len(waiting)
    found = []
    for detector in detectors(ws).values():
        with ws.warnings.guard(f"detector:{detector.name}"):
            found.append(_search(ws, detector, min(room, OPEN_FOR_A_DETECTOR - waiting.count(detector.name))))
    # Each detector has a line before any has a second.
    for card in islice(filter(None, chain(*zip_longest(*found))), max(room, 0)):
        cards.propose(ws, card)


def _recheck(ws: Workspace, detector: Detector, card: Card) -> None:
    emission = ws.store[Emission].get(card.id)
    if emission is None or edits.is_pending(ws, card.origin_ref or ""):  # An undo has yet to be written.
        return
    if card.created_at - ws.kept_from > timedelta(days=2):  # raised under a wrong clock: it may come again
        ws.store[Emission].delete(card.id)
        cards.expire(ws, card, "silenced")
        return
    # Use its original threshold. Under a higher one it would vanish, and wrongly count as dealt with.
    threshold = data_of(card)["threshold"]
    finding = detector.examine(ws, emission.object, threshold)
    is_muted = tuning.in_force(ws, detector.name, "suspended") or (finding and finding.is_asked)
    if is_muted or not _may_be_shown(ws, card):
        cards.expire(ws, card, "silenced")
    elif finding and emission.outcome == "ignored" and emission.last_active != ws.today and card.is_open:
        cards.expire(ws, card, "ignored")
    elif not _is_current(ws, finding):
        with ws.at_last_trusted_time():
            is_over = not _is_current(ws, detector.examine(ws, emission.object, threshold))
        if is_over:
            cards.expire(ws, card, "dormant" if finding else RESOLVED)
    elif finding:
        new = _draft(ws, detector, emission.object, finding, threshold)
        now = replace(card, text=new.text, origin_ref=new.origin_ref, origin_quote=new.origin_quote)
        now.data = card.data | new.data
        if now != card:  # The question is the same, so a tick already made still counts.
            ws.store[Card].put(now)
            ws.store[Emission].put(replace(emission, state=finding.state))


def _is_current(ws: Workspace, finding: Observation | None) -> bool:
    return finding is not None and finding.since >= ws.today - DORMANT


def _search(ws: Workspace, detector: Detector, room: int) -> list[Card]:
    if room <= 0 or tuning.in_force(ws, detector.name, "suspended"):
        return []
    threshold = tuning.threshold(ws, detector.name)
    if not detector.nightly:
        return list(islice(_new(ws, detector, threshold), room))
    bookmark = f"insights:{detector.name}"
    stamp = [ws.today.isoformat(), threshold, ws.index.cursor, people.revision(ws), activity.revision(ws)]
    if (ws.occasion == "daemon" and not ws.new_day) or ws.store.recall(bookmark) == stamp:
        return []
    found = list(islice(_new(ws, detector, threshold), room))
    ws.store.remember(bookmark, None if found else stamp)
    return found


def _new(ws: Workspace, detector: Detector, threshold: int) -> Iterator[Card]:
    for object in detector.objects(ws, threshold):
        earlier = ws.store[Emission].where("object = ? AND +detector = ?", object, detector.name)
        if any(_blocks_another(ws, emission) for emission in earlier):
            continue
        finding = detector.examine(ws, object, threshold)
        if finding is None or finding.is_asked or not _is_current(ws, finding):
            continue
        is_news = all(emission.state != finding.state for emission in earlier)
        if is_news and _may_be_shown(ws, card := _draft(ws, detector, object, finding, threshold)):
            yield card


def _blocks_another(ws: Workspace, emission: Emission) -> bool:
    """The object is on the page, was refused, or has a task from an earlier tick that is still to do."""
    card = ws.store[Card].get(emission.card_id)
    if card is None or card.status != "approved":
        return card is not None and card.status != "expired"
    task = tasks.locate(ws, card.result_id)
    return task is not None and task.open


def _may_be_shown(ws: Workspace, card: Card) -> bool:
    """Asked before proposing, so that an insight which would be refused takes no other's place."""
    return cards.as_allowed(ws, card) is not None and not people.is_left_alone(ws, card.person_id)


def _draft(ws: Workspace, detector: Detector, object: str, finding: Observation, threshold: int) -> Card:
    data = InsightData(object=object, state=finding.state, threshold=threshold)
    data |= {"action": finding.action, "task": finding.task, "in_note": finding.in_note}
    data |= {"days": finding.days} if finding.days else {}
    origin = Origin("insight", finding.path, quote=finding.evidence)
    card = cards.draft(KIND, finding.label, origin, detector=detector.name, key=new_id(), data=data)
    if person := people.get(ws, finding.person_id):
        card.person, card.person_id = person.name, person.id
    return card


_TOKEN = re.compile(rf"({LINK_PATTERN})|\w+|[^\s*_]")


# What a tick does


@dataclass(frozen=True)
class Action:
    apply: Callable[[Workspace, Card], str | None]
    undo: Callable[[Workspace, Card], bool]
    result: Callable[[Workspace, Card, str], str | None] = lambda ws, card, path: None


def _add_task(ws: Workspace, card: Card) -> str:
    source = card.origin_ref
    note = source if data_of(card).get("in_note") else None
    link = ws.link(source, note or ws.page_path("tasks")) if source else ""
    words = data_of(card)["task"] or ws.t(f"insights.{card.detector}.task", label=card.text, link=link)
    return tasks.add(ws, card, data_of(card).get("typed") or words, due=card.due, note=note)


def _offer_follow_up(ws: Workspace, card: Card) -> str | None:
    offered = followups.offer_by_id(ws, data_of(card)["object"])
    return offered.id if offered else None


def _withdraw_follow_up(ws: Workspace, card: Card) -> bool:
    offered = ws.store[Card].get(card.result_id)
    return offered is None or cards.expire(ws, offered, GONE).status == "expired"


def _snoozed(ws: Workspace, card: Card) -> IndexedTask | None:
    history = ws.store[postponed.History].get(data_of(card)["object"])
    return postponed.open_task(ws, history) if history else None


def _drop_reminder(ws: Workspace, card: Card) -> str:
    def without_reminder(line: str) -> str:
        found = REMINDER.search(line)
        if found is None:
            return line
        start = len(line[: found.start()].rstrip())
        data_of(card)["removed"] = (start, line[start : found.end()])
        return line[:start] + line[found.end() :]

    task = _snoozed(ws, card)
    if not (task and task.reminder and tasks.rewrite(ws, task, without_reminder)):
        raise Problem("insights.task_changed", task=card.text)
    return str(data_of(card)["object"])


def _restore_reminder(ws: Workspace, card: Card) -> bool:
    task, (start, reminder) = _snoozed(ws, card), data_of(card)["removed"]
    if task is None or task.reminder:
        return task is not None

    def with_reminder(line: str) -> str:
        at = start if line[start : start + 1] == " " else len(line.rstrip())
        return f"{line[:at]}{reminder}{line[at:]}"

    return tasks.rewrite(ws, task, with_reminder)


def _set_cadence(ws: Workspace, card: Card) -> str | None:
    if person := people.get(ws, card.person_id):
        people.set_cadence(ws, person, data_of(card)["days"])
    return card.person_id


def _unset_cadence(ws: Workspace, card: Card) -> bool:
    if person := people.get(ws, card.person_id):
        people.set_cadence(ws, person, None)
    return True


ACTIONS = {
    "task": Action(_add_task, tasks.take_back, tasks.link_to_result),
    "follow_up": Action(
        _offer_follow_up,
        _withdraw_follow_up,
        lambda ws, card, path: ws.page_link("cards", path) if card.result_id else None,
    ),
    "set_cadence": Action(_set_cadence, _unset_cadence),
    "drop_reminder": Action(_drop_reminder, _restore_reminder),
}


# Its line


def pending(ws: Workspace) -> list[Card]:
    return ws.store[Card].where("status = 'pending' AND kind = ? ORDER BY rowid", KIND)


def still_open(ws: Workspace) -> list[Card]:
    """Most pressing first."""
    order = list(detectors(ws))
    shown = [card for card in pending(ws) if card.is_open and card.detector in order]
    return sorted(shown, key=lambda card: order.index(card.detector or ""))


def headline(ws: Workspace, card: Card, path: str) -> str:
    """The object, its link and the evidence."""
    label, note = inert(card.text), card.origin_ref
    if note and stem(note) == card.text:
        label = f"**{ws.link(note, path)}**"
    else:
        label = f"**{label}** ({ws.link(note, path)})" if note else f"**{label}**"
    return ws.t("insights.headline", object=label, evidence=inert(card.origin_quote or ""))


def action(ws: Workspace, card: Card) -> str:
    """What a tick will do."""
    if typed := data_of(card).get("typed"):
        return with_due(ws, f"{ws.t('insights.typed')} {inert(typed)}", card.due)
    name = data_of(card)["action"]
    return ws.t(f"insights.{card.detector}.action" if name == "task" else f"insights.actions.{name}")


def _line(ws: Workspace, card: Card, path: str) -> str:
    """The user's own words are left plain, as they are read back."""
    offer = action(ws, card) if data_of(card).get("typed") else f"*{action(ws, card)}*"
    return f"{headline(ws, card, path)}. {offer}"


def _edit(ws: Workspace, card: Card, line: str) -> bool:
    """Words added to the line become those of the task."""
    _, marker, typed = line.partition(ws.t("insights.typed"))
    if not marker:
        typed = _added(as_typed(_line(ws, card, ws.page_path("insights"))), line)
    typed = typed.strip(" \u00a0:→-–—")
    if data_of(card)["action"] != "task":
        return not typed
    if typed or marker:
        data_of(card)["typed"], card.due = split_due(ws, typed)
    return True


def _added(ours: str, theirs: str) -> str:
    """What stands between the two lines' common start and common end. A renamed link is no change."""
    tokens = list(_TOKEN.finditer(theirs))
    old, new = (
        ["[[" if token[1] else fold(token[0]) for token in each] for each in (_TOKEN.finditer(ours), tokens)
    )
    start = _in_common(old, new)
    end = len(new) - _in_common(old[start:][::-1], new[start:][::-1])
    return theirs[tokens[start].start() : tokens[end - 1].end()] if start < end else ""


def _in_common(old: list[str], new: list[str]) -> int:
    return next((n for n, pair in enumerate(zip_longest(old, new)) if pair[0] != pair[1]), len(old))


INSIGHT = CardKind(
    KIND,
    _line,
    approve=lambda ws, card: ACTIONS[data_of(card)["action"]].apply(ws, card),
    undo=lambda ws, card: ACTIONS[data_of(card)["action"]].undo(ws, card),
    edit=_edit,
    result=lambda ws, card, path: ACTIONS[data_of(card)["action"]].result(ws, card, path),
    queued=False,
)


def render(ws: Workspace, view: View) -> Block:
    shown = [card for id in view.shown if (card := ws.store[Card].get(id))]
    waiting = still_open(ws)
    listed = {card.id: card for card in (*waiting, *shown)}.values()
    items = [replace(item(ws, card, view.path), children=()) for card in listed]
    return Block([ws.t("insights.hint")], items, [] if waiting else [ws.t("insights.none")])
